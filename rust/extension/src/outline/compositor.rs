//! The node that draws a viewport's outlines.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::viewport::Scaling3DMode;
use godot::classes::{Engine, Material, SubViewport, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use keyline_core::outline::pen::{MAX_WIDTH, Pen};
use keyline_core::style::{Corners, Placement, Style};

use super::hosts::{GROUP, Rigs};
use super::pixel_snap::{NOT_ORTHOGONAL, has_perspective};
use super::rig::ViewNodes;
use super::server_geometry::ServerGeometry;
use super::settings::{Ink, Outline, Settings};
use super::target::{ALL_VIEWS, OutlineTarget3D};
use crate::engine::frame::{self, BeforeDraw, Phase};
use crate::engine::offscreen::ViewNode;
use crate::engine::property::{assign, choose, clamp, recheck, relist};
use crate::engine::warning::Warning;
use crate::scene3d::materials::DRAWN_BY_STAND_INS;
use crate::style::{OutlineStyle, StyleSlot, rgba, spare_of};

const SECOND: &str = "OutlineCompositor: there are two compositors in this viewport, and only the \
    first one draws. Remove or disable one.";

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

    /// The look of the lines on [member outline_cull_mask], in place of the properties below. Targets
    /// with no style of their own take its placement, corners and smoothing.
    #[export_group(name = "Outline", prefix = "outline_")]
    #[export]
    #[var(set)]
    outline_style: Option<Gd<OutlineStyle>>,
    #[var(get = _get_spare_style, set = _set_spare_style, usage_flags = [STORAGE, INTERNAL])]
    _spare_style: PhantomVar<VarArray>,

    /// Fades the lines on [member outline_cull_mask], with their glow and fill.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    outline_opacity: f32,

    /// Multiplies the lines on [member outline_cull_mask], their glow and their fill, with or without
    /// a style.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    outline_modulate: Color,

    /// The colour of the lines on [member outline_cull_mask]. Targets have their own.
    #[export]
    #[var(set)]
    #[init(val = Color::BLACK)]
    outline_color: Color,

    /// The width of the lines on [member outline_cull_mask], in rendered pixels, up to 64.
    #[export(range = (0.0, 64.0, 0.1, suffix = "px"))]
    #[var(set)]
    #[init(val = 1.0)]
    outline_width: f32,

    /// The side of the edge that lines lie on, those of targets with no style too.
    #[export(enum = (Inside, Outside, Centered))]
    #[var(set)]
    #[init(val = Self::PLACEMENT_OUTSIDE)]
    outline_placement: i64,

    /// The shape of those lines' corners.
    #[export(enum = (Round, Square, Diamond))]
    #[var(set)]
    outline_corners: i64,

    /// Anti-aliases both edges of those lines.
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

    /// Whether lines lie over the finished picture, or in the scene at their shape's depth, where fog,
    /// glass, glow, depth of field and tonemapping act on them. X-ray lines always lie on top.
    #[export(enum = (Screen, Scene))]
    #[var(set)]
    draw_stage: i64,

    /// How finely smooth lines follow their shapes. High draws the ids once more, at twice the size.
    #[export(enum = (Normal, High))]
    #[var(set)]
    smooth_quality: i64,

    /// It draws only the targets whose [member OutlineTarget3D.view_mask] shares a bit with this. Give
    /// each split-screen player a bit.
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = ALL_VIEWS)]
    view_mask: i64,

    /// In two-viewport mode, renders at 1/n size and scales up unfiltered. Up to 64.
    #[export(range = (1.0, 16.0, 1.0, or_greater, suffix = "x"))]
    #[var(set)]
    #[init(val = 1)]
    pixel_scale: i64,

    /// In two-viewport mode with an orthographic camera, the art keeps its pixels in a pan, and the
    /// picture glides by screen pixels. The camera is not moved, and picking needs no conversion.
    #[export]
    #[var(set)]
    pixel_snap: bool,

    /// In two-viewport mode, the render layers that the colour view draws, within the camera's own.
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = ALL_LAYERS)]
    color_cull_mask: i64,

    /// Shows each id in a false colour, in place of the picture.
    #[export]
    #[var(set)]
    debug_view: bool,

    server_geometry: BTreeMap<i64, ServerGeometry>,
    last_handle: i64,
    /// Held while it is in the tree. Setters only store, since they may run on any thread.
    before_draw: Option<BeforeDraw>,
    /// Out of the node while a frame is prepared, since that can run users' signal handlers.
    #[init(val = Some(Rigs::default()))]
    rigs: Option<Rigs>,
    views: Option<ViewNodes>,
    slot: StyleSlot,
    wants_refresh: bool,
    wants_warm_up: bool,
    /// The tree's current scene, when that was last warmed up for.
    scene: Option<InstanceId>,
    shares_ids: bool,
    was_second: bool,
    snapped_in_vain: bool,
    second: Warning,
    base: Base<Node>,
}

