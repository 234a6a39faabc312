//! The node that marks canvas items for outlining.

use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use keyline_core::style::{Corners, Placement, Style, Unit};

use super::inbox;
use super::outlines::Outlines;
use super::settings::{Request, Silhouette, Visibility};
use crate::engine::exclusion::Exclusion;
use crate::engine::path_list::PathList;
use crate::engine::property::{assign, choose, clamp, recheck, relist};
use crate::scene2d::convert::bounds;
use crate::style::{OutlineStyle, StyleSlot, rgba, spare_of};

const MAX_WIDTH: f32 = 64.0;
const NO_CANVAS_ITEM: &str = "has nothing to outline, since its parent is a 3D node. Make it a child of a \
    Node2D or a Control, or use OutlineTarget3D.";

/// The properties that an `OutlineStyle` replaces.
const OWN_LOOK: [&str; 8] = [
    "outline_color",
    "outline_width",
    "outline_width_unit",
    "outline_placement",
    "outline_corners",
    "outline_smooth",
    "fill_color",
    "hidden_color",
];

/// Outlines its parent and every CanvasItem under it as one silhouette.
///
/// Add it under a sprite, a character, a Control or a TileMapLayer. The art needs no padding and
/// keeps its materials. A node under several enabled targets takes the nearest one.
///
/// ```gdscript
/// var target := OutlineTarget2D.new()
/// target.outline_color = Color.GOLD
/// target.visibility = OutlineTarget2D.ALL_PARTS
/// $Player.add_child(target)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct OutlineTarget2D {
    /// When off, its parent is treated as if this node were not there.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,

    /// Of several targets on one node, the one with the highest has the line, or else the first. As it
    /// fades, the next shows.
    #[export(range = (-10.0, 10.0, 1.0, or_less, or_greater))]
    #[var(set)]
    priority: i64,

    /// A look that replaces this node's own colours, width, placement, corners and smoothing.
    #[export_group(name = "Style")]
    #[export]
    #[var(set)]
    outline_style: Option<Gd<OutlineStyle>>,
    #[var(get = _get_spare_style, set = _set_spare_style, usage_flags = [STORAGE, INTERNAL])]
    _spare_style: PhantomVar<VarArray>,

    /// Fades this node's line, glow and fill, and leaves a shared style alone.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    outline_opacity: f32,

    /// Multiplies this node's line, glow and fill, with or without a style: a team's colour on a shared
    /// style.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    outline_modulate: Color,

    /// The colour of the line.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    outline_color: Color,

    /// The width of the line, in [member outline_width_unit]. Up to 64.
    #[export(range = (0.0, 64.0, 0.1))]
    #[var(set)]
    #[init(val = 1.0)]
    outline_width: f32,

    /// What [member outline_width] is measured in: one of the units of [OutlineStyle].
    #[export(enum = (Pixels, World, Screen))]
    #[var(set)]
    outline_width_unit: i32,

    /// The side of the silhouette's edge that the line lies on.
    #[export(enum = (Inside, Outside, Centered))]
    #[var(set)]
    #[init(val = Self::PLACEMENT_OUTSIDE)]
    outline_placement: i32,

    /// The shape of the line around a corner.
    #[export(enum = (Round, Square, Diamond))]
    #[var(set)]
    outline_corners: i32,

    /// Anti-aliases the line. When off, each pixel is inked whole or not at all.
    #[export]
    #[var(set)]
    outline_smooth: bool,

    /// Keeps lights and any CanvasModulate off the line. When off, it is lit as its art is.
    #[export]
    #[var(set)]
    outline_unshaded: bool,

    /// A colour laid over the silhouette. Clear by default.
    #[export]
    #[var(set)]
    #[init(val = Color::TRANSPARENT_WHITE)]
    fill_color: Color,

    /// A colour laid over the silhouette and its fill. Neither a style nor [member outline_opacity]
    /// touches it, so a hit flash is one tween. Clear by default.
    #[export]
    #[var(set)]
    #[init(val = Color::TRANSPARENT_WHITE)]
    flash_color: Color,

    /// Whether the line also shows through what is drawn over it, or only there.
    #[export_group(name = "Occlusion")]
    #[export(enum = (VisibleParts, AllParts, HiddenParts))]
    #[var(set)]
    visibility: i32,

    /// The colour of the line where it shows through something.
    #[export]
    #[var(set)]
    #[init(val = Color::from_rgb(0.25, 0.75, 1.0))]
    hidden_color: Color,

    /// Draws the line and glow over later siblings, and outside a list that clips the art.
    #[export]
    #[var(set)]
    on_top: bool,

    /// Whether the silhouette is what is drawn, or a Control's rectangle.
    #[export_group(name = "Silhouette")]
    #[export(enum = (Art, Rect))]
    #[var(set)]
    shape: i32,

    /// Leaves out art that adds its light, such as a halo, unless there is no other.
    #[export]
    #[var(set)]
    #[init(val = true)]
    skip_additive: bool,

    /// The least alpha of a pixel that belongs to the silhouette.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.5)]
    alpha_threshold: f32,

    /// Whether all is one silhouette, or each child of the parent is its own.
    #[export(enum = (None = 0, Children = 3))]
    #[var(set)]
    split: i32,

    /// Nodes to leave out with their children, such as a shadow or a health bar.
    #[var(get, set, hint = TYPE_STRING, hint_string = "22:", usage_flags = [STORAGE, EDITOR])]
    exclude: PathList,

    /// Nodes in this group are left out with their children, whenever they join it.
    #[export]
    #[var(set)]
    exclude_group: StringName,

    /// A rectangle that holds all the art, in the parent's pixels. With no area, the art is measured.
    /// Setting it spares that work, and serves a shader that moves art far by a global uniform.
    #[export]
    #[var(set)]
    bounds: Rect2,

    /// `exclude` and `exclude_group`, as they were last published.
    excluded: Exclusion,
    slot: StyleSlot,
    /// Held while it is in the tree.
    outlines: Option<Rc<Outlines>>,
    /// Its parent, while it is in the tree and that is no 3D node.
    parent: Option<InstanceId>,
    /// How many frames had been drawn, if it entered the tree together with a new parent.
    born_at: Option<i32>,
    base: Base<Node>,
}

