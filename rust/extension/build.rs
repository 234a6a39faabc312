//! Links `src/engine/hot_reload.rs` in place of the C library's function.

use std::env;

fn main() {
    let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    if is_linux && env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some() {
        println!("cargo::rustc-link-arg-cdylib=-Wl,--wrap=pthread_key_create");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
