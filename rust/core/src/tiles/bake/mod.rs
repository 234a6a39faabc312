//! From the shapes around a block to its patch: plan, paint, measure, cut and cache.

pub(crate) mod blocks;
pub(crate) mod cache;
mod contact;
mod field;
pub(crate) mod guides;
mod paint;
pub(crate) mod patch;
pub(crate) mod plan;
mod recipe;
pub(crate) mod shadow;
pub(crate) mod style;
