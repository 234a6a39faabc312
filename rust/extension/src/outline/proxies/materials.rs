//! The materials that paint proxies with their ids.

use std::rc::Rc;

use godot::classes::image::Format;
use godot::classes::{ShaderMaterial, Texture2D};
use godot::prelude::*;
use keyline_core::outline::cache::FrameCache;
use keyline_core::outline::ids::OutlineId;
use keyline_core::outline::instances::{TABLE_WIDTH, id_table};

use super::{Ids, Role, Slot};
use crate::outline::looks::{Look, LookKey};
use crate::outline::render::{DataTexture, Layers};
use crate::outline::scene::Piece;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// Everything with one look and id shares a material, as most occluders do.
    One(LookKey, OutlineId, Layers),
    /// One with a table of ids, or with the values of instance uniforms.
    Own(Slot),
}

struct IdMaterial {
    material: Gd<ShaderMaterial>,
    rid: Rid,
    look: Option<(Rc<Look>, bool)>,
    ids: Option<Ids>,
    own_uniforms: Vec<(StringName, Variant)>,
    table: DataTexture,
    mask: Option<Gd<Texture2D>>,
}

#[derive(Default)]
pub struct Materials(FrameCache<Key, IdMaterial>);

impl Materials {
    pub(super) fn get(
        &mut self,
        slot: Slot,
        piece: &Piece,
        surface: usize,
        ids: &Ids,
        role: &Role,
    ) -> Rid {
        let look = &piece.looks[surface];
        let key = match ids {
            Ids::One(id) if look.program.instance_uniforms.is_empty() => {
                Key::One(look.key, *id, role.layers)
            }
            _ => Key::Own(slot),
        };
        let material = self.0.keep(key, IdMaterial::new);
        material.set_look(
            look,
            role.layers.intersects(Layers::REGIONS | Layers::NORMALS),
        );
        material.set_ids(ids);
        material.set_mask(&role.mask);
        material.set_own_uniforms(&piece.extras.instance_uniforms);
        material.rid
    }

    pub fn end_frame(&mut self) {
        self.0.end_frame(0);
    }
}

impl IdMaterial {
    fn new() -> Self {
        Self {
            material: ShaderMaterial::new_gd(),
            rid: Rid::Invalid,
            look: None,
            ids: None,
            own_uniforms: Vec::new(),
            table: DataTexture::default(),
            mask: None,
        }
    }

    fn set_look(&mut self, look: &Rc<Look>, detail: bool) {
        if let Some((old, had_detail)) = &self.look {
            if *had_detail == detail && (Rc::ptr_eq(old, look) || old == look) {
                return;
            }
            let own = std::mem::take(&mut self.own_uniforms);
            for (name, _) in old.uniforms.iter().chain(&own) {
                self.material.set_shader_parameter(name, &Variant::nil());
            }
        }
        let shader = look.program.shader(detail);
        if self.material.get_shader().as_ref() != Some(shader) {
            self.material.set_shader(shader);
        }
        self.rid = self.material.get_rid();
        self.material.set_render_priority(look.priority);
        for (name, value) in &look.uniforms {
            self.material.set_shader_parameter(name, value);
        }
        self.look = Some((look.clone(), detail));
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
                self.material
                    .set_shader_parameter("keyline_id_table", &table.to_variant());
                -1
            }
        };
        self.material
            .set_shader_parameter("keyline_one_id", &one.to_variant());
        self.ids = Some(ids.clone());
    }

    fn set_own_uniforms(&mut self, uniforms: &[(StringName, Variant)]) {
        let declared = self
            .look
            .as_ref()
            .map(|(look, _)| &look.program.instance_uniforms);
        if let Some(declared) =
            declared.filter(|names| !names.is_empty() && self.own_uniforms != uniforms)
        {
            for (name, value) in uniforms.iter().filter(|(name, _)| declared.contains(name)) {
                self.material.set_shader_parameter(name, value);
            }
            self.own_uniforms = uniforms.to_vec();
        }
    }

    fn set_mask(&mut self, mask: &Option<Gd<Texture2D>>) {
        if *mask != self.mask {
            self.material
                .set_shader_parameter("keyline_id_mask", &mask.to_variant());
            self.mask = mask.clone();
        }
    }
}
