//! Reads a GridMap. It draws through MultiMeshes that it does not hand out.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::PoisonError;

use glam::{IVec3, Vec3};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{GridMap, Mesh, MeshLibrary};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::scene3d::grid_map::{Batch, Cell, Finder, Source};
use keyline_core::scene3d::lens::Frustum;
use rustc_hash::FxHashMap;

use super::reader::Reader;
use crate::engine::valid::{existing, still_in_tree};
use crate::engine::watch::Watch;
use crate::scene3d::math::{affine, merged, rows, vec3};
use crate::scene3d::piece::{Base, Copies, Piece, SurfaceShapes};

/// What a MeshLibrary holds for an item that is drawn.
struct Item {
    mesh: Gd<Mesh>,
    transform: Transform3D,
}

struct Library {
    id: InstanceId,
    items: FxHashMap<i32, Item>,
    watch: Watch,
}

impl Library {
    fn new(library: &Gd<MeshLibrary>) -> Self {
        let item = |&id: &i32| {
            let is_seen =
                library.get_item_mesh_cast_shadow(id) != ShadowCastingSetting::SHADOWS_ONLY;
            let mesh = library.get_item_mesh(id).filter(|_| is_seen)?;
            let transform = library.get_item_mesh_transform(id);
            Some((id, Item { mesh, transform }))
        };
        Self {
            id: library.instance_id(),
            items: library
                .get_item_list()
                .as_slice()
                .iter()
                .filter_map(item)
                .collect(),
            watch: Watch::new(library),
        }
    }

    /// How far any item reaches from its cell's centre, however it turns, with room to sway.
    fn reach(&self) -> f32 {
        let boxes = self
            .items
            .values()
            .map(|item| item.transform * item.mesh.get_aabb());
        let corners = boxes.map(|it| vec3(it.position).abs().max(vec3(it.end()).abs()));
        corners.fold(0.0, |reach, corner| reach.max(corner.length()))
    }
}

/// What turns a cell into a transform.
#[derive(Clone, Copy, PartialEq)]
struct Spacing {
    size: Vector3,
    /// The centre of the cell at the origin.
    offset: Vector3,
    scale: f32,
}

/// A batch as the server takes it.
struct Placed {
    cells: Rc<[Cell]>,
    spacing: Spacing,
    item_bounds: Aabb,
    copies: Rc<Copies>,
    bounds: Aabb,
}

pub struct Grid {
    pub node: Gd<GridMap>,
    library: Option<Library>,
    finder: Finder,
    bases: OnceCell<Vec<Basis>>,
    placed: FrameCache<u64, Rc<Placed>>,
}

impl Grid {
    /// The render layers that every GridMap draws on.
    pub const LAYERS: u32 = 1;

    pub fn new(node: Gd<GridMap>) -> Self {
        Self {
            node,
            library: None,
            finder: Finder::default(),
            bases: OnceCell::new(),
            placed: FrameCache::default(),
        }
    }

    /// A piece of one cell for each item of its library.
    pub fn samples(node: &Gd<GridMap>, reader: &mut Reader) -> Vec<Piece> {
        let items = node
            .get_mesh_library()
            .map(|library| Library::new(&library).items);
        let sample = |item: Item| {
            let copies = Copies::of_transforms(&[rows(Transform3D::IDENTITY)], 1);
            let base = Base::Cells(
                reader.meshes.facts(&item.mesh),
                copies.into(),
                Rc::default(),
            );
            Piece::new(
                (0, 0),
                base,
                reader.shapes_of(&item.mesh, None),
                Transform3D::IDENTITY,
            )
        };
        items
            .unwrap_or_default()
            .into_values()
            .map(sample)
            .collect()
    }

