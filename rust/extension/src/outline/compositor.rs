//! The node that draws a viewport's outlines.

use std::collections::BTreeMap;

use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{Material, RenderingServer, SubViewport, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use keyline_core::outline::MAX_WIDTH;
use keyline_core::outline::styles::Style;
use keyline_core::style::{Corners, Placement, bounded};

use super::hosts::{self, Rigs};
use super::looks::ID_TEXTURE;
use super::rig::ViewNodes;
use super::scene::Loose;
use super::settings::{Settings, assign, assign_constant, request_frame, rgba};
use super::target::OutlineTarget3D;
use crate::engine::connection::Connection;

const ALL_LAYERS: i64 = (1 << 20) - 1;
const MAX_PIXEL_SCALE: i64 = 64;

/// Draws exact outlines on the 3D scene of the viewport that it is in.
///
/// Add one anywhere in the scene. Then tick render layer 5 on a mesh, or give a model an
/// [OutlineTarget3D]. No material is changed. Lines follow the viewport's current camera, keep their
/// width at any distance, and are drawn under the game's 2D and UI.
///
/// ```gdscript
/// var compositor := OutlineCompositor.new()
/// compositor.outline_width = 2
/// add_child(compositor)
/// $Crate.set_layer_mask_value(5, true)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct OutlineCompositor {
    /// When off, the viewport draws as it would with no compositor.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,

    /// The colour of the lines on [member outline_cull_mask]. Targets have their own.
    #[export_group(name = "Outline", prefix = "outline_")]
    #[export]
    #[var(set)]
    #[init(val = Color::BLACK)]
    outline_color: Color,

    /// The width of the lines on [member outline_cull_mask], in rendered pixels, up to 64.
    #[export(range = (0.0, 64.0, 0.1, suffix = "px"))]
    #[var(set)]
    #[init(val = 1.0)]
    outline_width: f32,

    /// The side of the edge that all lines lie on, those of targets too.
    #[export(enum = (Inside, Outside, Centered))]
    #[var(set)]
    #[init(val = Self::PLACEMENT_OUTSIDE)]
    outline_placement: i64,

    /// The shape of all lines' corners.
    #[export(enum = (Round, Square, Diamond))]
    #[var(set)]
    outline_corners: i64,

    /// Fades the far edge of all lines over one pixel, so that curves and fractional widths show.
    #[export]
    #[var(set)]
    outline_smooth: bool,

    /// Geometry on these render layers is outlined in this node's style, each node on its own.
    #[export_group(name = "Geometry")]
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = 1 << 4)]
    outline_cull_mask: i64,

    /// Geometry on these render layers hides the outlines of what is behind it.
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = ALL_LAYERS)]
    occluder_cull_mask: i64,

    /// The alpha from which a blended texture, sprite or shader counts as part of the shape.
    /// Alpha scissor materials use their own threshold.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.05)]
    alpha_threshold: f32,

    /// Whether lines are drawn over the game's own picture, or the picture is drawn in a viewport of
    /// this node's. The editor always previews as an overlay.
    #[export_group(name = "View")]
    #[export(enum = (Overlay, TwoViewports))]
    #[var(set)]
    view_mode: i64,

    /// In two-viewport mode, renders at 1/n size and scales up unfiltered. Up to 64.
    #[export(range = (1.0, 16.0, 1.0, or_greater, suffix = "x"))]
    #[var(set)]
    #[init(val = 1)]
    pixel_scale: i64,

    /// In two-viewport mode, the render layers that the colour view draws, within the camera's own.
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = ALL_LAYERS)]
    color_cull_mask: i64,

    /// Shows each id in a false colour, in place of the picture.
    #[export]
    #[var(set)]
    debug_view: bool,

    loose: BTreeMap<i64, Loose>,
    last_handle: i64,
    /// Held while it is in the tree.
    before_frames: Option<Connection>,
    /// Out of the node while a frame is prepared, since that can run users' signal handlers.
    rigs: Option<Rigs>,
    views: Option<ViewNodes>,
    base: Base<Node>,
}

