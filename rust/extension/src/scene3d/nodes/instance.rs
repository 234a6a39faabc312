//! Reads a node that has one instance on the RenderingServer.

use std::rc::Rc;

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{GeometryInstance3D, Material, Mesh};
use godot::prelude::*;

use super::getters::{NodeState, Settings};
use super::kind::Kind;
use super::range::{Parents, distance, range_of};
use super::reader::{Purpose, Reader};
use crate::engine::render_thread::ask;
use crate::engine::valid::{existing, still_in_tree};
use crate::scene3d::hidden_original::{Built, Replacement, built_of, replacement_of};
use crate::scene3d::materials::{Fading, Modes, Standard};
use crate::scene3d::math::merged;
use crate::scene3d::meshes::MeshFacts;
use crate::scene3d::piece::{Base, Extras, Piece};

/// Godot draws a node's opacity in steps of 1/255, rounded down.
const LEAST_OPACITY: f32 = 1.0 / 255.0;

pub struct Instance {
    pub node: Gd<GeometryInstance3D>,
    kind: Kind,
    /// `None` until it is first read.
    parents: Option<Parents>,
    /// The last reading, if it is of a kind that [`Self::unchanged`] can vouch for.
    last: Option<(Settings, Rc<Piece>)>,
    /// The facts of the cut mesh that stands in for it. Each frame may have another, so none is cached.
    built: Option<Rc<MeshFacts>>,
}

impl Instance {
    pub fn new(node: Gd<GeometryInstance3D>) -> Self {
        Self {
            kind: Kind::of(&node),
            node,
            parents: None,
            last: None,
            built: None,
        }
    }

    /// Reads again what seldom changes, and is too slow to read in every frame.
    pub fn review(&mut self) {
        if let Some((parents, node)) = self.parents.as_mut().zip(still_in_tree(&self.node)) {
            parents.find(node);
            self.last.take_if(|_| !parents.is_empty());
        }
    }

    /// The mesh whose vertices it draws as they are, if it has such a one.
    pub fn mesh(&self) -> Option<Gd<Mesh>> {
        existing(&self.node).and_then(|_| self.kind.mesh())
    }

    /// The material that it draws a surface of [`Self::mesh`] with.
    pub fn material(&self, surface: i32) -> Option<Gd<Material>> {
        let own = existing(&self.node)?.get_material_override();
        let own = own.or_else(|| match &self.kind {
            Kind::Mesh(node) if surface < node.get_surface_override_material_count() => {
                node.get_surface_override_material(surface)
            }
            _ => None,
        });
        let mesh = || {
            self.mesh()
                .filter(|mesh| surface < mesh.get_surface_count())
        };
        own.or_else(|| mesh()?.surface_get_material(surface))
    }

    /// Whether its visibility range and parents leave all of it to be seen from `eye`. `extras` are
    /// those of its piece.
    pub fn is_in_range(&mut self, extras: &Extras, eye: Vector3) -> bool {
        let is_whole = |node| extras.range.is_whole_at(distance(node, eye));
        (extras.range.is_unlimited() || still_in_tree(&self.node).is_some_and(|it| is_whole(it)))
            && (self.parents.as_mut()).is_none_or(|parents| parents.opacity(eye) == Some(1.0))
    }

    pub fn has_instances(&self) -> bool {
        matches!(self.kind, Kind::MultiMesh(_))
    }

    pub fn can_have_mesh(&self) -> bool {
        matches!(self.kind, Kind::Mesh(_) | Kind::MultiMesh(_) | Kind::Csg(_))
    }

