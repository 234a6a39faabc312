//! The private world that the ID views look at: a stand-in for each piece, painted with its ids.

mod materials;
mod role;
mod shaders;

use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::outline::ids::OutlineId;
use keyline_core::outline::instances::MIN_BATCH;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::scene3d::lens::Lens;
use keyline_core::scene3d::lod::Levels;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use materials::{Materials, Paint};
pub use role::{Ids, Role};

use super::render::Cameras;
use crate::engine::rid::OwnedRid;
use crate::scene3d::materials::{Body, Depth, SurfaceKey};
use crate::scene3d::math::rows;
use crate::scene3d::meshes::MeshFacts;
use crate::scene3d::piece::{Base, Copies, Extras, Piece, PieceKey};
use crate::scene3d::stand_in::{PrivateMultiMesh, StandIn, State};

/// What pieces must share to be drawn in one call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BatchKey {
    mesh: u64,
    shape: SurfaceKey,
    cameras: Cameras,
    paint: Paint,
    mirrored: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    /// A piece, or one surface of it.
    Piece(PieceKey, usize),
    Batch(BatchKey, Levels),
}

type Members<'a> = Vec<&'a (Rc<Piece>, Role)>;

pub struct StandIns {
    /// The LOD threshold of the game's viewport. The server does not let ours be set, so biases
    /// make up for it.
    lod_threshold: f32,
    // Fields drop in this order, which frees each object before those that it uses.
    instances: FrameCache<Slot, StandIn>,
    /// Each with the facts that own its mesh.
    multimeshes: FrameCache<Slot, (PrivateMultiMesh, Rc<MeshFacts>)>,
    materials: Materials<Slot>,
    scenario: OwnedRid,
}

impl StandIns {
    pub fn new() -> Self {
        Self {
            lod_threshold: 1.0,
            instances: FrameCache::default(),
            multimeshes: FrameCache::default(),
            materials: Materials::new(),
            scenario: OwnedRid::new(RenderingServer::singleton().scenario_create()),
        }
    }

    pub fn scenario(&self) -> Rid {
        self.scenario.rid()
    }

    /// Makes these the pieces of this frame.
    pub fn draw(
        &mut self,
        drawn: &[(Rc<Piece>, Role)],
        lens: &Lens,
        lod_threshold: f32,
        alpha_threshold: f32,
    ) {
        (self.lod_threshold, self.materials.alpha_threshold) = (lod_threshold, alpha_threshold);
        // A see-through copy of a model lies exactly on that model only if both are drawn alike,
        // and a batch rounds differently.
        let place = |piece: &Piece| piece.transform.origin.to_array().map(f32::to_bits);
        let sorted = drawn.iter().filter(|(piece, _)| goes_in_turn(piece));
        let unbatched_places: FxHashSet<_> = sorted.map(|(piece, _)| place(piece)).collect();
        let mut batches = FxHashMap::<BatchKey, Members>::default();
        for member @ (piece, role) in drawn {
            match batch_key(piece, role).filter(|_| !unbatched_places.contains(&place(piece))) {
                Some(key) => batches.entry(key).or_default().push(member),
                None => self.draw_alone(piece, role),
            }
        }
        for (key, members) in batches {
            let Some(mesh) = members[0]
                .0
                .base
                .mesh()
                .filter(|_| members.len() >= MIN_BATCH)
            else {
                self.draw_each(&members);
                continue;
            };
            for (levels, members) in self.by_levels(mesh, lens, members) {
                match levels.filter(|_| members.len() >= MIN_BATCH) {
                    Some(levels) => self.draw_batch(key, levels, mesh, &members),
                    None => self.draw_each(&members),
                }
            }
        }
    }

    /// Sets the `KEYLINE_CURVES` of codec.gdshaderinc. Says whether that takes new shaders.
    pub fn use_curves(&mut self, curves: i32) -> bool {
        let is_new = curves != self.materials.shaders.curves;
        if is_new {
            self.instances = FrameCache::default();
            self.materials = Materials::new();
            self.materials.shaders.curves = curves;
        }
        is_new
    }

    /// Keeps the shaders that it has now for as long as it lasts.
    pub fn keep_shaders(&mut self) {
        self.materials.shaders.keep_all();
    }

    /// Frees what this frame did not draw.
    pub fn end_frame(&mut self) {
        self.instances.end_frame(0);
        self.multimeshes.end_frame(0);
        self.materials.end_frame();
    }

