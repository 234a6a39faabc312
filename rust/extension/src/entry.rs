//! Where Godot enters the library.
//!
//! gdext looks up every method of every engine class as it starts, and gives up if one is missing.
//! Slimmed export templates lack whole classes, nearly all of which Keyline never uses. So we stand
//! between gdext and the engine, and let a missing method fail only if it is called.

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use godot::classes::Engine;
use godot::prelude::*;
use godot::sys::{self, GDExtensionMethodBindPtr as MethodBind, GodotFfi};

struct Keyline;

#[gdextension(entry_symbol = keyline_start_gdext)]
unsafe impl ExtensionLibrary for Keyline {
    /// This is the one call that comes before gdext warns of class docs in an exported game. One library
    /// serves the editor and games, so it holds them on purpose.
    fn min_level() -> godot::init::InitLevel {
        const SUPPRESSED: &str = "GDRUST_SUPPRESSED_WARNINGS";
        if std::env::var_os(SUPPRESSED).is_none() {
            // SAFETY: Godot loads a game's libraries as it starts, before any script or renderer runs.
            unsafe { std::env::set_var(SUPPRESSED, "RegisterDocsInExport") };
        }
        godot::init::InitLevel::Scene
    }

    fn on_stage_init(_: InitStage) {
        CORE_IS_LOADED.store(true, Ordering::Relaxed);
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            keyline_core::background::finish();
            CORE_IS_LOADED.store(false, Ordering::Relaxed);
        }
    }
}

/// The entry that `keyline.gdextension` names.
#[unsafe(no_mangle)]
unsafe extern "C" fn gdext_rust_init(
    mut look_up: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: the arguments are Godot's own, and `interpose` answers as `look_up` does.
    unsafe {
        // With lazy tables, gdext itself looks up only what is called.
        let is_lazy = cfg!(all(target_family = "wasm", not(target_feature = "atomics")));
        if !is_lazy && let Some(functions) = Functions::load(look_up) {
            ENGINE.get_or_init(|| functions);
            look_up = Some(interpose);
        }
        keyline_start_gdext(look_up, library, initialization)
    }
}

static ENGINE: OnceLock<Functions> = OnceLock::new();
/// Whether [`Engine`] can be called. It is among the core classes, which gdext loads first.
static CORE_IS_LOADED: AtomicBool = AtomicBool::new(false);
/// The names of the missing methods. Each one's bind is its index here, times two, plus one: the
/// engine's own binds are aligned, so none is odd.
static MISSING: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// The engine's functions that we stand in front of.
struct Functions {
    look_up: unsafe extern "C" fn(*const c_char) -> sys::GDExtensionInterfaceFunctionPtr,
    get_method_bind: sys::GDExtensionInterfaceClassdbGetMethodBind,
    call: sys::GDExtensionInterfaceObjectMethodBindCall,
    ptrcall: sys::GDExtensionInterfaceObjectMethodBindPtrcall,
}

const GET_METHOD_BIND: &CStr = c"classdb_get_method_bind";
const CALL: &CStr = c"object_method_bind_call";
const PTRCALL: &CStr = c"object_method_bind_ptrcall";

impl Functions {
    #[expect(
        clippy::missing_transmute_annotations,
        reason = "the fields have the types"
    )]
    unsafe fn load(look_up: sys::GDExtensionInterfaceGetProcAddress) -> Option<Self> {
        let look_up = look_up?;
        // SAFETY: each field has the type that gdextension_interface.h gives that name.
        unsafe {
            Some(Self {
                look_up,
                get_method_bind: transmute(look_up(GET_METHOD_BIND.as_ptr())?),
                call: transmute(look_up(CALL.as_ptr())?),
                ptrcall: transmute(look_up(PTRCALL.as_ptr())?),
            })
        }
    }

    fn get() -> &'static Self {
        ENGINE.get().expect("set before gdext starts")
    }
}

unsafe extern "C" fn interpose(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    // SAFETY: gdext passes a C string, and casts each function back to the type that it has here.
    unsafe {
        let ours = match CStr::from_ptr(name) {
            name if name == GET_METHOD_BIND => get_method_bind as *const (),
            name if name == CALL => call as *const (),
            name if name == PTRCALL => ptrcall as *const (),
            _ => return (Functions::get().look_up)(name),
        };
        Some(transmute::<*const (), unsafe extern "C" fn()>(ours))
    }
}

unsafe extern "C" fn get_method_bind(
    class: sys::GDExtensionConstStringNamePtr,
    method: sys::GDExtensionConstStringNamePtr,
    hash: sys::GDExtensionInt,
) -> MethodBind {
    // SAFETY: the arguments are gdext's, for this very function.
    let look_up = || unsafe { (Functions::get().get_method_bind)(class, method, hash) };
    // SAFETY: `class` points to a live StringName.
    let has_class = || unsafe { !sys::interface_fn!(classdb_get_class_tag)(class).is_null() };
    let bind = if CORE_IS_LOADED.load(Ordering::Relaxed) {
        quietly(look_up)
    } else if has_class() {
        look_up()
    } else {
        // gdext counts a class of OpenXR among the core's, and no error can be silenced yet.
        ptr::null()
    };
    if !bind.is_null() {
        return bind;
    }
    // SAFETY: both point to live StringNames, which a clone leaves as they are.
    let [class, method] =
        [class, method].map(|name| unsafe { StringName::new_from_sys(name.cast()) });
    let mut missing = MISSING.lock().expect("nothing panics under this lock");
    missing.push(format!("{class}.{method}"));
    ptr::without_provenance(missing.len() * 2 - 1)
}

/// Keeps the engine from logging an error for each method that it lacks. Asking ClassDB first would
/// not do: it hides the methods that a newer Godot keeps only for older extensions.
fn quietly(look_up: impl FnOnce() -> MethodBind) -> MethodBind {
    let mut engine = Engine::singleton();
    let printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let bind = look_up();
    engine.set_print_error_messages(printing);
    bind
}

unsafe extern "C" fn call(
    bind: MethodBind,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionUninitializedVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: the arguments are gdext's, and the bind is the engine's.
    unsafe { (Functions::get().call)(present(bind), object, arguments, count, result, error) }
}

unsafe extern "C" fn ptrcall(
    bind: MethodBind,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: the arguments are gdext's, and the bind is the engine's.
    unsafe { (Functions::get().ptrcall)(present(bind), object, arguments, result) }
}

/// The bind, if the engine has that method. Otherwise there is no result to go on with.
#[inline(always)]
fn present(bind: MethodBind) -> MethodBind {
    if bind.addr() % 2 == 1 {
        abort_for(bind.addr() / 2);
    }
    bind
}

#[cold]
fn abort_for(missing: usize) -> ! {
    let name = &MISSING.lock().expect("nothing panics under this lock")[missing];
    godot_error!(
        "Keyline needs {name}, which this build of Godot lacks. Build the export template \
         with that class, or use an official one."
    );
    std::process::abort()
}
