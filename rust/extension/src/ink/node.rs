//! The `OutlineInk3D` class: its properties, and the life of its [`Link`].

use godot::classes::notify::NodeNotification;
use godot::classes::{GeometryInstance3D, GridMap, Material, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use keyline_core::style::{Style, Unit};

use super::link::Link;
use super::meshes::may_have_lines;
use super::settings::{Edges, Hand, Settings, undrawn_members};
use crate::engine::connection::Connection;
use crate::engine::exclusion::Exclusion;
use crate::engine::frame;
use crate::engine::path_list::PathList;
use crate::engine::property::{assign, choose, clamp, recheck, relist};
use crate::scene3d::nodes::Instance;
use crate::scene3d::tree::at_or_under;
use crate::style::{OutlineStyle, StyleSlot, rgba, spare_of};

const MAX_WIDTH: f32 = 256.0;
const MAX_TAPER: f32 = 1e6;
const NO_MESH: &str = "There is nothing to ink. Make this node a child of a level, a model or a \
    Path3D: it draws on its parent and on every mesh under that.";

/// Draws pen strokes on its parent and on every mesh under it: along contours, creases and borders,
/// and where meshes meet.
///
/// Add one to a level to ink all of it, and another to a character to give that its own pen: a mesh
/// takes the nearest one above it. Under a [Path3D] it draws the path. It needs no compositor, and
/// changes no mesh or material.
///
/// ```gdscript
/// var ink := OutlineInk3D.new()
/// ink.outline_color = Color.BLACK
/// ink.taper = 0.2
/// $Level.add_child(ink)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct OutlineInk3D {
    /// Whether it draws. While it is off, its meshes take the next ink node above them.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,

    /// Replaces the colour, width, unit and bounds below, and adds a tint from the art, weight, wobble,
    /// a fade by distance, and dashes on paths.
    #[export_group(name = "Style")]
    #[export]
    #[var(set)]
    outline_style: Option<Gd<OutlineStyle>>,
    #[var(get = _get_spare_style, set = _set_spare_style, usage_flags = [STORAGE, INTERNAL])]
    _spare_style: PhantomVar<VarArray>,

    /// Fades the strokes. A shared style is left as it is.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    outline_opacity: f32,

    /// Multiplies the colour of the strokes, with or without a style.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    outline_modulate: Color,

    /// The colour of the strokes.
    #[export]
    #[var(set)]
    #[init(val = Color::from_rgb(0.08, 0.06, 0.12))]
    outline_color: Color,

    /// The width of a contour, in [member outline_width_unit].
    #[export(range = (0.0, 16.0, 0.001, or_greater, exp))]
    #[var(set)]
    #[init(val = 0.03)]
    outline_width: f32,

    /// What [member outline_width] is measured in: one of the units of [OutlineStyle].
    #[export(enum = (Pixels, World, Screen))]
    #[var(set)]
    #[init(val = Unit::World as i32)]
    outline_width_unit: i32,

    /// The least that a width in metres comes to on screen, in pixels of the project's base
    /// resolution. A stroke that is thinner than a pixel is drawn fainter instead.
    #[export(range = (0.0, 16.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 0.5)]
    min_width: f32,

    /// The most that a width in metres comes to on screen, in pixels of the project's base resolution.
    #[export(range = (0.0, 16.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 3.0)]
    max_width: f32,

    /// A fold of more than this many degrees gets a stroke. At 0 none does. Each new value prepares
    /// the meshes again.
    #[export_group(name = "Creases")]
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    #[var(set)]
    #[init(val = 40.0)]
    crease_angle: f32,

    /// The greatest width of a crease, in pixels of the project's base resolution.
    #[export(range = (0.0, 8.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 1.0)]
    crease_width: f32,

    /// A fold that is shaded smooth is no crease, however sharp it is.
    #[export]
    #[var(set)]
    #[init(val = true)]
    creases_follow_normals: bool,

    /// Draws a stroke where a mesh meets any other that is still and solid, as a wall meets the ground.
    /// A flush seam gets none.
    #[export]
    #[var(set)]
    #[init(val = true)]
    contact_lines: bool,

    /// A smooth contour has its whole width once this many metres lie behind it, so that the lines
    /// within a figure end in points. At 0 it is whole everywhere.
    #[export_group(name = "Hand")]
    #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    taper: f32,

    /// The channel of the vertex colours that scales the width: one of the `CHANNEL_` constants.
    /// Where it is 0 there is no ink.
    #[export(enum = (None, Red, Green, Blue, Alpha))]
    #[var(set)]
    width_channel: i32,

    /// A texture whose red scales the width, through the meshes' UVs. Where it is 0 there is no ink.
    #[export]
    #[var(set)]
    width_mask: Option<Gd<Texture2D>>,

    /// These nodes and their children get no ink from this node. They still hide strokes, and ink
    /// still meets them.
    #[export_group(name = "Left Out")]
    #[var(get, set, hint = TYPE_STRING, hint_string = "22:", usage_flags = [STORAGE, EDITOR])]
    exclude: PathList,

    /// Nodes in this group are left out with their children, whenever they join it.
    #[export]
    #[var(set)]
    exclude_group: StringName,

    /// The strokes' place among blended materials. Those with a higher priority, such as glass, are
    /// drawn over the strokes that are behind them.
    #[export_group(name = "Sorting")]
    #[export(range = (-128.0, 127.0, 1.0))]
    #[var(set)]
    #[init(val = -100)]
    render_priority: i32,

    slot: StyleSlot,
    excluded: Exclusion,
    link: Option<Link>,
    /// Tells the editor of an edit to the style.
    style_watch: Option<Connection>,
    base: Base<Node>,
}

