//! The licences of the crates that are linked into the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::tools;

const PREFACE: &str = "\
Keyline's library contains the Rust standard library (MIT OR Apache-2.0,
https://github.com/rust-lang/rust) and the crates below, all unmodified. The source of each is at
the address given. The crates under MPL-2.0 are subject to the Mozilla Public License 2.0, whose
text is at https://mozilla.org/MPL/2.0/.

";

/// A list of the crates, then each distinct licence file that they ship.
pub fn collect() -> Result<String> {
    let tree = [
        "tree",
        "--package=keyline",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
    ];
    let tree = tools::cargo(&tree).read()?;
    let linked: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| {
            let mut words = line.split(' ');
            Some((words.next()?, words.next()?.strip_prefix('v')?))
        })
        .collect();
    let metadata = [
        "metadata",
        "--format-version=1",
        "--filter-platform=host-tuple",
    ];
    let metadata: Value = serde_json::from_str(&tools::cargo(&metadata).read()?)?;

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
