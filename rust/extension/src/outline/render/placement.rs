//! Puts canvas passes just over a viewport's 3D picture and under its 2D, in real pixels.

use godot::classes::environment::BgMode;
use godot::classes::{CanvasLayer, RenderingServer, Viewport, World3D};
use godot::prelude::*;
use keyline_core::outline::stacking::{Place, Stacking};

use crate::engine::offscreen::CanvasPass;
use crate::engine::rid::OwnedRid;
use crate::scene3d::tree::{Changes, NodesOf};

/// A canvas visibility layer that a viewport shows for us when it would show none.
const SPARE_LAYER: u32 = 1 << 31;

pub struct Placement {
    viewport: Gd<Viewport>,
    /// A canvas that ends a Canvas background, while there is one.
    empty: Option<OwnedRid>,
    canvas_layers: NodesOf<CanvasLayer>,
    stacking: Stacking,
    transform: Transform2D,
}

impl Placement {
    pub fn new(viewport: Gd<Viewport>) -> Self {
        Self {
            viewport,
            empty: None,
            canvas_layers: NodesOf::default(),
            stacking: Stacking::LOWEST,
            transform: Transform2D::IDENTITY,
        }
    }

    pub fn follow(&mut self, changes: &Changes) {
        self.canvas_layers.update(changes);
    }

    /// Looks at the viewport, which shows `world`. Its canvas layers are under `root`.
    pub fn update(&mut self, world: &Gd<World3D>, root: &Gd<Node>) {
        let background = canvas_background(world);
        self.stacking = match background {
            Some(max_layer) => Stacking::over_background(&self.canvases(root), max_layer),
            None => Stacking::LOWEST,
        };
        let (mut server, rid) = (
            RenderingServer::singleton(),
            self.viewport.get_viewport_rid(),
        );
        self.empty.take_if(|_| background.is_none());
        if background.is_some() {
            let empty = self.empty.get_or_insert_with(|| {
                let canvas = OwnedRid::new(server.canvas_create());
                server.viewport_attach_canvas(rid, canvas.rid());
                canvas
            });
            let (layer, sublayer) = self.stacking.empty;
            server.viewport_set_canvas_stacking(rid, empty.rid(), layer, sublayer);
        }
        if self.viewport.get_canvas_cull_mask() == 0 {
            server.viewport_set_canvas_cull_mask(rid, SPARE_LAYER);
        }
        let stretch =
            self.viewport.get_stretch_transform() * self.viewport.get_global_canvas_transform();
        if stretch.determinant() != 0.0 {
            self.transform = stretch.affine_inverse();
        }
    }

    /// Passes of a higher `order` lie on top.
    pub fn place(&self, pass: &CanvasPass, order: usize) {
        let (layer, sublayer) = self.stacking.lines;
        pass.place(self.transform, (layer, sublayer + order as i32));
    }

    pub fn viewport(&self) -> Rid {
        self.viewport.get_viewport_rid()
    }

    fn canvases(&mut self, root: &Gd<Node>) -> Vec<Place> {
        let host = Some(self.viewport.clone().upcast::<Node>());
        let is_here = |it: &&Gd<CanvasLayer>| {
            it.get_custom_viewport()
                .or_else(|| it.get_viewport().map(Gd::upcast))
                == host
        };
        let place = |it: &Gd<CanvasLayer>| {
            (
                it.get_layer(),
                it.get_index_ex().include_internal(true).done(),
            )
        };
        self.canvas_layers
            .get(root)
            .filter(is_here)
            .map(place)
            .chain([(0, 0)])
            .collect()
    }
}

impl Drop for Placement {
    fn drop(&mut self) {
        if self.viewport.is_instance_valid() && self.viewport.get_canvas_cull_mask() == 0 {
            RenderingServer::singleton().viewport_set_canvas_cull_mask(self.viewport(), 0);
        }
    }
}

/// The last canvas layer of a Canvas background. Godot takes one only from the world's environment.
pub fn canvas_background(world: &Gd<World3D>) -> Option<i32> {
    let environment = world.get_environment()?;
    (environment.get_background() == BgMode::CANVAS).then(|| environment.get_canvas_max_layer())
}
