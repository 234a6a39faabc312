//! Running the in-engine tests or benchmarks of one folder.

use std::path::Path;

use anyhow::Result;

use crate::engine::{Player, Renderer};
use crate::verdict::{Judge, Tally};
use crate::workspace;

/// One start of the engine on one folder of the test project.
pub struct Run<'a> {
    pub suite: &'a str,
    /// Headless if there is none.
    pub renderer: Option<Renderer>,
    pub filter: &'a str,
    /// The full names of the only tests to run, of any suite. With none, all run.
    pub only: Option<&'a [String]>,
    pub verbose: bool,
}

impl Run<'_> {
    /// Runs the tests and counts them. `on_line` sees the log too.
    pub fn judge(
        &self,
        player: &dyn Player,
        project: &Path,
        tally: &mut Tally,
        mut on_line: impl FnMut(&str),
    ) -> Result<()> {
        let folder = format!("{}/", self.suite);
        let mut only = self.only.unwrap_or_default().to_vec();
        only.retain(|test| test.starts_with(&folder));
        // Only the runner reads a filter's wildcards.
        let is_glob = self.filter.contains(['*', '?']);
        only.retain(|test| is_glob || test.contains(self.filter));
        if self.is_filtered_out() || (self.only.is_some() && only.is_empty()) {
            return Ok(());
        }
        let label = self.renderer.map_or("headless", Renderer::label);
        let settings = [
            format!("--suite={}", self.suite),
            format!("--filter={}", self.filter),
            format!("--only={}", only.join(",")),
            format!("--renderer={label}"),
            format!("--images={}", workspace::output("test-images")?.display()),
        ];
        // A fixed step makes animation and physics repeat exactly, however slow the machine.
        let mut arguments = match self.suite {
            "editor" => vec!["--editor", "--"],
            _ => vec!["--fixed-fps", "60", "--"],
        };
        arguments.extend(settings.iter().map(String::as_str));

        let label = format!("{} {label}", player.place());
        let mut judge = Judge::new(tally, label.trim(), self.verbose);
        let exited = player.watch(project, self.renderer, &arguments, &mut |line| {
            on_line(line);
            judge.read(line);
        })?;
        judge.finish(exited);
        Ok(())
    }

    /// Saves starting the engine when the filter begins with another suite's folder.
    fn is_filtered_out(&self) -> bool {
        let named = self.filter.split_once('/').map(|(folder, _)| folder);
        named.is_some_and(|folder| {
            folder != self.suite && ["api", "render", "editor"].contains(&folder)
        })
    }
}
