//! When `chunk_changed` is emitted.

use glam::IVec2;
use godot::classes::Engine;
use godot::obj::Singleton;

/// Handlers that edit the layer bring on a further round of signals in the same frame. One that
/// always does would never let the frame end, so rounds past this many wait for the next frame.
const ROUNDS_A_FRAME: u32 = 32;

#[derive(Default)]
pub struct ChunkSignals {
    held: Vec<IVec2>,
    frame: u64,
    rounds: u32,
}

impl ChunkSignals {
    /// Adds `changed`, and returns the chunks to signal now, row by row.
    pub fn take_round(&mut self, changed: Vec<IVec2>) -> Vec<IVec2> {
        let frame = Engine::singleton().get_process_frames();
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.rounds = 0;
        }
        self.held.extend(changed);
        if self.held.is_empty() || self.rounds == ROUNDS_A_FRAME {
            return Vec::new();
        }
        self.rounds += 1;
        self.held.sort_by_key(|chunk| (chunk.y, chunk.x));
        self.held.dedup();
        std::mem::take(&mut self.held)
    }

    /// Whether some wait for the next frame.
    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }
}
