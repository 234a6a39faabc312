//! The surface shapes of sprites and labels, whose materials Godot keeps to itself.

use godot::classes::base_material_3d::BillboardMode;
use godot::classes::{Label3D, Sprite3D, SpriteBase3D, label_3d, sprite_base_3d};
use godot::prelude::*;

use super::shape::{Cut, Modes, OPAQUE, Opacity};
use super::standard::Standard;

/// The uniforms of a label's own material that shape its glyphs.
pub const LABEL_UNIFORMS: [&str; 3] = ["texture_albedo", "msdf_pixel_range", "msdf_outline_size"];

impl Standard {
    pub fn of_sprite(sprite: &Gd<SpriteBase3D>, texture: Rid, size: Vector2) -> Self {
        use sprite_base_3d::DrawFlags;
        let flags = [
            DrawFlags::DOUBLE_SIDED,
            DrawFlags::DISABLE_DEPTH_TEST,
            DrawFlags::FIXED_SIZE,
        ];
        let mut standard = Self::flat(
            flags.map(|flag| sprite.get_draw_flag(flag)),
            sprite.get_billboard_mode(),
        );
        standard.render_priority = sprite.get_render_priority();
        if sprite.get_draw_flag(DrawFlags::TRANSPARENT) {
            let alpha = flat_alpha(
                sprite.get_alpha_cut_mode().ord(),
                sprite.get_alpha_scissor_threshold(),
            );
            standard.cut(alpha, texture, sprite.get_texture_filter(), true);
            let blended = sprite.get_alpha_cut_mode() == sprite_base_3d::AlphaCutMode::DISABLED;
            standard.modes.set(Modes::LAYERED, blended);
            // The soft edge of a sprite's art is not worth a layer of its own.
            if matches!(alpha, Cut::Blended(_)) && sprite.get_modulate().a < OPAQUE {
                standard.opacity = Opacity::SeeThrough;
            }
            standard.modes.set(Modes::REPEAT, is_tiled(sprite, size));
        }
        standard
    }

    /// `uniforms` are the [`LABEL_UNIFORMS`] of one of the label's surfaces.
    pub fn of_label(label: &Gd<Label3D>, [texture, range, outline]: &[Variant; 3]) -> Self {
        use label_3d::DrawFlags;
        let flags = [
            DrawFlags::DOUBLE_SIDED,
            DrawFlags::DISABLE_DEPTH_TEST,
            DrawFlags::FIXED_SIZE,
        ];
        let mut standard = Self::flat(
            flags.map(|flag| label.get_draw_flag(flag)),
            label.get_billboard_mode(),
        );
        standard.render_priority = label.get_render_priority();
        let alpha = flat_alpha(
            label.get_alpha_cut_mode().ord(),
            label.get_alpha_scissor_threshold(),
        );
        let texture = texture.try_to().unwrap_or(Rid::Invalid);
        standard.cut(alpha, texture, label.get_texture_filter(), true);
        let blended = label.get_alpha_cut_mode() == label_3d::AlphaCutMode::DISABLED;
        standard.modes.set(Modes::LAYERED, blended);
        let [range, outline] = [range, outline].map(|value| value.try_to_relaxed().unwrap_or(0.0));
        standard.distance_field(range, outline);
        standard
    }

    fn flat([double_sided, on_top, fixed_size]: [bool; 3], billboard: BillboardMode) -> Self {
        let mut standard = Self::default();
        standard.modes.set(Modes::CULL_DISABLED, double_sided);
        standard.modes.set(Modes::ON_TOP, on_top);
        standard.face_camera(billboard, true);
        if fixed_size {
            standard.displace("fixed_size", true);
        }
        standard
    }
}

/// Whether a sprite's region reaches past its texture, which Godot then repeats.
fn is_tiled(sprite: &Gd<SpriteBase3D>, texture_size: Vector2) -> bool {
    sprite.clone().try_cast::<Sprite3D>().is_ok_and(|sprite| {
        let whole = Rect2::new(Vector2::ZERO, texture_size);
        sprite.is_region_enabled() && !whole.encloses(sprite.get_region_rect().abs())
    })
}

/// Sprites and labels number their alpha cut modes alike.
fn flat_alpha(cut_mode: i32, scissor: f32) -> Cut {
    match sprite_base_3d::AlphaCutMode::try_from_ord(cut_mode) {
        Some(sprite_base_3d::AlphaCutMode::DISCARD) => Cut::Scissor(scissor),
        _ => Cut::Blended(OPAQUE),
    }
}
