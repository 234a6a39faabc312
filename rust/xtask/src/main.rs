//! Keyline's commands. Each does all of its own set-up: `cargo xtask --help` lists them.

mod addon;
mod bench;
mod debian_godot;
mod demo;
mod display;
mod engine;
mod export;
mod game;
mod lint;
#[cfg(test)]
mod newest_api;
mod notices;
mod package;
mod pictures;
mod platform_suites;
mod platforms;
mod players;
mod project;
mod quick;
mod release;
mod run;
mod test;
mod tools;
mod verdict;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Builds, runs, tests and packages Keyline.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Run the demo. With no display, save a screenshot of each page and print the paths.
    Demo(demo::Options),
    /// Open the demo in the Godot editor.
    Editor,
    /// Run the Rust tests and the in-engine tests.
    Test(test::Options),
    /// Run rustfmt, clippy, gdformat, gdlint and GDScript's type check.
    Lint(lint::Options),
    /// Check that the library compiles for every platform.
    Check,
    /// Time Keyline beside its alternatives.
    Bench(bench::Options),
    /// Write dist/keyline-<version>.zip.
    Package(package::Options),
    /// Render the pictures in docs/pictures again.
    Pictures(pictures::Options),
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    std::env::set_current_dir(workspace::root())?;
    match command {
        Command::Demo(options) => demo::run(&options),
        Command::Editor => demo::edit(),
        Command::Test(options) => test::run(&options),
        Command::Lint(options) => lint::run(&options),
        Command::Check => platforms::cross::check_all(),
        Command::Bench(options) => bench::run(&options),
        Command::Package(options) => package::run(&options),
        Command::Pictures(options) => pictures::run(&options),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_released_commands_still_parse() {
        for line in [
            "demo cave --renderer mobile",
            "editor",
            "test tiles --renderer compatibility,forward_plus --suite api,release --verbose",
            "test -r mobile -s render -v",
            "test --quick",
            "test -s api --zip keyline.zip",
            "lint --fix",
            "bench tiles --renderer forward_plus --no-core --debug",
            "package --libraries folder",
            "pictures",
            "check",
            "demo cave --web --port 8000",
            "test -r gles -s windows,web",
            "package --platforms all,android --libraries folder",
        ] {
            let words = ["xtask"].into_iter().chain(line.split(' '));
            assert!(Command::try_parse_from(words).is_ok(), "{line}");
        }
    }
}
