//! The node that marks a model for outlining.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use godot::classes::notify::NodeNotification;
use godot::classes::{CompressedTexture2D, Engine, GridMap, MultiMeshInstance3D, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use keyline_core::outline::pen::{MAX_WIDTH, Parts, Pen};
use keyline_core::style::{Style, Unit};

use super::hosts::GROUP;
use super::marks::{self, Attachment, Mark};
use super::settings::{Ink, Outline, Silhouettes, Split};
use crate::engine::connection::Connection;
use crate::engine::exclusion::Exclusion;
use crate::engine::path_list::PathList;
use crate::engine::property::{assign, choose, clamp, recheck, relist};
use crate::scene3d::nodes::has_geometry;
use crate::scene3d::tree::at_or_under;
use crate::style::{OutlineStyle, StyleSlot, rgba, spare_of};

const NO_COMPOSITOR: &str = "OutlineTarget3D: there is no compositor to draw its outline. Add an \
    OutlineCompositor to this scene, or to the one that it is used in.";
const NO_GEOMETRY: &str = "has no geometry to outline. Make it a child of a mesh, or of a node with \
    meshes under it. CSG is outlined through its root shape.";
const LOSSY_MASK: &str = "OutlineTarget3D: id_mask is compressed, which adds stray lines. Import it \
    with Compress > Mode set to Lossless, and Detect 3D disabled.";

/// The twenty bits that the inspector shows.
pub const ALL_VIEWS: i64 = (1 << 20) - 1;

/// A float in the style table holds every whole number up to this.
const MAX_PRIORITY: i64 = 1 << 24;

/// How many frames pass between the editor's checks of a target's scene.
const EDITOR_PATIENCE: u8 = 10;

/// How many targets in the tree found no compositor. Only the first of them says so.
static UNSERVED: AtomicUsize = AtomicUsize::new(0);

/// Outlines its parent and everything under it, in its own style.
///
/// The scene needs one [OutlineCompositor]. A target with no [member outline_style] takes its
/// placement and corners from that. Geometry under several enabled targets takes the
/// nearest one.
///
/// ```gdscript
/// var target := OutlineTarget3D.new()
/// target.outline_color = Color.GOLD
/// target.outline_width = 3
/// target.visibility = OutlineTarget3D.ALL_PARTS
/// $Knight.add_child(target)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct OutlineTarget3D {
    /// When off, its geometry is treated as if this node were not there.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,

    /// Where lines meet, the higher lies over the lower, whatever their depth. Of several targets on
    /// one node the highest wins, and the next shows through as its [member outline_opacity] falls.
    #[export(range = (-10.0, 10.0, 1.0, or_less, or_greater))]
    #[var(set)]
    priority: i64,

    /// The look of the line, in place of this node's colours, width, unit and smoothing.
    #[export_group(name = "Style")]
    #[export]
    #[var(set)]
    outline_style: Option<Gd<OutlineStyle>>,
    #[var(get = _get_spare_style, set = _set_spare_style, usage_flags = [STORAGE, INTERNAL])]
    _spare_style: PhantomVar<VarArray>,

    /// Fades this target's line, glow and fill. A shared style is left as it is.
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

    /// Anti-aliases the line. It is smooth too if the compositor's
    /// [member OutlineCompositor.outline_smooth] is on.
    #[export]
    #[var(set)]
    outline_smooth: bool,

    /// A colour laid over the parts that are outlined. Clear by default.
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

    /// Whether the line goes around the parts in view, those behind something, or both.
    #[export_group(name = "Occlusion")]
    #[export(enum = (VisibleParts, AllParts, HiddenParts))]
    #[var(set)]
    visibility: i64,

    /// The colour of the line around parts that are behind something.
    #[export]
    #[var(set)]
    #[init(val = Color::from_rgb(0.25, 0.75, 1.0))]
    hidden_color: Color,

    /// When off, the line follows only the model's own silhouette. It does not trace what stands in
    /// front, such as grass or a gun, and puts no ink on that.
    #[export]
    #[var(set)]
    #[init(val = true)]
    cut_edges: bool,

    /// Whether the model is one silhouette, or each mesh, surface or child is its own.
    #[export_group(name = "Inner Lines")]
    #[export(enum = (None, Meshes, Surfaces, Children))]
    #[var(set)]
    split: i64,

    /// Leaves out the line between two silhouettes whose surfaces meet in one plane, as road tiles do.
    /// Both must have it on.
    #[export]
    #[var(set)]
    join_flush: bool,

    /// Targets with the same name here share one silhouette, and each keeps its own style.
    #[export]
    #[var(set)]
    merge_group: StringName,

    /// A texture read through the meshes' UV. A line falls wherever its colour changes. Import it
    /// as Lossless.
    #[export]
    #[var(set)]
    id_mask: Option<Gd<Texture2D>>,

    /// Folds sharper than this many degrees get a line. 0 is off.
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    #[var(set)]
    crease_angle: f32,

    /// Within one silhouette, a jump in depth of more than this gets a line. 0 is off.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    depth_threshold: f32,

    /// The width of those two kinds of line, in pixels. Where the style's unit is metres, these are
    /// pixels of the project's base resolution, and they thin with its line.
    #[export(range = (0.0, 16.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 1.0)]
    crease_width: f32,

    /// Their colour. Clear means that of the line.
    #[export]
    #[var(set)]
    #[init(val = Color::TRANSPARENT_WHITE)]
    crease_color: Color,

    /// The colour of convex creases, such as a box's edges. Clear means [member crease_color].
    #[export]
    #[var(set)]
    #[init(val = Color::TRANSPARENT_WHITE)]
    ridge_color: Color,

    /// These nodes and their children are left out. They hide lines as any other geometry does.
    #[export_group(name = "Left Out")]
    #[var(get, set, hint = TYPE_STRING, hint_string = "22:", usage_flags = [STORAGE, EDITOR])]
    exclude: PathList,

    /// Nodes in this group are left out with their children, whenever they join it.
    #[export]
    #[var(set)]
    exclude_group: StringName,

    /// Leaves out surfaces that add their light, such as halos and beams, unless the target has nothing
    /// else.
    #[export]
    #[var(set)]
    #[init(val = true)]
    skip_additive: bool,

    /// Only compositors whose [member OutlineCompositor.view_mask] shares a bit with this draw it.
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = ALL_VIEWS)]
    view_mask: i64,

    slot: StyleSlot,
    /// `exclude` and `exclude_group`, as they were last published.
    excluded: Exclusion,
    /// The GridMap cells to outline, once any has been named.
    cells: Option<Arc<BTreeSet<[i32; 3]>>>,
    /// The MultiMesh instances to outline, once any has been named.
    instances: Option<Arc<BTreeSet<i64>>>,
    /// A hash of `merge_group`.
    group: Option<u64>,
    /// What frames know of it. Geometry with no node holds this too.
    mark: Arc<Mark>,
    /// Held while it is in the tree, with a watch on the order of its siblings if it needs one.
    attachment: Option<(Attachment, Option<Connection>)>,
    /// It counts in [`UNSERVED`].
    unserved: bool,
    /// How many more frames the scene has to finish building itself before it is checked.
    patience: u8,
    /// It was off when it entered the tree, so its scene is checked once it is turned on.
    waits_to_check: bool,
    /// Whether it had a compositor and geometry when the editor last checked.
    found: Option<(bool, bool)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for OutlineTarget3D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                self.patience = 1;
                self.base_mut().set_process_internal(true);
                self.attach();
            }
            NodeNotification::EXTENSION_RELOADED if self.base().is_inside_tree() => self.attach(),
            NodeNotification::PREDELETE => self.mark.set(None),
            NodeNotification::INTERNAL_PROCESS if self.patience > 0 => self.patience -= 1,
            NodeNotification::INTERNAL_PROCESS if Engine::singleton().is_editor_hint() => {
                self.patience = EDITOR_PATIENCE;
                let found = (self.has_compositor(), self.has_geometry());
                if self.found.replace(found) != Some(found) {
                    recheck(&mut self.base_mut());
                }
            }
            NodeNotification::INTERNAL_PROCESS => {
                self.base_mut().set_process_internal(false);
                self.check_scene();
            }
            NodeNotification::EXIT_TREE => {
                if std::mem::take(&mut self.unserved) {
                    UNSERVED.fetch_sub(1, Ordering::Relaxed);
                }
                self.attachment = None;
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.slot.validate(&self.base(), property);
        let unused = match self.visibility {
            Self::VISIBLE_PARTS => &["hidden_color"][..],
            Self::HIDDEN_PARTS => &[
                "outline_color",
                "id_mask",
                "crease_angle",
                "depth_threshold",
                "cut_edges",
            ],
            _ => &["cut_edges"],
        };
        let look = [
            "outline_color",
            "outline_width",
            "outline_width_unit",
            "outline_smooth",
            "fill_color",
            "hidden_color",
        ];
        let replaced = look.iter().filter(|_| self.outline_style.is_some());
        if unused
            .iter()
            .chain(replaced)
            .any(|name| property.property_name == *name)
        {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let imported = self
            .id_mask
            .clone()
            .and_then(|mask| mask.try_cast::<CompressedTexture2D>().ok());
        let lossy = imported
            .and_then(|mask| mask.get_image())
            .is_some_and(|image| image.is_compressed());
        let problems = [
            (!self.has_compositor(), NO_COMPOSITOR.to_owned()),
            (
                !self.has_geometry(),
                format!("OutlineTarget3D {NO_GEOMETRY}"),
            ),
            (lossy, LOSSY_MASK.to_owned()),
        ];
        problems
            .iter()
            .filter(|(found, _)| *found)
            .map(|(_, text)| text.into())
            .collect()
    }
}