#[godot_api]
impl INode for OutlineCompositor {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::POST_ENTER_TREE => self.start(),
            NodeNotification::EXTENSION_RELOADED if self.base().is_inside_tree() => self.start(),
            NodeNotification::EXIT_TREE => {
                self.before_frames = None;
                self.stop();
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        if self.view_mode == Self::VIEW_OVERLAY
            && (name == "pixel_scale" || name == "color_cull_mask")
        {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let rival = self.enabled && hosts::is_second(&self.to_gd());
        rival.then(|| hosts::SECOND.into()).into_iter().collect()
    }
}

#[godot_api]
impl OutlineCompositor {
    /// The line covers the shape's own edge pixels.
    #[constant]
    const PLACEMENT_INSIDE: i64 = Placement::Inside as i64;
    /// The line surrounds the shape.
    #[constant]
    const PLACEMENT_OUTSIDE: i64 = Placement::Outside as i64;
    /// Half the line is on each side of the edge. An odd pixel goes inside.
    #[constant]
    const PLACEMENT_CENTERED: i64 = Placement::Centered as i64;
    /// Corners are arcs.
    #[constant]
    const CORNERS_ROUND: i64 = Corners::Round as i64;
    /// Corners are filled out to a square.
    #[constant]
    const CORNERS_SQUARE: i64 = Corners::Square as i64;
    /// Corners are cut off diagonally.
    #[constant]
    const CORNERS_DIAMOND: i64 = Corners::Diamond as i64;
    /// The game's viewport draws the scene, and the lines are laid over it.
    #[constant]
    const VIEW_OVERLAY: i64 = 0;
    /// A colour viewport and an ID viewport draw the scene, and are composited into the game's.
    #[constant]
    const VIEW_TWO_VIEWPORTS: i64 = 1;

    /// The picture with its lines: that of the colour viewport in two-viewport mode, and that of the
    /// game's viewport otherwise. It is `null` outside the tree.
    #[func]
    fn get_color_texture(&mut self) -> Option<Gd<Texture2D>> {
        let viewport = match self.view_mode {
            Self::VIEW_OVERLAY => self.base().get_viewport()?,
            _ => self.views()?.color.upcast(),
        };
        viewport.get_texture().map(Gd::upcast)
    }

    /// The ID view, or `null` outside the tree. Read it in a shader with `keyline_unpack_id` from
    /// `res://addons/keyline/shaders/outline/codec.gdshaderinc`.
    #[func]
    fn get_id_texture(&mut self) -> Option<Gd<Texture2D>> {
        let mut texture = self.views()?.ids.get_texture()?;
        texture.set_meta(ID_TEXTURE, &true.to_variant());
        Some(texture.upcast())
    }

    /// Registers a mesh, MultiMesh or particle system that is drawn through the [RenderingServer]
    /// with no node, so that it hides outlines. Returns a handle, or 0 if `base` is empty. Call
    /// [method remove_geometry] before freeing `base`.
    #[func]
    fn add_geometry(&mut self, base: Rid, transform: Transform3D) -> i64 {
        if base.is_invalid() {
            godot_error!("OutlineCompositor.add_geometry: the RID is empty.");
            return 0;
        }
        self.last_handle += 1;
        let (material, target) = (None, None);
        self.loose.insert(
            self.last_handle,
            Loose {
                base,
                transform,
                material,
                target,
            },
        );
        request_frame();
        self.last_handle
    }

    /// Moves geometry from [method add_geometry].
    #[func]
    fn set_geometry_transform(&mut self, handle: i64, transform: Transform3D) {
        self.edit_geometry(handle, |loose| loose.transform = transform);
    }

    /// Tells which material shapes geometry from [method add_geometry], such as a cut-out.
    #[func]
    fn set_geometry_material(&mut self, handle: i64, material: Option<Gd<Material>>) {
        self.edit_geometry(handle, |loose| loose.material = material);
    }

    /// Outlines geometry from [method add_geometry] as a part of `target`. With `null` it only
    /// hides outlines again.
    #[func]
    fn set_geometry_target(&mut self, handle: i64, target: Option<Gd<OutlineTarget3D>>) {
        self.edit_geometry(handle, |loose| {
            loose.target = target.map(|target| target.instance_id())
        });
    }

    /// Forgets geometry from [method add_geometry].
    #[func]
    fn remove_geometry(&mut self, handle: i64) {
        self.edit_geometry(handle, |_| {});
        self.loose.remove(&handle);
    }

    /// Sets [member enabled].
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        assign(&mut self.enabled, enabled);
        if !enabled {
            self.stop();
        }
        self.base_mut().update_configuration_warnings();
    }

