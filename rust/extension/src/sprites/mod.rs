//! `OutlineTarget2D`: lines around sprites, characters and any other canvas items.
//!
//! Targets post what they want to the [`inbox`]. Before each frame, [`targets`] turns that into figures,
//! one for each silhouette, and [`outlines`] visits those near a view. A [`figure`] reads its nodes
//! ([`read`]) and has its line drawn in the cheapest way that is exact ([`draw`]). Art that only Godot
//! can draw is [`borrow`]ed for that in the middle of the frame.

mod borrow;
mod canvases;
mod draw;
mod figure;
mod inbox;
mod notifier;
mod outlines;
mod read;
mod settings;
mod target;
mod targets;

pub use target::OutlineTarget2D;
