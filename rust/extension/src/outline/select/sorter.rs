//! Sorts the pieces that targets claim into those with a line and those that only hide lines.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use keyline_core::outline::table::limits;
use keyline_core::scene3d::lens::Footprint;
use smallvec::SmallVec;

use super::pens::Pens;
use super::sight::Sight;
use crate::outline::marks::{Candidate, Claim, Claims, claim_of};
use crate::scene3d::materials::Extent;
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
    /// The piece is on an occluding layer, so its surfaces that are not outlined hide lines.
    pub occludes: bool,
    pub skips_additive: bool,
    /// In the scene, its ink is drawn after the blended surfaces.
    pub is_inked_late: bool,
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

    /// Gives each cell or instance to the first target that claims it. Each such part is a piece of its own.
    pub fn share_out(&mut self, piece: Rc<Piece>, claims: &Claims, layers: u32) {
        let mut rest = piece.clone();
        if let Some((candidates, count)) = claims.picking.as_ref().zip(piece.base.instances()) {
            let mut is_left = vec![true; count];
            for (pickers, instances) in picked(&piece, candidates) {
                let counts =
                    |(index, it): &(usize, &Candidate)| pickers.contains(index) || !it.picks;
                let claim = claim_of(candidates.iter().enumerate().filter(counts).map(|it| it.1));
                let is_picker = |it: &Rc<Claim>| it.silhouettes.picks() || it.under.is_some();
                if let Some(claim) = claim.filter(is_picker) {
                    instances
                        .iter()
                        .for_each(|&instance| is_left[instance] = false);
                    let targets = pickers
                        .iter()
                        .map(|&it| candidates[it].outline.silhouettes.target);
                    self.add(
                        piece.part(&instances, Vec::from_iter(targets)).into(),
                        &claim,
                        layers,
                    );
                }
            }
            match (is_left.contains(&true), is_left.contains(&false)) {
                (false, _) => return,
                (_, true) => Rc::make_mut(&mut rest).only = Some(is_left.into()),
                _ => {}
            }
        }
        drop(piece);
        match &claims.whole {
            Some(claim) => self.add(rest, claim, layers),
            None => self
                .unlined
                .extend((layers & self.occluding != 0).then_some(rest)),
        }
    }

    pub fn add(&mut self, piece: Rc<Piece>, claim: &Rc<Claim>, layers: u32) {
        let (outline, lens) = (&claim.silhouettes, &self.sight.lens);
        let Some(footprint) = piece.footprint(lens).map(|it| it.grown(self.sight.slack)) else {
            return (self.unlined).extend((piece.extent() == Extent::Screen).then_some(piece));
        };
        let (pen, occludes) = (
            self.pens.index_of(claim, piece.is_blended()),
            layers & self.occluding != 0,
        );
        let Pens { list, .. } = &self.pens;
        let fade_end = list[pen].style.fade_end;
        let has_faded = fade_end > 0.0 && footprint.near > fade_end;
        if !list[pen].style.shows()
            || (has_faded && list[pen].under.is_none() && !list[pen].style.has_flash())
        {
            return self.unlined.extend(occludes.then_some(piece));
        }
        let scale = match list[pen].has_varying_reach() {
            true => lens.pixels_per_metre(footprint.near),
            false => 1.0,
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
            skips_additive: outline.skips_additive,
            is_inked_late: false,
        });
    }
}

/// The instances of a piece that some of `candidates` pick, by the indices of all who do.
fn picked(piece: &Piece, candidates: &[Candidate]) -> BTreeMap<SmallVec<[usize; 4]>, Vec<usize>> {
    let count = piece.base.instances().unwrap_or(0);
    let mut pickers = BTreeMap::<usize, SmallVec<_>>::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let mut pick = |instance| pickers.entry(instance).or_default().push(index);
        let chosen = &candidate.outline.silhouettes;
        match (&piece.base, &chosen.cells, &chosen.instances) {
            (Base::Cells(.., cells), Some(chosen), _) => {
                let is_chosen = |&at: &usize| chosen.contains(&cells[at].position.to_array());
                (0..cells.len()).filter(is_chosen).for_each(pick);
            }
            (Base::MultiMesh(..), _, Some(chosen)) => {
                (chosen.range(0..count as i64)).for_each(|&instance| pick(instance as usize));
            }
            _ => {}
        }
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (instance, pickers) in pickers {
        groups.entry(pickers).or_default().push(instance);
    }
    groups
}
