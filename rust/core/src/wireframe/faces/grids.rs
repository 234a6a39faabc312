//! Recovers regular grids from their connectivity, however they are bent.
//!
//! In a grid each triangle has one diagonal, and four edges that are no diagonals meet at each inner
//! point. Those two rules settle most edges in turn. Where they leave a choice, the best rated edge
//! is tried as a diagonal and, if that breaks a rule, as a side. That is the search of Davis, Logemann
//! and Loveland, "A Machine Program for Theorem-Proving", 1962.
//! A patch is paired only if the whole of it keeps both rules.

use super::shapes::{Doubt, Ratings};
use super::sides_beside;
use crate::mesh::adjacency::Adjacency;
use crate::mesh::work;

/// The most triangles around a point of a grid. Those around a busier one, a pole, are left out.
const MOST_AROUND: u8 = 8;
/// The search gives up after settling this many edges for each side of a patch, and that many more.
const PATIENCE: usize = 8;
const LEAST_PATIENCE: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Open,
    Diagonal,
    Border,
}

/// What is left to settle at a point that is inside a patch.
#[derive(Clone, Copy, Default)]
struct Point {
    is_inner: bool,
    /// How many more of its edges must be diagonals, and how many must not.
    diagonals: i8,
    borders: i8,
    /// A side that starts here.
    side: u32,
}

struct Search<'a> {
    mesh: &'a Adjacency<'a>,
    states: Vec<State>,
    points: Vec<Point>,
    /// A side of each edge that was settled, in order.
    trail: Vec<u32>,
    steps: usize,
}

/// Marks both sides of each diagonal of each grid in `inner`.
pub fn pair(mesh: &Adjacency, ratings: &Ratings, inner: &mut [bool]) {
    let mut search = Search::new(mesh, ratings);
    let mut seen = vec![false; mesh.triangles.len()];
    let mut patch = Vec::new();
    for seed in 0..mesh.triangles.len() {
        if std::mem::replace(&mut seen[seed], true) {
            continue;
        }
        patch.clear();
        patch.push(3 * seed as u32);
        let mut visited = 0;
        while let Some(&first) = patch.get(visited) {
            visited += 1;
            let open = search.open_beside(first as usize);
            for twin in open.filter_map(|side| mesh.twin(side)) {
                if !std::mem::replace(&mut seen[twin / 3], true) {
                    patch.push((twin - twin % 3) as u32);
                }
            }
        }
        if search.solve(&patch, ratings) {
            for side in sides_of(&patch) {
                inner[side] = search.states[side] == State::Diagonal;
            }
        }
    }
}

fn sides_of(patch: &[u32]) -> impl Iterator<Item = usize> + Clone {
    patch.iter().flat_map(|&first| sides_beside(first as usize))
}

impl<'a> Search<'a> {
    fn new(mesh: &'a Adjacency<'a>, ratings: &Ratings) -> Self {
        let drawn = || (0..mesh.side_count()).filter(|&side| !mesh.is_collapsed(side));
        let mut around = vec![0u8; mesh.point_count()];
        for side in drawn() {
            let count = &mut around[mesh.points(side)[0] as usize];
            *count = count.saturating_add(1);
        }
        let is_at_a_pole = |side: usize| {
            (mesh.triangles[side / 3].iter()).any(|&point| around[point as usize] > MOST_AROUND)
        };
        let states = work::map(mesh.side_count(), |side| {
            let is_open = ratings.0[side].doubt != Doubt::Impossible
                && !is_at_a_pole(side)
                && mesh.twin(side).is_some_and(|twin| {
                    // A walk around a point needs its triangles wound alike.
                    !is_at_a_pole(twin) && mesh.points(side)[0] == mesh.points(twin)[1]
                });
            if is_open { State::Open } else { State::Border }
        });
        let point = |&count: &u8| Point {
            is_inner: count > 0,
            diagonals: count.min(MOST_AROUND) as i8 - 4,
            borders: 4,
            side: 0,
        };
        let mut points: Vec<Point> = around.iter().map(point).collect();
        for side in drawn() {
            let [from, to, _] = mesh.points(side);
            points[from as usize].side = side as u32;
            if states[side] == State::Border {
                points[from as usize].is_inner = false;
                points[to as usize].is_inner = false;
            }
        }
        Self {
            mesh,
            states,
            points,
            trail: Vec::new(),
            steps: 0,
        }
    }

    fn open_beside(&self, side: usize) -> impl Iterator<Item = usize> {
        sides_beside(side).filter(|&side| self.states[side] == State::Open)
    }

