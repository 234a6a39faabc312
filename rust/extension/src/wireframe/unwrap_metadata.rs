//! The metadata in which an unwrapped mesh records how it was made. It is saved with the mesh.

use godot::classes::{ArrayMesh, Mesh};
use godot::prelude::*;
use keyline_core::wireframe::{Edges, Layout};

/// The underscore keeps it out of the inspector.
const KEY: &str = "_keyline_wireframe";

pub struct UnwrapMetadata {
    pub layout: Layout,
    pub edges: Edges,
    /// The mesh's ribbons, if they were built ahead of time.
    pub ribbons: Option<Gd<ArrayMesh>>,
}

impl UnwrapMetadata {
    pub fn read(mesh: &Gd<Mesh>) -> Option<Self> {
        let fields: VarDictionary = mesh
            .has_meta(KEY)
            .then(|| mesh.get_meta(KEY))?
            .try_to()
            .ok()?;
        let angle = fields.get_or_nil("crease_angle").try_to().unwrap_or(0.0);
        Some(Self {
            layout: Layout::from_constant(fields.get("layout")?.try_to().ok()?)?,
            edges: edges_from_constant(fields.get("edges")?.try_to().ok()?, angle),
            ribbons: fields.get_or_nil("ribbons").try_to().ok(),
        })
    }

    pub fn write(&self, mesh: &mut Gd<ArrayMesh>) {
        let mut fields = VarDictionary::new();
        fields.set("layout", self.layout as i32);
        fields.set("edges", edges_constant(self.edges));
        if let Edges::Creases(angle) = self.edges {
            fields.set("crease_angle", angle);
        }
        if let Some(ribbons) = &self.ribbons {
            fields.set("ribbons", ribbons);
        }
        mesh.set_meta(KEY, &fields.to_variant());
    }
}

/// The value of the public `EDGES_` constant, which is also what is saved.
pub const fn edges_constant(edges: Edges) -> i32 {
    match edges {
        Edges::All => 0,
        Edges::Quads => 1,
        Edges::Creases(_) => 2,
    }
}

pub fn edges_from_constant(constant: i32, crease_angle: f32) -> Edges {
    let others = [Edges::Quads, Edges::Creases(crease_angle)];
    let found = others
        .into_iter()
        .find(|edges| edges_constant(*edges) == constant);
    found.unwrap_or(Edges::All)
}
