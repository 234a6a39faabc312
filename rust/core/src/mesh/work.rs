//! Loops that are parallel for a large mesh and start no thread for a small one.

use std::ops::Range;

use rayon::prelude::*;

use crate::parallel;

/// Below this many triangles, starting threads costs more than they save.
const BULK_TRIANGLES: usize = 50_000;
/// The fewest items that are worth handing to another thread.
const BATCH: usize = 4096;

/// Runs `work`, on a pool if the mesh is large. The loops below are parallel only on a pool.
pub fn sized<T: Send>(triangles: usize, work: impl FnOnce() -> T + Send) -> T {
    if triangles < BULK_TRIANGLES {
        work()
    } else {
        parallel::scoped(work)
    }
}

fn on_pool() -> bool {
    rayon::current_thread_index().is_some()
}

/// Collects `item(0)` to `item(count - 1)`.
pub fn map<T: Send>(count: usize, item: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    let mut items = Vec::new();
    extend(&mut items, count, item);
    items
}

/// Appends `item(0)` to `item(count - 1)`.
pub fn extend<T: Send>(items: &mut Vec<T>, count: usize, item: impl Fn(usize) -> T + Sync + Send) {
    if on_pool() {
        items.par_extend((0..count).into_par_iter().with_min_len(BATCH).map(item));
    } else {
        items.extend((0..count).map(item));
    }
}

/// Visits ranges that make up `0..count`, in any order.
pub fn for_each_range(count: usize, visit: impl Fn(Range<usize>) + Sync + Send) {
    if on_pool() {
        let firsts = (0..count).into_par_iter().step_by(BATCH);
        firsts.for_each(|first| visit(first..count.min(first + BATCH)));
    } else {
        visit(0..count);
    }
}

/// Runs both, side by side if there is a thread to spare.
pub fn both<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if on_pool() {
        rayon::join(first, second)
    } else {
        (first(), second())
    }
}

/// Hands each `stride`-byte record of `bytes` to `fill`, with its number.
pub fn fill(bytes: &mut [u8], stride: usize, fill: impl Fn(usize, &mut [u8]) + Sync + Send) {
    if stride == 0 {
        return;
    }
    let fill_batch = |(batch, bytes): (usize, &mut [u8])| {
        for (number, record) in (batch * BATCH..).zip(bytes.chunks_exact_mut(stride)) {
            fill(number, record);
        }
    };
    if on_pool() {
        (bytes.par_chunks_mut(stride * BATCH).enumerate()).for_each(fill_batch);
    } else {
        fill_batch((0, bytes));
    }
}

pub fn sort(keys: &mut [u64]) {
    if on_pool() {
        keys.par_sort_unstable()
    } else {
        keys.sort_unstable()
    }
}
