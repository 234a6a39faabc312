@tool
extends EditorTestCase
## The scene import option.

static var _files_made := 0


## Imports a model of two nodes that share a mesh, and returns its meshes.
func imported(options: Dictionary) -> Array:
	var files := EditorInterface.get_resource_filesystem()
	if not files.get_filesystem_path(SCRATCH):
		files.scan_sources()
		await files.sources_changed
		await frames(2)
	var root := Node3D.new()
	var mesh := WireMeshes.from_arrays(WireMeshes.prism(24).get_mesh_arrays()) as ArrayMesh
	mesh.resource_name = "Drum"
	root.add_child(WireMeshes.instance(mesh), true)
	root.get_child(0).owner = root
	var state := GLTFState.new()
	_files_made += 1
	var path := SCRATCH.path_join("model%d.glb" % _files_made)
	GLTFDocument.new().append_from_scene(root, state)
	# The exporter gives each node a mesh of its own.
	var twin := GLTFNode.new()
	twin.mesh = 0
	state.append_gltf_node(twin, null, 0)
	GLTFDocument.new().write_to_filesystem(state, path)
	root.free()

	var settings := ConfigFile.new()
	settings.set_value("remap", "importer", "scene")
	for option in options:
		settings.set_value("params", option, options[option])
	settings.save(path + ".import")
	files.update_file(path)
	files.reimport_files([path])
	return WireMeshes.meshes_in(path)


func test_it_is_off_by_default():
	check_eq(WireData.fault((await imported({}))[0]), "surface 0 has no wire data")


func test_it_unwraps_every_lod_and_loses_nothing():
	var plain: ArrayMesh = (await imported({}))[0]
	check(WireData.levels(plain, 0).size() > 1, "the model has LODs")
	for layout in [0, 2]:
		var meshes := await imported({"wireframe/unwrap": true, "wireframe/layout": layout})
		check_eq(WireData.fault(meshes[0], layout), "")
		plain.resource_name = meshes[0].resource_name
		check_eq(WireData.loss(plain, meshes[0]), "")
		check(meshes[0] == meshes[1], "the nodes still share it")


func test_the_released_settings_keep_their_names_and_meaning():
	var options := {unwrap = true, layout = 2, edges = 2, crease_angle = 10.0, overwrite_uvs = true}
	var named := {}
	for option in options:
		named["wireframe/" + option] = options[option]
	var mesh: ArrayMesh = (await imported(named))[0]
	check_eq(WireData.fault(mesh, 2), "")
	check_eq(WireData.edges(mesh).size(), 72, "the drum's 15 degree folds show")
	# Godot writes back only the options that it knows.
	var settings := ConfigFile.new()
	settings.load(mesh.resource_path.get_slice("::", 0) + ".import")
	for option in named:
		check_eq(settings.get_value("params", option), named[option], option)


func test_an_overlay_has_nothing_left_to_do():
	for edges in 3:
		var mesh: ArrayMesh = (await imported({"wireframe/unwrap": true, "wireframe/edges": edges}))[0]
		check_eq(WireData.edges(mesh).size(), [144, 72, 48][edges])
		var viewport := add_viewport()
		var node := WireMeshes.instance(mesh)
		viewport.add_child(node)
		WireMeshes.overlay(node, {edges = edges})
		RenderingServer.force_draw(false)
		var holders := mesh.changed.get_connections().map(
			func(each): return each.callable.get_object()
		)
		var drawn = holders.filter(func(holder): return holder is Resource)[0].get_meta("result")
		check_eq(drawn, mesh.get_meta("_keyline_wireframe").get("ribbons", mesh))


func test_a_mesh_that_is_saved_to_a_file_is_unwrapped_there():
	var path := SCRATCH.path_join("drum.res")
	var name_in_model := "model%d_Drum" % (_files_made + 1)
	var save := {"save_to_file/enabled": true, "save_to_file/path": path}
	var meshes := await imported(
		{"wireframe/unwrap": true, "_subresources": {"meshes": {name_in_model: save}}}
	)
	check_eq(meshes[0].resource_path, path)
	check_eq(WireData.fault(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)), "")