#[godot_api]
impl INode for OutlineTarget2D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.attach(),
            NodeNotification::EXTENSION_RELOADED if self.base().is_inside_tree() => self.attach(),
            NodeNotification::RESET_PHYSICS_INTERPOLATION => {
                self.parent
                    .into_iter()
                    .for_each(|parent| inbox::note(|changes| changes.teleported.insert(parent)));
            }
            NodeNotification::EXIT_TREE => {
                self.parent = None;
                self.publish();
                self.outlines = None;
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.slot.validate(&self.base(), property);
        let unused = match self.visibility {
            _ if self.outline_style.is_some() => &OWN_LOOK[..],
            Self::VISIBLE_PARTS => &["hidden_color"],
            Self::HIDDEN_PARTS => &["outline_color", "fill_color"],
            _ => &[],
        };
        if unused.iter().any(|name| property.property_name == *name) {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let problem = self
            .parent
            .is_none()
            .then(|| format!("OutlineTarget2D {NO_CANVAS_ITEM}"));
        problem.iter().map(GString::from).collect()
    }
}

#[godot_api]
impl OutlineTarget2D {
    /// The line lies on the silhouette.
    #[constant]
    const PLACEMENT_INSIDE: i32 = Placement::Inside as i32;
    /// The line lies around the silhouette.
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
    /// What is drawn later covers the line, as it covers the art.
    #[constant]
    const VISIBLE_PARTS: i32 = Visibility::Visible as i32;
    /// The line also shows through what covers it, in [member hidden_color].
    #[constant]
    const ALL_PARTS: i32 = Visibility::All as i32;
    /// The line shows only through what covers it, in [member hidden_color].
    #[constant]
    const HIDDEN_PARTS: i32 = Visibility::Hidden as i32;
    /// The parent and all under it are one silhouette.
    #[constant]
    const SPLIT_NONE: i32 = 0;
    /// Each child of the parent is a silhouette, and so is what the parent itself draws.
    #[constant]
    const SPLIT_CHILDREN: i32 = 3;

    /// The silhouette is what the parent and all under it draw.
    #[constant]
    const SHAPE_ART: i32 = 0;
    /// The silhouette is a Control's rectangle, with the corners of its StyleBoxFlat.
    #[constant]
    const SHAPE_RECT: i32 = 1;

    /// Godot calls this on the members of a canvas's group of top items when it numbers those anew.
    #[func(gd_self)]
    fn _top_level_raise_self(this: Gd<Self>) {
        inbox::note(|changes| changes.renumbered.insert(this.instance_id()));
    }

    /// Sets [member priority].
    #[func]
    fn set_priority(&mut self, value: i64) {
        self.edit(|it| assign(&mut it.priority, value));
    }

