//! What a GridMap draws. It does so through MultiMeshes that it does not hand out.

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{GridMap, Mesh, MeshLibrary};
use godot::prelude::*;
use keyline_core::grid_map::{BatchKey, Cell, octant_batches};

/// All that decides what a GridMap draws. It reports no edits, so compare one with the last.
#[derive(Default, PartialEq)]
pub struct Contents {
    /// Those that are drawn, in order of id.
    pub items: Vec<Item>,
    cells: PackedInt32Array,
    /// The centres of two cells, which give the cell size and the centring.
    centres: [Vector3; 2],
    scale: f32,
    octant_size: i32,
}

/// What a MeshLibrary holds for an item.
#[derive(PartialEq)]
pub struct Item {
    id: i32,
    transform: Transform3D,
    pub mesh: Gd<Mesh>,
    pub aabb: Aabb,
}

/// The cells of one item in one octant.
pub struct Batch {
    pub key: BatchKey,
    /// An index into [`Contents::items`].
    pub item: usize,
    pub transforms: Vec<Transform3D>,
}

impl Contents {
    pub fn of(node: &Gd<GridMap>) -> Self {
        let Some(library) = node.get_mesh_library() else {
            return Self::default();
        };
        let data = node.get("data").try_to::<VarDictionary>().ok();
        let cells = data.and_then(|data| data.get("cells")?.try_to().ok());
        Self {
            items: items_of(&library),
            cells: cells.unwrap_or_default(),
            centres: [Vector3i::ZERO, Vector3i::ONE].map(|cell| node.map_to_local(cell)),
            scale: node.get_cell_scale(),
            octant_size: node.get_octant_size(),
        }
    }

    /// `node` must be as it was when this was read from it.
    pub fn batches(&self, node: &Gd<GridMap>) -> Vec<Batch> {
        let bases: Vec<Basis> = (0..24)
            .map(|index| {
                node.get_basis_with_orthogonal_index(index)
                    .scaled(Vector3::splat(self.scale))
            })
            .collect();
        let place = |cell: &Cell| {
            let origin = node.map_to_local(Vector3i::from_array(cell.position.into()));
            Transform3D::new(bases[cell.orientation as usize % 24], origin)
        };
        let batches = octant_batches(self.cells.as_slice(), self.octant_size).into_iter();
        let batches = batches.filter_map(|(key @ (_, id), cells)| {
            let item = self.items.binary_search_by_key(&id, |item| item.id).ok()?;
            let within_cell = self.items[item].transform;
            Some(Batch {
                key,
                item,
                transforms: cells.iter().map(|cell| place(cell) * within_cell).collect(),
            })
        });
        batches.collect()
    }
}

fn items_of(library: &Gd<MeshLibrary>) -> Vec<Item> {
    let is_seen =
        |&&id: &&i32| library.get_item_mesh_cast_shadow(id) != ShadowCastingSetting::SHADOWS_ONLY;
    let item = |&id: &i32| {
        let mesh = library.get_item_mesh(id)?;
        Some(Item {
            id,
            transform: library.get_item_mesh_transform(id),
            aabb: mesh.get_aabb(),
            mesh,
        })
    };
    let ids = library.get_item_list();
    ids.as_slice()
        .iter()
        .filter(is_seen)
        .filter_map(item)
        .collect()
}
