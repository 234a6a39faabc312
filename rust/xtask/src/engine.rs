//! Finding Godot and running it.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use duct::{Expression, cmd};

use crate::display::{self, Xvfb};
use crate::{debian_godot, verdict, workspace};

pub const OLDEST: (u32, u32) = (4, 6);
/// An unattended engine that prints nothing for this long has hung.
pub const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Renderer {
    #[value(alias = "gl_compatibility")]
    Compatibility,
    Mobile,
    #[value(name = "forward_plus", alias = "forward-plus", alias = "forward+")]
    ForwardPlus,
    /// Compatibility on OpenGL ES, as on the web, on Android and through ANGLE.
    Gles,
}

impl Renderer {
    /// Its name in reports, and for `tests/runner`.
    pub fn label(self) -> &'static str {
        match self {
            Self::Compatibility => "gl_compatibility",
            Self::Mobile => "mobile",
            Self::ForwardPlus => "forward_plus",
            Self::Gles => "gles",
        }
    }

    /// What makes Godot use it.
    pub fn arguments(self) -> Vec<&'static str> {
        let mut arguments = vec!["--rendering-method"];
        if self == Self::Gles {
            let driver = if cfg!(target_os = "linux") {
                "opengl3_es"
            } else {
                "opengl3_angle"
            };
            arguments.extend([Self::Compatibility.label(), "--rendering-driver", driver]);
        } else {
            arguments.push(self.label());
        }
        arguments
    }
}

