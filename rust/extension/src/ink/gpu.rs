//! Strokes as the RenderingServer holds them.

use godot::classes::image::Format;
use godot::classes::mesh::{ArrayFormat, PrimitiveType};
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;
use keyline_core::ink::{Run, Strokes, Table};
use keyline_core::mesh::{self, Bounds};

use crate::engine::rid::OwnedRid;

pub struct TableTexture {
    texture: OwnedRid,
    /// The power of two that its width is.
    pub power: i32,
}

fn image(table: &Table) -> Option<Gd<Image>> {
    let (width, height) = (table.width, table.texels.len() / table.width);
    let bytes = PackedByteArray::from(table.bytes());
    Image::create_from_data(width as i32, height as i32, false, Format::RGBA16I, &bytes)
}

impl TableTexture {
    pub fn new(table: &Table) -> Self {
        let texture = RenderingServer::singleton().texture_2d_create(image(table).as_ref());
        Self {
            texture: OwnedRid::new(texture),
            power: table.width.ilog2() as i32,
        }
    }

    /// The table must have the size that it had.
    pub fn update(&self, table: &Table) {
        RenderingServer::singleton().texture_2d_update(self.rid(), image(table).as_ref(), 0);
    }

    pub fn rid(&self) -> Rid {
        self.texture.rid()
    }
}

pub struct GpuStrokes {
    /// A mesh for each surface that has strokes: a MultiMesh takes one material for all of a mesh.
    pub meshes: Vec<(usize, OwnedRid)>,
    pub points: TableTexture,
    pub edges: TableTexture,
    pub has_many_points: bool,
    pub first_paint: Option<usize>,
    pub count: usize,
    pub bounds: Aabb,
}

pub fn aabb(bounds: Bounds) -> Aabb {
    let [position, size] = [bounds.min, bounds.size()].map(|it| Vector3::from_array(it.into()));
    Aabb::new(position, size)
}

impl GpuStrokes {
    /// With the `bounds` of their mesh and the `errors` of each surface's LODs, the engine picks the
    /// level of the strokes just as it picks that of the mesh, for every camera.
    pub fn new(strokes: &Strokes, bounds: Option<Aabb>, errors: &[Vec<f32>]) -> Self {
        let bounds = bounds
            .filter(|it| it.is_finite())
            .unwrap_or(aabb(strokes.bounds));
        let mesh = |run: &Run| {
            let errors = errors.get(run.surface).map_or(&[][..], Vec::as_slice);
            (run.surface, mesh_of(run, bounds, errors))
        };
        Self {
            meshes: strokes.runs.iter().map(mesh).collect(),
            points: TableTexture::new(&strokes.points),
            edges: TableTexture::new(&strokes.edges),
            has_many_points: strokes.has_many_points,
            first_paint: strokes.first_paint,
            count: strokes.count,
            bounds,
        }
    }
}

fn mesh_of(run: &Run, bounds: Aabb, errors: &[f32]) -> OwnedRid {
    let indices = |level| PackedByteArray::from(run.bytes(level));
    let lod = |(level, &error): (usize, &f32)| {
        vdict! { "edge_length" => error, "index_data" => &indices(level) }.to_variant()
    };
    let lods: VarArray = (1..run.levels.len()).zip(errors).map(lod).collect();
    let format = mesh::Format::VERSION_2
        | mesh::Format::INDEX
        | ArrayFormat::FLAG_USES_EMPTY_VERTEX_ARRAY.ord();
    let surface = vdict! {
        "primitive" => PrimitiveType::TRIANGLES.ord(),
        "format" => format as i64,
        "vertex_data" => &PackedByteArray::new(),
        "vertex_count" => 0,
        "index_data" => &indices(0),
        "index_count" => run.levels[0].len() as i64,
        "aabb" => bounds,
        "lods" => &lods,
    };
    let mut server = RenderingServer::singleton();
    let mesh = OwnedRid::new(server.mesh_create());
    server.mesh_add_surface(mesh.rid(), &surface);
    mesh
}
