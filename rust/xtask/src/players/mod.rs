//! What runs another platform's build on this machine.

pub mod browser;
pub mod wine;