    fn by_levels<'a>(
        &self,
        mesh: &MeshFacts,
        lens: &Lens,
        members: Members<'a>,
    ) -> FxHashMap<Option<Levels>, Members<'a>> {
        if !mesh.may_have_lods() {
            return FxHashMap::from_iter([(Some(Levels::default()), members)]);
        }
        let mut groups = FxHashMap::<_, Members>::default();
        for member @ (piece, _) in members {
            let extras = &piece.extras;
            let levels = (extras.custom_aabb == Aabb::default() && extras.cull_margin == 0.0)
                .then(|| mesh.levels(lens, piece.transform, self.lod_threshold / extras.lod_bias));
            groups.entry(levels.flatten()).or_default().push(member);
        }
        groups
    }

    fn draw_each(&mut self, members: &Members) {
        for (piece, role) in members {
            self.draw_alone(piece, role);
        }
    }

    fn draw_batch(
        &mut self,
        key: BatchKey,
        levels: Levels,
        mesh: &Rc<MeshFacts>,
        members: &Members,
    ) {
        // Godot picks the side to cull from the whole MultiMesh's transform, so a mirrored batch is
        // mirrored as a whole and its members are mirrored back.
        let flip = Vector3::new(if key.mirrored { -1.0 } else { 1.0 }, 1.0, 1.0);
        let mut transforms: Vec<_> = (members.iter())
            .map(|(piece, _)| rows(piece.transform.scaled(flip)))
            .collect();
        transforms.resize(members.len().next_power_of_two(), transforms[0]);
        let copies = Copies::of_transforms(&transforms, members.len());
        let ids = members.iter().map(|(_, role)| match role.ids[0] {
            Ids::One(id) => id,
            Ids::Each(_) => OutlineId::SKIP,
        });

        let slot = Slot::Batch(key, levels);
        let material =
            (self.materials).get(slot, &members[0].0, 0, &Ids::Each(ids.collect()), key.paint);
        if mesh.is_freed() {
            return;
        }
        let state = State {
            base: self.multimesh(slot, mesh, mesh.at_levels(levels), &copies.into()),
            edition: 0,
            materials: smallvec![material],
            layers: key.cameras.bits(),
            transform: Transform3D::IDENTITY.scaled(flip),
            extras: Extras::default(),
        };
        self.place(slot, state);
    }

    fn draw_alone(&mut self, piece: &Piece, role: &Role) {
        let slot = |surface| Slot::Piece(piece.key, surface);
        let surfaces = match piece.base {
            Base::Other(_) => 1,
            _ if is_uniform(piece, role) => 1,
            _ => piece.surfaces.len(),
        };
        let material = |index| {
            self.materials.get(
                slot(index),
                piece,
                index,
                &role.ids[index],
                Paint::new(piece, index, role),
            )
        };
        let materials: SmallVec<_> = (0..surfaces).map(material).collect();
        let state = |base, materials| State {
            base,
            edition: piece.base.mesh().map_or(0, |mesh| mesh.edition),
            materials,
            layers: role.cameras.bits(),
            transform: piece.transform,
            // A stand-in that faded would blend its ids. Its visibility parent is in another world.
            extras: Extras {
                range: piece.extras.range.without_fade(),
                transparency: 0.0,
                visibility_parent: Rid::Invalid,
                ..piece.extras.clone()
            },
        };
        let (mesh, copies) = match &piece.base {
            base if base.mesh().is_some_and(|mesh| mesh.is_freed()) => return,
            Base::Mesh(mesh) => return self.place(slot(0), state(mesh.rid, materials)),
            Base::ServerMesh(rid) | Base::Other(rid) => {
                return self.place(slot(0), state(*rid, materials));
            }
            Base::MultiMesh(_, shared, _) if surfaces == 1 => {
                return self.place(slot(0), state(shared.get_rid(), materials));
            }
            Base::MultiMesh(mesh, ..) | Base::Cells(mesh, ..) => (mesh, piece.base.copies()),
        };
        for ((surface, material), copies) in materials
            .into_iter()
            .enumerate()
            .zip(copies.into_iter().cycle())
        {
            let part = if surfaces == 1 {
                mesh.rid
            } else {
                mesh.parts()[surface].rid()
            };
            let base = self.multimesh(slot(surface), mesh, part, copies);
            self.place(slot(surface), state(base, smallvec![material]));
        }
    }

    /// `part` is `mesh`, or a mesh that it made and owns.
    fn multimesh(
        &mut self,
        slot: Slot,
        mesh: &Rc<MeshFacts>,
        part: Rid,
        copies: &Rc<Copies>,
    ) -> Rid {
        let (multimesh, owner) = self
            .multimeshes
            .keep(slot, || (PrivateMultiMesh::new(), mesh.clone()));
        let rid = multimesh.update(part, copies);
        *owner = mesh.clone();
        rid
    }

    fn place(&mut self, slot: Slot, mut state: State) {
        state.extras.lod_bias /= self.lod_threshold.max(1e-12);
        let scenario = self.scenario.rid();
        self.instances
            .keep(slot, || StandIn::new(scenario))
            .update(state);
    }
}

/// Whether one material serves all its surfaces.
fn is_uniform(piece: &Piece, role: &Role) -> bool {
    let mut surfaces = piece.surfaces.iter().zip(&role.ids).skip(1);
    surfaces.all(|(shape, ids)| shape.key == piece.surfaces[0].key && *ids == role.ids[0])
}

/// Whether its turn in the order of drawing matters.
fn goes_in_turn(piece: &Piece) -> bool {
    (piece.surfaces.iter()).any(|shape| shape.depth != Depth::Opaque || shape.render_priority != 0)
}

fn batch_key(piece: &Piece, role: &Role) -> Option<BatchKey> {
    let Base::Mesh(mesh) = &piece.base else {
        return None;
    };
    let (shape, extras) = (&piece.surfaces[0], &piece.extras);
    let rigid =
        extras.skeleton.is_invalid() && mesh.blend_shapes == 0 && extras.range.is_unlimited();
    // A fade by the object's distance would measure to the batch.
    let stock = matches!(shape.program.body, Body::Standard(_)) && shape.distance_fade.is_none();
    (rigid && stock && !goes_in_turn(piece) && is_uniform(piece, role)).then(|| BatchKey {
        mesh: mesh.rid.to_u64(),
        shape: shape.key,
        cameras: role.cameras,
        paint: Paint::new(piece, 0, role),
        mirrored: piece.transform.basis.determinant() < 0.0,
    })
}
