//! What decides a mesh's strokes, besides the mesh.

use smallvec::SmallVec;

/// The sides of its triangles that a material draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Front,
    Back,
    Both,
}

/// What is made of one surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// It gets no ink, and what joins it ends in a border.
    Skipped,
    Faces {
        sides: Sides,
        /// Its material may leave holes in it.
        is_cut: bool,
        /// Its material may move its vertices.
        moves: bool,
    },
    Lines,
    LineStrip,
}

impl Treatment {
    /// That of an opaque material.
    pub const PLAIN: Self = Self::Faces {
        sides: Sides::Front,
        is_cut: false,
        moves: false,
    };

    /// Whether all of its triangles are drawn, just where the mesh has them.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Faces { is_cut, moves, .. } if !is_cut && !moves)
    }

    pub fn is_cut(self) -> bool {
        matches!(self, Self::Faces { is_cut: true, .. })
    }

    pub fn moves(self) -> bool {
        matches!(self, Self::Faces { moves: true, .. })
    }

    pub fn is_lines(self) -> bool {
        matches!(self, Self::Lines | Self::LineStrip)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub surfaces: SmallVec<[Treatment; 4]>,
    /// In degrees. At 0 no fold is a crease.
    pub crease_angle: f32,
    /// A fold that is shaded smooth is no crease.
    pub creases_follow_normals: bool,
    /// Whether there are lines where its loose parts meet.
    pub contact_lines: bool,
    /// Whether points keep their colours and UVs.
    pub is_painted: bool,
    /// About how long a metre is, in the mesh's units.
    pub metre: f32,
}

impl Recipe {
    /// The cosine of the least fold that is a crease.
    pub(super) fn crease_cosine(&self) -> f32 {
        // Rounding must not split folds that were modelled at exactly the limit.
        const SLACK: f32 = 0.1;
        match self.crease_angle > 0.0 {
            true => (self.crease_angle + SLACK).min(180.0).to_radians().cos(),
            false => f32::MIN,
        }
    }
}
