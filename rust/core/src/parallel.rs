//! A thread pool that ends with the work.

use rayon::ThreadPoolBuilder;

/// Runs `work` with rayon's parallel iterators on a pool whose threads are joined on return.
///
/// rayon's global pool would keep threads running in a library that Godot has unloaded, so every
/// parallel iterator must run inside this call. Starting the pool costs up to a millisecond: use
/// it for bulk work only. `RAYON_NUM_THREADS` sets the thread count. A caller that is already in
/// a pool keeps that pool.
///
/// On the web the calling thread does all the work. There may be no threads there, and a new one
/// can start only while the browser's main thread is idle, so waiting for it could last for ever.
pub fn scoped<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_some() {
        return work();
    }
    with_threads(0, work)
}

/// Like [`scoped`], on exactly `threads` threads; 0 is one a core.
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    if cfg!(target_family = "wasm") {
        return on_this_thread(work);
    }
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_scoped(|thread| thread.run(), |pool| pool.install(work))
        .expect("the system refused to start a thread")
}

/// Makes this thread a pool of one, which rayon cannot undo, and runs `work` there.
fn on_this_thread<T>(work: impl FnOnce() -> T) -> T {
    if rayon::current_thread_index().is_none() {
        let pool = ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        std::mem::forget(pool.build().expect("this thread is in no pool"));
    }
    work()
}

#[cfg(test)]
mod tests {
    use std::thread;

    use rayon::prelude::*;

    use super::*;

    #[test]
    fn without_threads_the_caller_does_all_the_work() {
        let twice = || {
            let caller = thread::current().id();
            let work = || {
                (0..100_000)
                    .into_par_iter()
                    .all(|_| thread::current().id() == caller)
            };
            on_this_thread(work) && on_this_thread(work)
        };
        assert!(thread::spawn(twice).join().unwrap());
    }

    #[test]
    fn nested_work_keeps_the_outer_pool() {
        assert_eq!(with_threads(3, || scoped(rayon::current_num_threads)), 3);
    }
}
