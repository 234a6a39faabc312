//! Everything that a compositor keeps for one viewport, and the order of a frame's work.

use godot::classes::{Camera3D, Viewport, World3D};
use godot::prelude::*;
use keyline_core::outline::patches::Room;

use super::layers::{Frame, Layers};
use super::pixel_snap::{Framing, PixelSnap};
use super::render::{ColorView, Placement, Probe};
use super::select::{Selector, Sight};
use super::server_geometry::ServerGeometry;
use super::settings::Settings;
use super::stand_ins::StandIns;
use crate::engine::frame::Reminder;
use crate::engine::offscreen::{Offscreen, ViewNode};
use crate::engine::warning::Warning;
use crate::scene3d::camera::{camera_of, is_drawing, is_hdr, nearest_scale, pixel_size};
use crate::scene3d::tree::{TreeWatch, in_tree};
use crate::style::screen_unit;

const NO_CAMERA: &str = "OutlineCompositor: its viewport has no camera, so nothing is outlined. \
    Add a Camera3D and make it current.";
const NO_SIZE: &str = "OutlineCompositor: its viewport has zero size, so nothing is outlined.";
const XR: &str = "OutlineCompositor: its viewport draws for XR, which outlines do not support, so \
    nothing is outlined in it.";
const NOT_EXACT: &str = "OutlineCompositor: this device's ID buffer is not exact, so outlines are \
    off. They need half-float (RGBA16F) viewports.";

/// The compositor's two children.
#[derive(Clone)]
pub struct ViewNodes {
    pub color: ViewNode,
    pub ids: ViewNode,
}

impl ViewNodes {
    pub fn are_intact(&self) -> bool {
        self.color.node.is_instance_valid() && self.ids.node.is_instance_valid()
    }

    /// See [`ViewNode::resize`].
    pub fn resize(&mut self) {
        self.color.resize();
        self.ids.resize();
    }
}

enum Device {
    Untested,
    Testing(Box<Probe>),
    Exact,
    Inexact,
}

pub struct Rig {
    pub host: Gd<Viewport>,
    nodes: Option<ViewNodes>,
    // Fields drop in this order, which frees each object before those that it uses.
    layers: Layers,
    color: Option<ColorView>,
    placement: Placement,
    stand_ins: StandIns,
    selector: Selector,
    tree: TreeWatch,
    snap: PixelSnap,
    device: Device,
    order: Vec<Rid>,
    /// A warm-up waits for a frame that has a camera.
    wants_warm_up: bool,
    had_lines: bool,
    reminder: Reminder,
    no_camera: Warning,
    no_size: Warning,
    is_xr: Warning,
}

impl Rig {
    pub fn new(host: Gd<Viewport>, nodes: Option<ViewNodes>) -> Self {
        let (rid, stand_ins) = (host.get_viewport_rid(), StandIns::new());
        let ids = nodes.as_ref().map(|nodes| nodes.ids.clone());
        Self {
            nodes,
            layers: Layers::new(rid, stand_ins.scenario(), ids),
            color: None,
            placement: Placement::new(host.clone()),
            stand_ins,
            selector: Selector::default(),
            tree: TreeWatch::new(&host.get_tree()),
            reminder: Reminder::new(&host.get_tree()),
            host,
            wants_warm_up: false,
            had_lines: false,
            snap: PixelSnap::default(),
            device: Device::Untested,
            order: Vec::new(),
            no_camera: Warning::default(),
            no_size: Warning::default(),
            is_xr: Warning::default(),
        }
    }

    /// Forgets all that it has learnt of the scene.
    pub fn refresh(&mut self) {
        self.selector.refresh();
    }

