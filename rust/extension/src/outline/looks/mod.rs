//! What materials do to the shape of their surfaces.

mod custom;
mod program;
mod standard;

use std::rc::Rc;

use godot::classes::{BaseMaterial3D, Material, ShaderMaterial};
use godot::prelude::*;
use keyline_core::outline::cache::FrameCache;

pub use program::{Program, shared_shader};
pub use standard::Standard;

/// How many frames an unused shader is kept, so that an outline that comes and goes compiles once.
const SHADER_GRACE: u64 = 3600;

/// The metadata that marks a compositor's ID texture.
pub const ID_TEXTURE: &str = "_keyline_ids";

/// Blended surfaces hide outlines only where they are this opaque.
const OPAQUE: f32 = 0.99;

/// Where a surface may be, given its mesh's bounds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Rigid,
    /// It turns about its origin, and may ignore its scale.
    Billboard,
    Anywhere,
    /// It is a post-processing quad, and neither outlined nor hiding.
    Screen,
}

/// A material reduced to what its proxy needs.
#[derive(PartialEq)]
pub struct Look {
    /// Stays the same while the uniforms change. Looks with no uniforms share it.
    pub key: LookKey,
    pub program: Rc<Program>,
    pub uniforms: Vec<(StringName, Variant)>,
    pub occludes: bool,
    pub extent: Extent,
    /// It may be drawn in front of what is nearer.
    pub any_depth: bool,
    /// The render priority of its proxy.
    pub priority: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LookKey {
    Plain(standard::Modes),
    /// A material, or a node and one of its surfaces.
    Own(InstanceId, i32),
}

/// Reads each material once a frame.
#[derive(Default)]
pub struct Looks {
    /// The alpha below which a blended surface is not outlined.
    pub alpha_threshold: f32,
    looks: FrameCache<Option<(InstanceId, i32)>, Rc<Look>>,
    standard_programs: standard::Programs,
    shaders: custom::Shaders,
}

impl Looks {
    pub fn of(&mut self, material: Option<&Gd<Material>>) -> Rc<Look> {
        let key = material.map(|material| (material.instance_id(), 0));
        let (programs, threshold) = (&mut self.standard_programs, self.alpha_threshold);
        let look = self.looks.refresh(key, |last| {
            let read = material.and_then(|material| match material.clone().try_cast() {
                Ok(base) => {
                    let standard = Standard::of_material(&base as &Gd<BaseMaterial3D>);
                    Some(standard.look(key, threshold, programs))
                }
                Err(other) => {
                    let custom: Gd<ShaderMaterial> = other.try_cast().ok()?;
                    self.shaders.look(&custom, threshold, programs)
                }
            });
            let look = read.unwrap_or_else(|| Standard::default().look(key, threshold, programs));
            unless_same(look, last)
        });
        look.clone()
    }

    /// The look of a surface whose material is the node's secret, as those of sprites and labels are.
    pub fn built_in(&mut self, node: InstanceId, surface: i32, standard: Standard) -> Rc<Look> {
        let key = Some((node, surface));
        let look = standard.look(key, self.alpha_threshold, &mut self.standard_programs);
        self.looks
            .refresh(key, |last| unless_same(look, last))
            .clone()
    }

    pub fn end_frame(&mut self) {
        self.looks.end_frame(0);
        self.shaders.end_frame(SHADER_GRACE);
    }
}

/// Keeps an unchanged look's address, by which proxies know that they are current.
fn unless_same(look: Look, last: Option<&Rc<Look>>) -> Rc<Look> {
    match last {
        Some(last) if **last == look => last.clone(),
        _ => Rc::new(look),
    }
}

/// Surfaces whose order decides what shows draw after all others, in their own order.
fn priority(ordered: bool, render_priority: i32) -> i32 {
    match ordered {
        true => render_priority.max(-127),
        false => -128,
    }
}
