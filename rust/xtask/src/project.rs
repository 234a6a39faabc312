//! Making a Godot project ready to run.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use zip::ZipArchive;

use crate::addon::{self, Profile};
use crate::engine::{Engine, Player};
use crate::workspace;

/// The folder of the demo's page that checks a device. The tests run it, and share its brute force.
const DEVICE_CHECK: &str = "device";

/// The demo project, with the addon built, installed and imported.
pub fn demo(engine: &Engine) -> Result<PathBuf> {
    prepare(
        engine,
        workspace::root().join("godot_project"),
        Profile::Debug,
    )
}

/// The test project, likewise.
pub fn tests(engine: &Engine, profile: Profile) -> Result<PathBuf> {
    prepare(engine, test_folder()?, profile)
}

/// The test project, with the addon that a packaged zip holds.
pub fn tests_of_zip(engine: &Engine, zip: &Path) -> Result<PathBuf> {
    let file = fs::File::open(zip).with_context(|| format!("cannot open {}", zip.display()))?;
    let unpacked = workspace::fresh_output("unzipped")?;
    ZipArchive::new(file)?.extract(&unpacked)?;
    import(engine, test_folder()?, &unpacked.join(addon::FOLDER))
}

/// It gets a copy of the art in `KEYLINE_CORPUS`, so that the art goes through the importer as a
/// user's does.
fn test_folder() -> Result<PathBuf> {
    let project = workspace::root().join("tests");
    if let Some(corpus) = env::var_os("KEYLINE_CORPUS") {
        workspace::copy_tree(corpus.as_ref(), &project.join("corpus"))
            .context("cannot copy KEYLINE_CORPUS")?;
    }
    let page = workspace::root().join("godot_project").join(DEVICE_CHECK);
    mirror(&page, &project.join(DEVICE_CHECK))?;
    // After a run that crashed, the editor would open the scenes that it left.
    workspace::write(&project.join(".godot/editor/editor_layout.cfg"), b"")?;
    Ok(project)
}

/// Builds the addon, installs it in `project` and imports that.
pub fn prepare(engine: &Engine, project: PathBuf, profile: Profile) -> Result<PathBuf> {
    addon::build(profile)?;
    import(engine, project, Path::new(addon::FOLDER))
}

fn import(engine: &Engine, project: PathBuf, source: &Path) -> Result<PathBuf> {
    mirror(source, &project.join(addon::FOLDER))?;
    // Godot aborts at the end of a headless import during which it discovers an extension.
    let extension = format!("res://{}/keyline.gdextension\n", addon::FOLDER);
    workspace::write(
        &project.join(".godot/extension_list.cfg"),
        extension.as_bytes(),
    )?;
    engine.run_clean(&project, None, &["--import"])?;
    Ok(project)
}

/// Mirrors a folder with copies, since Windows and Godot's file watcher handle links badly.
fn mirror(source: &Path, copy: &Path) -> Result<()> {
    workspace::copy_tree(source, copy)?;
    for file in workspace::files(copy)? {
        let is_godots_own = file
            .extension()
            .is_some_and(|ending| ending == "uid" || ending == "import");
        let original = if is_godots_own {
            file.with_extension("")
        } else {
            file.clone()
        };
        if !source.join(original).exists() {
            fs::remove_file(copy.join(file))?;
        }
    }
    Ok(())
}
