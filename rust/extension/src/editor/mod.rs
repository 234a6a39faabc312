//! What Keyline adds to the editor. Godot starts these plugins by itself.

mod convert_layer;
mod edit;
mod export;
mod menus;
mod outline_items;
mod outline_nodes;
mod swatch;
mod unwrap_mesh;
mod wire_import;
