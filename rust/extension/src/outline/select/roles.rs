//! Gives each piece its ids, and the cameras that see it.

use std::rc::Rc;

use glam::{IVec2, Vec3};
use godot::prelude::*;
use keyline_core::outline::contact::{self, Body};
use keyline_core::outline::coverage::Coverage;
use keyline_core::outline::ids::{IdPool, OutlineId};
use keyline_core::outline::overlap::{self, Item};
use keyline_core::outline::patches::{Rectangle, bounds, clipped};
use keyline_core::outline::pen::{Parts, Pen};
use keyline_core::outline::table::Shape;
use keyline_core::scene3d::lens::{Footprint, Lens, Overlap};
use rustc_hash::FxHashSet;

use super::pens::Pens;
use super::sorter::Outlined;
use crate::engine::warning::Warning;
use crate::outline::render::{Cameras, ViewKind};
use crate::outline::settings::Split;
use crate::outline::stand_ins::{Ids, Role};
use crate::scene3d::materials::Opacity;
use crate::scene3d::math;
use crate::scene3d::piece::{Piece, PieceKey};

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
    /// The layer has something see-through, which the first layer's view of the scene leaves out.
    pub has_own_view: bool,
}

#[derive(Default)]
pub struct Selection {
    pub drawn: Vec<(Rc<Piece>, Role)>,
    pub pens: Pens,
    pub shapes: Vec<Shape>,
    /// There is always a first.
    pub layers: Vec<Layer>,
    /// Where text may lie over a line, or the whole screen if a view of less would not show the same.
    pub text: Option<Rectangle>,
    /// In a warm-up, a shape for each pen that the scene could come to use.
    pub warm_up: Option<Vec<Shape>>,
}

#[derive(Default)]
pub struct Roles {
    ids: IdPool<Silhouette>,
    /// The parts of this frame's silhouettes.
    bodies: Vec<Body>,
    overflowed: bool,
    too_many: Warning,
}

