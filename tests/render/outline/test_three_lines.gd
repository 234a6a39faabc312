extends StyleCase
## Styled lines in a crowd. Narrow ones scan for their edges, and wide ones search.

const COUNT := 24

var styles: Array[OutlineStyle] = []


## Cards that overlap, from far to near, each with a green and a line colour of its own.
func add_crowd(look: Dictionary):
	var random := RandomNumberGenerator.new()
	random.seed = 4
	for i in COUNT:
		var at := Vector3(random.randf_range(-2, 2), random.randf_range(-1.4, 1.4), i * 0.1 - 2)
		var card := add_mesh(quad(Vector2(0.7, 0.5)), flat(Color8(0, 250 - i * 8, 0)), at)
		card.rotation.z = random.randf() * PI
		var color := Color8(255, i % 3 * 127, i * 100 % 256)
		styles.append(styled(card, look.merged({color = color})).outline_style)


func shoot_at(width: float) -> Image:
	for style in styles:
		style.width = width
	await shoot()
	return lined


func masks_of_cards() -> Array:
	var masks := range(COUNT).map(
		func(_index): return Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_L8)
	)
	var greens := channel(bare, 1)
	for i in greens.size():
		if greens[i] > 0:
			var at := Vector2i(i % SIZE.x, floori(float(i) / SIZE.x))
			masks[roundi((250 - greens[i]) / 8.0)].set_pixelv(at, Color.WHITE)
	return masks


func test_the_nearest_line_is_on_top_where_three_meet():
	# A fade sends a hard line through the passes of smooth ones.
	add_crowd({fade_begin = 1000, fade_end = 2000})
	for bound in [[3, 0.0], [6, 0.0], [7, 0.003], [16, 0.05]]:
		await shoot_at(bound[0])
		var looks := styles.map(func(style): return [style.color, style.width])
		var expected := layered_masks(masks_of_cards(), looks)
		var inked := BruteForce.differences(expected, bare).size()
		var wrong := BruteForce.differences(lined, expected, 2).size()
		print("width %d: %d of %d line pixels are wrong" % [bound[0], wrong, inked])
		check(wrong <= bound[1] * inked, "width %d: %d of %d" % [bound[0], wrong, inked])


func test_a_smooth_line_does_not_jump_as_it_grows_too_wide_to_scan():
	add_crowd({smooth = true})
	var scanned := await shoot_at(5.49)
	var inked := BruteForce.differences(scanned, bare).size()
	var jumps := BruteForce.differences(await shoot_at(5.51), scanned, 64).size()
	print("%d of %d line pixels jump" % [jumps, inked])
	check(jumps <= 0.004 * inked, "%d of %d" % [jumps, inked])


func test_a_lone_smooth_line_changes_little_there():
	var ring := add_mesh(TorusMesh.new())
	ring.transform = Transform3D(Basis.from_euler(Vector3(1.0, 0.3, 0.4)) * 1.4, Vector3.ZERO)
	styles.append(styled(ring, {smooth = true}).outline_style)
	for placement in [OutlineStyle.PLACEMENT_OUTSIDE, OutlineStyle.PLACEMENT_INSIDE]:
		styles[0].placement = placement
		var scanned := await shoot_at(5.49)
		check_image(await shoot_at(5.51), scanned, str(placement), 48)
