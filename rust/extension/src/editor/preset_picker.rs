//! Offers the presets, as swatches, under each property that takes an `OutlineStyle`.

use godot::classes::control::{LayoutPreset, MouseFilter};
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Button, Control, EditorInspectorPlugin, EditorInterface, EditorProperty, GridContainer,
    IEditorInspectorPlugin, Label, PopupPanel, VBoxContainer,
};
use godot::global::HorizontalAlignment;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use super::presets::copy_of;
use super::swatch::KeylineStyleInspector;
use crate::style::{OutlineStyle, preset};

const COLUMNS: i32 = 4;
/// A preset's button, and the margin inside it, in the editor's pixels at a display scale of 100%.
const CARD: Vector2 = Vector2::new(170.0, 150.0);
const MARGIN: f32 = 4.0;
const LOCKED: &str = "This is one of Keyline's presets, which an upgrade replaces. To edit it, pick \
    it again beside Preset: that assigns a copy.";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
pub struct KeylinePresetInspector {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for KeylinePresetInspector {
    fn can_handle(&self, _object: Option<Gd<Object>>) -> bool {
        true
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        let style = object.and_then(|it| it.try_cast::<OutlineStyle>().ok());
        if style.is_some_and(|it| preset::is_at(&it.get_path())) {
            let mut note = Label::new_alloc();
            note.set_text(LOCKED);
            note.set_autowrap_mode(AutowrapMode::WORD);
            self.base_mut().add_custom_control(&note);
        }
    }

    fn parse_property(
        &mut self,
        _object: Option<Gd<Object>>,
        _type: VariantType,
        name: GString,
        hint: PropertyHint,
        hint_string: GString,
        _usage: PropertyUsageFlags,
        _wide: bool,
    ) -> bool {
        if hint == PropertyHint::RESOURCE_TYPE && hint_string == "OutlineStyle" {
            let picker = KeylinePresetPicker::with_button();
            let mut base = self.base_mut();
            let adding = base.add_property_editor_ex(&name, &picker);
            adding.label("Preset").done();
        }
        false
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorProperty)]
struct KeylinePresetPicker {
    base: Base<EditorProperty>,
    /// Draws the swatches of the open popup.
    swatches: Option<Gd<KeylineStyleInspector>>,
}

/// Signals go to methods, which outlive a reload of this library.
#[godot_api]
impl KeylinePresetPicker {
    fn with_button() -> Gd<Self> {
        let mut picker = Self::new_alloc();
        let mut button = Button::new_alloc();
        button.set_text("Pick a look...");
        button.set_clip_text(true);
        button.connect("pressed", &picker.callable("open"));
        picker.add_child(&button);
        picker.add_focusable(&button);
        picker
    }

    #[func(gd_self)]
    fn open(mut this: Gd<Self>) {
        if this.is_read_only() {
            return;
        }
        let mut swatches = KeylineStyleInspector::new_gd();
        let mut popup = PopupPanel::new_alloc();
        let mut grid = GridContainer::new_alloc();
        grid.set_columns(COLUMNS);
        for path in preset::paths() {
            if let Ok(style) = try_load::<OutlineStyle>(&path) {
                let swatch = swatches.bind_mut().swatch_of(style.clone());
                let mut card = card(swatch.upcast(), &preset::title(&path));
                card.connect("pressed", &popup.callable("hide"));
                card.connect("pressed", &this.callable("pick").bind(vslice![style]));
                grid.add_child(&card);
            }
        }
        this.bind_mut().swatches = Some(swatches);
        popup.add_child(&grid);
        let free = popup.callable("queue_free");
        popup.connect("popup_hide", &free);
        this.add_child(&popup);
        let size = popup.get_contents_minimum_size();
        let corner = this.get_screen_position() + this.get_size();
        let place = Rect2::new(corner - Vector2::new(size.x, 0.0), size);
        popup.popup_ex().rect(place.to_rect2i()).done();
    }

    #[func(gd_self)]
    fn pick(mut this: Gd<Self>, preset: Gd<OutlineStyle>) {
        let property = this.get_edited_property();
        this.emit_changed(&property, &copy_of(&preset).to_variant());
    }
}

fn card(mut swatch: Gd<Control>, title: &GString) -> Gd<Button> {
    let scale = EditorInterface::singleton().get_editor_scale();
    let mut label = Label::new_alloc();
    label.set_text(title);
    label.set_horizontal_alignment(HorizontalAlignment::CENTER);
    swatch.set_mouse_filter(MouseFilter::IGNORE);
    let mut column = VBoxContainer::new_alloc();
    column.set_mouse_filter(MouseFilter::IGNORE);
    column.add_child(&swatch);
    column.add_child(&label);
    let mut button = Button::new_alloc();
    button.set_name(&StringName::from(title));
    button.set_accessibility_name(title);
    button.set_custom_minimum_size(CARD * scale);
    button.add_child(&column);
    let filling = column.set_anchors_and_offsets_preset_ex(LayoutPreset::FULL_RECT);
    filling.margin((MARGIN * scale) as i32).done();
    button
}