impl Roles {
    pub fn assign(
        &mut self,
        outlined: Vec<Outlined>,
        occluders: Vec<Rc<Piece>>,
        pens: Pens,
        lens: &Lens,
        size: IVec2,
    ) -> Selection {
        let items: Vec<_> = outlined
            .iter()
            .map(|it| overlap_item(it, &pens.list[it.pen]))
            .collect();
        let homes = overlap::assign(&items, size);
        let mut selection = Selection {
            pens,
            ..Selection::default()
        };
        let count = homes.iter().max().unwrap_or(&0) + 1;
        selection.layers.resize_with(count, || Layer {
            coverage: Coverage::new(size),
            has_own_view: false,
        });
        for ((item, it), &home) in items.iter().zip(&outlined).zip(&homes) {
            // An uncut line keeps off what stands in front of it, and not only of its shape.
            let margin = if item.uncut { it.reach } else { 0.0 };
            selection.layers[home]
                .coverage
                .add(&item.footprint.grown(margin));
            selection.layers[home].has_own_view |= item.see_through && home > 0;
        }

        let paints = |it: &&Outlined| it.piece.surfaces.iter().any(|shape| shape.program.paints);
        let painters: FxHashSet<i64> = outlined.iter().filter(paints).map(|it| it.owner).collect();
        let widest = outlined.iter().map(|it| it.reach).fold(0.0, f32::max);
        selection.drawn.reserve(outlined.len() + occluders.len());
        selection.shapes.reserve(outlined.len());
        for (it, home) in outlined.into_iter().zip(homes) {
            let painted = it.claim.silhouettes.mask.is_some() || painters.contains(&it.owner);
            self.add_outlined(it, home, painted, lens, &mut selection);
        }
        let ranks = contact::ranks(&self.bodies, lens);
        self.bodies.clear();
        for shape in &mut selection.shapes {
            shape.contact_rank = ranks.get(shape.id.0 as usize).copied().unwrap_or(0);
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
            claim,
            owner,
            footprint,
            occludes,
            ..
        } = it;
        let (outline, skips_additive) = (&claim.silhouettes, it.skips_additive);
        let pen = &selection.pens.list[it.pen];
        let centre = piece.transform * piece.bounds.unwrap_or_default().center();
        let depth = lens.depth(math::vec3(centre));
        let mut shape = Shape {
            group: outline.group,
            painted,
            opacity: piece.opacity,
            drawn_at: piece.drawn_at(lens),
            is_inked_late: it.is_inked_late,
            is_unfogged: piece.surfaces.iter().all(|it| it.is_unfogged),
            layer,
            ..Shape::new(OutlineId::OCCLUDER, it.pen, depth)
        };
        // Depths and places change with the camera, and so would have the table sent again in each frame.
        if pen.has_effects()
            || pen.has_varying_reach()
            || (pen.style.fade_end > 0.0 && piece.is_sorted())
        {
            shape.pixels_per_metre = lens.pixels_per_metre(footprint.near);
            // Its bounds may move with its bones, or with the cells in view. Those of its mesh do not.
            let rest = piece.base.mesh().map(|mesh| mesh.aabb).unwrap_or_default();
            let anchor = lens.project(math::vec3(piece.transform * rest.center()));
            let size = rest.size * piece.transform.basis.get_scale().abs();
            shape.radius = size.x.max(size.z) / 2.0 * lens.pixels_per_metre(depth);
            shape.anchor = (anchor.unwrap_or(Vec3::Z * depth.max(1.0)), piece.key.0);
        }
        let is_split = matches!(outline.split, Split::Meshes | Split::Surfaces);
        let seen = is_split.then(|| instances_in_view(&piece, lens)).flatten();
        let rest = piece.base.mesh().map(|mesh| mesh.aabb);
        let copies = is_split.then(|| piece.base.copies()).flatten();
        let places: Vec<_> = copies.iter().flat_map(|it| it.transforms()).collect();
        let body_of = |id, surface, instance: usize| {
            let bounds = match places.get(instance).zip(rest) {
                Some((&place, rest)) => piece.transform * place * rest,
                None => piece.transform * piece.bounds.or(rest).unwrap_or_default(),
            };
            Body {
                id,
                pen: it.pen,
                reach: it.reach,
                surface: if outline.split == Split::Surfaces {
                    surface
                } else {
                    0
                },
                min: math::vec3(bounds.position),
                max: math::vec3(bounds.end()),
            }
        };
        // Each piece lists its own shapes, so that the order of the pieces does not matter.
        let mut last = None;
        let mut id_of = |surface: usize, instance: usize| {
            let unlined = || match occludes {
                true => occluder_id(&piece, surface),
                false => OutlineId::SKIP,
            };
            if !piece.draws(instance) {
                return OutlineId::SKIP;
            }
            if skips_additive && piece.surfaces[surface].adds {
                return unlined();
            }
            // Instances off screen share an id, which serves any that a shader brings into view.
            let is_seen = seen
                .as_ref()
                .is_none_or(|seen| seen.get(instance) == Some(&true));
            let Some(id) = self.ids.id(match outline.split {
                Split::Meshes if is_seen => (owner, piece.key, instance as u32, 0),
                Split::Surfaces if is_seen => (owner, piece.key, instance as u32, surface as u32),
                Split::Children => (owner, (claim.child, 0), 0, 0),
                _ => (owner, (0, 0), 0, 0),
            }) else {
                self.overflowed = true;
                return unlined();
            };
            if last.replace(id) != Some(id) {
                selection.shapes.push(Shape { id, ..shape });
                self.bodies
                    .extend(is_seen.then(|| body_of(id, surface, instance)));
            }
            id
        };
        let count = piece
            .base
            .instances()
            .filter(|_| is_split || piece.only.is_some());
        let ids = (0..piece.surfaces.len()).map(|surface| match count {
            Some(count) => Ids::Each(
                (0..count)
                    .map(|instance| id_of(surface, instance))
                    .collect(),
            ),
            None => Ids::One(id_of(surface, 0)),
        });
        let ids = ids.collect();
        let details = [
            (ViewKind::Xray, pen.parts != Parts::Visible),
            (ViewKind::Regions, painted),
            (ViewKind::Normals, pen.crease_angle > 0.0),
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
    fn add_occluders(&mut self, pieces: Vec<Rc<Piece>>, lens: &Lens, size: IVec2, widest: f32) {
        let (texts, solids): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|piece| piece.is_text);
        let mut text = Coverage::new(size);
        let (mut has_text, mut can_crop) = (false, true);
        let is_croppable = |piece: &Piece| piece.surfaces.iter().all(|it| it.can_be_cropped());
        for piece in texts {
            let Some(at) = piece.footprint(lens) else {
                continue;
            };
            if self.views_hidden_by(&at.grown(widest)) != Cameras::NONE {
                has_text = true;
                can_crop &= is_croppable(&piece);
                text.add(&at);
                let ids = piece
                    .surfaces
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
            let may_hide_text = has_text && text.may_be_hidden_by(&at);
            if may_hide_text {
                cameras = cameras | Cameras::all(ViewKind::Normals);
            }
            let ids = || (0..piece.surfaces.len()).map(|surface| occluder_id(&piece, surface));
            if cameras != Cameras::NONE && ids().any(|id| id == OutlineId::OCCLUDER) {
                can_crop &= !may_hide_text || is_croppable(&piece);
                let of_instances = |id| match &piece.only {
                    Some(only) => {
                        let id_of = |&counts| if counts { id } else { OutlineId::SKIP };
                        Ids::Each(only.iter().map(id_of).collect())
                    }
                    None => Ids::One(id),
                };
                let role = Role::new(ids().map(of_instances).collect(), cameras);
                self.drawn.push((piece, role));
            }
        }
        self.text = has_text.then(|| match can_crop {
            true => {
                let reach = IVec2::splat(widest.ceil() as i32);
                let inked = self
                    .layers
                    .iter()
                    .flat_map(|it| it.coverage.rectangles(reach));
                bounds(&clipped(
                    &text.rectangles(IVec2::ONE),
                    bounds(&Vec::from_iter(inked)),
                ))
            }
            false => (IVec2::ZERO, size),
        });
    }
}

fn overlap_item(it: &Outlined, pen: &Pen) -> Item<Unit> {
    let outline = &it.claim.silhouettes;
    let xray = matches!(pen.parts, Parts::All | Parts::Hidden);
    Item {
        unit: match outline.group {
            Some(group) => Unit::Group(group),
            None if xray || outline.split == Split::None => Unit::Owner(it.owner),
            None if outline.split == Split::Children => Unit::Owner(it.claim.child),
            None => Unit::Piece(it.piece.key),
        },
        footprint: it.footprint,
        xray,
        uncut: pen.parts == Parts::Uncut,
        see_through: it.piece.see_through
            || it
                .piece
                .surfaces
                .iter()
                .any(|shape| shape.opacity != Opacity::Solid && !(shape.adds && it.skips_additive)),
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
