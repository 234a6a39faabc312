//! One frame that uses every shader which the scene's targets could come to use, and shows nothing
//! of that.

use std::rc::Rc;

use godot::classes::{GeometryInstance3D, GridMap};
use godot::prelude::*;
use keyline_core::outline::ids::OutlineId;
use keyline_core::outline::instances::MIN_BATCH;
use keyline_core::outline::table::Shape;
use keyline_core::scene3d::lens::Footprint;
use rustc_hash::FxHashSet;

use super::roles::Selection;
use super::sight::Sight;
use crate::outline::marks::{self, Claim};
use crate::outline::render::{Cameras, ViewKind};
use crate::outline::stand_ins::{Ids, Role};
use crate::scene3d::nodes::{Grid, Instance, Reader};
use crate::scene3d::piece::{Base, Piece};
use crate::scene3d::tree::at_or_under;

/// Adds a shape that no pixel has for each target, on or off, and a stand-in with no surface for
/// each mesh and shader.
pub fn add(selection: &mut Selection, sight: &Sight, reader: &mut Reader) {
    let outlines = marks::all()
        .into_iter()
        .chain([sight.settings.outline.clone()]);
    let mut has_detail = false;
    let mut pens = FxHashSet::default();
    for outline in outlines.filter(|it| it.view_mask & sight.settings.view_mask != 0) {
        has_detail |= outline.silhouettes.mask.is_some() || outline.ink.pen.crease_angle > 0.0;
        pens.insert(selection.pens.index_of(&Claim::of(outline)));
    }
    let first = selection
        .shapes
        .iter()
        .map(|shape| shape.id.0)
        .max()
        .unwrap_or(0)
        + 1;
    for (id, pen) in (first..OutlineId::SKIP.0).zip(pens) {
        let pixels_per_metre = sight.lens.pixels_per_metre(0.0);
        selection.shapes.push(Shape {
            pixels_per_metre,
            painted: has_detail,
            ..Shape::new(OutlineId(id), pen, 1.0)
        });
    }
    let corner = Footprint {
        min: glam::Vec2::ZERO,
        max: glam::Vec2::ZERO,
        near: 0.0,
        far: 0.0,
    };
    selection.layers[0].coverage.add(&corner);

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
        !programs.is_empty() && seen.insert((piece.base.mesh().map(|mesh| mesh.id), kind, programs))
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
