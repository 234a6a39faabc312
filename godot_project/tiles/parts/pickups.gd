extends Node2D
## Gems that glint, fade when they are picked up, and grow back. One target outlines them all.

const REACH: float = 9.0

## Who picks them up.
@export var collector: Node2D

var _time: float = 0.0


func _process(delta: float) -> void:
	_time += delta
	for gem: Sprite2D in find_children("*", "Sprite2D", false):
		var phase := _time + gem.get_index() * 0.4
		gem.frame = mini(int(phase * 10.0) % 16, 3)
		gem.offset.y = roundf(sin(phase * 3.0) * 1.5) - 8.0
		if gem.modulate.a == 1.0 and gem.position.distance_to(collector.position) < REACH:
			gem.modulate.a = 0.99
			var tween := gem.create_tween()
			tween.tween_property(gem, "modulate:a", 0.0, 0.25)
			tween.tween_property(gem, "modulate:a", 1.0, 0.5).set_delay(4.0)
