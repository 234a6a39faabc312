//! The Godot that is running.

use godot::sys::GdextBuild;

/// Whether it is older than 4.`minor`.
pub fn is_before(minor: u8) -> bool {
    GdextBuild::godot_runtime_version_triple() < (4, minor, 0)
}
