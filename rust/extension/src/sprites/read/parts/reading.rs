//! How a figure's parts stand in one frame.

use std::sync::atomic::Ordering::Relaxed;

use glam::{Affine2, Vec2};
use godot::classes::canvas_item::ClipChildrenMode;
use godot::prelude::*;
use keyline_core::sprites::{Bounds, Fade, Lighting};

use super::{Part, Parts};
use crate::scene2d::convert::{snapped, zoom};
use crate::sprites::read::art::Art;
use crate::sprites::read::kind::Kind;
use crate::sprites::read::materials::Materials;
use crate::sprites::read::particles;
use crate::sprites::read::place::{self, Place, Places};
use crate::sprites::read::pose::{Pose, sampling_of};
use crate::sprites::read::program;
use crate::sprites::read::rectangle::Rectangle;
use crate::sprites::read::views::View;
use crate::sprites::settings::Silhouette;

/// What a frame finds. Lengths are in the root's pixels.
#[derive(Clone, Copy)]
pub struct Reading {
    pub bounds: Bounds,
    /// What takes the place of the art, if anything does.
    pub rectangle: Option<Rectangle>,
    /// How many parts draw the silhouette.
    pub count: usize,
    /// The silhouette may differ from the last frame's.
    pub changed: bool,
    /// A part has moved within the figure.
    pub stirred: bool,
    /// It may draw differently in each frame, with no change that can be read.
    pub is_live: bool,
    /// Copies of its sprites draw the same as it does.
    pub can_be_copied: bool,
    /// Some part draws differently in another place in the world.
    pub needs_world: bool,
    /// Some shader draws nothing without a light.
    pub needs_light: bool,
    /// A shader may draw beyond the bounds, or fade the art.
    pub may_spill: bool,
    pub may_fade: bool,
    /// A part's own colours may all be too faint for the threshold.
    pub may_be_faint: bool,
    /// A corner of the grid of pixels that all the art keeps to.
    pub grid: Option<Vec2>,
    pub filtered: bool,
    /// Some text is not on a panel.
    pub has_bare_text: bool,
    pub fade: Fade,
    /// The least share of its alpha that a shader's pattern leaves to any of the art.
    pub dimmest: f32,
    /// Where the picture shows how far the art is faded, if captions would mislead elsewhere.
    pub body: Option<Bounds>,
    /// What the line is modulated with, beside all that the root's children inherit.
    pub tint: Color,
    /// Those of the main part.
    pub lighting: Lighting,
    pub light_mask: i32,
    pub is_gui: bool,
    /// The least and greatest z-index and origin's y among the art.
    pub z: [i32; 2],
    pub y: [f32; 2],
    /// The first and last of the root's children that hold art. The root's own counts as -1, and art
    /// that is drawn behind it as -2.
    pub branches: [i32; 2],
}

impl Parts {
    pub fn read(
        &mut self,
        view: Option<&View>,
        place: &Place,
        silhouette: Silhouette,
        (materials, places): (&mut Materials, &mut Places),
    ) -> Reading {
        let mut reading = Reading {
            bounds: Bounds::EMPTY,
            rectangle: None,
            count: 0,
            changed: false,
            stirred: false,
            is_live: false,
            can_be_copied: true,
            needs_world: false,
            needs_light: false,
            may_spill: silhouette.bounds.is_some(),
            may_be_faint: false,
            may_fade: false,
            grid: None,
            filtered: false,
            has_bare_text: false,
            fade: Fade::NONE,
            dimmest: 1.0,
            body: None,
            tint: Color::WHITE,
            lighting: Lighting::Normal,
            light_mask: 1,
            is_gui: false,
            z: [0; 2],
            y: [0.0; 2],
            branches: [-1; 2],
        };
        for index in 0..self.all.len() {
            if self.all[index].matters {
                self.read_part(index, view, place, (materials, places), &mut reading);
            }
        }
        self.choose_art(silhouette, &mut materials.peaks, &mut reading);
        self.add_up(view, place, materials, &mut reading);
        self.add_spread(view, place, &mut reading);
        self.read_main_part(&mut reading);
        if let Some(control) = self
            .root()
            .control
            .as_ref()
            .filter(|_| silhouette.is_rectangle)
        {
            let rectangle = Rectangle::of(control);
            reading = Reading {
                bounds: Bounds::new(Vec2::ZERO, rectangle.size),
                rectangle: Some(rectangle),
                is_live: false,
                can_be_copied: true,
                may_fade: false,
                may_be_faint: false,
                grid: None,
                filtered: false,
                has_bare_text: false,
                fade: Fade::NONE,
                dimmest: 1.0,
                body: None,
                tint: Color::WHITE,
                is_gui: true,
                ..reading
            };
        }
        reading
    }

