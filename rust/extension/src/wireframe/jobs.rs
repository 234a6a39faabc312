//! Conversions of large meshes, which are made off the main thread.

use godot::prelude::*;
use keyline_core::background::Task;
use keyline_core::mesh::{Error, Surface};

use super::cache::{Conversion, Shape};
use super::convert::{Converted, finish};
use crate::engine::connection::Connection;
use crate::engine::frame;
use crate::scene3d::packed::PackedMesh;

/// A mesh with no more triangles than this, LODs included, is converted at once.
const SMALL: usize = 50_000;

struct Job {
    /// Not held, so that a job which no one waits for is called off.
    conversion: InstanceId,
    packed: PackedMesh,
    task: Task<Result<Vec<Surface<'static>>, Error>>,
}

pub struct Jobs {
    all: Vec<Job>,
    tree: Gd<SceneTree>,
    /// The editor would otherwise draw no frame to finish them in.
    drawing: Option<Connection>,
}

impl Jobs {
    pub fn new(tree: Gd<SceneTree>) -> Self {
        Self {
            all: Vec::new(),
            tree,
            drawing: None,
        }
    }

    /// Returns the result if it is quickly made. Otherwise the conversion gets it in time.
    pub fn start(
        &mut self,
        conversion: InstanceId,
        packed: PackedMesh,
        shape: Shape,
    ) -> Option<Converted> {
        let surfaces = packed.surfaces();
        if surfaces.iter().map(Surface::triangle_count).sum::<usize>() <= SMALL {
            return Some(finish(&packed, shape.make(surfaces), false));
        }
        let surfaces = surfaces.into_iter().map(Surface::into_owned).collect();
        self.all.push(Job {
            conversion,
            packed,
            task: Task::start(move || shape.make(surfaces)),
        });
        let request = || frame::keep_drawing(&self.tree);
        self.drawing = Some(self.drawing.take().unwrap_or_else(request));
        None
    }

    /// Hands out the results that are ready.
    pub fn collect(&mut self) {
        self.all.retain(|job| {
            let Some(conversion) = Conversion::with_id(job.conversion) else {
                return false;
            };
            let result = job.task.take().map(|outcome| match outcome {
                Ok(surfaces) => finish(&job.packed, surfaces, false),
                Err(_) => Err("Unwrapping failed on its thread.".to_owned()),
            });
            result.map(|result| conversion.fulfil(result)).is_none()
        });
        self.drawing.take_if(|_| self.all.is_empty());
    }
}

impl Drop for Jobs {
    /// An overlay that is out of the tree may still hold such a conversion.
    fn drop(&mut self) {
        let unfinished = self
            .all
            .iter()
            .filter_map(|job| Conversion::with_id(job.conversion));
        unfinished.for_each(|conversion| conversion.void());
    }
}