#[godot_api]
impl INode for OutlineCompositor {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::POST_ENTER_TREE => self.start(),
            NodeNotification::EXTENSION_RELOADED if self.base().is_inside_tree() => self.start(),
            NodeNotification::EXIT_TREE => {
                self.before_draw = None;
                self.stop();
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.slot.validate(&self.base(), property);
        let name = property.property_name.to_string();
        let of_two_viewports = ["pixel_scale", "pixel_snap", "color_cull_mask"].contains(&&*name);
        let is_look = [
            "outline_color",
            "outline_width",
            "outline_placement",
            "outline_corners",
            "outline_smooth",
        ]
        .contains(&&*name);
        if (of_two_viewports && self.view_mode == Self::VIEW_OVERLAY)
            || (is_look && self.outline_style.is_some())
        {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let rival = self.enabled && self.is_second();
        [(rival, SECOND), (self.snaps_in_vain(), NOT_ORTHOGONAL)]
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, text)| text.into())
            .collect()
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
    /// Lines are drawn over the finished 3D picture.
    #[constant]
    const STAGE_SCREEN: i64 = 0;
    /// Lines are drawn in the scene, at the depth of their shape.
    #[constant]
    pub const STAGE_SCENE: i64 = 1;
    /// Smooth lines are worked out from the stairs that edges leave on screen.
    #[constant]
    const QUALITY_NORMAL: i64 = 0;
    /// They also use a view of twice the size, which helps most on steep and curved edges.
    #[constant]
    const QUALITY_HIGH: i64 = 1;

    /// The picture with its lines: that of the colour viewport in two-viewport mode, and that of the
    /// game's viewport otherwise. It is `null` outside the tree.
    #[func]
    fn get_color_texture(&mut self) -> Option<Gd<Texture2D>> {
        let viewport = match self.view_mode {
            Self::VIEW_OVERLAY => self.base().get_viewport()?,
            _ => self.views()?.color.node.upcast(),
        };
        viewport.get_texture().map(Gd::upcast)
    }

    /// The ID view, or `null` outside the tree. Read it in a shader with `keyline_unpack_id` from
    /// `res://addons/keyline/shaders/outline/codec.gdshaderinc`.
    #[func]
    fn get_id_texture(&mut self) -> Option<Gd<Texture2D>> {
        let mut texture = self.views()?.ids.node.get_texture()?;
        redraw_if(assign(&mut self.shares_ids, true));
        texture.set_meta(DRAWN_BY_STAND_INS, &true.to_variant());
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
        let (handle, material, mark) = (self.last_handle, None, None);
        self.server_geometry.insert(
            handle,
            ServerGeometry {
                handle,
                base,
                transform,
                material,
                mark,
            },
        );
        frame::request();
        self.last_handle
    }

    /// Moves geometry from [method add_geometry].
    #[func]
    fn set_geometry_transform(&mut self, handle: i64, transform: Transform3D) {
        self.edit_geometry(handle, |geometry| geometry.transform = transform);
    }

    /// Tells which material shapes geometry from [method add_geometry], such as a cut-out.
    #[func]
    fn set_geometry_material(&mut self, handle: i64, material: Option<Gd<Material>>) {
        self.edit_geometry(handle, |geometry| geometry.material = material);
    }

    /// Outlines geometry from [method add_geometry] as a part of `target`. With `null` it only
    /// hides outlines again.
    #[func]
    fn set_geometry_target(&mut self, handle: i64, target: Option<Gd<OutlineTarget3D>>) {
        self.edit_geometry(handle, |geometry| {
            geometry.mark = target.map(|target| target.bind().mark())
        });
    }

