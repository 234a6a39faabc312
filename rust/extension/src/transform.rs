//! Transforms as the RenderingServer takes them.

use godot::prelude::*;

/// A transform as a MultiMesh's buffer holds it.
pub fn rows(transform: Transform3D) -> [f32; 12] {
    let ([x, y, z], origin) = (transform.basis.rows, transform.origin);
    [
        x.x, x.y, x.z, origin.x, y.x, y.y, y.z, origin.y, z.x, z.y, z.z, origin.z,
    ]
}
