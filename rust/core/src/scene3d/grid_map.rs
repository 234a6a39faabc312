//! Finds the cells of a GridMap that are in view.
//!
//! A GridMap reports no edits and has no search. It can be asked for one cell, or for a list of
//! all. So each frame takes the cheaper way: it asks for every place in view, or reads a list that
//! is shorter than that. Either way the cost is bounded by what the view can hold.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::lens::{Frustum, Overlap};

/// Asking for a cell costs as much as this many entries of the list.
const ASKING_COST: usize = 3;
/// Up to this many places are asked for without knowing where the map lies.
const FEW_PLACES: usize = 4096;
/// A wide view asks only this far around the known cells.
const MARGIN: i32 = 2;
/// A GridMap's reader finds cells beyond that from the list, of which it may read this many entries a frame on
/// average.
const ENTRIES_A_FRAME: usize = 2048;

/// A filled cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub position: IVec3,
    pub item: i32,
    /// An index into Godot's 24 orthogonal bases.
    pub orientation: i32,
}

/// Cells of one item in one octant, which the GridMap draws together. A mesh's level of detail is
/// chosen for the whole batch, so any other grouping would give other silhouettes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// The octant and the item.
    pub key: u64,
    /// Never empty.
    pub cells: Rc<[Cell]>,
}

/// How a GridMap divides its cells into octants: the cells along an octant's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Octants(i32);

impl Octants {
    fn new(source: &impl Source) -> Self {
        Self(source.octant_size().max(1))
    }

    fn of(self, position: IVec3) -> IVec3 {
        position.div_euclid(IVec3::splat(self.0))
    }

    fn block(self, octant: IVec3) -> Block {
        Block {
            min: octant * self.0,
            max: (octant + 1) * self.0 - 1,
        }
    }

    fn batches(self, cells: impl IntoIterator<Item = Cell>) -> Vec<Batch> {
        let mut groups = FxHashMap::<u64, Vec<Cell>>::default();
        for cell in cells {
            let parts = self.of(cell.position).extend(cell.item).to_array();
            let key = (parts.iter()).fold(0, |key, &part| key << 16 | u64::from(part as u16));
            groups.entry(key).or_default().push(cell);
        }
        let batch = |(key, cells): (u64, Vec<Cell>)| Batch {
            key,
            cells: cells.into(),
        };
        groups.into_iter().map(batch).collect()
    }
}

/// The engine's GridMap.
pub trait Source {
    fn octant_size(&self) -> i32;
    fn cell(&self, position: IVec3) -> Option<Cell>;
    /// Every cell, as the GridMap saves them.
    fn list(&self) -> Vec<i32>;
    /// Whether an item's shape depends on the other cells of its batch, as its level of detail does.
    fn needs_whole_batch(&self, item: i32) -> bool;
    /// A number that stays the same for as long as no cell is filled.
    fn version(&self) -> u64;
}

/// The places from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Block {
    min: IVec3,
    max: IVec3,
}

impl Block {
    const ALL: Self = Self {
        min: IVec3::splat(i16::MIN as i32),
        max: IVec3::splat(i16::MAX as i32),
    };
    const EMPTY: Self = Self {
        min: Self::ALL.max,
        max: Self::ALL.min,
    };

    fn around<'a>(self, cells: impl IntoIterator<Item = &'a Cell>) -> Self {
        cells.into_iter().fold(self, |block, cell| Self {
            min: block.min.min(cell.position),
            max: block.max.max(cell.position),
        })
    }

    fn count(self) -> usize {
        let size = (self.max - self.min + 1).max(IVec3::ZERO).as_u64vec3();
        size.element_product().try_into().unwrap_or(usize::MAX)
    }

    fn overlap(self, views: &[Frustum]) -> Overlap {
        let [centre, half] =
            [self.max + self.min, self.max - self.min].map(|it| it.as_vec3() / 2.0);
        let each = views.iter().map(|view| view.overlap(centre, half));
        each.max().unwrap_or(Overlap::None)
    }

    /// Blocks that hold each of its places in `views` once, or `None` if those are over `limit`.
    fn cover(self, views: &[Frustum], mut limit: usize) -> Option<Vec<Self>> {
        let (mut pending, mut found) = (vec![self], Vec::new());
        // Halving a block that only comes close to a view yields no place, and is work all the same.
        let mut halvings = limit + 1024;
        while let Some(block) = pending.pop() {
            match block.overlap(views) {
                Overlap::None => {}
                Overlap::Part if block.count() > 8 => {
                    halvings = halvings.checked_sub(1)?;
                    let axis = (block.max - block.min).max_position();
                    let (mut low, mut high) = (block, block);
                    low.max[axis] = (block.min[axis] + block.max[axis]) >> 1;
                    high.min[axis] = low.max[axis] + 1;
                    pending.extend([low, high]);
                }
                _ => {
                    limit = limit.checked_sub(block.count())?;
                    found.push(block);
                }
            }
        }
        Some(found)
    }

    fn ask(self, source: &impl Source) -> impl Iterator<Item = Cell> {
        let along = move |axis: usize| self.min[axis]..=self.max[axis];
        let rows = along(2).flat_map(move |z| along(1).map(move |y| (y, z)));
        rows.flat_map(move |(y, z)| along(0).filter_map(move |x| source.cell(IVec3::new(x, y, z))))
    }
}

