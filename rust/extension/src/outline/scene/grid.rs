//! The pieces of a GridMap.

use std::rc::Rc;

use godot::classes::GridMap;
use godot::prelude::*;

use super::{Base, Copies, Extras, Piece, Reader};
use crate::grid_map::Contents;
use crate::outline::math::merged;
use crate::transform::rows;

/// The cells of one item in one octant.
struct Batch {
    item: usize,
    copies: Rc<Copies>,
    bounds: Aabb,
}

pub struct Grid {
    node: Gd<GridMap>,
    contents: Contents,
    batches: Vec<Batch>,
}

impl Grid {
    pub fn new(node: Gd<GridMap>) -> Self {
        Self {
            node,
            contents: Contents::default(),
            batches: Vec::new(),
        }
    }

    pub fn read(&mut self, transform: Transform3D, reader: &mut Reader, pieces: &mut Vec<Piece>) {
        let contents = Contents::of(&self.node);
        if contents != self.contents {
            self.contents = contents;
            self.rebuild();
        }
        let mut read = vec![None; self.contents.items.len()];
        for (index, batch) in self.batches.iter().enumerate() {
            let mesh = &self.contents.items[batch.item].mesh;
            let (facts, looks) = read[batch.item]
                .get_or_insert_with(|| (reader.meshes.facts(mesh), reader.looks_of(mesh, None)));
            pieces.push(Piece {
                key: (self.node.instance_id().to_i64(), index as u32),
                base: Base::Copies(facts.clone(), batch.copies.clone()),
                looks: looks.clone(),
                transform,
                bounds: Some(batch.bounds),
                extras: Extras::default(),
                faded: false,
            });
        }
    }

    fn rebuild(&mut self) {
        let batches = self.contents.batches(&self.node).into_iter();
        let batches = batches.filter_map(|batch| {
            let aabb = self.contents.items[batch.item].aabb;
            let cells = batch.transforms.iter().copied();
            let rows: Vec<_> = cells.clone().map(rows).collect();
            Some(Batch {
                item: batch.item,
                copies: Copies::of_transforms(&rows, rows.len()).into(),
                bounds: cells.map(|cell| cell * aabb).reduce(merged)?,
            })
        });
        self.batches = batches.collect();
    }
}
