extends TestCase
## Every test of lag relies on this.


func test_a_capture_shows_the_very_next_frame():
	var viewport := add_viewport()
	var rect := ColorRect.new()
	rect.size = viewport.size
	viewport.add_child(rect)
	for color in [Color.RED, Color.BLUE, Color.GREEN]:
		rect.color = color
		var drawn := Engine.get_frames_drawn()
		check_eq((await capture(viewport)).get_pixel(5, 5), color)
		check_eq(Engine.get_frames_drawn() - drawn, 1, "frames drawn")
