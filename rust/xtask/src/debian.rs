//! Godot 4 for Debian, whose stable releases ship only Godot 3.
//!
//! Debian testing's engine, export template and Mesa are unpacked into the user's cache with all
//! that they depend on. The host's own packages are left alone.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use duct::{Expression, cmd};

use crate::{tools, workspace};

pub const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
/// Counts the changes to `PACKAGES`, so that a cache from before one is not used.
const REVISION: u32 = 2;
const PACKAGES: [&str; 10] = [
    "godot",
    "godot-template-release",
    "libgl1",
    "libglx-mesa0",
    "libegl1",
    "libegl-mesa0",
    "libgles2",
    "libgl1-mesa-dri",
    "libvulkan1",
    "mesa-vulkan-drivers",
];

pub fn is_host() -> bool {
    Path::new("/etc/debian_version").exists() && Path::new(KEYRING).exists()
}

/// The unpacked packages.
pub struct Prefix(PathBuf);

impl Prefix {
    /// Unpacks the packages, unless an earlier run finished doing so.
    pub fn get() -> Result<Self> {
        let folder = workspace::cached(&format!("godot-{SUITE}-{REVISION}"), |folder| {
            let patchelf = tools::require("patchelf", "patchelf")?;
            let prefix = Self(folder.to_owned());
            prefix.unpack(tempfile::tempdir_in(folder)?.path())?;
            prefix.relocate(&patchelf)
        });
        folder.map(Self).context("cannot unpack Debian's Godot")
    }

    /// The editor's version, such as `4.6.3`.
    pub fn version(&self) -> Result<String> {
        let version = cmd!(self.editor(), "--version").stderr_null().read()?;
        let numbers = version
            .split('.')
            .take_while(|part| part.parse::<u32>().is_ok());
        Ok(numbers.collect::<Vec<_>>().join("."))
    }

    pub fn editor(&self) -> PathBuf {
        self.0.join("usr/bin/godot")
    }

    pub fn release_template(&self) -> PathBuf {
        self.0.join("usr/bin/godot-template-release")
    }

    /// Offers the prefix's graphics drivers beside the host's, so that a GPU is still preferred.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        let vulkan = self.0.join("usr/share/vulkan/icd.d");
        let mut egl = OsString::from("/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:");
        egl.push(self.0.join("usr/share/glvnd/egl_vendor.d"));
        vec![
            ("__EGL_VENDOR_LIBRARY_DIRS", egl),
            ("VK_ADD_DRIVER_FILES", vulkan.into()),
            ("LIBGL_DRIVERS_PATH", self.libraries().join("dri").into()),
        ]
    }

    fn libraries(&self) -> PathBuf {
        let triplet = format!("{}-linux-gnu", std::env::consts::ARCH);
        self.0.join("usr/lib").join(triplet)
    }

    fn unpack(&self, state: &Path) -> Result<()> {
        let download = [
            "install",
            "-y",
            "--download-only",
            "--no-install-recommends",
        ];
        Apt::new(state, "deb", &[SUITE])?
            .get(&[&download[..], &PACKAGES].concat())
            .run()?;
        let archives = state.join("archives");
        for package in workspace::files(&archives)? {
            if package.extension().is_some_and(|ending| ending == "deb") {
                cmd!("dpkg-deb", "--extract", archives.join(package), &self.0).run()?;
            }
        }
        Ok(())
    }

    /// Points the programs at the prefix's newer glibc. Unlike `LD_LIBRARY_PATH`, this does not
    /// leak into child processes, and it carries over to exported games.
    fn relocate(&self, patchelf: &Path) -> Result<()> {
        let libraries = self.libraries();
        let search = std::env::join_paths([&libraries, &libraries.join("pulseaudio")])?;
        for program in [self.editor(), self.release_template()] {
            let loader = PathBuf::from(cmd!(patchelf, "--print-interpreter", &program).read()?);
            let loader = libraries.join(loader.file_name().context("Godot names no loader")?);
            cmd!(
                patchelf,
                "--set-interpreter",
                loader,
                "--force-rpath",
                "--set-rpath",
                &search,
                program
            )
            .run()?;
        }
        // A library's own search path would hide the program's from its dependencies.
        for library in workspace::files(&libraries)? {
            let name = library.to_string_lossy();
            if name.starts_with("libpulse.so") || name.starts_with("libLLVM.so") {
                cmd!(patchelf, "--remove-rpath", libraries.join(&library)).run()?;
            }
        }
        Ok(())
    }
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

    fn get(&self, arguments: &[&str]) -> Expression {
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
