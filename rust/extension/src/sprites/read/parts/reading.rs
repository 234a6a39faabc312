//! How a figure's parts stand in one frame.

use std::sync::atomic::Ordering::Relaxed;

use glam::{Affine2, Vec2};
use godot::classes::canvas_item::ClipChildrenMode;
use godot::obj::EngineEnum;
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::{Part, Parts};
use crate::sprites::read::art::{Art, Kind};
use crate::sprites::read::place;
use crate::sprites::read::pose::Pose;
use crate::sprites::read::shaders::Shaders;
use crate::sprites::read::views::View;

/// How far a vertex shader is taken to move art: by this share of its size, and this much more.
const SWAY: (f32, f32) = (0.5, 32.0);

/// What a frame finds.
#[derive(Clone, Copy)]
pub struct Reading {
    pub bounds: Bounds,
    /// The silhouette may differ from the last frame's.
    pub changed: bool,
    /// A part has moved within the figure.
    pub stirred: bool,
    /// Copies of its sprites draw the same as it does.
    pub can_be_copied: bool,
    /// A shader may draw beyond the bounds.
    pub may_spill: bool,
    /// A corner of the grid of pixels that all the art keeps to.
    pub grid: Option<Vec2>,
    pub filtered: bool,
    /// The least and greatest z-index and origin's y among the parts that draw.
    pub z: [i32; 2],
    pub y: [f32; 2],
}

impl Parts {
    /// `given` is where the user says that the art lies.
    pub fn read(
        &mut self,
        view: Option<&View>,
        given: Option<Bounds>,
        shaders: &mut Shaders,
    ) -> Reading {
        let mut reading = Reading {
            bounds: Bounds::EMPTY,
            changed: false,
            stirred: false,
            can_be_copied: true,
            may_spill: given.is_some(),
            grid: None,
            filtered: false,
            z: [0; 2],
            y: [0.0; 2],
        };
        let (is_single, mut keeps_to_grid) = (self.is_single(), true);
        let snaps = view.is_some_and(|it| it.snaps_transforms);
        for index in 0..self.all.len() {
            if !self.all[index].matters {
                continue;
            }
            let part = &mut self.all[index];
            let is_redrawn = part.redrawn.swap(false, Relaxed) | self.is_behind.take();
            if is_redrawn {
                let node = &part.node;
                part.own_sampling = [
                    node.get_texture_filter().ord(),
                    node.get_texture_repeat().ord(),
                ];
            }
            if is_redrawn || (part.art.is_live && part.node.is_class("TileMapLayer")) {
                part.art = Art::of(&part.node, part.kind, snaps);
            }
            let mut pose = self.pose_of(index, view, shaders);
            if let Some(pose) = pose.as_mut().filter(|_| is_single) {
                // Its line is then modulated with it.
                pose.color = Color::WHITE;
            }
            let part = &mut self.all[index];
            if let (Some(old), Some(new)) = (&part.pose, &pose) {
                reading.stirred |= old.transform != new.transform;
            }
            reading.changed |= (is_redrawn && pose.is_some()) || part.pose != pose;
            part.pose = pose;
            let Some(pose) = &part.pose else { continue };
            let mode = part.node.get_clip_children_mode();
            reading.changed |= std::mem::replace(&mut part.clip_children, mode) != mode
                || (part.is_canvas_group && pose.traits.is_some_and(|it| it.is_live));
            part.groups = mode != ClipChildrenMode::DISABLED
                || part.is_canvas_group
                || (part.control.as_ref()).is_some_and(|it| it.is_clipping_contents());
            reading.can_be_copied &= !part.groups;
            if part.kind == Kind::Blank {
                continue;
            }

            let traits = pose.traits.unwrap_or_default();
            let mut bounds = part.art.bounds(&part.node);
            if traits.moves_vertices && !bounds.is_empty() {
                bounds = bounds.grown(SWAY.0 * bounds.size().max_element() + SWAY.1);
            }
            if bounds.is_empty() {
                continue;
            }
            if reading.bounds == Bounds::EMPTY {
                (reading.z, reading.y) = ([pose.z; 2], [pose.transform.translation.y; 2]);
            }
            reading.bounds = reading.bounds.union(bounds.through(pose.transform));
            reading.changed |= part.art.is_live || traits.is_live;
            reading.can_be_copied &= part.kind == Kind::Sprite && !traits.is_placed;
            reading.may_spill |= traits.moves_vertices;
            let filter = match pose.sampling[0] {
                0 => {
                    view.map_or(0, |it| {
                        it.viewport.get_default_canvas_item_texture_filter().ord()
                    }) % 3
                        != 0
                }
                own => own % 2 == 0,
            };
            reading.filtered |= filter && part.art.grid.is_some();
            let corner = part
                .art
                .grid
                .filter(|_| !traits.moves_vertices && keeps_pixels(pose.transform));
            let corner = corner.map(|it| pose.transform.transform_point2(it));
            reading.grid = reading.grid.or(corner);
            keeps_to_grid &= corner
                .zip(reading.grid)
                .is_some_and(|(own, first)| is_whole(own - first));
            let y = pose.transform.translation.y;
            reading.z = [reading.z[0].min(pose.z), reading.z[1].max(pose.z)];
            reading.y = [reading.y[0].min(y), reading.y[1].max(y)];
        }
        reading.grid = reading.grid.filter(|_| keeps_to_grid);
        reading.bounds = given.unwrap_or(reading.bounds);
        reading
    }

    fn pose_of(&self, index: usize, view: Option<&View>, shaders: &mut Shaders) -> Option<Pose> {
        let Part {
            node,
            control,
            is_canvas_group,
            parent,
            kind,
            own_sampling,
            ..
        } = &self.all[index];
        let root = &self.root().node;
        let shows = || node.get_visibility_layer() & view.map_or(u32::MAX, |it| it.cull_mask) != 0;
        let pose = match parent {
            Some(parent) => {
                let above = self.all[*parent].pose.as_ref();
                let above = above.filter(|_| node.is_visible() && shows())?;
                let snaps = view.is_some_and(|it| it.snaps_transforms)
                    || control.as_ref().is_some_and(place::is_rounded);
                above.of_child(node, root, *own_sampling, snaps)
            }
            None if index == 0 => Pose::of_root(node),
            None if node.is_visible_in_tree() && shows() => Pose::of_detached(node, root),
            None => return None,
        };
        Some(match kind {
            Kind::Blank if !is_canvas_group => pose,
            _ => pose.with_paint(node, shaders),
        })
    }
}

/// Whether each pixel becomes a block of whole pixels.
fn keeps_pixels(it: Affine2) -> bool {
    let is_upright = (it.x_axis.x * it.x_axis.y).abs() + (it.y_axis.x * it.y_axis.y).abs() < 1e-3;
    is_upright && is_whole(it.x_axis) && is_whole(it.y_axis)
}

fn is_whole(it: Vec2) -> bool {
    it.abs_diff_eq(it.round(), 1e-3)
}
