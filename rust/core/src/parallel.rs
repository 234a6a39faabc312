//! A thread pool that ends with the work.

use rayon::ThreadPoolBuilder;

/// Runs `work` with rayon's parallel iterators on a pool whose threads are joined on return.
///
/// rayon's global pool would keep threads running in a library that Godot has unloaded, so every
/// parallel iterator must run inside this call. Starting the pool costs up to a millisecond: use
/// it for bulk work only. `RAYON_NUM_THREADS` sets the thread count. A caller that is already in
/// a pool keeps that pool.
pub fn scoped<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_some() {
        return work();
    }
    with_threads(0, work)
}

/// Like [`scoped`], on exactly `threads` threads; 0 is one a core.
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_scoped(|thread| thread.run(), |pool| pool.install(work))
        .expect("the system refused to start a thread")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_work_keeps_the_outer_pool() {
        assert_eq!(with_threads(3, || scoped(rayon::current_num_threads)), 3);
    }
}
