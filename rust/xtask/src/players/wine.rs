//! Running a Windows program under Wine.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use duct::cmd;

use crate::engine::Engine;
use crate::platforms::cross::Tools;
use crate::{tools, workspace};

/// `program`, in a Windows of our own, which leaves the user's `~/.wine` alone.
pub fn engine(program: &Path) -> Result<Engine> {
    let wine = tools::require("wine", "wine wine64 libgl1 libgl1-mesa-dri")?;
    let environment = |prefix: &Path| -> Vec<(&'static str, OsString)> {
        vec![
            ("WINEPREFIX", prefix.into()),
            ("WINEDEBUG", "-all".into()),
            // No offer to download Mono and Gecko, and no entries in the user's menus.
            (
                "WINEDLLOVERRIDES",
                "mscoree,mshtml,winemenubuilder.exe=".into(),
            ),
        ]
    };
    let prefix = workspace::cached("wine", |prefix| {
        for command in [
            cmd!(&wine, "wineboot", "--init"),
            cmd!(&wine, "winecfg", "-v", "win10"),
            // This Wine has no display. Until it ends, programs would join it and get no window.
            cmd!("wineserver", "--wait"),
        ] {
            let command = command.env_remove("DISPLAY");
            let environment = environment(prefix).into_iter();
            environment
                .fold(command, |command, (name, value)| command.env(name, value))
                .run()?;
        }
        let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            let compile = cmd!(
                "x86_64-w64-mingw32-gcc",
                "-shared",
                "-xc",
                "-",
                "-o",
                library
            );
            let source = include_str!("../../assets/bcryptprimitives.c");
            Tools::mingw()?.apply(compile.stdin_bytes(source))?.run()?;
        }
        Ok(())
    })?;
    Ok(Engine::launched(
        "wine",
        wine,
        program,
        environment(&prefix),
    ))
}
