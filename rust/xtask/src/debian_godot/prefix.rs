//! Debian testing's engine, export template and Mesa are unpacked into the user's cache with all
//! that they depend on. The host's own packages are left alone.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use duct::cmd;

use super::apt::{Apt, SUITE};
use crate::{tools, workspace};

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