/// What the list held when it was last read.
struct Listing {
    entries: Vec<i32>,
    octants: Octants,
    batches: Vec<(Block, Batch)>,
    /// Grows with the cells that are found later.
    bounds: Block,
    version: u64,
    frames_since: usize,
}

/// Follows one GridMap from frame to frame.
#[derive(Default)]
pub struct Finder(Option<Listing>);

impl Finder {
    /// The cells that reach into `views`, and perhaps some near those. The views are in cell
    /// coordinates, and nothing reaches farther than `reach` from its cell's centre.
    pub fn find(&mut self, source: &impl Source, views: &[Frustum], reach: Vec3) -> Vec<Batch> {
        let views: Vec<_> = views.iter().map(|view| view.grown(reach)).collect();
        let Some(listing) = &mut self.0 else {
            let asked = ask(source, Block::ALL, &views, FEW_PLACES, 16 * FEW_PLACES);
            return asked.unwrap_or_else(|| self.read_list(source, &views));
        };
        listing.frames_since += 1;
        let length = listing.entries.len() / 3;
        let worth = length / ASKING_COST;
        let is_due = listing.frames_since >= length.div_ceil(ENTRIES_A_FRAME)
            && source.version() != listing.version;
        let near = Block {
            min: (listing.bounds.min - MARGIN).max(Block::ALL.min),
            max: (listing.bounds.max + MARGIN).min(Block::ALL.max),
        };
        let asked = ask(source, Block::ALL, &views, worth.min(FEW_PLACES), worth)
            .or_else(|| (!is_due).then(|| ask(source, near, &views, worth, worth))?);
        let Some(batches) = asked else {
            return self.read_list(source, &views);
        };
        listing.bounds = listing
            .bounds
            .around(batches.iter().flat_map(|batch| &*batch.cells));
        batches
    }

    fn read_list(&mut self, source: &impl Source, views: &[Frustum]) -> Vec<Batch> {
        let (entries, octants) = (source.list(), Octants::new(source));
        self.0
            .take_if(|old| old.entries != entries || old.octants != octants);
        let listing = self.0.get_or_insert_with(|| {
            let cells = entries.as_chunks().0.iter().map(|&[xy, z, contents]| Cell {
                position: IVec3::new((xy as i16).into(), xy >> 16, (z as i16).into()),
                item: contents & 0xFFFF,
                orientation: (contents >> 16) & 31,
            });
            let batches = octants.batches(cells);
            Listing {
                bounds: Block::EMPTY.around(batches.iter().flat_map(|batch| &*batch.cells)),
                batches: (batches.into_iter())
                    .map(|batch| (Block::EMPTY.around(&*batch.cells), batch))
                    .collect(),
                entries,
                octants,
                version: 0,
                frames_since: 0,
            }
        });
        (listing.version, listing.frames_since) = (source.version(), 0);
        let seen =
            (listing.batches.iter()).filter(|(block, _)| block.overlap(views) != Overlap::None);
        seen.map(|(_, batch)| batch.clone()).collect()
    }
}

/// Asks for the places of `within` that are in view. `None` if those are over `limit`, or if
/// completing their batches would take more than `completing`.
fn ask(
    source: &impl Source,
    within: Block,
    views: &[Frustum],
    limit: usize,
    mut completing: usize,
) -> Option<Vec<Batch>> {
    if within.count() == 0 {
        return Some(Vec::new());
    }
    let (octants, blocks) = (Octants::new(source), within.cover(views, limit)?);
    let mut batches = octants.batches(blocks.into_iter().flat_map(|block| block.ask(source)));
    let mut whole = FxHashMap::<IVec3, Vec<Cell>>::default();
    for batch in &mut batches {
        let Cell { position, item, .. } = batch.cells[0];
        if source.needs_whole_batch(item) {
            let octant = octants.of(position);
            if let Entry::Vacant(entry) = whole.entry(octant) {
                let block = octants.block(octant);
                completing = completing.checked_sub(block.count())?;
                entry.insert(block.ask(source).collect());
            }
            batch.cells = whole[&octant]
                .iter()
                .filter(|cell| cell.item == item)
                .copied()
                .collect();
        }
    }
    Some(batches)
}
