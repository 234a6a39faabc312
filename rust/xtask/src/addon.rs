//! Building the library into `addons/keyline`.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use duct::Expression;
use serde_json::{Value, json};

use crate::{tools, workspace};

/// The addon's place in this repository and in every project.
pub const FOLDER: &str = "addons/keyline";

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
    /// Release, without the builder's paths.
    Shipped,
}

/// Makes cargo say what it built, for [`built_by`].
pub const MESSAGES: &str = "--message-format=json-render-diagnostics";

/// Builds the library and puts it where `keyline.gdextension` expects it.
pub fn build(profile: Profile) -> Result<()> {
    let remaps = format!(
        "--config=target.'cfg(all())'.rustflags={}",
        json!(path_remaps())
    );
    let profile: &[&str] = match profile {
        Profile::Debug => &["--profile=dev"],
        Profile::Release => &["--profile=release"],
        // Naming the target gives it a folder of its own, so it and `Release` are each built once.
        Profile::Shipped => &["--profile=release", "--target=host-tuple", &remaps],
    };
    let cargo = tools::cargo(&[&["build", "--package=keyline", MESSAGES], profile].concat());
    workspace::write(
        &Path::new(FOLDER).join(library()),
        &fs::read(built_by(&cargo)?)?,
    )
}

/// Runs `cargo`, and returns the library that it built.
pub fn built_by(cargo: &Expression) -> Result<PathBuf> {
    cargo
        .read()?
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "keyline")
        .find_map(|message| message["filenames"][0].as_str().map(PathBuf::from))
        .context("cargo built no library")
}

/// Gives a project's copy of the addon another platform's library.
pub fn add_library(project: &Path, library: &Path) -> Result<()> {
    let name = library.file_name().context("a library needs a name")?;
    workspace::write(
        &project.join(FOLDER).join("bin").join(name),
        &fs::read(library)?,
    )
}

/// The builder's folders, which panic messages would give away, and the name that each gets in a
/// release. Where one lies inside another, the later counts.
fn private_folders() -> Vec<(PathBuf, &'static str)> {
    let named = |variable| env::var_os(variable).map(PathBuf::from);
    let folders = [
        (dirs::home_dir(), "home"),
        (named("RUSTUP_HOME"), "rustup"),
        (named("CARGO_HOME"), "cargo"),
        (workspace::cache().ok(), "cache"),
        (Some(workspace::root().to_owned()), "keyline"),
        (named("CARGO_TARGET_DIR"), "target"),
    ];
    let folders = folders
        .into_iter()
        .filter_map(|(folder, name)| Some((folder?, name)));
    folders
        .filter(|(folder, _)| folder.is_absolute() && folder.parent().is_some())
        .collect()
}

/// The compiler's flags that keep the builder's folders out of a library.
pub fn path_remaps() -> Vec<String> {
    let flag =
        |(folder, name): (PathBuf, _)| format!("--remap-path-prefix={}={name}", folder.display());
    private_folders().into_iter().map(flag).collect()
}

/// Fails if the library names one of the builder's folders.
pub fn check_paths(library: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(library);
    for (folder, _) in private_folders() {
        let folder = folder.join("");
        ensure!(
            !text.contains(&*folder.to_string_lossy()),
            "it holds the path {}",
            folder.display()
        );
    }
    Ok(())
}

/// This platform's library, relative to the addon.
pub fn library() -> String {
    format!("bin/{DLL_PREFIX}keyline.{OS}.{ARCH}{DLL_SUFFIX}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_file_lists_the_library_and_the_version_that_we_build() {
        let path = workspace::root().join(FOLDER).join("keyline.gdextension");
        let listed = fs::read_to_string(path).unwrap();
        assert!(listed.contains(&format!("\"{}\"", library())));
        let version = format!("\nversion = \"{}\"\n", workspace::VERSION);
        assert!(
            listed.contains(&version),
            "keyline.gdextension needs{version}"
        );
    }
}
