//! What a canvas item inherits from those above it.

use glam::Affine2;
use godot::classes::{CanvasItem, Material, ShaderMaterial};
use godot::obj::EngineEnum;
use godot::prelude::*;
use keyline_core::sprites::ShaderTraits;

use super::place::on_canvas;
use super::scope::ancestors;
use super::shaders::Shaders;
use crate::scene2d::convert::{affine, snapped};

/// How a part stands, as seen from the root.
#[derive(Clone, PartialEq)]
pub struct Pose {
    pub transform: Affine2,
    /// What its children inherit, and what it draws with.
    modulate: Color,
    pub color: Color,
    pub z: i32,
    pub material: Option<Gd<Material>>,
    pub traits: Option<ShaderTraits>,
    /// A hash of that shader's uniforms.
    uniforms: Option<u64>,
    /// The values of `CanvasItem.TextureFilter` and `TextureRepeat`. 0 leaves it to the viewport.
    pub sampling: [i32; 2],
}

impl Pose {
    pub fn of_root(node: &Gd<CanvasItem>) -> Self {
        let lineage = || std::iter::once(node.clone()).chain(ancestors(node));
        let sampling =
            |it: Gd<CanvasItem>| [it.get_texture_filter().ord(), it.get_texture_repeat().ord()];
        Self {
            transform: Affine2::IDENTITY,
            modulate: Color::WHITE,
            color: Color::WHITE,
            z: 0,
            material: lineage()
                .find(|it| !it.get_use_parent_material())
                .and_then(|it| it.get_material()),
            traits: None,
            uniforms: None,
            sampling: lineage().map(sampling).fold([0; 2], inherited),
        }
    }

    /// That of a part which is top-level, or under a node that is no canvas item.
    pub fn of_detached(node: &Gd<CanvasItem>, root: &Gd<CanvasItem>) -> Self {
        let [root_place, place] = [root, node].map(on_canvas);
        Self {
            transform: root_place.inverse() * place,
            modulate: node.get_modulate(),
            z: z_of(node) - z_of(root),
            ..Self::of_root(node)
        }
    }

    pub fn of_child(
        &self,
        node: &Gd<CanvasItem>,
        root: &Gd<CanvasItem>,
        sampling: [i32; 2],
        snaps: bool,
    ) -> Self {
        let own = affine(node.get_transform());
        let z_above = if node.is_z_relative() {
            self.z
        } else {
            -z_of(root)
        };
        Self {
            transform: self.transform * if snaps { snapped(own) } else { own },
            modulate: self.modulate * node.get_modulate(),
            z: z_above + node.get_z_index(),
            material: match node.get_use_parent_material() {
                true => self.material.clone(),
                false => node.get_material(),
            },
            sampling: inherited(sampling, self.sampling),
            ..*self
        }
    }

    /// Adds what only a part that draws needs.
    pub fn with_paint(mut self, node: &Gd<CanvasItem>, shaders: &mut Shaders) -> Self {
        let material = (self.material.clone()).and_then(|it| it.try_cast::<ShaderMaterial>().ok());
        (self.traits, self.uniforms) = material.and_then(|it| shaders.shading(&it)).unzip();
        self.color = self.modulate * node.get_self_modulate();
        self
    }
}

fn inherited(own: [i32; 2], above: [i32; 2]) -> [i32; 2] {
    [0, 1].map(|it| if own[it] == 0 { above[it] } else { own[it] })
}

/// Its z-index on the canvas.
pub fn z_of(node: &Gd<CanvasItem>) -> i32 {
    let above = || ancestors(node).next().filter(|_| node.is_z_relative());
    node.get_z_index() + above().map_or(0, |it| z_of(&it))
}
