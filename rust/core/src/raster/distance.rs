//! An exact distance transform with a limited reach, in three metrics.
//!
//! It is separable: a scan of each column finds the nearest seed in that column, and a pass along
//! each row takes the best column within reach. Both run over whole rows, which vectorises.
//!
//! Saito and Toriwaki, "New algorithms for Euclidean distance transformation of an n-dimensional
//! digitized picture with applications", 1994. The other two metrics separate as in Meijster,
//! Roerdink and Hesselink, "A general algorithm for computing distance transforms in linear time",
//! 2000.

use glam::{IVec2, ivec2};

use super::Area;
use crate::style::Corners;

/// Stands for any column distance past the reach.
const FAR: u8 = 100;
/// The row pass packs a cost and a column into one float, so that a plain minimum keeps both.
const COLUMNS: f32 = 128.0;

/// The square of the length of `offset`.
pub fn squared_length(offset: IVec2, corners: Corners) -> i32 {
    match corners {
        Corners::Round => offset.length_squared(),
        Corners::Square => offset.abs().max_element().pow(2),
        Corners::Diamond => offset.abs().element_sum().pow(2),
    }
}

/// Calls `found` with each pixel of `area` that is no seed but has one within `reach`, and the
/// offset to the nearest. Ties are broken by offset alone, so any two windows agree.
///
/// `seeds` holds `window` row by row, and `window` holds `area.grown(reach)`.
pub fn nearest_seeds(
    seeds: &[bool],
    window: Area,
    area: Area,
    reach: i32,
    corners: Corners,
    mut found: impl FnMut(IVec2, IVec2),
) {
    assert!(2 * reach < COLUMNS as i32 && reach < FAR.into());
    if seeds.iter().all(|&seed| seed == seeds[0]) {
        return;
    }
    let stride = window.size().x as usize;
    let above = scan_columns(seeds.chunks_exact(stride), stride);
    let below = scan_columns(seeds.chunks_exact(stride).rev(), stride);

    let width = area.size().x as usize;
    let left = area.min.x - window.min.x;
    let mut costs = vec![0.0; stride];
    let mut best = vec![0.0; width];
    for y in area.min.y..area.max.y {
        let above = &above[(y - window.min.y) as usize * stride..][..stride];
        let below = &below[(window.max.y - 1 - y) as usize * stride..][..stride];
        let vertical = || above.iter().zip(below).map(|(&up, &down)| up.min(down));
        // No pixel's answer is farther off than the seed in its own column.
        let own_columns = vertical().skip(left as usize).take(width);
        let farthest = own_columns.max().map_or(0, i32::from).min(reach);
        if farthest == 0
            || vertical()
                .min()
                .is_none_or(|least| i32::from(least) > reach)
        {
            continue;
        }
        let cost = |distance: f32| match corners {
            Corners::Round => distance * distance * COLUMNS,
            Corners::Square | Corners::Diamond => distance * COLUMNS,
        };
        for (slot, distance) in costs.iter_mut().zip(vertical()) {
            *slot = cost(distance.into());
        }
        best.fill(f32::MAX);
        for order in 0..=2 * farthest {
            let dx = column_offset(order);
            let (along, order) = (cost(dx.abs() as f32), order as f32);
            let pairs = best.iter_mut().zip(&costs[(left + dx) as usize..]);
            match corners {
                Corners::Square => pairs.for_each(|(best, &across)| {
                    keep_least(best, if across > along { across } else { along } + order);
                }),
                _ => pairs.for_each(|(best, &across)| keep_least(best, across + (along + order))),
            }
        }
        let limit = cost(reach as f32) + COLUMNS;
        for (x, &best) in (0..)
            .zip(&best)
            .filter(|(_, best)| (COLUMNS..limit).contains(*best))
        {
            let dx = column_offset(best as i32 % COLUMNS as i32);
            let column = (left + x + dx) as usize;
            let (up, down) = (i32::from(above[column]), i32::from(below[column]));
            found(
                ivec2(area.min.x + x, y),
                ivec2(dx, if up <= down { -up } else { down }),
            );
        }
    }
}

/// `f32::min` minds NaN, and so does not compile to one instruction.
fn keep_least(best: &mut f32, candidate: f32) {
    *best = if candidate < *best { candidate } else { *best };
}

/// 0, -1, 1, -2, 2 and so on: the nearer column wins a tie.
fn column_offset(order: i32) -> i32 {
    (order >> 1) ^ -(order & 1)
}

/// For each pixel of `rows`, how many rows back the last seed of its column lies.
fn scan_columns<'a>(rows: impl ExactSizeIterator<Item = &'a [bool]>, stride: usize) -> Vec<u8> {
    let mut distances = Vec::with_capacity(rows.len() * stride);
    let mut running = vec![FAR; stride];
    for row in rows {
        for (distance, &seed) in running.iter_mut().zip(row) {
            *distance = if seed {
                0
            } else {
                distance.wrapping_add(1).min(FAR)
            };
        }
        distances.extend_from_slice(&running);
    }
    distances
}