    /// Forgets geometry from [method add_geometry].
    #[func]
    fn remove_geometry(&mut self, handle: i64) {
        self.edit_geometry(handle, |_| {});
        self.server_geometry.remove(&handle);
    }

    /// Reads the scene afresh for the next frame. Call it after editing a mesh straight on the
    /// [RenderingServer], which Godot does not report. Edits through nodes and resources need no call.
    #[func]
    fn refresh(&mut self) {
        redraw_if(assign(&mut self.wants_refresh, true));
    }

    /// Compiles, with the coming frame, the shaders that the scene's targets would compile when first
    /// shown, whether they are on or off. It does this by itself when it enters the tree and when the
    /// current scene changes. Call it after adding a level in another way, behind the loading screen.
    #[func]
    fn warm_up(&mut self) {
        redraw_if(assign(&mut self.wants_warm_up, true));
    }

    /// Sets [member outline_style].
    #[func]
    fn set_outline_style(&mut self, style: Option<Gd<OutlineStyle>>) {
        self.slot.set(style.as_ref());
        if assign(&mut self.outline_style, style) {
            frame::request();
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
        redraw_if(clamp(&mut self.outline_opacity, opacity, 0.0..=1.0));
    }

    /// Sets [member draw_stage].
    #[func]
    fn set_draw_stage(&mut self, stage: i64) {
        let name = "OutlineCompositor.draw_stage";
        redraw_if(choose(&mut self.draw_stage, stage, Self::STAGE_SCENE, name));
    }

    /// Sets [member smooth_quality].
    #[func]
    fn set_smooth_quality(&mut self, quality: i64) {
        let name = "OutlineCompositor.smooth_quality";
        redraw_if(choose(
            &mut self.smooth_quality,
            quality,
            Self::QUALITY_HIGH,
            name,
        ));
    }

    /// Sets [member view_mask].
    #[func]
    fn set_view_mask(&mut self, mask: i64) {
        redraw_if(assign(&mut self.view_mask, mask));
    }

    /// Sets [member enabled].
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        redraw_if(assign(&mut self.enabled, enabled));
        recheck(&mut self.base_mut());
    }

    /// Sets [member view_mode].
    #[func]
    fn set_view_mode(&mut self, mode: i64) {
        if choose(
            &mut self.view_mode,
            mode,
            Self::VIEW_TWO_VIEWPORTS,
            "OutlineCompositor.view_mode",
        ) {
            frame::request();
            relist(&mut self.base_mut());
        }
    }

    /// Sets [member outline_modulate].
    #[func]
    fn set_outline_modulate(&mut self, value: Color) {
        redraw_if(assign(&mut self.outline_modulate, value));
    }

    /// Sets [member outline_color].
    #[func]
    fn set_outline_color(&mut self, color: Color) {
        self.edit_own("OutlineCompositor.outline_color", |this| {
            assign(&mut this.outline_color, color)
        });
    }

    /// Sets [member outline_width].
    #[func]
    fn set_outline_width(&mut self, width: f32) {
        self.edit_own("OutlineCompositor.outline_width", |this| {
            clamp(&mut this.outline_width, width, 0.0..=MAX_WIDTH)
        });
    }

    /// Sets [member outline_placement].
    #[func]
    fn set_outline_placement(&mut self, placement: i64) {
        self.edit_own("OutlineCompositor.outline_placement", |this| {
            choose(
                &mut this.outline_placement,
                placement,
                Self::PLACEMENT_CENTERED,
                "OutlineCompositor.outline_placement",
            )
        });
    }

    /// Sets [member outline_corners].
    #[func]
    fn set_outline_corners(&mut self, corners: i64) {
        self.edit_own("OutlineCompositor.outline_corners", |this| {
            choose(
                &mut this.outline_corners,
                corners,
                Self::CORNERS_DIAMOND,
                "OutlineCompositor.outline_corners",
            )
        });
    }

    /// Sets [member outline_smooth].
    #[func]
    fn set_outline_smooth(&mut self, smooth: bool) {
        self.edit_own("OutlineCompositor.outline_smooth", |this| {
            assign(&mut this.outline_smooth, smooth)
        });
    }