#[godot_api]
impl OutlineTarget3D {
    /// The line goes around the parts that the camera sees.
    #[constant]
    const VISIBLE_PARTS: i64 = Parts::Visible as i64;
    /// The line goes around the whole model, in [member hidden_color] where it is behind something.
    #[constant]
    const ALL_PARTS: i64 = Parts::All as i64;
    /// The line goes around only the parts that are behind something, in [member hidden_color].
    #[constant]
    const HIDDEN_PARTS: i64 = Parts::Hidden as i64;
    /// The model is one silhouette.
    #[constant]
    const SPLIT_NONE: i64 = 0;
    /// Each mesh, MultiMesh instance and GridMap cell is a silhouette.
    #[constant]
    pub const SPLIT_MESHES: i64 = 1;
    /// Each surface of each of those is a silhouette.
    #[constant]
    const SPLIT_SURFACES: i64 = 2;
    /// Each child of the parent is a silhouette, with all that is under it.
    #[constant]
    const SPLIT_CHILDREN: i64 = 3;

    /// Turns the outline of one MultiMesh instance on or off. All instances are outlined until the
    /// first call, and after it only those that were turned on. The rest are left to other targets.
    #[func]
    fn set_instance_outlined(&mut self, index: i64, on: bool) {
        if index < 0 {
            godot_error!("OutlineTarget3D.set_instance_outlined: the index {index} is negative.");
            return;
        }
        if self.instances.is_none() && self.lacks::<MultiMeshInstance3D, GridMap>() {
            godot_error!(
                "OutlineTarget3D.set_instance_outlined is for a MultiMesh. For a GridMap, call set_cell_outlined."
            );
            return;
        }
        // Frames let go of the set, which spares a copy of it for each call.
        self.mark.set(None);
        let chosen = Arc::make_mut(self.instances.get_or_insert_default());
        if on {
            chosen.insert(index);
        } else {
            chosen.remove(&index);
        }
        self.publish();
    }

