//! The private world that the ID views look at: a stand-in for each piece, painted with its ids.

mod materials;
mod objects;

use std::rc::Rc;

use godot::classes::{RenderingServer, Texture2D};
use godot::prelude::*;
use keyline_core::outline::cache::FrameCache;
use keyline_core::outline::ids::OutlineId;
use keyline_core::outline::instances::MIN_BATCH;
use keyline_core::outline::lod::Levels;
use keyline_core::outline::screen::Lens;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use materials::Materials;
use objects::{Instance, InstanceState, PrivateMultiMesh};

use super::looks::LookKey;
use super::render::Layers;
use super::scene::{Base, Copies, Extras, MeshFacts, Piece, PieceKey};
use crate::engine::rid::OwnedRid;
use crate::transform::rows;

/// The ids of one surface.
#[derive(Clone, PartialEq)]
pub enum Ids {
    One(OutlineId),
    /// One for each instance.
    Each(Rc<[OutlineId]>),
}

/// How a piece shows in the ID views.
pub struct Role {
    /// One for each surface.
    pub ids: SmallVec<[Ids; 2]>,
    pub layers: Layers,
    pub mask: Option<Gd<Texture2D>>,
}

/// What pieces must share to be drawn in one call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BatchKey {
    mesh: u64,
    look: LookKey,
    layers: Layers,
    mask: Option<InstanceId>,
    mirrored: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    /// A piece, or one surface of it.
    Piece(PieceKey, usize),
    Batch(BatchKey, Levels),
}

type Members = Vec<(Piece, Role)>;

pub struct Proxies {
    /// That of the game's viewport. The server does not let ours be set, so biases make up for it.
    pub lod_threshold: f32,
    // Fields drop in this order, which frees each object before those that it uses.
    instances: FrameCache<Slot, Instance>,
    multimeshes: FrameCache<Slot, PrivateMultiMesh>,
    materials: Materials,
    batches: FxHashMap<BatchKey, Members>,
    scenario: OwnedRid,
}

impl Proxies {
    pub fn new() -> Self {
        Self {
            lod_threshold: 1.0,
            instances: FrameCache::default(),
            multimeshes: FrameCache::default(),
            materials: Materials::default(),
            batches: FxHashMap::default(),
            scenario: OwnedRid::new(RenderingServer::singleton().scenario_create()),
        }
    }

    pub fn scenario(&self) -> Rid {
        self.scenario.rid()
    }

    /// Adds a piece to this frame.
    pub fn draw(&mut self, piece: Piece, role: Role) {
        match batch_key(&piece, &role) {
            Some(key) => self.batches.entry(key).or_default().push((piece, role)),
            None => self.draw_alone(piece, &role),
        }
    }

    /// Draws the pieces that were held back for batches.
    pub fn flush(&mut self, lens: &Lens) {
        for (key, members) in std::mem::take(&mut self.batches) {
            let mesh = match &members[0].0.base {
                Base::Mesh(mesh) if members.len() >= MIN_BATCH => mesh.clone(),
                _ => {
                    self.draw_each(members);
                    continue;
                }
            };
            for (levels, members) in self.by_levels(&mesh, lens, members) {
                match levels.filter(|_| members.len() >= MIN_BATCH) {
                    Some(levels) => self.draw_batch(key, levels, &mesh, &members),
                    None => self.draw_each(members),
                }
            }
        }
    }

    /// Frees what this frame did not draw.
    pub fn end_frame(&mut self) {
        self.instances.end_frame(0);
        self.multimeshes.end_frame(0);
        self.materials.end_frame();
    }

    fn by_levels(
        &self,
        mesh: &MeshFacts,
        lens: &Lens,
        members: Members,
    ) -> FxHashMap<Option<Levels>, Members> {
        if !mesh.has_lods() {
            return FxHashMap::from_iter([(Some(Levels::default()), members)]);
        }
        let mut groups = FxHashMap::<_, Members>::default();
        for (piece, role) in members {
            let extras = &piece.extras;
            let levels = (extras.custom_aabb == Aabb::default() && extras.cull_margin == 0.0)
                .then(|| mesh.levels(lens, piece.transform, self.lod_threshold / extras.lod_bias));
            groups
                .entry(levels.flatten())
                .or_default()
                .push((piece, role));
        }
        groups
    }

