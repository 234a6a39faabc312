//! Surfaces for the wireframe tests and benchmarks.

use std::borrow::Cow;

use glam::{Vec3, Vec4};
use keyline_core::mesh::{Attribute, Format, Primitive, Surface, Triangle};

/// A surface whose vertex colours are the vertices' numbers.
pub fn surface(positions: &[[f32; 3]], levels: &[Vec<Triangle>]) -> Surface<'static> {
    let mut surface = Surface {
        format: Format(Format::VERSION_2 | Format::VERTEX | Format::INDEX).with(Attribute::Color),
        primitive: Primitive::Triangles,
        vertex_count: positions.len(),
        vertices: bytemuck::cast_slice(positions).to_vec().into(),
        attributes: (0..positions.len() as u32)
            .flat_map(u32::to_le_bytes)
            .collect(),
        skin: Cow::default(),
        blend_shapes: Cow::default(),
        relative_shapes: false,
        indices: Vec::new(),
        bounds: (Vec3::ZERO, Vec3::ZERO),
        uv_scale: Vec4::ZERO,
        uvs_in_use: [false; 2],
    };
    let size = surface.index_size();
    let encode = |level: &Vec<Triangle>| {
        level
            .as_flattened()
            .iter()
            .flat_map(|index| index.to_le_bytes().into_iter().take(size))
            .collect()
    };
    surface.indices = levels.iter().map(encode).collect();
    surface
}

/// Ridged hills of `cells` by `cells` quads.
pub fn terrain(cells: u32) -> Surface<'static> {
    let grid = |side: u32| (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)));
    let point = |(x, y)| {
        let (x, y) = (x as f32, y as f32);
        [x, y, 3.0 * (x * 0.13).sin().abs() + 2.0 * (y * 0.11).sin()]
    };
    let quad = |(x, y)| {
        let (near, far) = (x + y * (cells + 1), x + (y + 1) * (cells + 1));
        [[near, near + 1, far], [far, near + 1, far + 1]]
    };
    surface(
        &grid(cells + 1).map(point).collect::<Vec<_>>(),
        &[grid(cells).flat_map(quad).collect()],
    )
}

/// A wall of `cells` by `cells` bricks that are `width` wide and share no vertices. At a width of 1
/// they meet in T-junctions, and below that every side is a border, as on the leaves of a tree.
pub fn bricks(cells: u32, width: f32) -> Surface<'static> {
    let brick = |number: u32| {
        let (column, row) = (number % cells, number / cells);
        let (x, y) = (column as f32 + 0.5 * (row % 2) as f32, row as f32);
        [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
            .map(|(u, v)| [x + u * width, y + v * width, 0.0])
    };
    let quad = |number: u32| [[0, 1, 2], [2, 1, 3]].map(|corners| corners.map(|k| 4 * number + k));
    surface(
        &(0..cells * cells).flat_map(brick).collect::<Vec<_>>(),
        &[(0..cells * cells).flat_map(quad).collect()],
    )
}
