//! What Keyline adds to the editor. Godot starts these plugins by itself.

mod wire_import;