/// A Godot program, the editor or an exported game, and the environment that it needs.
#[derive(Clone)]
pub struct Engine {
    program: PathBuf,
    /// What starts the program, where this system cannot: its name in reports, and its path.
    launcher: Option<(&'static str, PathBuf)>,
    environment: Vec<(&'static str, OsString)>,
    /// The export template that belongs to this editor, where Godot does not know of it.
    pub release_template: Option<PathBuf>,
}

impl Engine {
    /// `GODOT4_BIN`, else a recent Godot on the path, else Debian's.
    pub fn find() -> Result<Self> {
        if let Some(named) = env::var_os("GODOT4_BIN").filter(|name| !name.is_empty()) {
            return Self::installed(&named).with_context(|| format!("GODOT4_BIN is {named:?}"));
        }
        let mut names = ["godot4", "godot", "Godot"].into_iter();
        if let Some(engine) = names.find_map(|name| Self::installed(name.as_ref()).ok()) {
            return Ok(engine);
        }
        ensure!(
            debian_godot::is_host(),
            "Godot was not found. Install {}.{} or later from https://godotengine.org/download, \
             then put it on PATH as `godot` or set GODOT4_BIN to it.",
            OLDEST.0,
            OLDEST.1
        );
        Self::debian()
    }

    /// Debian's editor, whatever else is installed.
    pub fn debian() -> Result<Self> {
        ensure!(
            debian_godot::is_host(),
            "this needs Debian, whose Godot it uses"
        );
        let prefix = debian_godot::Prefix::get()?;
        Ok(Self {
            program: prefix.editor(),
            launcher: None,
            environment: prefix.environment(),
            release_template: Some(prefix.release_template()),
        })
    }

    fn installed(name: &OsStr) -> Result<Self> {
        let program = which::which(name)?;
        let version = cmd!(&program, "--version").stderr_null().read()?;
        ensure!(
            is_supported(&version),
            "its version is {version:?}, and Keyline needs Godot {}.{} or later",
            OLDEST.0,
            OLDEST.1
        );
        Ok(Self {
            program,
            launcher: None,
            environment: Vec::new(),
            release_template: None,
        })
    }

    /// Another system's Godot, which `launcher` starts.
    pub fn launched(
        name: &'static str,
        launcher: PathBuf,
        program: &Path,
        environment: Vec<(&'static str, OsString)>,
    ) -> Self {
        Self {
            program: program.to_owned(),
            launcher: Some((name, launcher)),
            environment,
            release_template: None,
        }
    }

    /// Has Mesa's software renderers leave shaders unoptimised. A test draws a few small frames with
    /// each, so compiling takes most of its time. For the demo it gains nothing.
    pub fn for_small_frames(mut self) -> Result<Self> {
        // Godot warns of each cached program that was compiled the other way, so the caches are apart.
        let data = workspace::cache()?.join("unoptimised-data");
        self.environment.extend([
            ("GALLIVM_PERF", "nopt".into()),
            ("XDG_DATA_HOME", data.into()),
        ]);
        Ok(self)
    }

    /// A game that this editor exported.
    pub fn exported(&self, game: &Path) -> Self {
        Self {
            program: game.to_owned(),
            ..self.clone()
        }
    }

    /// The engine, started in the folder of a project.
    pub fn command(&self, project: &Path, arguments: &[&str]) -> Expression {
        let arguments = arguments.iter().map(OsStr::new);
        let command = match &self.launcher {
            Some((_, launcher)) => cmd(
                launcher,
                [self.program.as_os_str()].into_iter().chain(arguments),
            ),
            None => cmd(&self.program, arguments),
        };
        let command = command.dir(project).env("GODOT_SILENCE_ROOT_WARNING", "1");
        self.environment
            .iter()
            .fold(command, |command, (name, value)| command.env(name, value))
    }
}

impl Player for Engine {
    fn place(&self) -> &str {
        self.launcher.as_ref().map_or("", |(name, _)| name)
    }

    fn watch(
        &self,
        project: &Path,
        renderer: Option<Renderer>,
        arguments: &[&str],
        on_line: &mut dyn FnMut(&str),
    ) -> Result<bool> {
        let output = match renderer {
            Some(renderer) => [vec!["--audio-driver", "Dummy"], renderer.arguments()].concat(),
            None => vec!["--headless"],
        };
        // On Linux this keeps the user's editor settings out of the run, and the run out of them.
        let mut command = self
            .command(project, &[&output, arguments].concat())
            .env("XDG_CONFIG_HOME", workspace::output("godot-config")?);
        // Mobile can deadlock on a new shader while all of Godot's workers compile pipelines. This tag
        // gives the test project more of them.
        if renderer == Some(Renderer::Mobile) {
            command = command.env("GODOT_EDITOR_CUSTOM_FEATURES", "many_workers");
        }
        // As in iOS browsers and on many phones, where Godot then stores floats as half floats.
        if renderer == Some(Renderer::Gles) {
            command = command.env("MESA_EXTENSION_OVERRIDE", "-GL_OES_texture_float_linear");
        }
        let xvfb = (renderer.is_some() && !display::is_present())
            .then(Xvfb::start)
            .transpose()?;
        if let Some(xvfb) = &xvfb {
            command = command.env("DISPLAY", &xvfb.name);
        }

        let log = &command
            .stdin_null()
            .stderr_to_stdout()
            .unchecked()
            .reader()?;
        thread::scope(|scope| {
            let (sender, lines) = mpsc::channel();
            scope.spawn(move || {
                let mut lines = BufReader::new(log).split(b'\n').map_while(Result::ok);
                lines.try_for_each(|line| sender.send(line))
            });
            loop {
                match lines.recv_timeout(PATIENCE) {
                    Ok(line) => on_line(String::from_utf8_lossy(&line).trim_end()),
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) => {
                        on_line("ERROR: Godot hung and was stopped");
                        log.kill()?;
                    }
                }
            }
            Ok(log.try_wait()?.is_some_and(|end| end.status.success()))
        })
    }
}

/// What can run a Godot project: an engine, or a browser.
pub trait Player {
    /// Where it runs, for reports. Empty for this system itself.
    fn place(&self) -> &str;

    /// Runs the engine unattended, headless if there is no `renderer`, and hands each line of its
    /// log to `on_line`. Returns whether it exited with 0, which it also does after script errors.
    fn watch(
        &self,
        project: &Path,
        renderer: Option<Renderer>,
        arguments: &[&str],
        on_line: &mut dyn FnMut(&str),
    ) -> Result<bool>;

    /// Like [`Self::watch`], for a run that must log no problem. Returns the log.
    fn run_clean(
        &self,
        project: &Path,
        renderer: Option<Renderer>,
        arguments: &[&str],
    ) -> Result<Vec<String>> {
        let mut log = Vec::new();
        let exited = self.watch(project, renderer, arguments, &mut |line| {
            log.push(line.to_owned())
        })?;
        if !exited || log.iter().any(|line| verdict::is_problem(line)) {
            // The importer's progress lines, which are coloured, would bury the cause.
            log.retain(|line| !line.contains('\x1b') || verdict::is_problem(line));
            bail!(
                "`godot {}` failed in {}:\n{}",
                arguments.join(" "),
                project.display(),
                log.join("\n")
            );
        }
        Ok(log)
    }
}

fn is_supported(version: &str) -> bool {
    let mut numbers = version
        .lines()
        .last()
        .unwrap_or_default()
        .split('.')
        .map(str::parse::<u32>);
    matches!(
        (numbers.next(), numbers.next()),
        (Some(Ok(major)), Some(Ok(minor))) if major == OLDEST.0 && minor >= OLDEST.1
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Godot refuses an extension whose minimum is later than itself, and names both versions.
    #[test]
    fn the_oldest_godot_is_the_same_for_the_api_the_addon_and_the_projects() {
        let (major, minor) = OLDEST;
        let features = format!("config/features=PackedStringArray(\"{major}.{minor}\"");
        for (file, wanted) in [
            (
                "Cargo.toml",
                format!("features = [\"api-{major}-{minor}\"]"),
            ),
            (
                "addons/keyline/keyline.gdextension",
                format!("compatibility_minimum = \"{major}.{minor}\""),
            ),
            (
                "addons/keyline/README.md",
                format!("Godot {major}.{minor} and later"),
            ),
            (
                ".github/workflows/release.yml",
                format!("godot: [\"{major}.{minor}."),
            ),
            ("godot_project/project.godot", features.clone()),
            ("tests/project.godot", features),
        ] {
            let text = std::fs::read_to_string(workspace::root().join(file)).unwrap();
            assert!(text.contains(&wanted), "{file} lacks {wanted}");
        }
    }

    #[test]
    fn only_a_recent_godot_4_is_supported() {
        for version in ["4.6.stable.official.89cea1439", "4.6.3.stable", "4.10.dev1"] {
            assert!(is_supported(version), "{version}");
        }
        for version in [
            "3.2.3.stable",
            "4.5.1.stable",
            "5.5.dev",
            "",
            "git version 2",
        ] {
            assert!(!is_supported(version), "{version}");
        }
    }
}
