//! The render layers by which stand-ins and their shaders know the ID cameras.

use std::ops::BitOr;

use keyline_core::outline::overlap::LAYERS;

/// What an ID view holds. id_pass.gdshaderinc has the same order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ViewKind {
    Visible,
    Xray,
    Regions,
    /// This view holds text too.
    Normals,
}

/// A set of ID cameras. There is one of each kind for each layer of outlined things.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cameras(u32);

impl Cameras {
    pub const NONE: Self = Self(0);
    /// Not a camera: one with this layer too writes the depth of occluders.
    pub const WANTS_DEPTH: Self = Self(1 << (4 * LAYERS));
    /// The same layer on a camera for normals: its view has eight bits, and holds only text.
    pub const ONLY_TEXT: Self = Self::WANTS_DEPTH;
    pub const ALL: Self = Self((1 << (4 * LAYERS)) - 1);

    pub fn of(layer: usize, kind: ViewKind) -> Self {
        Self(1 << (4 * layer + kind as usize))
    }

    /// Not cameras: the layers above the others tell a shader the steps of the depths' setback.
    pub fn set_back(steps: u32) -> Self {
        Self(steps << (4 * LAYERS + 1))
    }

    pub fn all(kind: ViewKind) -> Self {
        Self((Self::ALL.0 / 15) << kind as usize)
    }

    /// Whether any of them wants more than ids.
    pub fn wants_detail(self) -> bool {
        self.0 & (Self::all(ViewKind::Regions) | Self::all(ViewKind::Normals)).0 != 0
    }

    pub fn bits(self) -> u32 {
        self.0
    }
}

impl BitOr for Cameras {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
