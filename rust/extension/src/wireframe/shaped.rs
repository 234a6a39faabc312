//! Wire materials that take the shape which a model's own material gives it.

use std::rc::Rc;

use godot::classes::{Mesh, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::shader::Assembly;
use keyline_core::style::paint::prefixed;
use keyline_core::wireframe::shaping::{as_macros, beside_wires};
use smallvec::SmallVec;

use crate::engine::shaders::{self, DefaultTextures};
use crate::scene3d::materials::{
    Body, Cut, Depth, Extent, Program, ShaderCopies, SurfaceKey, SurfaceShape,
};
use crate::scene3d::piece::Piece;

/// A blended surface has wires wherever it is not clear: glass keeps them, and a leaf's holes do not.
const CLEAR: f32 = 0.02;

pub type Materials = SmallVec<[Rid; 2]>;

/// Whether a surface's shape is anything but its mesh. Ribbons cannot follow a material, so they are
/// not given up for one that may be mere glass.
pub fn has_own_shape(shape: &SurfaceShape, ribbons: bool) -> bool {
    let has = |define| shape.program.defines.contains(&define);
    match shape.extent {
        Extent::Screen => false,
        Extent::Billboard | Extent::Anywhere => !has("POINTS"),
        Extent::Rigid => {
            shape.cut.is_some() && has("CUTS") && !(ribbons && shape.depth != Depth::Opaque)
        }
    }
}

/// Copies of a wire material and of its next passes.
struct Shaped {
    chain: Vec<Gd<ShaderMaterial>>,
    shape: Option<Rc<SurfaceShape>>,
}

/// A wire material, how often its uniforms have changed, a shape, and a node with uniforms of its own.
type Key = (InstanceId, u64, SurfaceKey, *const Program, Option<i64>);
/// A wire mesh, a wire material, and the shapes of the surfaces.
type MeshKey = (
    InstanceId,
    InstanceId,
    SmallVec<[SurfaceKey; 2]>,
    Option<i64>,
);

#[derive(Default)]
pub struct Shaping {
    meshes: FrameCache<MeshKey, (Gd<Mesh>, Materials)>,
    materials: FrameCache<Key, Shaped>,
    shaders: ShaderCopies<InstanceId>,
}

impl Shaping {
    /// For each surface of a piece, `wires` or a material like it. `edition` must change with the
    /// uniforms of that.
    pub fn materials(
        &mut self,
        piece: &Piece,
        wires: &Gd<ShaderMaterial>,
        edition: u64,
    ) -> Materials {
        let material = |shape: &Rc<SurfaceShape>| match has_own_shape(shape, false) {
            true => self.material(piece, shape, wires, edition),
            false => wires.get_rid(),
        };
        piece.surfaces.iter().map(material).collect()
    }

    fn material(
        &mut self,
        piece: &Piece,
        shape: &Rc<SurfaceShape>,
        wires: &Gd<ShaderMaterial>,
        edition: u64,
    ) -> Rid {
        let program = &shape.program;
        let Some(host) = wires.get_shader() else {
            return Rid::Invalid;
        };
        let head = || wire_pass(&host, program);
        let shader = (self.shaders).get(program, host.instance_id(), head, with_users_code);
        let key = (
            wires.instance_id(),
            edition,
            shape.key,
            Rc::as_ptr(program),
            owner(piece),
        );
        let shaped = self.materials.keep(key, || Shaped::new(wires, shader));
        if !shaped
            .shape
            .as_ref()
            .is_some_and(|old| Rc::ptr_eq(old, shape))
        {
            let old = shaped.shape.replace(shape.clone());
            for (name, _) in old.iter().flat_map(|old| &old.uniforms) {
                shaped.set(&name_in_copy(program, name), &Variant::nil());
            }
            for (name, value) in &shape.uniforms {
                shaped.set(&name_in_copy(program, name), value);
            }
            let threshold = match shape.cut {
                Some(Cut::Scissor(edge)) => edge,
                _ => CLEAR,
            };
            shaped.set(&"keyline_threshold".into(), &threshold.to_variant());
        }
        for (name, value) in &piece.instance_uniforms {
            shaped.set(&name_in_copy(program, name), value);
        }
        shaped.chain[0].get_rid()
    }

    /// A copy of `mesh` that has `materials`: a MultiMesh takes none for single surfaces.
    pub fn with_materials(
        &mut self,
        piece: &Piece,
        mesh: &Gd<Mesh>,
        wires: InstanceId,
        materials: &Materials,
    ) -> Gd<Mesh> {
        let shapes = piece.surfaces.iter().map(|shape| shape.key).collect();
        let key = (mesh.instance_id(), wires, shapes, owner(piece));
        let (copy, has) = (self.meshes).keep(key, || (mesh.duplicate_resource(), Materials::new()));
        if has != materials {
            for (surface, &material) in (0..).zip(materials) {
                RenderingServer::singleton().mesh_surface_set_material(
                    copy.get_rid(),
                    surface,
                    material,
                );
            }
            has.clone_from(materials);
        }
        copy.clone()
    }

    pub fn end_frame(&mut self) {
        self.meshes.end_frame(0);
        self.materials.end_frame(0);
        self.shaders.end_frame();
    }
}

impl Shaped {
    fn new(wires: &Gd<ShaderMaterial>, shader: &Gd<Shader>) -> Self {
        let next = |material: &Gd<ShaderMaterial>| material.get_next_pass()?.try_cast().ok();
        let copy = |material: Gd<ShaderMaterial>| {
            let mut copy = material.duplicate_resource();
            copy.set_shader(shader);
            copy
        };
        let chain: Vec<_> = std::iter::successors(Some(wires.clone()), next)
            .map(copy)
            .collect();
        for pair in chain.windows(2) {
            pair[0].clone().set_next_pass(&pair[1]);
        }
        Self { chain, shape: None }
    }

    fn set(&mut self, name: &StringName, value: &Variant) {
        (self.chain.iter_mut()).for_each(|material| material.set_shader_parameter(name, value));
    }
}

fn owner(piece: &Piece) -> Option<i64> {
    (!piece.instance_uniforms.is_empty()).then_some(piece.key.0)
}

fn name_in_copy(program: &Program, name: &StringName) -> StringName {
    match program.body {
        Body::Standard(_) => name.clone(),
        Body::Custom(_) => (&prefixed(&name.to_string())).into(),
    }
}

fn wire_pass(wires: &Gd<Shader>, program: &Program) -> Assembly {
    let wires = shaders::preprocessed_code(wires);
    let implied = [
        (program.modes.contains(&"world_vertex_coords"), "IN_WORLD"),
        (program.modes.contains(&"skip_vertex_transform"), "IN_VIEW"),
        (!wires.contains("depth_draw_never"), "OPAQUE"),
    ];
    (program.define(as_macros(&wires), &implied)).include("wireframe/internal/shaped.gdshaderinc")
}

fn with_users_code(
    head: Assembly,
    body: &str,
    textures: DefaultTextures,
) -> (Assembly, DefaultTextures) {
    // The copy has lost this include, which a shader that paints regions needs.
    let head = head.include("outline/codec.gdshaderinc");
    (head.text(&beside_wires(body)), textures.renamed(prefixed))
}
