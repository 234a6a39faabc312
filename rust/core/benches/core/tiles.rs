//! Micro-benchmarks of `keyline_core::tiles`.
