//! Judging a test run from the engine's log.
//!
//! Godot carries on, and exits with 0, after script errors and Rust panics, so the log decides.
//! `tests/runner` writes these lines into it:
//!
//! | line | meaning |
//! |---|---|
//! | `@@begin NAME`, `@@end` | enclose one test |
//! | `@@fail TEXT`, `@@skip TEXT` | the test's own word |
//! | `@@expect TEXT` | exactly one later error or warning of this test contains `TEXT` |
//! | `@@done` | the runner reached its end |

use std::fmt;
use std::time::Instant;

/// What OpenGL says on a virtual display, whatever the project.
const NO_VSYNC: &str = "WARNING: Could not set V-Sync mode";
/// A fault that repeats every frame would bury its first report.
const MOST_LINES_SHOWN: usize = 60;

/// Whether a log line reports an error, a warning, a panic or a leak.
pub fn is_problem(line: &str) -> bool {
    let is_report = line
        .split_once(':')
        .is_some_and(|(kind, _)| kind.ends_with("ERROR") || kind.ends_with("WARNING"));
    (is_report && !line.starts_with(NO_VSYNC)) || is_panic(line) || line.contains("leaked")
}

fn is_panic(line: &str) -> bool {
    line.contains("[panic ") || line.contains("panicked")
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub passed: usize,
    pub skipped: usize,
    /// The names of the tests that failed.
    pub failed: Vec<String>,
}

impl Tally {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn add(&mut self, other: Self) {
        self.passed += other.passed;
        self.skipped += other.skipped;
        self.failed.extend(other.failed);
    }

    /// Counts a test that xtask ran itself.
    pub fn record(&mut self, name: &str, result: anyhow::Result<()>) {
        match result {
            Ok(()) => {
                println!("ok    {name}");
                self.passed += 1;
            }
            Err(error) => {
                println!("FAIL  {name}\n{error:#}");
                self.failed.push(name.to_owned());
            }
        }
    }

    /// Prints the closing lines, and ends the process unless tests ran and none failed.
    pub fn conclude(&self) {
        for name in &self.failed {
            println!("failed: {name}");
        }
        if self.is_empty() {
            println!("nothing matches the filter");
        }
        println!("{self}");
        if self.is_empty() || !self.failed.is_empty() {
            std::process::exit(1);
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.passed, self.failed.len())?;
        if self.skipped > 0 {
            write!(out, ", {} skipped", self.skipped)?;
        }
        Ok(())
    }
}

/// What one test, or the engine between the tests, has logged.
#[derive(Default)]
struct Record {
    log: Vec<String>,
    expected: Vec<String>,
    skipped: Option<String>,
    faulty: bool,
}

impl Record {
    fn fail(&mut self, reason: &str) {
        self.faulty = true;
        self.log.push(reason.to_owned());
    }

    fn read(&mut self, line: &str) {
        let expectable = !is_panic(line) && !line.starts_with("SCRIPT ERROR");
        let expected = self.expected.iter().position(|text| line.contains(text));
        if let Some(reason) = line.strip_prefix("@@fail ") {
            self.fail(reason);
        } else if let Some(reason) = line.strip_prefix("@@skip ") {
            self.skipped = Some(reason.to_owned());
        } else if let Some(text) = line.strip_prefix("@@expect ") {
            self.expected.push(text.to_owned());
        } else if !is_problem(line) {
            self.log.push(line.to_owned());
        } else if let Some(index) = expected.filter(|_| expectable) {
            self.expected.remove(index);
            self.log.push(format!("(expected) {line}"));
        } else {
            self.fail(line);
        }
    }
}

/// Reads one run's log, printing and counting each test as it ends.
pub struct Judge<'a> {
    tally: &'a mut Tally,
    /// Names the run: the suite or the renderer.
    label: &'a str,
    verbose: bool,
    outside: Record,
    test: Option<(String, Instant, Record)>,
    done: bool,
}

impl<'a> Judge<'a> {
    pub fn new(tally: &'a mut Tally, label: &'a str, verbose: bool) -> Self {
        Self {
            tally,
            label,
            verbose,
            outside: Record::default(),
            test: None,
            done: false,
        }
    }

