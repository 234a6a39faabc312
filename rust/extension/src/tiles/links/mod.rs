//! `linked_layers`: which of them count, where they lie, and who draws what.

pub mod layer_list;
pub mod placement;
pub mod spare;
pub mod stacking;