#[godot_api]
impl INode for OutlineInk3D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE | NodeNotification::EXTENSION_RELOADED
                if self.base().is_inside_tree() =>
            {
                self.link = Some(Link::new(&self.to_gd().upcast()));
                self.post();
            }
            NodeNotification::EXIT_TREE => self.link = None,
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.slot.validate(&self.base(), property);
        let name = &property.property_name;
        let is_bound = *name == "min_width" || *name == "max_width";
        let is_own = ["outline_color", "outline_width", "outline_width_unit"]
            .iter()
            .any(|it| name == it);
        let is_replaced = (is_own || is_bound) && self.outline_style.is_some();
        if is_replaced || (is_bound && self.outline_width_unit != Unit::World as i32) {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = self.link.as_ref().map(Link::problems).unwrap_or_default();
        let parent = self.base().get_parent();
        let is_path = parent.as_ref().is_some_and(|it| it.is_class("Path3D"));
        let instances = || {
            parent
                .iter()
                .flat_map(at_or_under::<GeometryInstance3D>)
                .map(Instance::new)
        };
        let has_grid = || {
            parent
                .iter()
                .flat_map(at_or_under::<GridMap>)
                .next()
                .is_some()
        };
        if !(is_path || instances().any(|it| it.can_have_mesh()) || has_grid()) {
            warnings.push(NO_MESH.to_owned());
        }
        let look = self.slot.source(Style::default()).resolve();
        let undrawn = undrawn_members(&look).join(", ");
        if !undrawn.is_empty() {
            warnings.push(format!(
                "Strokes cannot draw these members of outline_style: {undrawn}. Reset them, or give \
                 that style to an OutlineTarget3D."
            ));
        }
        let has_lines = || {
            instances()
                .filter_map(|it| it.mesh())
                .any(|it| may_have_lines(&it))
        };
        if look.style.has_dashes() && !is_path && !has_lines() {
            warnings.push(
                "Strokes draw the dash_length of outline_style only on a Path3D or a mesh of lines. \
                 For a dashed line around a model, use an OutlineTarget3D."
                    .to_owned(),
            );
        }
        warnings.iter().map(GString::from).collect()
    }
}

