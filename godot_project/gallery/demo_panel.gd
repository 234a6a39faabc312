class_name DemoPanel
extends CanvasLayer
## A page's hint, and live controls built from the hints that the inspector uses.

const WIDTH: int = 260
const MENU_HEIGHT: int = 48

## What to try on this page.
@export_multiline var hint: String:
	set(text):
		hint = text
		_hint.text = text

var _rows := VBoxContainer.new()
var _hint := Label.new()


func _init() -> void:
	layer = 10
	var panel := PanelContainer.new()
	panel.set_anchors_preset(Control.PRESET_RIGHT_WIDE)
	panel.offset_left = -WIDTH
	panel.offset_top = MENU_HEIGHT
	_rows.add_theme_constant_override("separation", 8)
	_hint.autowrap_mode = TextServer.AUTOWRAP_WORD
	_hint.custom_minimum_size.x = WIDTH - 28
	_rows.add_child(_hint)
	panel.add_child(_rows)
	add_child(panel)


## Adds a control for each property. `subjects` is an object, or an array of objects that change
## together. `ranges` narrows sliders, as in `{"outline_width": Vector2(0, 8)}`.
func add_controls(
	subjects: Variant, properties: PackedStringArray, title := "", ranges := {}
) -> void:
	var objects: Array = subjects if subjects is Array else [subjects]
	_rows.add_child(HSeparator.new())
	if title:
		_rows.add_child(_label(title))
		_rows.get_child(-1).modulate = Color(1.0, 0.8, 0.3)
	for property: String in properties:
		var apply := func(value: Variant) -> void:
			for object: Object in objects:
				object.set(property, value)
		var control := _control(objects[0], property, apply, ranges)
		control.custom_minimum_size = Vector2(104, 26)
		control.focus_mode = Control.FOCUS_NONE
		var row := HBoxContainer.new()
		row.add_child(_label(property.get_file().trim_prefix("outline_").capitalize()))
		row.add_child(control)
		_rows.add_child(row)


func _control(object: Object, property: String, apply: Callable, ranges: Dictionary) -> Control:
	var value: Variant = object.get(property)
	if value is bool:
		var toggle := CheckButton.new()
		toggle.flat = true
		toggle.button_pressed = value
		toggle.toggled.connect(apply)
		return toggle
	if value is Color:
		var picker := ColorPickerButton.new()
		picker.color = value
		picker.color_changed.connect(apply)
		return picker
	var infos := object.get_property_list().filter(
		func(each: Dictionary) -> bool: return each.name == property
	)
	var choices: PackedStringArray = infos[0].hint_string.split(",")
	if infos[0].hint == PROPERTY_HINT_ENUM:
		return _menu(choices, value, apply)
	var slider := HSlider.new()
	var span := Vector2(0, 1)
	if infos[0].hint == PROPERTY_HINT_RANGE:
		span = Vector2(choices[0].to_float(), choices[1].to_float())
	span = ranges.get(property, span)
	slider.min_value = span.x
	slider.max_value = span.y
	slider.step = 1.0 if value is int else 0.01
	slider.value = value
	slider.value_changed.connect(
		func(to: float) -> void: apply.call(type_convert(to, typeof(value)))
	)
	return slider


func _menu(choices: PackedStringArray, value: int, apply: Callable) -> OptionButton:
	var menu := OptionButton.new()
	menu.fit_to_longest_item = false
	for choice: String in choices:
		menu.add_item(choice.get_slice(":", 0).capitalize())
	menu.selected = value
	menu.item_selected.connect(apply)
	return menu


func _label(text: String) -> Label:
	var label := Label.new()
	label.text = text
	label.clip_text = true
	label.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	return label
