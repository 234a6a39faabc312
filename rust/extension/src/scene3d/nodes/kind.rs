//! What each class of node draws, and with which materials.

use std::cell::OnceCell;

use godot::classes::{
    AnimatedSprite3D, CpuParticles3D, CsgShape3D, GeometryInstance3D, GpuParticles3D, Label3D,
    Material, Mesh, MeshInstance3D, MultiMeshInstance3D, SoftBody3D, Sprite3D, SpriteBase3D,
    Texture2D,
};
use godot::prelude::*;
use smallvec::smallvec;

use super::reader::Reader;
use crate::engine::render_thread::ask;
use crate::engine::valid::existing;
use crate::scene3d::materials::{LABEL_UNIFORMS, Opacity, Standard};
use crate::scene3d::piece::{Base, SurfaceShapes};

pub enum Kind {
    Mesh(Gd<MeshInstance3D>),
    SoftBody(Gd<MeshInstance3D>),
    MultiMesh(Gd<MultiMeshInstance3D>),
    Csg(Gd<CsgShape3D>),
    Sprite(Gd<Sprite3D>),
    AnimatedSprite(Gd<AnimatedSprite3D>),
    Label(Gd<Label3D>),
    GpuParticles(Gd<GpuParticles3D>),
    CpuParticles(Gd<CpuParticles3D>),
    Other,
}

impl Kind {
    pub fn of(node: &Gd<GeometryInstance3D>) -> Self {
        match_class! { node.clone(),
            body @ SoftBody3D => Self::SoftBody(body.upcast()),
            mesh @ MeshInstance3D => Self::Mesh(mesh),
            multimesh @ MultiMeshInstance3D => Self::MultiMesh(multimesh),
            shape @ CsgShape3D => Self::Csg(shape),
            sprite @ Sprite3D => Self::Sprite(sprite),
            sprite @ AnimatedSprite3D => Self::AnimatedSprite(sprite),
            label @ Label3D => Self::Label(label),
            particles @ GpuParticles3D => Self::GpuParticles(particles),
            particles @ CpuParticles3D => Self::CpuParticles(particles),
            _ => Self::Other,
        }
    }

    /// The mesh whose vertices the node draws as they are. A soft body's exist only on the GPU.
    pub fn mesh(&self) -> Option<Gd<Mesh>> {
        match self {
            Self::Mesh(node) => node.get_mesh(),
            Self::MultiMesh(node) => node.get_multimesh()?.get_mesh(),
            Self::Csg(shape) => shape.get_meshes().get(1)?.try_to().ok(),
            _ => None,
        }
    }

