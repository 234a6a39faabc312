//! Well-formed shaders, put together from statements whose meaning is known.
//!
//! In a pattern, spaces part the tokens. `$a`, `$b` and `$c` are variables that it declares, `%a` is
//! a function or struct that it declares, `~a` is `$a`'s name in another role, and `"` is any label.

use keyline_core::shader::{ShaderSource, text};
use keyline_core::sprites::{ShaderTraits, uniform_names};
use keyline_core::style::paint::{Paint, prefixed, with_prefixes};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

/// Names of built-in functions, lanes and stages, and names that have a keyword in them.
const NAMES: [&str; 10] = [
    "step",
    "mix",
    "x",
    "light",
    "_a",
    "MY_VERTEX",
    "instance_index_2",
    "discarded",
    "ALPHA2",
    "size",
];

const UNIFORMS: [&str; 5] = [
    "uniform float $a ;",
    "uniform highp vec2 $a [ 2 ] ;",
    "uniform float [ 2 ] $a = { 1.0 , 2.0 } ;",
    "uniform vec4 $a : source_color = vec4 ( 1.0 ) ;",
    "uniform int $a : hint_enum ( \" , \" ) = 1 ;",
];

const DECLARATIONS: [&str; 8] = [
    "const float $a [ 2 ] = { 1.0 , 2.0 } , $b [ 1 ] = { 3.0 } , $c = 1.0 ;",
    "const int $a = 2 ; | struct %a { float ~b [ $a * $a ] , ~c ; } | ;",
    "const int $a = 1 ; | uniform int $b : hint_enum ( \" ) = $a ;",
    "varying flat vec3 $a ;",
    "float %a ( in vec2 $a , const float $b ) { return step ( $a . x , mix ( $b , 1. , .5 ) ) ; }",
    "struct %b { float ~a ; } | ; | %b %c ( %b $a ) { return %b ( $a . ~a ) ; }",
    "void %a ( ) { for ( int $a = 0 , $b = 2 ; $a < $b ; $a ++ ) { float [ 2 ] $c ; } }",
    "int %a ( bool $a ) { int $b = $a ? 1 : min ( 2 , 3 ) , $c ; return $b ; }",
];

/// The statements of `vertex()`, and whether each moves the vertex.
const STEPS: [(&str, bool); 12] = [
    ("VERTEX . x += 1.0 ;", true),
    ("VERTEX [ int ( UV [ 0 ] ) ] = 1.0 ;", true),
    ("if ( true ) { } else VERTEX *= 2.0 ;", true),
    ("-- VERTEX . y ;", true),
    ("( VERTEX ) . y ++ ;", true),
    ("UV . x = modf ( UV . y , VERTEX . x ) ;", true),
    ("UV = VERTEX . xy ;", false),
    ("UV . x = 1.0 - - VERTEX . x ;", false),
    ("bool $a = VERTEX . x == 0.0 || VERTEX . y >= 1.0 ;", false),
    ("if ( 0.0 < VERTEX . x ) ++ UV . x ;", false),
    ("float $a = 1.0 ; $a += 1.0 ;", false),
    ("float $b = step ( 0.5 , UV . x ) ;", false),
];

#[derive(Clone, Debug)]
struct Token {
    text: String,
    is_declared: bool,
}

