//! Where things are, and the few file operations that the commands share.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("xtask lives in rust/xtask")
}

/// A folder under `target/` for what the commands write, created on demand.
pub fn output(name: &str) -> Result<PathBuf> {
    created(root().join("target").join(name))
}

/// Like [`output`], but emptied.
pub fn fresh_output(name: &str) -> Result<PathBuf> {
    fs::remove_dir_all(output(name)?)?;
    output(name)
}

/// The user's cache folder, for downloads that outlive a checkout.
pub fn cache() -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("this user has no cache folder")?;
    created(cache.join("keyline"))
}

/// A folder in the cache, which `make` fills unless an earlier run finished doing so.
pub fn cached(name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let _turn = wait_for_turn(name)?;
    let folder = created(cache()?.join(name))?;
    let finished = folder.join("finished");
    if !finished.exists() {
        eprintln!("Setting up {}, once", folder.display());
        make(&folder)?;
        File::create(finished)?;
    }
    Ok(folder)
}

/// Other xtasks that ask for `name` wait until the file is dropped.
pub fn wait_for_turn(name: &str) -> Result<File> {
    let lock = File::create(cache()?.join(format!("{name}.lock")))?;
    lock.lock()?;
    Ok(lock)
}

fn created(folder: PathBuf) -> Result<PathBuf> {
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

/// Every file under `folder`, relative to it, in a fixed order.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

/// Writes a file unless it holds `bytes` already, so that Godot does not import it again.
///
/// The old file is unlinked, not overwritten, because an open editor may have it mapped.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() {
        if fs::read(path)? == bytes {
            return Ok(());
        }
        fs::remove_file(path)?;
    }
    created(path.parent().context("a file needs a folder")?.to_owned())?;
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Copies every file under `from` to the same place under `to`.
pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for file in files(from)? {
        write(&to.join(&file), &fs::read(from.join(&file))?)?;
    }
    Ok(())
}
