//! What materials do to the shape of their surfaces.

mod cards;
mod custom;
mod look;
mod standard;

use std::rc::Rc;

use godot::classes::{BaseMaterial3D, Material, ShaderMaterial};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;

pub use cards::LABEL_UNIFORMS;
pub use custom::DRAWN_BY_STAND_INS;
pub use look::{Body, Cut, Depth, Extent, Fading, Look, LookKey, Modes, Opacity, Program};
pub use standard::Standard;

/// How many frames an unused shader is kept, so that an outline that comes and goes compiles once.
pub const SHADER_GRACE: u64 = 3600;

/// Reads each material once a frame.
#[derive(Default)]
pub struct Materials {
    looks: FrameCache<Option<(InstanceId, i32)>, Rc<Look>>,
    standard_programs: standard::Programs,
    shaders: custom::Shaders,
}

impl Materials {
    pub fn look(&mut self, material: Option<&Gd<Material>>) -> Rc<Look> {
        let key = material.map(|material| (material.instance_id_unchecked(), 0));
        let programs = &mut self.standard_programs;
        let look = self.looks.refresh(key, |last| {
            let read = material.and_then(|material| match material.clone().try_cast() {
                Ok(base) => {
                    Some(Standard::of_material(&base as &Gd<BaseMaterial3D>).look(key, programs))
                }
                Err(other) => {
                    let custom: Gd<ShaderMaterial> = other.try_cast().ok()?;
                    self.shaders.look(&custom, programs)
                }
            });
            unless_same(
                read.unwrap_or_else(|| Standard::default().look(key, programs)),
                last,
            )
        });
        look.clone()
    }

    /// Whether `look` is that of the material with this id.
    pub fn is_look_of(&mut self, material: Option<InstanceId>, look: &Rc<Look>) -> bool {
        match self.looks.of_this_frame(&material.map(|id| (id, 0))) {
            Some(known) => Rc::ptr_eq(known, look),
            None => {
                let material = material.and_then(|id| Gd::try_from_instance_id(id).ok());
                Rc::ptr_eq(&self.look(material.as_ref()), look)
            }
        }
    }

    /// The look of a surface whose material is the node's secret, as those of sprites and labels are.
    pub fn built_in(&mut self, node: InstanceId, surface: i32, standard: Standard) -> Rc<Look> {
        let key = Some((node, surface));
        let look = standard.look(key, &mut self.standard_programs);
        (self.looks)
            .refresh(key, |last| unless_same(look, last))
            .clone()
    }

    pub fn end_frame(&mut self) {
        self.looks.end_frame(0);
        self.shaders.end_frame(SHADER_GRACE);
    }
}

/// Keeps an unchanged look's address, by which stand-ins know that they are current.
fn unless_same(look: Look, last: Option<&Rc<Look>>) -> Rc<Look> {
    match last {
        Some(last) if **last == look => last.clone(),
        _ => Rc::new(look),
    }
}
