//! `cargo xtask package`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::addon::{self, Profile};
use crate::platforms::{self, PLATFORMS, Platform, cross};
use crate::{notices, workspace};

#[derive(Args)]
pub struct Options {
    /// Build for these in place of this machine: `all`, or a list such as `windows,web,linux-arm64`.
    /// `all` leaves out `android` and `ios`, which need their own SDKs.
    #[arg(long, value_delimiter = ',')]
    platforms: Vec<String>,
    /// A folder of libraries that were built on other platforms, to add to the zip.
    #[arg(long)]
    libraries: Option<PathBuf>,
}

/// The one file beside `addons`. Godot's Asset Library takes a lone top folder for a wrapper and
/// strips it, which would put the addon in `res://keyline`, where it finds no shader.
pub const NOTE: &str = "keyline_install.txt";
const NOTE_TEXT: &str = "Keyline is in addons/keyline, and must stay there. Its README says how to \
    begin.\nThis file only makes Godot's Asset Library keep that path. You may delete it.\n";

/// Where the zip is written, relative to the repository.
pub fn zip_path() -> String {
    format!("dist/keyline-{}.zip", workspace::VERSION)
}

pub fn run(options: &Options) -> Result<()> {
    let platforms = platforms::select(&options.platforms)?;
    let folder = Path::new(addon::FOLDER);
    let mut contents = BTreeMap::new();
    for file in workspace::files(folder)? {
        if !file.starts_with("bin") {
            contents.insert(file.clone(), fs::read(folder.join(file))?);
        }
    }
    if let Some(libraries) = &options.libraries {
        for file in workspace::files(libraries)? {
            contents.insert(
                Path::new("bin").join(&file),
                fs::read(libraries.join(file))?,
            );
        }
    }
    if platforms.is_empty() {
        addon::build(Profile::Shipped)?;
        let library = fs::read(folder.join(addon::library()))?;
        contents.entry(addon::library().into()).or_insert(library);
    }
    for &platform in &platforms {
        let library = fs::read(cross::build(platform)?)?;
        contents.insert(Path::new("bin").join(platform.library), library);
    }
    contents.insert("LICENSE".into(), fs::read("LICENSE")?);
    let is_held = |each: &&Platform| contents.contains_key(&Path::new("bin").join(each.library));
    let targets = PLATFORMS.iter().filter(is_held).map(|each| each.target);
    let targets = targets
        .chain(platforms.is_empty().then_some("host-tuple"))
        .collect();
    for (file, text) in notices::collect(&targets, &platforms)? {
        contents.insert(file.into(), text.into_bytes());
    }

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(NOTE, SimpleFileOptions::default())?;
    zip.write_all(NOTE_TEXT.as_bytes())?;
    for (file, bytes) in contents {
        zip.start_file_from_path(folder.join(file), SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    let path = workspace::root().join(zip_path());
    workspace::write(&path, zip.finish()?.get_ref())?;
    println!("{}", path.display());
    Ok(())
}
