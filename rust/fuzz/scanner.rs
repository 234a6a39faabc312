//! Fuzzes the scanner of users' shaders. docs/development.md has the command.

#![no_main]

#[path = "../core/tests/shader/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|code: &str| invariants::check(code));
