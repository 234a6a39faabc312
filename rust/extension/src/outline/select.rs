//! Chooses what the ID views draw this frame, and with which ids.

use std::collections::BTreeMap;

use godot::prelude::*;
use keyline_core::outline::ids::{IdPool, OutlineId};
use keyline_core::outline::screen::{Coverage, Lens};
use keyline_core::outline::styles::{Shape, Visibility};
use rustc_hash::FxHashSet;

use super::math;
use super::proxies::{Ids, Proxies, Role};
use super::render::{Layers, Optics};
use super::scene::{Geometry, Loose, Piece, PieceKey, Reader, Scene};
use super::settings::{Outline, Settings, Split};
use crate::engine::warning::Warning;

/// Each node's seldom-changing state is read again once in this many frames.
const REVIEW_PERIOD: usize = 32;

const TOO_MANY: &str = "OutlineCompositor: more than 16,382 silhouettes are on screen, and the rest \
    get no outline. Split fewer targets, or give several the same parent.";

/// An outline's owner, and the piece, instance and surface where it is split by them.
type Silhouette = (InstanceId, PieceKey, usize, usize);

/// What the line passes need to know of a frame.
pub struct Selection {
    pub shapes: Vec<Shape>,
    pub coverage: Coverage,
}

pub struct Selector {
    reader: Reader,
    ids: IdPool<Silhouette>,
    frame: usize,
    too_many: Warning,
}

impl Selector {
    pub fn new() -> Self {
        Self {
            reader: Reader::new(),
            ids: IdPool::default(),
            frame: 0,
            too_many: Warning::default(),
        }
    }

    /// Describes the frame to `proxies`.
    pub fn select(
        &mut self,
        scene: &mut Scene,
        loose: &BTreeMap<i64, Loose>,
        settings: &Settings,
        optics: &Optics,
        proxies: &mut Proxies,
    ) -> Selection {
        self.frame += 1;
        self.reader.looks.alpha_threshold = settings.alpha_threshold;
        let (lens, eye, world) = (
            optics.lens(),
            optics.transform.origin,
            scene.world().clone(),
        );
        let colored = settings
            .two_viewports
            .map_or(u32::MAX, |_| settings.color_layers);
        let occluding = optics.layers & colored & settings.occluder_layers;

        let mut coverage = Coverage::new(optics.size);
        let mut outlined = Vec::new();
        let mut show = |piece: Piece, outline: &Outline| {
            if let Some(footprint) = piece.footprint(&lens) {
                coverage.add(&footprint);
                outlined.push((piece, outline.clone()));
            }
        };
        let mut occluders = Vec::new();
        let mut pieces = Vec::new();
        for (index, (id, entry)) in scene.entries.iter_mut().enumerate() {
            let geometry = &mut entry.geometry;
            if (index + self.frame).is_multiple_of(REVIEW_PERIOD) {
                geometry.review(&world);
            }
            let layers = geometry.layers();
            if layers & optics.layers == 0 {
                continue;
            }
            let outline = (entry
                .targets
                .iter()
                .find_map(|target| target.bind().outline()))
            .or_else(|| {
                (layers & settings.outline_layers != 0).then(|| Outline::of_layer(*id, settings))
            });
            let Some(outline) = outline else {
                occluders.extend((layers & occluding != 0).then_some(geometry));
                continue;
            };
            if let Some(transform) = geometry.transform(eye) {
                geometry.read(transform, &mut self.reader, &mut pieces);
            }
            for mut piece in pieces.drain(..) {
                piece.faded |= layers & occluding == 0;
                show(piece, &outline);
            }
        }
        for (handle, loose) in loose {
            let piece = loose.read(*handle, &mut self.reader);
            match loose.target().and_then(|target| target.bind().outline()) {
                Some(outline) => show(piece, &outline),
                None => pieces.push(piece),
            }
        }

        if !outlined.is_empty() {
            self.read_occluders(occluders, &coverage, &lens, eye, &mut pieces);
            draw_occluders(pieces, &coverage, &lens, proxies);
        }
        let (shapes, overflowed) = self.draw_outlined(outlined, &lens, proxies);
        proxies.flush(&lens);
        self.reader.end_frame();
        // Ids that have just come free will serve the rest on the next frame.
        let freed = self.ids.end_frame();
        if !(freed && overflowed) {
            self.too_many.raise_if(overflowed, TOO_MANY);
        }
        Selection { shapes, coverage }
    }