    /// Whether a MultiMesh instance is outlined. See [method set_instance_outlined].
    #[func]
    fn is_instance_outlined(&self, index: i64) -> bool {
        index >= 0 && (self.instances.as_ref()).is_none_or(|chosen| chosen.contains(&index))
    }

    /// Outlines every MultiMesh instance, as at first, or none.
    #[func]
    fn set_all_instances_outlined(&mut self, on: bool) {
        self.edit(|this| assign(&mut this.instances, (!on).then(Arc::default)));
    }

    /// Turns the outline of one GridMap cell on or off. All cells are outlined until the first call,
    /// and after it only those that were turned on. The rest are left to other targets.
    #[func]
    fn set_cell_outlined(&mut self, cell: Vector3i, on: bool) {
        if self.cells.is_none() && self.lacks::<GridMap, MultiMeshInstance3D>() {
            godot_error!(
                "OutlineTarget3D.set_cell_outlined is for a GridMap. For a MultiMesh, call set_instance_outlined."
            );
            return;
        }
        self.mark.set(None);
        let chosen = Arc::make_mut(self.cells.get_or_insert_default());
        if on {
            chosen.insert(cell.to_array());
        } else {
            chosen.remove(&cell.to_array());
        }
        self.publish();
    }

    /// Whether a GridMap cell is outlined. See [method set_cell_outlined].
    #[func]
    fn is_cell_outlined(&self, cell: Vector3i) -> bool {
        (self.cells.as_ref()).is_none_or(|chosen| chosen.contains(&cell.to_array()))
    }

