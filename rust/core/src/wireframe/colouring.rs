//! Labels vertices so that a shader can tell the corners of every triangle apart.

use super::edges::Hidden;
use crate::mesh::surface::{Level, Triangle, WideTriangle};

const NONE: u32 = u32::MAX;
const UNLABELLED: u8 = u8::MAX;
/// The shader has eight barycentric channels, in two `vec4` varyings.
const COLOURS: u8 = 8;
/// In a stacked label, the bit that hides the edge opposite the corner.
const STACKED_HIDDEN: u8 = 4;

/// A label for each vertex, and the copies that it took.
pub struct Labelling {
    /// The labels of the original vertices and then of the copies.
    pub labels: Vec<u8>,
    /// The original of each copy.
    pub copies: Vec<u32>,
    /// The triangles, renumbered to use the copies. Empty if there are none.
    pub levels: Vec<Vec<WideTriangle>>,
}

/// Labels each corner 0 if the edge opposite it is hidden, and otherwise with a colour from 1 to 8
/// that the triangle's other corners lack. `colours` is the [`first_fit`] of `levels`, and `hidden`
/// is `None` when every edge shows.
pub fn compact(colours: Vec<u8>, levels: &[Level], hidden: Option<&[Vec<Hidden>]>) -> Labelling {
    if hidden.is_none() && !colours.contains(&0) {
        return Labelling {
            labels: colours,
            copies: Vec::new(),
            levels: Vec::new(),
        };
    }
    Variants::new(colours.len()).label(
        levels,
        hidden,
        #[inline(always)]
        |variants, triangle, hidden| {
            let label = |k: usize| colours[triangle[k] as usize] * u8::from(!hidden.opposite(k));
            let mut labels = [label(0), label(1), label(2)];
            if triangle.iter().any(|&vertex| colours[vertex as usize] == 0) {
                labels = variants.with_spare_colours(triangle, hidden, labels);
            }
            labels
        },
    )
}

/// Labels the corners of each triangle with the three stacked corners. See [`stacked_corner`] and
/// [`stacked_colour`].
pub fn stacked(vertex_count: usize, levels: &[Level], hidden: Option<&[Vec<Hidden>]>) -> Labelling {
    const ORDERS: [[u8; 3]; 6] = [
        [0, 1, 2],
        [1, 2, 0],
        [2, 0, 1],
        [0, 2, 1],
        [1, 0, 2],
        [2, 1, 0],
    ];
    Variants::new(vertex_count).label(levels, hidden, |variants, triangle, hidden| {
        let label = |order: [u8; 3]| {
            [0, 1, 2].map(|k| {
                order[k]
                    | if hidden.opposite(k) {
                        STACKED_HIDDEN
                    } else {
                        0
                    }
            })
        };
        let copies = |labels: &[u8; 3]| {
            (0..3)
                .filter(|&k| variants.needs_copy(triangle[k], labels[k]))
                .count()
        };
        // A hidden edge goes on the long side, where a texture for quads leaves out its line.
        let cost = |labels: &[u8; 3]| (!labels.contains(&STACKED_HIDDEN), copies(labels));
        ORDERS
            .into_iter()
            .map(label)
            .min_by_key(cost)
            .unwrap_or_default()
    })
}

/// Which of the three stacked corners a label is on.
pub fn stacked_corner(label: u8) -> usize {
    usize::from(label & !STACKED_HIDDEN)
}

/// The compact label that draws the same wires as a stacked one.
pub fn stacked_colour(label: u8) -> u8 {
    if label & STACKED_HIDDEN == 0 {
        label + 1
    } else {
        0
    }
}