    /// Sets [member outline_cull_mask].
    #[func]
    fn set_outline_cull_mask(&mut self, layers: i64) {
        redraw_if(assign(&mut self.outline_cull_mask, layers));
    }

    /// Sets [member occluder_cull_mask].
    #[func]
    fn set_occluder_cull_mask(&mut self, layers: i64) {
        redraw_if(assign(&mut self.occluder_cull_mask, layers));
    }

    /// Sets [member color_cull_mask].
    #[func]
    fn set_color_cull_mask(&mut self, layers: i64) {
        redraw_if(assign(&mut self.color_cull_mask, layers));
    }

    /// Sets [member alpha_threshold].
    #[func]
    fn set_alpha_threshold(&mut self, alpha: f32) {
        redraw_if(clamp(&mut self.alpha_threshold, alpha, 0.0..=1.0));
    }

    /// Sets [member pixel_scale].
    #[func]
    fn set_pixel_scale(&mut self, scale: i64) {
        redraw_if(clamp(&mut self.pixel_scale, scale, 1..=MAX_PIXEL_SCALE));
    }

    /// Sets [member pixel_snap].
    #[func]
    fn set_pixel_snap(&mut self, on: bool) {
        redraw_if(assign(&mut self.pixel_snap, on));
    }

    /// Sets [member debug_view].
    #[func]
    fn set_debug_view(&mut self, on: bool) {
        redraw_if(assign(&mut self.debug_view, on));
    }
}

fn redraw_if(changed: bool) {
    if changed {
        frame::request();
    }
}

impl OutlineCompositor {
    /// For a property that a style replaces. `edit` returns whether it changed.
    fn edit_own(&mut self, property: &str, edit: impl FnOnce(&mut Self) -> bool) {
        let changed = edit(self);
        redraw_if(changed);
        if changed && self.before_draw.is_some() {
            self.slot.note_change(property);
        }
    }

    fn start(&mut self) {
        self.wants_warm_up |= !Engine::singleton().is_editor_hint();
        self.views();
        self.base_mut().add_to_group(GROUP);
        let id = self.base().instance_id();
        self.before_draw = Some(BeforeDraw::new(Phase::Screen, move || {
            if let Ok(compositor) = Gd::try_from_instance_id(id) {
                Self::prepare_frame(compositor);
            }
        }));
        frame::request();
    }

    fn stop(&mut self) {
        self.rigs.as_mut().map(std::mem::take);
        self.views.take_if(|views| !views.are_intact());
        if let Some(mut views) = self.views.clone() {
            let _reentrant = self.base_mut();
            views.resize();
        }
    }

    fn prepare_frame(mut this: Gd<Self>) {
        let mut node = this.bind_mut();
        // A script that forces a frame in the middle of this finds no rigs.
        let (Some(mut views), Some(mut rigs)) = (node.views(), node.rigs.take()) else {
            return;
        };
        let (draws, settings) = (node.is_first_of_its_viewport(), node.settings());
        let in_vain = node.snaps_in_vain();
        if assign(&mut node.snapped_in_vain, in_vain) {
            recheck(&mut node.base_mut());
        }
        let server_geometry: Vec<_> = node.server_geometry.values().cloned().collect();
        let wants_refresh = std::mem::take(&mut node.wants_refresh);
        let scene = node
            .base()
            .get_tree()
            .get_current_scene()
            .map(|it| it.instance_id());
        node.wants_warm_up |= assign(&mut node.scene, scene) && scene.is_some();
        let warms_up = draws && std::mem::take(&mut node.wants_warm_up);
        drop(node);
        if wants_refresh {
            rigs.refresh();
        }
        match draws {
            true => rigs.update(
                &this.clone().upcast(),
                &views,
                settings,
                &server_geometry,
                warms_up,
            ),
            false => rigs = Rigs::default(),
        }
        views.resize();
        if this.is_instance_valid() {
            let rigs = if this.is_inside_tree() {
                rigs
            } else {
                Rigs::default()
            };
            this.bind_mut().rigs = Some(rigs);
        }
    }