    /// A mesh, material or texture may run a script, so `node` is asked first or checked again.
    pub fn read(
        &self,
        node: &Gd<GeometryInstance3D>,
        reader: &mut Reader,
    ) -> Option<(Base, SurfaceShapes)> {
        let rid = node.get_base();
        if let Self::Mesh(node) | Self::SoftBody(node) = self {
            let drawn = node.get_mesh()?;
            let mesh = (reader.meshes.known(rid)).unwrap_or_else(|| reader.meshes.facts(&drawn));
            let material = |surface| active_material(node, &drawn, surface);
            let shapes = (0..mesh.surfaces)
                .map(|surface| reader.materials.shape(material(surface).as_ref()));
            let shapes = shapes.collect();
            return Some((Base::Mesh(mesh), shapes));
        }
        let (id, over) = (node.instance_id(), node.get_material_override());
        let over = over.as_ref();
        let mut sprite = |sprite: Gd<SpriteBase3D>, texture: Gd<Texture2D>| {
            let (texture, size) = (texture.get_rid(), texture.get_size());
            let shape = Standard::of_sprite(existing(&sprite)?, texture, size);
            Some((
                Base::ServerMesh(rid),
                smallvec![reader.materials.built_in(id, 0, shape)],
            ))
        };
        Some(match self {
            _ if rid.is_invalid() => return None,
            Self::Sprite(node) if over.is_none() => {
                sprite(node.clone().upcast(), node.get_texture()?)?
            }
            Self::AnimatedSprite(node) if over.is_none() => {
                sprite(node.clone().upcast(), frame_of(node)?)?
            }
            Self::Label(label) if over.is_none() => {
                let uniforms = label_uniforms(rid);
                let shape = |(surface, uniforms)| {
                    reader
                        .materials
                        .built_in(id, surface, Standard::of_label(label, uniforms))
                };
                (
                    Base::ServerMesh(rid),
                    (0..).zip(uniforms.as_chunks().0).map(shape).collect(),
                )
            }
            Self::Sprite(_) | Self::AnimatedSprite(_) | Self::Label(_) => (
                Base::ServerMesh(rid),
                smallvec![reader.materials.shape(over)],
            ),
            Self::MultiMesh(node) => {
                let (mesh, multimesh) = (self.mesh()?, node.get_multimesh()?);
                let base = Base::MultiMesh(reader.meshes.facts(&mesh), multimesh, OnceCell::new());
                (base, reader.shapes_of(&mesh, over))
            }
            Self::Csg(_) => {
                let mesh = self.mesh()?;
                (
                    Base::Mesh(reader.meshes.facts(&mesh)),
                    reader.shapes_of(&mesh, over),
                )
            }
            Self::GpuParticles(node) => (
                Base::Other(rid),
                reader.shapes_of(&node.get_draw_pass_mesh(0)?, over),
            ),
            Self::CpuParticles(node) => {
                (Base::Other(rid), reader.shapes_of(&node.get_mesh()?, over))
            }
            _ if over.is_some() => (Base::Other(rid), smallvec![reader.materials.shape(over)]),
            _ => match scripts_mesh(node, rid) {
                Some(mesh) => (Base::Other(rid), reader.shapes_of(&mesh, None)),
                // The server does not tell how a material blends, and most such nodes are effects.
                None => {
                    let mut unknown = Standard::default();
                    unknown.opacity = Opacity::SeeThrough;
                    let shape = reader.materials.built_in(id, 0, unknown);
                    (Base::Other(rid), smallvec![shape])
                }
            },
        })
    }
}

/// As `MeshInstance3D.get_active_material`, which is not safe: it runs a scripted mesh's code, and then
/// uses a node that this may have freed.
pub fn active_material(
    node: &Gd<MeshInstance3D>,
    mesh: &Gd<Mesh>,
    surface: i32,
) -> Option<Gd<Material>> {
    let node = existing(node)?;
    // The node hears of new surfaces late, and until then it is an error to ask for theirs.
    let is_listed = || surface < node.get_surface_override_material_count();
    (node.get_material_override())
        .or_else(|| is_listed().then(|| node.get_surface_override_material(surface))?)
        .or_else(|| mesh.surface_get_material(surface))
}

/// The mesh that a node of an unknown class draws, if its script keeps that in a variable.
fn scripts_mesh(node: &Gd<GeometryInstance3D>, base: Rid) -> Option<Gd<Mesh>> {
    let variables = node.get_script()?.get_script_property_list();
    variables.iter_shared().find_map(|variable| {
        let kind: VariantType = variable.get("type")?.try_to().ok()?;
        let name = variable.get("name")?.to_string();
        let node =
            existing(node).filter(|_| matches!(kind, VariantType::OBJECT | VariantType::NIL));
        let mesh: Gd<Mesh> = node?.get(&name).try_to().ok()?;
        (mesh.get_rid() == base).then_some(mesh)
    })
}

/// The [`LABEL_UNIFORMS`] of each surface in turn.
fn label_uniforms(mesh: Rid) -> Vec<Variant> {
    let uniforms: VarArray = ask(move |server| {
        let surfaces = 0..server.mesh_get_surface_count(mesh);
        let materials = surfaces.map(|surface| server.mesh_surface_get_material(mesh, surface));
        materials
            .flat_map(|material| {
                LABEL_UNIFORMS.map(|name| server.material_get_param(material, name))
            })
            .collect()
    });
    uniforms.iter_shared().collect()
}

fn frame_of(sprite: &Gd<AnimatedSprite3D>) -> Option<Gd<Texture2D>> {
    let (frames, animation) = (sprite.get_sprite_frames()?, sprite.get_animation());
    (frames.has_animation(&animation))
        .then(|| frames.get_frame_texture(&animation, sprite.get_frame()))?
}