    /// Whether the root's `self_modulate` acts on the whole figure, and so on its line.
    pub fn is_tinted_whole(&self) -> bool {
        self.is_single() || self.root().is_canvas_group
    }

    fn read_part(
        &mut self,
        index: usize,
        view: Option<&View>,
        place: &Place,
        (materials, places): (&mut Materials, &mut Places),
        reading: &mut Reading,
    ) {
        let part = &mut self.all[index];
        part.is_fresh = part.redrawn.swap(false, Relaxed) | self.is_behind.take();
        if part.is_fresh {
            part.sampling = sampling_of(&part.node);
        }
        if part.is_fresh
            || (part.art.is_live && part.kind == Kind::Other && part.art.skin.is_none())
        {
            let snaps = view.is_some_and(|it| it.manner.snaps_transforms);
            part.art = Art::of(&part.node, part.kind, part.is_scripted, snaps);
            part.art.is_live |= part.has_strays;
        }
        if part.kind == Kind::Particles {
            let flying;
            (flying, part.doubt) = particles::bounds_of(&part.node, &mut part.trail);
            let kept = if part.is_scripted {
                part.art.bounds
            } else {
                Bounds::EMPTY
            };
            (part.art.bounds, part.art.is_live) = (flying.union(kept), !flying.is_empty());
        }
        let mut pose = self.pose_of(index, view, place, places);
        let is_whole = index == 0 && self.is_tinted_whole();
        let part = &mut self.all[index];
        if part.is_notifier {
            part.local = places.of(&part.node).local;
        }
        let mode = part.node.get_clip_children_mode();
        if part.draws() || part.is_canvas_group {
            let mut own = part.node.get_self_modulate();
            if is_whole {
                reading.tint = std::mem::replace(&mut own, Color::WHITE);
            }
            pose = pose.map(|it| it.with_paint(own, view, materials));
            // Its own alpha acts on all that it groups or clips.
            let is_mask = part.is_canvas_group || mode != ClipChildrenMode::DISABLED;
            if let Some(pose) = pose.as_mut().filter(|_| is_mask) {
                pose.modulate.a = pose.color.a * part.own_alpha(pose);
            }
        }
        if let (Some(old), Some(new)) = (&part.pose, &pose) {
            reading.stirred |= old.transform != new.transform;
        }
        reading.changed |= (part.is_fresh && pose.is_some()) || part.pose != pose;
        part.pose = pose;
        let Some(pose) = &part.pose else { return };

        reading.changed |= std::mem::replace(&mut part.clip_children, mode) != mode;
        reading.is_live |= part.is_canvas_group && pose.paint.traits.is_live;
        reading.may_fade |= part.is_canvas_group && pose.paint.traits.may_fade;
        part.groups = mode != ClipChildrenMode::DISABLED
            || part.is_canvas_group
            || part.control.as_ref().is_some_and(place::clips);
        reading.can_be_copied &= !part.groups;
    }

    fn pose_of(
        &self,
        index: usize,
        view: Option<&View>,
        place: &Place,
        places: &mut Places,
    ) -> Option<Pose> {
        let Part {
            node,
            control,
            parent,
            sampling,
            ..
        } = &self.all[index];
        let root = &self.root().node;
        let shows =
            || node.get_visibility_layer() & view.map_or(u32::MAX, |it| !it.manner.culled) != 0;
        match parent {
            Some(parent) => {
                let above = self.all[*parent].pose.as_ref();
                let above = above.filter(|_| node.is_visible() && shows())?;
                let own = place::drawn_transform(node, control.as_ref());
                let snaps = view.is_some_and(|it| it.manner.snaps_transforms);
                let own = if snaps { snapped(own) } else { own };
                Some(above.of_child(node, root, *sampling, own))
            }
            None if index == 0 => Some(Pose::of_root(node, *sampling)),
            None => (node.is_visible_in_tree() && shows()).then(|| {
                let transform = place.global.inverse() * places.of(node).latest;
                Pose::of_detached(node, root, *sampling, transform)
            }),
        }
    }

