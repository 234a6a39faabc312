//! The resource that holds a look.

use std::sync::Arc;

use glam::Vec2;
use godot::classes::ShaderMaterial;
use godot::prelude::*;
use keyline_core::style::{Corners, Pattern, Placement, Style, Unit};

use super::shared::{SharedStyle, rgba};
use crate::engine::connection::Connection;
use crate::engine::frame;
use crate::engine::property::{assign, choose, clamp};

const MAX_LENGTH: f32 = 4096.0;
const MAX_DISTANCE: f32 = 1e9;

/// One look for the lines of tiles, sprites and models.
///
/// Give it to the `outline_style` of any number of nodes. An edit shows on all of them by the next
/// frame. There are ready ones in `addons/keyline/styles`.
///
/// ```gdscript
/// var team := OutlineStyle.new()
/// team.color = Color.CRIMSON
/// team.width = 2
/// team.smooth = true
/// team.glow_width = 8
/// team.glow_color = Color(Color.CRIMSON, 0.6)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct OutlineStyle {
    /// The colour of the line. Where the viewport is HDR, a colour above 1 can bloom.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    color: Color,

    /// The width of the line, in [member width_unit].
    #[export(range = (0.0, 32.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    width: f32,

    /// Clear space between the shape and an outside or inside line. For a style that is another's
    /// [member next_style], it counts from where that one's line ends.
    #[export(range = (0.0, 32.0, 0.01, or_greater))]
    #[var(set)]
    gap: f32,

    /// The side of the shape's edge that the line lies on.
    #[export(enum = (Inside, Outside, Centered))]
    #[var(set)]
    #[init(val = Self::PLACEMENT_OUTSIDE)]
    placement: i32,

    /// The shape of the line around a corner.
    #[export(enum = (Round, Square, Diamond))]
    #[var(set)]
    corners: i32,

    /// Anti-aliases both edges of the line. When off, each pixel is inked whole or not at all.
    #[export]
    #[var(set)]
    smooth: bool,

    /// Whether the line, glow and fill cover what is under them, or add their light to it.
    #[export(enum = (Mix, Add))]
    #[var(set)]
    blend_mode: i32,

    /// At 1 the line is [member color] times the art nearest to it, so a grey gives a darker shade
    /// of the art.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    art_tint: f32,

    /// A canvas_item material that colours the line, in 3D too.
    /// `addons/keyline/shaders/line.gdshaderinc` lists what its shader can read.
    #[export]
    #[var(set)]
    material: Option<Gd<ShaderMaterial>>,

    /// A further line outside this one, with its own colour, width, gap, smoothing, dashes and glow. A
    /// chain has up to three lines. Its corners, fills and shadow are those of the first style.
    #[export]
    #[var(set)]
    next_style: Option<Gd<OutlineStyle>>,

    /// What the width, gap, glow, dashes, wobble, pattern and shadow are measured in.
    #[export_group(name = "Size")]
    #[export(enum = (Pixels, World, Screen))]
    #[var(set)]
    width_unit: i32,

    /// The line is never narrower than this many rendered pixels. For a 3D line in metres, these are
    /// pixels of the project's base resolution.
    #[export(range = (0.0, 64.0, 0.1, suffix = "px"))]
    #[var(set)]
    min_width: f32,

    /// The line is never wider than this many pixels, counted as for [member min_width].
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 64.0)]
    max_width: f32,

    /// A colour laid over the parts of the shape that are seen. Clear by default.
    #[export_group(name = "Fill and Hidden Parts")]
    #[export]
    #[var(set)]
    #[init(val = Color::TRANSPARENT_WHITE)]
    fill_color: Color,

    /// The colour of the line around parts that are behind something, on a target that shows those.
    #[export]
    #[var(set)]
    #[init(val = Color::from_rgb(0.25, 0.75, 1.0))]
    hidden_color: Color,

    /// A colour laid over those parts. Clear by default.
    #[export]
    #[var(set)]
    #[init(val = Color::TRANSPARENT_WHITE)]
    hidden_fill_color: Color,

    /// What [member fill_color] and [member hidden_fill_color] are drawn as. A pattern keeps to its shape.
    #[export(enum = (Solid, Stripes, Dots, Checks))]
    #[var(set)]
    fill_pattern: i32,

    /// The length after which the pattern repeats, across and down.
    #[export(range = (0.001, 64.0, 0.001, or_greater))]
    #[var(set)]
    #[init(val = 8.0)]
    pattern_size: f32,

    /// How far the pattern drifts to the right in a second. Negative is to the left.
    #[export(range = (-64.0, 64.0, 0.01, or_greater, or_less))]
    #[var(set)]
    pattern_speed: f32,

    /// In 2D, the colour of a shadow of the shape and its lines, under the art. Clear by default.
    #[export_group(name = "Shadow")]
    #[export]
    #[var(set)]
    #[init(val = Color::TRANSPARENT_BLACK)]
    shadow_color: Color,

    /// How far the shadow is moved. It does not turn or flip with the art.
    #[export]
    #[var(set)]
    shadow_offset: Vector2,

    /// How far the shadow's edge is blurred, to each side.
    #[export(range = (0.0, 32.0, 0.01, or_greater))]
    #[var(set)]
    shadow_size: f32,

    /// How far a soft glow reaches beyond the line.
    #[export_group(name = "Glow")]
    #[export(range = (0.0, 32.0, 0.01, or_greater))]
    #[var(set)]
    glow_width: f32,

    /// How far a soft glow reaches into the shape.
    #[export(range = (0.0, 32.0, 0.01, or_greater))]
    #[var(set)]
    inner_glow_width: f32,

    /// The colour of both glows, where they are strongest.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    glow_color: Color,

    /// The length of each dash. At 0 the line is unbroken.
    #[export_group(name = "Dashes")]
    #[export(range = (0.0, 32.0, 0.01, or_greater))]
    #[var(set)]
    dash_length: f32,

    /// The length between dashes.
    #[export(range = (0.0, 32.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 4.0)]
    dash_gap: f32,

    /// How far the dashes march in a second, clockwise. Negative is anticlockwise.
    #[export(range = (-64.0, 64.0, 0.01, or_greater, or_less))]
    #[var(set)]
    dash_speed: f32,

    /// How far the line strays from its edge, as if drawn by hand.
    #[export_group(name = "Hand-drawn")]
    #[export(range = (0.0, 8.0, 0.01, or_greater))]
    #[var(set)]
    wobble: f32,

    /// The length of one swing of the wobble.
    #[export(range = (0.001, 128.0, 0.001, or_greater))]
    #[var(set)]
    #[init(val = 16.0)]
    wobble_size: f32,

    /// How many times a second the wobble is drawn anew. At 0 it holds still.
    #[export(range = (0.0, 24.0, 0.1, or_greater))]
    #[var(set)]
    wobble_fps: f32,

    /// The line thins by this share on the side of its shape that faces [member weight_direction],
    /// and is whole on the far side, as an artist inks the lit side more lightly.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    weight: f32,

    /// The way on screen that the thin side faces. The default is up and to the left.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(-1.0, -1.0))]
    weight_direction: Vector2,

    /// In 3D, the distance from the camera at which the line starts to fade.
    #[export_group(name = "Distance Fade")]
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    fade_begin: f32,

    /// In 3D, the distance at which the line is gone. At 0 it never fades.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    fade_end: f32,

    shared: Arc<SharedStyle>,
    /// Passes on the next style's `changed`.
    next_watch: Option<Connection>,
    base: Base<Resource>,
}

