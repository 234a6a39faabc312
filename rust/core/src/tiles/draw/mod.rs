//! Keeping the quads of what the views show: which sectors are wanted, and when they are drawn.

pub(crate) mod line;
pub(crate) mod outliner;
pub(crate) mod quad;
mod sectors;
pub(crate) mod view;
pub(crate) mod wants;
