//! Converts each mesh once, however many overlays and instances draw it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use godot::classes::mesh::PrimitiveType;
use godot::classes::object::ConnectFlags;
use godot::classes::{ArrayMesh, Mesh, Resource};
use godot::prelude::*;
use keyline_core::mesh::{Attribute, Error, Format, Surface};
use keyline_core::wireframe::{self as core, Edges, Layout, Settings};

use super::convert::{self, Converted};
use super::unwrap_metadata::{UnwrapMetadata, edges_constant};
use crate::scene3d::packed::PackedMesh;

/// What a pass draws in place of a user's mesh.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Original,
    Unwrapped(Edges),
    /// The unwrapped mesh with all of its UVs, colours and channels, for a material to read.
    Whole(Edges),
    Ribbons(Edges),
}

impl Shape {
    pub fn make(self, surfaces: Vec<Surface<'_>>) -> Result<Vec<Surface<'_>>, Error> {
        match self {
            Self::Original => Ok(surfaces),
            Self::Unwrapped(edges) => core::unwrap_bare(surfaces, edges),
            Self::Whole(edges) => {
                let settings = Settings {
                    layout: Layout::Compact,
                    edges,
                    previous_layout: None,
                };
                core::unwrap(surfaces, settings)
            }
            Self::Ribbons(edges) => core::ribbons(surfaces, edges),
        }
    }
}

/// A shared conversion, which lasts as long as someone holds it.
///
/// An entry is an engine object whose metadata holds the mesh or the error. The original's `changed`
/// signal can then void it through an engine method, with a connection that ends when the object
/// does and that no reload of this library can leave dangling.
#[derive(Clone)]
pub struct Conversion(Gd<Resource>);

const RESULT: &str = "result";
/// An entry has this metadata until the original changes.
const CURRENT: &str = "current";
/// An entry has this metadata if it is made off the main thread.
const LARGE: &str = "large";

/// The original, whether the shape is ribbons or whole, the `edges` constant, and the crease angle's bits.
type Key = (InstanceId, [bool; 2], i32, u32);

/// Ids hold nothing alive, so the entries of freed conversions are swept when the map has doubled.
struct Registry {
    entries: BTreeMap<Key, InstanceId>,
    sweep_at: usize,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    entries: BTreeMap::new(),
    sweep_at: 0,
});

impl Conversion {
    /// Finds or makes a conversion. A failure is reported when it happens, and then remembered.
    /// `start` does the work, and gives no result if that goes on elsewhere.
    pub fn of(
        mesh: &Gd<Mesh>,
        shape: Shape,
        start: impl FnOnce(InstanceId, PackedMesh) -> Option<Converted>,
    ) -> Self {
        let (ribbons, edges) = match shape {
            Shape::Original => {
                let mut made = Self::empty();
                made.0.set_meta(RESULT, &mesh.to_variant());
                return made;
            }
            Shape::Unwrapped(edges) | Shape::Whole(edges) => (false, edges),
            Shape::Ribbons(edges) => (true, edges),
        };
        let angle = if let Edges::Creases(angle) = edges {
            angle.to_bits()
        } else {
            0
        };
        let kind = [ribbons, matches!(shape, Shape::Whole(_))];
        let key = (mesh.instance_id(), kind, edges_constant(edges), angle);
        let registry = || REGISTRY.lock().unwrap_or_else(PoisonError::into_inner);
        let known = registry()
            .entries
            .get(&key)
            .and_then(|&id| Gd::try_from_instance_id(id).ok());
        let was_edited = known.is_some();
        if let Some(known) = known.map(Self).filter(Self::is_current) {
            return known;
        }

        let made = Self::empty();
        let convert = |packed| start(made.0.instance_id(), packed);
        let result = match prepared(mesh, ribbons, edges).filter(|_| !was_edited) {
            Some(prepared) => Some(Ok(prepared)),
            None => convert::read(mesh).map_or_else(|error| Some(Err(error)), convert),
        };
        match result {
            Some(result) => made.fulfil(result),
            None => made.0.clone().set_meta(LARGE, &true.to_variant()),
        }
        let void = made.0.callable("remove_meta").bind(&[CURRENT.to_variant()]);
        mesh.clone()
            .connect_flags("changed", &void, ConnectFlags::ONE_SHOT);

        let mut registry = registry();
        registry.entries.insert(key, made.0.instance_id());
        if registry.entries.len() > registry.sweep_at {
            registry.entries.retain(|_, id| id.lookup_validity());
            registry.sweep_at = 2 * registry.entries.len();
        }
        made
    }

    fn empty() -> Self {
        let mut holder = Resource::new_gd();
        holder.set_meta(CURRENT, &true.to_variant());
        Self(holder)
    }

    pub fn id(&self) -> InstanceId {
        self.0.instance_id_unchecked()
    }

    pub fn with_id(id: InstanceId) -> Option<Self> {
        Gd::try_from_instance_id(id).ok().map(Self)
    }

    pub fn fulfil(&self, result: Converted) {
        let result = result.inspect_err(|message| godot_error!("WireframeOverlay3D: {message}"));
        let result = result.map_or_else(|message| message.to_variant(), |mesh| mesh.to_variant());
        self.0.clone().set_meta(RESULT, &result);
    }

    /// Takes the original to have changed.
    pub fn void(&self) {
        self.0.clone().remove_meta(CURRENT);
    }

    /// False once the original has changed.
    pub fn is_current(&self) -> bool {
        self.0.has_meta(CURRENT)
    }

    pub fn is_large(&self) -> bool {
        self.0.has_meta(LARGE)
    }

    /// The mesh to draw, or why there is none. `None` while it is being made.
    pub fn result(&self) -> Option<Result<Gd<Mesh>, GString>> {
        let result = self.0.has_meta(RESULT).then(|| self.0.get_meta(RESULT))?;
        Some(result.try_to().map_err(|_| result.stringify()))
    }
}

/// The mesh to draw, if `mesh` was unwrapped beforehand with these edges.
fn prepared(mesh: &Gd<Mesh>, ribbons: bool, edges: Edges) -> Option<Gd<ArrayMesh>> {
    let metadata = UnwrapMetadata::read(mesh).filter(|metadata| metadata.edges == edges)?;
    let mesh = mesh.clone().try_cast::<ArrayMesh>().ok()?;
    // The metadata outlives surfaces that a script or a reimport has replaced.
    let has_code = |surface| {
        let format = Format(mesh.surface_get_format(surface).ord());
        Attribute::CUSTOM
            .into_iter()
            .any(|channel| format.holds_one_float(channel))
    };
    let has_faces = |&surface: &i32| {
        matches!(
            mesh.surface_get_primitive_type(surface),
            PrimitiveType::TRIANGLES | PrimitiveType::TRIANGLE_STRIP
        )
    };
    if !(0..mesh.get_surface_count())
        .filter(has_faces)
        .all(has_code)
    {
        return None;
    }
    let fits = |stored: &Gd<ArrayMesh>| {
        stored.get_surface_count() == mesh.get_surface_count()
            && stored.get_aabb() == mesh.get_aabb()
    };
    if ribbons {
        metadata.ribbons.filter(fits)
    } else {
        Some(mesh)
    }
}