    /// Sets [member view_mode].
    #[func]
    fn set_view_mode(&mut self, mode: i64) {
        assign_constant(
            &mut self.view_mode,
            mode,
            Self::VIEW_TWO_VIEWPORTS,
            "OutlineCompositor.view_mode",
        );
        self.base_mut().notify_property_list_changed();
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

    /// Sets [member outline_placement].
    #[func]
    fn set_outline_placement(&mut self, placement: i64) {
        assign_constant(
            &mut self.outline_placement,
            placement,
            Self::PLACEMENT_CENTERED,
            "OutlineCompositor.outline_placement",
        );
    }

    /// Sets [member outline_corners].
    #[func]
    fn set_outline_corners(&mut self, corners: i64) {
        assign_constant(
            &mut self.outline_corners,
            corners,
            Self::CORNERS_DIAMOND,
            "OutlineCompositor.outline_corners",
        );
    }

    /// Sets [member outline_smooth].
    #[func]
    fn set_outline_smooth(&mut self, smooth: bool) {
        assign(&mut self.outline_smooth, smooth);
    }

    /// Sets [member outline_cull_mask].
    #[func]
    fn set_outline_cull_mask(&mut self, layers: i64) {
        assign(&mut self.outline_cull_mask, layers);
    }

    /// Sets [member occluder_cull_mask].
    #[func]
    fn set_occluder_cull_mask(&mut self, layers: i64) {
        assign(&mut self.occluder_cull_mask, layers);
    }

    /// Sets [member color_cull_mask].
    #[func]
    fn set_color_cull_mask(&mut self, layers: i64) {
        assign(&mut self.color_cull_mask, layers);
    }

    /// Sets [member alpha_threshold].
    #[func]
    fn set_alpha_threshold(&mut self, alpha: f32) {
        assign(&mut self.alpha_threshold, bounded(alpha, 0.0, 1.0));
    }

    /// Sets [member pixel_scale].
    #[func]
    fn set_pixel_scale(&mut self, scale: i64) {
        assign(&mut self.pixel_scale, scale.clamp(1, MAX_PIXEL_SCALE));
    }

    /// Sets [member debug_view].
    #[func]
    fn set_debug_view(&mut self, on: bool) {
        assign(&mut self.debug_view, on);
    }
}

impl OutlineCompositor {
    fn start(&mut self) {
        self.views();
        self.base_mut().add_to_group(hosts::GROUP);
        let id = self.base().instance_id();
        let before_frame = move |_: &[&Variant]| {
            if let Ok(compositor) = Gd::try_from_instance_id(id) {
                Self::prepare_frame(compositor);
            }
        };
        self.before_frames = Some(Connection::new(
            &RenderingServer::singleton(),
            "frame_pre_draw",
            before_frame,
        ));
        request_frame();
    }

    fn stop(&mut self) {
        let rigs = self.rigs.take();
        let _reentrant = self.base_mut();
        drop(rigs);
    }

    fn prepare_frame(mut this: Gd<Self>) {
        let mut node = this.bind_mut();
        let (true, Some(views)) = (node.enabled, node.views()) else {
            return;
        };
        let (settings, loose) = (node.settings(), node.loose.clone());
        let mut rigs = node.rigs.take().unwrap_or_default();
        drop(node);
        rigs.update(&this, &views, settings, &loose);
        if this.is_instance_valid() && this.is_inside_tree() && this.bind().enabled {
            this.bind_mut().rigs = Some(rigs);
        }
    }

    pub(super) fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Whether geometry with no node has this target.
    pub(super) fn draws_loose(&self, target: InstanceId) -> bool {
        self.loose
            .values()
            .any(|loose| loose.target == Some(target))
    }

    fn settings(&self) -> Settings {
        Settings {
            two_viewports: (self.view_mode == Self::VIEW_TWO_VIEWPORTS)
                .then_some(self.pixel_scale as i32),
            color_layers: self.color_cull_mask as u32,
            outline_layers: self.outline_cull_mask as u32,
            occluder_layers: self.occluder_cull_mask as u32,
            style: Style {
                color: rgba(self.outline_color),
                width: self.outline_width,
                ..Style::default()
            },
            placement: Placement::from_constant(self.outline_placement as i32)
                .unwrap_or(Placement::Outside),
            corners: Corners::from_constant(self.outline_corners as i32).unwrap_or(Corners::Round),
            smooth: self.outline_smooth,
            alpha_threshold: self.alpha_threshold,
            debug_view: self.debug_view,
        }
    }

    /// Its two viewports: internal children with no owner, which are neither saved nor duplicated.
    fn views(&mut self) -> Option<ViewNodes> {
        if !self.base().is_inside_tree() {
            return None;
        }
        let intact =
            |views: &ViewNodes| views.color.is_instance_valid() && views.ids.is_instance_valid();
        if !self.views.as_ref().is_some_and(intact) {
            self.stop();
            let (color, ids) = (self.view("ColorView", false), self.view("IdView", true));
            self.views = Some(ViewNodes { color, ids });
        }
        self.views.clone()
    }

    fn view(&mut self, name: &str, half_float: bool) -> Gd<SubViewport> {
        // The children outlive a hot reload.
        self.base().try_get_node_as(name).unwrap_or_else(|| {
            let mut view = SubViewport::new_alloc();
            view.set_name(name);
            view.set_size(Vector2i::splat(2));
            view.set_use_hdr_2d(half_float);
            view.set_update_mode(UpdateMode::DISABLED);
            view.set_disable_input(true);
            self.base_mut()
                .add_child_ex(&view)
                .internal(InternalMode::FRONT)
                .done();
            view
        })
    }

    fn edit_geometry(&mut self, handle: i64, edit: impl FnOnce(&mut Loose)) {
        match self.loose.get_mut(&handle) {
            Some(loose) => edit(loose),
            None => godot_error!("OutlineCompositor: {handle} is not a handle from add_geometry."),
        }
        request_frame();
    }
}
