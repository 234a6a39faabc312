//! `cargo xtask bench`.

use std::fs;

use anyhow::Result;
use clap::Args;

use crate::addon::Profile;
use crate::engine::{Engine, Renderer};
use crate::run::Run;
use crate::verdict::Tally;
use crate::{project, tools, workspace};

const HEADER: &str = "\
| Work | Beside | Renderer | Keyline | The other | Ratio |
|---|---|---|---|---|---|
";

#[derive(Args)]
pub struct Options {
    /// Run only the benchmarks whose name contains this.
    #[arg(default_value = "")]
    filter: String,
    /// The renderers of the frame benchmarks.
    #[arg(
        long,
        short,
        value_delimiter = ',',
        default_value = "compatibility,forward_plus"
    )]
    renderer: Vec<Renderer>,
    /// Use the debug library and leave out the core's benchmarks: for writing a benchmark.
    #[arg(long)]
    debug: bool,
    /// Leave out the core's benchmarks.
    #[arg(long)]
    no_core: bool,
}

pub fn run(options: &Options) -> Result<()> {
    if !options.debug && !options.no_core {
        tools::cargo(&[
            "bench",
            "--package=keyline-core",
            "--bench=core",
            "--",
            &options.filter,
        ])
        .run()?;
    }

    let engine = Engine::find()?;
    let profile = if options.debug {
        Profile::Debug
    } else {
        Profile::Release
    };
    let project = project::tests(&engine, profile)?;
    let mut tally = Tally::default();
    let mut table = HEADER.to_owned();
    for renderer in [None]
        .into_iter()
        .chain(options.renderer.iter().copied().map(Some))
    {
        let run = Run {
            suite: "bench",
            renderer,
            filter: &options.filter,
            only: None,
            verbose: true,
        };
        run.judge(&engine, &project, &mut tally, |line| {
            if let Some(row) = line.strip_prefix("@@row ") {
                table.extend([row, "\n"]);
            }
        })?;
    }
    println!("\n{table}");
    fs::write(workspace::output("bench")?.join("table.md"), table)?;
    if !tally.is_empty() {
        tally.conclude();
    }
    Ok(())
}
