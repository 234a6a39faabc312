//! What the strokes' shader must know of a world's viewports.

use godot::classes::viewport::Msaa;
use godot::classes::{Material, RenderingServer};
use godot::obj::Singleton;
use keyline_core::style::Style;

use crate::scene3d::camera::{pixel_size, render_scale};
use crate::scene3d::views::View;
use crate::style::screen_unit;

/// As `INK_VIEWS` in stroke.gdshaderinc.
const VIEWS: usize = 4;
/// The pixels by which a quad grows under MSAA, so that it holds every sample of an inked pixel.
const MSAA_MARGIN: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
struct Picture {
    /// One of `ink_view_sizes`.
    size: [f32; 4],
    /// Where the depth texture's sample lies in its pixel, under MSAA.
    sample: Option<[f32; 2]>,
    has_fog: bool,
}

impl Picture {
    const PLAIN: Self = Self {
        size: [0.0, 0.0, 1.0, 1.0],
        sample: None,
        has_fog: false,
    };

    fn of(view: &View, averages_depth: bool) -> Self {
        let viewport = &view.viewport;
        let scale = render_scale(viewport);
        let size = pixel_size(viewport).as_vec2() * scale;
        // The first sample of each of the standard patterns.
        let sample = match viewport.get_msaa_3d() {
            Msaa::DISABLED => None,
            _ if averages_depth => Some([0.0; 2]),
            Msaa::MSAA_2X => Some([0.25, 0.25]),
            Msaa::MSAA_4X => Some([-0.125, -0.375]),
            _ => Some([0.0625, -0.1875]),
        };
        let of_world = || {
            let world = viewport.find_world_3d()?;
            (world.get_environment()).or_else(|| world.get_fallback_environment())
        };
        let environment = view.camera.get_environment().or_else(of_world);
        Self {
            size: [size.x, size.y, scale, scale * screen_unit(viewport)],
            sample,
            has_fog: environment
                .is_some_and(|it| it.is_fog_enabled() || it.is_volumetric_fog_enabled()),
        }
    }
}

/// What every material of a world is told.
#[derive(Clone, Default, PartialEq)]
pub struct Conditions {
    pictures: Vec<Picture>,
    /// The render priority of the last quad that repaints the screen.
    pub screen_effect: Option<i32>,
}

impl Conditions {
    pub fn new(views: &[View]) -> Self {
        let averages =
            RenderingServer::singleton().get_current_rendering_method() == "forward_plus";
        // Reading another world's meshes can run a script, which may free these.
        let views = views
            .iter()
            .filter(|it| it.viewport.is_instance_valid() && it.camera.is_instance_valid());
        let mut pictures: Vec<_> = views.map(|view| Picture::of(view, averages)).collect();
        // Where a shader cannot tell them apart, the largest and the first count.
        pictures.sort_by(|a, b| b.size[1].total_cmp(&a.size[1]));
        pictures.dedup_by_key(|it| [it.size[0], it.size[1]]);
        Self {
            pictures,
            screen_effect: None,
        }
    }

    fn each(&self) -> [Picture; VIEWS] {
        let picture = |at| self.pictures.get(at).or(self.pictures.first());
        std::array::from_fn(|at| *picture(at).unwrap_or(&Picture::PLAIN))
    }

    pub fn sizes(&self) -> [[f32; 4]; VIEWS] {
        self.each().map(|picture| picture.size)
    }

    pub fn samples(&self, style: &Style) -> [[f32; 4]; VIEWS] {
        self.each().map(|picture| {
            let [x, y] = picture.sample.unwrap_or_default();
            let margin = picture.sample.map_or(0.0, |_| MSAA_MARGIN);
            let clearance = 0.5 * style.max_width.min(3.0) * picture.size[3] + 0.5;
            [x, y, margin, clearance * f32::from(picture.has_fog)]
        })
    }

    /// Godot copies the screen before it draws anything blended, so an effect that repaints it from
    /// that copy erases all earlier strokes. One place is left for their seals.
    pub fn priority(&self, wanted: i32) -> i32 {
        let own = wanted.min(Material::RENDER_PRIORITY_MAX - 1);
        let least = self.screen_effect.map_or(own, |effect| effect + 1);
        own.max(least).min(Material::RENDER_PRIORITY_MAX)
    }
}
