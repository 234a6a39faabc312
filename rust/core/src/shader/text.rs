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
    while let Some(start) = rest.find(is_in_word) {
        let length = rest[start..].find(|letter| !is_in_word(letter));
        let (word, after) = rest[start..].split_at(length.unwrap_or(rest.len() - start));
        new += &rest[..start];
        new += instead(word, after).as_deref().unwrap_or(word);
        rest = after;
    }
    new + rest
}

/// All of `code`, as words, quoted texts and single other characters.
pub fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = code.chars().next()?;
        let length = match first {
            '"' => code[1..].find('"').map(|at| at + 2),
            _ if is_in_word(first) => code.find(|letter| !is_in_word(letter)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, code) = code.split_at(length.unwrap_or(code.len()));
        Some(token)
    })
}

/// Godot marks where each include of preprocessed code begins and ends. This drops the marks, and
/// all of the include whose path has this ending.
pub fn without_include(code: &str, ending: &str) -> String {
    let mut is_within = false;
    let lines = code.lines().map(|line| {
        let (text, mark) = line.split_once("@@").unwrap_or((line, ""));
        let kept = if is_within { "" } else { text };
        if mark.trim_end().ends_with(ending) {
            is_within = mark.starts_with('>');
        }
        kept
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Preprocessed code with all of its includes, but without their marks.
pub fn without_marks(code: &str) -> String {
    without_include(code, "\n")
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_word(letter))
        .filter(|word| !word.is_empty())
}

/// Whether `code` may change the variable `name`, or a part of it, by an operator. Many shaders
/// read `VERTEX` only to find their place in the world, and a stock shader can stand in for those.
pub fn assigns(code: &str, name: &str) -> bool {
    let code: String = code.split_whitespace().collect();
    let steps = |text: &str| text == "++" || text == "--";
    code.match_indices(name).any(|(at, _)| {
        let mut depth = 0;
        let rest = code[at + name.len()..].trim_start_matches(|c: char| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth > 0 || c == ']' || c == '.' || c.is_ascii_lowercase()
        });
        let operator = rest.trim_start_matches(['+', '-', '*', '/']);
        (operator.starts_with('=') && !operator.starts_with("=="))
            || rest.get(..2).is_some_and(steps)
            || code.get(at.saturating_sub(2)..at).is_some_and(steps)
    })
}

/// Whether `code` gives the variable `name` a new value by `=`, whatever it held.
pub fn overwrites(code: &str, name: &str) -> bool {
    let is_set = |rest: &str| rest.starts_with('=') && !rest.starts_with("==");
    code.match_indices(name).any(|(at, _)| {
        let rest = code[at + name.len()..].trim_start();
        let value = rest.split(';').next().unwrap_or_default();
        !code[..at].ends_with(is_in_word) && is_set(rest) && !words(value).any(|word| word == name)
    })
}

/// The last word before the hints and the default, outside any array size.
pub fn uniform_name(declaration: &str) -> Option<String> {
    let head = declaration.split([':', '=', ';']).next()?;
    let outside_brackets = head.split(['[', ']']).step_by(2);
    outside_brackets.flat_map(words).last().map(str::to_owned)
}

/// Splits code after each top-level semicolon and closing brace. Hints may hold any text in quotes.
pub fn statements(code: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let (mut start, mut depth, mut quoted, mut escaped) = (0, 0, false, false);
    for (at, byte) in code.bytes().enumerate() {
        match byte {
            b'"' if !escaped => quoted = !quoted,
            b'{' if !quoted => depth += 1,
            b'}' if !quoted => depth -= 1,
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
        if !quoted && depth == 0 && matches!(byte, b';' | b'}') {
            ranges.push(start..at + 1);
            start = at + 1;
        }
    }
    ranges
}
