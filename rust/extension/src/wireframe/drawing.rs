//! Everything that one overlay draws.
//!
//! Godot has no signal for a swapped mesh, a changed blend shape or a new skin, so the nodes must
//! be read before each frame in any case. The same walk finds the nodes that came and went.

use godot::classes::GeometryInstance3D;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::cache::Conversion;
use super::grid::Grid;
use super::look::{Pass, Plan, Style};
use super::proxy::Proxy;
use super::source::{Found, Source, each_geometry};
use super::veil::Veil;

/// The fields are in the order that they must be freed.
#[derive(Default)]
pub struct Drawing {
    nodes: FxHashMap<InstanceId, Tracked>,
    /// Each with the last walk that met it.
    grids: FxHashMap<InstanceId, (Grid, u64)>,
    /// What was drawn before a pause or a change of plan, so that going on converts nothing again.
    kept: Vec<Conversion>,
    passes: Vec<Pass>,
    /// A GridMap's own look cannot be hidden, so its wires go over that in every style.
    grid_passes: Vec<Pass>,
    plan: Option<Plan>,
    /// Counts the calls of `follow`, to tell which nodes the last one met.
    walk: u64,
}

struct Tracked {
    source: Option<Source>,
    proxy: Option<Proxy>,
    veil: Option<Veil>,
    walk: u64,
}

impl Drawing {
    pub fn set_look(&mut self, plan: Plan, uniforms: &[(&str, Variant)]) {
        if self.plan.replace(plan) != Some(plan) {
            self.pause();
            self.passes = plan.passes();
            self.grid_passes = Plan {
                style: Style::Overlay,
                tinted: false,
                ..plan
            }
            .passes();
        }
        for pass in self.passes.iter_mut().chain(&mut self.grid_passes) {
            pass.set_uniforms(uniforms);
        }
    }

    /// Draws and hides nothing until the next `follow`.
    pub fn pause(&mut self) {
        let proxies = self.nodes.drain().filter_map(|(_, tracked)| tracked.proxy);
        self.kept
            .extend(proxies.flat_map(|proxy| proxy.conversions));
        for (_, (grid, _)) in self.grids.drain() {
            self.kept.extend(grid.conversions());
        }
    }

    /// Brings the wires up to date with the meshes at and under `root`.
    pub fn follow(&mut self, root: Gd<Node>) {
        self.walk += 1;
        let (walk, replace) = (self.walk, self.plan.is_some_and(Plan::replaces_model));
        each_geometry(root, |found| match found {
            Found::Geometry(mut node) => {
                let tracked = self
                    .nodes
                    .entry(node.instance_id())
                    .or_insert_with(|| Tracked {
                        source: Source::of(node.clone()),
                        proxy: None,
                        veil: None,
                        walk,
                    });
                tracked.walk = walk;
                tracked.follow(&mut node, &self.passes, replace, &mut self.kept);
            }
            Found::Grid(mut node) => {
                let (grid, met) = self.grids.entry(node.instance_id()).or_default();
                *met = walk;
                grid.follow(&mut node, &self.grid_passes, &mut self.kept);
            }
        });
        self.nodes.retain(|_, tracked| tracked.walk == walk);
        self.grids.retain(|_, (_, met)| *met == walk);
        self.kept.clear();
    }

    /// How many meshes the last `follow` found.
    pub fn mesh_count(&self) -> usize {
        self.proxies().count()
    }

    /// Why some of those have no wires.
    pub fn errors(&self) -> impl Iterator<Item = &GString> {
        self.proxies().filter_map(|proxy| proxy.error.as_ref())
    }

    /// Whether it found a GridMap that the style would have to hide.
    pub fn overrules_style(&self) -> bool {
        !self.grids.is_empty() && self.plan.is_some_and(Plan::replaces_model)
    }

    fn proxies(&self) -> impl Iterator<Item = &Proxy> {
        self.nodes
            .values()
            .filter_map(|tracked| tracked.proxy.as_ref())
            .chain(self.grids.values().flat_map(|(grid, _)| grid.proxies()))
    }
}

impl Tracked {
    fn follow(
        &mut self,
        node: &mut Gd<GeometryInstance3D>,
        passes: &[Pass],
        replace: bool,
        kept: &mut Vec<Conversion>,
    ) {
        let Some(source) = &self.source else { return };
        let mesh = source.mesh();
        if let Some(outdated) = self
            .proxy
            .take_if(|proxy| mesh.as_ref().is_none_or(|mesh| !proxy.draws(mesh)))
        {
            // A node that is yet to be met may have been given this one's mesh.
            kept.extend(outdated.conversions);
        }
        let drawn = mesh.is_some_and(|mesh| {
            let many = matches!(source, Source::MultiMesh(_));
            let proxy = self
                .proxy
                .get_or_insert_with(|| Proxy::new(&mesh, passes, many));
            proxy.follow(source, &mesh, node)
        });
        if drawn && replace {
            self.veil
                .get_or_insert_with(|| Veil::new(&node.clone().upcast()))
                .draw();
        } else {
            self.veil = None;
        }
    }
}
