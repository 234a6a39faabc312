//! Finds what is outlined on screen, and what may be in front of that.
//!
//! The engine lists the nodes in view, and of most of those only the render layers are read. A
//! second search, behind the outlined parts of the screen alone, lists the occluders.

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{GeometryInstance3D, GridMap, World3D};
use godot::prelude::*;
use keyline_core::outline::coverage::Sightlines;
use keyline_core::outline::table::limits;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::scene3d::lens::{Footprint, Frustum, Lens};

use super::pens::Pens;
use crate::outline::loose::Loose;
use crate::outline::marks::{self, Claim};
use crate::outline::settings::{Outline, Settings};
use crate::scene3d::camera::{CameraState, nodes_in};
use crate::scene3d::nodes::{Grid, Instance, Purpose, Reader};
use crate::scene3d::piece::{Base, Piece};
use crate::scene3d::tree::{Changes, NodesOf, in_tree, lineage};

/// A node in view is read whole at least once in this many frames.
const REVIEW_PERIOD: u64 = 32;
/// How many frames what is known of a node outlasts its being in view.
const GRACE: u64 = 256;
/// Up to this many occluders are cheaper to read than to search for.
const FEW: usize = 16;

/// What a frame looks at, and how.
pub struct Sight<'a> {
    /// Only nodes under this one count.
    pub root: &'a Gd<Node>,
    pub world: &'a Gd<World3D>,
    pub camera: &'a CameraState,
    pub lens: Lens,
    /// The rendered pixels to one of the project's base resolution.
    pub screen_unit: f32,
    pub settings: &'a Settings,
    pub loose: &'a [Loose],
}

impl Sight<'_> {
    fn occluding_layers(&self) -> u32 {
        let colored =
            (self.settings.two_viewports).map_or(u32::MAX, |_| self.settings.color_layers);
        self.camera.layers & colored & self.settings.occluder_layers
    }
}

pub struct Outlined {
    pub piece: Rc<Piece>,
    pub outline: Arc<Outline>,
    pub pen: usize,
    /// How many pixels its ink may reach beyond its footprint.
    pub reach: f32,
    /// As in [`Claim`].
    pub child: i64,
    /// The target, or the node itself where a render layer outlines it.
    pub owner: i64,
    pub footprint: Footprint,
    /// It is on an occluding layer, so its instances that are not outlined hide lines.
    pub occludes: bool,
}

/// The targets that a node is under.
struct Marking {
    lineage: Box<[InstanceId]>,
    generation: u64,
    claim: Option<Claim>,
}

impl Marking {
    /// `None` for a node that is not under `root`.
    fn new(node: Gd<Node>, root: &Gd<Node>) -> Option<Self> {
        let lineage: Box<[_]> = lineage(node).collect();
        lineage.contains(&root.instance_id()).then_some(Self {
            lineage,
            generation: 0,
            claim: None,
        })
    }

    fn claim(&mut self, generation: u64, view_mask: u32) -> Option<&Claim> {
        if self.generation != generation {
            (self.generation, self.claim) = (generation, marks::nearest(&self.lineage, view_mask));
        }
        self.claim.as_ref()
    }
}

/// Most nodes are only asked for their layers, so the rest is kept out of the way.
struct Known {
    node: Gd<GeometryInstance3D>,
    instance: Option<Box<Instance>>,
    marking: Marking,
    /// The last frame that listed it, and the last in which it could occlude and was yet to be read.
    listed: u64,
    unread: u64,
    /// It may hide a line from outside its bounds, or has not been read to tell.
    may_stray: bool,
}

/// Sorts the pieces that targets claim into those with a line and those that only hide lines.
struct Sorter<'a> {
    sight: &'a Sight<'a>,
    occluding: u32,
    pens: &'a mut Pens,
    outlined: Vec<Outlined>,
    unlined: &'a mut Vec<Rc<Piece>>,
    /// The last pen, the pixels to a metre, and how far that reaches.
    reach: (usize, f32, f32),
}