    fn read_occluders(
        &mut self,
        occluders: Vec<&mut Geometry>,
        coverage: &Coverage,
        lens: &Lens,
        eye: Vector3,
        pieces: &mut Vec<Piece>,
    ) {
        for geometry in occluders {
            let Some(transform) = geometry.transform(eye) else {
                continue;
            };
            let may_hide = geometry.quick_bounds().is_none_or(|bounds| {
                math::footprint(lens, transform, bounds)
                    .is_some_and(|at| coverage.may_be_hidden_by(&at))
            });
            if may_hide {
                geometry.read(transform, &mut self.reader, pieces);
            }
        }
    }

    /// Returns the silhouettes, and whether the ids ran out.
    fn draw_outlined(
        &mut self,
        outlined: Vec<(Piece, Outline)>,
        lens: &Lens,
        proxies: &mut Proxies,
    ) -> (Vec<Shape>, bool) {
        let paints = |piece: &Piece| piece.looks.iter().any(|look| look.program.paints);
        let painters: FxHashSet<InstanceId> = (outlined.iter())
            .filter_map(|(piece, outline)| paints(piece).then_some(outline.owner))
            .collect();
        let (mut shapes, mut overflowed) = (Vec::<Shape>::new(), false);
        for (piece, outline) in outlined {
            let painted = outline.mask.is_some() || painters.contains(&outline.owner);
            let centre = piece.transform * piece.bounds.unwrap_or_default().center();
            let depth = lens.depth(math::vec3(centre));
            let count = piece.instances();
            let chosen = outline.instances.as_ref().filter(|_| piece.is_multimesh());
            let mut id_of = |surface, instance| {
                let unlined = occluder_id(&piece, surface);
                if chosen.is_some_and(|chosen| !chosen.contains(&instance)) {
                    return unlined;
                }
                let Some(id) = self.ids.id(match outline.split {
                    Split::None => (outline.owner, (0, 0), 0, 0),
                    Split::Meshes => (outline.owner, piece.key, instance, 0),
                    Split::Surfaces => (outline.owner, piece.key, instance, surface),
                }) else {
                    overflowed = true;
                    return unlined;
                };
                if shapes.last().is_none_or(|last| last.id != id) {
                    let (style, group) = (outline.style, outline.group);
                    shapes.push(Shape {
                        id,
                        style,
                        group,
                        painted,
                        depth,
                    });
                }
                id
            };
            let ids = (0..piece.looks.len()).map(|surface| match count {
                Some(count) if chosen.is_some() || outline.split != Split::None => Ids::Each(
                    (0..count)
                        .map(|instance| id_of(surface, instance))
                        .collect(),
                ),
                _ => Ids::One(id_of(surface, 0)),
            });
            let ids = ids.collect();
            let mut layers = Layers::VISIBLE;
            layers.set(
                Layers::XRAY,
                outline.style.visibility != Visibility::VisibleParts,
            );
            layers.set(Layers::REGIONS, painted);
            layers.set(Layers::NORMALS, outline.style.crease_angle > 0.0);
            proxies.draw(
                piece,
                Role {
                    ids,
                    layers,
                    mask: outline.mask,
                },
            );
        }
        (shapes, overflowed)
    }
}

fn occluder_id(piece: &Piece, surface: usize) -> OutlineId {
    match piece.looks[surface].occludes && !piece.faded {
        true => OutlineId::OCCLUDER,
        false => OutlineId::SKIP,
    }
}

fn draw_occluders(pieces: Vec<Piece>, coverage: &Coverage, lens: &Lens, proxies: &mut Proxies) {
    for piece in pieces {
        let ids = || (0..piece.looks.len()).map(|surface| occluder_id(&piece, surface));
        if ids().any(|id| id == OutlineId::OCCLUDER)
            && piece
                .footprint(lens)
                .is_some_and(|at| coverage.may_be_hidden_by(&at))
        {
            let ids = ids().map(Ids::One).collect();
            proxies.draw(
                piece,
                Role {
                    ids,
                    layers: Layers::VISIBLE,
                    mask: None,
                },
            );
        }
    }
}