/// Gives each vertex in turn the lowest colour that no earlier neighbour has, or 0 if none is left.
/// This is greedy graph colouring.
///
/// A triangle is listed once, under its middle vertex. When that vertex's turn comes, it avoids the
/// lowest one's colour and forbids both colours to the highest.
pub fn first_fit(vertex_count: usize, levels: &[Level]) -> Vec<u8> {
    struct Entry {
        low: u32,
        high: u32,
        next: u32,
    }
    let mut heads = vec![NONE; vertex_count];
    let mut entries = Vec::with_capacity(levels.iter().map(|level| level.len()).sum());
    for &[a, b, c] in levels.iter().flat_map(|level| level.iter()) {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let middle = a ^ b ^ c ^ low ^ high;
        if low != middle && middle != high {
            let next = std::mem::replace(&mut heads[middle as usize], entries.len() as u32);
            entries.push(Entry { low, high, next });
        }
    }

    // A bit for each colour: those forbidden before a vertex's turn, and its own after.
    let mut bits = vec![0u8; vertex_count];
    for (vertex, &head) in heads.iter().enumerate() {
        let triangles = std::iter::successors(entries.get(head as usize), |entry| {
            entries.get(entry.next as usize)
        });
        let taken = triangles.clone().fold(bits[vertex], |taken, entry| {
            taken | bits[entry.low as usize]
        });
        let own = !taken & taken.wrapping_add(1);
        bits[vertex] = own;
        for entry in triangles {
            bits[entry.high as usize] |= own | bits[entry.low as usize];
        }
    }
    bits.into_iter()
        .map(|own| COLOURS - own.leading_zeros() as u8)
        .collect()
}

/// Each vertex with the chain of its copies, one for every label that it is needed with.
struct Variants {
    labels: Vec<u8>,
    next: Vec<u32>,
    copies: Vec<u32>,
}

impl Variants {
    fn new(vertex_count: usize) -> Self {
        Self {
            labels: vec![UNLABELLED; vertex_count],
            next: vec![NONE; vertex_count],
            copies: Vec::new(),
        }
    }

    fn label(
        mut self,
        levels: &[Level],
        hidden: Option<&[Vec<Hidden>]>,
        choose: impl Fn(&Self, Triangle, Hidden) -> [u8; 3],
    ) -> Labelling {
        let mut renumbered = Vec::new();
        for (level, triangles) in levels.iter().enumerate() {
            let renumber = |(number, &triangle): (usize, &Triangle)| {
                let labels = choose(
                    &self,
                    triangle,
                    hidden.map_or(Hidden::NONE, |all| all[level][number]),
                );
                let mut claim = |k: usize| self.claim(triangle[k], labels[k]).to_le_bytes();
                [claim(0), claim(1), claim(2)]
            };
            renumbered.push(triangles.iter().enumerate().map(renumber).collect());
        }
        if self.copies.is_empty() {
            renumbered.clear();
        }
        for unused in self.labels.iter_mut().filter(|label| **label == UNLABELLED) {
            *unused = 0;
        }
        Labelling {
            labels: self.labels,
            copies: self.copies,
            levels: renumbered,
        }
    }

    /// Colours the corners whose vertices have no colour of their own.
    #[cold]
    fn with_spare_colours(
        &self,
        triangle: Triangle,
        hidden: Hidden,
        mut labels: [u8; 3],
    ) -> [u8; 3] {
        for k in 0..3 {
            if labels[k] == 0 && !hidden.opposite(k) {
                let free = (1..=COLOURS).filter(|colour| !labels.contains(colour));
                labels[k] = free
                    .min_by_key(|&colour| self.needs_copy(triangle[k], colour))
                    .unwrap_or(1);
            }
        }
        labels
    }

    /// The variant of `vertex` that has this label or is free to take it.
    fn find(&self, vertex: u32, label: u8) -> Option<u32> {
        let mut variant = vertex;
        while let Some(&found) = self.labels.get(variant as usize) {
            if found == label || found == UNLABELLED {
                return Some(variant);
            }
            variant = self.next[variant as usize];
        }
        None
    }

    fn needs_copy(&self, vertex: u32, label: u8) -> bool {
        self.find(vertex, label).is_none()
    }

    #[inline(always)]
    fn claim(&mut self, vertex: u32, label: u8) -> u32 {
        if let Some(variant) = self.find(vertex, label) {
            self.labels[variant as usize] = label;
            return variant;
        }
        let copy = self.labels.len() as u32;
        let next = std::mem::replace(&mut self.next[vertex as usize], copy);
        self.next.push(next);
        self.labels.push(label);
        self.copies.push(vertex);
        copy
    }
}
