//! A mesh as each pass of an overlay draws it, and the wait for a large one.

use godot::classes::Mesh;
use godot::prelude::*;

use super::cache::{Conversion, Shape};
use super::jobs::Jobs;
use super::passes::Pass;
use crate::scene3d::meshes::blend_shapes_of;

#[derive(Default)]
pub struct Converted {
    /// Whether its materials moved or cut it, when it was last read.
    pub is_shaped: bool,
    shapes: Vec<Shape>,
    conversions: Vec<Conversion>,
    /// The conversions from before `is_shaped` last changed: a material that flashes is soon swapped back.
    spare: Vec<Conversion>,
    /// Whether some of the conversions are still being made. The last meshes are drawn until then.
    pub is_waiting: bool,
    meshes: Option<Result<Vec<Gd<Mesh>>, GString>>,
    /// The shapes that those have.
    drawn: Vec<Shape>,
    /// How many surfaces and blend shapes they have.
    parts: (i32, i32),
}

impl Converted {
    /// A conversion that is under way is let finish, or a mesh that is edited in every frame would
    /// never get wires. Those that it lets go of are put in `kept`. Returns whether the new wires of a
    /// large mesh are ready.
    pub fn follow(
        &mut self,
        mesh: &Gd<Mesh>,
        passes: &[Pass],
        jobs: &mut Jobs,
        kept: &mut Vec<Conversion>,
    ) -> bool {
        let shapes = passes.iter().map(|pass| pass.shape);
        let is_current = shapes.clone().eq(self.shapes.iter().copied())
            && self.conversions.iter().all(Conversion::is_current);
        if is_current && !self.is_waiting {
            return false;
        }
        let parts = (mesh.get_surface_count(), blend_shapes_of(mesh));
        let fits = std::mem::replace(&mut self.parts, parts) == parts;
        let is_reshaped = self.is_shaped != are_shaped(&self.shapes);
        let mut has_finished = fits && self.is_waiting && self.take_results();
        if !fits || is_reshaped || !(is_current || self.is_waiting) {
            self.meshes.take_if(|_| !fits);
            self.shapes = shapes.collect();
            let convert =
                |&shape| Conversion::of(mesh, shape, |id, packed| jobs.start(id, packed, shape));
            let new = self.shapes.iter().map(convert).collect();
            let mut old = std::mem::replace(&mut self.conversions, new);
            if is_reshaped {
                std::mem::swap(&mut self.spare, &mut old);
            }
            self.spare.retain(Conversion::is_current);
            kept.extend(old);
            // Swapping materials back and forth is no news.
            let is_back = is_reshaped && self.meshes.is_some();
            has_finished |= self.take_results() && !is_back;
        }
        has_finished
    }

    /// Whether its meshes are for the passes of a shaped model.
    pub fn draws_shaped(&self) -> bool {
        are_shaped(&self.drawn)
    }

    /// Returns whether they have come, and are large.
    fn take_results(&mut self) -> bool {
        let results: Option<_> = self.conversions.iter().map(Conversion::result).collect();
        self.is_waiting = results.is_none();
        if !self.is_waiting {
            (self.meshes, self.drawn) = (results, self.shapes.clone());
        }
        !self.is_waiting && self.conversions.iter().any(Conversion::is_large)
    }

    pub fn meshes(&self) -> Option<&Vec<Gd<Mesh>>> {
        self.meshes.as_ref()?.as_ref().ok()
    }

    pub fn error(&self) -> Option<&GString> {
        self.meshes.as_ref()?.as_ref().err()
    }

    /// Whether the node waits for its first wires of these shapes. Those from before an edit will do.
    pub fn lacks_wires(&self) -> bool {
        self.is_waiting && (self.meshes.is_none() || self.drawn != self.shapes)
    }

    pub fn in_use(&self) -> &[Conversion] {
        &self.conversions
    }

    pub fn held(&self) -> impl Iterator<Item = &Conversion> {
        self.conversions.iter().chain(&self.spare)
    }
}

fn are_shaped(shapes: &[Shape]) -> bool {
    matches!(shapes, [Shape::Whole(_)])
}
