//! Finds the triangles that meet along an edge without sharing both its ends, as at a T-junction.
//!
//! [`Adjacency`] takes each such side for a border. Here those sides are divided at every border
//! vertex that lies on them, after which sides that touch have pieces with the same two ends.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::adjacency::Adjacency;
use super::point_tree::PointTree;
use super::weld::Precision;
use super::work;

/// The search gives up past this many vertices on each border side, on average. Only thousands of
/// sides that all overlap come to that, and they would take quadratic time and memory.
const MOST_CUTS_A_SIDE: usize = 16;
/// How many more it allows in all, so that a small mesh is never affected.
const SPARE_CUTS: usize = 1 << 20;

/// A stretch of a side along which the same triangles meet it.
#[derive(Clone, Copy)]
pub struct Piece {
    pub side: usize,
    /// Where it starts and ends, from 0 at the side's start to 1 at its end.
    pub span: [f32; 2],
    /// The side across the piece, if it has exactly two wings.
    pub across: Option<usize>,
    /// True for exactly one of the pieces at each place.
    pub leads: bool,
    /// Whether a triangle here is repeated with the other winding.
    pub doubled: bool,
}

/// The pieces of the sides that another triangle meets in this way, in order of side and span.
#[derive(Default)]
pub struct Junctions {
    pub pieces: Vec<Piece>,
}

/// A piece, before it is known what meets it.
struct Candidate {
    /// Its points, the lower first.
    ends: [u32; 2],
    /// Whether it runs from the higher point to the lower.
    reversed: bool,
    /// How many pieces its side has.
    siblings: usize,
    /// Whether another wing is on it.
    met: bool,
    piece: Piece,
}

impl Junctions {
    pub fn new(mesh: &Adjacency, precision: Precision) -> Self {
        let borders: Vec<usize> = mesh.borders().collect();
        let Some(mut candidates) = divide(mesh, precision, &borders) else {
            return Self::default();
        };
        match_up(mesh, &mut candidates);

        let mut pieces: Vec<Piece> = Vec::new();
        for own in candidates.chunk_by(|a, b| a.piece.side == b.piece.side) {
            if !own.iter().any(|candidate| candidate.met) {
                continue;
            }
            let [from, to, _] = mesh.corners(own[0].piece.side);
            let least = 2.0 * precision.reach([from, to]) / from.distance(to);
            let first = pieces.len();
            for Candidate { piece, met, .. } in own {
                // What is left between two vertices that all but coincide is no border.
                if !met && piece.span[1] - piece.span[0] < least {
                    continue;
                }
                let traits = |piece: &Piece| (piece.across, piece.leads, piece.doubled);
                match pieces[first..].last_mut() {
                    Some(last) if traits(last) == traits(piece) => last.span[1] = piece.span[1],
                    _ => pieces.push(*piece),
                }
            }
        }
        Self { pieces }
    }

    /// A side's pieces. It has none unless it is at a junction.
    pub fn of(&self, side: usize) -> &[Piece] {
        let first = self.pieces.partition_point(|piece| piece.side < side);
        let own = self.pieces[first..]
            .iter()
            .take_while(|piece| piece.side == side);
        &self.pieces[first..first + own.count()]
    }
}

/// The pieces that could have the same ends as another side's, or `None` if there are too many.
fn divide(mesh: &Adjacency, precision: Precision, borders: &[usize]) -> Option<Vec<Candidate>> {
    let ends = |side: usize| {
        let [from, to, _] = mesh.points(side);
        [from, to]
    };
    let mut listed = vec![false; mesh.point_count()];
    let tree = PointTree::new(
        (borders.iter().flat_map(|&side| ends(side)))
            .filter(|&point| !std::mem::replace(&mut listed[point as usize], true))
            .map(|point| (point, mesh.position(point))),
    );

    let most = borders
        .len()
        .saturating_mul(MOST_CUTS_A_SIDE)
        .saturating_add(SPARE_CUTS);
    let total = AtomicUsize::new(0);
    let cuts = work::map(borders.len(), |number| {
        let mut cuts = Vec::new();
        if total.load(Relaxed) <= most {
            let ends = ends(borders[number]);
            let segment = ends.map(|point| mesh.position(point));
            tree.on_segment(segment, precision.reach(segment), |point, along| {
                if !ends.contains(&point) {
                    cuts.push((along, point));
                }
            });
        }
        if !cuts.is_empty() {
            total.fetch_add(cuts.len(), Relaxed);
            cuts.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
        cuts
    });
    if total.into_inner() > most {
        return None;
    }

    let mut is_cut = vec![false; mesh.point_count()];
    for &(_, point) in cuts.iter().flatten() {
        is_cut[point as usize] = true;
    }
    let mut candidates = Vec::new();
    for (&side, cuts) in borders.iter().zip(&cuts) {
        let [from, to] = ends(side);
        if cuts.is_empty() && !is_cut[from as usize] && !is_cut[to as usize] {
            continue;
        }
        let mut start = (0.0, from);
        for &end in cuts.iter().chain(&[(1.0, to)]) {
            candidates.push(Candidate {
                ends: [start.1.min(end.1), start.1.max(end.1)],
                reversed: start.1 > end.1,
                siblings: cuts.len() + 1,
                met: false,
                piece: Piece {
                    side,
                    span: [start.0, end.0],
                    across: None,
                    leads: false,
                    doubled: false,
                },
            });
            start = end;
        }
    }
    Some(candidates)
}

/// Tells each piece about the others that have its ends.
fn match_up(mesh: &Adjacency, candidates: &mut [Candidate]) {
    let wing = |side: usize| {
        let mut points = mesh.points(side);
        points.sort_unstable();
        points
    };
    // The side with the fewest pieces comes first and leads, since it needs the fewest new vertices.
    let mut order: Vec<_> = (candidates.iter().enumerate())
        .map(|(number, own)| (own.ends, own.siblings, wing(own.piece.side), number))
        .collect();
    order.sort_unstable();
    for place in order.chunk_by(|a, b| a.0 == b.0) {
        let wings = || place.chunk_by(|a, b| a.2 == b.2);
        let mut sides = wings().map(|wing| candidates[wing[0].3].piece.side);
        let [near, far, third] = [sides.next(), sides.next(), sides.next()];
        let doubled = wings().any(|wing| {
            let reversed = candidates[wing[0].3].reversed;
            wing.iter()
                .any(|entry| candidates[entry.3].reversed != reversed)
        });
        for &(_, _, wing, number) in place {
            let own = &mut candidates[number];
            let other = if wing == place[0].2 { far } else { near };
            own.met = far.is_some();
            own.piece.across = other.filter(|_| third.is_none());
            own.piece.leads = number == place[0].3;
            own.piece.doubled = doubled;
        }
    }
}
