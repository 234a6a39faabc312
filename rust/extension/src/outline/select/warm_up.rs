//! One frame that uses every shader which the scene's targets could come to use, and shows nothing
//! of that.

use std::rc::Rc;

use godot::classes::{GeometryInstance3D, GridMap};
use godot::prelude::*;
use keyline_core::outline::ids::OutlineId;
use keyline_core::outline::instances::MIN_BATCH;
use keyline_core::outline::table::Shape;
use rustc_hash::FxHashSet;

use super::roles::Selection;
use super::sight::Sight;
use crate::outline::marks::{self, Claim};
use crate::outline::render::{Cameras, ViewKind};
use crate::outline::stand_ins::{Ids, Role};
use crate::scene3d::nodes::{Grid, Instance, Reader};
use crate::scene3d::piece::{Base, Piece};
use crate::scene3d::tree::at_or_under;

/// Adds a stand-in with no surface for each kind of mesh and shader, and notes a shape for each target,
/// on or off.
pub fn add(selection: &mut Selection, sight: &Sight, reader: &mut Reader) {
    let outlines = (marks::all().into_iter()).chain([sight.settings.outline.clone()]);
    let mut has_detail = false;
    let mut pens = FxHashSet::default();
    for outline in outlines.filter(|it| it.view_mask & sight.settings.view_mask != 0) {
        has_detail |= outline.silhouettes.mask.is_some() || outline.ink.pen.crease_angle > 0.0;
        pens.insert(selection.pens.index_of(&Claim::of(outline), false));
    }
    let shape = |(id, pen)| Shape::new(OutlineId(id), pen, 1.0);
    selection.warm_up = Some((1..OutlineId::SKIP.0).zip(pens).map(shape).collect());

    let mut pieces: Vec<Piece> = Vec::new();
    for node in at_or_under::<GeometryInstance3D>(sight.root) {
        pieces.extend(Instance::new(node).sample(reader));
    }
    for node in at_or_under::<GridMap>(sight.root) {
        pieces.extend(Grid::samples(&node, reader));
    }
    let mut seen = FxHashSet::default();
    pieces.retain(|piece| {
        let programs: Vec<_> = piece
            .surfaces
            .iter()
            .map(|shape| Rc::as_ptr(&shape.program))
            .collect();
        let kind = (
            std::mem::discriminant(&piece.base),
            piece.extras.skeleton.is_valid(),
        );
        !programs.is_empty()
            && seen.insert((
                piece.base.mesh().and_then(|mesh| mesh.vertex_formats()),
                kind,
                programs,
            ))
    });

    let ahead = Vector3::FORWARD * (2.0 * sight.lens.scales().x.abs() + 0.01);
    let visible = Cameras::of(0, ViewKind::Visible);
    let mut key = 0;
    for mut piece in pieces {
        piece.transform.origin = sight.camera.transform * ahead;
        piece.extras.cull_margin = 1e4;
        // Any shape takes the detailed shader while it has a mask or text lies over it.
        let detailed = has_detail
            || !matches!(piece.base, Base::Mesh(_))
            || piece.surfaces.iter().any(|it| it.program.paints);
        let detail = visible | Cameras::of(0, ViewKind::Normals);
        for cameras in [Some(visible), detailed.then_some(detail)]
            .into_iter()
            .flatten()
        {
            // Alone, and in a batch.
            let roles = [
                (cameras | Cameras::of(1, ViewKind::Xray), 1),
                (cameras, MIN_BATCH),
            ];
            for (cameras, count) in roles {
                for _ in 0..if matches!(piece.base, Base::Mesh(_)) {
                    count
                } else {
                    1
                } {
                    key += 1;
                    let mut piece = Piece {
                        key: (0, key),
                        ..piece.clone()
                    };
                    piece.extras.cull_margin *= f32::from(count == 1);
                    let ids = piece
                        .surfaces
                        .iter()
                        .map(|_| Ids::One(OutlineId::SKIP))
                        .collect();
                    selection
                        .drawn
                        .push((piece.into(), Role::new(ids, cameras)));
                }
            }
        }
    }
}
