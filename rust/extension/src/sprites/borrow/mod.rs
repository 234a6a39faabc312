//! Drawing a figure alone, as Godot draws it, whatever its nodes are.
//!
//! Between two [`hook`]s, a figure's canvas items hang in a canvas of ours, and a view of ours draws
//! them. No viewport of the game's is drawn meanwhile, so none ever sees them gone, and none of their
//! ancestors or neighbours is in that view. A [`socket`] keeps their place. What the hooks do is planned
//! before the frame, as a [`script`] that touches no node, since it may run on the render thread.

mod census;
mod gauge;
mod hook;
mod loan;
mod script;
mod socket;

pub use census::{Census, Count};
pub use gauge::{Exposure, Probes, Sought};
pub use hook::is_available;
pub use loan::{Loans, repaint, ungroup};
pub use script::{Alarm, Hooks, Report, Script, Setting, TURNS, Turn};
pub use socket::{SPREAD, Socket, Sockets, Spread};
