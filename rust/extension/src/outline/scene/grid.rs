//! GridMaps, which draw through MultiMeshes that they do not hand out.

use std::rc::Rc;

use godot::classes::{GridMap, Mesh, MeshLibrary};
use godot::prelude::*;
use keyline_core::outline::instances::octant_batches;

use super::{Base, Copies, Extras, Piece, Reader};
use crate::outline::math::{merged, rows};

/// The cells of one item in one octant.
struct Batch {
    item: usize,
    copies: Rc<Copies>,
    bounds: Aabb,
}

/// All that the batches were made from. A GridMap reports no edits.
#[derive(Default, PartialEq)]
struct Contents {
    cells: PackedInt32Array,
    /// The centres of two cells, which give the cell size and the centring.
    centres: [Vector3; 2],
    scale: f32,
    octant_size: i32,
}

/// What a MeshLibrary holds for an item.
#[derive(PartialEq)]
struct Item {
    id: i32,
    mesh: Gd<Mesh>,
    transform: Transform3D,
    aabb: Aabb,
}

pub struct Grid {
    node: Gd<GridMap>,
    contents: Contents,
    items: Vec<Item>,
    batches: Vec<Batch>,
}

impl Grid {
    pub fn new(node: Gd<GridMap>) -> Self {
        Self {
            node,
            contents: Contents::default(),
            items: Vec::new(),
            batches: Vec::new(),
        }
    }

    pub fn read(&mut self, transform: Transform3D, reader: &mut Reader, pieces: &mut Vec<Piece>) {
        let Some(library) = self.node.get_mesh_library() else {
            return;
        };
        let data = self.node.get("data").try_to::<VarDictionary>().ok();
        let cells = data.and_then(|data| data.get("cells")?.try_to().ok());
        let contents = Contents {
            cells: cells.unwrap_or_default(),
            centres: [Vector3i::ZERO, Vector3i::ONE].map(|cell| self.node.map_to_local(cell)),
            scale: self.node.get_cell_scale(),
            octant_size: self.node.get_octant_size(),
        };
        let items = items_of(&library);
        if contents != self.contents || items != self.items {
            (self.contents, self.items) = (contents, items);
            self.rebuild();
        }
        let mut read = vec![None; self.items.len()];
        for (index, batch) in self.batches.iter().enumerate() {
            let mesh = &self.items[batch.item].mesh;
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
        let Contents {
            cells,
            scale,
            octant_size,
            ..
        } = &self.contents;
        let bases: Vec<Basis> = (0..24)
            .map(|index| {
                self.node
                    .get_basis_with_orthogonal_index(index)
                    .scaled(Vector3::splat(*scale))
            })
            .collect();
        let batches = octant_batches(cells.as_slice(), *octant_size).into_iter();
        let batches = batches.filter_map(|((_, id), cells)| {
            let index = self.items.binary_search_by_key(&id, |item| item.id).ok()?;
            let item = &self.items[index];
            let transforms: Vec<Transform3D> = (cells.iter())
                .map(|cell| {
                    let origin = self
                        .node
                        .map_to_local(Vector3i::from_array(cell.position.into()));
                    Transform3D::new(bases[cell.orientation as usize % 24], origin) * item.transform
                })
                .collect();
            let rows: Vec<_> = transforms.iter().copied().map(rows).collect();
            Some(Batch {
                item: index,
                copies: Copies::of_transforms(&rows, rows.len()).into(),
                bounds: transforms
                    .iter()
                    .map(|cell| *cell * item.aabb)
                    .reduce(merged)?,
            })
        });
        self.batches = batches.collect();
    }
}

/// The items that have a mesh, in order of id.
fn items_of(library: &Gd<MeshLibrary>) -> Vec<Item> {
    let item = |&id: &i32| {
        let mesh = library.get_item_mesh(id)?;
        Some(Item {
            id,
            transform: library.get_item_mesh_transform(id),
            aabb: mesh.get_aabb(),
            mesh,
        })
    };
    library
        .get_item_list()
        .as_slice()
        .iter()
        .filter_map(item)
        .collect()
}
