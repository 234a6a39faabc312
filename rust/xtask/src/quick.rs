//! Which in-engine tests `cargo xtask test --quick` runs.

use std::fs;

use anyhow::{Result, ensure};

use crate::workspace;

const LIST: &str = "tests/quick.txt";
const SUITES: [&str; 3] = ["api", "render", "editor"];

/// The full names of the quick tests, such as `render/tiles/test_grids.test_square_cells`.
pub fn tests() -> Result<Vec<String>> {
    let list = fs::read_to_string(workspace::root().join(LIST))?;
    select(&list, &all_tests()?)
}

fn all_tests() -> Result<Vec<String>> {
    let mut all = Vec::new();
    for suite in SUITES {
        let folder = workspace::root().join("tests").join(suite);
        for file in workspace::files(&folder)? {
            let path = format!("{suite}/{}", file.display()).replace('\\', "/");
            let Some(script) = path.strip_suffix(".gd").filter(|it| it.contains("/test_")) else {
                continue;
            };
            let code = fs::read_to_string(folder.join(&file))?;
            let methods =
                (code.lines()).filter_map(|line| line.strip_prefix("func test_")?.split_once('('));
            all.extend(methods.map(|(name, _)| format!("{script}.test_{name}")));
        }
    }
    Ok(all)
}

/// Each line of `list` names a test, or a script for all of its tests. It fails on a line that names
/// none, and on a folder of which it names none.
fn select(list: &str, all: &[String]) -> Result<Vec<String>> {
    let mut chosen = Vec::new();
    let lines = list.lines().map(str::trim);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let is_named = |test: &&String| *test == line || test.split('.').next() == Some(line);
        let before = chosen.len();
        chosen.extend(all.iter().filter(is_named).cloned());
        ensure!(
            chosen.len() > before,
            "{LIST} names {line}, which is no test or script"
        );
    }
    for folder in all.iter().map(|test| folder_of(test)) {
        ensure!(
            chosen.iter().any(|test| folder_of(test) == folder),
            "{LIST} names no test in tests/{folder}. Add one that is quick"
        );
    }
    Ok(chosen)
}

fn folder_of(test: &str) -> &str {
    test.rsplit_once('/').map_or("", |(folder, _)| folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_is_current() {
        tests().unwrap();
    }

    #[test]
    fn a_list_must_name_only_tests_and_reach_every_folder() {
        let all = ["a/s.t", "a/s.t2", "a/s2.t", "a/b/s.t"].map(str::to_owned);
        let chosen = |list| select(list, &all).map_err(|error| error.to_string());
        assert_eq!(chosen("# x\n\na/s.t\na/b/s").unwrap(), ["a/s.t", "a/b/s.t"]);
        assert_eq!(
            chosen("a/s\na/b/s").unwrap(),
            ["a/s.t", "a/s.t2", "a/b/s.t"]
        );
        assert!(chosen("a/s\na/b/s\na/s.u").unwrap_err().contains("a/s.u"));
        assert!(chosen("a/s").unwrap_err().contains("tests/a/b."));
    }
}
