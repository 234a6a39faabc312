//! What Keyline adds to the editor. Godot starts these plugins by itself.

mod add_nodes;
mod convert_layer;
mod converted_targets;
mod edit;
mod export;
mod menus;
mod preset_picker;
mod presets;
mod reveal;
mod swatch;
mod unwrap_mesh;
mod wire_import;
