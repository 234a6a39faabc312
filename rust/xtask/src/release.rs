//! Tests of the zip, as a user meets it: built from a clone, unpacked, opened, run and exported.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Result, ensure};
use duct::cmd;
use zip::ZipArchive;

use crate::engine::{Engine, Renderer};
use crate::verdict::Tally;
use crate::{addon, package, tools, workspace};

/// What `tests/release/game.gd` prints once it has seen the lines of every feature.
const SUCCESS: &str = "Every feature drew its lines";
const EMPTY_PROJECT: &str = "config_version=5\n";

pub fn test(engine: &Engine, renderers: &[Renderer], tally: &mut Tally) -> Result<()> {
    let project = workspace::fresh_output("release-test/project")?;
    ZipArchive::new(package_a_clone()?)?.extract(&project)?;
    tally.record("release/contents", check_contents(&project));

    let fixture = workspace::root().join("tests/release");
    fs::write(project.join("project.godot"), EMPTY_PROJECT)?;
    let open = ["--editor", "--quit-after", "600"];
    let opened = engine.run_clean(&project, Some(renderers[0]), &open);
    tally.record("release/first_open", opened.map(drop));

    let main_scene = "[application]\nrun/main_scene=\"res://game.tscn\"\n";
    fs::write(
        project.join("project.godot"),
        [EMPTY_PROJECT, main_scene].concat(),
    )?;
    for file in ["game.gd", "game.tscn"] {
        fs::copy(fixture.join(file), project.join(file))?;
    }
    for &renderer in renderers {
        let played = play(engine, &project, renderer);
        tally.record(&format!("release/run [{}]", renderer.label()), played);
    }
    for filter in ["all_resources", "scenes"] {
        let exported = export_and_play(engine, &project, filter, renderers);
        tally.record(&format!("release/export_{filter}"), exported);
    }
    Ok(())
}

fn package_a_clone() -> Result<File> {
    let clone = workspace::fresh_output("release-test/clone")?;
    let url = format!("file://{}", workspace::root().display());
    cmd!("git", "clone", "--quiet", url, &clone).run()?;
    tools::cargo(&["xtask", "package"])
        .dir(&clone)
        .env("CARGO_TARGET_DIR", workspace::output("release-test/build")?)
        .run()?;
    Ok(File::open(clone.join(package::zip_path()))?)
}

fn check_contents(project: &Path) -> Result<()> {
    for file in workspace::files(project)? {
        ensure!(
            file.starts_with(addon::FOLDER),
            "{} is outside the addon",
            file.display()
        );
    }
    let folder = project.join(addon::FOLDER);
    for file in [
        "README.md",
        "LICENSE",
        "icons",
        "shaders",
        "keyline.gdextension",
    ] {
        ensure!(folder.join(file).exists(), "{file} is missing");
    }
    let notices = fs::read_to_string(folder.join("THIRD_PARTY.txt"))?;
    for needed in [
        "\ngodot ",
        "\nglam ",
        "\nrayon ",
        "Permission is hereby granted",
    ] {
        ensure!(notices.contains(needed), "the notices lack {needed:?}");
    }
    let library = fs::read(folder.join(addon::library()))?;
    let has_symbols = library.windows(8).any(|bytes| bytes == b".symtab\0");
    ensure!(!has_symbols, "the library is not stripped");
    Ok(())
}

fn play(engine: &Engine, folder: &Path, renderer: Renderer) -> Result<()> {
    let log = engine.run_clean(folder, Some(renderer), &["--quit-after", "600"])?;
    ensure!(
        log.iter().any(|line| line == SUCCESS),
        "the game did not finish:\n{}",
        log.join("\n")
    );
    Ok(())
}

/// Exports with the release template. `filter` is the preset's choice of resources.
fn export_and_play(
    engine: &Engine,
    project: &Path,
    filter: &str,
    renderers: &[Renderer],
) -> Result<()> {
    ensure!(
        (OS, ARCH) == ("linux", "x86_64"),
        "the export preset is for Linux on x86_64"
    );
    // With no custom template, Godot uses the installed ones, and says so if there are none.
    let template = engine.release_template.clone().unwrap_or_default();
    // An export of selected scenes takes only what they refer to, unless it is told of the addon.
    let include = if filter == "scenes" {
        "addons/keyline/*.gdextension, addons/keyline/shaders/*"
    } else {
        ""
    };
    let preset = fs::read_to_string(workspace::root().join("tests/release/export_presets.cfg"))?
        .replace("\"FILTER\"", &serde_json::to_string(filter)?)
        .replace("INCLUDE", include)
        .replace("\"TEMPLATE\"", &serde_json::to_string(&template)?);
    fs::write(project.join("export_presets.cfg"), preset)?;

    let folder = workspace::fresh_output("release-test/exported")?;
    let game = folder.join(format!("game.{ARCH}{EXE_SUFFIX}"));
    engine.run_clean(
        project,
        None,
        &["--export-release", "Linux", &game.to_string_lossy()],
    )?;
    renderers
        .iter()
        .try_for_each(|&renderer| play(&engine.exported(&game), &folder, renderer))
}
