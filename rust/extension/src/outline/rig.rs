//! Everything that a compositor keeps for one viewport, and the order of a frame's work.

use godot::classes::{Camera3D, RenderingServer, Viewport, World3D};
use godot::prelude::*;
use keyline_core::outline::styles::StyleTable;

use super::loose::Loose;
use super::render::{
    ColorView, IdViews, Lines, Picture, Placement, Probe, Sampling, View, ViewNode,
};
use super::select::{Selection, Selector, Sight};
use super::settings::Settings;
use super::stand_ins::StandIns;
use crate::engine::version;
use crate::engine::warning::Warning;
use crate::scene3d::camera::{CameraState, camera_of, is_drawing, pixel_size};
use crate::scene3d::tree::TreeWatch;

const NO_CAMERA: &str = "OutlineCompositor: its viewport has no camera, so nothing is outlined. \
    Add a Camera3D and make it current.";
const NO_SIZE: &str = "OutlineCompositor: its viewport has zero size, so nothing is outlined.";
const NOT_EXACT: &str = "OutlineCompositor: this device's ID buffer is not exact, so outlines are \
    off. They need half-float (RGBA16F) viewports.";
const OLD_MOBILE: &str = "OutlineCompositor: the Mobile renderer keeps too few bits for outlines \
    before Godot 4.6, so they are off. Use Godot 4.6 or later, or another renderer.";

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

/// The passes of one layer of outlined things. The lines use the views, so they are freed first.
struct Layer {
    lines: Lines,
    views: IdViews,
}

pub struct Rig {
    pub host: Gd<Viewport>,
    nodes: Option<ViewNodes>,
    // Fields drop in this order, which frees each object before those that it uses.
    layers: Vec<Layer>,
    color: Option<ColorView>,
    placement: Placement,
    stand_ins: StandIns,
    selector: Selector,
    tree: TreeWatch,
    device: Device,
    /// The ID view still shows something, and must be drawn once more to be empty.
    stale: bool,
    order: Vec<Rid>,
    no_camera: Warning,
    no_size: Warning,
}

impl Rig {
    pub fn new(host: Gd<Viewport>, nodes: Option<ViewNodes>) -> Self {
        let (rid, stand_ins) = (host.get_viewport_rid(), StandIns::new());
        let ids = nodes.as_ref().map(|nodes| nodes.ids.clone());
        Self {
            nodes,
            layers: vec![Layer {
                lines: Lines::new(rid),
                views: IdViews::new(rid, stand_ins.scenario(), 0, ids),
            }],
            color: None,
            placement: Placement::new(host.clone()),
            stand_ins,
            selector: Selector::default(),
            tree: TreeWatch::new(&host.get_tree()),
            host,
            device: Device::Untested,
            stale: true,
            order: Vec::new(),
            no_camera: Warning::default(),
            no_size: Warning::default(),
        }
    }

    /// Forgets all that it has learnt of the scene.
    pub fn refresh(&mut self) {
        self.selector.refresh();
    }

    /// Prepares the frame that is about to be drawn, from the geometry under `root`.
    pub fn update(&mut self, root: &Gd<Node>, settings: &Settings, loose: &[Loose]) {
        let changes = self.tree.take();
        self.selector.follow(&changes);
        self.placement.follow(&changes);
        if !is_drawing(&self.host) {
            return;
        }
        let camera = camera_of(&self.host);
        let blind = self.no_camera.raise_if(camera.is_none(), NO_CAMERA);
        // Godot makes any smaller viewport two pixels wide.
        let empty =
            (self.no_size).raise_if(!blind && pixel_size(&self.host).min_element() <= 2, NO_SIZE);
        match camera
            .zip(self.host.find_world_3d())
            .filter(|_| !empty && !self.host.is_3d_disabled())
        {
            Some((camera, world)) => self.draw(&camera, &world, root, settings, loose),
            None => {
                self.color = None;
                self.stop_from(0);
            }
        }
        self.stand_ins.end_frame();

        let views = self.layers.iter().flat_map(|layer| layer.views.viewports());
        let searches = self.layers.iter().flat_map(|layer| layer.lines.viewports());
        let color = self.color.as_ref().map(|color| color.view.rid);
        let order: Vec<Rid> = views.chain(searches).chain(color).collect();
        if order != self.order {
            order.iter().copied().for_each(View::draw_last);
            self.order = order;
        }
    }

