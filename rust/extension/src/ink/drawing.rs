//! Everything that the ink nodes of a tree draw.

use std::rc::Rc;

use godot::classes::{GeometryInstance3D, GridMap, Path3D};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::scene3d::lens::Frustum;
use rustc_hash::FxHashMap;

use super::art::Arts;
use super::inked::Common;
use super::members::VIEW_MARGIN;
use super::meshes::Meshes;
use super::owners::Owners;
use super::settings::{Ink, Settings};
use super::world::{Report, Sight, World};
use crate::engine::connection::Connection;
use crate::engine::frame;
use crate::scene3d::camera::nodes_in;
use crate::scene3d::nodes::{Purpose, Reader};
use crate::scene3d::tree::{NodesOf, TreeWatch, in_tree};
use crate::scene3d::views::Views;

/// An ink node that is on, and in the tree.
pub struct Posted {
    id: InstanceId,
    parent: Gd<Node>,
    scenario: Rid,
    settings: Settings,
}

impl Posted {
    pub fn new(id: InstanceId, settings: Settings) -> Option<Self> {
        let node = in_tree::<Node>(id)?;
        Some(Self {
            id,
            parent: node.get_parent()?,
            scenario: node.get_viewport()?.find_world_3d()?.get_scenario(),
            settings,
        })
    }
}

/// The fields are in the order that they must be freed.
pub struct Drawing {
    worlds: FrameCache<Rid, World>,
    common: Common,
    /// An ink that has not changed keeps its address.
    inks: FxHashMap<InstanceId, Rc<Ink>>,
    owners: Owners,
    /// No search of a world lists these.
    grids: NodesOf<GridMap>,
    /// For a world whose cameras cannot be known.
    instances: NodesOf<GeometryInstance3D>,
    watch: TreeWatch,
    tree: Gd<SceneTree>,
    /// Held while work goes on that only later frames can finish.
    frames: Option<Connection>,
}

impl Drawing {
    pub fn new(tree: Gd<SceneTree>) -> Self {
        Self {
            worlds: FrameCache::default(),
            common: Common {
                reader: Reader::new(Purpose::Copy),
                meshes: Meshes::default(),
                arts: Arts::default(),
            },
            inks: FxHashMap::default(),
            owners: Owners::default(),
            grids: NodesOf::default(),
            instances: NodesOf::default(),
            watch: TreeWatch::new(&tree),
            tree,
            frames: None,
        }
    }

    /// Brings all strokes up to date, for the frame that is about to be drawn. Returns a report for
    /// each of `posted`.
    pub fn update(&mut self, posted: Vec<Posted>) -> FxHashMap<InstanceId, Report> {
        self.follow_tree(&posted);
        let ink = |it: &Posted| {
            let new = Ink::new(it.id, &it.settings);
            let same = self.inks.get(&it.id).filter(|old| ***old == new).cloned();
            (it.id, same.unwrap_or_else(|| new.into()))
        };
        self.inks = posted.iter().map(ink).collect();
        let mut reports: FxHashMap<_, _> =
            posted.iter().map(|it| (it.id, Report::default())).collect();
        let views = match posted.is_empty() {
            true => Views::default(),
            false => Views::new(&self.tree),
        };
        // A viewport under an ink node may have a world of its own.
        let nested = views
            .all()
            .filter(|it| self.owners.of(it.viewport.clone().upcast()).is_some());
        let mut scenarios: Vec<_> = (nested.map(|it| it.scenario))
            .chain(posted.iter().map(|it| it.scenario))
            .collect();
        scenarios.sort_unstable_by_key(|it| it.to_u64());
        scenarios.dedup();
        let listed: Vec<_> = scenarios
            .iter()
            .map(|&it| self.nodes_near(it, views.of(it)))
            .collect();
        let mut needs_frames = false;
        for (scenario, nodes) in scenarios.into_iter().zip(listed) {
            let within = posted
                .iter()
                .filter(|it| it.scenario == scenario && it.parent.is_instance_valid());
            let sight = Sight {
                scenario,
                cameras: views.cameras(scenario),
                views: views.of(scenario).unwrap_or(&[Frustum::EVERYWHERE]),
                nodes,
                paths: within
                    .filter_map(|it| Some((it.id, it.parent.clone().try_cast::<Path3D>().ok()?)))
                    .collect(),
                inks: &self.inks,
                owners: &self.owners,
            };
            let world = self.worlds.keep(scenario, World::default);
            world.update(sight, &mut self.common, &mut reports);
            needs_frames |= world.needs_frames();
        }
        self.worlds.end_frame(0);
        self.common.meshes.end_frame();
        self.common.arts.end_frame();
        self.common.reader.end_frame();
        needs_frames |= reports.values().any(|it| it.is_waiting);
        let frames = self.frames.take().filter(|_| needs_frames);
        self.frames = frames.or_else(|| needs_frames.then(|| frame::keep_drawing(&self.tree)));
        reports
    }

    fn follow_tree(&mut self, posted: &[Posted]) {
        let changes = self.watch.take();
        self.grids.update(&changes);
        self.instances.update(&changes);
        for world in self.worlds.values_mut() {
            world.forget(
                changes
                    .removed
                    .iter()
                    .chain(&changes.added)
                    .copied()
                    .collect(),
            );
        }
        let claim = |it: &Posted| (it.id, it.parent.instance_id(), it.settings.excluded.clone());
        self.owners.update(
            posted.iter().map(claim).collect(),
            changes.may_exclude_others,
        );
    }

    /// With no `views`, all of the world's.
    fn nodes_near(&mut self, scenario: Rid, views: Option<&[Frustum]>) -> Vec<InstanceId> {
        let Some(root) = self.tree.get_root().map(Gd::upcast) else {
            return Vec::new();
        };
        let id_within = |node: Gd<Node3D>| {
            let is_within = node.get_world_3d()?.get_scenario() == scenario;
            is_within.then(|| node.instance_id())
        };
        let mut nodes: Vec<_> = self
            .grids
            .get(&root)
            .filter_map(|it| id_within(it.clone().upcast()))
            .collect();
        match views {
            Some(views) => nodes.extend(
                views
                    .iter()
                    .flat_map(|it| nodes_in(&it.grown(VIEW_MARGIN), scenario)),
            ),
            None => nodes.extend(
                self.instances
                    .get(&root)
                    .filter_map(|it| id_within(it.clone().upcast())),
            ),
        }
        nodes
    }
}
