//! Finds what is outlined on screen, and what may be in front of that.
//!
//! The engine lists the nodes in view, and of most of those only the render layers are read. A
//! second search, behind the outlined parts of the screen alone, lists the occluders.

use std::rc::Rc;

use godot::classes::{GeometryInstance3D, GridMap};
use godot::prelude::*;
use keyline_core::outline::coverage::Sightlines;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::scene3d::lens::{Footprint, Frustum};
use keyline_core::scene3d::roster::Roster;

use super::halos::Halos;
use super::pens::Pens;
use super::sight::Sight;
use super::sorter::{Outlined, Sorter};
use crate::outline::marks::{self, Claim, Claims, Generation};
use crate::scene3d::camera::nodes_in;
use crate::scene3d::nodes::{Grid, Instance, Purpose, Reader};
use crate::scene3d::piece::Piece;
use crate::scene3d::tree::{Changes, NodesOf, in_tree, lineage};

/// How many frames what is known of a node outlasts its being in view.
const GRACE: u64 = 256;
/// Up to this many occluders are cheaper to read than to search for.
const FEW: usize = 16;

/// The targets that a node is under.
struct Marking {
    lineage: Box<[InstanceId]>,
    generation: Generation,
    claims: Claims,
}

impl Marking {
    /// `None` for a node that is not under `root`.
    fn new(node: Gd<Node>, root: &Gd<Node>) -> Option<Self> {
        let lineage: Box<[_]> = lineage(node).collect();
        lineage.contains(&root.instance_id()).then_some(Self {
            lineage,
            generation: Generation::default(),
            claims: Claims::default(),
        })
    }

    fn claims(&mut self, now: Generation, view_mask: u32) -> &Claims {
        if !now.upholds(self.generation, !self.claims.is_empty()) {
            (self.generation, self.claims) = (now, marks::nearest(&self.lineage, view_mask));
        }
        &self.claims
    }
}

/// Most nodes are only asked for their layers, so the rest is kept out of the way.
struct TrackedNode {
    node: Gd<GeometryInstance3D>,
    instance: Option<Box<Instance>>,
    marking: Marking,
    /// In this frame the node has no line, and is on an occluding layer.
    may_occlude: bool,
    /// The node may hide a line from outside its bounds, or has not been read to tell.
    may_stray: bool,
}

impl TrackedNode {
    fn new(id: InstanceId, root: &Gd<Node>) -> Option<Self> {
        let node = in_tree::<GeometryInstance3D>(id)?;
        Some(Self {
            marking: Marking::new(node.clone().upcast(), root)?,
            node,
            instance: None,
            may_occlude: false,
            may_stray: true,
        })
    }

    /// A script may have freed the node since it was listed. An [`Instance`] allows for that itself.
    fn can_be_read(&self) -> bool {
        self.instance.is_some() || self.node.is_instance_valid()
    }

    fn instance(&mut self) -> &mut Instance {
        (self.instance).get_or_insert_with(|| Instance::new(self.node.clone()).into())
    }
}

/// A frame's possible occluders.
#[derive(Default)]
struct Occluding {
    nodes: Vec<InstanceId>,
    /// The nodes that a search may miss.
    straying: Vec<InstanceId>,
    grids: Vec<InstanceId>,
    /// The occluders that have been read already.
    pieces: Vec<Rc<Piece>>,
}

pub struct InView {
    pub reader: Reader,
    /// `None` for lights and the like.
    nodes: Roster<InstanceId, Option<TrackedNode>>,
    grid_nodes: NodesOf<GridMap>,
    grids: FrameCache<InstanceId, Option<(Grid, Marking)>>,
    occluding: Occluding,
    halos: Halos,
    /// What the markings were made for.
    view_mask: u32,
}

impl Default for InView {
    fn default() -> Self {
        Self {
            reader: Reader::new(Purpose::Measure),
            nodes: Roster::default(),
            grid_nodes: NodesOf::default(),
            grids: FrameCache::default(),
            occluding: Occluding::default(),
            halos: Halos::default(),
            view_mask: 0,
        }
    }
}

impl InView {
    pub fn follow(&mut self, changes: &Changes) {
        let changed: Vec<_> = changes.added.union(&changes.removed).copied().collect();
        changed.iter().for_each(|id| drop(self.grids.remove(id)));
        self.nodes.remove(changed);
        self.grid_nodes.update(changes);
        if changes.may_exclude_others {
            marks::note_exclusions();
        }
    }

    pub fn refresh(&mut self) {
        self.reader.forget_meshes();
        (self.nodes, self.grids) = Default::default();
    }

    pub fn outlined(&mut self, sight: &Sight, pens: &mut Pens) -> Vec<Outlined> {
        let view_mask = sight.settings.view_mask;
        if std::mem::replace(&mut self.view_mask, view_mask) != view_mask {
            (self.nodes, self.grids) = Default::default();
        }
        let view = sight.lens.frustum(&Footprint::EVERYWHERE);
        let of_layers = Claim::of(sight.settings.outline.clone());
        let now = Generation::now();
        let claim_of = |marking: &mut Marking, layers: u32| {
            let by_layer = (layers & sight.settings.outline_layers != 0).then_some(&of_layers);
            let mut claims = marking.claims(now, view_mask).clone();
            claims.whole = claims.whole.or_else(|| by_layer.cloned());
            claims
        };
        let mut sorter = Sorter::new(sight, pens);
        self.sort_nodes(sight, &view, claim_of, &mut sorter);
        self.sort_grids(sight, &view, claim_of, &mut sorter);
        for geometry in sight.server_geometry {
            let piece = geometry.read(&mut self.reader);
            match geometry
                .mark
                .as_ref()
                .and_then(|mark| mark.outline(view_mask))
            {
                Some(outline) => sorter.add(piece, &Claim::of(outline), u32::MAX),
                None => sorter.unlined.push(piece),
            }
        }
        let Sorter {
            mut outlined,
            unlined,
            ..
        } = sorter;
        self.occluding.pieces = unlined;
        (self.occluding.pieces).extend(self.halos.take_out(&mut outlined, &mut self.reader));
        outlined
    }

