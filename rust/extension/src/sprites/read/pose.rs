//! What a canvas item inherits from those above it.

use glam::Affine2;
use godot::classes::{CanvasItem, Material};
use godot::obj::EngineEnum;
use godot::prelude::*;

use super::materials::{Materials, Paint};
use super::scope::ancestors;
use super::views::View;

/// How a part stands, as seen from the root.
#[derive(Clone, PartialEq)]
pub struct Pose {
    pub transform: Affine2,
    /// What its children inherit, and what it draws with.
    pub modulate: Color,
    pub color: Color,
    pub z: i32,
    pub material: Option<Gd<Material>>,
    pub inherits_material: bool,
    pub paint: Paint,
    /// The values of `CanvasItem.TextureFilter` and `TextureRepeat`. 0 leaves it to the viewport.
    pub sampling: [i32; 2],
}

impl Pose {
    pub fn of_root(node: &Gd<CanvasItem>, own_sampling: [i32; 2]) -> Self {
        let inherits_material = node.get_use_parent_material();
        let material = match inherits_material {
            true => ancestors(node)
                .find(|it| !it.get_use_parent_material())
                .and_then(|it| it.get_material()),
            false => node.get_material(),
        };
        Self {
            transform: Affine2::IDENTITY,
            modulate: Color::WHITE,
            color: Color::WHITE,
            z: 0,
            material,
            inherits_material,
            paint: Paint::default(),
            sampling: own_sampling,
        }
    }

    /// That of a part which is top-level, or under a node that is no canvas item.
    pub fn of_detached(
        node: &Gd<CanvasItem>,
        root: &Gd<CanvasItem>,
        sampling: [i32; 2],
        transform: Affine2,
    ) -> Self {
        Self {
            transform,
            modulate: node.get_modulate(),
            z: z_of(node) - z_of(root),
            ..Self::of_root(node, sampling)
        }
    }

    /// `own` leads from the child's pixels to this part's.
    pub fn of_child(
        &self,
        node: &Gd<CanvasItem>,
        root: &Gd<CanvasItem>,
        sampling: [i32; 2],
        own: Affine2,
    ) -> Self {
        let z_above = if node.is_z_relative() {
            self.z
        } else {
            -z_of(root)
        };
        let inherits_material = node.get_use_parent_material();
        Self {
            transform: self.transform * own,
            modulate: self.modulate * node.get_modulate(),
            z: z_above + node.get_z_index(),
            material: match inherits_material {
                true => self.material.clone(),
                false => node.get_material(),
            },
            inherits_material,
            paint: Paint::default(),
            sampling,
            ..*self
        }
    }

    /// Adds what only a part that draws needs. `view` is the one that it may be captured for.
    pub fn with_paint(
        mut self,
        self_modulate: Color,
        view: Option<&View>,
        materials: &mut Materials,
    ) -> Self {
        self.paint =
            (self.material.as_ref()).map_or_else(Paint::default, |it| materials.paint_of(it));
        let screened = self
            .material
            .as_ref()
            .filter(|_| self.paint.traits.needs_copy);
        if let Some(twin) = screened
            .zip(view)
            .and_then(|(it, view)| materials.twin_of(it, view))
        {
            self.paint.for_capture = twin;
        }
        self.color = self.modulate * self_modulate;
        self
    }

    /// Its filter and repeat in a view that has these by default.
    pub fn sampling_in(&self, default: [i32; 2]) -> [i32; 2] {
        inherited(self.sampling, default)
    }

    pub fn is_nearest_in(&self, default: [i32; 2]) -> bool {
        self.sampling_in(default)[0] % 2 == 1
    }
}

/// A node's filter and repeat, with those of the nodes above it. It redraws whenever they change.
pub fn sampling_of(node: &Gd<CanvasItem>) -> [i32; 2] {
    let own = |it: Gd<CanvasItem>| [it.get_texture_filter().ord(), it.get_texture_repeat().ord()];
    ancestors(node).map(own).fold(own(node.clone()), inherited)
}

pub fn inherited(own: [i32; 2], above: [i32; 2]) -> [i32; 2] {
    [0, 1].map(|it| if own[it] == 0 { above[it] } else { own[it] })
}

/// Its z-index on the canvas.
fn z_of(node: &Gd<CanvasItem>) -> i32 {
    let above = || ancestors(node).next().filter(|_| node.is_z_relative());
    node.get_z_index() + above().map_or(0, |it| z_of(&it))
}
