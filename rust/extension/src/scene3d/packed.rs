//! Moves a mesh's packed buffers between the engine and the core.
//!
//! SurfaceTool, MeshDataTool and `surface_get_arrays` all decode a mesh, which is slow and loses
//! LODs and precision. The `_surfaces` property, through which an ArrayMesh is saved and loaded,
//! hands out its buffers as they are and takes them back. The RenderingServer has those of other
//! meshes.

use std::borrow::Cow;

use godot::classes::mesh::{BlendShapeMode, PrimitiveType};
use godot::classes::{ArrayMesh, Material, Mesh, RenderingServer};
use godot::prelude::*;
use keyline_core::mesh::{Format, Primitive, Surface};

/// A mesh, read out of the engine. But for its materials, it stays as it was then.
pub struct PackedMesh {
    pub mesh: Gd<Mesh>,
    surfaces: Vec<PackedSurface>,
    blend_shapes: Vec<StringName>,
    blend_shape_mode: Option<BlendShapeMode>,
}

struct PackedSurface {
    /// An entry of `_surfaces`. For a mesh with no LODs or blend shapes, `mesh_get_surface` has
    /// the same keys.
    fields: VarDictionary,
    vertices: PackedByteArray,
    attributes: PackedByteArray,
    skin: PackedByteArray,
    blend_shapes: PackedByteArray,
    /// The full index buffer and then each LOD's.
    indices: Vec<PackedByteArray>,
    lod_distances: Vec<f32>,
}

fn field<T: FromGodot + Default>(fields: &VarDictionary, key: &str) -> T {
    fields
        .get(key)
        .and_then(|value| value.try_to().ok())
        .unwrap_or_default()
}

impl PackedMesh {
    pub fn read(mesh: &Gd<Mesh>) -> Self {
        let rid = mesh.get_rid();
        let surfaces = match mesh.get("_surfaces").try_to::<VarArray>() {
            Ok(stored) => (stored.iter_shared())
                .map(|fields| PackedSurface::new(fields.try_to().unwrap_or_default()))
                .collect(),
            Err(_) if rid.is_valid() => (0..mesh.get_surface_count())
                .map(|number| RenderingServer::singleton().mesh_get_surface(rid, number))
                .map(PackedSurface::new)
                .collect(),
            Err(_) => Vec::new(),
        };
        let array_mesh = mesh.clone().try_cast::<ArrayMesh>().ok();
        let names = array_mesh.iter().flat_map(|mesh| {
            (0..mesh.get_blend_shape_count()).map(|shape| mesh.get_blend_shape_name(shape))
        });
        Self {
            mesh: mesh.clone(),
            surfaces,
            blend_shapes: names.collect(),
            blend_shape_mode: array_mesh.map(|mesh| mesh.get_blend_shape_mode()),
        }
    }

    pub fn surface_name(&self, number: usize) -> GString {
        field(&self.surfaces[number].fields, "name")
    }

    pub fn primitive(&self, number: usize) -> Option<PrimitiveType> {
        PrimitiveType::try_from_ord(field(&self.surfaces[number].fields, "primitive"))
    }

    /// The error of each of a surface's LODs.
    pub fn lod_errors(&self, number: usize) -> &[f32] {
        &self.surfaces[number].lod_distances
    }

    pub fn material(&self, number: usize) -> Option<Gd<Material>> {
        self.mesh.surface_get_material(number as i32)
    }

    pub fn surfaces(&self) -> Vec<Surface<'_>> {
        let relative = self.blend_shape_mode == Some(BlendShapeMode::RELATIVE);
        self.surfaces
            .iter()
            .map(|surface| surface.view(relative))
            .collect()
    }

    /// A new mesh of `surfaces`, which came from [`Self::surfaces`], with this mesh's surface names,
    /// blend shapes and bounds, and with its materials if asked.
    pub fn rebuild(&self, surfaces: Vec<Surface>, with_materials: bool) -> Gd<ArrayMesh> {
        let mut rebuilt = ArrayMesh::new_gd();
        (self.blend_shapes.iter()).for_each(|name| rebuilt.add_blend_shape(name));
        if let Some(mode) = self.blend_shape_mode {
            rebuilt.set_blend_shape_mode(mode);
        }
        let mut stored = VarArray::new();
        for (number, (surface, packed)) in surfaces.into_iter().zip(&self.surfaces).enumerate() {
            let mut fields = packed.store(surface);
            fields.set("name", &self.surface_name(number));
            if with_materials && let Some(material) = self.material(number) {
                fields.set("material", &material);
            }
            stored.push(&fields.to_variant());
        }
        rebuilt.set("_surfaces", &stored.to_variant());
        // ArrayMesh and PrimitiveMesh each declare this for themselves.
        if let Ok(bounds) = self.mesh.get("custom_aabb").try_to() {
            rebuilt.set_custom_aabb(bounds);
        }
        rebuilt
    }
}

