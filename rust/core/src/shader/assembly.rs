//! Puts the code of a shader together from our includes and from pieces of a user's shader.

/// The folder that holds our shaders.
pub const SHADERS: &str = "res://addons/keyline/shaders";

/// A shader's code, in the order of the calls that add to it. Each piece has lines of its own.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Assembly(String);

impl Assembly {
    pub fn canvas_item() -> Self {
        Self::default().text("shader_type canvas_item;")
    }

    pub fn spatial<'a>(render_modes: impl IntoIterator<Item = &'a str>) -> Self {
        let start = Self::default().text("shader_type spatial;");
        match Vec::from_iter(render_modes).join(", ").as_str() {
            "" => start,
            modes => start.text(&format!("render_mode {modes};")),
        }
    }

    /// Defines each of these names, with no value.
    pub fn define(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        (names.into_iter()).fold(self, |all, name| {
            all.text(&format!("#define {}", name.as_ref()))
        })
    }

    /// Defines a macro. Its value may have many lines, but no comments.
    pub fn define_as(self, name: &str, value: &str) -> Self {
        let line = value.replace(['\n', '\r'], " ");
        self.text(&format!("#define {name} {line}"))
    }

    /// Includes one of our files, by its path under [`SHADERS`].
    pub fn include(self, path: &str) -> Self {
        self.text(&format!("#include \"{SHADERS}/{path}\""))
    }

    pub fn text(mut self, code: &str) -> Self {
        self.0 += code;
        if !code.is_empty() && !code.ends_with('\n') {
            self.0.push('\n');
        }
        self
    }

    pub fn into_code(self) -> String {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_directive_has_one_whole_line() {
        let code = Assembly::spatial(["unshaded", "cull_front"])
            .define(["A", "B"])
            .text("uniform float a;")
            .define_as("C", "{\r\na;\n}")
            .text("")
            .include("d.gdshaderinc");
        assert_eq!(
            code.into_code(),
            "shader_type spatial;\nrender_mode unshaded, cull_front;\n#define A\n#define B\n\
             uniform float a;\n#define C {  a; }\n\
             #include \"res://addons/keyline/shaders/d.gdshaderinc\"\n"
        );
        assert_eq!(Assembly::spatial([]).into_code(), "shader_type spatial;\n");
    }
}
