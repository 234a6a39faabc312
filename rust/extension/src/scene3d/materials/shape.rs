//! A material, reduced to what decides the pixels that it covers.

use std::rc::Rc;

use bitflags::bitflags;
use godot::prelude::*;

use crate::engine::shaders::DefaultTextures;

/// Nothing shows through a surface that is this opaque.
pub const OPAQUE: f32 = 0.99;

bitflags! {
    /// What picks a variant of standard.gdshaderinc.
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Modes: u16 {
        const CULL_FRONT = 1;
        const CULL_DISABLED = 1 << 1;
        const ON_TOP = 1 << 2;
        const TRAILS = 1 << 3;
        const MOVES = 1 << 4;
        const POINTS = 1 << 5;
        const Z_CLIP = 1 << 6;
        const CUTS = 1 << 7;
        const REPEAT = 1 << 8;
        const DEPTH_INVERTED = 1 << 9;
        /// The surface is blended and writes no depth, so it covers those drawn before it whatever
        /// their depth.
        const LAYERED = 1 << 10;
    }
}

/// Where a surface may be, given its mesh's bounds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Rigid,
    /// The surface turns about its origin, and may ignore its scale.
    Billboard,
    Anywhere,
    /// The surface is a post-processing quad, and no part of any model.
    Screen,
}

/// What decides whether a surface covers another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Opaque,
    /// The surface is drawn after all opaque surfaces, and writes its depth.
    Sorted,
    /// The surface writes no depth, so those drawn after it cover it.
    Layered,
    /// The surface may cover what is nearer.
    Any,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Opacity {
    /// Nothing shows through it but by its holes.
    #[default]
    Solid,
    /// The surface may be see-through in places.
    Varies,
    SeeThrough,
}

/// What a surface does with its alpha.
#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    Scissor(f32),
    /// The surface is opaque where its alpha is at least this.
    Blended(f32),
}

/// How a surface takes the transparency of its node.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fading {
    #[default]
    Gradually,
    /// Below this opacity its scissor leaves nothing.
    Below(f32),
    /// The shader sets its alpha afresh.
    Never,
}

#[derive(PartialEq)]
pub struct SurfaceShape {
    /// Stays the same while the uniforms change. Plain opaque shapes share it.
    pub key: SurfaceKey,
    pub program: Rc<Program>,
    pub uniforms: Vec<(StringName, Variant)>,
    pub cut: Option<Cut>,
    pub opacity: Opacity,
    /// The surface adds its light to what is behind it, as a halo does.
    pub adds: bool,
    /// The surface reads the screen's colour, as a refracting material does.
    pub reads_color: bool,
    pub is_unfogged: bool,
    pub fading: Fading,
    /// The distances at which it is gone and whole, and 1 if those are to its origin.
    pub distance_fade: Option<Vector3>,
    pub extent: Extent,
    pub depth: Depth,
    pub render_priority: i32,
}

impl SurfaceShape {
    /// Whether the order of drawing, and not its depth, decides what it covers.
    pub fn goes_by_order(&self) -> bool {
        (self.program.modes.iter())
            .any(|mode| ["depth_draw_never", "depth_test_disabled"].contains(mode))
    }

    /// Whether its shape stays the same in a view of only a part of the screen.
    pub fn can_be_cropped(&self) -> bool {
        let goes_by_screen = |define: &&str| ["DITHERS", "PROJECTS"].contains(define);
        self.distance_fade.is_none() && !self.program.defines.iter().any(goes_by_screen)
    }

    pub fn culls_back(&self) -> bool {
        !(self.program.modes.iter()).any(|mode| mode.starts_with("cull_"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SurfaceKey {
    Plain(Modes),
    /// A material, or a node and one of its surfaces.
    Own(InstanceId, i32),
}

pub enum Body {
    /// The code of standard.gdshaderinc, with these hints for its texture. It draws the same alone as in
    /// a batch.
    Standard(String),
    /// A user's declarations and functions.
    Custom(String),
}

impl Default for Body {
    fn default() -> Self {
        Self::Custom(String::new())
    }
}

/// The parts of a shader that give a stand-in a surface's shape. Each has an address of its own.
#[derive(Default)]
pub struct Program {
    pub modes: Vec<&'static str>,
    pub defines: Vec<&'static str>,
    pub body: Body,
    /// The shader paints regions.
    pub paints: bool,
    /// The shader is a user's, and at most rounds its vertices' places differently.
    pub keeps_vertices: bool,
    pub instance_uniforms: Vec<StringName>,
    pub default_textures: DefaultTextures,
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
