//! Shows a live picture of an `OutlineStyle` in the inspector.

use godot::classes::{
    ColorRect, EditorInspectorPlugin, EditorInterface, EditorPlugin, IEditorInspectorPlugin,
    IEditorPlugin,
};
use godot::prelude::*;
use keyline_core::style::{Features, Style, Unit, Units, in_range};

use crate::engine::connection::Connection;
use crate::style::{LineMaterial, LookSource, OutlineStyle, ShaderVariant, StyleSlot, Uniform};

/// In the editor's pixels at a display scale of 100%.
const HEIGHT: f32 = 112.0;
/// A style in metres is drawn as if the shape were about one high.
const METRE: f32 = HEIGHT / 2.0;
/// A hard line is drawn with pixels this large, so that they can be seen.
const HARD_PIXEL: f32 = 2.0;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct KeylineSwatches {
    base: Base<EditorPlugin>,
    inspector: Option<Gd<KeylineStyleInspector>>,
}

#[godot_api]
impl IEditorPlugin for KeylineSwatches {
    fn enter_tree(&mut self) {
        let inspector = KeylineStyleInspector::new_gd();
        self.base_mut().add_inspector_plugin(&inspector);
        self.inspector = Some(inspector);
    }

    fn exit_tree(&mut self) {
        if let Some(inspector) = self.inspector.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
pub struct KeylineStyleInspector {
    base: Base<EditorInspectorPlugin>,
    swatches: Vec<Swatch>,
}

#[godot_api]
impl KeylineStyleInspector {
    /// A new control that shows `style`, for as long as this object lives.
    pub fn swatch_of(&mut self, style: Gd<OutlineStyle>) -> Gd<ColorRect> {
        let swatch = Swatch::of(style);
        let mut rect = swatch.rect.clone();
        let draw = self.base().callable("draw_swatch").bind(vslice![rect]);
        rect.connect("draw", &draw);
        self.swatches.retain(|it| it.rect.is_instance_valid());
        self.swatches.push(swatch);
        rect
    }

    #[func]
    fn draw_swatch(&mut self, rect: Gd<ColorRect>) {
        let is_it = |it: &&mut Swatch| it.rect.instance_id_unchecked() == rect.instance_id();
        self.swatches
            .iter_mut()
            .filter(is_it)
            .for_each(Swatch::draw);
    }
}

#[godot_api]
impl IEditorInspectorPlugin for KeylineStyleInspector {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| object.try_cast::<OutlineStyle>().is_ok())
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        if let Some(style) = object.and_then(|object| object.try_cast().ok()) {
            let swatch = self.swatch_of(style);
            self.base_mut().add_custom_control(&swatch);
        }
    }
}

struct Swatch {
    rect: Gd<ColorRect>,
    source: LookSource,
    material: LineMaterial,
    _redraw: Connection,
}

impl Swatch {
    fn of(style: Gd<OutlineStyle>) -> Self {
        let mut rect = ColorRect::new_alloc();
        let id = rect.instance_id();
        let redraw = Connection::new(&style, "changed", move |_| {
            if let Ok(mut rect) = Gd::<Object>::try_from_instance_id(id) {
                rect.call_deferred("queue_redraw", &[]);
            }
        });
        let height = HEIGHT * EditorInterface::singleton().get_editor_scale();
        rect.set_custom_minimum_size(Vector2::new(0.0, height));
        rect.set_name("OutlineStyleSwatch");
        Self {
            rect,
            source: StyleSlot::of(Some(&style)).source(Style::default()),
            material: LineMaterial::default(),
            _redraw: redraw,
        }
    }

    fn draw(&mut self) {
        let look = self.source.resolve();
        let mut style = look.style;
        // Nothing hides the shape, so what is for hidden parts stands in for a fill that it lacks.
        if style.fill_color[3] <= 0.0 {
            style.fill_color = style.hidden_fill_color;
        }
        let scale = EditorInterface::singleton().get_editor_scale();
        let is_pixel_art = !style.smooth && style.unit == Unit::Pixels;
        let pixel = if is_pixel_art {
            (HARD_PIXEL * scale).round()
        } else {
            1.0
        };
        let point = if is_pixel_art { pixel } else { scale };
        let is_in_metres = style.any_line(|it| it.unit == Unit::World && it.width < 1.0);
        let units = Units {
            pixels: point,
            world: if is_in_metres { METRE * scale } else { point },
            screen: point,
        };
        let (style, unit) = (
            style.in_unit(style.unit, units),
            units.of(style.unit) / pixel,
        );
        // A dark line needs a light backdrop, and a shadow one that is not dark.
        let is_dark = |it: &Style| it.color[..3].iter().sum::<f32>() < 0.6 && !it.adds;
        let grey = match style.lines().last() {
            Some(last) if is_dark(&last) => 0.75,
            _ if style.has_shadow() => 0.5,
            _ => 0.11,
        };
        let shift = style.shadow_shift(unit).round();
        let size = self.rect.get_size() / pixel;
        let uniforms = [
            ("swatch_size", Uniform::vector([size.x, size.y, 0.0, 0.0])),
            ("swatch_unit", Uniform::float(unit)),
            (
                "swatch_shadow",
                Uniform::vector(in_range(style.shadow_color)),
            ),
            (
                "swatch_shadow_place",
                Uniform::vector([shift.x, shift.y, style.shadow_size * unit, 0.0]),
            ),
            (
                "swatch_backdrop",
                Uniform::vector([grey, grey, grey * 1.1, 1.0]),
            ),
        ];
        // It draws its own backdrop, so it blends its ink itself.
        let blending = Features::PREMULTIPLIED | Features::UNSHADED;
        let variant = ShaderVariant {
            host: "internal/swatch.gdshaderinc",
            features: (Features::of(&style, false) - Features::ADDS)
                | Features::LAYERS.when(style.has_shadow())
                | blending,
            painter: look.painter,
        };
        if self.material.set(variant, &style, &uniforms) {
            self.rect.set_material(self.material.material());
        }
    }
}
