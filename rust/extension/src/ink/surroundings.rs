//! Where strokes go in a frame, given the cameras and what is blended over the picture.

use godot::prelude::*;
use keyline_core::scene3d::lens::{Footprint, Lens};

use super::passes::{Order, Staging};
use super::settings::Ink;
use crate::scene3d::math::footprint;
use crate::scene3d::views::View;

/// Past this many, blended things are taken together.
const MOST_BLENDED: usize = 32;
/// The pixels that a stroke may reach past its mesh, for the purpose of sealing it.
const STROKE_REACH: f32 = 4.0;
/// Two bands make a doubling of the distance, so this one begins at 4 km.
const LAST_BAND: u32 = 24;

pub struct Surroundings {
    scenario: Rid,
    eye: Option<Vector3>,
    /// Whether a quad repaints the screen.
    pub has_screen_effect: bool,
    /// For each view, where something blended may be drawn after the strokes.
    views: Vec<(Lens, Vec<Footprint>)>,
    has_blended: bool,
}

impl Surroundings {
    pub fn new(scenario: Rid, views: &[View]) -> Self {
        Self {
            scenario,
            eye: views.first().map(|view| view.eye),
            has_screen_effect: false,
            views: views.iter().map(|it| (it.lens, Vec::new())).collect(),
            has_blended: false,
        }
    }

    /// With no `bounds` it may be anywhere.
    pub fn add_blended(&mut self, place: Transform3D, bounds: Option<Aabb>) {
        self.has_blended = true;
        for (lens, all) in &mut self.views {
            let Some(new) = seen(lens, place, bounds) else {
                continue;
            };
            match all.get_mut(MOST_BLENDED) {
                Some(rest) => {
                    (rest.min, rest.max) = (rest.min.min(new.min), rest.max.max(new.max));
                    rest.far = rest.far.max(new.far);
                }
                None => all.push(new),
            }
        }
    }

    /// For strokes with this place and these bounds.
    pub fn staging(
        &self,
        ink: &Ink,
        layers: u32,
        place: Transform3D,
        bounds: Option<Aabb>,
    ) -> Staging {
        let centre = place * bounds.unwrap_or_default().center();
        // At the priority of most blended materials, strokes sort among those.
        let eye = self.eye.filter(|_| ink.hand.render_priority != 0);
        Staging {
            scenario: self.scenario,
            layers,
            seals: self.has_blended_behind(place, bounds),
            order: match eye.map(|eye| eye.distance_squared_to(centre).log2()) {
                _ if self.has_screen_effect => Order::Last,
                Some(band) => Order::InBand((band as u32).min(LAST_BAND)),
                None => Order::ByDistance,
            },
        }
    }

    fn has_blended_behind(&self, place: Transform3D, bounds: Option<Aabb>) -> bool {
        let in_view = |(lens, all): &(Lens, Vec<Footprint>)| {
            let own = (!all.is_empty())
                .then(|| seen(lens, place, bounds))
                .flatten();
            own.map(|it| it.grown(STROKE_REACH)).is_some_and(|own| {
                let overlaps =
                    |it: &Footprint| (it.min.cmple(own.max) & own.min.cmple(it.max)).all();
                all.iter().any(|it| overlaps(it) && own.near < it.far)
            })
        };
        self.has_blended && (self.views.is_empty() || self.views.iter().any(in_view))
    }
}

fn seen(lens: &Lens, place: Transform3D, bounds: Option<Aabb>) -> Option<Footprint> {
    bounds.map_or(Some(Footprint::EVERYWHERE), |it| footprint(lens, place, it))
}
