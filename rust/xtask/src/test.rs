//! `cargo xtask test`.

use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::Result;
use clap::{Args, ValueEnum};
use rayon::prelude::*;

use crate::addon::Profile;
use crate::engine::{Engine, Player, Renderer};
use crate::platforms::suites;
use crate::verdict::{Judge, Tally};
use crate::{demo, project, release, tools, workspace};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Suite {
    /// The core's and xtask's unit and property tests.
    Rust,
    /// The classes, in a headless engine.
    Api,
    /// Pixels, on each renderer.
    Render,
    /// The classes and actions, in the editor.
    Editor,
    /// Every page of the demo, on each renderer.
    Demo,
    /// Selective exports, and the warnings of an export that would lose Keyline. Runs only when named.
    Export,
    /// The zip, built from a clone of HEAD. Runs only when named.
    Release,
    /// The api and render tests in Godot for Windows, under Wine. Runs only when named.
    Windows,
    /// The same in a web export, in headless Chromium. Runs only when named.
    Web,
}

#[derive(Args)]
pub struct Options {
    /// Run only the tests whose name contains this.
    #[arg(default_value = "")]
    filter: String,
    /// Render only on these; the default is all four. The editor runs on the first.
    #[arg(long, short, value_delimiter = ',')]
    renderer: Vec<Renderer>,
    /// Run only these suites.
    #[arg(
        long,
        short,
        value_delimiter = ',',
        default_value = "rust,api,render,editor,demo"
    )]
    suite: Vec<Suite>,
    /// Show what passing tests print too.
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let wants = |suite| options.suite.contains(&suite);
    let filter = &options.filter;
    let renderers = match &options.renderer[..] {
        [] => Renderer::value_variants(),
        named => named,
    };
    let mut tally = Tally::default();
    if wants(Suite::Rust) {
        run_rust(filter, &mut tally)?;
    }

    if [Suite::Api, Suite::Render, Suite::Editor]
        .into_iter()
        .any(wants)
    {
        let engine = Engine::find()?.for_small_frames()?;
        let project = project::tests(&engine, Profile::Debug)?;
        let judge = |suite, renderer| {
            let run = Run {
                suite,
                renderer,
                filter,
                verbose: options.verbose,
            };
            let mut own = Tally::default();
            (run.judge(&engine, &project, &mut own, |_| ())).map(|()| own)
        };
        if wants(Suite::Api) {
            tally.add(judge("api", None)?);
        }
        if wants(Suite::Render) {
            // Most of a run is compiling shaders, which takes one core.
            let runs = renderers
                .par_iter()
                .map(|&each| judge("render", Some(each)));
            for own in runs.collect::<Result<Vec<_>>>()? {
                tally.add(own);
            }
        }
        if wants(Suite::Editor) {
            tally.add(judge("editor", Some(renderers[0]))?);
        }
    }

    if wants(Suite::Demo) && "demo".contains(filter) {
        let engine = Engine::find()?;
        let project = project::demo(&engine)?;
        let photograph = |&renderer: &Renderer| {
            let label = renderer.label();
            let shots = workspace::fresh_output(&format!("test-images/demo-{label}"))
                .and_then(|folder| demo::screenshots(&engine, &project, renderer, "", &folder));
            (format!("demo [{label}]"), shots.map(drop))
        };
        for (name, result) in renderers.par_iter().map(photograph).collect::<Vec<_>>() {
            tally.record(&name, result);
        }
    }
    if wants(Suite::Export) {
        release::test_exports(&Engine::find()?, &mut tally)?;
    }
    if wants(Suite::Release) {
        release::test(&Engine::find()?, renderers, &mut tally)?;
    }
    if wants(Suite::Windows) {
        suites::windows(filter, options.verbose, &mut tally)?;
    }
    if wants(Suite::Web) {
        suites::web(filter, options.verbose, &mut tally)?;
    }
    tally.conclude();
    Ok(())
}

fn run_rust(filter: &str, tally: &mut Tally) -> Result<()> {
    let packages = ["--package=keyline-core", "--package=xtask"];
    let arguments = [&["test", "--no-fail-fast"], &packages[..], &["--", filter]].concat();
    let output = tools::cargo(&arguments).unchecked().reader()?;
    let failed_before = tally.failed.len();
    for line in BufReader::new(&output).lines() {
        let line = line?;
        println!("{line}");
        match line
            .strip_prefix("test ")
            .and_then(|rest| rest.rsplit_once(" ... "))
        {
            Some((_, "ok")) => tally.passed += 1,
            Some((name, "FAILED")) => tally.failed.push(name.to_owned()),
            Some(_) => tally.skipped += 1,
            None => {}
        }
    }
    let succeeded = output.try_wait()?.is_some_and(|end| end.status.success());
    if !succeeded && tally.failed.len() == failed_before {
        tally.failed.push("cargo test".to_owned());
    }
    Ok(())
}

/// One start of the engine on one folder of the test project.
pub struct Run<'a> {
    pub suite: &'a str,
    /// Headless if there is none.
    pub renderer: Option<Renderer>,
    pub filter: &'a str,
    pub verbose: bool,
}

impl Run<'_> {
    /// Runs the tests and counts them. `on_line` sees the log too.
    pub fn judge(
        &self,
        player: &dyn Player,
        project: &Path,
        tally: &mut Tally,
        mut on_line: impl FnMut(&str),
    ) -> Result<()> {
        if self.is_filtered_out() {
            return Ok(());
        }
        let label = self.renderer.map_or("headless", Renderer::label);
        let settings = [
            format!("--suite={}", self.suite),
            format!("--filter={}", self.filter),
            format!("--renderer={label}"),
            format!("--images={}", workspace::output("test-images")?.display()),
        ];
        // A fixed step makes animation and physics repeat exactly, however slow the machine.
        let mut arguments = match self.suite {
            "editor" => vec!["--editor", "--"],
            _ => vec!["--fixed-fps", "60", "--"],
        };
        arguments.extend(settings.iter().map(String::as_str));

        let label = format!("{} {label}", player.place());
        let mut judge = Judge::new(tally, label.trim(), self.verbose);
        let exited = player.watch(project, self.renderer, &arguments, &mut |line| {
            on_line(line);
            judge.read(line);
        })?;
        judge.finish(exited);
        Ok(())
    }

    /// Saves starting the engine when the filter begins with another suite's folder.
    fn is_filtered_out(&self) -> bool {
        let named = self.filter.split_once('/').map(|(folder, _)| folder);
        named.is_some_and(|folder| {
            folder != self.suite && ["api", "render", "editor"].contains(&folder)
        })
    }
}
