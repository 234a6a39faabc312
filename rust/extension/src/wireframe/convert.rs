//! Makes new meshes from a user's: unwrapped ones, bare ones for an overlay, and ribbons.

use godot::classes::{ArrayMesh, Mesh};
use godot::prelude::*;
use keyline_core::mesh::{self, Primitive, Surface};
use keyline_core::wireframe::{self as core, Edges, Layout, Settings};

use super::unwrap_metadata::UnwrapMetadata;
use super::uv_use::reads_uv;
use crate::scene3d::packed::PackedMesh;

/// A new mesh, or a sentence for the user that names the mesh, the surface and the cause.
pub type Converted = Result<Gd<ArrayMesh>, String>;

/// A copy of `mesh` with wire data, and with everything else that it had.
pub fn unwrapped(mesh: &Gd<Mesh>, layout: Layout, edges: Edges, overwrite_uvs: bool) -> Converted {
    let packed = read(mesh)?;
    let mut surfaces = packed.surfaces();
    if !overwrite_uvs {
        for (number, surface) in surfaces.iter_mut().enumerate() {
            // Nearly every mesh has UV, wanted or not. None has UV2 by accident, and a lightmap
            // that reads it cannot be seen from here.
            surface.uvs_in_use = [
                layout == Layout::StackedUv && reads_uv(packed.material(number)),
                true,
            ];
        }
    }
    let had_strips = surfaces
        .iter()
        .any(|surface| surface.primitive == Primitive::TriangleStrip);
    let previous_layout = UnwrapMetadata::read(mesh).map(|metadata| metadata.layout);
    let mut result = finish(
        &packed,
        core::unwrap(
            surfaces,
            Settings {
                layout,
                edges,
                previous_layout,
            },
        ),
        true,
    )?;

    if let Some(mut shadow) = mesh
        .clone()
        .try_cast::<ArrayMesh>()
        .ok()
        .and_then(|mesh| mesh.get_shadow_mesh())
    {
        if had_strips {
            let packed = PackedMesh::read(&shadow.upcast());
            shadow = finish(&packed, core::without_strips(packed.surfaces()), true)?;
        }
        result.set_shadow_mesh(&shadow);
    }
    result.set_name(&mesh.get_name());
    result.set_local_to_scene(mesh.is_local_to_scene());
    result.set_lightmap_size_hint(mesh.get_lightmap_size_hint());
    for key in mesh.get_meta_list().iter_shared() {
        result.set_meta(&key, &mesh.get_meta(&key));
    }
    UnwrapMetadata {
        layout,
        edges,
        ribbons: None,
    }
    .write(&mut result);
    Ok(result)
}

/// The ribbons of a mesh's edges.
pub fn ribbons(mesh: &Gd<Mesh>, edges: Edges) -> Converted {
    let packed = read(mesh)?;
    finish(&packed, core::ribbons(packed.surfaces(), edges), false)
}

/// Stores ribbons inside a mesh that was unwrapped to show creases, since an overlay draws creases
/// with ribbons and would otherwise build them at load.
pub fn bake_ribbons(unwrapped: &mut Gd<ArrayMesh>) -> Result<(), String> {
    let mesh = unwrapped.clone().upcast();
    if let Some(mut metadata) =
        UnwrapMetadata::read(&mesh).filter(|metadata| matches!(metadata.edges, Edges::Creases(_)))
    {
        metadata.ribbons = Some(ribbons(&mesh, metadata.edges)?);
        metadata.write(unwrapped);
    }
    Ok(())
}

pub fn read(mesh: &Gd<Mesh>) -> Result<PackedMesh, String> {
    let packed = PackedMesh::read(mesh);
    if packed.surfaces().is_empty() {
        return Err(format!(
            "Cannot unwrap {}: it has no surfaces.",
            describe(mesh)
        ));
    }
    Ok(packed)
}

pub fn finish(
    packed: &PackedMesh,
    surfaces: Result<Vec<Surface>, mesh::Error>,
    with_materials: bool,
) -> Converted {
    surfaces
        .map(|surfaces| packed.rebuild(surfaces, with_materials))
        .map_err(|mesh::Error { surface, fault }| {
            let name = packed.surface_name(surface);
            let name = if name.is_empty() {
                String::new()
            } else {
                format!(" (\"{name}\")")
            };
            format!(
                "Cannot unwrap {}: surface {surface}{name} {fault}.",
                describe(&packed.mesh)
            )
        })
}

fn describe(mesh: &Gd<Mesh>) -> String {
    match [mesh.get_name(), mesh.get_path()]
        .into_iter()
        .find(|name| !name.is_empty())
    {
        Some(name) => format!("the mesh \"{name}\""),
        None => format!("the {}", mesh.get_class()),
    }
}
