//! The words and statements of Godot's shading language.

use std::ops::Range;

/// The code with a space for each comment. Quoted text, such as an include's path, is no comment.
pub fn without_comments(code: &str) -> String {
    let (mut kept, mut rest) = (String::new(), code);
    while let Some(at) = rest.find(['/', '"']) {
        kept += &rest[..at];
        rest = &rest[at..];
        let past = |from: usize, end: &str| {
            let found = rest[from..].find(end);
            found.map_or(rest.len(), |at| from + at + end.len())
        };
        let (length, instead) = match rest.as_bytes() {
            [b'/', b'/', ..] => (past(2, "\n"), Some("\n")),
            [b'/', b'*', ..] => (past(2, "*/"), Some(" ")),
            [b'"', ..] => (past(1, "\""), None),
            _ => (1, None),
        };
        kept += instead.unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    kept + rest
}

/// The paths that code with no comments includes.
pub fn includes(code: &str) -> impl Iterator<Item = &str> {
    let directives = code
        .lines()
        .filter_map(|line| line.trim().strip_prefix('#'));
    directives.filter_map(|line| line.trim_start().strip_prefix("include")?.split('"').nth(1))
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Replaces each word for which `instead` has other text. It is given the word and all that follows.
pub fn replace_words(code: &str, instead: impl Fn(&str, &str) -> Option<String>) -> String {
    let (mut new, mut rest) = (String::new(), code);
    for token in tokens(code) {
        rest = &rest[token.len()..];
        let other = token.starts_with(is_in_word).then(|| instead(token, rest));
        new += other.flatten().as_deref().unwrap_or(token);
    }
    new
}

const ASSIGNMENTS: [&str; 5] = ["=", "+=", "-=", "*=", "/="];
const STEPS: [&str; 2] = ["++", "--"];
const COMPARISONS: [&str; 4] = ["==", "!=", "<=", ">="];

/// All of `code`, as words, quoted texts, operators, Godot's marks of includes, and single other
/// characters. Only a hint has quotes, and they may hold any text.
pub fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = code.chars().next()?;
        let is_operator = |pair| {
            ASSIGNMENTS.contains(&pair) || STEPS.contains(&pair) || COMPARISONS.contains(&pair)
        };
        let length = match first {
            '"' => quoted_length(code),
            '@' if code.starts_with("@@") => code.find('\n'),
            _ if is_in_word(first) => code.find(|letter| !is_in_word(letter)),
            _ => Some(
                code.get(..2)
                    .filter(|&pair| is_operator(pair))
                    .map_or(first.len_utf8(), str::len),
            ),
        };
        let token;
        (token, code) = code.split_at(length.unwrap_or(code.len()));
        Some(token)
    })
}

fn quoted_length(code: &str) -> Option<usize> {
    let mut escaped = false;
    let end = code.bytes().skip(1).position(|byte| {
        let ends = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        ends
    });
    Some(end? + 2)
}

/// The [`tokens`] that are not white space.
pub fn solid_tokens(code: &str) -> impl Iterator<Item = &str> {
    tokens(code).filter(|token| !token.starts_with(char::is_whitespace))
}

/// The names, keywords and numbers, but for those in quotes.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    tokens(code).filter(|token| token.starts_with(is_in_word))
}

/// Godot marks where each include of preprocessed code begins and ends. This drops the marks, and
/// all of the include whose path has this ending.
pub fn without_include(code: &str, ending: &str) -> String {
    let (mut kept, mut is_within) = (String::new(), false);
    for token in tokens(code) {
        match token.strip_prefix("@@") {
            Some(mark) if mark.trim_end().ends_with(ending) => is_within = mark.starts_with('>'),
            None if !is_within || token == "\n" => kept += token,
            _ => {}
        }
    }
    kept
}

/// Preprocessed code with all of its includes, but without their marks.
pub fn without_marks(code: &str) -> String {
    tokens(code)
        .filter(|token| !token.starts_with("@@"))
        .collect()
}

/// Whether `code` may change the variable `name`, or a part of it. Many shaders read `VERTEX` only to
/// find their place in the world, and a stock shader can stand in for those.
///
/// `shader` is the whole of which `code` is a part. A function in that with an `out` parameter may
/// write whatever it is given, and so may `modf`.
pub fn may_write(code: &str, name: &str, shader: &str) -> bool {
    let has_outputs = || words(shader).any(|word| ["out", "inout", "modf"].contains(&word));
    let all: Vec<_> = solid_tokens(code).collect();
    let mut uses = (0..all.len()).filter(|&at| all[at] == name).peekable();
    uses.peek().is_some()
        && (has_outputs() || uses.any(|at| is_operated_on(&all[..at], &all[at + 1..])))
}

/// Whether an operator changes the variable that stands between these tokens.
fn is_operated_on(before: &[&str], mut after: &[&str]) -> bool {
    let mut open = before.iter().rev().take_while(|&&it| it == "(").count();
    if before[..before.len() - open]
        .last()
        .is_some_and(|it| STEPS.contains(it))
    {
        return true;
    }
    let mut depth = 0;
    loop {
        match after {
            [] => return false,
            ["[", ..] => depth += 1,
            ["]", ..] if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            [".", _, ..] => after = &after[1..],
            [")", ..] if open > 0 => open -= 1,
            [next, ..] => return ASSIGNMENTS.contains(next) || STEPS.contains(next),
        }
        after = &after[1..];
    }
}

/// Whether `code` gives the variable `name` a new value by `=`, whatever it held.
pub fn overwrites(code: &str, name: &str) -> bool {
    let all: Vec<_> = solid_tokens(code).collect();
    all.split(|&token| token == ";").any(|statement| {
        let last_use = statement.iter().rposition(|&token| token == name);
        last_use.is_some_and(|at| statement.get(at + 1) == Some(&"="))
    })
}

/// The last word before the hints and the default, outside any array size.
pub fn uniform_name(declaration: &str) -> Option<String> {
    let (mut name, mut depth) = (None, 0);
    for token in tokens(declaration).take_while(|token| ![":", "=", ";"].contains(token)) {
        depth += i32::from(token == "[") - i32::from(token == "]");
        if depth == 0 && token.starts_with(is_in_word) {
            name = Some(token);
        }
    }
    name.map(str::to_owned)
}

/// Splits code after each top-level semicolon, function and struct.
pub fn statements(code: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    // The braces of an array's value end no statement.
    let (mut start, mut end, mut depth, mut has_value) = (0, 0, 0_usize, false);
    for token in tokens(code) {
        end += token.len();
        match token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            "=" => has_value |= depth == 0,
            _ => {}
        }
        if depth == 0 && (token == ";" || (token == "}" && !has_value)) {
            ranges.push(start..end);
            (start, has_value) = (end, false);
        }
    }
    ranges
}
