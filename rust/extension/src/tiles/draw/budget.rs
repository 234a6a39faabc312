//! The time that all layers together may spend in a frame on what is not yet seen.

use std::cell::Cell;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::obj::Singleton;

const BUDGET: Duration = Duration::from_millis(3);

thread_local! {
    /// A frame, and the time spent in it.
    static SPENT: Cell<(u64, Duration)> = const { Cell::new((0, Duration::ZERO)) };
}

/// Runs `work`, which is told whether any time is left. All of its time counts, so a frame with
/// much to draw in view draws nothing ahead.
pub fn spend<T>(work: impl FnOnce(&dyn Fn() -> bool) -> T) -> T {
    let frame = Engine::singleton().get_process_frames();
    let spent = match SPENT.get() {
        (then, spent) if then == frame => spent,
        _ => Duration::ZERO,
    };
    let start = Instant::now();
    let result = work(&|| spent + start.elapsed() < BUDGET);
    SPENT.set((frame, spent + start.elapsed()));
    result
}