#[godot_api]
impl OutlineStyle {
    /// The line lies on the shape.
    #[constant]
    const PLACEMENT_INSIDE: i32 = Placement::Inside as i32;
    /// The line lies around the shape.
    #[constant]
    const PLACEMENT_OUTSIDE: i32 = Placement::Outside as i32;
    /// Half of the line lies on each side of the edge.
    #[constant]
    const PLACEMENT_CENTERED: i32 = Placement::Centered as i32;
    /// The line turns a corner in an arc.
    #[constant]
    const CORNERS_ROUND: i32 = Corners::Round as i32;
    /// The line fills an upright corner.
    #[constant]
    const CORNERS_SQUARE: i32 = Corners::Square as i32;
    /// The line cuts across a corner.
    #[constant]
    const CORNERS_DIAMOND: i32 = Corners::Diamond as i32;
    /// The art's pixels in 2D, and rendered pixels in 3D.
    #[constant]
    const UNIT_PIXELS: i32 = Unit::Pixels as i32;
    /// Metres in 3D, so that lines thin with distance. In 2D, the world's pixels, whatever the
    /// node's scale.
    #[constant]
    const UNIT_WORLD: i32 = Unit::World as i32;
    /// Pixels of the project's base resolution, at any zoom. In 2D they grow with the window only as the
    /// stretch mode grows the art.
    #[constant]
    const UNIT_SCREEN: i32 = Unit::Screen as i32;
    /// The line covers what is under it.
    #[constant]
    const BLEND_MIX: i32 = 0;
    /// The line adds its light to what is under it.
    #[constant]
    const BLEND_ADD: i32 = 1;
    /// The fill covers the whole shape.
    #[constant]
    const PATTERN_SOLID: i32 = Pattern::Solid as i32;
    /// The fill is diagonal hatching.
    #[constant]
    const PATTERN_STRIPES: i32 = Pattern::Stripes as i32;
    /// The fill is rows of round dots.
    #[constant]
    const PATTERN_DOTS: i32 = Pattern::Dots as i32;
    /// The fill is a chequerboard.
    #[constant]
    const PATTERN_CHECKS: i32 = Pattern::Checks as i32;

