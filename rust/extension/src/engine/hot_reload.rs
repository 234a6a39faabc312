//! Lets a thread that has called a debug library end after the editor has unloaded that.
//!
//! gdext drops the destructors of thread-locals there, but Rust keeps one more, under a pthread
//! key, for the handle of each thread. The ending thread would call it in unmapped memory.

use std::ffi::{c_int, c_void};

unsafe extern "C" {
    fn __real_pthread_key_create(key: *mut c_void, destructor: *const c_void) -> c_int;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_pthread_key_create(key: *mut c_void, _: *const c_void) -> c_int {
    // SAFETY: `key` is the caller's, and the destructor is optional.
    unsafe { __real_pthread_key_create(key, std::ptr::null()) }
}
