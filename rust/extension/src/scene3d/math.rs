//! Conversions between Godot's and glam's types.

use glam::{Affine3A, IVec2, Vec3};
use godot::prelude::*;
use keyline_core::scene3d::lens::{Footprint, Lens};

pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn vector2i(vector: IVec2) -> Vector2i {
    Vector2i::new(vector.x, vector.y)
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let basis = transform.basis;
    let [x, y, z, origin] = [
        basis.col_a(),
        basis.col_b(),
        basis.col_c(),
        transform.origin,
    ]
    .map(|column| vec3(column).into());
    Affine3A::from_cols(x, y, z, origin)
}

pub fn transform(affine: Affine3A) -> Transform3D {
    let [x, y, z, origin] = affine.to_cols_array_2d().map(Vector3::from_array);
    Transform3D::from_cols(x, y, z, origin)
}

pub fn footprint(lens: &Lens, transform: Transform3D, bounds: Aabb) -> Option<Footprint> {
    lens.footprint(
        affine(transform),
        vec3(bounds.center()),
        vec3(bounds.size) / 2.0,
    )
}

/// The smallest box that holds both. Unlike `Aabb::merge`, it takes negative sizes.
pub fn merged(a: Aabb, b: Aabb) -> Aabb {
    a.abs().merge(b.abs())
}

/// A transform as a MultiMesh's buffer holds it.
pub fn rows(transform: Transform3D) -> [f32; 12] {
    let ([x, y, z], origin) = (transform.basis.rows, transform.origin);
    [
        x.x, x.y, x.z, origin.x, y.x, y.y, y.z, origin.y, z.x, z.y, z.z, origin.z,
    ]
}