    /// Outlines every GridMap cell, as at first, or none.
    #[func]
    fn set_all_cells_outlined(&mut self, on: bool) {
        self.edit(|this| assign(&mut this.cells, (!on).then(Arc::default)));
    }

    /// Sets [member outline_style].
    #[func]
    fn set_outline_style(&mut self, style: Option<Gd<OutlineStyle>>) {
        self.slot.set(style.as_ref());
        if self.edit(|this| assign(&mut this.outline_style, style)) {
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

    /// Sets [member outline_opacity].
    #[func]
    fn set_outline_opacity(&mut self, value: f32) {
        self.edit(|this| clamp(&mut this.outline_opacity, value, 0.0..=1.0));
    }

    /// Sets [member priority].
    #[func]
    fn set_priority(&mut self, value: i64) {
        self.edit(|this| clamp(&mut this.priority, value, -MAX_PRIORITY..=MAX_PRIORITY));
    }

    /// Sets [member cut_edges].
    #[func]
    fn set_cut_edges(&mut self, value: bool) {
        self.edit(|this| assign(&mut this.cut_edges, value));
    }

    /// Sets [member join_flush].
    #[func]
    fn set_join_flush(&mut self, value: bool) {
        self.edit(|this| assign(&mut this.join_flush, value));
    }

    /// Sets [member depth_threshold].
    #[func]
    fn set_depth_threshold(&mut self, value: f32) {
        self.edit(|this| clamp(&mut this.depth_threshold, value, 0.0..=1e9));
    }

    /// Sets [member crease_width].
    #[func]
    fn set_crease_width(&mut self, value: f32) {
        self.edit(|this| clamp(&mut this.crease_width, value, 0.0..=MAX_WIDTH));
    }

    /// Sets [member crease_color].
    #[func]
    fn set_crease_color(&mut self, value: Color) {
        self.edit(|this| assign(&mut this.crease_color, value));
    }

    /// Sets [member ridge_color].
    #[func]
    fn set_ridge_color(&mut self, value: Color) {
        self.edit(|this| assign(&mut this.ridge_color, value));
    }

    /// Sets [member skip_additive].
    #[func]
    fn set_skip_additive(&mut self, value: bool) {
        self.edit(|this| assign(&mut this.skip_additive, value));
    }

    /// Sets [member view_mask].
    #[func]
    fn set_view_mask(&mut self, value: i64) {
        self.edit(|this| assign(&mut this.view_mask, value));
    }

    /// Sets [member visibility].
    #[func]
    fn set_visibility(&mut self, visibility: i64) {
        let name = "OutlineTarget3D.visibility";
        if self.edit(|this| choose(&mut this.visibility, visibility, Self::HIDDEN_PARTS, name)) {
            relist(&mut self.base_mut());
        }
    }

    /// Sets [member merge_group].
    #[func]
    fn set_merge_group(&mut self, name: StringName) {
        // This hash has 64 bits on every platform.
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        self.group = (!name.is_empty()).then(|| hasher.hash_one(name.to_string()));
        self.edit(|this| assign(&mut this.merge_group, name));
    }

    /// Sets [member id_mask].
    #[func]
    fn set_id_mask(&mut self, mask: Option<Gd<Texture2D>>) {
        self.edit(|this| assign(&mut this.id_mask, mask));
        recheck(&mut self.base_mut());
    }

    /// Sets [member enabled].
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.edit(|this| assign(&mut this.enabled, enabled));
    }

    /// Sets [member outline_modulate].
    #[func]
    fn set_outline_modulate(&mut self, value: Color) {
        self.edit(|this| assign(&mut this.outline_modulate, value));
    }

    /// Sets [member flash_color].
    #[func]
    fn set_flash_color(&mut self, value: Color) {
        self.edit(|this| assign(&mut this.flash_color, value));
    }

    /// Sets [member exclude_group].
    #[func]
    fn set_exclude_group(&mut self, value: StringName) {
        self.excluded.set_group(&value);
        self.edit(|this| assign(&mut this.exclude_group, value));
    }

    /// Sets [member outline_width_unit].
    #[func]
    fn set_outline_width_unit(&mut self, value: i32) {
        let name = "OutlineTarget3D.outline_width_unit";
        self.edit_own("OutlineTarget3D.outline_width_unit", |this| {
            choose(
                &mut this.outline_width_unit,
                value,
                Unit::Screen as i32,
                name,
            )
        });
    }

    /// Sets [member outline_smooth].
    #[func]
    fn set_outline_smooth(&mut self, value: bool) {
        self.edit_own("OutlineTarget3D.outline_smooth", |this| {
            assign(&mut this.outline_smooth, value)
        });
    }

    /// Sets [member outline_color].
    #[func]
    fn set_outline_color(&mut self, color: Color) {
        self.edit_own("OutlineTarget3D.outline_color", |this| {
            assign(&mut this.outline_color, color)
        });
    }

    /// Sets [member outline_width].
    #[func]
    fn set_outline_width(&mut self, width: f32) {
        self.edit_own("OutlineTarget3D.outline_width", |this| {
            clamp(&mut this.outline_width, width, 0.0..=MAX_WIDTH)
        });
    }

    /// Sets [member fill_color].
    #[func]
    fn set_fill_color(&mut self, color: Color) {
        self.edit_own("OutlineTarget3D.fill_color", |this| {
            assign(&mut this.fill_color, color)
        });
    }

    /// Sets [member hidden_color].
    #[func]
    fn set_hidden_color(&mut self, color: Color) {
        self.edit_own("OutlineTarget3D.hidden_color", |this| {
            assign(&mut this.hidden_color, color)
        });
    }

    /// Sets [member split].
    #[func]
    fn set_split(&mut self, split: i64) {
        self.edit(|this| {
            choose(
                &mut this.split,
                split,
                Self::SPLIT_CHILDREN,
                "OutlineTarget3D.split",
            )
        });
    }

    /// Sets [member crease_angle].
    #[func]
    fn set_crease_angle(&mut self, degrees: f32) {
        self.edit(|this| clamp(&mut this.crease_angle, degrees, 0.0..=180.0));
    }
}

impl OutlineTarget3D {
    pub(super) fn mark(&self) -> Arc<Mark> {
        self.publish();
        self.mark.clone()
    }

