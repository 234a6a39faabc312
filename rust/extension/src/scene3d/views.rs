//! What the tree's cameras see of each world.

use glam::Vec3;
use godot::classes::{Camera3D, Viewport};
use godot::prelude::*;
use keyline_core::scene3d::lens::{Footprint, Frustum, Lens};
use rustc_hash::FxHashMap;

use super::camera::{CameraState, camera_of, is_drawing, pixel_scales, pixel_size};
use crate::engine::viewports;

/// A viewport that draws a world.
pub struct View {
    pub viewport: Gd<Viewport>,
    pub camera: Gd<Camera3D>,
    pub scenario: Rid,
    pub lens: Lens,
    pub eye: Vector3,
    pub layers: u32,
}

#[derive(Default)]
pub struct Views {
    /// In the order of their scenarios.
    cameras: Vec<View>,
    by_scenario: FxHashMap<u64, Option<Vec<Frustum>>>,
    /// The scenario of each viewport.
    worlds: FxHashMap<InstanceId, Rid>,
}

impl Views {
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let mut all = Self::default();
        for viewport in &viewports::shown(tree) {
            let Some(world) = viewport.find_world_3d() else {
                continue;
            };
            all.worlds
                .insert(viewport.instance_id(), world.get_scenario());
            let Some(camera) = camera_of(viewport) else {
                continue;
            };
            let views = all
                .by_scenario
                .entry(world.get_scenario().to_u64())
                .or_insert(Some(Vec::new()));
            let size = pixel_size(viewport);
            // A headset has lenses of its own. Slimmed engines lack this property.
            views.take_if(|_| viewport.get("use_xr").booleanize());
            if is_drawing(viewport) && size.min_element() > 0 {
                let state = CameraState::new(&camera, size, 1);
                let lens = state.lens();
                // An art pixel that the screen's edge cuts shows what lies beyond that edge.
                let art_pixel = pixel_scales().get(&viewport.instance_id()).copied();
                let beyond =
                    art_pixel.unwrap_or(0) as f32 * state.metres_per_pixel().unwrap_or(0.0);
                let seen = lens.frustum(&Footprint::EVERYWHERE);
                (views.iter_mut()).for_each(|it| it.push(seen.grown(Vec3::splat(beyond))));
                all.cameras.push(View {
                    viewport: viewport.clone(),
                    camera,
                    scenario: world.get_scenario(),
                    lens,
                    eye: state.transform.origin,
                    layers: state.layers,
                });
            }
        }
        all.cameras.sort_by_key(|view| view.scenario.to_u64());
        all
    }

    pub fn all(&self) -> impl Iterator<Item = &View> {
        self.cameras.iter()
    }

    /// The cameras of one world.
    pub fn cameras(&self, scenario: Rid) -> &[View] {
        let mut worlds = self.cameras.chunk_by(|a, b| a.scenario == b.scenario);
        let own = worlds.find(|views| views[0].scenario == scenario);
        own.unwrap_or_default()
    }

    /// `None` if there is no telling, as when a world's only cameras are on the RenderingServer.
    pub fn of(&self, scenario: Rid) -> Option<&[Frustum]> {
        self.by_scenario.get(&scenario.to_u64())?.as_deref()
    }

    /// Whether a viewport has taken its nodes to another world, which no signal tells.
    pub fn has_new_world(&self, before: &Self) -> bool {
        (self.worlds.iter()).any(|(id, now)| before.worlds.get(id).is_some_and(|then| then != now))
    }
}
