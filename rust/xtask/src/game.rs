//! The small game in `tests/release`, which looks for the lines of every feature.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::addon::Profile;
use crate::engine::{Engine, Player, Renderer};
use crate::{project, workspace};

/// What the game prints once it has seen them.
const SUCCESS: &str = "Every feature drew its lines";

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
    let log = player.run_clean(folder, Some(renderer), &["--quit-after", "6000"])?;
    ensure!(
        log.iter().any(|line| line == SUCCESS),
        "the game did not finish:\n{}",
        log.join("\n")
    );
    Ok(())
}