    fn draw_each(&mut self, members: Members) {
        for (piece, role) in members {
            self.draw_alone(piece, &role);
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
        let transform = Transform3D::IDENTITY.scaled(flip);
        let mut transforms: Vec<_> = (members.iter())
            .map(|(piece, _)| rows(piece.transform.scaled(flip)))
            .collect();
        transforms.resize(members.len().next_power_of_two(), transforms[0]);
        let copies = Copies::of_transforms(&transforms, members.len());
        let ids = members.iter().map(|(_, role)| match role.ids[0] {
            Ids::One(id) => id,
            Ids::Each(_) => OutlineId::SKIP,
        });

        let (slot, (piece, role)) = (Slot::Batch(key, levels), &members[0]);
        let material = self
            .materials
            .get(slot, piece, 0, &Ids::Each(ids.collect()), role);
        let base = self.multimesh(slot, mesh, mesh.at_levels(levels), &copies.into());
        let state = InstanceState {
            base,
            materials: smallvec![material],
            layers: key.layers,
            transform,
            extras: Extras::default(),
        };
        self.place(slot, state);
    }

    fn draw_alone(&mut self, piece: Piece, role: &Role) {
        let slot = |surface| Slot::Piece(piece.key, surface);
        let surfaces = match piece.base {
            Base::Other(_) => 1,
            _ if is_uniform(&piece, role) => 1,
            _ => piece.looks.len(),
        };
        let materials: SmallVec<_> = (0..surfaces)
            .map(|index| {
                self.materials
                    .get(slot(index), &piece, index, &role.ids[index], role)
            })
            .collect();
        let state = |base, materials| InstanceState {
            base,
            materials,
            layers: role.layers,
            transform: piece.transform,
            extras: piece.extras.clone(),
        };
        let (mesh, copies) = match &piece.base {
            Base::Mesh(mesh) => return self.place(slot(0), state(mesh.rid, materials)),
            Base::ServerMesh(rid) | Base::Other(rid) => {
                return self.place(slot(0), state(*rid, materials));
            }
            Base::MultiMesh(_, shared) if surfaces == 1 => {
                return self.place(slot(0), state(shared.get_rid(), materials));
            }
            Base::MultiMesh(mesh, shared) => (mesh, Rc::new(Copies::of_multimesh(shared))),
            Base::Copies(mesh, copies) => (mesh, copies.clone()),
        };
        for (surface, material) in materials.into_iter().enumerate() {
            let part = if surfaces == 1 {
                mesh.rid
            } else {
                mesh.parts()[surface].rid()
            };
            let base = self.multimesh(slot(surface), mesh, part, &copies);
            self.place(slot(surface), state(base, smallvec![material]));
        }
    }

    fn multimesh(
        &mut self,
        slot: Slot,
        mesh: &Rc<MeshFacts>,
        part: Rid,
        copies: &Rc<Copies>,
    ) -> Rid {
        self.multimeshes
            .keep(slot, PrivateMultiMesh::new)
            .update(mesh, part, copies)
    }

    fn place(&mut self, slot: Slot, mut state: InstanceState) {
        state.extras.lod_bias /= self.lod_threshold.max(1e-12);
        let scenario = self.scenario.rid();
        self.instances
            .keep(slot, || Instance::new(scenario))
            .update(state);
    }
}

/// Whether one material serves all its surfaces.
fn is_uniform(piece: &Piece, role: &Role) -> bool {
    let mut surfaces = piece.looks.iter().zip(&role.ids).skip(1);
    surfaces.all(|(look, ids)| look.key == piece.looks[0].key && *ids == role.ids[0])
}

fn batch_key(piece: &Piece, role: &Role) -> Option<BatchKey> {
    let Base::Mesh(mesh) = &piece.base else {
        return None;
    };
    let (look, extras) = (&piece.looks[0], &piece.extras);
    let rigid = extras.skeleton.is_invalid() && mesh.blend_shapes == 0 && extras.range == [0.0; 4];
    (rigid && look.program.stock && look.priority == i8::MIN.into() && is_uniform(piece, role))
        .then(|| BatchKey {
            mesh: mesh.rid.to_u64(),
            look: look.key,
            layers: role.layers,
            mask: role.mask.as_ref().map(Gd::instance_id),
            mirrored: piece.transform.basis.determinant() < 0.0,
        })
}
