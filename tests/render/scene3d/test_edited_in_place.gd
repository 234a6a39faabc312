extends OutlineCase
## Geometry that is rewritten where it is has the lines and wires of a fresh mesh of that shape.

const BEFORE := [Vector3(-1, -1, 0), Vector3(-1, 0, 0), Vector3(0, -1, 0)]
const AFTER := [Vector3(-0.5, -0.5, 0), Vector3(0.3, 1.6, 0), Vector3(2.2, -0.3, 0)]

var node: MeshInstance3D
var wires: WireframeOverlay3D
var fresh: Image


func before_each():
	super()
	node = add_mesh(array_mesh(AFTER))
	outline(node)
	wires = WireMeshes.overlay(node, {wire_color = Color.RED, wire_width = 6.0})
	fresh = await capture(viewport)


static func array_mesh(points: Array, flags := 0) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, WireMeshes.arrays(points), [], {}, flags)
	return mesh


static func redraw(mesh: ImmediateMesh, points: Array) -> ImmediateMesh:
	mesh.clear_surfaces()
	mesh.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
	for point in points:
		mesh.surface_add_vertex(point)
	mesh.surface_end()
	return mesh


func check_edit(mesh: Mesh, edit: Callable, what: String):
	node.mesh = mesh
	await check_outline(what + " before")
	edit.call()
	check_image(await capture(viewport), fresh, what)


func test_edits_that_godot_reports():
	var bytes := PackedVector3Array(AFTER).to_byte_array()
	var mesh := array_mesh(BEFORE)
	await check_edit(mesh, mesh.surface_update_vertex_region.bind(0, 0, bytes), "a vertex region")
	var rebuilt := array_mesh(BEFORE)
	var rebuild := func():
		rebuilt.clear_surfaces()
		rebuilt.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, WireMeshes.arrays(AFTER))
	await check_edit(rebuilt, rebuild, "new surfaces")
	var immediate := redraw(ImmediateMesh.new(), BEFORE)
	await check_edit(immediate, redraw.bind(immediate, AFTER), "an ImmediateMesh")


func test_a_dynamic_mesh_that_was_edited_before_it_was_seen():
	var mesh := array_mesh(BEFORE, Mesh.ARRAY_FLAG_USE_DYNAMIC_UPDATE)
	mesh.surface_update_vertex_region(0, 0, PackedVector3Array(AFTER).to_byte_array())
	node.mesh = mesh
	check_image(await capture(viewport), fresh)


func test_an_edit_on_the_server_shows_after_a_refresh():
	var mesh := array_mesh(BEFORE)
	var edit := func():
		var bytes := PackedVector3Array(AFTER).to_byte_array()
		RenderingServer.mesh_surface_update_vertex_region(mesh.get_rid(), 0, 0, bytes)
		compositor.refresh()
		wires.refresh()
	await check_edit(mesh, edit, "refreshed")


func test_an_edit_of_a_batched_mesh_with_levels_of_detail():
	node.free()
	var mesh := ArrayMesh.new()
	var arrays := WireMeshes.arrays(BEFORE)
	arrays[Mesh.ARRAY_INDEX] = PackedInt32Array([0, 1, 2, 0, 1, 2])
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {9.0: [0, 1, 2]})
	var crowd := put(Node3D.new())
	for i in 10:
		put(WireMeshes.instance(mesh, flat()), Vector3(i * 0.4 - 1.5, 0, 0), crowd)
	outline(crowd)
	await check_outline("before")
	mesh.surface_update_vertex_region(
		0, 0, PackedVector3Array([Vector3(-0.7, -0.7, 0)]).to_byte_array()
	)
	await check_outline("through the resource")
	var corner := PackedVector3Array([BEFORE[0]]).to_byte_array()
	RenderingServer.mesh_surface_update_vertex_region(mesh.get_rid(), 0, 0, corner)
	compositor.refresh()
	await check_outline("on the server")
