//! The `WireframeUnwrapper` class.

use std::sync::{Mutex, PoisonError};

use godot::classes::{ArrayMesh, Mesh};
use godot::prelude::*;
use keyline_core::wireframe::{Edges, Layout};

use super::convert::{self, Converted};
use super::unwrap_metadata::{edges_constant, edges_from_constant};
use crate::engine::property::{choose, clamp};

pub const DEFAULT_CREASE_ANGLE: f32 = 30.0;

/// Copies a mesh and adds the data that Keyline's wire shaders need.
///
/// The copy keeps everything else: skin weights, blend shapes, LODs, the shadow mesh, materials,
/// names, colours, UVs, custom channels, compression and bounds. Draw it with a shader from
/// `addons/keyline/shaders/wireframe`, or with your own and `wire.gdshaderinc`. To get wires with
/// no code, use [WireframeOverlay3D] instead.
///
/// ```gdscript
/// var unwrapper := WireframeUnwrapper.new()
/// unwrapper.edges = WireframeUnwrapper.EDGES_QUADS
/// $Model.mesh = unwrapper.unwrap($Model.mesh)
///
/// var wires := ShaderMaterial.new()
/// wires.shader = load("res://addons/keyline/shaders/wireframe/wire_overlay.gdshader")
/// $Model.material_overlay = wires
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct WireframeUnwrapper {
    /// Where the wire data is stored: one of the `LAYOUT_` constants.
    #[export(enum = (Compact = 0, StackedUV = 1, StackedUV2 = 2))]
    #[var(set = set_layout)]
    layout: i32,

    /// Which edges show: one of the `EDGES_` constants.
    #[export(enum = (All = 0, Quads = 1, Creases = 2))]
    #[var(set = set_edges)]
    edges: i32,

    /// With `EDGES_CREASES`, an edge shows where the surface turns by more than this many degrees.
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    #[var(set = set_crease_angle)]
    #[init(val = DEFAULT_CREASE_ANGLE)]
    crease_angle: f32,

    /// Lets a stacked layout replace UVs that are in use. Otherwise `unwrap()` refuses to replace
    /// any UV2, or UV that the surface's material reads.
    #[export]
    #[var(pub)]
    overwrite_uvs: bool,

    /// Locked rather than borrowed, so that threads can share an unwrapper.
    error_message: Mutex<String>,
}

#[godot_api]
impl WireframeUnwrapper {
    /// A code in the first free CUSTOM channel. With all edges, this adds almost no vertices.
    #[constant]
    const LAYOUT_COMPACT: i32 = Layout::Compact as i32;
    /// Every triangle lies on (0, 0), (1, 0) and (0, 1) in UV, so that one texture can draw them all.
    #[constant]
    const LAYOUT_STACKED_UV: i32 = Layout::StackedUv as i32;
    /// Every triangle lies on (0, 0), (1, 0) and (0, 1) in UV2, and UV is kept.
    #[constant]
    const LAYOUT_STACKED_UV2: i32 = Layout::StackedUv2 as i32;

    /// Every edge of every triangle.
    #[constant]
    pub const EDGES_ALL: i32 = edges_constant(Edges::All);
    /// Hides the diagonals of quads and the cuts across flat polygons, as judged from their shape.
    #[constant]
    pub const EDGES_QUADS: i32 = edges_constant(Edges::Quads);
    /// Only folds sharper than `crease_angle`, and borders.
    #[constant]
    pub const EDGES_CREASES: i32 = edges_constant(Edges::Creases(0.0));

    /// Returns a copy of `mesh` with wire data, which replaces any that it had. `mesh` is not
    /// changed. On failure this returns `null` and reports one error; see `get_error_message()`.
    ///
    /// It can be called from a worker thread, as long as the main thread keeps running: Godot reads
    /// meshes there.
    #[func]
    pub fn unwrap(&self, mesh: Option<Gd<Mesh>>) -> Option<Gd<ArrayMesh>> {
        let layout = Layout::from_constant(self.layout).unwrap_or(Layout::Compact);
        self.convert(mesh, |mesh, edges| {
            convert::unwrapped(mesh, layout, edges, self.overwrite_uvs)
        })
    }

    /// Returns a mesh with a quad on each shown edge of `mesh`, for `wire_ribbon.gdshader` to widen
    /// into bold lines. It has the skin weights, blend shapes and LODs of `mesh`. It fails as
    /// `unwrap()` does.
    #[func]
    fn build_ribbons(&self, mesh: Option<Gd<Mesh>>) -> Option<Gd<ArrayMesh>> {
        self.convert(mesh, convert::ribbons)
    }

    /// Returns why the last `unwrap()` or `build_ribbons()` failed, or an empty string if it did not.
    #[func]
    pub fn get_error_message(&self) -> GString {
        self.error_message
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_str()
            .into()
    }

    /// Sets `layout`.
    #[func]
    pub fn set_layout(&mut self, layout: i32) {
        choose(
            &mut self.layout,
            layout,
            Self::LAYOUT_STACKED_UV2,
            "WireframeUnwrapper.layout",
        );
    }

    /// Sets `edges`.
    #[func]
    pub fn set_edges(&mut self, edges: i32) {
        choose(
            &mut self.edges,
            edges,
            Self::EDGES_CREASES,
            "WireframeUnwrapper.edges",
        );
    }

    /// Sets `crease_angle`.
    #[func]
    pub fn set_crease_angle(&mut self, degrees: f32) {
        clamp(&mut self.crease_angle, degrees, 0.0..=180.0);
    }
}

impl WireframeUnwrapper {
    fn convert(
        &self,
        mesh: Option<Gd<Mesh>>,
        how: impl FnOnce(&Gd<Mesh>, Edges) -> Converted,
    ) -> Option<Gd<ArrayMesh>> {
        let result = match mesh {
            Some(mesh) => how(&mesh, edges_from_constant(self.edges, self.crease_angle)),
            None => Err("Cannot unwrap a null mesh.".into()),
        };
        let message = result.as_ref().err().cloned().unwrap_or_default();
        *self
            .error_message
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = message;
        result.inspect_err(|message| godot_error!("{message}")).ok()
    }
}
