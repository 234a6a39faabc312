//! The getters that run for every node in view in every frame, called straight on the engine.
//!
//! gdext takes two locks and looks the object up again, twice or more for each call. That was most
//! of a frame's cost. Here a node is looked up once.
//!
//! What is left is waiting for memory. So many nodes are asked one question before any is asked the
//! next, in loops so short that the processor waits for several nodes at once.
//!
//! A script can free a node, so none may run while we hold a pointer to one. The pointer is a [`Live`],
//! which is private to this file. The public functions take no closure or iterator and return plain
//! values, so no other code runs in them. And no getter here reaches a resource, whose methods
//! may be a script's: `get_active_material` would, and goes on to use the node that the script has freed.

use std::marker::PhantomData;
use std::ptr::{null, null_mut};

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{GeometryInstance3D, MeshInstance3D};
use godot::prelude::*;
use godot::sys::{
    self, GDExtensionMethodBindPtr as Bind, GDExtensionObjectPtr as Pointer, GodotFfi,
};
use smallvec::SmallVec;

/// The engine's methods.
pub struct Getters {
    layer_mask: Bind,
    base: Bind,
    sorting_offset: Bind,
    sorts_by_centre: Bind,
    shadows: Bind,
    lod_bias: Bind,
    custom_aabb: Bind,
    cull_margin: Bind,
    range_begin: Bind,
    range_end: Bind,
    transparency: Bind,
    is_in_tree: Bind,
    is_visible: Bind,
    transform: Bind,
    material_override: Bind,
    surface_material: Bind,
    material_count: Bind,
    skin: Bind,
    unreference: Bind,
}

/// A node's settings, other than its place and materials.
#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    pub base: Rid,
    pub shadows: ShadowCastingSetting,
    pub lod_bias: f32,
    pub custom_aabb: Aabb,
    pub cull_margin: f32,
    pub has_range: bool,
    pub transparency: f32,
}

/// What is asked of a node before anything else.
#[derive(Clone, Copy)]
pub struct NodeState {
    pub settings: Settings,
    pub is_visible: bool,
    pub transform: Transform3D,
}

impl NodeState {
    /// The state of a node that is hidden, freed or out of the tree.
    const UNSEEN: Self = Self {
        settings: Settings {
            base: Rid::Invalid,
            shadows: ShadowCastingSetting::OFF,
            lod_bias: 1.0,
            custom_aabb: Aabb::new(Vector3::ZERO, Vector3::ZERO),
            cull_margin: 0.0,
            has_range: false,
            transparency: 0.0,
        },
        is_visible: false,
        transform: Transform3D::IDENTITY,
    };
}

/// What tells whether a MeshInstance3D draws as it did.
pub struct MeshState {
    pub has_skin: bool,
    /// The sorting offset, and whether it counts from the centre of the bounds, if that was asked for.
    pub sorting: Option<(f32, bool)>,
    /// The material that it puts in place of its mesh's own, for each surface that it has heard of.
    pub overrides: SmallVec<[Option<InstanceId>; 4]>,
}

impl Getters {
    /// The hashes are those of Godot 4.6's API, which later versions keep.
    pub fn new() -> Self {
        const VISUAL: &str = "VisualInstance3D";
        const GEOMETRY: &str = "GeometryInstance3D";
        const MESH: &str = "MeshInstance3D";
        let bind = |class: &str, method: &str, hash: i64| {
            let [class, method] = [class, method].map(StringName::from);
            // SAFETY: both are live StringNames.
            let bind = unsafe {
                sys::interface_fn!(classdb_get_method_bind)(
                    class.sys().cast(),
                    method.sys().cast(),
                    hash,
                )
            };
            assert!(!bind.is_null(), "Keyline needs {class}.{method}");
            bind
        };
        Self {
            layer_mask: bind(VISUAL, "get_layer_mask", 3905245786),
            base: bind(VISUAL, "get_base", 2944877500),
            sorting_offset: bind(VISUAL, "get_sorting_offset", 1740695150),
            sorts_by_centre: bind(VISUAL, "is_sorting_use_aabb_center", 36873697),
            shadows: bind(GEOMETRY, "get_cast_shadows_setting", 3383019359),
            lod_bias: bind(GEOMETRY, "get_lod_bias", 1740695150),
            custom_aabb: bind(GEOMETRY, "get_custom_aabb", 1068685055),
            cull_margin: bind(GEOMETRY, "get_extra_cull_margin", 1740695150),
            range_begin: bind(GEOMETRY, "get_visibility_range_begin", 1740695150),
            range_end: bind(GEOMETRY, "get_visibility_range_end", 1740695150),
            transparency: bind(GEOMETRY, "get_transparency", 1740695150),
            is_in_tree: bind("Node", "is_inside_tree", 36873697),
            is_visible: bind("Node3D", "is_visible_in_tree", 36873697),
            transform: bind("Node3D", "get_global_transform_interpolated", 4183770049),
            material_override: bind(GEOMETRY, "get_material_override", 5934680),
            surface_material: bind(MESH, "get_surface_override_material", 2897466400),
            material_count: bind(MESH, "get_surface_override_material_count", 3905245786),
            skin: bind(MESH, "get_skin_reference", 2060603409),
            unreference: bind("RefCounted", "unreference", 2240911060),
        }
    }

    /// The render layers of each node, or none if it has been freed.
    pub fn layers(&self, nodes: &[&Gd<GeometryInstance3D>]) -> Vec<u32> {
        let nodes: Vec<_> = nodes.iter().map(|node| self.live(node)).collect();
        (nodes.iter())
            .map(|node| node.as_ref().map_or(0, Live::layers))
            .collect()
    }