    pub fn read(&mut self, line: &str) {
        if let Some(name) = line.strip_prefix("@@begin ") {
            self.abandon_test();
            self.test = Some((name.to_owned(), Instant::now(), Record::default()));
        } else if line == "@@end" {
            self.end_test();
        } else if line == "@@done" {
            self.done = true;
        } else if let Some((_, _, record)) = &mut self.test {
            record.read(line);
        } else {
            self.outside.read(line);
        }
    }

    pub fn finish(mut self, exited_with_zero: bool) {
        self.abandon_test();
        if !self.done {
            self.outside.fail("the runner did not reach its end");
        }
        if !exited_with_zero {
            self.outside.fail("Godot crashed or exited with an error");
        }
        if self.outside.faulty {
            let record = std::mem::take(&mut self.outside);
            self.count("the engine's log outside the tests", "", &record);
        }
    }

    fn abandon_test(&mut self) {
        if let Some((_, _, record)) = &mut self.test {
            record.fail("the test did not reach its end");
        }
        self.end_test();
    }

    fn end_test(&mut self) {
        if let Some((name, start, mut record)) = self.test.take() {
            for text in std::mem::take(&mut record.expected) {
                record.fail(&format!("no error or warning contained {text:?}"));
            }
            let time = format!(" {:.1} s", start.elapsed().as_secs_f32());
            self.count(&name, &time, &record);
        }
    }

    fn count(&mut self, name: &str, time: &str, record: &Record) {
        let name = format!("{name} [{}]", self.label);
        if record.faulty {
            println!("FAIL  {name}{time}");
            self.tally.failed.push(name);
        } else if let Some(reason) = &record.skipped {
            println!("skip  {name}: {reason}");
            self.tally.skipped += 1;
        } else {
            println!("ok    {name}{time}");
            self.tally.passed += 1;
        }
        let shown = match (self.verbose, record.faulty) {
            (true, _) => usize::MAX,
            (false, true) => MOST_LINES_SHOWN,
            (false, false) => 0,
        };
        for line in record.log.iter().take(shown) {
            println!("      {line}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Judges a log whose lines are joined by `|`.
    fn judge(log: &str, exited_with_zero: bool) -> String {
        let mut tally = Tally::default();
        let mut judge = Judge::new(&mut tally, "test", false);
        log.split('|').for_each(|line| judge.read(line));
        judge.finish(exited_with_zero);
        tally
            .to_string()
            .replace(" passed,", "")
            .replace(" failed", "")
    }

    fn passes(body: &str) -> bool {
        judge(&format!("@@begin a|{body}|@@end|@@done"), true) == "1 0"
    }

    #[test]
    fn any_problem_fails_its_test() {
        assert!(passes("a plain line: no trouble"));
        for line in [
            "@@fail 1 is not 2",
            "ERROR: Condition is true",
            "WARNING: Deprecated",
            "SCRIPT ERROR: Invalid call",
            "SHADER ERROR: Unknown identifier",
            "thread 'main' panicked at lib.rs",
        ] {
            assert!(!passes(line), "{line}");
        }
    }

    #[test]
    fn an_expected_message_must_come_exactly_once() {
        assert!(passes("@@expect no camera|WARNING: has no camera"));
        assert!(!passes("@@expect no camera"));
        assert!(!passes("@@expect camera|WARNING: camera|WARNING: camera"));
        assert!(!passes("@@expect camera|ERROR: [panic lib.rs:1] camera"));
    }

    #[test]
    fn a_run_must_end_cleanly() {
        let leak = "@@begin a|@@end|@@done|WARNING: ObjectDB instances leaked at exit";
        assert_eq!(judge(leak, true), "1 1");
        assert_eq!(judge("@@begin a|@@end", true), "1 1");
        assert_eq!(judge("@@begin a|@@end|@@done", false), "1 1");
        assert_eq!(judge("@@begin a", false), "0 2");
    }

    #[test]
    fn a_skip_hides_no_failure() {
        for body in [
            "@@skip memory|@@fail objects",
            "ERROR: objects|@@skip memory",
        ] {
            assert_eq!(
                judge(&format!("@@begin a|{body}|@@end|@@done"), true),
                "0 1"
            );
        }
    }

    #[test]
    fn a_skip_is_no_pass() {
        assert_eq!(
            judge("@@begin a|@@skip no art|@@end|@@done", true),
            "0 0, 1 skipped"
        );
    }
}