    // The inspector asks this.
    #[func]
    fn _is_read_only(&self) -> bool {
        super::preset::is_at(&self.base().get_path())
    }

    /// Sets [member color].
    #[func]
    fn set_color(&mut self, value: Color) {
        self.edit(|it| assign(&mut it.color, value));
    }

    /// Sets [member width].
    #[func]
    fn set_width(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.width, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member gap].
    #[func]
    fn set_gap(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.gap, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member placement].
    #[func]
    fn set_placement(&mut self, value: i32) {
        self.edit(|it| {
            choose(
                &mut it.placement,
                value,
                Self::PLACEMENT_CENTERED,
                "OutlineStyle.placement",
            )
        });
    }

    /// Sets [member corners].
    #[func]
    fn set_corners(&mut self, value: i32) {
        self.edit(|it| {
            choose(
                &mut it.corners,
                value,
                Self::CORNERS_DIAMOND,
                "OutlineStyle.corners",
            )
        });
    }

    /// Sets [member smooth].
    #[func]
    fn set_smooth(&mut self, value: bool) {
        self.edit(|it| assign(&mut it.smooth, value));
    }

    /// Sets [member blend_mode].
    #[func]
    fn set_blend_mode(&mut self, value: i32) {
        self.edit(|it| {
            choose(
                &mut it.blend_mode,
                value,
                Self::BLEND_ADD,
                "OutlineStyle.blend_mode",
            )
        });
    }

    /// Sets [member art_tint].
    #[func]
    fn set_art_tint(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.art_tint, value, 0.0..=1.0));
    }

    /// Sets [member material].
    #[func]
    fn set_material(&mut self, value: Option<Gd<ShaderMaterial>>) {
        self.edit(|it| assign(&mut it.material, value));
        self.shared.paint();
    }

    /// Sets [member next_style]. A style whose chain leads back to this one is refused with a warning.
    #[func]
    fn set_next_style(&mut self, value: Option<Gd<OutlineStyle>>) {
        let id = self.base().instance_id();
        let shared_of = |next: &Gd<Self>| match next.instance_id() == id {
            true => self.shared.clone(),
            false => next.bind().shared(),
        };
        // Resources in a loop would never be freed, and could not be saved.
        if !self.shared.set_next(value.as_ref().map(shared_of)) {
            godot_warn!(
                "OutlineStyle.next_style: that style leads back to this one, and a chain cannot be \
                 a loop. To repeat a line, use a copy of its style."
            );
            return;
        }
        let pass_on = move |_: &[&Variant]| {
            if let Ok(mut this) = Gd::<Resource>::try_from_instance_id(id) {
                this.emit_changed();
            }
        };
        self.next_watch = (value.as_ref()).map(|next| Connection::new(next, "changed", pass_on));
        self.edit(|it| assign(&mut it.next_style, value));
    }

    /// Sets [member width_unit].
    #[func]
    fn set_width_unit(&mut self, value: i32) {
        self.edit(|it| {
            choose(
                &mut it.width_unit,
                value,
                Self::UNIT_SCREEN,
                "OutlineStyle.width_unit",
            )
        });
    }

    /// Sets [member min_width].
    #[func]
    fn set_min_width(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.min_width, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member max_width].
    #[func]
    fn set_max_width(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.max_width, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member fill_color].
    #[func]
    fn set_fill_color(&mut self, value: Color) {
        self.edit(|it| assign(&mut it.fill_color, value));
    }

    /// Sets [member hidden_color].
    #[func]
    fn set_hidden_color(&mut self, value: Color) {
        self.edit(|it| assign(&mut it.hidden_color, value));
    }

    /// Sets [member hidden_fill_color].
    #[func]
    fn set_hidden_fill_color(&mut self, value: Color) {
        self.edit(|it| assign(&mut it.hidden_fill_color, value));
    }

    /// Sets [member fill_pattern].
    #[func]
    fn set_fill_pattern(&mut self, value: i32) {
        self.edit(|it| {
            choose(
                &mut it.fill_pattern,
                value,
                Self::PATTERN_CHECKS,
                "OutlineStyle.fill_pattern",
            )
        });
    }

    /// Sets [member pattern_size].
    #[func]
    fn set_pattern_size(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.pattern_size, value, 0.001..=MAX_LENGTH));
    }

    /// Sets [member pattern_speed].
    #[func]
    fn set_pattern_speed(&mut self, value: f32) {
        self.edit(|it| assign(&mut it.pattern_speed, signed_length(value)));
    }

    /// Sets [member shadow_color].
    #[func]
    fn set_shadow_color(&mut self, value: Color) {
        self.edit(|it| assign(&mut it.shadow_color, value));
    }

    /// Sets [member shadow_offset].
    #[func]
    fn set_shadow_offset(&mut self, value: Vector2) {
        let value = Vector2::new(signed_length(value.x), signed_length(value.y));
        self.edit(|it| assign(&mut it.shadow_offset, value));
    }

    /// Sets [member shadow_size].
    #[func]
    fn set_shadow_size(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.shadow_size, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member glow_width].
    #[func]
    fn set_glow_width(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.glow_width, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member inner_glow_width].
    #[func]
    fn set_inner_glow_width(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.inner_glow_width, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member glow_color].
    #[func]
    fn set_glow_color(&mut self, value: Color) {
        self.edit(|it| assign(&mut it.glow_color, value));
    }

    /// Sets [member dash_length].
    #[func]
    fn set_dash_length(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.dash_length, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member dash_gap].
    #[func]
    fn set_dash_gap(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.dash_gap, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member dash_speed].
    #[func]
    fn set_dash_speed(&mut self, value: f32) {
        self.edit(|it| assign(&mut it.dash_speed, signed_length(value)));
    }

    /// Sets [member wobble].
    #[func]
    fn set_wobble(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.wobble, value, 0.0..=MAX_LENGTH));
    }

    /// Sets [member wobble_size].
    #[func]
    fn set_wobble_size(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.wobble_size, value, 0.001..=MAX_LENGTH));
    }

    /// Sets [member weight].
    #[func]
    fn set_weight(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.weight, value, 0.0..=1.0));
    }

    /// Sets [member weight_direction].
    #[func]
    fn set_weight_direction(&mut self, value: Vector2) {
        let finite = if value.is_finite() {
            value
        } else {
            Vector2::ZERO
        };
        self.edit(|it| assign(&mut it.weight_direction, finite));
    }

    /// Sets [member wobble_fps].
    #[func]
    fn set_wobble_fps(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.wobble_fps, value, 0.0..=240.0));
    }

    /// Sets [member fade_begin].
    #[func]
    fn set_fade_begin(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.fade_begin, value, 0.0..=MAX_DISTANCE));
    }

    /// Sets [member fade_end].
    #[func]
    fn set_fade_end(&mut self, value: f32) {
        self.edit(|it| clamp(&mut it.fade_end, value, 0.0..=MAX_DISTANCE));
    }
}

