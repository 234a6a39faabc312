//! Geometry that a game registers by RID.

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::Material;
use godot::prelude::*;
use smallvec::smallvec;

use super::marks::Mark;
use crate::scene3d::nodes::Reader;
use crate::scene3d::piece::{Base, Piece};

/// Geometry that is drawn without a node.
#[derive(Clone)]
pub struct ServerGeometry {
    /// Handles count up from 1, far below any node's instance id.
    pub handle: i64,
    pub base: Rid,
    pub transform: Transform3D,
    pub material: Option<Gd<Material>>,
    pub mark: Option<Arc<Mark>>,
}

impl ServerGeometry {
    pub fn read(&self, reader: &mut Reader) -> Rc<Piece> {
        let shapes = smallvec![reader.materials.shape(self.material.as_ref())];
        Piece::new(
            (self.handle, 0),
            Base::Other(self.base),
            shapes,
            self.transform,
        )
        .into()
    }
}
