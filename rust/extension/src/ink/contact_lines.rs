//! Draws the strokes that meshes gain where they meet, a region of the world at a time.

use std::rc::Rc;

use godot::classes::Material;
use godot::prelude::*;
use keyline_core::ink::Treatment;
use keyline_core::ink::contact::Region;
use rustc_hash::FxHashMap;

use super::art::Arts;
use super::contacts::{Contacts, Group};
use super::gpu::GpuStrokes;
use super::materials::{Materials, Surface, Tables};
use super::passes::{Passes, Subject};
use super::settings::Ink;
use super::surroundings::Surroundings;
use crate::scene3d::piece::Extras;

struct Lines {
    passes: Passes,
    strokes: Rc<GpuStrokes>,
    group: Rc<Group>,
}

#[derive(Default)]
pub struct ContactLines(FxHashMap<Region, Lines>);

impl ContactLines {
    pub fn draw(
        &mut self,
        contacts: &mut Contacts,
        inks: &FxHashMap<InstanceId, Rc<Ink>>,
        surroundings: &Surroundings,
        (arts, materials): (&mut Arts, &mut Materials),
    ) {
        for (region, new) in contacts.take_regions() {
            let passes = self.0.remove(&region).map(|it| it.passes);
            if let Some((strokes, group)) = new {
                let lines = Lines {
                    passes: passes.unwrap_or_default(),
                    strokes: GpuStrokes::new(&strokes, None, &[]).into(),
                    group,
                };
                self.0.insert(region, lines);
            }
        }
        for (region, lines) in &mut self.0 {
            let Some(ink) = inks.get(&lines.group.ink).filter(|ink| ink.shows()) else {
                lines.passes = Passes::default();
                continue;
            };
            let transform =
                Transform3D::IDENTITY.translated(Vector3::from_array(region.origin().into()));
            let staging = surroundings.staging(
                ink,
                lines.group.layers,
                transform,
                Some(lines.strokes.bounds),
            );
            let subject = Subject {
                tables: Tables::plain(lines.strokes.clone()),
                transform,
                extras: Extras::default(),
                copies: None,
            };
            lines
                .passes
                .draw((ink, staging), subject, materials, |number| {
                    let material = lines
                        .group
                        .materials
                        .get(number)
                        .filter(|_| lines.strokes.first_paint.is_some());
                    let existing =
                        |id: &Option<InstanceId>| Gd::<Material>::try_from_instance_id((*id)?).ok();
                    Surface {
                        art: material.map(|id| arts.of(existing(id).as_ref())),
                        ..Surface::plain(Treatment::PLAIN)
                    }
                });
        }
    }
}
