//! Tile outlines: `OutlineTileMapLayer`, and the bridge from it to `keyline_core::tiles`.
//!
//! Whatever happens to a layer, on any thread, is only noted in its [`pending_changes`]. One
//! deferred call then lets its [`session`] catch up. That call comes after Godot's own update,
//! during which an edit made by a signal handler would go unreported.
//!
//! A session finds the layers that count ([`links`]), reads their cells and art into the core's map
//! ([`read`]), and shows the quads that the core makes of it ([`draw`]).
//!
//! [`PlainLayer`] and its [`Appearance`] do the last two for any TileMapLayer. Other features may use them.

mod appearance;
mod chunk_signals;
mod convert;
mod draw;
mod edit_hook;
mod layer;
mod links;
mod pending_changes;
mod plain_layer;
mod problems;
mod read;
mod regions;
mod rules;
mod session;
mod settings;
mod side_query;

pub use layer::OutlineTileMapLayer;
pub use {appearance::Appearance, plain_layer::PlainLayer};
