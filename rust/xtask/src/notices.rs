//! The licences of what is linked into the libraries.
//!
//! cargo-about would list the crates alone, not the standard library or the linkers' runtimes, and
//! takes longer to build than Keyline does.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use duct::cmd;
use serde_json::Value;

use crate::platforms::cross;
use crate::platforms::{Platform, System, WINDOWS_ARM};
use crate::tools;

const PREFACE: &str = "\
Keyline's library contains the Rust standard library (MIT OR Apache-2.0,
https://github.com/rust-lang/rust) and the crates below, all unmodified. The source of each is at
the address given. The crates under MPL-2.0 are subject to the Mozilla Public License 2.0, whose
text is at https://mozilla.org/MPL/2.0/.

";
const RUST: &str = "\
The notices of the standard library, and of the crates within it, are in THIRD_PARTY_RUST.html.";
const MINGW: &str = "\
The Windows libraries contain start-up code from the mingw-w64 runtime (https://www.mingw-w64.org),
whose notices follow. That for x86_64 also contains parts of GCC's libgcc (https://gcc.gnu.org), under
GPL-3.0-or-later with the GCC Runtime Library Exception, which follows those.";
const LLVM: &str = "\
The libraries for Linux, macOS, Android and Windows on Arm may contain parts of LLVM's libunwind and
compiler-rt (https://llvm.org), under Apache-2.0 with the LLVM exceptions below, and of Zig's port of
compiler-rt (https://ziglang.org; MIT, Copyright (c) Zig contributors). Those for Android contain
start-up code from the NDK (BSD-2-Clause, Copyright (C) The Android Open Source Project).";

/// The files of notices, by name, for a zip with libraries for `targets`. `built` are the platforms
/// that `--platforms` linked, each with a runtime that we know.
pub fn collect(
    targets: &BTreeSet<&str>,
    built: &[Platform],
) -> Result<Vec<(&'static str, String)>> {
    let mut notices = crates(targets)?;
    if built.is_empty() {
        return Ok(vec![("THIRD_PARTY.txt", notices)]);
    }
    let rust = if built.iter().all(|each| each.needs_sdk()) {
        cmd!("rustc", "--print=sysroot").read()?.into()
    } else {
        cross::toolchain()?
    };
    let read = |path: &Path| {
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let rust = |file: &str| read(&rust.join("share/doc/rust").join(file));

    writeln!(notices, "\n==== Rust ====\n\n{RUST}")?;
    let has = |system| built.iter().any(|each| each.system == system);
    if has(System::Windows) {
        // Its package has the notices, which hold for Zig's copy of the runtime too.
        cross::Tools::mingw()?;
        let mingw = read("/usr/share/doc/mingw-w64-common/copyright".as_ref())?;
        let exception = rust("licenses/GCC-exception-3.1.txt")?;
        writeln!(
            notices,
            "\n==== mingw-w64, libgcc ====\n\n{MINGW}\n\n{mingw}\n{exception}"
        )?;
    }
    let with_llvm = [System::Linux, System::MacOs, System::Android];
    if with_llvm.into_iter().any(has) || built.contains(&WINDOWS_ARM) {
        writeln!(
            notices,
            "\n==== libunwind, compiler-rt, NDK ====\n\n{LLVM}\n"
        )?;
        for licence in ["Apache-2.0", "LLVM-exception", "MIT", "BSD-2-Clause"] {
            writeln!(notices, "{}", rust(&format!("licenses/{licence}.txt"))?)?;
        }
    }
    Ok(vec![
        ("THIRD_PARTY.txt", notices),
        ("THIRD_PARTY_RUST.html", rust("COPYRIGHT-library.html")?),
    ])
}

/// A list of the crates that any of these targets links, then each distinct licence file of theirs.
fn crates(targets: &BTreeSet<&str>) -> Result<String> {
    let cargo = |arguments: &[&str], flag| {
        let targets = targets.iter().flat_map(|&target| [flag, target]);
        tools::cargo(&arguments.iter().copied().chain(targets).collect::<Vec<_>>()).read()
    };
    let tree = [
        "tree",
        "--package=keyline",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
    ];
    let tree = cargo(&tree, "--target")?;
    let linked: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| {
            let mut words = line.split(' ');
            Some((words.next()?, words.next()?.strip_prefix('v')?))
        })
        .collect();
    let metadata = cargo(&["metadata", "--format-version=1"], "--filter-platform")?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut notices = PREFACE.to_owned();
    let mut texts: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for package in metadata["packages"]
        .as_array()
        .context("cargo lists no packages")?
    {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let (name, version) = (field("name"), field("version"));
        if field("source").is_empty() || !linked.contains(&(name, version)) {
            continue;
        }
        writeln!(
            notices,
            "{name} {version}, {}, {}",
            field("license"),
            field("repository")
        )?;
        for text in licence_texts(&Path::new(field("manifest_path")).with_file_name(""))? {
            texts.entry(text).or_default().push(name);
        }
    }
    for (text, names) in texts {
        writeln!(notices, "\n==== {} ====\n\n{text}", names.join(", "))?;
    }
    Ok(notices)
}

fn licence_texts(folder: &Path) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let is_licence = ["LICEN", "COPYING", "NOTICE"]
            .iter()
            .any(|start| name.starts_with(start));
        if is_licence && entry.file_type()?.is_file() {
            texts.insert(fs::read_to_string(entry.path())?.trim_end().to_owned());
        }
    }
    Ok(texts)
}
