//! Gives each piece its ids, and the cameras that see it.

use glam::{IVec2, Vec2};
use godot::prelude::*;
use keyline_core::outline::coverage::Coverage;
use keyline_core::outline::ids::{IdPool, OutlineId};
use keyline_core::outline::overlap::{self, Item};
use keyline_core::outline::styles::{Shape, Visibility};
use keyline_core::scene3d::lens::{Footprint, Lens, Overlap};
use rustc_hash::FxHashSet;

use super::in_view::Outlined;
use crate::engine::warning::Warning;
use crate::outline::render::{Cameras, ViewKind};
use crate::outline::settings::Split;
use crate::outline::stand_ins::{Ids, Role};
use crate::scene3d::materials::Opacity;
use crate::scene3d::math;
use crate::scene3d::piece::{Base, Piece, PieceKey};

const TOO_MANY: &str = "OutlineCompositor: more than 16,382 silhouettes are on screen, and the rest \
    get no outline. Split fewer targets, or give several the same parent.";

/// An outline's owner, and the piece, instance and surface where it is split by them.
type Silhouette = (i64, PieceKey, u32, u32);

/// What stays in one layer: a merge group, an owner, or one piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Unit {
    Group(u64),
    Owner(i64),
    Piece(PieceKey),
}

/// One of the layers that keep outlined things from hiding each other.
pub struct Layer {
    pub coverage: Coverage,
    /// It has something see-through, which the first layer's view of the scene leaves out.
    pub has_own_view: bool,
}

#[derive(Default)]
pub struct Selection {
    pub drawn: Vec<(Piece, Role)>,
    pub shapes: Vec<Shape>,
    /// There is always a first.
    pub layers: Vec<Layer>,
    /// Text may lie over a line.
    pub has_text: bool,
}

#[derive(Default)]
pub struct Roles {
    ids: IdPool<Silhouette>,
    overflowed: bool,
    too_many: Warning,
}

impl Roles {
    pub fn assign(
        &mut self,
        outlined: Vec<Outlined>,
        occluders: Vec<Piece>,
        lens: &Lens,
        size: IVec2,
    ) -> Selection {
        let items: Vec<_> = outlined.iter().map(overlap_item).collect();
        let homes = overlap::assign(&items, size);
        let mut selection = Selection::default();
        let count = homes.iter().max().unwrap_or(&0) + 1;
        selection.layers.resize_with(count, || Layer {
            coverage: Coverage::new(size),
            has_own_view: false,
        });
        for (item, &home) in items.iter().zip(&homes) {
            selection.layers[home].coverage.add(&item.footprint);
            selection.layers[home].has_own_view |= item.see_through && home > 0;
        }

        let paints = |it: &&Outlined| it.piece.looks.iter().any(|look| look.program.paints);
        let painters: FxHashSet<i64> = outlined.iter().filter(paints).map(|it| it.owner).collect();
        let widest = outlined
            .iter()
            .map(|it| it.outline.style.width)
            .fold(0.0, f32::max);
        selection.drawn.reserve(outlined.len() + occluders.len());
        for (it, home) in outlined.into_iter().zip(homes) {
            let painted = it.outline.mask.is_some() || painters.contains(&it.owner);
            self.add_outlined(it, home, painted, lens, &mut selection);
        }
        selection.add_occluders(occluders, lens, size, widest);

        // Ids that have just come free will serve the rest on the next frame.
        let (freed, overflowed) = (self.ids.end_frame(), std::mem::take(&mut self.overflowed));
        if !(freed && overflowed) {
            self.too_many.raise_if(overflowed, TOO_MANY);
        }
        selection
    }

    fn add_outlined(
        &mut self,
        it: Outlined,
        layer: usize,
        painted: bool,
        lens: &Lens,
        selection: &mut Selection,
    ) {
        let Outlined {
            piece,
            outline,
            owner,
            footprint,
            occludes,
        } = it;
        let centre = piece.transform * piece.bounds.unwrap_or_default().center();
        let shape = Shape {
            group: outline.group,
            painted,
            opacity: piece.opacity,
            drawn_at: piece.drawn_at(lens),
            layer,
            ..Shape::new(
                OutlineId::OCCLUDER,
                outline.style,
                lens.depth(math::vec3(centre)),
            )
        };
        let chosen =
            (outline.instances.as_ref()).filter(|_| matches!(piece.base, Base::MultiMesh(..)));
        let seen = (outline.split != Split::None)
            .then(|| instances_in_view(&piece, lens))
            .flatten();
        let mut id_of = |surface: usize, instance: usize| {
            let unlined = || match occludes {
                true => occluder_id(&piece, surface),
                false => OutlineId::SKIP,
            };
            if chosen.is_some_and(|chosen| !chosen.contains(&(instance as i64))) {
                return unlined();
            }
            // Instances off screen share an id, which serves any that a shader brings into view.
            let is_seen = seen
                .as_ref()
                .is_none_or(|seen| seen.get(instance) == Some(&true));
            let Some(id) = self.ids.id(match outline.split {
                Split::Meshes if is_seen => (owner, piece.key, instance as u32, 0),
                Split::Surfaces if is_seen => (owner, piece.key, instance as u32, surface as u32),
                _ => (owner, (0, 0), 0, 0),
            }) else {
                self.overflowed = true;
                return unlined();
            };
            if selection
                .shapes
                .last()
                .is_none_or(|last| (last.id, last.opacity) != (id, shape.opacity))
            {
                selection.shapes.push(Shape { id, ..shape });
            }
            id
        };
        let count = piece
            .base
            .instances()
            .filter(|_| chosen.is_some() || outline.split != Split::None);
        let ids = (0..piece.looks.len()).map(|surface| match count {
            Some(count) => Ids::Each(
                (0..count)
                    .map(|instance| id_of(surface, instance))
                    .collect(),
            ),
            None => Ids::One(id_of(surface, 0)),
        });
        let ids = ids.collect();
        let details = [
            (
                ViewKind::Xray,
                outline.style.visibility != Visibility::VisibleParts,
            ),
            (ViewKind::Regions, painted),
            (ViewKind::Normals, outline.style.crease_angle > 0.0),
        ];
        let details = details.into_iter().filter(|(_, wanted)| *wanted);
        let home = details.fold(selection.view_of(layer), |all, (kind, _)| {
            all | Cameras::of(layer, kind)
        });
        let cameras = match selection.layers.len() {
            1 => home,
            // The ID texture shows all that the first layer's view can hold.
            _ => home | selection.view_of(0) | selection.views_hidden_by(&footprint),
        };
        let role = Role {
            ids,
            cameras,
            home,
            mask: outline.mask,
        };
        selection.drawn.push((piece, role));
    }
}