    /// Sets [member outline_unshaded].
    #[func]
    fn set_outline_unshaded(&mut self, value: bool) {
        self.edit(|it| assign(&mut it.outline_unshaded, value));
    }

    /// Sets [member on_top].
    #[func]
    fn set_on_top(&mut self, value: bool) {
        self.edit(|it| assign(&mut it.on_top, value));
    }

    /// Sets [member skip_additive].
    #[func]
    fn set_skip_additive(&mut self, value: bool) {
        self.edit(|it| assign(&mut it.skip_additive, value));
    }

    /// Sets [member shape].
    #[func]
    fn set_shape(&mut self, value: i32) {
        self.edit(|it| {
            choose(
                &mut it.shape,
                value,
                Self::SHAPE_RECT,
                "OutlineTarget2D.shape",
            )
        });
    }

    /// Sets [member enabled].
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.edit(|it| assign(&mut it.enabled, enabled));
    }

    /// Sets [member outline_style].
    #[func]
    fn set_outline_style(&mut self, style: Option<Gd<OutlineStyle>>) {
        self.slot.set(style.as_ref());
        if self.edit(|it| assign(&mut it.outline_style, style)) {
            relist(&mut self.base_mut());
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

    /// Sets [member outline_opacity].
    #[func]
    fn set_outline_opacity(&mut self, opacity: f32) {
        self.edit(|it| clamp(&mut it.outline_opacity, opacity, 0.0..=1.0));
    }

    /// Sets [member outline_modulate].
    #[func]
    fn set_outline_modulate(&mut self, value: Color) {
        self.edit(|it| assign(&mut it.outline_modulate, value));
    }

    /// Sets [member flash_color].
    #[func]
    fn set_flash_color(&mut self, value: Color) {
        self.edit(|it| assign(&mut it.flash_color, value));
    }

    /// Sets [member exclude_group].
    #[func]
    fn set_exclude_group(&mut self, value: StringName) {
        self.excluded.set_group(&value);
        self.edit(|it| assign(&mut it.exclude_group, value));
    }

    /// Sets [member outline_width_unit].
    #[func]
    fn set_outline_width_unit(&mut self, value: i32) {
        let name = "OutlineTarget2D.outline_width_unit";
        self.edit_own("OutlineTarget2D.outline_width_unit", |it| {
            choose(&mut it.outline_width_unit, value, Unit::Screen as i32, name)
        });
    }

    /// Sets [member outline_color].
    #[func]
    fn set_outline_color(&mut self, color: Color) {
        self.edit_own("OutlineTarget2D.outline_color", |it| {
            assign(&mut it.outline_color, color)
        });
    }

    /// Sets [member outline_width].
    #[func]
    fn set_outline_width(&mut self, width: f32) {
        self.edit_own("OutlineTarget2D.outline_width", |it| {
            clamp(&mut it.outline_width, width, 0.0..=MAX_WIDTH)
        });
    }

    /// Sets [member outline_placement].
    #[func]
    fn set_outline_placement(&mut self, placement: i32) {
        let name = "OutlineTarget2D.outline_placement";
        self.edit_own("OutlineTarget2D.outline_placement", |it| {
            choose(
                &mut it.outline_placement,
                placement,
                Self::PLACEMENT_CENTERED,
                name,
            )
        });
    }

    /// Sets [member outline_corners].
    #[func]
    fn set_outline_corners(&mut self, corners: i32) {
        let name = "OutlineTarget2D.outline_corners";
        self.edit_own("OutlineTarget2D.outline_corners", |it| {
            choose(
                &mut it.outline_corners,
                corners,
                Self::CORNERS_DIAMOND,
                name,
            )
        });
    }

    /// Sets [member outline_smooth].
    #[func]
    fn set_outline_smooth(&mut self, smooth: bool) {
        self.edit_own("OutlineTarget2D.outline_smooth", |it| {
            assign(&mut it.outline_smooth, smooth)
        });
    }

    /// Sets [member fill_color].
    #[func]
    fn set_fill_color(&mut self, color: Color) {
        self.edit_own("OutlineTarget2D.fill_color", |it| {
            assign(&mut it.fill_color, color)
        });
    }

    /// Sets [member visibility].
    #[func]
    fn set_visibility(&mut self, visibility: i32) {
        let name = "OutlineTarget2D.visibility";
        if self.edit(|it| choose(&mut it.visibility, visibility, Self::HIDDEN_PARTS, name)) {
            relist(&mut self.base_mut());
        }
    }

    /// Sets [member hidden_color].
    #[func]
    fn set_hidden_color(&mut self, color: Color) {
        self.edit_own("OutlineTarget2D.hidden_color", |it| {
            assign(&mut it.hidden_color, color)
        });
    }

    /// Sets [member alpha_threshold].
    #[func]
    fn set_alpha_threshold(&mut self, threshold: f32) {
        self.edit(|it| clamp(&mut it.alpha_threshold, threshold, 0.0..=1.0));
    }

    /// Sets [member split].
    #[func]
    fn set_split(&mut self, split: i32) {
        if [Self::SPLIT_NONE, Self::SPLIT_CHILDREN].contains(&split) {
            self.edit(|it| assign(&mut it.split, split));
        } else {
            godot_error!(
                "OutlineTarget2D.split must be SPLIT_NONE or SPLIT_CHILDREN, not {split}."
            );
        }
    }

    /// Sets [member exclude].
    #[func]
    fn set_exclude(&mut self, paths: PathList) {
        self.exclude = paths.typed();
        self.edit(|it| assign(&mut it.excluded.paths, it.exclude.texts()));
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

    /// Sets [member bounds].
    #[func]
    fn set_bounds(&mut self, bounds: Rect2) {
        let bounds = if bounds.is_finite() {
            bounds
        } else {
            Rect2::default()
        };
        self.edit(|it| assign(&mut it.bounds, bounds));
    }
}

impl OutlineTarget2D {
    pub fn exclusion(&self) -> &Exclusion {
        &self.excluded
    }

    fn attach(&mut self) {
        let parent = self.base().get_parent().filter(|it| !it.is_class("Node3D"));
        let is_newborn = parent.as_ref().is_some_and(|it| !it.is_node_ready());
        self.born_at = is_newborn.then(|| Engine::singleton().get_frames_drawn());
        self.parent = parent.map(|parent| parent.instance_id());
        self.outlines = self.parent.map(|_| Outlines::shared());
        self.publish();
        recheck(&mut self.base_mut());
        if self.parent.is_none() && self.enabled && !Engine::singleton().is_editor_hint() {
            godot_warn!(
                "OutlineTarget2D: {} {NO_CANVAS_ITEM}",
                self.base().get_path()
            );
        }
    }

    /// For a property that a style replaces.
    fn edit_own(&mut self, property: &str, edit: impl FnOnce(&mut Self) -> bool) {
        if self.edit(edit) && self.outlines.is_some() {
            self.slot.note_change(property);
        }
    }

    /// `edit` and this return whether anything changed.
    fn edit(&mut self, edit: impl FnOnce(&mut Self) -> bool) -> bool {
        let changed = edit(self);
        if changed && self.parent.is_some() {
            self.publish();
        }
        changed
    }

    fn publish(&self) {
        let visibility = [Visibility::Visible, Visibility::All, Visibility::Hidden];
        let request = |parent| Request {
            parent,
            is_late: self.born_at != Some(Engine::singleton().get_frames_drawn()),
            look: self.slot.source(Style {
                color: rgba(self.outline_color),
                width: self.outline_width,
                unit: Unit::from_constant(self.outline_width_unit).unwrap_or(Unit::Pixels),
                opacity: self.outline_opacity,
                modulate: rgba(self.outline_modulate),
                flash_color: rgba(self.flash_color),
                placement: Placement::from_constant(self.outline_placement)
                    .unwrap_or(Placement::Outside),
                corners: Corners::from_constant(self.outline_corners).unwrap_or(Corners::Round),
                smooth: self.outline_smooth,
                fill_color: rgba(self.fill_color),
                hidden_color: rgba(self.hidden_color),
                ..Style::default()
            }),
            priority: self.priority,
            unshaded: self.outline_unshaded,
            on_top: self.on_top,
            visibility: visibility[self.visibility as usize],
            splits: self.split == Self::SPLIT_CHILDREN,
            exclude: self.excluded.clone(),
            silhouette: Silhouette {
                alpha_threshold: self.alpha_threshold,
                skips_additive: self.skip_additive,
                is_rectangle: self.shape == Self::SHAPE_RECT,
                bounds: Some(bounds(self.bounds)).filter(|it| !it.is_empty()),
            },
        };
        let parent = self.parent.filter(|_| self.enabled);
        inbox::post(self.base().instance_id(), parent.map(request));
    }
}
