extends Node2D
## A fanned hand of cards, and a scrolling menu whose focus is a line.

const CARDS: Dictionary[String, Color] = {
	"Ember": Color("b5482f"),
	"Tide": Color("2f6fb5"),
	"Thorn": Color("3d8b4f"),
	"Gale": Color("6f8a9c"),
	"Dusk": Color("6a4a9c"),
}
const ENTRIES: PackedStringArray = [
	"Continue", "New game", "Decks", "Collection", "Trade", "Options", "Credits", "Quit"
]
const CARD_SIZE := Vector2(130, 190)
const GEM := preload("res://tiles/art/gem.png")

var _hover := OutlineStyle.new()
var _focus := OutlineStyle.new()


func _ready() -> void:
	for style: OutlineStyle in [_hover, _focus]:
		style.smooth = true
		style.width = 3.0
		style.glow_width = 12.0
	_hover.color = Color.GOLD
	_hover.glow_color = Color(1.0, 0.7, 0.1, 0.7)
	_focus.glow_color = Color(0.4, 0.8, 1.0, 0.7)
	for index: int in CARDS.size():
		_add_card(index)
	var marks := _add_menu()
	var panel: DemoPanel = $DemoPanel
	panel.add_controls(marks, ["on_top", "shape"], "Menu")
	panel.add_controls(_hover, ["color", "width", "glow_width"], "Cards", {"width": Vector2(0, 12)})


func _add_card(index: int) -> void:
	var title: String = CARDS.keys()[index]
	var face := _box(CARDS[title], 12)
	face.shadow_size = 10
	face.shadow_color = Color(0, 0, 0, 0.35)
	var card := Panel.new()
	card.add_theme_stylebox_override("panel", face)
	card.size = CARD_SIZE
	card.position = Vector2(530, 220)
	card.pivot_offset = Vector2(CARD_SIZE.x / 2.0, 520)
	card.rotation = (index - 2) * 0.2
	var label := Label.new()
	label.text = title
	label.position = Vector2(26, 10)
	card.add_child(label)
	var gem := Sprite2D.new()
	gem.texture = GEM
	gem.hframes = 4
	gem.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	gem.scale = Vector2(4, 4)
	gem.position = Vector2(4, 8)
	card.add_child(gem)
	add_child(card)

	var edge := OutlineTarget2D.new()
	edge.outline_color = Color("14121c")
	edge.outline_width = 2.0
	edge.outline_smooth = true
	card.add_child(edge)
	var hover := OutlineTarget2D.new()
	hover.outline_style = _hover
	hover.priority = 1
	hover.outline_opacity = float(index == 2)
	card.add_child(hover)
	card.mouse_entered.connect(_fade.bind(hover, 1.0))
	card.mouse_exited.connect(_fade.bind(hover, 0.0))


func _add_menu() -> Array[OutlineTarget2D]:
	var list := ScrollContainer.new()
	list.position = Vector2(60, 170)
	list.size = Vector2(200, 290)
	list.follow_focus = true
	var rows := VBoxContainer.new()
	rows.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	list.add_child(rows)
	add_child(list)
	var marks: Array[OutlineTarget2D] = []
	for entry: String in ENTRIES:
		var button := Button.new()
		button.text = entry
		button.custom_minimum_size.y = 46
		button.add_theme_stylebox_override("normal", _box(Color("343a52"), 8))
		button.add_theme_stylebox_override("hover", _box(Color("434b6b"), 8))
		button.add_theme_stylebox_override("focus", StyleBoxEmpty.new())
		var mark := OutlineTarget2D.new()
		mark.outline_style = _focus
		mark.shape = OutlineTarget2D.SHAPE_RECT
		mark.on_top = true
		mark.enabled = false
		button.add_child(mark)
		button.focus_entered.connect(mark.set_enabled.bind(true))
		button.focus_exited.connect(mark.set_enabled.bind(false))
		rows.add_child(button)
		marks.append(mark)
	(rows.get_child(1) as Button).grab_focus()
	return marks


func _box(color: Color, radius: int) -> StyleBoxFlat:
	var box := StyleBoxFlat.new()
	box.bg_color = color
	box.set_corner_radius_all(radius)
	return box


func _fade(target: OutlineTarget2D, to: float) -> void:
	create_tween().tween_property(target, "outline_opacity", to, 0.15)
