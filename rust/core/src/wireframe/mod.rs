//! Wireframes.
