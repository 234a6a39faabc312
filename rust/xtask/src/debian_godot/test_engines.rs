//! Godot for Windows and the web, built from Debian's source.
//!
//! They are unoptimised and leave out what the tests do not use, so they are never for shipping.
//! That also makes them stand for a user's slimmed export templates.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use duct::cmd;

use super::apt::{Apt, SUITE};
use super::prefix::Prefix;
use crate::platforms::cross::Tools;
use crate::platforms::{Platform, System};
use crate::{tools, workspace};

const OPTIONS: &str = "optimize=none debug_symbols=no lto=none \
    scu_build=yes scu_limit=32 warnings=no builtin_certs=no builtin_pcre2_with_jit=no \
    disable_navigation_2d=yes disable_navigation_3d=yes \
    modules_enabled_by_default=no";
/// Clang and LLD take half the time of MinGW's own compiler and linker.
const WINDOWS: &str = "platform=windows target=template_debug arch=x86_64 use_mingw=yes \
    use_llvm=yes windows_subsystem=console vulkan=no d3d12=no opengl3=yes \
    accesskit=no sdl=no disable_path_overrides=no";
const WEB: &str = "platform=web dlink_enabled=yes import_env_vars=EM_BINARYEN_ROOT";
/// The threaded web engine runs only `tests/release`.
const SLIM: &str =
    "disable_advanced_gui=yes disable_physics_2d=yes disable_physics_3d=yes disable_xr=yes";
/// Counts the changes to the options, so that a cache from before one is not used.
const REVISION: u32 = 2;
const MODULES: &str = "gdscript gridmap csg webp text_server_fb noise regex freetype msdfgen svg \
    godot_physics_2d godot_physics_3d meshoptimizer bcdec";

/// Debian strips these from `thirdparty`: the folder, the source package that has it, and the part
/// to take. They come from a release that no longer changes, where that is new enough.
const LIBRARIES: [(&str, &str, &str); 8] = [
    ("brotli", "brotli/forky", "c"),
    ("freetype", "freetype/trixie", ""),
    ("libpng", "libpng1.6/trixie", ""),
    ("libwebp", "libwebp/forky", ""),
    ("mbedtls", "mbedtls/trixie", ""),
    ("pcre2", "pcre2/trixie", ""),
    ("zlib", "zlib/trixie", ""),
    ("zstd", "libzstd/trixie", "lib"),
];
/// What those libraries' own configure steps would make, and from which file.
const CONFIGURED: [(&str, &str); 4] = [
    (
        "libpng/pnglibconf.h",
        "libpng/scripts/pnglibconf.h.prebuilt",
    ),
    ("pcre2/src/config.h", "pcre2/src/config.h.generic"),
    ("pcre2/src/pcre2.h", "pcre2/src/pcre2.h.generic"),
    (
        "pcre2/src/pcre2_chartables.c",
        "pcre2/src/pcre2_chartables.c.dist",
    ),
];
const ADDED: [(&str, &str); 5] = [
    // Godot lists these files of PCRE2 10.47, and needs nothing that Debian's 10.46 lacks.
    ("pcre2/src/pcre2_match_next.c", ""),
    ("pcre2/src/pcre2_compile_cgroup.c", ""),
    ("certs/ca-bundle.crt", ""),
    (
        "mbedtls/include/godot_core_mbedtls_config.h",
        include_str!("mbedtls/godot_core_mbedtls_config.h"),
    ),
    (
        "mbedtls/library/godot_core_mbedtls_platform.c",
        include_str!("mbedtls/godot_core_mbedtls_platform.c"),
    ),
];