    fn sort_nodes(
        &mut self,
        sight: &Sight,
        view: &Frustum,
        claim_of: impl Fn(&mut Marking, u32) -> Claims,
        sorter: &mut Sorter,
    ) {
        let ids = nodes_in(view, sight.world.get_scenario()).collect();
        let listed = self.nodes.list(ids, |id| TrackedNode::new(id, sight.root));
        let nodes = listed.iter().flat_map(|(_, known)| known);
        let layers = Instance::layers(nodes.map(|known| &known.node), &self.reader);
        let occluding = sight.occluding_layers();
        let (mut instances, mut claims) = (Vec::new(), Vec::new());
        for (known, layers) in listed.iter_mut().flat_map(|(_, known)| known).zip(layers) {
            known.may_occlude = false;
            if layers & sight.camera.layers == 0 {
                continue;
            }
            let id = known.node.instance_id_unchecked();
            let is_due = self.reader.is_due(id);
            if is_due && let Some(instance) = &mut known.instance {
                instance.review();
            }
            let mut claimed = claim_of(&mut known.marking, layers);
            claimed
                .picking
                .take_if(|_| !known.instance().has_instances());
            if !claimed.is_empty() {
                claims.push((claimed, layers));
                instances.push(known.instance());
            } else if layers & occluding != 0 {
                known.may_occlude = true;
                self.occluding.nodes.push(id);
                if known.may_stray || is_due {
                    self.occluding.straying.push(id);
                }
            }
        }
        sorter.outlined.reserve(claims.len());
        let pieces = Instance::read_all(instances, &mut self.reader, sight.camera.transform.origin);
        for (piece, (claimed, layers)) in pieces.zip(claims) {
            if let Some(piece) = piece {
                sorter.share_out(piece, &claimed, layers);
            }
        }
    }

    fn sort_grids(
        &mut self,
        sight: &Sight,
        view: &Frustum,
        claim_of: impl Fn(&mut Marking, u32) -> Claims,
        sorter: &mut Sorter,
    ) {
        for node in self.grid_nodes.get(sight.root) {
            if sight.camera.layers & Grid::LAYERS == 0
                || node.get_world_3d().as_ref() != Some(sight.world)
            {
                continue;
            }
            let make = || {
                Some((
                    Grid::new(node.clone()),
                    Marking::new(node.clone().upcast(), sight.root)?,
                ))
            };
            let Some((grid, marking)) = self.grids.keep(node.instance_id(), make) else {
                continue;
            };
            let claimed = claim_of(marking, Grid::LAYERS);
            if !claimed.is_empty() {
                for piece in grid.read(&mut self.reader, &[*view]) {
                    sorter.share_out(piece, &claimed, Grid::LAYERS);
                }
            } else if sight.occluding_layers() & Grid::LAYERS != 0 {
                self.occluding.grids.push(node.instance_id());
            }
        }
    }

    /// All that may be in front of `outlined`, which [`Self::outlined`] has just found, or of its lines.
    pub fn occluders(&mut self, sight: &Sight, outlined: &[Outlined]) -> Vec<Rc<Piece>> {
        let Occluding {
            mut nodes,
            straying,
            grids,
            mut pieces,
        } = std::mem::take(&mut self.occluding);
        if outlined.is_empty() {
            return Vec::new();
        }
        let mut views: Vec<Frustum> = Vec::new();
        if nodes.len() > FEW || !grids.is_empty() {
            let mut sightlines = Sightlines::default();
            for it in outlined {
                let mut part = it.footprint.grown(it.reach);
                // Ink in the scene must know of the blended surfaces behind it too.
                part.far = if sight.settings.in_scene {
                    f32::MAX
                } else {
                    part.far
                };
                sightlines.add(&part);
            }
            let parts = sightlines.footprints().iter();
            views.extend(parts.map(|part| sight.lens.frustum(part)));
        }
        if nodes.len() > FEW {
            let search = |view| nodes_in(view, sight.world.get_scenario());
            nodes = views.iter().flat_map(search).chain(straying).collect();
        }

        let found = self.nodes.pick(nodes).flatten();
        let mut found: Vec<_> = found
            .filter(|known| known.may_occlude && known.can_be_read())
            .collect();
        let instances = found.iter_mut().map(|known| known.instance()).collect();
        let eye = sight.camera.transform.origin;
        let read: Vec<_> = Instance::read_all(instances, &mut self.reader, eye).collect();
        for (known, piece) in found.into_iter().zip(read) {
            known.may_stray = piece.as_ref().is_some_and(|it| it.may_stray());
            pieces.extend(piece.map(|it| known.instance().occluding(it)));
        }
        for id in grids {
            if let Some((grid, _)) = self.grids.keep(id, || None) {
                pieces.extend(grid.read(&mut self.reader, &views));
            }
        }
        pieces
    }

    pub fn end_frame(&mut self) {
        self.nodes.end_frame(GRACE);
        self.grids.end_frame(0);
        self.reader.end_frame();
    }
}