    fn draw(
        &mut self,
        camera: &Gd<Camera3D>,
        world: &Gd<World3D>,
        root: &Gd<Node>,
        settings: &Settings,
        loose: &[Loose],
    ) {
        self.color.take_if(|color| color.world != *world);
        self.placement.update(world, root);
        let screen = pixel_size(&self.host);
        let state = CameraState::new(camera, screen, settings.two_viewports.unwrap_or(1));
        match (settings.two_viewports, &self.nodes) {
            (Some(scale), Some(nodes)) => {
                let make = || ColorView::new(self.host.clone(), nodes.color.clone(), world.clone());
                let color = self.color.get_or_insert_with(make);
                let picture = color.update(camera, &state, screen, scale, settings.color_layers);
                self.placement.place(picture, 0);
            }
            _ => self.color = None,
        }
        if !self.may_be_exact() {
            return self.stop_from(0);
        }

        let sight = Sight {
            root,
            world,
            camera: &state,
            lens: state.lens(),
            settings,
            loose,
        };
        let selection = self.selector.select(&sight);
        let lod_threshold = self.host.get_mesh_lod_threshold();
        (self.stand_ins).draw(
            &selection.drawn,
            &sight.lens,
            lod_threshold,
            settings.alpha_threshold,
        );
        let is_wanted = !selection.shapes.is_empty() || settings.debug_view;
        let was_wanted = std::mem::replace(&mut self.stale, is_wanted);
        if is_wanted {
            return self.draw_layers(&selection, &state, settings);
        }
        self.stop_from(1);
        self.layers[0].lines.stop();
        let sampling = Sampling::of(&self.host);
        (self.layers[0].views).update(&state, sampling, [was_wanted, false, false, false]);
    }

    fn draw_layers(&mut self, selection: &Selection, state: &CameraState, settings: &Settings) {
        // Compatibility keeps an HDR canvas in sRGB.
        let linear = self.host.is_using_hdr_2d()
            && RenderingServer::singleton().get_current_rendering_method() != "gl_compatibility";
        let (host, sampling) = (self.host.get_viewport_rid(), Sampling::of(&self.host));
        let placement = (self.color.as_ref()).map_or(&self.placement, |color| &color.placement);
        let count = if settings.debug_view {
            1
        } else {
            selection.layers.len()
        };
        let mut first_view = None;
        for (index, chosen) in selection.layers[..count].iter().enumerate() {
            if index == self.layers.len() {
                self.layers.push(Layer {
                    lines: Lines::new(host),
                    views: IdViews::new(host, self.stand_ins.scenario(), index, None),
                });
            }
            let Layer { lines, views } = &mut self.layers[index];
            let table = StyleTable::new(
                &selection.shapes,
                index,
                settings.placement,
                settings.smooth,
                linear,
            );
            let (needs, has_view) = (table.needs, index == 0 || chosen.has_own_view);
            let normals = needs.has_creases || selection.has_text;
            views.update(
                state,
                sampling,
                [has_view, needs.has_xray, needs.has_regions, normals],
            );
            let mut textures = views.textures();
            first_view = first_view.or(textures[0]);
            if !has_view {
                textures[0] = first_view;
            }
            let picture = Picture {
                viewport: placement.viewport(),
                size: state.size,
                textures,
                coverage: &chosen.coverage,
                has_text: selection.has_text,
            };
            placement.place(lines.update(&picture, table, settings), index);
        }
        self.stop_from(count);
    }

    fn stop_from(&mut self, layer: usize) {
        for Layer { lines, views } in self.layers.iter_mut().skip(layer) {
            lines.stop();
            views.stop();
        }
    }

    /// Tests the device over the first two frames.
    fn may_be_exact(&mut self) -> bool {
        match &self.device {
            Device::Untested => {
                let half_float = self
                    .nodes
                    .as_ref()
                    .is_none_or(|nodes| nodes.ids.node.is_using_hdr_2d());
                self.device = Device::Testing(Probe::start(half_float).into());
            }
            Device::Testing(probe) if probe.is_exact() => self.device = Device::Exact,
            Device::Testing(_) => {
                let mobile =
                    RenderingServer::singleton().get_current_rendering_method() == "mobile";
                let is_old = mobile && version::is_before(6);
                godot_warn!("{}", if is_old { OLD_MOBILE } else { NOT_EXACT });
                self.device = Device::Inexact;
            }
            Device::Exact | Device::Inexact => {}
        }
        !matches!(self.device, Device::Inexact)
    }
}
