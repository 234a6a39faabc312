//! The `windows` and `web` suites, which test the very libraries that the zip holds.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::addon::{self, Profile};
use crate::debian_godot::test_engines;
use crate::engine::{Engine, Player, Renderer};
use crate::export::Preset;
use crate::platforms::{WEB, WEB_THREADS, WINDOWS, cross};
use crate::players::browser::{self, Browser};
use crate::players::wine;
use crate::run::Run;
use crate::verdict::Tally;
use crate::{game, project, workspace};

pub fn windows(filter: &str, verbose: bool, tally: &mut Tally) -> Result<()> {
    let (editor, template) = (Engine::debian()?, test_engines::template(WINDOWS)?);
    let library = cross::build(WINDOWS)?;
    let renderer = Renderer::Compatibility;
    if "game".contains(filter) {
        let project = game::project(&editor)?;
        addon::add_library(&project, &library)?;
        let folder = workspace::fresh_output("exported/windows")?;
        let program = folder.join("game.exe");
        let played = Preset::new("Windows Desktop")
            .option("custom_template/debug", &template)
            .option("application/modify_resources", false)
            .export(&editor, &project, "--export-debug", &program)
            .and_then(|()| game::play(&wine::engine(&program)?, &folder, renderer));
        tally.record("game [wine]", played);
    }
    let project = project::tests(&editor, Profile::Debug)?;
    addon::add_library(&project, &library)?;
    run_tests(
        &wine::engine(&template)?.for_small_frames()?,
        &project,
        renderer,
        filter,
        verbose,
        tally,
    )
}

pub fn web(filter: &str, verbose: bool, tally: &mut Tally) -> Result<()> {
    let editor = Engine::debian()?;
    let export = |project: &Path, platform| {
        browser::export(
            &editor,
            project,
            platform,
            Some(test_engines::template(platform)?),
        )
    };
    if "game".contains(filter) {
        let project = game::project(&editor)?;
        for platform in [WEB, WEB_THREADS] {
            let folder = export(&project, platform)?;
            let play = match platform {
                WEB_THREADS => game::play_without_xr,
                _ => game::play,
            };
            let played = play(&Browser(platform), &folder, Renderer::Gles);
            tally.record(&format!("game [{}]", platform.name), played);
        }
    }
    let folder = export(&tests_with_manual(&editor)?, WEB)?;
    run_tests(
        &Browser(WEB),
        &folder,
        Renderer::Gles,
        filter,
        verbose,
        tally,
    )
}

fn run_tests(
    player: &dyn Player,
    folder: &Path,
    renderer: Renderer,
    filter: &str,
    verbose: bool,
    tally: &mut Tally,
) -> Result<()> {
    for (suite, renderer) in [("api", None), ("render", Some(renderer))] {
        let run = Run {
            suite,
            renderer,
            filter,
            only: None,
            verbose,
        };
        run.judge(player, folder, tally, |_| ())?;
    }
    Ok(())
}

/// A copy of the test project that holds the manual, whose examples the tests run.
fn tests_with_manual(editor: &Engine) -> Result<PathBuf> {
    let copy = workspace::fresh_output("web-tests")?;
    workspace::copy_tree(&project::tests(editor, Profile::Debug)?, &copy)?;
    let mut pages = vec![PathBuf::from("README.md")];
    for folder in ["docs", "addons"].map(Path::new) {
        pages.extend(
            workspace::files(folder)?
                .iter()
                .map(|file| folder.join(file)),
        );
    }
    for page in pages {
        if page.extension().is_some_and(|ending| ending == "md") {
            workspace::write(&copy.join("manual").join(&page), &fs::read(&page)?)?;
        }
    }
    Ok(copy)
}
