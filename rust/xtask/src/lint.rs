//! `cargo xtask lint`.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use duct::cmd;

use crate::engine::{Engine, Player};
use crate::{project, tools, workspace};

const GDSCRIPT_FOLDERS: [&str; 3] = ["addons", "godot_project", "tests"];

#[derive(Args)]
pub struct Options {
    /// Format the code, where the default only checks it.
    #[arg(long)]
    fix: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let check: &[&str] = if options.fix { &[] } else { &["--check"] };
    let clippy = [
        "clippy",
        "--workspace",
        "--all-targets",
        "--",
        "--deny=warnings",
    ];
    let steps = [
        (
            "rustfmt",
            tools::cargo(&[&["fmt", "--all"], check].concat()),
        ),
        ("clippy", tools::cargo(&clippy)),
        (
            "gdformat",
            cmd(
                tools::gdtoolkit("gdformat")?,
                [check, &GDSCRIPT_FOLDERS].concat(),
            ),
        ),
        ("gdlint", cmd(tools::gdtoolkit("gdlint")?, GDSCRIPT_FOLDERS)),
    ];
    let mut failed = Vec::new();
    for (name, step) in steps {
        if !step.unchecked().run()?.status.success() {
            failed.push(name);
        }
    }
    if let Err(error) = check_types() {
        eprintln!("{error:#}");
        failed.push("the GDScript type check");
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    println!("lint is clean");
    Ok(())
}

/// Compiles each script of the demo, whose project settings make an untyped declaration an error.
fn check_types() -> Result<()> {
    let engine = Engine::find()?;
    let project = project::demo(&engine)?;
    let is_script = |file: &&Path| file.extension().is_some_and(|ending| ending == "gd");
    for script in workspace::files(&project)?
        .iter()
        .map(AsRef::as_ref)
        .filter(is_script)
    {
        engine.run_clean(
            &project,
            None,
            &["--check-only", "--script", &script.to_string_lossy()],
        )?;
    }
    Ok(())
}