impl Selection {
    /// The camera that shows what is seen of a layer's shapes.
    fn view_of(&self, layer: usize) -> Cameras {
        Cameras::of(
            if self.layers[layer].has_own_view {
                layer
            } else {
                0
            },
            ViewKind::Visible,
        )
    }

    fn views_hidden_by(&self, occluder: &Footprint) -> Cameras {
        let layers = 0..self.layers.len();
        let hidden = layers.filter(|&layer| self.layers[layer].coverage.may_be_hidden_by(occluder));
        hidden.fold(Cameras::NONE, |all, layer| all | self.view_of(layer))
    }

    /// Text hides no shape, since each letter would be inked. It goes into the normal views, with
    /// whatever hides it, and the lines leave it out. They reach `widest` pixels from their shapes.
    fn add_occluders(&mut self, pieces: Vec<Piece>, lens: &Lens, size: IVec2, widest: f32) {
        let (texts, solids): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|piece| piece.is_text);
        let mut text = Coverage::new(size);
        for piece in texts {
            let Some(at) = piece.footprint(lens) else {
                continue;
            };
            let reach = Vec2::splat(widest + 1.0);
            let near = Footprint {
                min: at.min - reach,
                max: at.max + reach,
                ..at
            };
            if self.views_hidden_by(&near) != Cameras::NONE {
                self.has_text = true;
                text.add(&at);
                let ids = piece
                    .looks
                    .iter()
                    .map(|_| Ids::One(OutlineId::TEXT))
                    .collect();
                self.drawn
                    .push((piece, Role::new(ids, Cameras::all(ViewKind::Normals))));
            }
        }
        for piece in solids {
            let Some(at) = piece.footprint(lens) else {
                continue;
            };
            let mut cameras = self.views_hidden_by(&at);
            if self.has_text && text.may_be_hidden_by(&at) {
                cameras = cameras | Cameras::all(ViewKind::Normals);
            }
            let ids = || (0..piece.looks.len()).map(|surface| occluder_id(&piece, surface));
            if cameras != Cameras::NONE && ids().any(|id| id == OutlineId::OCCLUDER) {
                let role = Role::new(ids().map(Ids::One).collect(), cameras);
                self.drawn.push((piece, role));
            }
        }
    }
}

fn overlap_item(it: &Outlined) -> Item<Unit> {
    let xray = it.outline.style.visibility != Visibility::VisibleParts;
    Item {
        unit: match it.outline.group {
            Some(group) => Unit::Group(group),
            None if xray || it.outline.split == Split::None => Unit::Owner(it.owner),
            None => Unit::Piece(it.piece.key),
        },
        footprint: it.footprint,
        xray,
        see_through: it.piece.see_through
            || it
                .piece
                .looks
                .iter()
                .any(|look| look.opacity != Opacity::Solid),
    }
}

fn occluder_id(piece: &Piece, surface: usize) -> OutlineId {
    match piece.shows_through(surface) {
        true => OutlineId::SKIP,
        false => OutlineId::OCCLUDER,
    }
}

/// Whether each instance's own bounds are in view, where a piece has instances.
fn instances_in_view(piece: &Piece, lens: &Lens) -> Option<Vec<bool>> {
    let (copies, mesh) = (piece.base.copies()?, piece.base.mesh()?);
    // Billboards turn and plants sway, so the bounds are generous.
    let bounds = mesh.aabb.grow(mesh.aabb.longest_axis_size());
    let view = lens
        .frustum(&Footprint::EVERYWHERE)
        .within(math::affine(piece.transform));
    let is_seen = |place: Transform3D| {
        let bounds = place * bounds;
        view.overlap(math::vec3(bounds.center()), math::vec3(bounds.size) / 2.0) != Overlap::None
    };
    Some(copies.transforms().map(is_seen).collect())
}
