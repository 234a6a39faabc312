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
use crate::{notices, workspace};

#[derive(Args)]
pub struct Options {
    /// A folder of libraries that were built on other platforms, to add to the zip.
    #[arg(long)]
    libraries: Option<PathBuf>,
}

/// Where the zip is written, relative to the repository.
pub fn zip_path() -> String {
    format!("dist/keyline-{}.zip", workspace::VERSION)
}

pub fn run(options: &Options) -> Result<()> {
    addon::build(Profile::Release)?;
    let folder = Path::new(addon::FOLDER);
    let mut contents = BTreeMap::new();
    for file in workspace::files(folder)? {
        if !file.starts_with("bin") || file == Path::new(&addon::library()) {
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
    contents.insert("LICENSE".into(), fs::read("LICENSE")?);
    contents.insert("THIRD_PARTY.txt".into(), notices::collect()?.into_bytes());

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (file, bytes) in contents {
        zip.start_file_from_path(folder.join(file), SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    let path = workspace::root().join(zip_path());
    workspace::write(&path, zip.finish()?.get_ref())?;
    println!("{}", path.display());
    Ok(())
}
