//! The materials that paint stand-ins with their ids.

use std::rc::Rc;

use godot::classes::image::Format;
use godot::classes::{ShaderMaterial, Texture2D};
use godot::prelude::*;
use keyline_core::outline::ids::OutlineId;
use keyline_core::outline::instances::{TABLE_WIDTH, id_table};
use keyline_core::scene3d::cache::FrameCache;

use super::role::{Ids, Role};
use super::shaders::Shaders;
use crate::outline::render::{Cameras, DataTexture};
use crate::scene3d::materials::{Cut, Depth, SurfaceKey, SurfaceShape};
use crate::scene3d::piece::Piece;

/// All that a material takes from a role, other than ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Paint {
    home: Cameras,
    see_through: bool,
    mask: Option<InstanceId>,
    detail: bool,
}

impl Paint {
    pub fn new(piece: &Piece, surface: usize, role: &Role) -> Self {
        Self {
            home: role.home,
            see_through: piece.shows_through(surface),
            mask: role.mask,
            detail: role.home.wants_detail() && role.ids[surface] != Ids::One(OutlineId::OCCLUDER),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key<Slot> {
    /// Everything with one surface shape and id shares a material, as most occluders do.
    One(SurfaceKey, OutlineId, Paint),
    /// One with a table of ids, or with the values of instance uniforms.
    Own(Slot),
}

struct IdMaterial {
    material: Gd<ShaderMaterial>,
    rid: Rid,
    shape: Option<(Rc<SurfaceShape>, Paint, f32)>,
    ids: Option<Ids>,
    own_uniforms: Vec<(StringName, Variant)>,
    table: DataTexture,
}

/// `Slot` tells stand-ins apart.
pub struct Materials<Slot> {
    /// The alpha below which a blended surface is not outlined.
    pub alpha_threshold: f32,
    materials: FrameCache<Key<Slot>, IdMaterial>,
    pub shaders: Shaders,
}

impl<Slot: Eq + std::hash::Hash> Materials<Slot> {
    pub fn new() -> Self {
        Self {
            alpha_threshold: 0.0,
            materials: FrameCache::default(),
            shaders: Shaders::default(),
        }
    }

    pub fn get(
        &mut self,
        slot: Slot,
        piece: &Piece,
        surface: usize,
        ids: &Ids,
        paint: Paint,
    ) -> Rid {
        let shape = &piece.surfaces[surface];
        let key = match ids {
            Ids::One(id) if shape.program.instance_uniforms.is_empty() => {
                Key::One(shape.key, *id, paint)
            }
            _ => Key::Own(slot),
        };
        let material = self.materials.keep(key, IdMaterial::new);
        material.set_shape(shape, paint, self.alpha_threshold, &mut self.shaders);
        material.set_ids(ids);
        material.set_own_uniforms(shape, &piece.instance_uniforms);
        material.rid
    }

    pub fn end_frame(&mut self) {
        self.materials.end_frame(0);
        self.shaders.end_frame();
    }
}

impl IdMaterial {
    fn new() -> Self {
        Self {
            material: ShaderMaterial::new_gd(),
            rid: Rid::Invalid,
            shape: None,
            ids: None,
            own_uniforms: Vec::new(),
            table: DataTexture::default(),
        }
    }

    fn set(&mut self, uniform: &str, value: impl ToGodot) {
        self.material
            .set_shader_parameter(uniform, &value.to_variant());
    }

    fn set_shape(
        &mut self,
        shape: &Rc<SurfaceShape>,
        paint: Paint,
        threshold: f32,
        shaders: &mut Shaders,
    ) {
        if let Some((old, old_paint, old_threshold)) = &self.shape {
            // Shapes that share a key differ only in what no uniform holds.
            let is_same = Rc::ptr_eq(old, shape)
                || (old.key == shape.key && matches!(shape.key, SurfaceKey::Plain(_)));
            if is_same && (*old_paint, *old_threshold) == (paint, threshold) {
                return;
            }
            let own = std::mem::take(&mut self.own_uniforms);
            for (name, _) in old.uniforms.iter().chain(&own) {
                self.material.set_shader_parameter(name, &Variant::nil());
            }
        }
        let shader = shaders.get(&shape.program, paint.detail);
        if self.material.get_shader().as_ref() != Some(shader) {
            self.material.set_shader(shader);
        }
        self.rid = self.material.get_rid();
        // Every stand-in is in the transparent pass, so priorities put the opaque ones first.
        self.material.set_render_priority(match shape.depth {
            Depth::Opaque => shape.render_priority.signum() - 127,
            _ => shape.render_priority.max(-125),
        });
        for (name, value) in &shape.uniforms {
            self.material.set_shader_parameter(name, value);
        }
        self.set(
            "keyline_thresholds",
            match shape.cut {
                Some(Cut::Scissor(edge)) => Vector2::splat(edge),
                Some(Cut::Blended(opaque)) => Vector2::new(threshold, opaque),
                None => Vector2::ZERO,
            },
        );
        let seeing = if paint.see_through {
            paint.home
        } else {
            Cameras::ALL
        };
        self.set(
            "keyline_cameras",
            Vector2i::new(paint.home.bits() as i32, seeing.bits() as i32),
        );
        self.set(
            "keyline_id_mask",
            paint
                .mask
                .and_then(|id| Gd::<Texture2D>::try_from_instance_id(id).ok()),
        );
        self.shape = Some((shape.clone(), paint, threshold));
    }

    fn set_ids(&mut self, ids: &Ids) {
        if self.ids.as_ref() == Some(ids) {
            return;
        }
        let one = match ids {
            Ids::One(id) => i32::from(id.0),
            Ids::Each(each) => {
                let table = self
                    .table
                    .update(&id_table(each), TABLE_WIDTH, Format::RG8, 2);
                self.set("keyline_id_table", table);
                -1
            }
        };
        self.set("keyline_one_id", one);
        self.ids = Some(ids.clone());
    }

    fn set_own_uniforms(&mut self, shape: &SurfaceShape, uniforms: &[(StringName, Variant)]) {
        let declared = &shape.program.instance_uniforms;
        if !declared.is_empty() && self.own_uniforms != uniforms {
            for (name, value) in uniforms.iter().filter(|(name, _)| declared.contains(name)) {
                self.material.set_shader_parameter(name, value);
            }
            self.own_uniforms = uniforms.to_vec();
        }
    }
}
