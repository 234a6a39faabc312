class_name GameMoves2D
## Makes and changes an untidy 2D scene at random, as a game might.

var random := RandomNumberGenerator.new()
var sheet := SpriteArt.sheet()
var materials := [
	null,
	SpriteArt.additive(),
	SpriteArt.shaded("uniform float a = 0.6; void fragment() { COLOR.a *= a; }"),
	SpriteArt.shaded("void vertex() { VERTEX.x += 3.0; }"),
]
var styles := [null, OutlineStyle.new()]
var tile_set := TileArt.shapes()


func _init():
	styles[1].glow_width = 4
	styles[1].smooth = true
	styles[1].next_style = LayerCase.styled({color = Color.RED, gap = 1, smooth = true})
	styles[1].shadow_color = Color(0, 0, 0, 0.5)
	styles[1].shadow_offset = Vector2(3, 2)


func any(choices: Array):
	return choices[random.randi() % choices.size()]


func spot() -> Vector2:
	return Vector2(random.randi_range(-20, 20), random.randi_range(-16, 16))


func grow(parent: Node):
	var makers := [
		func(): return SpriteArt.sprite(Vector2.ZERO, random.randi() % 4, sheet),
		func(): return SpriteArt.sprite(Vector2.ZERO, random.randi() % 4, sheet),
		func(): return SpriteArt.polygon(),
		func(): return SpriteArt.block(Rect2(0, 0, 17, 9)),
		func(): return SpriteCase.Doodle.new(),
		func(): return CharacterBody2D.new(),
		func(): return Node.new(),
		func(): return Label.new(),
		# A CPUParticles2D that has never emitted draws uninitialised memory on Vulkan.
		func(): return GPUParticles2D.new(),
		func(): return TileMapLayer.new(),
	]
	var node: Node = any(makers).call()
	var values := {position = spot(), text = "Hi", emitting = false, tile_set = tile_set}
	for key in values:
		node.set(key, values[key])
	if node is TileMapLayer:
		TileArt.scatter(node, [Vector2i(0, 0), Vector2i(-1, 0)])
	parent.add_child(node, true)
	if random.randf() < 0.45:
		mark(node)


func mark(node: Node):
	var target := OutlineTarget2D.new()
	target.outline_color = any([Color.YELLOW, Color(0, 1, 1, 0.6)])
	target.outline_width = any([1, 2, 5])
	node.add_child(target, true)


func below(node: Node) -> Array:
	return node.get_children().reduce(func(all, child): return all + [child] + below(child), [])


func play(world: Node2D):
	var all := below(world)
	var targets := all.filter(func(it): return it is OutlineTarget2D)
	var nodes := all.filter(func(it): return it not in targets)
	if nodes.size() < 5 or targets.is_empty():
		return grow(any(nodes + [world]))
	var node: Node = any(nodes)
	var other: Node = any(nodes + [world])
	var target: OutlineTarget2D = any(targets)
	var moves := [
		func(): grow(other),
		func(): grow(target.get_parent()),
		func(): mark(node),
		func(): any([node, target]).free(),
		func():
			node.reparent(world if node == other or node.is_ancestor_of(other) else other, false),
		func(): target.reparent(node),
		func(): node.get_parent().move_child(node, any([0, -1])),
		func(): target.exclude = [target.get_path_to(node)] if node != target.get_parent() else [],
		func(): world.y_sort_enabled = not world.y_sort_enabled,
	]
	moves.resize(moves.size() + 6)
	var move = any(moves)
	if move and random.randf() < 0.7:
		move.call()
	else:
		_edit(node, target)


func _edit(node: Node, target: OutlineTarget2D):
	var of_nodes := {
		visible = [true, true, false],
		position = [spot(), spot(), Vector2(900, 0)],
		scale = [Vector2.ONE, Vector2(-1, 1), Vector2(2, 2)],
		z_index = [-1, 0, 1],
		y_sort_enabled = [true, false],
		show_behind_parent = [true, false],
		top_level = [true, false, false],
		modulate = [Color.WHITE, Color.RED, Color(1, 1, 1, 0.3)],
		self_modulate = [Color.WHITE, Color(1, 1, 1, 0.3), Color.TRANSPARENT],
		material = materials,
		use_parent_material = [true, false],
		clip_contents = [true, false],
		text = ["", "Ho!"],
	}
	var of_targets := {
		enabled = [true, true, false],
		outline_style = styles,
		outline_opacity = [0.0, 0.5, 1.0],
		priority = [0, 1],
		visibility = [0, 0, 1, 2],
		split = [0, 3],
		on_top = [true, false],
		shape = [0, 1],
		flash_color = [Color.TRANSPARENT, Color(1, 0, 1, 0.5)],
	}
	var edit: Array = any([[node, of_nodes], [node, of_nodes], [target, of_targets]])
	var key: StringName = any(edit[1].keys())
	edit[0].set(key, any(edit[1][key]))
