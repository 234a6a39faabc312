//! 3D outlines.
