//! Geometry that a game registers by RID.

use godot::classes::Material;
use godot::prelude::*;
use smallvec::smallvec;

use super::{Base, Extras, Piece, Reader};
use crate::outline::target::OutlineTarget3D;

/// Geometry that is drawn without a node.
#[derive(Clone)]
pub struct Loose {
    pub base: Rid,
    pub transform: Transform3D,
    pub material: Option<Gd<Material>>,
    pub target: Option<InstanceId>,
}

impl Loose {
    pub fn target(&self) -> Option<Gd<OutlineTarget3D>> {
        Gd::try_from_instance_id(self.target?).ok()
    }

    pub fn read(&self, handle: i64, reader: &mut Reader) -> Piece {
        Piece {
            // Handles count up from 1, far below any node's instance id.
            key: (handle, 0),
            base: Base::Other(self.base),
            looks: smallvec![reader.looks.of(self.material.as_ref())],
            transform: self.transform,
            bounds: None,
            extras: Extras::default(),
            faded: false,
        }
    }
}
