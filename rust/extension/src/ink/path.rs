//! The stroke along a Path3D.

use std::rc::Rc;

use godot::classes::{Curve3D, Path3D};
use godot::prelude::*;
use keyline_core::ink::{Treatment, prepare_path};

use super::gpu::GpuStrokes;
use super::materials::{Materials, Surface, Tables};
use super::passes::{Passes, Subject};
use super::settings::Ink;
use super::surroundings::Surroundings;
use crate::engine::watch::Watch;
use crate::scene3d::math::vec3;
use crate::scene3d::piece::Extras;

/// A curve is halved up to this many times between two of its points, until it turns by less than
/// this many degrees.
const HALVINGS: i32 = 6;
const DEGREES: f32 = 2.0;

/// A path has no render layers of its own.
const LAYERS: u32 = 1;

struct Traced {
    curve: InstanceId,
    watch: Watch,
    strokes: Option<Rc<GpuStrokes>>,
}

impl Traced {
    fn new(curve: &Gd<Curve3D>) -> Self {
        let points = curve
            .tessellate_ex()
            .max_stages(HALVINGS)
            .tolerance_degrees(DEGREES);
        let points: Vec<_> = points.done().as_slice().iter().copied().map(vec3).collect();
        Self {
            curve: curve.instance_id(),
            watch: Watch::new(curve),
            strokes: prepare_path(&points).map(|it| GpuStrokes::new(&it, None, &[]).into()),
        }
    }
}

#[derive(Default)]
pub struct PathStroke {
    passes: Passes,
    traced: Option<Traced>,
}

impl PathStroke {
    pub fn draw(
        &mut self,
        path: &Gd<Path3D>,
        ink: &Ink,
        surroundings: &Surroundings,
        materials: &mut Materials,
    ) {
        let curve = path.get_curve();
        let id = curve.as_ref().map(Gd::instance_id);
        self.traced
            .take_if(|it| Some(it.curve) != id || it.watch.has_changed());
        let traced = curve.map(|it| self.traced.get_or_insert_with(|| Traced::new(&it)));
        let strokes = traced.and_then(|it| it.strokes.clone());
        let Some(strokes) = strokes.filter(|_| path.is_visible_in_tree()) else {
            self.passes = Passes::default();
            return;
        };
        let transform = path.clone().get_global_transform_interpolated();
        let staging = surroundings.staging(ink, LAYERS, transform, Some(strokes.bounds));
        let subject = Subject {
            tables: Tables::plain(strokes),
            transform,
            extras: Extras::default(),
            copies: None,
        };
        let surface = |_| Surface::plain(Treatment::LineStrip);
        self.passes
            .draw((ink, staging), subject, materials, surface);
    }
}
