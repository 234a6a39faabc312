//! Everything that a compositor keeps for one viewport, and the order of a frame's work.

use std::collections::BTreeMap;

use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{Camera3D, RenderingServer, SubViewport, Viewport};
use godot::prelude::*;
use keyline_core::outline::styles::StyleTable;

use super::hosts::camera_of;
use super::proxies::Proxies;
use super::render::{ColorView, IdViews, Lines, Optics, Probe, View, pixel_size};
use super::scene::{Loose, Scene};
use super::select::Selector;
use super::settings::Settings;
use crate::engine::warning::Warning;

const NO_CAMERA: &str = "OutlineCompositor: its viewport has no camera, so nothing is outlined. \
    Add a Camera3D and make it current.";
const NO_SIZE: &str = "OutlineCompositor: its viewport has zero size, so nothing is outlined.";
const NOT_EXACT: &str = "OutlineCompositor: this device's ID buffer is not exact, so outlines are \
    off. They need half-float (RGBA16F) viewports.";

/// The compositor's two children.
#[derive(Clone)]
pub struct ViewNodes {
    pub color: Gd<SubViewport>,
    pub ids: Gd<SubViewport>,
}

enum Device {
    Untested,
    Testing(Probe),
    Exact,
    Inexact,
}

pub struct Rig {
    pub host: Gd<Viewport>,
    nodes: Option<ViewNodes>,
    // Fields drop in this order, which frees each object before those that it uses.
    lines: Lines,
    color: Option<ColorView>,
    views: IdViews,
    proxies: Proxies,
    selector: Selector,
    scene: Option<Scene>,
    device: Device,
    order: Vec<Rid>,
    no_camera: Warning,
    no_size: Warning,
}

impl Rig {
    pub fn new(host: Gd<Viewport>, nodes: Option<ViewNodes>) -> Self {
        let (rid, proxies) = (host.get_viewport_rid(), Proxies::new());
        Self {
            host,
            lines: Lines::new(rid),
            color: None,
            views: IdViews::new(
                rid,
                proxies.scenario(),
                nodes.as_ref().map(|nodes| nodes.ids.clone()),
            ),
            nodes,
            proxies,
            selector: Selector::new(),
            scene: None,
            device: Device::Untested,
            order: Vec::new(),
            no_camera: Warning::default(),
            no_size: Warning::default(),
        }
    }

    /// Prepares the frame that is about to be drawn, from the geometry under `root`.
    pub fn update(&mut self, root: &Gd<Node>, settings: &Settings, loose: &BTreeMap<i64, Loose>) {
        let inner = self.host.clone().try_cast::<SubViewport>();
        if inner.is_ok_and(|host| host.get_update_mode() == UpdateMode::DISABLED) {
            return;
        }
        let camera = camera_of(&self.host);
        let blind = self.no_camera.raise_if(camera.is_none(), NO_CAMERA);
        // Godot makes any smaller viewport two pixels wide.
        let empty = self
            .no_size
            .raise_if(!blind && pixel_size(&self.host).min_element() <= 2, NO_SIZE);
        match camera.filter(|_| !empty && !self.host.is_3d_disabled()) {
            Some(camera) => self.draw(&camera, root, settings, loose),
            None => {
                self.color = None;
                self.views.stop();
                self.lines.stop();
            }
        }
        self.proxies.end_frame();

        let color = self.color.as_ref().map(|color| color.view.rid);
        let order: Vec<Rid> = self
            .views
            .viewports()
            .chain(self.lines.viewports())
            .chain(color)
            .collect();
        if order != self.order {
            order.iter().copied().for_each(View::draw_last);
            self.order = order;
        }
    }

    fn draw(
        &mut self,
        camera: &Gd<Camera3D>,
        root: &Gd<Node>,
        settings: &Settings,
        loose: &BTreeMap<i64, Loose>,
    ) {
        let Some(world) = self.host.find_world_3d() else {
            return;
        };
        self.scene.take_if(|scene| *scene.world() != world);
        self.color.take_if(|color| color.world != world);
        let screen = pixel_size(&self.host);
        let optics = Optics::new(camera, screen, settings.two_viewports.unwrap_or(1));
        match (settings.two_viewports, &self.nodes) {
            (Some(scale), Some(nodes)) => {
                let make = || ColorView::new(self.host.clone(), nodes.color.clone(), world.clone());
                let color = self.color.get_or_insert_with(make);
                color.update(camera, &optics, screen, scale, settings.color_layers);
            }
            _ => self.color = None,
        }
        if !self.may_be_exact() {
            self.views.stop();
            return self.lines.stop();
        }

        let scene = self
            .scene
            .get_or_insert_with(|| Scene::new(root.clone(), world));
        scene.update();
        self.proxies.lod_threshold = self.host.get_mesh_lod_threshold();
        let selection = self
            .selector
            .select(scene, loose, settings, &optics, &mut self.proxies);
        if selection.shapes.is_empty() && !settings.debug_view {
            self.views.update(&optics, None);
            return self.lines.stop();
        }
        // Compatibility keeps an HDR canvas in sRGB.
        let linear = self.host.is_using_hdr_2d()
            && RenderingServer::singleton().get_current_rendering_method() != "gl_compatibility";
        let table = StyleTable::new(
            &selection.shapes,
            settings.placement,
            settings.smooth,
            linear,
        );
        self.views.update(&optics, Some(table.needs));
        let viewport =
            (self.color.as_ref()).map_or(self.host.get_viewport_rid(), |color| color.view.rid);
        let ink = self.lines.update(
            (viewport, optics.size),
            &self.views,
            table,
            &selection.coverage,
            settings,
        );
        if self.color.is_none() {
            ink.lay_over(&self.host);
        }
    }

    /// Tests the device over the first two frames.
    fn may_be_exact(&mut self) -> bool {
        match &self.device {
            Device::Untested => {
                let half_float = self
                    .nodes
                    .as_ref()
                    .is_none_or(|nodes| nodes.ids.is_using_hdr_2d());
                self.device = Device::Testing(Probe::start(half_float));
            }
            Device::Testing(probe) if probe.is_exact() => self.device = Device::Exact,
            Device::Testing(_) => {
                godot_warn!("{NOT_EXACT}");
                self.device = Device::Inexact;
            }
            Device::Exact | Device::Inexact => {}
        }
        !matches!(self.device, Device::Inexact)
    }
}