    /// Pieces that hold every cell which reaches into `views`.
    pub fn read(&mut self, reader: &mut Reader, views: &[Frustum]) -> Vec<Rc<Piece>> {
        self.placed.end_frame(0);
        let shown = still_in_tree(&self.node).filter(|node| node.is_visible_in_tree());
        let Some(library) = shown.and_then(|node| node.get_mesh_library()) else {
            return Vec::new();
        };
        if (self
            .library
            .take_if(|old| old.id != library.instance_id() || old.watch.has_changed()))
        .is_some()
        {
            self.placed = FrameCache::default();
        }
        let library = self.library.get_or_insert_with(|| Library::new(&library));
        let transform = self.node.get_global_transform_interpolated();
        let spacing = Spacing {
            size: self.node.get_cell_size(),
            offset: self.node.map_to_local(Vector3i::ZERO),
            scale: self.node.get_cell_scale(),
        };
        let (node, octant_size) = (&self.node, self.node.get_octant_size());
        let bases = (self.bases).get_or_init(|| {
            (0..24)
                .map(|index| node.get_basis_with_orthogonal_index(index))
                .collect()
        });
        // From here on its items' meshes are read, which may run a script.
        let to_world =
            affine(transform * Transform3D::new(Basis::from_scale(spacing.size), spacing.offset));
        let views: Vec<_> = views.iter().map(|view| view.within(to_world)).collect();
        let reach = Vec3::splat(library.reach() * spacing.scale.abs()) / vec3(spacing.size);
        let source = GridSource {
            node,
            octant_size,
            library,
            reader: reader.into(),
        };
        let batches = self.finder.find(&source, &views, reach);

        let mut read = FxHashMap::<i32, (_, SurfaceShapes)>::default();
        let piece = |Batch { key, cells }| {
            let item = library.items.get(&cells[0].item)?;
            let (mesh, shapes) = (read.entry(cells[0].item)).or_insert_with(|| {
                (
                    reader.meshes.facts(&item.mesh),
                    reader.shapes_of(&item.mesh, None),
                )
            });
            let placed = self.placed.refresh(key, |last| {
                let is_current = |it: &&Rc<Placed>| {
                    (it.spacing, it.item_bounds) == (spacing, mesh.aabb)
                        && (Rc::ptr_eq(&it.cells, &cells) || it.cells == cells)
                };
                (last.filter(is_current).cloned()).unwrap_or_else(|| {
                    Placed::new(cells.clone(), spacing, item.transform, mesh.aabb, bases).into()
                })
            });
            let base = Base::Cells(mesh.clone(), placed.copies.clone(), placed.cells.clone());
            let mut piece = Piece::new(
                (node.instance_id_unchecked().to_i64(), key),
                base,
                shapes.clone(),
                transform,
            );
            piece.bounds = mesh.bounds.map(|_| placed.bounds);
            (!shapes.is_empty()).then(|| piece.into())
        };
        batches.into_iter().filter_map(piece).collect()
    }
}

impl Placed {
    /// The arithmetic is the GridMap's own, so that it rounds the same way.
    fn new(
        cells: Rc<[Cell]>,
        spacing: Spacing,
        within_cell: Transform3D,
        item_bounds: Aabb,
        bases: &[Basis],
    ) -> Self {
        let place = |cell: &Cell| {
            let basis = bases[cell.orientation as usize % 24].scaled(Vector3::splat(spacing.scale));
            let origin = Vector3i::from_array(cell.position.into()).to_vector3() * spacing.size
                + spacing.offset;
            Transform3D::new(basis, origin) * within_cell
        };
        let places: Vec<_> = cells.iter().map(place).collect();
        let rows: Vec<_> = places.iter().copied().map(rows).collect();
        Self {
            copies: Copies::of_transforms(&rows, rows.len()).into(),
            bounds: places
                .iter()
                .map(|place| *place * item_bounds)
                .reduce(merged)
                .unwrap_or_default(),
            cells,
            spacing,
            item_bounds,
        }
    }
}

struct GridSource<'a> {
    node: &'a Gd<GridMap>,
    octant_size: i32,
    library: &'a Library,
    reader: std::cell::RefCell<&'a mut Reader>,
}

impl Source for GridSource<'_> {
    fn octant_size(&self) -> i32 {
        self.octant_size
    }

    fn cell(&self, position: IVec3) -> Option<Cell> {
        let at = Vector3i::from_array(position.into());
        let item = existing(self.node)?.get_cell_item(at);
        (item >= 0).then(|| Cell {
            position,
            item,
            orientation: self.node.get_cell_item_orientation(at),
        })
    }

    fn list(&self) -> Vec<i32> {
        let data =
            existing(self.node).and_then(|node| node.get("data").try_to::<VarDictionary>().ok());
        let cells = data.and_then(|data| data.get("cells")?.try_to::<PackedInt32Array>().ok());
        cells.unwrap_or_default().to_vec()
    }

    fn needs_whole_batch(&self, item: i32) -> bool {
        let item = self.library.items.get(&item);
        item.is_some_and(|item| {
            self.reader
                .borrow_mut()
                .meshes
                .facts(&item.mesh)
                .may_have_lods()
        })
    }

    /// To draw a new cell a GridMap makes server objects, and all those are numbered by one counter.
    /// This counts the times that something other than this function was seen to advance it.
    fn version(&self) -> u64 {
        static SEEN: Mutex<(i64, u64)> = Mutex::new((0, 0));
        let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
        let id = godot::global::rid_allocate_id();
        *seen = (id, seen.1 + u64::from(id != seen.0 + 1));
        seen.1
    }
}
