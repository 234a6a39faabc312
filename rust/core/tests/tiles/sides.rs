use std::collections::{BTreeSet, HashMap};

use glam::IVec2;
use keyline_core::raster::Area;
use keyline_core::tiles::{Art, Group, Lattice, Map, Role, SideCodes, TileId, TileSpec};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{point, seeded};

/// The public table.
const CODES: [&str; 16] = [
    "", "T", "R", "B", "L", "TR", "RB", "BL", "TL", "TRB", "RBL", "TBL", "TRL", "TB", "RL", "TRBL",
];

fn expected(layers: &[HashMap<IVec2, usize>; 2], bounds: Option<Area>, cell: IVec2) -> u8 {
    let Some(group) = layers[0].get(&cell) else {
        return 0;
    };
    let hides = |cell| {
        bounds.is_some_and(|bounds| !bounds.contains(cell))
            || layers.iter().any(|layer| layer.get(&cell) == Some(group))
    };
    let sides = [
        ('T', IVec2::NEG_Y),
        ('R', IVec2::X),
        ('B', IVec2::Y),
        ('L', IVec2::NEG_X),
    ];
    let exposed: String = sides
        .iter()
        .filter(|(_, step)| !hides(cell + step))
        .map(|(name, _)| name)
        .collect();
    CODES.iter().position(|code| *code == exposed).unwrap() as u8
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn codes_and_changed_chunks_follow_any_run_of_edits(
        rounds in vec((vec((0..2_usize, point(-4..4), 0..3_usize), 0..40), any::<Option<()>>()), 1..8),
        chunk_size in 1..20,
    ) {
        let field = Area::point(IVec2::ZERO).grown(5);
        let mut map = Map::new(Lattice::square(IVec2::splat(16)), [Role::Own, Role::Peer]);
        let tiles = [Group::MIN, Group::MAX].map(|group| map.add_tile(TileSpec { group, ..Art::Blank.into() }));
        let mut layers = [HashMap::new(), HashMap::new()];
        let mut codes = SideCodes::default();
        for (edits, bounded) in rounds {
            for (layer, cell, index) in edits {
                map.set_cell(layer, cell, tiles.get(index).copied().unwrap_or(TileId::EMPTY), 0.0);
                layers[layer].insert(cell, index);
                layers[layer].retain(|_, index| *index < tiles.len());
            }
            let bounds = bounded.map(|()| field.grown(-3));
            map.set_bounds(bounds);
            let differing: BTreeSet<_> = (field.points())
                .filter(|&cell| codes.get(cell) != expected(&layers, bounds, cell))
                .map(|cell| (cell.y.div_euclid(chunk_size), cell.x.div_euclid(chunk_size)))
                .collect();
            let reported = codes.update(&mut map, chunk_size);
            prop_assert!(reported.iter().map(|chunk| (chunk.y, chunk.x)).eq(differing));
            for cell in field.points() {
                prop_assert_eq!(codes.get(cell), expected(&layers, bounds, cell));
            }
        }
    }
}
