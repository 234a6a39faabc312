//! The RenderingServer instances that draw wires for one node, and follow what it does.

use godot::classes::geometry_instance_3d::ShadowCastingSetting as NodeShadows;
use godot::classes::rendering_server::{
    MultimeshTransformFormat, ShadowCastingSetting, VisibilityRangeFadeMode,
};
use godot::classes::{GeometryInstance3D, GridMap, Mesh, MultiMesh, RenderingServer};
use godot::prelude::*;

use super::cache::Conversion;
use super::look::Pass;
use super::source::{Source, culls_back};
use crate::engine::rid::OwnedRid;
use crate::transform::rows;
use crate::visibility::visibility_parent;

/// Each pass sorts as if this much nearer than the one before, and the first than the model.
const SORTING_STEP: f32 = 0.01;

pub struct Proxy {
    instances: Vec<Instance>,
    pub conversions: Vec<Conversion>,
    /// Why the mesh has no wires.
    pub error: Option<GString>,
    original: InstanceId,
    transform: Option<Transform3D>,
    state: Option<State>,
    weights: Vec<f32>,
    copies: Option<Copies>,
}

/// The fields are in the order that they must be freed.
struct Instance {
    rid: OwnedRid,
    multimesh: Option<OwnedRid>,
    /// Held here too, since a conversion lets go of its mesh as soon as the original changes.
    _mesh: Gd<Mesh>,
    materials: [Rid; 2],
    opaque: bool,
}

/// What an instance takes over from its node, and that seldom changes.
#[derive(PartialEq)]
struct State {
    scenario: Rid,
    skeleton: Rid,
    visibility_parent: Rid,
    visible: bool,
    one_sided: bool,
    layers: u32,
    shadows: i32,
    transparency: f32,
    lod_bias: f32,
    cull_margin: f32,
    bounds: Aabb,
    range: [f32; 4],
    range_fade: i32,
    sorting: (f32, bool),
}

/// The contents of a MultiMesh.
#[derive(PartialEq)]
struct Copies {
    /// The count, and whether each copy has a colour and custom data.
    layout: (i32, bool, bool),
    visible: i32,
    buffer: PackedFloat32Array,
}

impl Proxy {
    /// With `many`, it draws copies of the mesh, as a MultiMesh does.
    pub fn new(mesh: &Gd<Mesh>, passes: &[Pass], many: bool) -> Self {
        let conversions: Vec<_> = passes
            .iter()
            .map(|pass| Conversion::of(mesh, pass.shape))
            .collect();
        let meshes: Result<Vec<_>, _> = conversions.iter().map(Conversion::result).collect();
        Self {
            error: meshes.as_ref().err().cloned(),
            instances: meshes
                .into_iter()
                .flatten()
                .zip(passes)
                .map(|(mesh, pass)| Instance::new(mesh, pass, many))
                .collect(),
            conversions,
            original: mesh.instance_id(),
            transform: None,
            state: None,
            weights: Vec::new(),
            copies: None,
        }
    }

    /// Whether this was made from `mesh` as it is now.
    pub fn draws(&self, mesh: &Gd<Mesh>) -> bool {
        self.original == mesh.instance_id() && self.conversions.iter().all(Conversion::is_current)
    }

    /// Sends the server whatever has changed in the node since the last call. Returns whether there
    /// are wires to see.
    pub fn follow(
        &mut self,
        source: &Source,
        mesh: &Gd<Mesh>,
        node: &mut Gd<GeometryInstance3D>,
    ) -> bool {
        if !self.place(State::of(source, mesh, node), node) {
            return false;
        }
        let mut server = RenderingServer::singleton();
        if let Source::Mesh(node) = source {
            self.weights
                .resize(node.get_blend_shape_count() as usize, 0.0);
            for (shape, sent) in (0..).zip(&mut self.weights) {
                let weight = node.get_blend_shape_value(shape);
                if std::mem::replace(sent, weight) != weight {
                    for instance in &self.instances {
                        server.instance_set_blend_shape_weight(instance.rid.rid(), shape, weight);
                    }
                }
            }
        }
        if let Some(multimesh) = source.multimesh() {
            self.follow_copies(Copies::of(&multimesh));
        }
        true
    }

    /// Like [`Self::follow`], for the cells of a GridMap that hold `mesh`.
    pub fn follow_grid(&mut self, mesh: &Gd<Mesh>, node: &mut Gd<GridMap>) {
        self.place(State::of_grid(mesh, node), node);
    }

    /// Puts a copy at each of these places in the node.
    pub fn set_cells(&mut self, transforms: &[Transform3D]) {
        self.follow_copies(Copies {
            layout: (transforms.len() as i32, false, false),
            visible: -1,
            buffer: transforms.iter().copied().flat_map(rows).collect(),
        });
    }

    fn place(&mut self, state: State, node: &mut Node3D) -> bool {
        let mut server = RenderingServer::singleton();
        let visible = state.visible;
        if self.state.as_ref() != Some(&state) {
            for (order, instance) in self.instances.iter().enumerate() {
                state.apply(instance, order);
            }
            self.state = Some(state);
        }
        if !visible || self.error.is_some() {
            return false;
        }
        let transform = node.get_global_transform_interpolated();
        if self.transform.replace(transform) != Some(transform) {
            for instance in &self.instances {
                server.instance_set_transform(instance.rid.rid(), transform);
            }
        }
        true
    }

