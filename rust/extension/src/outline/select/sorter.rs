//! Sorts the pieces that targets claim into those with a line and those that only hide lines.

use std::rc::Rc;

use godot::prelude::*;
use keyline_core::outline::table::limits;
use keyline_core::scene3d::lens::Footprint;

use super::pens::Pens;
use super::sight::Sight;
use crate::outline::marks::Claim;
use crate::scene3d::piece::{Base, Piece};

pub struct Outlined {
    pub piece: Rc<Piece>,
    pub claim: Rc<Claim>,
    pub pen: usize,
    /// How many pixels its ink may reach beyond its footprint.
    pub reach: f32,
    /// The target, or the node itself where a render layer outlines it.
    pub owner: i64,
    pub footprint: Footprint,
    /// It is on an occluding layer, so its instances that are not outlined hide lines.
    pub occludes: bool,
}

pub struct Sorter<'a> {
    sight: &'a Sight<'a>,
    occluding: u32,
    pens: &'a mut Pens,
    pub outlined: Vec<Outlined>,
    pub unlined: Vec<Rc<Piece>>,
    /// The last pen, the pixels to a metre, and how far that reaches.
    reach: (usize, f32, f32),
}

impl<'a> Sorter<'a> {
    pub fn new(sight: &'a Sight<'a>, pens: &'a mut Pens) -> Self {
        Self {
            sight,
            occluding: sight.occluding_layers(),
            pens,
            outlined: Vec::new(),
            unlined: Vec::new(),
            reach: (usize::MAX, 0.0, 0.0),
        }
    }

    pub fn add(&mut self, piece: Rc<Piece>, claim: &Rc<Claim>, layers: u32) {
        let (outline, lens) = (&claim.silhouettes, &self.sight.lens);
        let Some(footprint) = piece.footprint(lens) else {
            return;
        };
        let (pen, occludes) = (self.pens.index_of(claim), layers & self.occluding != 0);
        let Pens { list, .. } = &self.pens;
        let fade_end = list[pen].style.fade_end;
        let has_faded = fade_end > 0.0 && footprint.near > fade_end;
        let has_no_cell = match (&piece.base, &outline.cells) {
            (Base::Cells(.., cells), Some(chosen)) => !cells
                .iter()
                .any(|it| chosen.contains(&it.position.to_array())),
            _ => false,
        };
        if has_no_cell
            || !list[pen].style.shows()
            || (has_faded && list[pen].under.is_none() && !list[pen].style.has_flash())
            || (outline.skips_additive && piece.surfaces.iter().all(|shape| shape.adds))
        {
            return self.unlined.extend(occludes.then_some(piece));
        }
        let is_even = list[pen].unit().is_some() && list[pen].under.is_none();
        let scale = if is_even {
            1.0
        } else {
            lens.pixels_per_metre(footprint.near)
        };
        if (self.reach.0, self.reach.1) != (pen, scale) {
            self.reach = (pen, scale, limits(list, pen, scale)[0] + 1.0);
        }
        self.outlined.push(Outlined {
            owner: outline.target.map_or(piece.key.0, InstanceId::to_i64),
            claim: claim.clone(),
            pen,
            reach: self.reach.2,
            piece,
            footprint,
            occludes,
        });
    }
}
