//! Building the library into `addons/keyline`.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{tools, workspace};

/// The addon's place in this repository and in every project.
pub const FOLDER: &str = "addons/keyline";

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

/// Builds the library and puts it where `keyline.gdextension` expects it.
pub fn build(profile: Profile) -> Result<()> {
    let profile = match profile {
        Profile::Debug => "--profile=dev",
        Profile::Release => "--profile=release",
    };
    let format = "--message-format=json-render-diagnostics";
    let messages = tools::cargo(&["build", "--package=keyline", profile, format]).read()?;
    let built = messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "keyline")
        .find_map(|message| message["filenames"][0].as_str().map(PathBuf::from))
        .context("cargo built no library")?;
    workspace::write(&Path::new(FOLDER).join(library()), &fs::read(built)?)
}

/// This platform's library, relative to the addon.
pub fn library() -> String {
    format!("bin/{DLL_PREFIX}keyline.{OS}.{ARCH}{DLL_SUFFIX}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_file_lists_the_library_that_we_build() {
        let path = workspace::root().join(FOLDER).join("keyline.gdextension");
        let listed = fs::read_to_string(path).unwrap();
        assert!(listed.contains(&format!("\"{}\"", library())));
    }
}