#[godot_api]
impl OutlineInk3D {
    /// Vertex colours do not change the width.
    #[constant]
    const CHANNEL_NONE: i32 = 0;
    /// The red of the vertex colours scales the width.
    #[constant]
    const CHANNEL_RED: i32 = 1;
    /// The green of the vertex colours scales the width.
    #[constant]
    const CHANNEL_GREEN: i32 = 2;
    /// The blue of the vertex colours scales the width.
    #[constant]
    const CHANNEL_BLUE: i32 = 3;
    /// The alpha of the vertex colours scales the width.
    #[constant]
    const CHANNEL_ALPHA: i32 = 4;

    /// Emitted when all of the strokes in view are ready: once after the node is turned on, and again
    /// whenever some had to be made off the main thread. Those are contact lines, and the strokes of a
    /// mesh of over 20,000 triangles.
    #[signal]
    fn built();

    /// Sets [member outline_style].
    #[func]
    fn set_outline_style(&mut self, style: Option<Gd<OutlineStyle>>) {
        self.slot.set(style.as_ref());
        let id = self.base().instance_id();
        self.style_watch = style.as_ref().map(|style| {
            Connection::new(style, "changed", move |_| {
                frame::request();
                _ = Gd::<Node>::try_from_instance_id(id).map(|mut node| recheck(&mut node));
            })
        });
        if self.edit(|this| assign(&mut this.outline_style, style)) {
            relist(&mut self.base_mut());
            recheck(&mut self.base_mut());
        }
    }

    #[func]
    fn _get_spare_style(&self) -> VarArray {
        spare_of(self.outline_style.as_ref())
    }

    #[func]
    fn _set_spare_style(&mut self, spare: VarArray) {
        let node = self.to_gd();
        if let Some(style) = self.slot.recover(&node, &spare) {
            self.set_outline_style(style);
        }
    }

    /// Sets [member outline_width_unit].
    #[func]
    fn set_outline_width_unit(&mut self, value: i32) {
        let name = "OutlineInk3D.outline_width_unit";
        if self.edit_own(name, |this| {
            choose(
                &mut this.outline_width_unit,
                value,
                Unit::Screen as i32,
                name,
            )
        }) {
            relist(&mut self.base_mut());
        }
    }

    /// Sets [member exclude].
    #[func]
    fn set_exclude(&mut self, paths: PathList) {
        self.exclude = paths.typed();
        self.edit(|this| assign(&mut this.excluded.paths, this.exclude.texts()));
    }

    /// Gets [member exclude].
    #[func]
    fn get_exclude(&self) -> PathList {
        // A script may go on to append to it, which calls no setter.
        self.to_gd().call_deferred("_reread_exclude", &[]);
        self.exclude.clone()
    }

    #[func]
    fn _reread_exclude(&mut self) {
        self.set_exclude(self.exclude.clone());
    }

    /// Sets [member exclude_group].
    #[func]
    fn set_exclude_group(&mut self, name: StringName) {
        self.excluded.set_group(&name);
        self.edit(|this| assign(&mut this.exclude_group, name));
    }

    /// Sets [member enabled].
    #[func]
    fn set_enabled(&mut self, value: bool) {
        self.edit(|this| assign(&mut this.enabled, value));
    }

    /// Sets [member outline_opacity].
    #[func]
    fn set_outline_opacity(&mut self, value: f32) {
        self.edit(|this| clamp(&mut this.outline_opacity, value, 0.0..=1.0));
    }

    /// Sets [member outline_modulate].
    #[func]
    fn set_outline_modulate(&mut self, value: Color) {
        self.edit(|this| assign(&mut this.outline_modulate, value));
    }

    /// Sets [member outline_color].
    #[func]
    fn set_outline_color(&mut self, value: Color) {
        self.edit_own("OutlineInk3D.outline_color", |this| {
            assign(&mut this.outline_color, value)
        });
    }

    /// Sets [member outline_width].
    #[func]
    fn set_outline_width(&mut self, value: f32) {
        self.edit_own("OutlineInk3D.outline_width", |this| {
            clamp(&mut this.outline_width, value, 0.0..=MAX_WIDTH)
        });
    }

