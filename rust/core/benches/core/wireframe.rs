//! Micro-benchmarks of `keyline_core::wireframe`.
