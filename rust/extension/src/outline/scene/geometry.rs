//! Reads what each kind of node draws.

use std::rc::Rc;

use godot::classes::geometry_instance_3d::{ShadowCastingSetting, VisibilityRangeFadeMode};
use godot::classes::{
    AnimatedSprite3D, CpuParticles3D, CsgShape3D, GeometryInstance3D, GpuParticles3D, GridMap,
    Label3D, Material, Mesh, MeshInstance3D, MultiMeshInstance3D, RenderingServer, SoftBody3D,
    Sprite3D, SpriteBase3D, Texture2D, World3D,
};
use godot::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::grid::Grid;
use super::meshes::Meshes;
use super::{Base, Extras, Piece};
use crate::outline::looks::{Extent, Look, Looks, Standard};
use crate::outline::math::merged;
use crate::visibility::visibility_parent;

type SurfaceLooks = SmallVec<[Rc<Look>; 2]>;

/// What reading geometry needs, shared by all of it.
pub struct Reader {
    pub looks: Looks,
    pub(super) meshes: Meshes,
    /// Only Forward+ draws a node's `transparency`.
    nodes_fade: bool,
}

impl Reader {
    pub fn new() -> Self {
        Self {
            looks: Looks::default(),
            meshes: Meshes::default(),
            nodes_fade: RenderingServer::singleton().get_current_rendering_method()
                == "forward_plus",
        }
    }

    pub(super) fn looks_of(
        &mut self,
        mesh: &Gd<Mesh>,
        over: Option<&Gd<Material>>,
    ) -> SurfaceLooks {
        (0..mesh.get_surface_count())
            .map(|surface| {
                self.looks.of(over
                    .cloned()
                    .or_else(|| mesh.surface_get_material(surface))
                    .as_ref())
            })
            .collect()
    }

    pub fn end_frame(&mut self) {
        self.looks.end_frame();
        self.meshes.end_frame();
    }
}

enum Kind {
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

enum Source {
    Instance(Gd<GeometryInstance3D>, Kind),
    Grid(Box<Grid>),
}

/// A node that draws.
pub struct Geometry {
    node: Gd<Node3D>,
    source: Source,
    in_world: bool,
    /// The node that stands in for this one from afar.
    visibility_parent: Option<InstanceId>,
    /// Whether it did so in the last frame.
    replaced: bool,
    /// When it was last read, it lay within its node's AABB.
    within_aabb: bool,
}

impl Geometry {
    pub fn new(node: Gd<Node3D>, world: &Gd<World3D>) -> Self {
        let source = match node.clone().try_cast::<GridMap>() {
            Ok(grid) => Source::Grid(Grid::new(grid).into()),
            Err(node) => {
                let kind = match_class! { node.clone(),
                    body @ SoftBody3D => Kind::SoftBody(body.upcast()),
                    mesh @ MeshInstance3D => Kind::Mesh(mesh),
                    multimesh @ MultiMeshInstance3D => Kind::MultiMesh(multimesh),
                    shape @ CsgShape3D => Kind::Csg(shape),
                    sprite @ Sprite3D => Kind::Sprite(sprite),
                    sprite @ AnimatedSprite3D => Kind::AnimatedSprite(sprite),
                    label @ Label3D => Kind::Label(label),
                    particles @ GpuParticles3D => Kind::GpuParticles(particles),
                    particles @ CpuParticles3D => Kind::CpuParticles(particles),
                    _ => Kind::Other,
                };
                Source::Instance(node.cast(), kind)
            }
        };
        let mut geometry = Self {
            node,
            source,
            in_world: false,
            visibility_parent: None,
            replaced: false,
            within_aabb: false,
        };
        geometry.review(world);
        geometry
    }

    /// Reads again what seldom changes, and is too slow to read on every frame.
    pub fn review(&mut self, world: &Gd<World3D>) {
        self.in_world = self.node.get_world_3d().as_ref() == Some(world);
        self.within_aabb = false;
        self.visibility_parent =
            visibility_parent(self.node.clone()).map(|node| node.instance_id());
    }

    /// Its render layers; none if it is in another world.
    pub fn layers(&self) -> u32 {
        match &self.source {
            _ if !self.in_world => 0,
            Source::Instance(node, _) => node.get_layer_mask(),
            Source::Grid(_) => 1,
        }
    }

