//! The pieces that a copy of a shader is made from.

use super::text::{statements, tokens, words};

/// A top-level declaration or function.
pub struct Part<'a> {
    pub text: &'a str,
    pub words: Vec<&'a str>,
}

impl<'a> Part<'a> {
    pub fn all_of(code: &'a str) -> Vec<Self> {
        let texts = statements(code).into_iter().map(|range| &code[range]);
        let part = |text| Self {
            text,
            words: words(text).collect(),
        };
        texts.map(part).collect()
    }

    pub fn uses(&self, names: &[&str]) -> bool {
        self.words.iter().any(|word| names.contains(word))
    }

    /// Its name, if it is a function.
    pub fn function(&self) -> Option<&'a str> {
        let is_past = |token: &&str| ["(", "=", ":", "{"].contains(token);
        let head = tokens(self.text).take_while(|token| !is_past(token));
        let is_function = tokens(self.text).find(is_past) == Some("(") && self.text.ends_with('}');
        head.flat_map(words).last().filter(|_| is_function)
    }

    pub fn stage(&self) -> Option<&'a str> {
        (self.function()).filter(|name| ["vertex", "fragment", "light"].contains(name))
    }
}