    fn attach(&mut self) {
        self.publish();
        self.attachment = self.base().get_parent().map(|parent| {
            let attachment = Attachment::new(parent.instance_id(), self.mark.clone());
            let watch =
                || Connection::new(&parent, "child_order_changed", |_| marks::note_change());
            let order = attachment.has_sibling.then(watch);
            (attachment, order)
        });
    }

    /// For a property that a style replaces.
    fn edit_own(&mut self, property: &str, edit: impl FnOnce(&mut Self) -> bool) {
        if self.edit(edit) && self.attachment.is_some() {
            self.slot.note_change(property);
        }
    }

    /// `edit` and this return whether anything changed.
    fn edit(&mut self, edit: impl FnOnce(&mut Self) -> bool) -> bool {
        let changed = edit(self);
        if self.enabled && std::mem::take(&mut self.waits_to_check) {
            self.base_mut()
                .call_deferred("set_process_internal", vslice![true]);
        }
        if changed {
            self.publish();
        }
        changed
    }

    fn publish(&self) {
        let pen = Pen {
            style: Style {
                color: rgba(self.outline_color),
                hidden_color: rgba(self.hidden_color),
                fill_color: rgba(self.fill_color),
                hidden_fill_color: rgba(self.fill_color),
                width: self.outline_width,
                unit: Unit::from_constant(self.outline_width_unit).unwrap_or(Unit::Pixels),
                smooth: self.outline_smooth,
                opacity: self.outline_opacity,
                modulate: rgba(self.outline_modulate),
                flash_color: rgba(self.flash_color),
                ..Style::default()
            },
            parts: match self.visibility {
                Self::ALL_PARTS => Parts::All,
                Self::HIDDEN_PARTS => Parts::Hidden,
                _ if self.cut_edges => Parts::Visible,
                _ => Parts::Uncut,
            },
            priority: self.priority as i32,
            crease_angle: self.crease_angle,
            depth_threshold: self.depth_threshold,
            crease_width: self.crease_width,
            crease_color: rgba(self.crease_color),
            ridge_color: rgba(self.ridge_color),
            joins_flush: self.join_flush,
            ..Pen::default()
        };
        self.mark.set(Some(Outline {
            is_enabled: self.enabled,
            ink: Ink::new(pen, &self.slot),
            view_mask: self.view_mask as u32,
            excluded: self.excluded.clone(),
            silhouettes: Silhouettes {
                target: Some(self.base().instance_id()),
                split: [Split::None, Split::Meshes, Split::Surfaces, Split::Children]
                    [self.split as usize],
                skips_additive: self.skip_additive,
                group: self.group,
                mask: self.id_mask.as_ref().map(Gd::instance_id),
                instances: self.instances.clone(),
                cells: self.cells.clone(),
            },
        }));
    }