impl PackedSurface {
    fn new(fields: VarDictionary) -> Self {
        // Each LOD is a distance and then an index buffer.
        let lods: Vec<Variant> = field::<VarArray>(&fields, "lods").iter_shared().collect();
        let (lod_distances, lod_indices): (Vec<f32>, Vec<PackedByteArray>) =
            (lods.as_chunks().0.iter())
                .filter_map(|[distance, indices]| {
                    distance
                        .try_to::<f32>()
                        .ok()
                        .zip(indices.try_to::<PackedByteArray>().ok())
                })
                .unzip();
        let mut indices = Vec::new();
        if fields.contains_key("index_data") {
            indices.push(field(&fields, "index_data"));
            indices.extend(lod_indices);
        }
        Self {
            vertices: field(&fields, "vertex_data"),
            attributes: field(&fields, "attribute_data"),
            skin: field(&fields, "skin_data"),
            blend_shapes: field(&fields, "blend_shapes"),
            indices,
            lod_distances,
            fields,
        }
    }

    fn view(&self, relative_shapes: bool) -> Surface<'_> {
        let bounds: Aabb = field(&self.fields, "aabb");
        let uv_scale: Vector4 = field(&self.fields, "uv_scale");
        Surface {
            format: Format(field::<i64>(&self.fields, "format") as u64),
            primitive: match PrimitiveType::try_from_ord(field(&self.fields, "primitive")) {
                Some(PrimitiveType::TRIANGLES) => Primitive::Triangles,
                Some(PrimitiveType::TRIANGLE_STRIP) => Primitive::TriangleStrip,
                _ => Primitive::Other,
            },
            vertex_count: field::<u32>(&self.fields, "vertex_count") as usize,
            vertices: self.vertices.as_slice().into(),
            attributes: self.attributes.as_slice().into(),
            skin: self.skin.as_slice().into(),
            blend_shapes: self.blend_shapes.as_slice().into(),
            relative_shapes,
            indices: self
                .indices
                .iter()
                .map(|level| level.as_slice().into())
                .collect(),
            bounds: (
                bounds.position.to_array().into(),
                bounds.size.to_array().into(),
            ),
            uv_scale: uv_scale.to_array().into(),
            uvs_in_use: [false; 2],
        }
    }

    /// An entry of `_surfaces`. Buffers that the core left alone are shared, not copied.
    fn store(&self, surface: Surface) -> VarDictionary {
        let pack = |bytes: Cow<[u8]>, original: Option<&PackedByteArray>| match (bytes, original) {
            (Cow::Borrowed(_), Some(original)) => original.clone(),
            (bytes, _) => PackedByteArray::from(bytes.as_ref()),
        };
        let mut fields = VarDictionary::new();
        for key in ["primitive", "aabb", "bone_aabbs"] {
            if let Some(value) = self.fields.get(key) {
                fields.set(key, &value);
            }
        }
        if surface.primitive == Primitive::Triangles {
            fields.set("primitive", PrimitiveType::TRIANGLES.ord());
        }
        fields.set("format", surface.format.0 as i64);
        fields.set("2d", surface.format.has(Format::FLAT_VERTICES));
        fields.set("vertex_count", surface.vertex_count as i64);
        fields.set("uv_scale", Vector4::from_array(surface.uv_scale.to_array()));

        let index_size = surface.index_size();
        let mut levels = (surface.indices.into_iter().enumerate())
            .map(|(level, bytes)| pack(bytes, self.indices.get(level)));
        if let Some(full) = levels.next() {
            fields.set("index_count", (full.len() / index_size) as i64);
            fields.set("index_data", &full);
            let lods = self.lod_distances.iter().zip(levels);
            let lods: VarArray = lods
                .flat_map(|(distance, bytes)| [distance.to_variant(), bytes.to_variant()])
                .collect();
            fields.set("lods", &lods);
        }
        fields.set("vertex_data", &pack(surface.vertices, Some(&self.vertices)));
        fields.set(
            "attribute_data",
            &pack(surface.attributes, Some(&self.attributes)),
        );
        fields.set("skin_data", &pack(surface.skin, Some(&self.skin)));
        fields.set(
            "blend_shapes",
            &pack(surface.blend_shapes, Some(&self.blend_shapes)),
        );
        fields
    }
}
