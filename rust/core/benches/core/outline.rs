//! Micro-benchmarks of `keyline_core::outline`.
