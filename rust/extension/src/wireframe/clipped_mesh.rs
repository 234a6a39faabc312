//! The part of a mesh that lies on one side of some planes.

use std::borrow::Cow;

use godot::classes::mesh::{ArrayFormat, ArrayType, BlendShapeMode, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh, RenderingServer};
use godot::meta::PackedElement;
use godot::prelude::*;
use keyline_core::wireframe::clip::{Crossing, clip, strip_as_list};

use crate::engine::watch::Watch;

/// The formats of the custom channels, and the flag for eight bones.
const KEPT_FORMAT: u64 = 0xFFF << 13 | 1 << 27;

#[derive(Clone)]
struct Surface {
    arrays: AnyArray,
    blend_shapes: Vec<AnyArray>,
    positions: PackedVector3Array,
    /// Three to a triangle. Points and lines have none.
    triangles: Vec<i32>,
    flags: ArrayFormat,
}

impl Surface {
    /// `None` if all of it is over the plane.
    fn under(&self, plane: Plane) -> Option<Self> {
        let height = |position: &Vector3| plane.normal.dot(*position) - plane.d;
        let heights: Vec<_> = self.positions.as_slice().iter().map(height).collect();
        let clipped = Some(clip(&heights, &self.triangles)).filter(|it| !it.indices.is_empty())?;
        let extend =
            |arrays| with_crossings(arrays, heights.len(), &clipped.crossings).upcast_any_array();
        let arrays = extend(&self.arrays);
        Some(Self {
            positions: arrays.at(ArrayType::VERTEX.ord() as usize).to(),
            arrays,
            blend_shapes: self.blend_shapes.iter().map(extend).collect(),
            triangles: clipped.indices,
            flags: self.flags,
        })
    }
}

/// A mesh's arrays, read once to be cut many times.
pub struct Clipper {
    mesh: InstanceId,
    watch: Watch,
    surfaces: Vec<Surface>,
    blend_shapes: Vec<StringName>,
    blend_shape_mode: Option<BlendShapeMode>,
    custom_aabb: Aabb,
}

impl Clipper {
    pub fn new(mesh: &Gd<Mesh>) -> Self {
        let array_mesh = mesh.clone().try_cast::<ArrayMesh>().ok();
        let surface = |number| {
            let arrays = mesh.surface_get_arrays(number).upcast_any_array();
            let array = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
            let positions: PackedVector3Array =
                array(ArrayType::VERTEX).try_to().unwrap_or_default();
            let indices: PackedInt32Array = array(ArrayType::INDEX).try_to().unwrap_or_default();
            let indices = match indices.is_empty() {
                true => (0..positions.len() as i32).collect(),
                false => indices.to_vec(),
            };
            let format = array_mesh
                .as_ref()
                .map_or(0, |it| it.surface_get_format(number).ord());
            Surface {
                triangles: match primitive_of(mesh, number) {
                    Some(PrimitiveType::TRIANGLES) => indices,
                    Some(PrimitiveType::TRIANGLE_STRIP) => strip_as_list(&indices),
                    _ => Vec::new(),
                },
                blend_shapes: (mesh.surface_get_blend_shape_arrays(number).iter_shared())
                    .map(|shape| shape.upcast_any_array())
                    .collect(),
                flags: ArrayFormat::from_ord(format & KEPT_FORMAT),
                positions,
                arrays,
            }
        };
        let names = array_mesh.iter().flat_map(|mesh| {
            (0..mesh.get_blend_shape_count()).map(|shape| mesh.get_blend_shape_name(shape))
        });
        Self {
            mesh: mesh.instance_id(),
            surfaces: (0..mesh.get_surface_count()).map(surface).collect(),
            watch: Watch::new(mesh),
            blend_shapes: names.collect(),
            blend_shape_mode: array_mesh.as_ref().map(|mesh| mesh.get_blend_shape_mode()),
            custom_aabb: mesh.get("custom_aabb").try_to().unwrap_or_default(),
        }
    }

    pub fn is_of(&self, mesh: &Gd<Mesh>) -> bool {
        self.mesh == mesh.instance_id() && !self.watch.has_changed()
    }

