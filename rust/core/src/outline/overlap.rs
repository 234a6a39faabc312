//! Sorts outlined things into layers, so that none hides a line that should show through it.
//!
//! An ID view holds one shape at each pixel. That is right for opaque shapes, but glass must not
//! hide the shape behind it, nor one x-ray shape another. Each layer has ID views of its own, and
//! those that would hide each other take different layers, by greedy graph colouring.

use std::hash::Hash;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::coverage::Coverage;
use crate::scene3d::lens::Footprint;

/// Past this many, shapes share the last layer, and the nearer hides the other.
pub const LAYERS: usize = 4;

/// Something outlined that is on screen.
#[derive(Clone, Copy, Debug)]
pub struct Item<K> {
    /// Items of one unit stay in one layer.
    pub unit: K,
    pub footprint: Footprint,
    pub xray: bool,
    /// The shape is in the x-ray view too, where others of its kind may hide it.
    pub uncut: bool,
    pub see_through: bool,
}

/// The layer of each item. Layer 0 holds all that is opaque and has no x-ray.
pub fn assign<K: Copy + Hash + Eq>(items: &[Item<K>], screen: IVec2) -> Vec<usize> {
    let mut layers = vec![0; items.len()];
    let mut units = FxHashMap::<K, Vec<usize>>::default();
    for item in items.iter().filter(|item| item.xray || item.see_through) {
        units.entry(item.unit).or_default();
    }
    if units.is_empty() {
        return layers;
    }
    for item in items.iter().filter(|item| item.uncut) {
        units.entry(item.unit).or_default();
    }
    // For each layer: all that is in it, what is see-through, what has x-ray and what is uncut.
    let mut taken = vec![[(); 4].map(|_| Coverage::new(screen))];
    for (index, item) in items.iter().enumerate() {
        match units.get_mut(&item.unit) {
            Some(members) => members.push(index),
            None => taken[0][0].add(&item.footprint),
        }
    }
    // From far to near, since later layers are drawn on top.
    let nearest = |members: &[usize]| {
        let depths = members.iter().map(|&index| items[index].footprint.near);
        depths.fold(f32::MAX, f32::min)
    };
    let mut units: Vec<_> = units
        .into_values()
        .map(|members| (nearest(&members), members))
        .collect();
    units.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    for (_, members) in units {
        let clashes = |[all, see_through, xray, uncut]: &[Coverage; 4]| {
            members.iter().map(|&index| &items[index]).any(|item| {
                (item.see_through && all.may_be_hidden_by(&item.footprint))
                    || ((item.xray || item.uncut) && xray.touches(&item.footprint))
                    || (item.xray && uncut.touches(&item.footprint))
                    || see_through.touches(&item.footprint)
            })
        };
        let layer = taken
            .iter()
            .take_while(|layer| clashes(layer))
            .count()
            .min(LAYERS - 1);
        if layer == taken.len() {
            taken.push([(); 4].map(|_| Coverage::new(screen)));
        }
        for index in members {
            let item = &items[index];
            for (coverage, belongs) in
                taken[layer]
                    .iter_mut()
                    .zip([true, item.see_through, item.xray, item.uncut])
            {
                if belongs {
                    coverage.add(&item.footprint);
                }
            }
            layers[index] = layer;
        }
    }
    layers
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    /// Each item is a unit, a column of the screen, a depth, and x-ray, glass or uncut by its initial.
    fn layers(items: &[(u8, f32, f32, &str)]) -> Vec<usize> {
        let item = |&(unit, x, depth, kind): &(u8, f32, f32, &str)| Item {
            unit,
            footprint: Footprint {
                min: Vec2::new(x, 0.0),
                max: Vec2::new(x + 20.0, 20.0),
                near: depth,
                far: depth + 0.5,
            },
            xray: kind == "x",
            uncut: kind == "u",
            see_through: kind == "g",
        };
        assign(
            &items.iter().map(item).collect::<Vec<_>>(),
            IVec2::splat(200),
        )
    }

    #[test]
    fn only_what_would_hide_a_line_takes_another_layer() {
        assert_eq!(layers(&[(0, 0.0, 1.0, ""), (1, 0.0, 2.0, "x")]), [0, 0]);
        assert_eq!(layers(&[(0, 0.0, 1.0, "x"), (1, 90.0, 2.0, "x")]), [0, 0]);
        assert_eq!(layers(&[(0, 0.0, 1.0, "x"), (1, 0.0, 2.0, "x")]), [1, 0]);
        assert_eq!(layers(&[(0, 0.0, 1.0, "g"), (1, 0.0, 2.0, "")]), [1, 0]);
        assert_eq!(layers(&[(0, 0.0, 3.0, "g"), (1, 0.0, 2.0, "")]), [0, 0]);
        assert_eq!(
            layers(&[(0, 0.0, 1.0, "u"), (1, 0.0, 2.0, "u"), (2, 0.0, 3.0, "x")]),
            [1, 1, 0]
        );
    }

    #[test]
    fn a_unit_stays_together_and_a_pile_shares_the_last_layer() {
        assert_eq!(
            layers(&[(0, 0.0, 1.0, "g"), (0, 90.0, 1.0, ""), (1, 0.0, 2.0, "")]),
            [1, 1, 0]
        );
        let pile: Vec<_> = (0..6)
            .map(|unit| (unit, 0.0, 9.0 - f32::from(unit), "x"))
            .collect();
        assert_eq!(layers(&pile), [0, 1, 2, 3, 3, 3]);
    }
}