    /// A node's state and render layers, if it is visible.
    pub fn state(&self, node: &Gd<GeometryInstance3D>) -> Option<(NodeState, u32)> {
        let node = self.live(node).filter(Live::is_visible)?;
        let state = NodeState {
            settings: node.settings(),
            is_visible: true,
            transform: node.transform(),
        };
        Some((state, node.layers()))
    }

    pub fn states(&self, nodes: &[&Gd<GeometryInstance3D>]) -> Vec<NodeState> {
        let mut nodes: Vec<_> = nodes.iter().map(|node| self.live(node)).collect();
        (nodes.iter_mut()).for_each(|node| _ = node.take_if(|node| !node.is_visible()));
        let mut states = vec![NodeState::UNSEEN; nodes.len()];
        for (node, state) in nodes.iter().zip(&mut states) {
            if let Some(node) = node {
                (state.is_visible, state.transform) = (true, node.transform());
            }
        }
        for (node, state) in nodes.iter().zip(&mut states) {
            node.iter()
                .for_each(|node| state.settings = node.settings());
        }
        states
    }

    /// `None` if the node has been freed.
    pub fn mesh_state(&self, node: &Gd<MeshInstance3D>, with_sorting: bool) -> Option<MeshState> {
        let node = self.live(node)?;
        let over = node.material_override();
        let material = |surface| over.or_else(|| node.surface_material(surface));
        Some(MeshState {
            has_skin: node.has_skin(),
            sorting: with_sorting.then(|| node.sorting()),
            overrides: (0..node.surfaces()).map(material).collect(),
        })
    }

    /// `None` if the node has been freed.
    fn live<'a, T: Inherits<GeometryInstance3D>>(&'a self, node: &Gd<T>) -> Option<Live<'a, T>> {
        let id = node.instance_id_unchecked().to_i64() as u64;
        // SAFETY: any id may be looked up.
        let object = unsafe { sys::interface_fn!(object_get_instance_from_id)(id) };
        (!object.is_null()).then_some(Live {
            object,
            getters: self,
            class: PhantomData,
        })
    }
}

/// A node of class `T` that is known to exist.
struct Live<'a, T> {
    object: Pointer,
    getters: &'a Getters,
    class: PhantomData<T>,
}

/// # Safety
/// `bind` is a method of the live `object` that takes `argument` or nothing, and whose result has
/// the layout of `R` in a pointer call.
unsafe fn call<R>(bind: Bind, object: Pointer, argument: Option<i64>, mut result: R) -> R {
    let arguments = [argument
        .as_ref()
        .map_or(null(), |it| std::ptr::from_ref(it).cast())];
    unsafe {
        sys::interface_fn!(object_method_bind_ptrcall)(
            bind,
            object,
            arguments.as_ptr(),
            (&raw mut result).cast(),
        )
    };
    result
}

// SAFETY, for each call below: the object is alive and of the method's class. A pointer call gives
// every integer as an i64, every float as an f64, and a RID as a u64.
impl<T> Live<'_, T> {
    fn layers(&self) -> u32 {
        unsafe { call(self.getters.layer_mask, self.object, None, 0i64) as u32 }
    }

    /// The sorting offset, and whether it counts from the centre of the bounds.
    fn sorting(&self) -> (f32, bool) {
        unsafe {
            (
                call(self.getters.sorting_offset, self.object, None, 0f64) as f32,
                call(self.getters.sorts_by_centre, self.object, None, false),
            )
        }
    }

    fn transform(&self) -> Transform3D {
        unsafe {
            call(
                self.getters.transform,
                self.object,
                None,
                Transform3D::IDENTITY,
            )
        }
    }

    /// Out of the tree, asking for its place would log an error, and a logger may be a script.
    fn is_visible(&self) -> bool {
        let holds = |bind| unsafe { call(bind, self.object, None, false) };
        holds(self.getters.is_in_tree) && holds(self.getters.is_visible)
    }

    fn settings(&self) -> Settings {
        let (getters, object) = (self.getters, self.object);
        let float = |bind| unsafe { call(bind, object, None, 0f64) as f32 };
        Settings {
            base: Rid::new(unsafe { call(getters.base, object, None, 0u64) }),
            shadows: ShadowCastingSetting::from_ord(unsafe {
                call(getters.shadows, object, None, 0i64)
            } as i32),
            lod_bias: float(getters.lod_bias),
            custom_aabb: unsafe { call(getters.custom_aabb, object, None, Aabb::default()) },
            cull_margin: float(getters.cull_margin),
            has_range: float(getters.range_begin) > 0.0 || float(getters.range_end) > 0.0,
            transparency: float(getters.transparency),
        }
    }

    /// The id of a resource that the node holds, so that giving our reference back cannot free it.
    unsafe fn resource_id(&self, bind: Bind, argument: Option<i64>) -> Option<InstanceId> {
        unsafe {
            let resource: Pointer = call(bind, self.object, argument, null_mut());
            if resource.is_null() {
                return None;
            }
            let id = sys::interface_fn!(object_get_instance_id)(resource);
            call(self.getters.unreference, resource, None, false);
            InstanceId::try_from_i64(id as i64)
        }
    }
}

impl Live<'_, MeshInstance3D> {
    fn has_skin(&self) -> bool {
        unsafe { self.resource_id(self.getters.skin, None).is_some() }
    }

    fn surfaces(&self) -> usize {
        unsafe { call(self.getters.material_count, self.object, None, 0i64) as usize }
    }

    fn material_override(&self) -> Option<InstanceId> {
        unsafe { self.resource_id(self.getters.material_override, None) }
    }

    fn surface_material(&self, surface: usize) -> Option<InstanceId> {
        unsafe { self.resource_id(self.getters.surface_material, Some(surface as i64)) }
    }
}
