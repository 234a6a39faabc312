//! All that a patch is baked from, as the bytes that the cache knows it by.

use bytemuck::{Pod, Zeroable};
use glam::IVec2;

use super::style::Detail;

/// A frame of a tile at its place by a block. Groups and classes are numbered afresh for each
/// block, so that blocks which differ only in colour share a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Shape {
    pub mask: u32,
    pub shading: u32,
    pub colors: u32,
    /// In quarter pixels from the block's corner.
    pub corner: [i32; 2],
    pub group: u16,
    /// Shapes of one class are inked by the same quads.
    pub class: u16,
}

impl Shape {
    /// The group that joins every other.
    pub const ANY_GROUP: u16 = u16::MAX;
    /// The class of a shape whose line someone else draws.
    pub const PEER: u16 = u16::MAX - 1;
    /// The class of a shape that has no line.
    pub const PASSIVE: u16 = u16::MAX;

    pub fn joins(&self, group: u16) -> bool {
        self.group == group || self.group == Self::ANY_GROUP
    }

    /// Whether the layer being outlined draws this shape's line.
    pub fn is_own(&self) -> bool {
        self.class < Self::PEER
    }
}

pub(super) struct Recipe {
    /// Of the block, in pixels.
    pub size: IVec2,
    pub detail: Detail,
    /// From the bottom up.
    pub shapes: Vec<Shape>,
}

type Header = [u16; 4];

impl Recipe {
    pub fn write(key: &mut Vec<u8>, size: IVec2, detail: Detail, shapes: &[Shape]) {
        let header: Header = [size.x, size.y, detail.stride, detail.reach].map(|it| it as u16);
        key.clear();
        key.extend_from_slice(bytemuck::bytes_of(&header));
        key.extend_from_slice(bytemuck::cast_slice(shapes));
    }

    pub fn read(key: &[u8]) -> Self {
        let (header, shapes) = key.split_at(size_of::<Header>());
        let [x, y, stride, reach] = bytemuck::pod_read_unaligned::<Header>(header).map(i32::from);
        let shapes = shapes.chunks_exact(size_of::<Shape>());
        Self {
            size: IVec2::new(x, y),
            detail: Detail { stride, reach },
            shapes: shapes.map(bytemuck::pod_read_unaligned).collect(),
        }
    }
}