/// A pattern with its names and labels filled in. A `|` ends a statement.
fn filled(pattern: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<Vec<Token>>> {
    let names = subsequence(&NAMES[..], 3).prop_shuffle();
    let label =
        r#""(\\"|\\\\|@@>|discard|inout|VERTEX = |TIME|instance_index|step|[{}();:=, é]){0,6}""#;
    (pattern, names, label).prop_map(|(pattern, names, label)| {
        let token = |piece: &str| {
            let name = || names[usize::from(piece.as_bytes()[1] - b'a')];
            let (text, is_declared) = match piece.as_bytes()[0] {
                b'$' => (name().to_owned(), true),
                b'%' => (format!("the{}", name()), true),
                b'~' => (name().to_owned(), false),
                b'"' => (label.clone(), false),
                _ => (piece.to_owned(), false),
            };
            Token { text, is_declared }
        };
        let statement = |text: &str| text.split_whitespace().map(token).collect();
        pattern.split(" | ").map(statement).collect()
    })
}

#[derive(Clone, Debug)]
struct Generated {
    statements: Vec<Vec<Token>>,
    moves: bool,
    /// Seeds the white space between tokens.
    spacing: Vec<&'static str>,
}

impl Generated {
    fn texts(&self, show: impl Fn(&Token) -> String) -> Vec<String> {
        let mut spaces = self.spacing.iter().cycle();
        let is_bracket = |c| "()[]{};,".contains(c);
        let mut text = |statement: &Vec<Token>| {
            let mut text = String::new();
            for token in statement.iter().map(&show) {
                let may_touch = text.ends_with(is_bracket) || token.starts_with(is_bracket);
                text += spaces.find(|space| may_touch || !space.is_empty()).unwrap();
                text += &token;
            }
            text
        };
        self.statements.iter().map(&mut text).collect()
    }

    fn code(&self) -> String {
        self.texts(|token| token.text.clone()).concat()
    }

    fn uniforms(&self) -> Vec<String> {
        let uniforms = self.statements.iter().filter(|it| it[0].text == "uniform");
        let name = |all: &Vec<Token>| Some(all.iter().find(|it| it.is_declared)?.text.clone());
        uniforms.filter_map(name).collect()
    }
}

fn shaders() -> impl Strategy<Value = Generated> {
    let patterns = select([&UNIFORMS[..], &DECLARATIONS].concat()).prop_map(str::to_owned);
    let declarations = prop::collection::vec(filled(patterns), 0..5);
    let vertex = subsequence(&STEPS[..], 0..3).prop_flat_map(|steps| {
        let body: Vec<_> = steps.iter().map(|(text, _)| *text).collect();
        let pattern = format!("void vertex ( ) {{ {} }}", body.join(" "));
        (
            filled(Just(pattern)),
            Just(steps.iter().any(|(_, moves)| *moves)),
        )
    });
    let spacing = prop::collection::vec(select(&["", "", " ", "\n", "\t ", "\r\n"][..]), 0..9);
    (declarations, vertex, spacing).prop_map(|(declarations, (vertex, moves), spacing)| Generated {
        statements: [declarations.concat(), vertex].concat(),
        moves,
        spacing: [spacing, vec![" "]].concat(),
    })
}

fn spatial(code: &str) -> ShaderSource {
    ShaderSource::parse(&format!("shader_type spatial;{code}")).unwrap()
}

fn solid(code: &str) -> Vec<&str> {
    text::solid_tokens(code).collect()
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn it_is_split_into_the_statements_that_it_was_made_of(shader in shaders()) {
        let code = shader.code();
        let found: Vec<_> = text::statements(&code).into_iter().map(|range| &code[range]).collect();
        prop_assert_eq!(found, shader.texts(|token| token.text.clone()));
        super::invariants::check(&code);
    }

    #[test]
    fn each_reader_finds_its_uniforms_and_whether_it_moves(shader in shaders()) {
        let code = shader.code();
        let (source, traits) = (spatial(&code), ShaderTraits::of(&code));
        prop_assert_eq!(&source.uniforms, &shader.uniforms());
        prop_assert_eq!(Paint::new(&code).uniforms, shader.uniforms());
        prop_assert_eq!(uniform_names(&code), shader.uniforms());
        prop_assert_eq!((source.moves, traits.moves_vertices), (shader.moves, shader.moves));
        prop_assert!(!(source.cuts || traits.is_live || traits.is_placed));
    }

    #[test]
    fn what_it_declares_gets_the_prefix_and_nothing_else_does(shader in shaders()) {
        let texts = shader.texts(|it| if it.is_declared { prefixed(&it.text) } else { it.text.clone() });
        prop_assert_eq!(with_prefixes(&shader.code()), texts.concat());
        let (vertex, declarations) = texts.split_last().unwrap();
        let paint = Paint::new(&shader.code());
        prop_assert_eq!(paint.declarations, declarations.concat());
        let in_macro = solid(paint.macros.lines().last().unwrap());
        prop_assert_eq!(&in_macro[4..in_macro.len() - 1], &solid(vertex)[4..]);
    }

    #[test]
    fn a_spatial_copy_keeps_every_declaration(shader in shaders()) {
        let mut texts = shader.texts(|token| token.text.clone());
        texts.pop();
        prop_assert!(spatial(&shader.code()).body.starts_with(&texts.concat()));
    }

    #[test]
    fn one_include_is_dropped_whole_and_the_others_lose_their_marks(
        [ours, theirs, rest] in [shaders(), shaders(), shaders()].prop_map(|all| all.map(|it| it.code()))
    ) {
        let marked = |path, code: &str| format!("@@>res://{path}\n{code}\n@@<res://{path}\n");
        let code = marked("a;{", &(marked("ours", &marked("inner", &ours)) + &theirs)) + &rest;
        let (without, with) = (text::without_include(&code, "/ours"), text::without_marks(&code));
        prop_assert_eq!(solid(&without), [solid(&theirs), solid(&rest)].concat());
        prop_assert_eq!(solid(&with), [solid(&ours), solid(&without)].concat());
    }

    #[test]
    fn an_instance_uniform_loses_its_index_alone(
        name in select(&NAMES[..]),
        others in subsequence(&["hint_range(0, 1)", "hint_enum(\"instance_index(1), instance\")"][..], 0..3),
        place in 0..3_usize,
        end in select(&[";", " = 1;"][..]),
    ) {
        let uniform = |hints: &[&str]| {
            let colon = if hints.is_empty() { "" } else { ":" };
            format!("uniform int {name} {colon} {}{end}", hints.join(", "))
        };
        let mut hints = others.clone();
        hints.insert(place.min(others.len()), "instance_index(2)");
        let (source, plain) = (spatial(&format!("instance {}", uniform(&hints))), uniform(&others));
        prop_assert_eq!(source.instance_uniforms, [name]);
        prop_assert!(solid(&source.body).starts_with(&solid(&plain)), "{}", source.body);
    }
}

#[test]
fn a_function_with_an_output_may_move_a_sprite() {
    let code = "void sway(inout vec2 at) { at.x += 1.0; } void vertex() { sway(VERTEX); }";
    assert!(ShaderTraits::of(code).moves_vertices);
    assert!(!ShaderTraits::of("void fragment() { LIGHT_VERTEX.z = 1.0; }").moves_vertices);
}
