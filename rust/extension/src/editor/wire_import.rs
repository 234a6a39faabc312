//! The scene import option that unwraps meshes.
