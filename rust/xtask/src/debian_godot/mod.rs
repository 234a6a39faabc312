//! Getting Godot 4 from Debian, whose stable releases ship only Godot 3.
//!
//! [`Prefix`] is the editor, for a machine that has none of its own. [`test_engines`] builds export
//! templates for Windows and the web from the same source. Nothing here goes into a release.

mod apt;
mod prefix;
pub mod test_engines;

pub use apt::is_host;
pub use prefix::Prefix;