    /// Whether it outlines no `Wanted` node, but does outline an `Other`.
    fn lacks<Wanted: Inherits<Node>, Other: Inherits<Node>>(&self) -> bool {
        self.base().get_parent().is_some_and(|parent| {
            at_or_under::<Wanted>(&parent).next().is_none()
                && at_or_under::<Other>(&parent).next().is_some()
        })
    }

    /// Whether some compositor looks at its world.
    fn has_compositor(&self) -> bool {
        let Some(tree) = self.base().get_tree_or_null() else {
            return false;
        };
        let world_of = |node: &Node| node.get_viewport()?.find_world_3d();
        let (world, parent) = (world_of(&self.base()), self.base().get_parent());
        // One under its parent serves the geometry in a viewport there.
        let serves = |it: Gd<Node>| {
            world_of(&it) == world
                || parent
                    .as_ref()
                    .is_some_and(|parent| parent.is_ancestor_of(&it))
        };
        tree.get_nodes_in_group(GROUP).iter_shared().any(serves)
    }

    fn has_geometry(&self) -> bool {
        // Its attachment and the list of marks hold the mark too.
        let holders = 1 + 2 * usize::from(self.attachment.is_some());
        Arc::strong_count(&self.mark) > holders
            || self
                .base()
                .get_parent()
                .is_some_and(|parent| has_geometry(&parent))
    }

    fn check_scene(&mut self) {
        self.waits_to_check = !self.enabled;
        if !self.enabled {
            return;
        }
        if !self.has_geometry() {
            godot_warn!("OutlineTarget3D: {} {NO_GEOMETRY}", self.base().get_path());
        } else if !self.has_compositor() {
            self.unserved = true;
            if UNSERVED.fetch_add(1, Ordering::Relaxed) == 0 {
                godot_warn!("{NO_COMPOSITOR}");
            }
        }
    }
}
