extends TestCase
## Setting a property that a style replaces does nothing, so each node says so once.

const REPLACED := {
	"OutlineTileMapLayer": ["color", "width", "placement", "corners", "smooth"],
	"OutlineCompositor": ["color", "width", "placement", "corners", "smooth"],
	"OutlineTarget2D": ["color", "width", "width_unit", "placement", "corners", "smooth"],
	"OutlineTarget3D": ["color", "width", "width_unit", "smooth"],
}
const VALUES := {TYPE_COLOR: Color.GOLD, TYPE_FLOAT: 3.0, TYPE_INT: 2, TYPE_BOOL: true}


func styled(type: String) -> Node:
	var node: Node = ClassDB.instantiate(type)
	node.outline_style = OutlineStyle.new()
	node.set("enabled", type == "OutlineTileMapLayer")
	return node


func change(node: Node, property: String):
	node.set(property, VALUES[typeof(node.get(property))])


func test_each_replaced_property_warns_and_a_node_warns_once():
	var parent := Node2D.new()
	add_child(parent)
	for type in REPLACED:
		var properties: Array = REPLACED[type].map(func(it): return "outline_" + it)
		if "Target" in type:
			properties += ["fill_color", "hidden_color"]
		for first in properties:
			var node := styled(type)
			parent.add_child(node)
			expect_log("%s.%s has no effect" % [type, first])
			change(node, first)
			for property in properties:
				change(node, property)
			node.free()


func test_loading_copying_and_what_a_style_leaves_do_not_warn():
	var parent := Node2D.new()
	add_child(parent)
	for type in REPLACED:
		var node := styled(type)
		change(node, "outline_color")
		parent.add_child(node)
		change(node, "outline_modulate")
		node.outline_opacity = 0.5
		var scene := PackedScene.new()
		scene.pack(node)
		for copy in [scene.instantiate(), node.duplicate()]:
			parent.add_child(copy)
			check_eq(copy.outline_color, Color.GOLD, type)
		node.outline_style = null
		change(node, "outline_width")
