//! Tile outlines.
