//! The shaders' structs and their Rust twins have the same fields, in the same places.

use std::path::Path;

use keyline_core::outline::pen::GpuPen;
use keyline_core::style::{GpuStyle, Style, linear};

fn shader(path: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../addons/keyline/shaders");
    std::fs::read_to_string(folder.join(path)).unwrap()
}

/// The lines between one that begins with `head` and the next closing brace.
fn block<'a>(code: &'a str, head: &str) -> Vec<&'a str> {
    let lines = code.lines().skip_while(|line| !line.starts_with(head));
    let body = lines.skip(1).take_while(|line| !line.starts_with('}'));
    body.map(str::trim)
        .filter(|line| !line.starts_with("//"))
        .collect()
}

fn fields<'a>(code: &'a str, name: &str) -> Vec<&'a str> {
    let lines = block(code, &format!("struct {name} ")).into_iter();
    (lines.filter_map(|line| line.trim_end_matches(';').split(' ').nth(1))).collect()
}

/// The row and the lane of each number.
fn places(colors: usize, numbers: &[&'static str]) -> Vec<(&'static str, usize, char)> {
    let place = |(index, &name)| (name, colors + index / 4, b"xyzw"[index % 4usize] as char);
    numbers.iter().enumerate().map(place).collect()
}

fn assert_reads(function: &[&str], field: &str, source: &str) {
    let target = format!(".{field} = ");
    let lines: Vec<_> = function.iter().filter(|it| it.contains(&target)).collect();
    assert!(
        lines.len() == 1 && lines[0].contains(source),
        "{field} must be read from {source}, not as in {lines:?}"
    );
}

#[test]
fn a_style_is_unpacked_as_it_is_packed() {
    let code = shader("line.gdshaderinc");
    assert_eq!(
        fields(&code, "KeylineStyle"),
        [GpuStyle::COLORS, GpuStyle::NUMBERS].concat()
    );
    assert!(code.contains(&format!("#define KEYLINE_STYLE_ROWS {}\n", GpuStyle::ROWS)));
    let unpack = block(&code, "KeylineStyle keyline_unpack_style(");
    for (row, name) in GpuStyle::COLORS.iter().enumerate() {
        assert_reads(&unpack, name, &format!("rows_[{row}];"));
    }
    for (name, row, lane) in places(GpuStyle::COLORS.len(), GpuStyle::NUMBERS) {
        assert_reads(&unpack, name, &format!("rows_[{row}].{lane}"));
    }
}

#[test]
fn a_pen_is_unpacked_as_it_is_packed() {
    let code = shader("outline/internal/lines/pen.gdshaderinc");
    assert_eq!(fields(&code, "Pen"), GpuPen::NUMBERS);
    let unpack = block(&code, "Pen pen_at(");
    for (name, row, lane) in places(GpuPen::COLORS.len(), GpuPen::NUMBERS) {
        assert!(unpack.contains(&&*format!("vec4 row_{row} = entry(place + {row});")));
        assert_reads(&unpack, name, &format!("row_{row}.{lane}"));
    }
    let own = GpuPen::COLORS.iter().zip(0..);
    let of_style = GpuStyle::COLORS.iter().zip(GpuPen::ROWS..);
    for (name, row) in own.chain(of_style).chain([(&"style", GpuPen::ROWS)]) {
        let constant = format!("const int PEN_{} = {row};", name.to_uppercase());
        assert!(code.contains(&constant), "{constant} is missing");
    }
}

#[test]
fn each_value_lands_in_the_place_of_its_name() {
    let style = Style {
        glow_color: [0.5; 4],
        wobble_size: 77.0,
        ..Style::default()
    };
    let rows = GpuStyle::new(&style, false).rows(linear);
    let place = |names: &[&str], name| names.iter().position(|it| *it == name).unwrap();
    let glow = rows[place(GpuStyle::COLORS, "glow")];
    assert!((glow[0] - 0.214).abs() < 0.001 && glow[3] == 0.5);
    let numbers = rows[GpuStyle::COLORS.len()..].as_flattened();
    assert_eq!(numbers[place(GpuStyle::NUMBERS, "wobble_size")], 77.0);
}
