//! Helper programs: found, installed where we have the right to, or named with their command.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use duct::{Expression, cmd};

use crate::workspace;

/// Pinned, because each version formats a little differently.
const GDTOOLKIT: &str = "4.5.0";

/// The path of `program`, which Debian ships in `package`. That may be a list, with spaces.
pub fn require(program: &str, package: &str) -> Result<PathBuf> {
    if which::which(program).is_err() {
        install(package).with_context(|| format!("{program} is missing"))?;
    }
    Ok(which::which(program)?)
}

fn install(package: &str) -> Result<()> {
    if which::which("apt-get").is_err() {
        bail!("install it with your system's package manager (Debian calls it {package})");
    }
    let advice = || format!("install it with: sudo apt-get install {package}");
    apt_get(&["update"]).with_context(advice)?;
    let mut arguments = vec!["install", "-y", "--no-install-recommends"];
    arguments.extend(package.split(' '));
    apt_get(&arguments).with_context(advice)
}

pub fn is_root() -> Result<bool> {
    Ok(cmd!("id", "-u").read()? == "0")
}

/// Runs the system's apt-get as root, without ever asking for a password.
pub fn apt_get(arguments: &[&str]) -> Result<()> {
    let line = [
        &["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"],
        arguments,
    ]
    .concat();
    let command = if is_root()? {
        cmd("env", line)
    } else {
        cmd("sudo", [&["-n", "env"], &line[..]].concat())
    };
    // A second apt-get would fail at once.
    let _turn = workspace::wait_for_turn("apt")?;
    eprintln!("Running apt-get {}", arguments.join(" "));
    command.stdin_null().stdout_null().run()?;
    Ok(())
}

/// The path of gdformat or gdlint.
pub fn gdtoolkit(program: &str) -> Result<PathBuf> {
    let package = format!("gdtoolkit=={GDTOOLKIT}");
    let programs = python_programs(&format!("gdtoolkit-{GDTOOLKIT}"), &[&package])?;
    Ok(which::which_in(program, Some(&programs), &programs)?)
}

/// The folder of programs in a Python environment of our own, which has these packages.
pub fn python_programs(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let (python, programs) = if cfg!(windows) {
        ("python", "Scripts")
    } else {
        ("python3", "bin")
    };
    let home = workspace::cached(name, |home| {
        let python = require(python, "python3-venv")?;
        // Debian splits this module off from Python.
        if cmd!(&python, "-c", "import ensurepip").run().is_err() {
            install("python3-venv").context("Python's venv module is missing")?;
        }
        cmd!(python, "-m", "venv", home).run()?;
        let pip = home.join(programs).join("pip");
        cmd(pip, [&["install", "--quiet"], packages].concat()).run()?;
        Ok(())
    })?;
    Ok(home.join(programs))
}

/// A folder of our own with packages from conda-forge. `arguments` name them for micromamba.
pub fn conda(name: &str, arguments: &[String]) -> Result<PathBuf> {
    workspace::cached(name, |folder| {
        let micromamba = which::which("micromamba").context(
            "micromamba is missing. Install it with: \"${SHELL}\" <(curl -L micro.mamba.pm/install.sh)",
        )?;
        // It takes no folder that exists.
        fs::remove_dir_all(folder)?;
        let prefix = format!("--prefix={}", folder.display());
        let create = [
            "create",
            "--quiet",
            "--yes",
            "--override-channels",
            "--channel=conda-forge",
            &prefix,
        ];
        let arguments = create
            .into_iter()
            .chain(arguments.iter().map(String::as_str));
        cmd(micromamba, arguments).stdout_to_stderr().run()?;
        Ok(())
    })
}

/// The cargo that runs us.
pub fn cargo(arguments: &[&str]) -> Expression {
    cmd(env!("CARGO"), arguments)
}
