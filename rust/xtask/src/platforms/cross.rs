//! Building the library for other platforms.
//!
//! The Rust here is a pinned one from conda-forge, not the user's: the web needs unstable flags,
//! whose meaning changes between releases. It is also the oldest Rust that Keyline supports.

use std::env::{self, consts::OS};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use duct::{Expression, cmd};
use serde_json::json;

use super::{GLIBC_MINOR, PLATFORMS, Platform, System, WEB_THREADS, WINDOWS_ARM, inspect};
use crate::{addon, tools, workspace};

const RUST: &str = "1.94.0";
/// conda-forge has a standard library for these. For the other targets cargo builds one.
const WITH_STD: [&str; 6] = [
    "aarch64-apple-darwin",
    "aarch64-apple-ios",
    "aarch64-unknown-linux-gnu",
    "x86_64-apple-darwin",
    "x86_64-linux-android",
    "x86_64-unknown-linux-gnu",
];
/// Keyline calls few of gdext's engine methods, and this spares compiling the others.
const ONLY_WHAT_IS_CALLED: [&str; 2] = [
    "-Zprofile-hint-mostly-unused",
    "--config=profile.release.package.godot-core.hint-mostly-unused=true",
];
/// With threads, gdext looks up every engine method at start. Optimised, that code is inlined into
/// one function of 2.5 MB, which takes LLVM and wasm-opt longer than all the rest of the build.
const KEEP_LOOKUPS_APART: [&str; 2] = [
    "--config=profile.release.package.godot-ffi.opt-level=0",
    "--config=profile.release.lto='off'",
];
/// The oldest systems that the libraries load on, none newer than Godot's own floor.
const MACOS: &str = "11.0";
const IOS: &str = "12.0";
const ANDROID_API: u32 = 21;

/// Builds the release library, checks it, and returns its place in `target/libraries`.
pub fn build(platform: Platform) -> Result<PathBuf> {
    eprintln!("Building the library for {}", platform.name);
    let mut target = platform.target.to_owned();
    let (verb, tools) = match platform.system {
        System::Linux | System::MacOs => ("zigbuild", Tools::zig()?),
        System::Windows if platform == WINDOWS_ARM => ("zigbuild", Tools::zig()?),
        System::Windows => ("build", Tools::mingw()?),
        System::Web { .. } => ("build", Tools::emscripten()?),
        System::Android => ("build", Tools::ndk(platform)?),
        System::Ios => ("build", Tools::xcode()?),
    };
    if platform.system == System::Linux {
        target += &format!(".2.{GLIBC_MINOR}");
    }
    let arguments = arguments(verb, &[(platform, &target)])?;
    let cargo = if platform.needs_sdk() {
        // The SDKs go with rustup's own standard libraries.
        let add = ["target", "add", platform.target];
        cmd("rustup", add)
            .run()
            .with_context(|| format!("run: rustup {}", add.join(" ")))?;
        tools.apply(cmd(env!("CARGO"), arguments))?
    } else {
        pinned_cargo(platform, arguments, tools)?
    };
    let library = fs::read(addon::built_by(&cargo)?)?;
    inspect::check(platform, &library)
        .with_context(|| format!("the library for {} is not fit to ship", platform.name))?;
    let path = workspace::output("libraries")?.join(platform.library);
    workspace::write(&path, &library)?;
    Ok(path)
}

/// Runs `cargo check` for every platform, which needs no linker and no SDK.
pub fn check_all() -> Result<()> {
    // The standard library for Windows is built, not just checked, and that takes this tool.
    tools::require("x86_64-w64-mingw32-dlltool", "binutils-mingw-w64-x86-64")?;
    // One cargo takes many targets, and keeps every core busy with them, if they agree on these.
    let kind = |each: &Platform| (standard_library(*each), build_folder(*each));
    // Each target takes minutes, and no code differs between the two processors of Windows.
    let mut platforms = PLATFORMS.to_vec();
    platforms.retain(|&each| each != WINDOWS_ARM);
    platforms.sort_by_key(kind);
    for group in platforms.chunk_by(|a, b| kind(a) == kind(b)) {
        let targets: Vec<_> = group.iter().map(|&each| (each, each.target)).collect();
        let arguments = arguments("check", &targets)?;
        pinned_cargo(group[0], arguments, Tools::default())?
            .stdout_null()
            .run()?;
    }
    println!("{} platforms compile", platforms.len());
    Ok(())
}

/// The folder of the Rust that builds for other platforms.
pub fn toolchain() -> Result<PathBuf> {
    let packages = WITH_STD.map(|target| format!("rust-std-{target}"));
    let packages = packages
        .iter()
        .map(String::as_str)
        .chain(["rust", "rust-src"]);
    let mut arguments: Vec<_> = packages.map(|name| format!("{name}={RUST}")).collect();
    // Its dependencies are a C compiler of its own.
    arguments.push("--no-deps".to_owned());
    tools::conda(&format!("rust-{RUST}"), &arguments)
}

fn pinned_cargo(
    platform: Platform,
    mut arguments: Vec<String>,
    mut tools: Tools,
) -> Result<Expression> {
    let programs = toolchain()?.join("bin");
    arguments.extend(
        standard_library(platform)
            .iter()
            .chain(&ONLY_WHAT_IS_CALLED)
            .map(|&each| each.to_owned()),
    );
    tools.variables.extend([
        ("RUSTC_BOOTSTRAP".to_owned(), "1".into()),
        ("RUSTC".to_owned(), programs.join("rustc").into()),
        ("CARGO".to_owned(), programs.join("cargo").into()),
    ]);
    tools.apply(cmd(programs.join("cargo"), arguments))
}

