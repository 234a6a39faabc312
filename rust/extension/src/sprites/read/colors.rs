//! The alpha of a node's own colours, which carries a fade as `modulate` does.

use godot::builtin::Side;
use godot::classes::base_button::DrawMode;
use godot::classes::{
    Button, Control, LabelSettings, Line2D, Polygon2D, StyleBox, StyleBoxFlat, StyleBoxTexture,
    ThemeDb,
};
use godot::prelude::*;

pub fn of_polygon(polygon: &Gd<Polygon2D>) -> f32 {
    let colors = polygon.get_vertex_colors();
    match colors.len() == polygon.get_polygon().len() {
        true => greatest(&colors),
        false => polygon.get_color().a,
    }
}

pub fn of_line(line: &Gd<Line2D>) -> f32 {
    (line.get_gradient()).map_or(line.get_default_color().a, |it| greatest(&it.get_colors()))
}

fn greatest(colors: &PackedColorArray) -> f32 {
    colors.as_slice().iter().map(|it| it.a).fold(0.0, f32::max)
}

/// What a Control's properties tell of its alpha.
#[derive(Clone, Copy, PartialEq)]
pub enum Colors {
    Unknown,
    /// It draws nothing.
    Blank,
    Greatest(f32),
}

pub fn of_control(control: &Gd<Control>) -> Colors {
    let theme = Themed(control);
    let text = || control.get("text").to_string();
    let layers = match &*control.get_class().to_string() {
        "ColorRect" => Some([control.get("color").try_to().ok().map(alpha), None]),
        "Panel" | "PanelContainer" => Some([theme.of_box("panel"), None]),
        "Label" => Some([
            theme.of_box("normal"),
            (!text().trim().is_empty()).then(|| theme.of_label()),
        ]),
        // What a script appends is not in `text`.
        "RichTextLabel" if !text().is_empty() && !text().contains("color") => {
            Some([theme.of_box("normal"), Some(theme.of_text("default_color"))])
        }
        "Button" => theme.of_button(&control.clone().cast()),
        _ => None,
    };
    layers.map_or(Colors::Unknown, |it| {
        (it.into_iter().flatten().reduce(f32::max)).map_or(Colors::Blank, Colors::Greatest)
    })
}

/// The Controls that draw their content on a box, and that box's name in the theme.
const GROUNDS: [(&str, &str); 12] = [
    ("Label", "normal"),
    ("RichTextLabel", "normal"),
    ("LineEdit", "normal"),
    ("TextEdit", "normal"),
    ("ProgressBar", "background"),
    ("ScrollBar", "scroll"),
    ("Slider", "slider"),
    ("Panel", "panel"),
    ("PanelContainer", "panel"),
    ("TabContainer", "panel"),
    ("ItemList", "panel"),
    ("Tree", "panel"),
];

/// The alpha in the middle of a Control's box, unless nothing is drawn there.
pub fn of_ground(control: &Gd<Control>) -> Option<f32> {
    let name = match control.clone().try_cast::<Button>() {
        Ok(button) => box_of(&button).filter(|_| !button.is_flat())?,
        Err(_) => match GROUNDS.iter().find(|it| control.is_class(it.0))? {
            ("LineEdit" | "TextEdit", _) if !control.get("editable").booleanize() => "read_only",
            (_, name) => name,
        },
    };
    let alpha = match_class! { control.get_theme_stylebox(name)?,
        it @ StyleBoxFlat => {
            let shadow = it.get_shadow_color().a * f32::from(it.get_shadow_size() > 0);
            let both = 1.0 - (1.0 - it.get_bg_color().a) * (1.0 - shadow);
            both * f32::from(it.is_draw_center_enabled())
        },
        it @ StyleBoxTexture => it.get_modulate().a,
        _ => 0.0,
    };
    (alpha > 0.01).then_some(alpha)
}

fn box_of(button: &Gd<Button>) -> Option<&'static str> {
    match button.get_draw_mode() {
        DrawMode::NORMAL => Some("normal"),
        DrawMode::HOVER => Some("hover"),
        DrawMode::PRESSED => Some("pressed"),
        DrawMode::DISABLED => Some("disabled"),
        _ => None,
    }
}

fn alpha(color: Color) -> f32 {
    color.a
}

struct Themed<'a>(&'a Gd<Control>);

impl Themed<'_> {
    /// `None` for a box that draws nothing. Those of Godot's default theme are half clear, which is no fade.
    fn of_box(&self, name: &str) -> Option<f32> {
        let style = (self.0.get_theme_stylebox(name)).filter(|it| !it.is_class("StyleBoxEmpty"))?;
        let class = StringName::from(&self.0.get_class());
        let default = ThemeDb::singleton().get_default_theme();
        let is_default = default
            .and_then(|it| it.get_stylebox(name, &class))
            .as_ref()
            == Some(&style);
        Some(if is_default { 1.0 } else { of_style_box(style) })
    }

    fn of_text(&self, color: &str) -> f32 {
        let has_outline = self.0.get_theme_constant("outline_size") > 0;
        let outline = has_outline.then_some("font_outline_color");
        let names = [color, "font_shadow_color"].into_iter().chain(outline);
        let names = names.filter(|it| self.0.has_theme_color(*it));
        (names.map(|it| self.0.get_theme_color(it).a)).fold(0.0, f32::max)
    }

    fn of_label(&self) -> f32 {
        let Ok(settings) = self.0.get("label_settings").try_to::<Gd<LabelSettings>>() else {
            return self.of_text("font_color");
        };
        if settings.get_stacked_outline_count() + settings.get_stacked_shadow_count() > 0 {
            return 1.0;
        }
        let outline = settings.get_outline_color().a * f32::from(settings.get_outline_size() > 0);
        (settings.get_font_color().a.max(outline)).max(settings.get_shadow_color().a)
    }

    fn of_button(&self, button: &Gd<Button>) -> Option<[Option<f32>; 2]> {
        if button.get_button_icon().is_some() || button.has_theme_icon("icon") || button.has_focus()
        {
            return None;
        }
        let style = box_of(button)?;
        let color = match style {
            "normal" => "font_color".to_owned(),
            state => format!("font_{state}_color"),
        };
        Some([
            self.of_box(style).filter(|_| !button.is_flat()),
            (!button.get_text().is_empty()).then(|| self.of_text(&color)),
        ])
    }
}

fn of_style_box(style: Gd<StyleBox>) -> f32 {
    match_class! { style,
        it @ StyleBoxFlat => {
            let sides = [Side::LEFT, Side::TOP, Side::RIGHT, Side::BOTTOM];
            let layers = [
                (it.is_draw_center_enabled(), it.get_bg_color()),
                (sides.iter().any(|&side| it.get_border_width(side) > 0), it.get_border_color()),
                (it.get_shadow_size() > 0, it.get_shadow_color()),
            ];
            layers.iter().filter(|it| it.0).map(|it| it.1.a).fold(0.0, f32::max)
        },
        it @ StyleBoxTexture => it.get_modulate().a,
        _ => 1.0,
    }
}
