//! Helper programs: found, installed where we have the right to, or named with their command.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use duct::{Expression, cmd};

use crate::workspace;

/// Pinned, because each version formats a little differently.
const GDTOOLKIT: &str = "4.5.0";

/// The path of `program`, which Debian ships in `package`.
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
    apt_get(&["install", "-y", "--no-install-recommends", package]).with_context(advice)
}

/// Runs the system's apt-get as root, without ever asking for a password.
pub fn apt_get(arguments: &[&str]) -> Result<()> {
    let line = [
        &["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"],
        arguments,
    ]
    .concat();
    let command = if cmd!("id", "-u").read()? == "0" {
        cmd("env", line)
    } else {
        cmd("sudo", [&["-n", "env"], &line[..]].concat())
    };
    eprintln!("Running apt-get {}", arguments.join(" "));
    command.stdin_null().stdout_null().run()?;
    Ok(())
}

/// The path of gdformat or gdlint, in a Python environment of our own.
pub fn gdtoolkit(program: &str) -> Result<PathBuf> {
    let home = workspace::cache()?.join(format!("gdtoolkit-{GDTOOLKIT}"));
    let (python, bin) = if cfg!(windows) {
        ("python", home.join("Scripts"))
    } else {
        ("python3", home.join("bin"))
    };
    let find = || which::which_in(program, Some(&bin), &home);
    if find().is_err() {
        let python = require(python, "python3-venv")?;
        // Debian splits this module off from Python.
        if cmd!(&python, "-c", "import ensurepip").run().is_err() {
            install("python3-venv").context("Python's venv module is missing")?;
        }
        cmd!(python, "-m", "venv", &home).run()?;
        let package = format!("gdtoolkit=={GDTOOLKIT}");
        cmd!(bin.join("pip"), "install", "--quiet", package).run()?;
    }
    Ok(find()?)
}

/// The cargo that runs us.
pub fn cargo(arguments: &[&str]) -> Expression {
    cmd(env!("CARGO"), arguments)
}