    /// The render layers of each node, or none if it has been freed.
    pub fn layers<'a>(
        nodes: impl Iterator<Item = &'a Gd<GeometryInstance3D>>,
        reader: &Reader,
    ) -> Vec<u32> {
        reader.getters.layers(&Vec::from_iter(nodes))
    }

    /// What it draws, if it is visible. A piece is [measured](Purpose::Measure) from `eye`.
    pub fn read(&mut self, reader: &mut Reader, eye: Vector3) -> Option<Rc<Piece>> {
        let (state, _) = reader.getters.state(&self.node)?;
        self.read_after(state, reader, eye)
    }

    /// The node's render layers and place, if it is visible and all else is as in the last reading.
    pub fn if_unchanged(&self, reader: &mut Reader) -> Option<(u32, Transform3D)> {
        self.last.as_ref()?;
        let (state, layers) = reader.getters.state(&self.node)?;
        (self.unchanged(&state.settings, reader)?).then_some((layers, state.transform))
    }

    /// [`Self::read`] for each, in less time.
    pub fn read_all(
        all: Vec<&mut Self>,
        reader: &mut Reader,
        eye: Vector3,
    ) -> impl Iterator<Item = Option<Rc<Piece>>> {
        let nodes: Vec<_> = all.iter().map(|it| &it.node).collect();
        let states = reader.getters.states(&nodes);
        (all.into_iter().zip(states)).map(move |(it, state)| it.read_after(state, reader, eye))
    }

    fn read_after(
        &mut self,
        state: NodeState,
        reader: &mut Reader,
        eye: Vector3,
    ) -> Option<Rc<Piece>> {
        let (settings, transform) = (state.settings, state.transform);
        let is_shadow = settings.shadows == ShadowCastingSetting::SHADOWS_ONLY;
        if (is_shadow && reader.purpose == Purpose::Measure) || !state.is_visible {
            return None;
        }
        if self.unchanged(&settings, reader) == Some(true)
            && let Some((_, piece)) = &mut self.last
        {
            if piece.transform != transform {
                Rc::make_mut(piece).transform = transform;
            }
            return Some(piece.clone());
        }
        self.last = None;
        let piece = Rc::new(self.read_whole(settings, transform, reader, eye)?);
        let is_simple = matches!(self.kind, Kind::Mesh(_))
            && piece
                .base
                .mesh()
                .is_some_and(|mesh| mesh.is_built_in && mesh.blend_shapes == 0)
            && !(settings.has_range || piece.see_through || piece.is_sorted())
            && piece.instance_uniforms.is_empty()
            && piece.extras.skeleton.is_invalid()
            && self.parents.as_ref().is_some_and(Parents::is_empty)
            && (reader.purpose == Purpose::Copy
                || replacement_of(self.node.instance_id_unchecked()).is_none());
        self.last = is_simple.then(|| (settings, piece.clone()));
        Some(piece)
    }

    /// What it would draw, even while it is hidden.
    pub fn sample(&self, reader: &mut Reader) -> Option<Piece> {
        let (base, shapes) = self.kind.read(existing(&self.node)?, reader)?;
        existing(&self.node)?;
        let mut piece = Piece::new((0, 0), base, shapes, Transform3D::IDENTITY);
        self.pose(&mut piece);
        Some(piece)
    }

    /// The part of its piece that hides lines. That is less than all of it while it is being revealed.
    pub fn occluding(&mut self, piece: Rc<Piece>) -> Rc<Piece> {
        let old = self.built.take();
        self.built_part(&piece, old).map_or(piece, Rc::new)
    }

    /// `old` is what `built` last held.
    fn built_part(&mut self, piece: &Piece, old: Option<Rc<MeshFacts>>) -> Option<Piece> {
        if !piece.see_through {
            return None;
        }
        let built = built_of(self.node.instance_id_unchecked())?;
        let mut part = piece.clone();
        part.see_through = piece.opacity < 1.0;
        match built {
            Built::Mesh(id, surfaces) => {
                let mesh = Gd::try_from_instance_id(id).ok()?;
                let make = || MeshFacts::new(&mesh, false, false).into();
                self.built = Some(old.filter(|it| it.id == id).unwrap_or_else(make));
                part.base = Base::Mesh(self.built.clone().filter(|it| it.surfaces > 0)?);
                let shape = |&surface: &i32| piece.surfaces.get(surface as usize).cloned();
                part.surfaces = surfaces.iter().map(shape).collect::<Option<_>>()?;
            }
            Built::Instances(planes) => {
                let mesh = piece.base.mesh()?;
                let copies = piece.base.copies()?.under(&planes, mesh.aabb.center());
                part.base = Base::Cells(mesh.clone(), copies.into(), Rc::new([]));
            }
        }
        Some(part)
    }

    /// Whether all but its place is as in the last reading. Most meshes stay so for most frames.
    fn unchanged(&self, settings: &Settings, reader: &mut Reader) -> Option<bool> {
        let (Some((was, piece)), Kind::Mesh(node)) = (&self.last, &self.kind) else {
            return None;
        };
        let mesh = piece.base.mesh()?;
        if was != settings || !reader.meshes.are_current(mesh) {
            return None;
        }
        let is_copy = reader.purpose == Purpose::Copy;
        let now = reader.getters.mesh_state(node, is_copy)?;
        let is_same = !now.has_skin
            && now.overrides.len() == piece.surfaces.len()
            && match now.sorting {
                Some(sorting) => sorting == piece.extras.sorting,
                None => replacement_of(node.instance_id_unchecked()).is_none(),
            };
        let materials =
            (now.overrides.iter().zip(&mesh.materials)).map(|(over, own)| over.or(*own));
        let has_shape = |(material, shape)| reader.materials.is_shape_of(material, shape);
        Some(is_same && materials.zip(&piece.surfaces).all(has_shape))
    }

    fn pose(&self, piece: &mut Piece) {
        if let (Kind::Mesh(node), Base::Mesh(mesh)) = (&self.kind, &piece.base) {
            let skin = node.get_skin_reference();
            piece.extras.skeleton = skin.map_or(Rid::Invalid, |skin| skin.get_skeleton());
            let shapes = 0..mesh.blend_shapes;
            piece.extras.blend_weights = shapes
                .map(|shape| node.get_blend_shape_value(shape))
                .collect();
        }
    }

    fn read_whole(
        &mut self,
        settings: Settings,
        transform: Transform3D,
        reader: &mut Reader,
        eye: Vector3,
    ) -> Option<Piece> {
        let (base, shapes) = self.kind.read(still_in_tree(&self.node)?, reader)?;
        let node = still_in_tree(&self.node).filter(|_| !shapes.is_empty())?;
        let key = (node.instance_id_unchecked().to_i64(), 0);
        let mut piece = Piece::new(key, base, shapes, transform);
        let parents = self.parents.get_or_insert_with(|| {
            let mut parents = Parents::default();
            parents.find(node);
            parents
        });
        piece.extras = Extras {
            lod_bias: settings.lod_bias,
            custom_aabb: settings.custom_aabb,
            cull_margin: settings.cull_margin,
            range: if settings.has_range {
                range_of(node)
            } else {
                Default::default()
            },
            visibility_parent: parents.instance(),
            shadows: settings.shadows,
            transparency: settings.transparency,
            ..Extras::default()
        };
        if reader.purpose == Purpose::Copy || piece.is_sorted() {
            piece.extras.sorting = (node.get_sorting_offset(), node.is_sorting_use_aabb_center());
        }
        self.pose(&mut piece);
        if reader.purpose == Purpose::Measure {
            let inherited = self.parents.as_mut()?.opacity(eye)?;
            self.follow_replacement(&mut piece, reader);
            self.fade(&mut piece, inherited, reader, eye)?;
            self.measure(&mut piece, reader);
        }
        self.read_uniforms(&mut piece);
        Some(piece)
    }

    fn follow_replacement(&self, piece: &mut Piece, reader: &mut Reader) {
        let id = self.node.instance_id_unchecked();
        match replacement_of(id) {
            Some(Replacement::SeeThrough) => piece.see_through = true,
            Some(Replacement::Solid) => {
                let mut solid = Standard::default();
                solid.modes = Modes::CULL_DISABLED;
                let shape = reader.materials.built_in(id, 0, solid);
                piece
                    .surfaces
                    .iter_mut()
                    .for_each(|each| *each = shape.clone());
            }
            Some(Replacement::Shaped) | None => {}
        }
    }

    /// Returns `None` if nothing is left of the piece.
    fn fade(&self, piece: &mut Piece, inherited: f32, reader: &Reader, eye: Vector3) -> Option<()> {
        let Extras {
            range,
            transparency,
            ..
        } = piece.extras;
        let own = match range.is_unlimited() {
            true => 1.0,
            false => range.opacity(distance(still_in_tree(&self.node)?, eye)),
        };
        let opacity = own * inherited * (1.0 - transparency);
        if reader.nodes_fade && opacity < 1.0 {
            let left = piece.surfaces.iter().map(|shape| match shape.fading {
                Fading::Never => 1.0,
                Fading::Below(edge) if opacity < edge => 0.0,
                _ => opacity,
            });
            piece.opacity = left.fold(0.0, f32::max);
            piece.see_through |= piece.opacity < 1.0;
        }
        (piece.opacity >= LEAST_OPACITY).then_some(())
    }

    fn measure(&self, piece: &mut Piece, reader: &mut Reader) {
        let extras = &piece.extras;
        let bounds = match (&self.kind, &piece.base) {
            _ if extras.blend_weights.iter().any(|weight| *weight != 0.0) => None,
            (Kind::SoftBody(_), _) | (_, Base::Other(_)) => None,
            (_, Base::Mesh(mesh)) if extras.skeleton.is_valid() => {
                (mesh.bounds).and_then(|rest| reader.posed(rest, extras.skeleton))
            }
            (_, Base::Mesh(mesh)) => mesh.bounds,
            (_, Base::MultiMesh(mesh, multimesh, _)) => {
                let rid = multimesh.get_rid();
                mesh.bounds
                    .map(|_| ask(move |server| server.multimesh_get_aabb(rid)))
            }
            _ => existing(&self.node).map(|node| node.get_aabb()),
        };
        piece.bounds = bounds.map(|bounds| match extras.custom_aabb == Aabb::default() {
            true => bounds,
            false => merged(bounds, extras.custom_aabb),
        });
        piece.is_text = matches!(self.kind, Kind::Label(_))
            || piece.base.mesh().is_some_and(|mesh| mesh.is_text);
    }

    fn read_uniforms(&self, piece: &mut Piece) {
        let names = piece
            .surfaces
            .iter()
            .flat_map(|shape| &shape.program.instance_uniforms);
        if names.clone().next().is_some()
            && let Some(node) = existing(&self.node)
        {
            let (instance, asked): (_, Vec<_>) =
                (node.get_instance(), names.clone().cloned().collect());
            let values: VarArray = ask(move |server| {
                asked
                    .iter()
                    .map(|name| server.instance_geometry_get_shader_parameter(instance, name))
                    .collect()
            });
            piece.instance_uniforms = names.cloned().zip(values.iter_shared()).collect();
        }
    }
}
