//! What the tree's cameras see of each world.

use godot::prelude::*;
use keyline_core::scene3d::lens::{Footprint, Frustum};
use rustc_hash::FxHashMap;

use super::camera::{CameraState, camera_of, is_drawing, pixel_size};
use crate::engine::viewports;

#[derive(Default)]
pub struct Views {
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
            if viewport.get("use_xr").booleanize() {
                *views = None;
            } else if let Some(views) = views
                .as_mut()
                .filter(|_| is_drawing(viewport) && size.min_element() > 0)
            {
                views.push(
                    CameraState::new(&camera, size, 1)
                        .lens()
                        .frustum(&Footprint::EVERYWHERE),
                );
            }
        }
        all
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