/// The export template for Windows or the web, of the same version as Debian's editor.
pub fn template(platform: Platform) -> Result<PathBuf> {
    let version = Prefix::get()?.version()?;
    let file = match platform.system {
        System::Web { .. } => "godot.zip",
        _ => "godot.exe",
    };
    let name = format!("godot-{version}-{}-{REVISION}", platform.name);
    let folder = workspace::cached(&name, |folder| {
        // An interrupted build goes on from where it was.
        let source = folder.join("source");
        if !source.exists() {
            let scratch = tempfile::tempdir_in(folder)?;
            fs::rename(fetch(&version, scratch.path())?, &source)?;
        }
        fs::rename(compile(platform, &source)?, folder.join(file))?;
        Ok(fs::remove_dir_all(source)?)
    });
    Ok(folder
        .with_context(|| format!("cannot build Godot for {}", platform.name))?
        .join(file))
}

/// Puts a complete source tree together in `scratch`.
fn fetch(version: &str, scratch: &Path) -> Result<PathBuf> {
    let apt = Apt::new(&scratch.join("apt"), "deb-src", &[SUITE, "trixie"])?;
    let godot = apt.unpack_source(&format!("godot/{SUITE}"))?;
    ensure!(
        godot
            .to_string_lossy()
            .contains(&format!("/godot_{version}")),
        "Debian has moved on from Godot {version}. Delete {} to get the new editor",
        workspace::cache()?.display()
    );
    let third_party = godot.join("thirdparty");
    for (folder, package, part) in LIBRARIES {
        fs::rename(
            apt.unpack_source(package)?.join(part),
            third_party.join(folder),
        )?;
    }
    for (file, original) in CONFIGURED {
        fs::copy(third_party.join(original), third_party.join(file))?;
    }
    for (file, text) in ADDED {
        let path = third_party.join(file);
        if !path.exists() {
            workspace::write(&path, text.as_bytes())?;
        }
    }
    Ok(godot)
}

fn compile(platform: Platform, source: &Path) -> Result<PathBuf> {
    let (options, modules, product) = match platform.system {
        System::Web { threads: false } => (
            format!("{WEB} target=template_debug threads=no"),
            MODULES,
            "web.template_debug.wasm32.nothreads.dlink.zip",
        ),
        System::Web { threads: true } => (
            format!("{WEB} target=template_release threads=yes {SLIM}"),
            "gdscript",
            "web.template_release.wasm32.dlink.zip",
        ),
        _ => (
            WINDOWS.to_owned(),
            MODULES,
            "windows.template_debug.x86_64.llvm.exe",
        ),
    };
    let options = OPTIONS.split(' ').chain(options.split(' '));
    let mut arguments: Vec<_> = options.map(str::to_owned).collect();
    arguments.extend(
        modules
            .split(' ')
            .map(|name| format!("module_{name}_enabled=yes")),
    );
    arguments.push(format!("--jobs={}", std::thread::available_parallelism()?));
    let tools = match platform.system {
        System::Web { .. } => Tools::emscripten()?,
        _ => {
            arguments.push(format!(
                "mingw_prefix={}",
                clang_as_mingw(source)?.display()
            ));
            arguments.push("linkflags=-fuse-ld=lld -pthread".to_owned());
            Tools::mingw()?
        }
    };
    let scons = cmd(tools::require("scons", "scons")?, arguments);
    tools.apply(scons.dir(source).stdout_to_stderr())?.run()?;
    Ok(source.join(format!("bin/godot.{product}")))
}

/// A folder of tools as Godot expects it. Clang takes its target from the name that it is run by.
fn clang_as_mingw(source: &Path) -> Result<PathBuf> {
    const PREFIX: &str = "x86_64-w64-mingw32-";
    tools::require(&format!("{PREFIX}g++"), "g++-mingw-w64-x86-64-posix")?;
    tools::require("lld-19", "lld-19")?;
    let clang = tools::require("clang-19", "clang-19")?;
    let programs = source.join("mingw/bin");
    fs::create_dir_all(&programs)?;
    for tool in ["clang", "clang++", "ar", "ranlib", "windres"] {
        let name = format!("{PREFIX}{tool}");
        let program = if tool.starts_with("clang") {
            clang.clone()
        } else {
            which::which(&name)?
        };
        cmd!("ln", "-sf", program, programs.join(name)).run()?;
    }
    Ok(source.join("mingw"))
}