fn standard_library(platform: Platform) -> &'static [&'static str] {
    match platform.system {
        // Godot's web templates are built without exceptions, so nothing can unwind there.
        System::Web { .. } => &["-Zbuild-std=std,panic_abort", "-Zbuild-std-features="],
        _ if WITH_STD.contains(&platform.target) => &[],
        _ => &["-Zbuild-std=std,panic_unwind"],
    }
}

/// The two web builds have one target, and in one folder each would undo the other.
fn build_folder(platform: Platform) -> &'static str {
    match platform.system {
        System::Web { threads: true } => "cross-threads",
        _ => "cross",
    }
}

/// cargo's arguments, for platforms that share a folder, each with the target to ask for.
fn arguments(verb: &str, targets: &[(Platform, &str)]) -> Result<Vec<String>> {
    let folder = workspace::output(build_folder(targets[0].0))?;
    let common = [verb, "--package=keyline", "--release", addon::MESSAGES];
    let mut arguments = common.map(str::to_owned).to_vec();
    arguments.push(format!("--target-dir={}", folder.display()));
    if targets[0].0 == WEB_THREADS {
        arguments.extend(KEEP_LOOKUPS_APART.map(str::to_owned));
    }
    for &(platform, target) in targets {
        arguments.extend([format!("--target={target}"), flags(platform)]);
    }
    Ok(arguments)
}

/// The compiler's flags, as an argument to cargo.
fn flags(platform: Platform) -> String {
    let install_name = format!("-Clink-arg=-Wl,-install_name,@rpath/{}", platform.library);
    let mut flags = match platform.system {
        // Otherwise it would need libunwind.dll.
        System::Windows if platform == WINDOWS_ARM => vec!["-Ctarget-feature=+crt-static"],
        System::Windows | System::Linux => vec![],
        System::MacOs | System::Ios => vec![
            &*install_name,
            // Godot's export renames the library on iOS, and signing adds a load command.
            "-Clink-arg=-Wl,-headerpad_max_install_names",
        ],
        System::Android => vec!["-Clink-arg=-Wl,-z,max-page-size=16384"],
        System::Web { .. } => vec![
            "-Clink-arg=-sSIDE_MODULE=2",
            "-Zlink-native-libraries=no",
            "-Cpanic=abort",
            // Otherwise gdext's globals would be shared with any other extension made with it.
            "-Zdefault-visibility=hidden",
        ],
    };
    if platform == WEB_THREADS {
        flags.extend(["-Ctarget-feature=+atomics", "-Clink-arg=-pthread"]);
    }
    let remaps = addon::path_remaps();
    flags.extend(remaps.iter().map(String::as_str));
    format!(
        "--config=target.{}.rustflags={}",
        platform.target,
        json!(flags)
    )
}

/// A platform's linker, as what a command needs in order to find it.
#[derive(Default)]
pub struct Tools {
    /// Goes before the user's `PATH`.
    programs: Option<PathBuf>,
    variables: Vec<(String, OsString)>,
}

impl Tools {
    /// Zig links against any glibc's symbols, against macOS's without Apple's SDK, and for Windows
    /// on Arm, which Debian's MinGW lacks.
    fn zig() -> Result<Self> {
        let packages = ["cargo-zigbuild==0.22.1", "ziglang==0.15.2"];
        Ok(Self {
            programs: Some(tools::python_programs("zig-0.15.2", &packages)?),
            variables: vec![("MACOSX_DEPLOYMENT_TARGET".to_owned(), MACOS.into())],
        })
    }

    pub fn mingw() -> Result<Self> {
        tools::require("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-posix")?;
        Ok(Self::default())
    }

    pub fn emscripten() -> Result<Self> {
        let emscripten = tools::conda("emscripten-4.0.9", &["emscripten=4.0.9".to_owned()])?;
        // The Binaryen that comes with that package is too old for it.
        let binaryen = tools::conda("binaryen-121", &["binaryen=121".to_owned()])?;
        Ok(Self {
            programs: Some(emscripten.join("bin")),
            variables: vec![("EM_BINARYEN_ROOT".to_owned(), binaryen.into())],
        })
    }

    fn ndk(platform: Platform) -> Result<Self> {
        let ndk = env::var_os("ANDROID_NDK_HOME").context(
            "Android needs its NDK. Install it with `sdkmanager \"ndk;28.1.13356709\"`, and set \
             ANDROID_NDK_HOME to its folder",
        )?;
        let host = if OS == "macos" { "darwin" } else { OS };
        let target = platform.target.replace("armv7", "armv7a");
        let linker = Path::new(&ndk).join(format!(
            "toolchains/llvm/prebuilt/{host}-x86_64/bin/{target}{ANDROID_API}-clang"
        ));
        ensure!(
            linker.exists(),
            "ANDROID_NDK_HOME has no {}",
            linker.display()
        );
        let variable = format!("CARGO_TARGET_{}_LINKER", platform.target.replace('-', "_"));
        Ok(Self {
            programs: None,
            variables: vec![(variable.to_uppercase(), linker.into())],
        })
    }

    fn xcode() -> Result<Self> {
        ensure!(OS == "macos", "iOS needs Xcode, so build it on a Mac");
        Ok(Self {
            programs: None,
            variables: vec![("IPHONEOS_DEPLOYMENT_TARGET".to_owned(), IOS.into())],
        })
    }

    pub fn apply(self, mut command: Expression) -> Result<Expression> {
        let path = env::var_os("PATH").unwrap_or_default();
        let path = self.programs.into_iter().chain(env::split_paths(&path));
        command = command.env("PATH", env::join_paths(path)?);
        for (name, value) in self.variables {
            command = command.env(name, value);
        }
        // Either would replace the flags that the platform needs.
        Ok(command
            .env_remove("RUSTFLAGS")
            .env_remove("CARGO_ENCODED_RUSTFLAGS"))
    }
}
