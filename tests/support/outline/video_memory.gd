class_name VideoMemory
extends SubViewport
## A 1080p view of boxes, for measuring the video memory that their lines take.

const SIZE := Vector2i(1920, 1080)
const STYLES := "res://addons/keyline/styles/%s.tres"

var compositor := OutlineCompositor.new()
var boxes := Node3D.new()


## One box is a tenth of the screen across. With `fills_screen`, boxes lie all over it.
func _init(fills_screen := false):
	size = SIZE
	own_world_3d = true
	render_target_update_mode = UPDATE_ALWAYS
	var camera := Camera3D.new()
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.keep_aspect = Camera3D.KEEP_WIDTH
	camera.size = 10
	camera.position.z = 5
	add_child(camera)
	add_child(boxes)
	var material := OutlineCase.flat()
	for index in 15 if fills_screen else 1:
		var box := WireMeshes.instance(BoxMesh.new(), material)
		if fills_screen:
			box.position = Vector3(index % 5 - 2, floori(index / 5.0) - 1, 0) * 2.2
			box.scale *= 1.9
		boxes.add_child(box)
	# It hides a corner of the middle box.
	var post := WireMeshes.instance(BoxMesh.new(), material)
	post.position = Vector3(0.8, 0.8, 2)
	add_child(post)


static func preset(style: String) -> Dictionary:
	return {outline_style = load(STYLES % style)}


## Gives the boxes a target with these properties.
func outline(properties: Dictionary) -> OutlineTarget3D:
	if not compositor.get_parent():
		add_child(compositor)
	var target: OutlineTarget3D = WireMeshes.configured(OutlineTarget3D.new(), properties)
	boxes.add_child(target)
	return target


## All the video memory in use, once freed textures are gone.
func megabytes() -> float:
	for frame in 4:
		await RenderingServer.frame_post_draw
	await get_tree().process_frame
	return Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED) / 1048576.0
