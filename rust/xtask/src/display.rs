//! A screen to render on.

use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Result, ensure};

use crate::tools;

/// Whether the user can see a window.
pub fn is_present() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// A virtual X server that ends with this value.
pub struct Xvfb {
    server: Child,
    /// The value for `DISPLAY`.
    pub name: String,
}

impl Xvfb {
    pub fn start() -> Result<Self> {
        // Two runs at once must not both install it.
        static PROGRAM: Mutex<()> = Mutex::new(());
        let program = {
            let _alone = PROGRAM.lock();
            tools::require("Xvfb", "xvfb")?
        };
        // With -displayfd the server picks a free number, and prints it once it is ready.
        let mut server = Command::new(program)
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
            .args(["-screen", "0", "1600x900x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().expect("piped")).read_line(&mut number)?;
        ensure!(!number.is_empty(), "Xvfb did not start");
        let name = format!(":{}", number.trim());
        Ok(Self { server, name })
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