    fn add_up(
        &self,
        view: Option<&View>,
        place: &Place,
        materials: &Materials,
        reading: &mut Reading,
    ) {
        let mut keeps_to_grid = true;
        for (part, pose) in self.art() {
            let (art, traits, y) = (&part.art, pose.paint.traits, pose.transform.translation.y);
            let mut bounds =
                (art.skin.iter()).fold(art.bounds, |all, it| all.union(it.bounds(&part.node)));
            let moving = pose.material.as_ref().filter(|_| traits.moves_vertices);
            if let Some((material, program)) = moving.and_then(|it| materials.program_of(it)) {
                let to_world = place.global * pose.transform;
                bounds = program::bounds_of(part, (bounds, to_world), (&material, program));
            }
            let branch = self.branch_of(part);
            if reading.count == 0 {
                (reading.z, reading.y, reading.branches) = ([pose.z; 2], [y; 2], [branch; 2]);
            }
            reading.count += 1;
            reading.z = [reading.z[0].min(pose.z), reading.z[1].max(pose.z)];
            reading.y = [reading.y[0].min(y), reading.y[1].max(y)];
            reading.branches = [
                reading.branches[0].min(branch),
                reading.branches[1].max(branch),
            ];
            reading.bounds = reading.bounds.union(bounds.through(pose.transform));
            reading.is_live |= art.is_live || traits.is_live;
            reading.can_be_copied &= art.quad.is_some() && !traits.is_placed;
            reading.needs_world |=
                traits.is_placed || art.skin.is_some() || part.kind == Kind::Particles;
            reading.needs_light |= traits.is_placed && traits.lighting == Lighting::LightOnly;
            reading.may_spill |= traits.moves_vertices;
            reading.may_fade |= traits.may_fade;
            reading.dimmest = reading.dimmest.min(pose.paint.dimmest.unwrap_or(1.0));
            reading.may_be_faint |= art.quad.is_none() || part.groups;
            reading.filtered |= art.grid.is_some()
                && view.is_some_and(|it| !pose.is_nearest_in(it.manner.sampling));
            reading.has_bare_text |=
                art.is_text && !self.is_on_a_panel(part, bounds.through(pose.transform));
            let corner = art
                .grid
                .filter(|_| !traits.moves_vertices && keeps_pixels(pose.transform));
            let corner = corner.map(|it| pose.transform.transform_point2(it));
            reading.grid = reading.grid.or(corner);
            keeps_to_grid &= corner
                .zip(reading.grid)
                .is_some_and(|(own, first)| is_whole(own - first));
        }
        reading.grid = reading.grid.filter(|_| keeps_to_grid);
        reading.changed |= reading.is_live;
    }

    /// Adds what groups' shaders and parallax nodes make of the art.
    fn add_spread(&self, view: Option<&View>, place: &Place, reading: &mut Reading) {
        for (index, part) in self.all.iter().enumerate() {
            let Some(pose) = part.pose.as_ref().filter(|_| part.matters) else {
                continue;
            };
            if part.is_canvas_group && pose.material.is_some() {
                let margin = part.node.get("fit_margin").try_to().unwrap_or(0.0);
                let pixel = view.map_or(1.0, |it| zoom(it.to_screen * place.global).recip());
                reading.bounds = reading.bounds.grown(margin * pixel.max(1.0));
            } else if let Some(view) =
                view.filter(|_| index > 0 && part.is_parallax && place::repeats(&part.node))
            {
                reading.bounds = reading
                    .bounds
                    .union(view.area.grown(2.0).through(place.global.inverse()));
                (reading.can_be_copied, reading.needs_world, reading.changed) = (false, true, true);
            }
        }
    }

    fn branch_of(&self, part: &Part) -> i32 {
        let lineage = std::iter::successors(Some(part), |it| Some(&self.all[it.parent?]));
        let child = lineage.filter(|it| it.parent == Some(0)).last();
        match child {
            Some(child) if child.node.is_draw_behind_parent_enabled() => -2,
            _ => part.branch.unwrap_or(-1),
        }
    }

    fn is_on_a_panel(&self, text: &Part, bounds: Bounds) -> bool {
        let holds = |(part, pose): (&Part, &Pose)| {
            let is_filled = !(part.art.is_text || part.art.is_blank);
            let is_panel = part.control.is_some() && is_filled && part.item != text.item;
            is_panel
                && part
                    .art
                    .bounds
                    .through(pose.transform)
                    .grown(0.5)
                    .encloses(bounds)
        };
        self.art().any(holds)
    }

    /// The line is lit as the largest part is, captions aside.
    fn read_main_part(&self, reading: &mut Reading) {
        let weight = |(part, pose): &(&Part, &Pose)| {
            let area = part
                .art
                .bounds
                .through(pose.transform)
                .size()
                .element_product();
            (
                !(part.art.is_caption || part.art.is_blank) && part.kind.draws(),
                part.kind != Kind::Particles,
                area as u32,
            )
        };
        let main = self.art().max_by_key(weight);
        let part = main.map_or(self.root(), |(part, _)| part);
        reading.lighting = main.map_or(Lighting::Normal, |(_, pose)| pose.paint.traits.lighting);
        reading.light_mask = part.node.get_light_mask();
        reading.is_gui = part.control.is_some();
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
