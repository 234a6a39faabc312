//! What a frame looks at, and how.

use godot::classes::World3D;
use godot::prelude::*;
use keyline_core::scene3d::lens::Lens;

use crate::outline::server_geometry::ServerGeometry;
use crate::outline::settings::Settings;
use crate::scene3d::camera::CameraState;

pub struct Sight<'a> {
    /// Only nodes under this one count.
    pub root: &'a Gd<Node>,
    pub world: &'a Gd<World3D>,
    pub camera: &'a CameraState,
    pub lens: Lens,
    /// The rendered pixels to one of the project's base resolution.
    pub screen_unit: f32,
    /// How many pixels a shape may reach beyond its footprint, in a picture that is scaled up in blocks.
    pub slack: f32,
    pub settings: &'a Settings,
    pub server_geometry: &'a [ServerGeometry],
}

impl Sight<'_> {
    pub fn occluding_layers(&self) -> u32 {
        let colored =
            (self.settings.two_viewports).map_or(u32::MAX, |_| self.settings.color_layers);
        self.camera.layers & colored & self.settings.occluder_layers
    }
}
