//! Tests of the zip, as a user meets it: built from a clone, unpacked, opened, run and exported.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Result, ensure};
use duct::cmd;
use zip::ZipArchive;

use crate::engine::{Engine, Player, Renderer};
use crate::export::Preset;
use crate::verdict::{self, Tally};
use crate::{addon, game, package, tools, workspace};

pub fn test(engine: &Engine, renderers: &[Renderer], tally: &mut Tally) -> Result<()> {
    let project = workspace::fresh_output("release-test/project")?;
    ZipArchive::new(package_a_clone()?)?.extract(&project)?;
    tally.record("release/contents", check_contents(&project));

    fs::write(project.join("project.godot"), "config_version=5\n")?;
    let open = ["--editor", "--quit-after", "600"];
    let opened = engine.run_clean(&project, Some(renderers[0]), &open);
    tally.record("release/first_open", opened.map(drop));

    game::install(&project)?;
    for &renderer in renderers {
        let played = game::play(engine, &project, renderer);
        tally.record(&format!("release/run [{}]", renderer.label()), played);
    }
    let exported = export_and_play(engine, &project, Preset::new("Linux"), renderers);
    tally.record("release/export", exported);
    Ok(())
}

/// Tests of the export plugin, on this checkout's addon.
pub fn test_exports(engine: &Engine, tally: &mut Tally) -> Result<()> {
    let project = game::project(engine)?;
    let settings = fs::read(project.join("project.godot"))?;
    // The last is what the manual once told users to type, and their presets still hold.
    for (name, filter, include) in [
        ("selected_scenes", "scenes", ""),
        ("selected_resources", "resources", ""),
        (
            "own_filter",
            "scenes",
            "addons/keyline/*.gdextension, addons/keyline/shaders/*",
        ),
    ] {
        let preset = Preset::new("Linux")
            .set("export_filter", filter)
            .set("export_files", ["res://game.tscn"])
            .set("include_filter", include);
        let exported = export_and_play(engine, &project, preset, &[Renderer::Compatibility]);
        let exported = exported.and_then(|()| {
            let is_same = fs::read(project.join("project.godot"))? == settings;
            ensure!(is_same, "the export changed project.godot");
            Ok(())
        });
        tally.record(&format!("export/{name}"), exported);
    }

    let web = |extensions| Preset::new("Web").option("variant/extensions_support", extensions);
    let linux = |processor| Preset::new("Linux").option("binary_format/architecture", processor);
    for (name, preset, words) in [
        (
            "absent_library",
            Preset::new("Windows Desktop"),
            "no library for Windows (x86_64)",
        ),
        (
            "unlisted_library",
            linux("rv64"),
            "no library for Linux (rv64)",
        ),
        (
            "universal",
            Preset::new("macOS"),
            "no library for macOS (arm64, x86_64)",
        ),
        ("web", web(true), "no library for Web (wasm32)"),
        (
            "web_without_extensions",
            web(false),
            "turn on Extensions Support",
        ),
    ] {
        tally.record(
            &format!("export/{name}"),
            expect_warning(engine, &project, &preset, words),
        );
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
    let mut outside = workspace::files(project)?;
    outside.retain(|file| !file.starts_with(addon::FOLDER));
    ensure!(
        outside == [Path::new(package::NOTE)],
        "beside the addon there is {outside:?}, and the Asset Library needs just the note"
    );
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
    addon::check_paths(&library)
}

/// Exports with the release template.
fn export_and_play(
    engine: &Engine,
    project: &Path,
    preset: Preset,
    renderers: &[Renderer],
) -> Result<()> {
    ensure!(
        (OS, ARCH) == ("linux", "x86_64"),
        "the export preset is for Linux on x86_64"
    );
    let folder = workspace::fresh_output("exported/linux")?;
    let program = folder.join(format!("game.{ARCH}{EXE_SUFFIX}"));
    // With no custom template, Godot uses the installed ones, and says so if there are none.
    preset
        .option(
            "custom_template/release",
            engine.release_template.clone().unwrap_or_default(),
        )
        .export(engine, project, "--export-release", &program)?;
    let exported = engine.exported(&program);
    renderers
        .iter()
        .try_for_each(|&renderer| game::play(&exported, &folder, renderer))
}

/// The export must finish with one warning, which has these words and says what will be lost.
fn expect_warning(engine: &Engine, project: &Path, preset: &Preset, words: &str) -> Result<()> {
    preset.save(project)?;
    // A pack needs no template.
    let pack = workspace::fresh_output("exported/pack")?.join("game.pck");
    let arguments = ["--export-pack", Preset::NAME, &pack.to_string_lossy()];
    let mut problems = Vec::new();
    let exited = engine.watch(project, None, &arguments, &mut |line| {
        let is_summary = line.ends_with("completed with warnings.");
        problems.extend((verdict::is_problem(line) && !is_summary).then(|| line.to_owned()));
    })?;
    let is_right = |line: &str| line.contains(words) && line.contains("collision");
    ensure!(
        exited && pack.exists() && matches!(&problems[..], [only] if is_right(only)),
        "expected a pack and one warning with {words:?}, and got {problems:#?}"
    );
    Ok(())
}
