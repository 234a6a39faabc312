//! What materials do to the shape of their surfaces.

mod cards;
mod copies;
mod custom;
mod shape;
mod standard;

use std::rc::Rc;

use godot::classes::{BaseMaterial3D, Material, ShaderMaterial};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;

pub use cards::LABEL_UNIFORMS;
pub use copies::ShaderCopies;
pub use custom::DRAWN_BY_STAND_INS;
pub use shape::{
    Body, Cut, Depth, Extent, Fading, Modes, Opacity, Program, SurfaceKey, SurfaceShape,
};
pub use standard::Standard;

/// How many frames an unused shader is kept, so that an outline that comes and goes compiles once.
const SHADER_GRACE: u64 = 3600;

/// Reads each material once a frame.
#[derive(Default)]
pub struct Materials {
    shapes: FrameCache<Option<(InstanceId, i32)>, Rc<SurfaceShape>>,
    standard_programs: standard::Programs,
    shaders: custom::Shaders,
}

impl Materials {
    pub fn shape(&mut self, material: Option<&Gd<Material>>) -> Rc<SurfaceShape> {
        let key = material.map(|material| (material.instance_id_unchecked(), 0));
        let programs = &mut self.standard_programs;
        let shape = self.shapes.refresh(key, |last| {
            let read = material.and_then(|material| match material.clone().try_cast() {
                Ok(base) => {
                    Some(Standard::of_material(&base as &Gd<BaseMaterial3D>).shape(key, programs))
                }
                Err(other) => {
                    let custom: Gd<ShaderMaterial> = other.try_cast().ok()?;
                    self.shaders.shape(&custom, programs)
                }
            });
            unless_same(
                read.unwrap_or_else(|| Standard::default().shape(key, programs)),
                last,
            )
        });
        shape.clone()
    }

    /// Whether `shape` is that of the material with this id.
    pub fn is_shape_of(&mut self, material: Option<InstanceId>, shape: &Rc<SurfaceShape>) -> bool {
        match self.shapes.of_this_frame(&material.map(|id| (id, 0))) {
            Some(known) => Rc::ptr_eq(known, shape),
            None => {
                let material = material.and_then(|id| Gd::try_from_instance_id(id).ok());
                Rc::ptr_eq(&self.shape(material.as_ref()), shape)
            }
        }
    }

    /// The shape of a surface whose material is the node's secret, as those of sprites and labels are.
    pub fn built_in(
        &mut self,
        node: InstanceId,
        surface: i32,
        standard: Standard,
    ) -> Rc<SurfaceShape> {
        let key = Some((node, surface));
        let shape = standard.shape(key, &mut self.standard_programs);
        (self.shapes)
            .refresh(key, |last| unless_same(shape, last))
            .clone()
    }

    pub fn end_frame(&mut self) {
        self.shapes.end_frame(0);
        self.shaders.end_frame(SHADER_GRACE);
    }
}

/// Keeps an unchanged shape's address, by which stand-ins know that they are current.
fn unless_same(shape: SurfaceShape, last: Option<&Rc<SurfaceShape>>) -> Rc<SurfaceShape> {
    match last {
        Some(last) if **last == shape => last.clone(),
        _ => Rc::new(shape),
    }
}
