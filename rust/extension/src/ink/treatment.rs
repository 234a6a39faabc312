//! What a surface's material means for its strokes.

use keyline_core::ink::{Sides, Treatment};

use crate::scene3d::materials::{Body, Depth, Extent, Opacity, SurfaceShape};

/// Only a surface that is in the depth texture can have ink, so smoke, glass and the like have none.
/// Nor do cards that turn to the camera.
pub fn treatment_of(shape: &SurfaceShape) -> Treatment {
    let program = &shape.program;
    let has_mode = |mode| program.modes.contains(&mode);
    let is_card = matches!(program.body, Body::Standard(_))
        && (shape.uniforms.iter()).any(|(name, _)| *name == "billboard" || *name == "point_size");
    let is_drawn_late = shape.opacity == Opacity::SeeThrough || shape.goes_by_order();
    if is_card || is_drawn_late || shape.extent == Extent::Screen || has_mode("wireframe") {
        return Treatment::Skipped;
    }
    Treatment::Faces {
        sides: match (has_mode("cull_disabled"), has_mode("cull_front")) {
            (true, _) => Sides::Both,
            (_, true) => Sides::Back,
            _ => Sides::Front,
        },
        is_cut: program.defines.contains(&"CUTS") || shape.depth != Depth::Opaque,
        moves: shape.extent == Extent::Anywhere && !program.keeps_vertices,
    }
}
