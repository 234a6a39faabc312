//! Fetching packages from Debian's archive, without installing them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use duct::{Expression, cmd};

use crate::{tools, workspace};

pub const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub fn is_host() -> bool {
    Path::new("/etc/debian_version").exists() && Path::new(KEYRING).exists()
}

/// apt with a state of its own. Its package database is empty, so it downloads every dependency,
/// glibc too.
pub struct Apt(PathBuf);

impl Apt {
    /// `kind` is `deb` or `deb-src`.
    pub fn new(state: &Path, kind: &str, suites: &[&str]) -> Result<Self> {
        fs::create_dir_all(state.join("archives/partial"))?;
        fs::create_dir_all(state.join("lists/partial"))?;
        fs::write(state.join("status"), "")?;
        let mirror = mirror()?;
        let source = |suite| format!("{kind} [signed-by={KEYRING}] {mirror} {suite} main\n");
        fs::write(
            state.join("sources.list"),
            suites.iter().map(source).collect::<String>(),
        )?;
        let apt = Self(state.to_owned());
        apt.get(&["update"]).run()?;
        Ok(apt)
    }

    /// Unpacks a source package as its authors released it, into a folder named for its archive.
    pub fn unpack_source(&self, package: &str) -> Result<PathBuf> {
        let downloads = tempfile::tempdir_in(&self.0)?;
        self.get(&["source", "--tar-only", package])
            .dir(downloads.path())
            .run()?;
        let files = workspace::files(downloads.path())?;
        let archive = files
            .iter()
            .find(|file| file.to_string_lossy().contains(".orig.tar."));
        let archive = archive.with_context(|| format!("{package} has no source archive"))?;
        let folder = self.0.join(archive);
        fs::create_dir(&folder)?;
        cmd!(
            "tar",
            "--strip-components=1",
            "-xf",
            downloads.path().join(archive)
        )
        .dir(&folder)
        .run()?;
        Ok(folder)
    }

    pub fn get(&self, arguments: &[&str]) -> Expression {
        let folders = [
            ("Dir::Etc::sourcelist", "sources.list"),
            ("Dir::Etc::sourceparts", "none"),
            ("Dir::Etc::preferences", "none"),
            ("Dir::Etc::preferencesparts", "lists/partial"),
            ("Dir::State::lists", "lists"),
            ("Dir::State::status", "status"),
            ("Dir::Cache", ""),
        ];
        let options = folders.map(|(key, name)| format!("-o{key}={}", self.0.join(name).display()));
        let options = options.iter().map(String::as_str);
        cmd(
            "apt-get",
            options.chain(["-qq"]).chain(arguments.iter().copied()),
        )
        .stdout_to_stderr()
    }
}

/// The Debian mirror that the host's apt uses.
fn mirror() -> Result<String> {
    let known = || {
        cmd!(
            "apt-get",
            "indextargets",
            "--format",
            "$(REPO_URI)",
            "Label: Debian"
        )
        .read()
    };
    let advice = "apt knows no Debian mirror: run `sudo apt-get update`, or set GODOT4_BIN";
    if known()?.is_empty() {
        tools::apt_get(&["update"]).context(advice)?;
    }
    Ok(known()?.lines().next().context(advice)?.to_owned())
}
