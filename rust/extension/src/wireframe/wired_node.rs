//! The stand-ins that draw wires for one node.

use std::rc::Rc;

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, GeometryInstance3D, GridMap, Mesh};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::scene3d::lens::Frustum;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::cache::{Conversion, Shape};
use super::jobs::Jobs;
use super::passes::{Pass, Passes, Variety};
use super::reveal::{Remainder, span_of};
use super::shaped::{Shaping, has_own_shape};
use crate::scene3d::hidden_original::{HiddenOriginal, Replacement};
use crate::scene3d::nodes::{Grid, Instance, Reader};
use crate::scene3d::piece::{Extras, Piece};
use crate::scene3d::stand_in::{PrivateMultiMesh, StandIn, State};

/// Each pass sorts as if this much nearer than the one before, and the first than the model.
const SORTING_STEP: f32 = 0.01;

pub enum Source {
    Instance(Instance),
    Grid(Box<Grid>),
}

/// What a node draws in this frame.
pub struct Reading {
    /// Those that are unwrapped. A node's own is among them even while it is not drawn.
    meshes: Vec<Gd<Mesh>>,
    pieces: Vec<Rc<Piece>>,
    layers: u32,
    scenario: Rid,
}

impl Source {
    /// `None` for a node that takes no wires.
    pub fn of(node: Gd<Node>) -> Option<Self> {
        match_class! { node,
            node @ GeometryInstance3D => Some(Instance::new(node)).filter(Instance::can_have_mesh).map(Self::Instance),
            node @ GridMap => Some(Self::Grid(Grid::new(node).into())),
            _ => None,
        }
    }

    pub fn is_grid(&self) -> bool {
        matches!(self, Self::Grid(_))
    }

    /// That of its world, or `None` if it has left the tree.
    pub fn scenario(&self) -> Option<Rid> {
        let node: &Node3D = match self {
            Self::Instance(it) if it.node.is_instance_valid() => &it.node,
            Self::Grid(it) if it.node.is_instance_valid() => &it.node,
            _ => return None,
        };
        Some(
            node.is_inside_tree()
                .then(|| node.get_world_3d())??
                .get_scenario(),
        )
    }

    /// Where it begins and ends along a direction, if it shows and can be cut.
    pub fn span(&self, direction: Vector3) -> Option<(f32, f32)> {
        let Self::Instance(instance) = self else {
            return None;
        };
        let shows = instance.node.is_instance_valid() && instance.node.is_visible_in_tree();
        (shows && instance.mesh().is_some()).then(|| span_of(&instance.node, direction))
    }

    /// With no `views` it is drawn nowhere. A GridMap is read only within them.
    pub fn read(&mut self, reader: &mut Reader, scenario: Rid, views: &[Frustum]) -> Reading {
        match self {
            Self::Instance(instance) => {
                let mesh = instance.mesh().filter(|mesh| mesh.get_surface_count() > 0);
                let piece = (!views.is_empty()).then(|| {
                    instance.review();
                    instance.read(reader, Vector3::ZERO)
                });
                Reading {
                    meshes: mesh.into_iter().collect(),
                    pieces: piece.flatten().into_iter().collect(),
                    layers: instance.node.get_layer_mask(),
                    scenario,
                }
            }
            Self::Grid(grid) => {
                let pieces = grid.read(reader, views);
                let meshes = pieces.iter().filter_map(|piece| piece.base.mesh()?.mesh());
                Reading {
                    meshes: meshes.collect(),
                    pieces,
                    layers: Grid::LAYERS,
                    scenario,
                }
            }
        }
    }
}

/// What the wires of all nodes share.
pub struct Common {
    /// Conversions that last until the end of the next frame: another node may be given the mesh.
    pub kept: Vec<Conversion>,
    pub jobs: Jobs,
    pub shaping: Shaping,
    /// Whether each conversion is current, as first asked in this frame.
    pub current: FxHashMap<InstanceId, bool>,
}

/// What wires were last drawn for, besides their node's reading.
#[derive(Clone, Copy, PartialEq)]
pub struct Setting {
    pub scenario: Rid,
    pub layers: u32,
    /// That of the overlay's passes.
    pub edition: u64,
}

/// A mesh as each pass draws it.
#[derive(Default)]
struct Converted {
    /// Whether its materials moved or cut it, when it was last drawn.
    is_shaped: bool,
    shapes: Vec<Shape>,
    conversions: Vec<Conversion>,
    /// Whether some of those are still being made. The last meshes are drawn until then.
    is_waiting: bool,
    meshes: Option<Result<Vec<Gd<Mesh>>, GString>>,
    /// How many surfaces and blend shapes they have.
    parts: (i32, i32),
}

