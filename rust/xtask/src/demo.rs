//! `cargo xtask demo` and `editor`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::debian_godot::test_engines;
use crate::engine::{Engine, Player, Renderer};
use crate::platforms::WEB;
use crate::players::browser::{self, Server};
use crate::{display, project, workspace};

#[derive(Args)]
pub struct Options {
    /// Start on, or photograph only, the pages whose name contains this.
    #[arg(default_value = "")]
    page: String,
    #[arg(long, short, default_value = "compatibility")]
    renderer: Renderer,
    /// Export it for the web, and serve it to this machine's browsers until Ctrl+C.
    #[arg(long, conflicts_with = "renderer")]
    web: bool,
    /// The port that `--web` serves on.
    #[arg(long, default_value_t = 8060, requires = "web")]
    port: u16,
}

pub fn run(options: &Options) -> Result<()> {
    let engine = Engine::find()?;
    let project = project::demo(&engine)?;
    let page = format!("--page={}", options.page);
    if options.web {
        return serve(&engine, &project, options.port, &page);
    }
    if display::is_present() {
        let arguments = [options.renderer.arguments(), vec!["--", &page]].concat();
        engine.command(&project, &arguments).run()?;
        return Ok(());
    }
    let folder = workspace::output("screenshots")?;
    print(screenshots(
        &engine,
        &project,
        options.renderer,
        &options.page,
        &folder,
    )?);
    Ok(())
}

fn serve(engine: &Engine, project: &Path, port: u16, page: &str) -> Result<()> {
    // Debian's editor has no template for the web. Any other uses the one that is installed.
    let is_debians = engine.release_template.is_some();
    let template = is_debians
        .then(|| test_engines::template(WEB))
        .transpose()?;
    // A copy, so that the demo's own export presets are left alone.
    let copy = workspace::fresh_output("web-demo")?;
    workspace::copy_tree(project, &copy)?;
    let server = Server::start(&browser::export(engine, &copy, WEB, template)?, port)?;
    println!(
        "Open {} and stop with Ctrl+C",
        server.address(&["--", page])
    );
    server.serve_forever();
    Ok(())
}

pub fn edit() -> Result<()> {
    ensure!(
        display::is_present(),
        "the editor needs a display, and DISPLAY is not set"
    );
    let engine = Engine::find()?;
    let project = project::demo(&engine)?;
    let path = project.join("project.godot");
    let before = fs::read_to_string(&path)?;
    let ran = engine.command(&project, &["--editor"]).run();
    let after = with_features_of(&before, &fs::read_to_string(&path)?);
    workspace::write(&path, after.as_bytes())?;
    Ok(ran.map(drop)?)
}

/// The editor stamps a project with its own version, and the demo must open in the oldest Godot.
fn with_features_of(before: &str, after: &str) -> String {
    let is_features = |line: &&str| line.starts_with("config/features=");
    match [before, after].map(|text| text.lines().find(is_features)) {
        [Some(old), Some(new)] => after.replace(new, old),
        _ => after.to_owned(),
    }
}

/// Has the gallery save each page whose name contains `page` into `folder`.
pub fn screenshots(
    engine: &Engine,
    project: &Path,
    renderer: Renderer,
    page: &str,
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    let settings = [
        format!("--page={page}"),
        format!("--screenshots={}", folder.display()),
    ];
    let arguments = ["--fixed-fps", "5", "--", &settings[0], &settings[1]];
    let log = engine.run_clean(project, Some(renderer), &arguments)?;
    let saved = log.iter().filter_map(|line| line.strip_prefix("Saved "));
    let saved: Vec<_> = saved.map(PathBuf::from).collect();
    ensure!(
        !saved.is_empty(),
        "the demo has no page named like {page:?}"
    );
    Ok(saved)
}

pub fn print(paths: Vec<PathBuf>) {
    for path in paths {
        println!("{}", path.display());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editing_keeps_the_version_and_every_other_change() {
        let settings = |version, name| format!("config/features=({version})\nconfig/name={name}\n");
        assert_eq!(
            with_features_of(&settings("4.6", "old"), &settings("4.7", "new")),
            settings("4.6", "new")
        );
    }
}