impl OutlineStyle {
    /// Its values, now and after every edit. Each edit also emits `changed`.
    pub(super) fn shared(&self) -> Arc<SharedStyle> {
        self.publish();
        self.shared.clone()
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Self) -> bool) {
        if edit(self) {
            self.publish();
            frame::request();
            self.base_mut().emit_changed();
        }
    }

    fn publish(&self) {
        let style = Style {
            placement: Placement::from_constant(self.placement).unwrap_or(Placement::Outside),
            corners: Corners::from_constant(self.corners).unwrap_or(Corners::Round),
            unit: Unit::from_constant(self.width_unit).unwrap_or(Unit::Pixels),
            adds: self.blend_mode == Self::BLEND_ADD,
            color: rgba(self.color),
            fill_color: rgba(self.fill_color),
            hidden_color: rgba(self.hidden_color),
            hidden_fill_color: rgba(self.hidden_fill_color),
            glow_color: rgba(self.glow_color),
            fill_pattern: Pattern::from_constant(self.fill_pattern).unwrap_or(Pattern::Solid),
            pattern_size: self.pattern_size,
            pattern_speed: self.pattern_speed,
            shadow_color: rgba(self.shadow_color),
            shadow_offset: Vec2::from_array(self.shadow_offset.to_array()),
            shadow_size: self.shadow_size,
            width: self.width,
            gap: self.gap,
            smooth: self.smooth,
            art_tint: self.art_tint,
            min_width: self.min_width,
            max_width: self.max_width,
            glow_width: self.glow_width,
            inner_glow_width: self.inner_glow_width,
            dash_length: self.dash_length,
            dash_gap: self.dash_gap,
            dash_speed: self.dash_speed,
            wobble: self.wobble,
            wobble_size: self.wobble_size,
            wobble_fps: self.wobble_fps,
            weight: self.weight,
            weight_direction: self.weight_direction.to_array(),
            fade_begin: self.fade_begin,
            fade_end: self.fade_end,
            ..Style::default()
        };
        self.shared
            .set(style, self.material.as_ref().map(Gd::instance_id));
    }
}

fn signed_length(value: f32) -> f32 {
    match value.is_nan() {
        true => 0.0,
        false => value.clamp(-MAX_LENGTH, MAX_LENGTH),
    }
}
