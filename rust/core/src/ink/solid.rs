//! A mesh's triangles, as they are kept to find what touches them.

use std::sync::OnceLock;

use glam::Vec3;

use super::edges::Edge;
use super::vertices::Paint;
use crate::mesh::box_tree::{BoxTree, Entry};
use crate::mesh::{Bounds, Triangle};

#[derive(Clone, Copy)]
pub struct Face {
    pub corners: Triangle,
    /// The same for all faces that are joined by their edges.
    pub part: u32,
    /// Bit `k` is set if no one face is joined to the side opposite corner `k`.
    pub open_sides: u8,
    /// Whether it is shaded as a part of a curved surface.
    pub is_smooth: bool,
    /// The same for faces that stay together however the mesh is posed. `None` for one that bends.
    pub bone: Option<u16>,
}

/// An edge that could be a seam: a crease or a border.
#[derive(Clone, Copy)]
pub struct Sharp {
    pub edge: Edge,
    /// Its place among the mesh's strokes.
    pub number: u32,
    /// Whether it belongs to the full mesh, and not to a LOD.
    pub is_full_detail: bool,
    pub is_smooth: bool,
}

#[derive(Default)]
pub struct Solid {
    /// No other that has been prepared has the same.
    pub(super) serial: u32,
    pub(super) positions: Vec<Vec3>,
    pub(super) faces: Vec<Face>,
    pub(super) sharp: Vec<Sharp>,
    /// For each vertex, its surface and its paint. Empty unless the strokes are painted.
    pub(super) paints: Vec<(u16, Paint)>,
    /// How far a position may be from where it was meant to be.
    pub(super) error: f32,
    /// Built when it is first searched.
    pub(super) tree: OnceLock<BoxTree>,
}

impl Solid {
    pub(super) fn corners(&self, face: &Face) -> [Vec3; 3] {
        face.corners.map(|vertex| self.positions[vertex as usize])
    }

    /// Its faces, labelled by their parts. Call it before a parallel loop that needs it.
    pub(super) fn tree(&self) -> &BoxTree {
        self.tree.get_or_init(|| {
            let entry = |(number, face): (u32, &Face)| Entry {
                bounds: Bounds::around(self.corners(face)),
                number,
                label: face.part,
            };
            BoxTree::new((0..).zip(&self.faces).map(entry).collect())
        })
    }
}
