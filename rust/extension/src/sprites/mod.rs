//! `OutlineTarget2D`: lines around sprites, characters and any other canvas items.
//!
//! Targets post what they want to the [`inbox`]. Before each frame, [`outlines`] turns that into
//! figures, one for each silhouette, and visits those near a view. A [`figure`] reads its nodes
//! ([`read`]) and has its line drawn in the cheapest way that is exact ([`draw`]).

mod alarm;
mod draw;
mod figure;
mod inbox;
mod look;
mod outlines;
mod read;
mod stage;
mod target;

pub use target::OutlineTarget2D;
