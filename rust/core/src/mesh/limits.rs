//! The most that a mesh may hold.

/// The most triangles in a mesh, over all its surfaces and LODs.
pub const MAX_TRIANGLES: usize = 32_000_000;
/// The most ribbons in a mesh, over all its surfaces and LODs.
pub const MAX_RIBBONS: usize = 4_000_000;
/// The most pen strokes in a mesh, over all its surfaces and LODs.
pub const MAX_STROKES: usize = 4_000_000;
/// The most vertex data in a surface. The engine counts a buffer's bytes in an `int`.
pub const MAX_BYTES: usize = i32::MAX as usize;