    /// Where it is drawn, or `None` if it is hidden from a camera at `eye`.
    pub fn transform(&mut self, eye: Vector3) -> Option<Transform3D> {
        let stand_in = (self.visibility_parent)
            .and_then(|id| Gd::<GeometryInstance3D>::try_from_instance_id(id).ok())
            .filter(|parent| parent.is_inside_tree() && parent.is_visible_in_tree());
        self.replaced = stand_in.is_some_and(|parent| takes_over(&parent, eye, self.replaced));
        (!self.replaced && self.node.is_visible_in_tree())
            .then(|| self.node.get_global_transform_interpolated())
    }

    /// Bounds that cost one call, where the last full reading showed them to hold.
    pub fn quick_bounds(&self) -> Option<Aabb> {
        match &self.source {
            Source::Instance(node, _) if self.within_aabb => Some(node.get_aabb()),
            _ => None,
        }
    }

    pub fn read(&mut self, transform: Transform3D, reader: &mut Reader, pieces: &mut Vec<Piece>) {
        let (node, kind) = match &mut self.source {
            Source::Grid(grid) => return grid.read(transform, reader, pieces),
            Source::Instance(node, kind) => (&*node, &*kind),
        };
        if node.get_cast_shadows_setting() == ShadowCastingSetting::SHADOWS_ONLY {
            return;
        }
        let Some((base, looks)) = kind
            .read(node, reader)
            .filter(|(_, looks)| !looks.is_empty())
        else {
            return;
        };
        let aabb = node.get_aabb();
        let extras = extras_of(node, kind, &base, &looks);
        let bounds = match (kind, &base) {
            _ if extras.blend_weights.iter().any(|weight| *weight != 0.0) => None,
            (_, Base::Mesh(mesh)) if extras.skeleton.is_valid() => {
                posed(mesh.bounds, extras.skeleton)
            }
            (Kind::SoftBody(_), _) | (_, Base::Other(_)) => None,
            (_, Base::Mesh(mesh)) => Some(mesh.bounds),
            _ => Some(aabb),
        };
        let piece = Piece {
            key: (node.instance_id().to_i64(), 0),
            bounds: bounds.map(|bounds| match extras.custom_aabb == Aabb::default() {
                true => bounds,
                false => merged(bounds, extras.custom_aabb),
            }),
            faded: reader.nodes_fade && node.get_transparency() > 0.0,
            base,
            looks,
            transform,
            extras,
        };
        self.within_aabb = piece.extent() == Extent::Rigid
            && !piece.has_any_depth()
            && piece.extras.blend_weights.is_empty()
            && piece.extras.skeleton.is_invalid()
            && piece
                .bounds
                .is_some_and(|bounds| aabb.grow(1e-4).encloses(bounds));
        pieces.push(piece);
    }
}

impl Kind {
    fn read(
        &self,
        node: &Gd<GeometryInstance3D>,
        reader: &mut Reader,
    ) -> Option<(Base, SurfaceLooks)> {
        if let Self::Mesh(node) | Self::SoftBody(node) = self {
            let mesh = reader.meshes.facts(&node.get_mesh()?);
            let surfaces = mesh
                .surfaces
                .min(node.get_surface_override_material_count());
            let look = |surface| match surface < surfaces {
                true => reader.looks.of(node.get_active_material(surface).as_ref()),
                false => reader.looks.of(node.get_material_override().as_ref()),
            };
            let looks = (0..mesh.surfaces).map(look).collect();
            return Some((Base::Mesh(mesh), looks));
        }
        let (rid, over) = (node.get_base(), node.get_material_override());
        let over = over.as_ref();
        let mut sprite = |sprite: Gd<SpriteBase3D>, texture: Gd<Texture2D>| {
            let look = Standard::of_sprite(&sprite, texture.get_rid());
            (
                Base::ServerMesh(rid),
                smallvec![reader.looks.built_in(node.instance_id(), 0, look)],
            )
        };
        Some(match self {
            _ if rid.is_invalid() => return None,
            Self::Sprite(node) if over.is_none() => {
                sprite(node.clone().upcast(), node.get_texture()?)
            }
            Self::AnimatedSprite(node) if over.is_none() => {
                sprite(node.clone().upcast(), frame_of(node)?)
            }
            Self::Label(label) if over.is_none() => {
                let server = RenderingServer::singleton();
                let look = |surface| {
                    let material = server.mesh_surface_get_material(rid, surface);
                    let look =
                        Standard::of_label(label, |name| server.material_get_param(material, name));
                    reader.looks.built_in(node.instance_id(), surface, look)
                };
                (
                    Base::ServerMesh(rid),
                    (0..server.mesh_get_surface_count(rid)).map(look).collect(),
                )
            }
            Self::Sprite(_) | Self::AnimatedSprite(_) | Self::Label(_) => {
                (Base::ServerMesh(rid), smallvec![reader.looks.of(over)])
            }
            Self::MultiMesh(node) => {
                let multimesh = node.get_multimesh()?;
                let mesh = multimesh.get_mesh()?;
                (
                    Base::MultiMesh(reader.meshes.facts(&mesh), multimesh),
                    reader.looks_of(&mesh, over),
                )
            }
            Self::Csg(shape) => {
                let mesh: Gd<Mesh> = shape.get_meshes().get(1)?.try_to().ok()?;
                (
                    Base::Mesh(reader.meshes.facts(&mesh)),
                    reader.looks_of(&mesh, over),
                )
            }
            Self::GpuParticles(node) => (
                Base::Other(rid),
                reader.looks_of(&node.get_draw_pass_mesh(0)?, over),
            ),
            Self::CpuParticles(node) => {
                (Base::Other(rid), reader.looks_of(&node.get_mesh()?, over))
            }
            _ => (Base::Other(rid), smallvec![reader.looks.of(over)]),
        })
    }
}

/// Whether a visibility parent hides its children, given whether it did so in the last frame.
fn takes_over(parent: &Gd<GeometryInstance3D>, eye: Vector3, did: bool) -> bool {
    let margin = parent.get_visibility_range_begin_margin();
    let margin = match parent.get_visibility_range_fade_mode() {
        VisibilityRangeFadeMode::SELF => -margin,
        VisibilityRangeFadeMode::DISABLED if did => -margin,
        _ => margin,
    };
    let centre = (parent.get_global_transform() * parent.get_aabb()).center();
    centre.distance_to(eye) >= parent.get_visibility_range_begin() + margin
}

/// A skinned vertex is a blend of where its bones would each put it, so it lies within the bounds
/// as all the bones would move them.
fn posed(rest: Aabb, skeleton: Rid) -> Option<Aabb> {
    let server = RenderingServer::singleton();
    // With a render thread, each question would wait for that thread.
    let bones = if server.is_on_render_thread() {
        server.skeleton_get_bone_count(skeleton)
    } else {
        0
    };
    (0..bones)
        .map(|bone| server.skeleton_bone_get_transform(skeleton, bone) * rest)
        .reduce(merged)
}

fn frame_of(sprite: &Gd<AnimatedSprite3D>) -> Option<Gd<Texture2D>> {
    let (frames, animation) = (sprite.get_sprite_frames()?, sprite.get_animation());
    frames
        .has_animation(&animation)
        .then(|| frames.get_frame_texture(&animation, sprite.get_frame()))?
}

fn extras_of(
    node: &Gd<GeometryInstance3D>,
    kind: &Kind,
    base: &Base,
    looks: &SurfaceLooks,
) -> Extras {
    let mut extras = Extras {
        lod_bias: node.get_lod_bias(),
        custom_aabb: node.get_custom_aabb(),
        cull_margin: node.get_extra_cull_margin(),
        range: range_of(node),
        ..Extras::default()
    };
    if looks.iter().any(|look| look.any_depth) {
        extras.sorting = (node.get_sorting_offset(), node.is_sorting_use_aabb_center());
    }
    if let (Kind::Mesh(node), Base::Mesh(mesh)) = (kind, base) {
        extras.skeleton = node
            .get_skin_reference()
            .map_or(Rid::Invalid, |skin| skin.get_skeleton());
        extras.blend_weights = (0..mesh.blend_shapes)
            .map(|shape| node.get_blend_shape_value(shape))
            .collect();
    }
    for name in looks
        .iter()
        .flat_map(|look| &look.program.instance_uniforms)
    {
        (extras.instance_uniforms).push((name.clone(), node.get_instance_shader_parameter(name)));
    }
    extras
}

/// A proxy that faded would blend its ids, so it stays whole for as long as its node shows at all.
fn range_of(node: &Gd<GeometryInstance3D>) -> [f32; 4] {
    let (begin, end) = (
        node.get_visibility_range_begin(),
        node.get_visibility_range_end(),
    );
    if begin <= 0.0 && end <= 0.0 {
        return [0.0; 4];
    }
    let margins = [
        node.get_visibility_range_begin_margin(),
        node.get_visibility_range_end_margin(),
    ];
    match node.get_visibility_range_fade_mode() {
        VisibilityRangeFadeMode::DISABLED => [begin, end, margins[0], margins[1]],
        _ => [
            (begin - margins[0]).max(0.0),
            if end > 0.0 { end + margins[1] } else { 0.0 },
            0.0,
            0.0,
        ],
    }
}