    /// Whether it is on and has no rival. It warns of one.
    fn is_first_of_its_viewport(&mut self) -> bool {
        let second = self.enabled && self.is_second();
        if assign(&mut self.was_second, second) {
            recheck(&mut self.base_mut());
        }
        // The editor shows configuration warnings instead.
        self.second
            .raise_if(second && !Engine::singleton().is_editor_hint(), SECOND);
        self.enabled && !second
    }

    fn snaps_in_vain(&self) -> bool {
        (self.enabled && self.pixel_snap && self.view_mode == Self::VIEW_TWO_VIEWPORTS)
            && (self.base().get_viewport()).is_some_and(|it| has_perspective(&it))
    }

    /// Whether an earlier compositor serves its viewport.
    fn is_second(&self) -> bool {
        let this = self.base();
        let all = this
            .get_tree_or_null()
            .map(|tree| tree.get_nodes_in_group(GROUP))
            .unwrap_or_default();
        let earlier = all
            .iter_shared()
            .take_while(|other| other.instance_id() != this.instance_id());
        (earlier.filter_map(|other| other.try_cast::<Self>().ok()))
            .any(|other| other.get_viewport() == this.get_viewport() && other.bind().enabled)
    }

    fn settings(&self) -> Settings {
        let style = Style {
            color: rgba(self.outline_color),
            width: self.outline_width,
            placement: Placement::from_constant(self.outline_placement as i32)
                .unwrap_or(Placement::Outside),
            corners: Corners::from_constant(self.outline_corners as i32).unwrap_or(Corners::Round),
            smooth: self.outline_smooth,
            opacity: self.outline_opacity,
            modulate: rgba(self.outline_modulate),
            ..Style::default()
        };
        let pen = Pen {
            style,
            ..Pen::default()
        };
        Settings {
            two_viewports: (self.view_mode == Self::VIEW_TWO_VIEWPORTS)
                .then_some(self.pixel_scale as i32),
            pixel_snap: self.pixel_snap,
            color_layers: self.color_cull_mask as u32,
            outline_layers: self.outline_cull_mask as u32,
            occluder_layers: self.occluder_cull_mask as u32,
            outline: Arc::new(Outline {
                ink: Ink::new(pen, &self.slot),
                view_mask: u32::MAX,
                ..Outline::default()
            }),
            style: self.slot.source(style).resolve().style,
            view_mask: self.view_mask as u32,
            in_scene: self.draw_stage == Self::STAGE_SCENE,
            high_quality: self.smooth_quality == Self::QUALITY_HIGH,
            alpha_threshold: self.alpha_threshold,
            debug_view: self.debug_view,
            shares_ids: self.shares_ids,
        }
    }

    /// Its two viewports: internal children with no owner, which are neither saved nor duplicated.
    fn views(&mut self) -> Option<ViewNodes> {
        if !self.base().is_inside_tree() {
            return None;
        }
        if !self.views.as_ref().is_some_and(ViewNodes::are_intact) {
            self.stop();
            let (color, ids) = (self.view("ColorView", false), self.view("IdView", true));
            self.views = Some(ViewNodes { color, ids });
        }
        self.views.clone()
    }

    fn view(&mut self, name: &str, half_float: bool) -> ViewNode {
        // The children outlive a hot reload.
        ViewNode::new(self.base().try_get_node_as(name).unwrap_or_else(|| {
            let mut view = SubViewport::new_alloc();
            view.set_name(name);
            view.set_size(Vector2i::splat(2));
            view.set_use_hdr_2d(half_float);
            // A new viewport takes these from the project's settings.
            view.set_scaling_3d_mode(Scaling3DMode::BILINEAR);
            view.set_scaling_3d_scale(1.0);
            view.set_update_mode(UpdateMode::DISABLED);
            view.set_disable_input(true);
            self.base_mut()
                .add_child_ex(&view)
                .internal(InternalMode::FRONT)
                .done();
            view
        }))
    }

    fn edit_geometry(&mut self, handle: i64, edit: impl FnOnce(&mut ServerGeometry)) {
        match self.server_geometry.get_mut(&handle) {
            Some(geometry) => edit(geometry),
            None => godot_error!("OutlineCompositor: {handle} is not a handle from add_geometry."),
        }
        frame::request();
    }
}