    /// Settles every edge of a patch, which is given as the first side of each triangle.
    fn solve(&mut self, patch: &[u32], ratings: &Ratings) -> bool {
        if !patch.len().is_multiple_of(2) {
            return false;
        }
        let mesh = self.mesh;
        let starts = sides_of(patch).map(|side| mesh.points(side)[0]);
        // A strip has no inner point, and may as well end in triangles.
        if !(starts.clone()).any(|point| self.points[point as usize].is_inner) {
            return false;
        }
        self.trail.clear();
        self.steps = 0;
        let is_consistent = patch
            .iter()
            .all(|&first| self.check_triangle(first as usize))
            && starts.into_iter().all(|point| self.check_point(point))
            && self.follow(0);
        if !is_consistent {
            return false;
        }
        let mut choices: Vec<u32> = sides_of(patch)
            .filter(|&side| self.states[side] == State::Open)
            .map(|side| side as u32)
            .collect();
        choices.sort_unstable_by_key(|&side| (ratings.0[side as usize], side));
        self.choose(&choices, PATIENCE * 3 * patch.len() + LEAST_PATIENCE)
    }

    /// Makes each of these edges that is still open a diagonal. Where that breaks a rule, the
    /// latest such guess is undone, and its edge becomes a side.
    fn choose(&mut self, choices: &[u32], most_steps: usize) -> bool {
        let mut guesses = Vec::new();
        let mut next = 0;
        while let Some(&side) = choices.get(next) {
            if self.states[side as usize] == State::Open {
                let mut start = self.trail.len();
                guesses.push((next, start));
                self.settle(side as usize, State::Diagonal);
                while !self.follow(start) {
                    let Some(guess) = guesses.pop().filter(|_| self.steps <= most_steps) else {
                        return false;
                    };
                    (next, start) = guess;
                    for side in self.trail.split_off(start) {
                        self.count(side as usize, 1);
                        self.set(side as usize, State::Open);
                    }
                    self.settle(choices[next] as usize, State::Border);
                }
            }
            next += 1;
        }
        true
    }

    /// Checks the triangles and ends of each settled edge from `next` on, which may settle more.
    fn follow(&mut self, mut next: usize) -> bool {
        while let Some(&side) = self.trail.get(next) {
            next += 1;
            let side = side as usize;
            let [from, to, _] = self.mesh.points(side);
            let holds = self.check_triangle(side)
                && (self.mesh.twin(side)).is_some_and(|twin| self.check_triangle(twin))
                && self.check_point(from)
                && self.check_point(to);
            if !holds {
                return false;
            }
        }
        true
    }

    fn check_triangle(&mut self, side: usize) -> bool {
        let own = &self.states[sides_beside(side)];
        let count = |state| own.iter().filter(|&&each| each == state).count();
        let rest = match (count(State::Diagonal), count(State::Open)) {
            (1, 0) | (0, 2..) => return true,
            (1, _) => State::Border,
            (0, 1) => State::Diagonal,
            _ => return false,
        };
        sides_beside(side).for_each(|side| self.settle(side, rest));
        true
    }

    fn check_point(&mut self, number: u32) -> bool {
        let point = self.points[number as usize];
        let rest = match (point.diagonals, point.borders) {
            _ if !point.is_inner => return true,
            (0, 0) | (1.., 1..) => return true,
            (0, 1..) => State::Border,
            (1.., 0) => State::Diagonal,
            _ => return false,
        };
        let mut side = point.side as usize;
        for _ in 0..MOST_AROUND {
            self.settle(side, rest);
            // The side after the twin, in its triangle, starts at the same point.
            side = (self.mesh.twin(side)).map_or(side, |twin| twin - twin % 3 + (twin + 1) % 3);
            if side == point.side as usize {
                break;
            }
        }
        true
    }

    #[inline]
    fn settle(&mut self, side: usize, state: State) {
        if self.states[side] == State::Open {
            self.set(side, state);
            self.count(side, -1);
            self.trail.push(side as u32);
            self.steps += 1;
        }
    }

    fn set(&mut self, side: usize, state: State) {
        self.states[side] = state;
        if let Some(twin) = self.mesh.twin(side) {
            self.states[twin] = state;
        }
    }

    fn count(&mut self, side: usize, change: i8) {
        for &end in &self.mesh.points(side)[..2] {
            let point = &mut self.points[end as usize];
            match self.states[side] {
                State::Diagonal => point.diagonals += change,
                _ => point.borders += change,
            }
        }
    }
}