impl Sorter<'_> {
    fn add(&mut self, piece: Rc<Piece>, claim: &Claim, layers: u32) {
        let (outline, lens) = (&claim.outline, &self.sight.lens);
        let Some(footprint) = piece.footprint(lens) else {
            return;
        };
        let (pen, occludes) = (self.pens.index_of(claim), layers & self.occluding != 0);
        let Pens { list, .. } = &self.pens;
        let fade_end = list[pen].style.fade_end;
        let has_no_cell = match (&piece.base, &outline.cells) {
            (Base::Cells(.., cells), Some(chosen)) => !cells
                .iter()
                .any(|it| chosen.contains(&it.position.to_array())),
            _ => false,
        };
        if has_no_cell
            || list[pen].opacity == 0.0
            || (fade_end > 0.0 && footprint.near > fade_end && list[pen].under.is_none())
            || (outline.skips_additive && piece.looks.iter().all(|look| look.adds))
        {
            return self.unlined.extend(occludes.then_some(piece));
        }
        let is_even = list[pen].unit().is_some() && list[pen].under.is_none();
        let scale = if is_even {
            1.0
        } else {
            lens.pixels_per_metre(footprint.near)
        };
        if (self.reach.0, self.reach.1) != (pen, scale) {
            self.reach = (pen, scale, limits(list, pen, scale)[0] + 1.0);
        }
        self.outlined.push(Outlined {
            owner: outline.target.map_or(piece.key.0, InstanceId::to_i64),
            outline: outline.clone(),
            pen,
            reach: self.reach.2,
            child: claim.child,
            piece,
            footprint,
            occludes,
        });
    }
}

pub struct InView {
    pub reader: Reader,
    /// `None` for lights and the like.
    nodes: FrameCache<InstanceId, Option<Known>>,
    grid_nodes: NodesOf<GridMap>,
    grids: FrameCache<InstanceId, Option<(Grid, Marking)>>,
    frame: u64,
    /// This frame's possible occluders: all nodes, those that a search may miss, and GridMaps.
    occluding: [Vec<InstanceId>; 3],
    /// And those that have been read already.
    unlined: Vec<Rc<Piece>>,
    /// What the markings were made for.
    view_mask: u32,
    last_count: usize,
}

impl Default for InView {
    fn default() -> Self {
        Self {
            reader: Reader::new(Purpose::Measure),
            nodes: FrameCache::default(),
            grid_nodes: NodesOf::default(),
            grids: FrameCache::default(),
            frame: 1,
            occluding: Default::default(),
            unlined: Vec::new(),
            view_mask: 0,
            last_count: 0,
        }
    }
}

