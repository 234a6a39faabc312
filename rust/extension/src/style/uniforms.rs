//! A style in the uniforms of `shaders/internal/style.gdshaderinc`.

use godot::classes::ShaderMaterial;
use godot::prelude::*;
use keyline_core::style::Style;

pub fn set_style(material: &mut Gd<ShaderMaterial>, style: &Style) {
    let [color, fill, glow, line, glows, dash, wobble, ..] = style.rows(1.0, false);
    let grey = [0.5; 4];
    for (name, [r, g, b, a]) in [
        ("color", color),
        ("fill", fill),
        ("glow", glow),
        ("grey", grey),
    ] {
        let color = Color::from_rgba(r, g, b, a);
        material.set_shader_parameter(&format!("style_{name}"), &color.to_variant());
    }
    for (name, row) in [
        ("line", line),
        ("glows", glows),
        ("dash", dash),
        ("wobble", wobble),
    ] {
        let row = Vector4::from_array(row);
        material.set_shader_parameter(&format!("style_{name}"), &row.to_variant());
    }
}
