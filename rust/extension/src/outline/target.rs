//! The node that marks a model for outlining.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use godot::classes::notify::NodeNotification;
use godot::classes::{CompressedTexture2D, Engine, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use keyline_core::outline::MAX_WIDTH;
use keyline_core::outline::styles::{Style, Visibility};
use keyline_core::style::bounded;
use rustc_hash::FxBuildHasher;

use super::hosts::compositors;
use super::scene::has_geometry;
use super::settings::{Outline, Split, assign, assign_constant, request_frame, rgba};

const NO_COMPOSITOR: &str = "OutlineTarget3D: there is no compositor to draw its outline. Add an \
    OutlineCompositor to this scene, or to the one that it is used in.";
const NO_GEOMETRY: &str = "has no geometry to outline. Make it a child of a mesh, or of a node with \
    meshes under it. CSG is outlined through its root shape.";
const LOSSY_MASK: &str = "OutlineTarget3D: id_mask is compressed, which adds stray lines. Import it \
    with Compress > Mode set to Lossless, and Detect 3D disabled.";

/// How many frames pass between the editor's checks of a target's scene.
const EDITOR_PATIENCE: u8 = 10;

/// How many targets in the tree found no compositor. Only the first of them says so.
static UNSERVED: AtomicUsize = AtomicUsize::new(0);

/// Outlines its parent and everything under it, in its own style.
///
/// The scene needs one [OutlineCompositor], which also sets the placement and corners of all lines.
/// Geometry under several enabled targets takes the nearest one.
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

    /// The colour of the line.
    #[export_group(name = "Style")]
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    outline_color: Color,

    /// The width of the line in rendered pixels, up to 64.
    #[export(range = (0.0, 64.0, 0.1, suffix = "px"))]
    #[var(set)]
    #[init(val = 1.0)]
    outline_width: f32,

    /// A colour laid over the parts that are outlined. Clear by default.
    #[export]
    #[var(set)]
    #[init(val = Color::TRANSPARENT_WHITE)]
    fill_color: Color,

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

    /// Whether the model is one silhouette, or each mesh or surface is its own.
    #[export_group(name = "Inner Lines")]
    #[export(enum = (None, Meshes, Surfaces))]
    #[var(set)]
    split: i64,

    /// Targets with the same name here share one silhouette, and each keeps its own style.
    #[export]
    #[var(set)]
    merge_group: StringName,

    /// A texture read through the meshes' UV. A line falls wherever its colour changes. Import it
    /// as Lossless.
    #[export]
    #[var(set)]
    id_mask: Option<Gd<Texture2D>>,

    /// Folds sharper than this many degrees get a one-pixel line. 0 is off.
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    #[var(set)]
    crease_angle: f32,

    /// The MultiMesh instances to outline, once any has been named.
    instances: Option<Arc<BTreeSet<usize>>>,
    /// A hash of `merge_group`.
    group: Option<u64>,
    /// It counts in [`UNSERVED`].
    unserved: bool,
    /// How many more frames the scene has to finish building itself before it is checked.
    patience: u8,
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
                request_frame();
            }
            NodeNotification::INTERNAL_PROCESS if self.patience > 0 => self.patience -= 1,
            NodeNotification::INTERNAL_PROCESS if Engine::singleton().is_editor_hint() => {
                self.patience = EDITOR_PATIENCE;
                let found = (self.has_compositor(), self.has_geometry());
                if self.found.replace(found) != Some(found) {
                    self.base_mut().update_configuration_warnings();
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
                request_frame();
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let unused = match self.visibility {
            Self::VISIBLE_PARTS => &["hidden_color"][..],
            Self::HIDDEN_PARTS => &["outline_color", "id_mask", "crease_angle"],
            _ => &[],
        };
        if unused.iter().any(|name| property.property_name == *name) {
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
    const VISIBLE_PARTS: i64 = Visibility::VisibleParts as i64;
    /// The line goes around the whole model, in [member hidden_color] where it is behind something.
    #[constant]
    const ALL_PARTS: i64 = Visibility::AllParts as i64;
    /// The line goes around only the parts that are behind something, in [member hidden_color].
    #[constant]
    const HIDDEN_PARTS: i64 = Visibility::HiddenParts as i64;
    /// The model is one silhouette.
    #[constant]
    const SPLIT_NONE: i64 = 0;
    /// Each mesh, MultiMesh instance and GridMap cell is a silhouette.
    #[constant]
    const SPLIT_MESHES: i64 = 1;
    /// Each surface of each of those is a silhouette.
    #[constant]
    const SPLIT_SURFACES: i64 = 2;

    /// Turns the outline of one MultiMesh instance on or off. All instances are outlined until the
    /// first call, and after it only those that were turned on.
    #[func]
    fn set_instance_outlined(&mut self, index: i64, on: bool) {
        let Ok(index) = usize::try_from(index) else {
            godot_error!("OutlineTarget3D.set_instance_outlined: the index {index} is negative.");
            return;
        };
        let chosen = Arc::make_mut(self.instances.get_or_insert_default());
        if on {
            chosen.insert(index);
        } else {
            chosen.remove(&index);
        }
        request_frame();
    }

    /// Whether a MultiMesh instance is outlined. See [method set_instance_outlined].
    #[func]
    fn is_instance_outlined(&self, index: i64) -> bool {
        usize::try_from(index).is_ok_and(|index| {
            self.instances
                .as_ref()
                .is_none_or(|chosen| chosen.contains(&index))
        })
    }

    /// Outlines every MultiMesh instance, as at first, or none.
    #[func]
    fn set_all_instances_outlined(&mut self, on: bool) {
        assign(&mut self.instances, (!on).then(Arc::default));
    }

    /// Sets [member visibility].
    #[func]
    fn set_visibility(&mut self, visibility: i64) {
        assign_constant(
            &mut self.visibility,
            visibility,
            Self::HIDDEN_PARTS,
            "OutlineTarget3D.visibility",
        );
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member merge_group].
    #[func]
    fn set_merge_group(&mut self, name: StringName) {
        self.group = (!name.is_empty()).then(|| FxBuildHasher.hash_one(name.to_string()));
        assign(&mut self.merge_group, name);
    }

    /// Sets [member id_mask].
    #[func]
    fn set_id_mask(&mut self, mask: Option<Gd<Texture2D>>) {
        assign(&mut self.id_mask, mask);
        self.base_mut().update_configuration_warnings();
    }

    /// Sets [member enabled].
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        assign(&mut self.enabled, enabled);
    }

    /// Sets [member outline_color].
    #[func]
    fn set_outline_color(&mut self, color: Color) {
        assign(&mut self.outline_color, color);
    }

    /// Sets [member outline_width].
    #[func]
    fn set_outline_width(&mut self, width: f32) {
        assign(&mut self.outline_width, bounded(width, 0.0, MAX_WIDTH));
    }

    /// Sets [member fill_color].
    #[func]
    fn set_fill_color(&mut self, color: Color) {
        assign(&mut self.fill_color, color);
    }

    /// Sets [member hidden_color].
    #[func]
    fn set_hidden_color(&mut self, color: Color) {
        assign(&mut self.hidden_color, color);
    }

    /// Sets [member split].
    #[func]
    fn set_split(&mut self, split: i64) {
        assign_constant(
            &mut self.split,
            split,
            Self::SPLIT_SURFACES,
            "OutlineTarget3D.split",
        );
    }

    /// Sets [member crease_angle].
    #[func]
    fn set_crease_angle(&mut self, degrees: f32) {
        assign(&mut self.crease_angle, bounded(degrees, 0.0, 180.0));
    }
}

impl OutlineTarget3D {
    /// `None` while it is off.
    pub(super) fn outline(&self) -> Option<Outline> {
        let visibility = [
            Visibility::VisibleParts,
            Visibility::AllParts,
            Visibility::HiddenParts,
        ];
        self.enabled.then(|| Outline {
            owner: self.base().instance_id(),
            style: Style {
                color: rgba(self.outline_color),
                hidden_color: rgba(self.hidden_color),
                fill: rgba(self.fill_color),
                width: self.outline_width,
                visibility: visibility[self.visibility as usize],
                crease_angle: self.crease_angle,
            },
            split: [Split::None, Split::Meshes, Split::Surfaces][self.split as usize],
            group: self.group,
            mask: self.id_mask.clone(),
            instances: self.instances.clone(),
        })
    }

    fn has_compositor(&self) -> bool {
        !compositors(&self.to_gd().upcast()).is_empty()
    }

    fn has_geometry(&self) -> bool {
        let id = self.base().instance_id();
        self.base()
            .get_parent()
            .is_some_and(|parent| has_geometry(&parent))
            || (compositors(&self.to_gd().upcast()).iter())
                .any(|compositor| compositor.bind().draws_loose(id))
    }

    fn check_scene(&mut self) {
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