    fn follow_copies(&mut self, copies: Copies) {
        if self.copies.as_ref() == Some(&copies) {
            return;
        }
        let mut server = RenderingServer::singleton();
        for rid in self
            .instances
            .iter()
            .filter_map(|instance| instance.multimesh.as_ref())
            .map(OwnedRid::rid)
        {
            if self
                .copies
                .as_ref()
                .is_none_or(|sent| sent.layout != copies.layout)
            {
                let (count, colors, custom_data) = copies.layout;
                (server.multimesh_allocate_data_ex(
                    rid,
                    count,
                    MultimeshTransformFormat::TRANSFORM_3D,
                ))
                .color_format(colors)
                .custom_data_format(custom_data)
                .done();
            }
            if !copies.buffer.is_empty() {
                server.multimesh_set_buffer(rid, &copies.buffer);
            }
            server.multimesh_set_visible_instances(rid, copies.visible.min(copies.layout.0));
        }
        self.copies = Some(copies);
    }
}

impl Instance {
    fn new(mesh: Gd<Mesh>, pass: &Pass, many: bool) -> Self {
        let mut server = RenderingServer::singleton();
        let multimesh = many.then(|| OwnedRid::new(server.multimesh_create()));
        if let Some(multimesh) = &multimesh {
            server.multimesh_set_mesh(multimesh.rid(), mesh.get_rid());
        }
        let rid = OwnedRid::new(server.instance_create());
        server.instance_set_base(
            rid.rid(),
            multimesh.as_ref().map_or(mesh.get_rid(), OwnedRid::rid),
        );
        Self {
            rid,
            multimesh,
            _mesh: mesh,
            materials: pass.materials(),
            opaque: pass.opaque,
        }
    }
}

impl State {
    fn of(source: &Source, mesh: &Gd<Mesh>, node: &Gd<GeometryInstance3D>) -> Self {
        let skin = if let Source::Mesh(node) = source {
            node.get_skin_reference()
        } else {
            None
        };
        let shadows = node.get_cast_shadows_setting();
        Self {
            scenario: scenario_of(node),
            skeleton: skin.map_or(Rid::Invalid, |skin| skin.get_skeleton()),
            visibility_parent: visibility_parent(node.clone().upcast())
                .map_or(Rid::Invalid, |parent| parent.get_instance()),
            visible: node.is_visible_in_tree() && shadows != NodeShadows::SHADOWS_ONLY,
            one_sided: source.is_one_sided(mesh),
            layers: node.get_layer_mask(),
            shadows: shadows.ord(),
            transparency: node.get_transparency(),
            lod_bias: node.get_lod_bias(),
            cull_margin: node.get_extra_cull_margin(),
            bounds: node.get_custom_aabb(),
            range: [
                node.get_visibility_range_begin(),
                node.get_visibility_range_end(),
                node.get_visibility_range_begin_margin(),
                node.get_visibility_range_end_margin(),
            ],
            range_fade: node.get_visibility_range_fade_mode().ord(),
            sorting: (node.get_sorting_offset(), node.is_sorting_use_aabb_center()),
        }
    }

    /// A GridMap leaves its instances as the server makes them.
    fn of_grid(mesh: &Gd<Mesh>, node: &Gd<GridMap>) -> Self {
        Self {
            scenario: scenario_of(node),
            skeleton: Rid::Invalid,
            visibility_parent: Rid::Invalid,
            visible: node.is_visible_in_tree(),
            one_sided: (0..mesh.get_surface_count())
                .all(|surface| culls_back(mesh.surface_get_material(surface))),
            layers: 1,
            shadows: NodeShadows::ON.ord(),
            transparency: 0.0,
            lod_bias: 1.0,
            cull_margin: 0.0,
            bounds: Aabb::default(),
            range: [0.0; 4],
            range_fade: VisibilityRangeFadeMode::DISABLED.ord(),
            sorting: (0.0, true),
        }
    }

    fn apply(&self, instance: &Instance, order: usize) {
        let (mut server, rid) = (RenderingServer::singleton(), instance.rid.rid());
        let shadows = if instance.opaque {
            ShadowCastingSetting::from_ord(self.shadows)
        } else {
            ShadowCastingSetting::OFF
        };
        let ([begin, end, begin_margin, end_margin], fade) = (
            self.range,
            VisibilityRangeFadeMode::from_ord(self.range_fade),
        );
        server.instance_set_scenario(rid, self.scenario);
        server.instance_attach_skeleton(rid, self.skeleton);
        server.instance_set_visibility_parent(rid, self.visibility_parent);
        server.instance_set_visible(rid, self.visible);
        server.instance_set_layer_mask(rid, self.layers);
        server.instance_set_extra_visibility_margin(rid, self.cull_margin);
        server.instance_set_custom_aabb(rid, self.bounds);
        server.instance_set_pivot_data(
            rid,
            self.sorting.0 + SORTING_STEP * (order + 1) as f32,
            self.sorting.1,
        );
        server.instance_geometry_set_material_override(
            rid,
            instance.materials[usize::from(self.one_sided)],
        );
        server.instance_geometry_set_cast_shadows_setting(rid, shadows);
        server.instance_geometry_set_transparency(rid, self.transparency);
        server.instance_geometry_set_lod_bias(rid, self.lod_bias);
        server.instance_geometry_set_visibility_range(
            rid,
            begin,
            end,
            begin_margin,
            end_margin,
            fade,
        );
    }
}

fn scenario_of(node: &Node3D) -> Rid {
    node.get_world_3d()
        .map_or(Rid::Invalid, |world| world.get_scenario())
}

impl Copies {
    fn of(multimesh: &Gd<MultiMesh>) -> Self {
        let count = multimesh.get_instance_count();
        if count > 0 {
            // This makes the server keep the buffer in memory, instead of asking the GPU each frame.
            multimesh.get_instance_transform(0);
        }
        Self {
            layout: (
                count,
                multimesh.is_using_colors(),
                multimesh.is_using_custom_data(),
            ),
            visible: multimesh.get_visible_instance_count(),
            buffer: multimesh.get_buffer(),
        }
    }
}