    /// Prepares the frame that is about to be drawn, from the geometry under `root`.
    pub fn update(
        &mut self,
        root: &Gd<Node>,
        settings: &Settings,
        server_geometry: &[ServerGeometry],
        warms_up: bool,
    ) {
        let changes = self.tree.take();
        self.selector.follow(&changes);
        self.placement.follow(&changes);
        // A new viewport draws after ours, which may show its texture.
        if (changes.added.iter()).any(|id| in_tree::<Viewport>(*id).is_some()) {
            self.order.clear();
        }
        self.wants_warm_up |= warms_up;
        if !is_drawing(&self.host) {
            return self.layers.rest();
        }
        let is_xr = self
            .is_xr
            .raise_if(self.host.get("use_xr").booleanize(), XR);
        let camera = camera_of(&self.host).filter(|_| !is_xr);
        let blind = is_xr || self.no_camera.raise_if(camera.is_none(), NO_CAMERA);
        // Godot makes any smaller viewport two pixels wide.
        let empty =
            (self.no_size).raise_if(!blind && pixel_size(&self.host).min_element() <= 2, NO_SIZE);
        match camera
            .zip(self.host.find_world_3d())
            .filter(|_| !empty && !self.host.is_3d_disabled())
        {
            Some((camera, world)) => self.draw(&camera, &world, root, settings, server_geometry),
            None => {
                self.color = None;
                self.layers.set_stage(None);
                self.layers.rest();
            }
        }
        self.stand_ins.end_frame();

        let color = self.color.as_ref().map(|color| color.view.rid);
        let order: Vec<Rid> = self.layers.viewports().chain(color).collect();
        if order != self.order {
            order.iter().copied().for_each(Offscreen::draw_last);
            self.order = order;
        }
    }

    fn draw(
        &mut self,
        camera: &Gd<Camera3D>,
        world: &Gd<World3D>,
        root: &Gd<Node>,
        settings: &Settings,
        server_geometry: &[ServerGeometry],
    ) {
        self.color.take_if(|color| color.world != *world);
        self.placement.update(world, root);
        let Framing {
            state,
            setback,
            shown,
        } = self.snap.frame(&self.host, camera, settings);
        self.layers
            .set_stage(settings.in_scene.then(|| world.get_scenario()));
        let is_hdr = is_hdr(&self.host);
        let mut layers = state.layers & settings.color_layers;
        if let Some(stage) = &mut self.layers.stage {
            layers = match settings.two_viewports {
                Some(_) => stage.layers.show_to(None, layers),
                None => stage.layers.show_to(Some(camera), state.layers),
            };
        }
        match (settings.two_viewports, &self.nodes) {
            (Some(_), Some(nodes)) => {
                let make = || ColorView::new(self.host.clone(), nodes.color.clone(), world.clone());
                let color = self.color.get_or_insert_with(make);
                let picture = color.update(camera, &state, shown, layers, is_hdr);
                self.placement.place(picture, 0);
            }
            _ => self.color = None,
        }
        if !self.may_be_exact() {
            return self.layers.rest();
        }

        let sight = Sight {
            root,
            world,
            camera: &state,
            lens: state.lens(),
            screen_unit: screen_unit(&self.host) / settings.two_viewports.unwrap_or(1) as f32,
            slack: nearest_scale(&self.host).map_or(0.0, f32::recip),
            settings,
            server_geometry,
        };
        let warms_up = std::mem::take(&mut self.wants_warm_up);
        let selection = self.selector.select(&sight, warms_up);
        // Views give their memory back only in a frame.
        let has_lines = !selection.shapes.is_empty();
        if std::mem::replace(&mut self.had_lines, has_lines) || has_lines {
            self.reminder.set(Room::PATIENCE + 500);
        }
        if !self.host.is_instance_valid() {
            return;
        }
        let lod_threshold = self.host.get_mesh_lod_threshold();
        (self.stand_ins).draw(
            &selection.drawn,
            &sight.lens,
            lod_threshold,
            settings.alpha_threshold,
        );
        if warms_up {
            self.stand_ins.keep_shaders();
        }
        let frame = Frame {
            host: &self.host,
            placement: (self.color.as_ref()).map_or(&self.placement, |color| &color.placement),
            state: &state,
            lens: &sight.lens,
            setback,
            is_hdr,
            camera,
            world,
            settings,
        };
        self.layers.draw(&selection, &frame);
    }

    /// Tests the device over the first two frames.
    fn may_be_exact(&mut self) -> bool {
        match &self.device {
            Device::Untested => {
                let half_float = self
                    .nodes
                    .as_ref()
                    .is_none_or(|nodes| nodes.ids.node.is_using_hdr_2d());
                self.device =
                    Device::Testing(Probe::start(self.host.get_viewport_rid(), half_float).into());
            }
            Device::Testing(probe) => match probe.exact_curves() {
                Some(curves) => {
                    self.wants_warm_up |= self.stand_ins.use_curves(curves);
                    self.device = Device::Exact;
                }
                None => {
                    godot_warn!("{NOT_EXACT}");
                    self.device = Device::Inexact;
                }
            },
            Device::Exact | Device::Inexact => {}
        }
        !matches!(self.device, Device::Inexact)
    }
}
