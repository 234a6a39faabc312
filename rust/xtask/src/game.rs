//! The small game in `tests/release`, which looks for the lines of every feature.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::addon::Profile;
use crate::engine::{Engine, Player, Renderer};
use crate::{project, verdict, workspace};

/// What the game prints once it has seen them.
const SUCCESS: &str = "Every feature drew its lines";
/// What it prints where only Godot can draw some art, and the engine has no hook for that.
const WITHOUT_XR: &str = r#"Missing: ["outline of a script\'s drawing"]"#;
const ARGUMENTS: [&str; 2] = ["--quit-after", "6000"];

/// Makes `project` into the game.
pub fn install(project: &Path) -> Result<()> {
    let fixture = workspace::root().join("tests/release");
    for (file, name) in [
        ("game.gd", "game.gd"),
        ("game.tscn", "game.tscn"),
        // Under its real name, it would hide the folder from the test project.
        ("project.cfg", "project.godot"),
    ] {
        workspace::write(&project.join(name), &std::fs::read(fixture.join(file))?)?;
    }
    Ok(())
}

/// The game with this checkout's addon, imported.
pub fn project(editor: &Engine) -> Result<PathBuf> {
    let folder = workspace::output("game")?;
    install(&folder)?;
    project::prepare(editor, folder, Profile::Debug)
}

pub fn play(player: &dyn Player, folder: &Path, renderer: Renderer) -> Result<()> {
    let log = player.run_clean(folder, Some(renderer), &ARGUMENTS)?;
    ensure!(
        log.iter().any(|line| line == SUCCESS),
        "the game did not finish:\n{}",
        log.join("\n")
    );
    Ok(())
}

/// For Compatibility in a template without XR. All else keeps its lines, and one warning says what to do.
pub fn play_without_xr(player: &dyn Player, folder: &Path, renderer: Renderer) -> Result<()> {
    let mut log = Vec::new();
    let mut keep = |line: &str| log.push(line.to_owned());
    let exited = player.watch(folder, Some(renderer), &ARGUMENTS, &mut keep)?;
    let problems = Vec::from_iter(log.iter().filter(|line| verdict::is_problem(line)));
    let has_warned = matches!(problems[..], [it] if it.contains("template with XR"));
    ensure!(
        exited && has_warned && log.iter().any(|line| line == WITHOUT_XR),
        "the game should lack one line, and warn once:\n{}",
        log.join("\n")
    );
    Ok(())
}