    /// Sets [member min_width].
    #[func]
    fn set_min_width(&mut self, value: f32) {
        self.edit_own("OutlineInk3D.min_width", |this| {
            clamp(&mut this.min_width, value, 0.0..=MAX_WIDTH)
        });
    }

    /// Sets [member max_width].
    #[func]
    fn set_max_width(&mut self, value: f32) {
        self.edit_own("OutlineInk3D.max_width", |this| {
            clamp(&mut this.max_width, value, 0.0..=MAX_WIDTH)
        });
    }

    /// Sets [member crease_width].
    #[func]
    fn set_crease_width(&mut self, value: f32) {
        self.edit(|this| clamp(&mut this.crease_width, value, 0.0..=MAX_WIDTH));
    }

    /// Sets [member crease_angle].
    #[func]
    fn set_crease_angle(&mut self, value: f32) {
        self.edit(|this| clamp(&mut this.crease_angle, value, 0.0..=180.0));
    }

    /// Sets [member creases_follow_normals].
    #[func]
    fn set_creases_follow_normals(&mut self, value: bool) {
        self.edit(|this| assign(&mut this.creases_follow_normals, value));
    }

    /// Sets [member contact_lines].
    #[func]
    fn set_contact_lines(&mut self, value: bool) {
        self.edit(|this| assign(&mut this.contact_lines, value));
    }

    /// Sets [member taper].
    #[func]
    fn set_taper(&mut self, value: f32) {
        self.edit(|this| clamp(&mut this.taper, value, 0.0..=MAX_TAPER));
    }

    /// Sets [member width_channel].
    #[func]
    fn set_width_channel(&mut self, value: i32) {
        self.edit(|this| {
            choose(
                &mut this.width_channel,
                value,
                Self::CHANNEL_ALPHA,
                "OutlineInk3D.width_channel",
            )
        });
    }

    /// Sets [member width_mask].
    #[func]
    fn set_width_mask(&mut self, value: Option<Gd<Texture2D>>) {
        self.edit(|this| assign(&mut this.width_mask, value));
    }

    /// Sets [member render_priority].
    #[func]
    fn set_render_priority(&mut self, value: i32) {
        self.edit(|this| {
            clamp(
                &mut this.render_priority,
                value,
                Material::RENDER_PRIORITY_MIN..=Material::RENDER_PRIORITY_MAX,
            )
        });
    }
}

impl OutlineInk3D {
    /// `edit` and this return whether anything changed.
    fn edit(&mut self, edit: impl FnOnce(&mut Self) -> bool) -> bool {
        edit(self).then(|| self.post()).is_some()
    }

    /// For a property that a style replaces.
    fn edit_own(&mut self, property: &str, edit: impl FnOnce(&mut Self) -> bool) -> bool {
        let changed = self.edit(edit);
        if changed && self.link.is_some() {
            self.slot.note_change(property);
        }
        changed
    }

    fn post(&self) {
        if let Some(link) = &self.link {
            link.post(self.enabled.then(|| self.settings()));
        }
    }

    fn settings(&self) -> Settings {
        let unit = Unit::from_constant(self.outline_width_unit).unwrap_or(Unit::World);
        let mut own = Style {
            color: rgba(self.outline_color),
            width: self.outline_width,
            unit,
            max_width: MAX_WIDTH,
            opacity: self.outline_opacity,
            modulate: rgba(self.outline_modulate),
            ..Style::default()
        };
        if unit == Unit::World {
            (own.min_width, own.max_width) = (self.min_width, self.max_width);
        }
        Settings {
            look: self.slot.source(own),
            hand: Hand {
                crease_width: self.crease_width,
                taper: self.taper,
                width_channel: self.width_channel as usize,
                width_mask: self.width_mask.as_ref().map(Gd::instance_id),
                render_priority: self.render_priority,
            },
            edges: Edges {
                crease_angle: self.crease_angle,
                creases_follow_normals: self.creases_follow_normals,
                contact_lines: self.contact_lines,
            },
            excluded: self.excluded.clone(),
        }
    }
}
