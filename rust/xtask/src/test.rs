//! `cargo xtask test`.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use rayon::prelude::*;

use crate::addon::Profile;
use crate::engine::{Engine, Renderer};
use crate::run::Run;
use crate::verdict::Tally;
use crate::{demo, platform_suites, project, quick, release, tools, workspace};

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
    /// Render only on these; the default is all four. The editor runs only its quick tests on all but the first.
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
    /// Run the Rust tests and those in tests/quick.txt, which reach every feature on every renderer.
    #[arg(long, short)]
    quick: bool,
    /// Have the api, render and editor suites test the addon in this zip, and build no library.
    #[arg(long)]
    zip: Option<PathBuf>,
    /// Show what passing tests print too.
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let only = options.quick.then(quick::tests).transpose()?;
    let only = only.as_deref();
    let is_quick = |suite| [Suite::Rust, Suite::Api, Suite::Render, Suite::Editor].contains(&suite);
    let wants = |suite| options.suite.contains(&suite) && (!options.quick || is_quick(suite));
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
        let project = match &options.zip {
            Some(zip) => project::tests_of_zip(&engine, zip)?,
            None => project::tests(&engine, Profile::Debug)?,
        };
        let judge = |suite, renderer, only: Option<&[String]>| {
            let run = Run {
                suite,
                renderer,
                filter,
                only,
                verbose: options.verbose,
            };
            let mut own = Tally::default();
            (run.judge(&engine, &project, &mut own, |_| ())).map(|()| own)
        };
        if wants(Suite::Api) {
            tally.add(judge("api", None, only)?);
        }
        if wants(Suite::Render) {
            // Most of a run is compiling shaders, which takes one core.
            let runs = renderers
                .par_iter()
                .map(|&each| judge("render", Some(each), only));
            for own in runs.collect::<Result<Vec<_>>>()? {
                tally.add(own);
            }
        }
        if wants(Suite::Editor) {
            // One at a time, since they save into the same project.
            tally.add(judge("editor", Some(renderers[0]), only)?);
            for &renderer in &renderers[1..] {
                tally.add(judge("editor", Some(renderer), Some(&quick::tests()?))?);
            }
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
        platform_suites::windows(filter, options.verbose, &mut tally)?;
    }
    if wants(Suite::Web) {
        platform_suites::web(filter, options.verbose, &mut tally)?;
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
