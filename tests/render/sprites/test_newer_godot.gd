extends SpriteCase
## What Godot 4.7 adds, with scripts standing in for its properties.

const OFFSET := {
	offset_transform_enabled = true,
	offset_transform_visual_only = true,
	offset_transform_position = Vector2(12, -6),
	offset_transform_position_ratio = Vector2(0.5, 0),
	offset_transform_pivot = Vector2(1, 2),
	offset_transform_pivot_ratio = Vector2(0.5, 0.5),
	offset_transform_scale = Vector2(1, 1),
	offset_transform_rotation = PI / 2,
}


## Variables of these names would not parse in a Godot that has the properties.
class OffsetBlock:
	extends ColorRect

	func _get(property):
		return OFFSET.get(property)


class InheritingViewport:
	extends SubViewport

	func _get(property):
		return 4 if property == &"canvas_item_default_texture_filter" else null


func test_a_control_that_is_drawn_at_an_offset():
	for is_root in [true, false]:
		var block := add(
			world, OffsetBlock.new(), {position = Vector2(40, 40), size = Vector2(60, 20)}
		)
		await frames(2)
		var drawn := Transform2D(PI / 2, Vector2(40 + 31 + 42 + 12, 40 + 12 - 6 - 31))
		var shift := RenderingServer.canvas_item_set_transform.bind(block.get_canvas_item(), drawn)
		RenderingServer.frame_pre_draw.connect(shift)
		var plain := await capture(viewport)
		var mask := mask_where(plain, func(it): return it == Color.WHITE)
		check_eq(mask.get_pixel(115, 70), Color.WHITE)
		var target := outline(block if is_root else world)
		await check_line_round(mask, plain, str(is_root))
		RenderingServer.frame_pre_draw.disconnect(shift)
		target.free()
		block.free()


func test_a_viewport_that_inherits_its_filter():
	var holder := add(self, Node2D.new(), {texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST})
	var inner := InheritingViewport.new()
	inner.set_default_canvas_item_texture_filter(
		Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	)
	add(
		holder, inner, {size = viewport.size, render_target_update_mode = SubViewport.UPDATE_ALWAYS}
	)
	add(inner, SpriteArt.block(Rect2(0, 0, 200, 200), BACKDROP))
	for stage in [inner, world]:
		var body := add(stage, Node2D.new(), {position = CENTRE})
		add(body, SpriteArt.sprite(), {scale = Vector2(4.1, 4.1), rotation = 0.3})
		outline(body)
	check_image(await capture(inner), await capture(viewport), "", 2)
	holder.free()
