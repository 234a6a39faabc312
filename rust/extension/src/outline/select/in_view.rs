//! Finds what is outlined on screen, and what may be in front of that.
//!
//! The engine lists the nodes in view, and of most of those only the render layers are read. A
//! second search, behind the outlined parts of the screen alone, lists the occluders.

use std::sync::Arc;

use glam::Vec2;
use godot::classes::{GeometryInstance3D, GridMap, World3D};
use godot::prelude::*;
use keyline_core::outline::coverage::Sightlines;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::scene3d::lens::{Footprint, Frustum, Lens};

use crate::outline::loose::Loose;
use crate::outline::marks;
use crate::outline::settings::{Outline, Settings};
use crate::scene3d::camera::{CameraState, nodes_in};
use crate::scene3d::nodes::{Grid, Instance, Purpose, Reader};
use crate::scene3d::piece::Piece;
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
    pub piece: Piece,
    pub outline: Arc<Outline>,
    /// The target, or the node itself where a render layer outlines it.
    pub owner: i64,
    pub footprint: Footprint,
    /// It is on an occluding layer, so its instances that are not outlined hide lines.
    pub occludes: bool,
}

/// The target that a node is under.
struct Marking {
    lineage: Box<[InstanceId]>,
    generation: u64,
    outline: Option<Arc<Outline>>,
}

impl Marking {
    /// `None` for a node that is not under `root`.
    fn new(node: Gd<Node>, root: &Gd<Node>) -> Option<Self> {
        let lineage: Box<[_]> = lineage(node).collect();
        lineage.contains(&root.instance_id()).then_some(Self {
            lineage,
            generation: 0,
            outline: None,
        })
    }

    /// `by_layer` is the outline that the node's render layers give it.
    fn outline<'a>(
        &'a mut self,
        generation: u64,
        by_layer: Option<&'a Arc<Outline>>,
    ) -> Option<&'a Arc<Outline>> {
        if self.generation != generation {
            (self.generation, self.outline) = (generation, marks::nearest(&self.lineage));
        }
        self.outline.as_ref().or(by_layer)
    }
}

struct Known {
    instance: Instance,
    marking: Marking,
    /// The last frame that listed it, and the last in which it could occlude and was yet to be read.
    listed: u64,
    unread: u64,
    /// It may hide a line from outside its bounds, or has not been read to tell.
    may_stray: bool,
}

pub struct InView {
    reader: Reader,
    /// `None` for lights and the like.
    nodes: FrameCache<InstanceId, Option<Known>>,
    grid_nodes: NodesOf<GridMap>,
    grids: FrameCache<InstanceId, Option<(Grid, Marking)>>,
    frame: u64,
    /// This frame's possible occluders: all nodes, those that a search may miss, and GridMaps.
    occluding: [Vec<InstanceId>; 3],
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

    pub fn outlined(&mut self, sight: &Sight) -> Vec<Outlined> {
        let (camera, settings, occluding) =
            (sight.camera, sight.settings, sight.occluding_layers());
        let (view, generation) = (
            sight.lens.frustum(&Footprint::EVERYWHERE),
            marks::generation(),
        );
        let of_layers = Arc::new(Outline {
            style: settings.style,
            ..Outline::default()
        });
        let by_layer = |layers: u32| (layers & settings.outline_layers != 0).then_some(&of_layers);
        let mut outlined = Vec::new();
        let mut show = |piece: Piece, outline: &Arc<Outline>, layers: u32| {
            outlined.extend(piece.footprint(&sight.lens).map(|footprint| Outlined {
                owner: outline.target.map_or(piece.key.0, InstanceId::to_i64),
                outline: outline.clone(),
                piece,
                footprint,
                occludes: layers & occluding != 0,
            }));
        };
        let [all, straying, grids] = &mut self.occluding;

        for id in nodes_in(&view, sight.world.get_scenario()) {
            let Some(known) = self.nodes.keep(id, || Known::new(id, sight.root)) else {
                continue;
            };
            if std::mem::replace(&mut known.listed, self.frame) == self.frame {
                continue;
            }
            let layers = known.instance.node.get_layer_mask();
            if layers & camera.layers == 0 {
                continue;
            }
            // Ids differ in their low bits, which spreads the reviews over the frames.
            let is_due = (id.to_i64() as u64)
                .wrapping_add(self.frame)
                .is_multiple_of(REVIEW_PERIOD);
            if is_due {
                known.instance.review();
            }
            if let Some(outline) = known.marking.outline(generation, by_layer(layers)) {
                if let Some(piece) = known
                    .instance
                    .read(&mut self.reader, camera.transform.origin)
                {
                    show(piece, outline, layers);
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
            if let Some(outline) = marking.outline(generation, by_layer(Grid::LAYERS)) {
                for piece in grid.read(&mut self.reader, &[view]) {
                    show(piece, outline, Grid::LAYERS);
                }
            } else if occluding & Grid::LAYERS != 0 {
                grids.push(node.instance_id());
            }
        }

        for loose in sight.loose {
            if let Some(outline) = loose.mark.as_ref().and_then(|mark| mark.outline()) {
                show(loose.read(&mut self.reader), &outline, u32::MAX);
            }
        }
        outlined
    }

    /// All that may be in front of `outlined`, which [`Self::outlined`] has just found, or of its lines.
    pub fn occluders(&mut self, sight: &Sight, outlined: &[Outlined]) -> Vec<Piece> {
        if outlined.is_empty() {
            return Vec::new();
        }
        let [all, straying, grids] = &mut self.occluding;
        let mut views: Vec<Frustum> = Vec::new();
        if all.len() > FEW || !grids.is_empty() {
            let mut sightlines = Sightlines::default();
            for Outlined {
                footprint, outline, ..
            } in outlined
            {
                let reach = Vec2::splat(outline.style.width + 1.0);
                sightlines.add(&Footprint {
                    min: footprint.min - reach,
                    max: footprint.max + reach,
                    ..*footprint
                });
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

        let mut pieces = Vec::new();
        for id in all.iter().chain(&*straying) {
            if let Some(known) = self.nodes.keep(*id, || Known::new(*id, sight.root))
                && std::mem::take(&mut known.unread) == self.frame
            {
                let piece = known
                    .instance
                    .read(&mut self.reader, sight.camera.transform.origin);
                known.may_stray = piece.as_ref().is_some_and(Piece::may_stray);
                pieces.extend(piece);
            }
        }
        for id in grids.iter() {
            if let Some((grid, _)) = self.grids.keep(*id, || None) {
                pieces.extend(grid.read(&mut self.reader, &views));
            }
        }
        let unlined = |loose: &&Loose| {
            loose
                .mark
                .as_ref()
                .is_none_or(|mark| mark.outline().is_none())
        };
        pieces.extend(
            sight
                .loose
                .iter()
                .filter(unlined)
                .map(|loose| loose.read(&mut self.reader)),
        );
        pieces
    }

    pub fn end_frame(&mut self) {
        self.occluding.iter_mut().for_each(Vec::clear);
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
            instance: Instance::new(node),
            listed: 0,
            unread: 0,
            may_stray: true,
        })
    }
}