impl InView {
    pub fn follow(&mut self, changes: &Changes) {
        for id in changes.added.iter().chain(&changes.removed) {
            self.nodes.remove(id);
            self.grids.remove(id);
        }
        self.grid_nodes.update(changes);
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
        let (camera, settings, occluding) =
            (sight.camera, sight.settings, sight.occluding_layers());
        let (view, generation) = (
            sight.lens.frustum(&Footprint::EVERYWHERE),
            marks::generation(),
        );
        let of_layers = Claim::of(settings.outline.clone());
        let by_layer = |layers: u32| (layers & settings.outline_layers != 0).then_some(&of_layers);
        let mut sorter = Sorter {
            sight,
            occluding,
            pens,
            outlined: Vec::with_capacity(self.last_count),
            unlined: &mut self.unlined,
            reach: (usize::MAX, 0.0, 0.0),
        };
        let [all, straying, grids] = &mut self.occluding;

        for id in nodes_in(&view, sight.world.get_scenario()) {
            let Some(known) = self.nodes.keep(id, || Known::new(id, sight.root)) else {
                continue;
            };
            if std::mem::replace(&mut known.listed, self.frame) == self.frame {
                continue;
            }
            let layers = Instance::layers(&known.node, &self.reader);
            if layers & camera.layers == 0 {
                continue;
            }
            // Ids differ in their low bits, which spreads the reviews over the frames.
            let is_due = (id.to_i64() as u64)
                .wrapping_add(self.frame)
                .is_multiple_of(REVIEW_PERIOD);
            if is_due && let Some(instance) = &mut known.instance {
                instance.review();
            }
            if let Some(claim) = known
                .marking
                .claim(generation, view_mask)
                .or(by_layer(layers))
            {
                let instance = (known.instance)
                    .get_or_insert_with(|| Instance::new(known.node.clone()).into());
                if let Some(piece) = instance.read(&mut self.reader, camera.transform.origin) {
                    sorter.add(piece, claim, layers);
                }
            } else if layers & occluding != 0 {
                known.unread = self.frame;
                all.push(id);
                if known.may_stray || is_due {
                    straying.push(id);
                }
            }
        }

        for node in self.grid_nodes.get(sight.root) {
            if camera.layers & Grid::LAYERS == 0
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
            if let Some(claim) = marking
                .claim(generation, view_mask)
                .or(by_layer(Grid::LAYERS))
            {
                for piece in grid.read(&mut self.reader, &[view]) {
                    sorter.add(piece, claim, Grid::LAYERS);
                }
            } else if occluding & Grid::LAYERS != 0 {
                grids.push(node.instance_id());
            }
        }

        for loose in sight.loose {
            let piece = loose.read(&mut self.reader);
            match loose.mark.as_ref().and_then(|mark| mark.outline(view_mask)) {
                Some(outline) => sorter.add(piece, &Claim::of(outline), u32::MAX),
                None => sorter.unlined.push(piece),
            }
        }
        self.last_count = sorter.outlined.len();
        sorter.outlined
    }

    /// All that may be in front of `outlined`, which [`Self::outlined`] has just found, or of its lines.
    pub fn occluders(&mut self, sight: &Sight, outlined: &[Outlined]) -> Vec<Rc<Piece>> {
        if outlined.is_empty() {
            return Vec::new();
        }
        let [all, straying, grids] = &mut self.occluding;
        let mut views: Vec<Frustum> = Vec::new();
        if all.len() > FEW || !grids.is_empty() {
            let mut sightlines = Sightlines::default();
            for it in outlined {
                sightlines.add(&it.footprint.grown(it.reach));
            }
            views.extend(
                sightlines
                    .footprints()
                    .iter()
                    .map(|part| sight.lens.frustum(part)),
            );
        }
        if all.len() > FEW {
            all.clear();
            all.extend(
                views
                    .iter()
                    .flat_map(|view| nodes_in(view, sight.world.get_scenario())),
            );
        }

        let mut pieces = std::mem::take(&mut self.unlined);
        for id in all.iter().chain(&*straying) {
            if let Some(known) = self.nodes.keep(*id, || Known::new(*id, sight.root))
                && std::mem::take(&mut known.unread) == self.frame
            {
                let instance = (known.instance)
                    .get_or_insert_with(|| Instance::new(known.node.clone()).into());
                let piece = instance.read(&mut self.reader, sight.camera.transform.origin);
                known.may_stray = piece.as_ref().is_some_and(|it| it.may_stray());
                pieces.extend(piece);
            }
        }
        for id in grids.iter() {
            if let Some((grid, _)) = self.grids.keep(*id, || None) {
                pieces.extend(grid.read(&mut self.reader, &views));
            }
        }
        pieces
    }

    pub fn end_frame(&mut self) {
        self.occluding.iter_mut().for_each(Vec::clear);
        self.unlined.clear();
        self.nodes.end_frame(GRACE);
        self.grids.end_frame(0);
        self.reader.end_frame();
        self.frame += 1;
    }
}

impl Known {
    fn new(id: InstanceId, root: &Gd<Node>) -> Option<Self> {
        let node = in_tree::<GeometryInstance3D>(id)?;
        Some(Self {
            marking: Marking::new(node.clone().upcast(), root)?,
            node,
            instance: None,
            listed: 0,
            unread: 0,
            may_stray: true,
        })
    }
}