impl Converted {
    /// A conversion that is under way is let finish, or a mesh that is edited in every frame would
    /// never get wires. Returns whether one has.
    fn follow(&mut self, mesh: &Gd<Mesh>, passes: &[Pass], common: &mut Common) -> bool {
        let shapes = passes.iter().map(|pass| pass.shape);
        let is_alike = shapes.clone().eq(self.shapes.iter().copied());
        let is_current = self.conversions.iter().all(Conversion::is_current);
        if is_alike && is_current && !self.is_waiting {
            return false;
        }
        let array_mesh = mesh.clone().try_cast::<ArrayMesh>();
        let parts = (
            mesh.get_surface_count(),
            array_mesh.map_or(0, |it| it.get_blend_shape_count()),
        );
        let fits = std::mem::replace(&mut self.parts, parts) == parts && is_alike;
        let has_finished = fits && self.is_waiting && self.take_results();
        if !fits || !(is_current || self.is_waiting) {
            self.meshes.take_if(|_| !fits);
            self.shapes = shapes.collect();
            let convert = |&shape| {
                Conversion::of(mesh, shape, |id, packed| {
                    common.jobs.start(id, packed, shape)
                })
            };
            let new = self.shapes.iter().map(convert).collect();
            (common.kept).extend(std::mem::replace(&mut self.conversions, new));
            self.take_results();
        }
        has_finished
    }

    fn take_results(&mut self) -> bool {
        let results: Option<_> = self.conversions.iter().map(Conversion::result).collect();
        self.is_waiting = results.is_none();
        self.meshes = results.or(self.meshes.take());
        !self.is_waiting
    }

    fn meshes(&self) -> Option<&Vec<Gd<Mesh>>> {
        self.meshes.as_ref()?.as_ref().ok()
    }
}

/// One pass over one piece. The fields are in the order that they must be freed.
struct Drawn {
    stand_in: StandIn,
    multimesh: Option<PrivateMultiMesh>,
    mesh: Gd<Mesh>,
    passes: Rc<[Pass]>,
}

/// One overlay's wires on one node.
#[derive(Default)]
pub struct Wires {
    /// By scenario, piece and pass.
    drawn: FrameCache<(u64, u64, usize), Drawn>,
    converted: FxHashMap<InstanceId, Converted>,
    hidden: Option<HiddenOriginal>,
    remainder: Option<Remainder>,
    /// Set while they need no work in a frame that changes neither this nor their node.
    settled: Option<Setting>,
}

impl Wires {
    /// Does all that an unchanged node needs, or nothing if its wires need [`Self::follow`].
    pub fn keep_up(&mut self, setting: Setting, place: Transform3D, common: &mut Common) -> bool {
        let is_current =
            |it: &Conversion| *(common.current.entry(it.id())).or_insert_with(|| it.is_current());
        let is_settled = self.settled == Some(setting) && self.conversions().all(is_current);
        if is_settled {
            (self.drawn.values_mut()).for_each(|drawn| drawn.stand_in.move_to(place));
            self.hidden.iter().for_each(HiddenOriginal::hide);
        }
        is_settled
    }

    /// Returns whether a mesh that was made off the main thread has come.
    pub fn follow(
        &mut self,
        source: &Source,
        reading: &Reading,
        passes: &mut Passes,
        common: &mut Common,
    ) -> bool {
        // A GridMap's items stay unwrapped while they are out of view.
        let is_used = |id: &InstanceId| match source {
            Source::Grid(_) => id.lookup_validity(),
            Source::Instance(_) => reading.meshes.iter().any(|mesh| mesh.instance_id() == *id),
        };
        let unused = self.converted.extract_if(|id, _| !is_used(id));
        common
            .kept
            .extend(unused.flat_map(|(_, it)| it.conversions));
        let (grid, ribbons) = (source.is_grid(), passes.plan.ribbons);
        for piece in &reading.pieces {
            if let Some(mesh) = piece.base.mesh() {
                self.converted.entry(mesh.id).or_default().is_shaped =
                    piece.looks.iter().any(|look| has_own_shape(look, ribbons));
            }
        }
        let mut has_finished = false;
        for mesh in &reading.meshes {
            let converted = self.converted.entry(mesh.instance_id()).or_default();
            let variety = Variety {
                grid,
                shaped: converted.is_shaped,
                fade: None,
            };
            has_finished |= converted.follow(mesh, passes.get(variety), common);
        }
        for piece in &reading.pieces {
            self.draw(piece, (reading, grid), passes, &mut common.shaping);
        }
        self.drawn.end_frame(0);

        let has_wires = self.converted.values().any(|it| it.meshes().is_some());
        // Out of view a solid model may as well be itself, but a see-through one must cast no shadow.
        let replacement = (passes.plan.replacement()).filter(|it| {
            has_wires && (*it == Replacement::SeeThrough || !reading.pieces.is_empty())
        });
        let replacement = replacement.map(|it| match it {
            Replacement::Solid if self.converted.values().any(|it| it.is_shaped) => {
                Replacement::Shaped
            }
            other => other,
        });
        let cut = passes.cut.filter(|_| has_wires);
        let is_cut = self.follow_cut(source, reading, cut);
        match (
            source,
            replacement.or(is_cut.then_some(Replacement::SeeThrough)),
        ) {
            (Source::Instance(instance), Some(replacement)) => {
                self.hidden.take_if(|old| old.replacement != replacement);
                let hide = || HiddenOriginal::new(&instance.node.clone().upcast(), replacement);
                self.hidden.get_or_insert_with(hide).hide();
            }
            _ => self.hidden = None,
        }
        let is_steady = |it: &Converted| !(it.is_shaped || it.is_waiting);
        let is_settled = !reading.pieces.is_empty()
            && passes.cut.is_none()
            && self.converted.values().all(is_steady);
        self.settled = is_settled.then_some(Setting {
            scenario: reading.scenario,
            layers: reading.layers,
            edition: passes.edition,
        });
        has_finished
    }