    /// What is over none of the planes, and for each of its surfaces the one that it came from.
    pub fn cut(&self, planes: &[Plane]) -> (Gd<ArrayMesh>, Vec<i32>) {
        let (mut mesh, mut sources) = (ArrayMesh::new_gd(), Vec::new());
        (self.blend_shapes.iter()).for_each(|name| mesh.add_blend_shape(name));
        if let Some(mode) = self.blend_shape_mode {
            mesh.set_blend_shape_mode(mode);
        }
        mesh.set_custom_aabb(self.custom_aabb);
        for (number, surface) in (0..).zip(&self.surfaces) {
            let mut rest = Some(Cow::Borrowed(surface));
            for plane in planes {
                rest = rest.and_then(|it| it.under(*plane)).map(Cow::Owned);
            }
            let Some(surface) = rest else { continue };
            let mut arrays: VarArray = surface.arrays.iter_shared().collect();
            let indices = PackedInt32Array::from(surface.triangles.as_slice());
            arrays.set(ArrayType::INDEX.ord() as usize, &indices.to_variant());
            let shapes: VarArray = surface
                .blend_shapes
                .iter()
                .map(ToGodot::to_variant)
                .collect();
            mesh.call(
                "add_surface_from_arrays",
                vslice![
                    PrimitiveType::TRIANGLES,
                    arrays,
                    shapes,
                    VarDictionary::new(),
                    surface.flags
                ],
            );
            sources.push(number);
        }
        (mesh, sources)
    }
}

/// Of all meshes, only an ArrayMesh tells this itself.
fn primitive_of(mesh: &Gd<Mesh>, surface: i32) -> Option<PrimitiveType> {
    if let Ok(mesh) = mesh.clone().try_cast::<ArrayMesh>() {
        return Some(mesh.surface_get_primitive_type(surface));
    }
    let fields = RenderingServer::singleton().mesh_get_surface(mesh.get_rid(), surface);
    PrimitiveType::try_from_ord(fields.get("primitive")?.try_to().ok()?)
}

/// A surface's arrays for `count` vertices, with new vertices at their ends and no indices.
fn with_crossings(arrays: &AnyArray, count: usize, crossings: &[Crossing]) -> VarArray {
    fn longer<T: PackedElement + Copy>(
        array: PackedArray<T>,
        (count, crossings): (usize, &[Crossing]),
        mix: impl Fn(T, T, f32) -> T,
    ) -> Variant {
        let (old, stride) = (array.as_slice(), array.len() / count);
        let mix = &mix;
        let new = crossings.iter().flat_map(|it| {
            (0..stride).map(move |at| {
                mix(
                    old[it.from * stride + at],
                    old[it.to * stride + at],
                    it.share,
                )
            })
        });
        PackedArray::<T>::from(old.iter().copied().chain(new).collect::<Vec<_>>()).to_variant()
    }
    fn nearer<T>(from: T, to: T, share: f32) -> T {
        if share < 0.5 { from } else { to }
    }
    let size = (count, crossings);
    let each = |(kind, array): (i32, Variant)| match array.get_type() {
        _ if kind == ArrayType::INDEX.ord() => Variant::nil(),
        // Weights go with their bones, which cannot be mixed.
        VariantType::PACKED_FLOAT32_ARRAY if kind == ArrayType::WEIGHTS.ord() => {
            longer::<f32>(array.to(), size, nearer)
        }
        VariantType::PACKED_INT32_ARRAY => longer::<i32>(array.to(), size, nearer),
        VariantType::PACKED_BYTE_ARRAY => longer::<u8>(array.to(), size, nearer),
        VariantType::PACKED_FLOAT32_ARRAY => {
            longer::<f32>(array.to(), size, |a, b, share| a + (b - a) * share)
        }
        VariantType::PACKED_VECTOR2_ARRAY => longer(array.to(), size, Vector2::lerp),
        VariantType::PACKED_VECTOR3_ARRAY => longer(array.to(), size, Vector3::lerp),
        VariantType::PACKED_COLOR_ARRAY => {
            longer::<Color>(array.to(), size, |a, b, share| a.lerp(b, share.into()))
        }
        _ => array,
    };
    (0..).zip(arrays.iter_shared()).map(each).collect()
}
