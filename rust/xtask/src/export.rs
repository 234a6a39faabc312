//! Exporting a project from the command line.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::engine::{Engine, Player};

/// An export preset. Godot reads JSON's strings, numbers, booleans and lists as its own.
pub struct Preset {
    settings: Map<String, Value>,
    options: Map<String, Value>,
}

impl Preset {
    pub const NAME: &str = "xtask";

    /// Exports everything for the platform that Godot calls `platform`.
    pub fn new(platform: &str) -> Self {
        Self {
            settings: Map::new(),
            options: Map::new(),
        }
        .set("name", Self::NAME)
        .set("platform", platform)
        .set("runnable", true)
        .set("export_filter", "all_resources")
        .set("include_filter", "")
        .set("exclude_filter", "")
        // Godot needs the section to have a key.
        .option("custom_template/debug", "")
    }

    pub fn set(mut self, key: &str, value: impl Serialize) -> Self {
        self.settings.insert(key.to_owned(), json!(value));
        self
    }

    /// Sets one of the platform's own options.
    pub fn option(mut self, key: &str, value: impl Serialize) -> Self {
        self.options.insert(key.to_owned(), json!(value));
        self
    }

    /// Makes it the project's only preset.
    pub fn save(&self, project: &Path) -> Result<()> {
        let lines = |values: &Map<String, Value>| -> String {
            values
                .iter()
                .map(|(key, value)| format!("{key}={value}\n"))
                .collect()
        };
        let (settings, options) = (lines(&self.settings), lines(&self.options));
        let text = format!("[preset.0]\n{settings}[preset.0.options]\n{options}");
        Ok(fs::write(project.join("export_presets.cfg"), text)?)
    }

    /// Exports to `path`, without a warning. `mode` is Godot's flag, such as `--export-release`.
    pub fn export(&self, editor: &Engine, project: &Path, mode: &str, path: &Path) -> Result<()> {
        self.save(project)?;
        editor.run_clean(project, None, &[mode, Self::NAME, &path.to_string_lossy()])?;
        Ok(())
    }
}
