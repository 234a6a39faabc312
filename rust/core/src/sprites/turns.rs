//! Shares a few visibility layers among the figures that are to be captured in one frame.
//!
//! A capture sees all that is on its layer, so figures that overlap need different ones. Where
//! there are too few, those that have waited longest go first.

use std::cmp::Reverse;

use super::Bounds;

#[derive(Clone, Copy, Debug)]
pub struct Claim {
    /// What its capture sees of the canvas.
    pub area: Bounds,
    /// It has ancestors that draw. They join its layer, so only others that guard against such
    /// things can share that.
    pub fenced: bool,
    /// For how many frames it has gone without.
    pub waited: u32,
}

/// The layer of each claim, if it gets one. There are at most 32.
pub fn share_layers(claims: &[Claim], layers: u32) -> Vec<Option<u32>> {
    let mut order: Vec<usize> = (0..claims.len()).collect();
    order.sort_by_key(|&index| Reverse(claims[index].waited));
    let mut given = vec![None; claims.len()];
    let mut placed: Vec<(Bounds, u32)> = Vec::new();
    let mut of_kind = [0u32; 2];
    for index in order {
        let Claim { area, fenced, .. } = claims[index];
        let overlapping = placed.iter().filter(|(other, _)| other.intersects(area));
        let taken = overlapping.fold(of_kind[usize::from(!fenced)], |all, (_, bit)| all | bit);
        let layer = taken.trailing_ones();
        if layer < layers {
            placed.push((area, 1 << layer));
            of_kind[usize::from(fenced)] |= 1 << layer;
            given[index] = Some(layer);
        }
    }
    given
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;

    fn claim(x: f32, fenced: bool, waited: u32) -> Claim {
        let area = Bounds::new(vec2(x, 0.0), Vec2::splat(10.0));
        Claim {
            area,
            fenced,
            waited,
        }
    }

    #[test]
    fn only_figures_of_one_kind_that_are_apart_share() {
        let claims = [(0.0, false), (5.0, false), (20.0, false), (40.0, true)];
        let claims = claims.map(|(x, fenced)| claim(x, fenced, 0));
        assert_eq!(share_layers(&claims, 8), [0, 1, 0, 2].map(Some));
    }

    #[test]
    fn those_that_waited_go_first() {
        let claims = [0, 2, 1].map(|waited| claim(0.0, false, waited));
        assert_eq!(share_layers(&claims, 2), [None, Some(0), Some(1)]);
    }
}