    /// Returns whether any of the node lies over the plane.
    fn follow_cut(&mut self, source: &Source, reading: &Reading, cut: Option<Plane>) -> bool {
        let old = self
            .remainder
            .take()
            .filter(|it| it.scenario == reading.scenario);
        let (Source::Instance(instance), Some(plane)) = (source, cut) else {
            return false;
        };
        let (low, high) = span_of(&instance.node, plane.normal);
        let drawn = (reading.pieces.first().map(Rc::as_ref)).zip(reading.meshes.first());
        if let Some(drawn) = drawn.filter(|_| (low..high).contains(&plane.d)) {
            let remainder = old.unwrap_or_else(|| Remainder::new(reading.scenario));
            (self.remainder.insert(remainder)).follow(&instance.node, drawn, plane);
        }
        high > plane.d
    }

    fn draw(
        &mut self,
        piece: &Piece,
        (reading, grid): (&Reading, bool),
        passes: &mut Passes,
        shaping: &mut Shaping,
    ) {
        let converted = piece
            .base
            .mesh()
            .and_then(|mesh| self.converted.get(&mesh.id));
        let meshes = converted.and_then(Converted::meshes);
        let variety = Variety {
            grid,
            shaped: converted.is_some_and(|it| it.is_shaped),
            fade: distance_fade(piece),
        };
        // Where the model is wires alone, its far side shows.
        let is_open = passes.cut.is_some() && !grid;
        let (edition, passes) = (passes.edition, passes.get(variety));
        let one_sided = !is_open && piece.looks.iter().all(|look| look.culls_back());
        for (order, (pass, mesh)) in passes.iter().zip(meshes.into_iter().flatten()).enumerate() {
            let wires = pass.material(one_sided);
            let mut materials = match variety.shaped {
                true => shaping.materials(piece, wires, edition),
                false => smallvec![wires.get_rid()],
            };
            let mut mesh = mesh.clone();
            if materials.len() > 1 && piece.base.copies().is_some() {
                mesh = shaping.with_materials(piece, &mesh, wires.instance_id(), &materials);
                materials = smallvec![Rid::Invalid];
            }
            let drawn = self
                .drawn
                .keep((reading.scenario.to_u64(), piece.key.1, order), || Drawn {
                    stand_in: StandIn::new(reading.scenario),
                    multimesh: None,
                    mesh: mesh.clone(),
                    passes: passes.clone(),
                });
            let base = match piece.base.copies() {
                Some(copies) => (drawn.multimesh.get_or_insert_with(PrivateMultiMesh::new))
                    .update(mesh.get_rid(), copies),
                None => mesh.get_rid(),
            };
            let (offset, by_centre) = piece.extras.sorting;
            drawn.stand_in.update(State {
                base,
                materials,
                layers: reading.layers,
                transform: piece.transform,
                extras: Extras {
                    sorting: (offset + SORTING_STEP * (order + 1) as f32, by_centre),
                    shadows: if pass.opaque {
                        piece.extras.shadows
                    } else {
                        ShadowCastingSetting::OFF
                    },
                    ..piece.extras.clone()
                },
            });
            drawn.passes = passes.clone();
            drawn.mesh = mesh;
        }
    }

    pub fn conversions(&self) -> impl Iterator<Item = &Conversion> {
        self.converted.values().flat_map(|it| &it.conversions)
    }

    /// Whether some of its meshes have no wires yet, not even old ones.
    pub fn lacks_wires(&self) -> bool {
        (self.converted.values()).any(|it| it.is_waiting && it.meshes.is_none())
    }

    /// Whether some of its meshes are still being made.
    pub fn is_waiting(&self) -> bool {
        self.converted.values().any(|it| it.is_waiting)
    }

    pub fn mesh_count(&self) -> usize {
        self.converted.len()
    }

    /// Why some meshes have no wires.
    pub fn errors(&self) -> impl Iterator<Item = &GString> {
        self.converted
            .values()
            .filter_map(|it| it.meshes.as_ref()?.as_ref().err())
    }
}

/// The fade by distance that all of a piece's materials share.
fn distance_fade(piece: &Piece) -> Option<Vector3> {
    let first = piece.looks.first()?.distance_fade;
    first.filter(|_| piece.looks.iter().all(|look| look.distance_fade == first))
}
