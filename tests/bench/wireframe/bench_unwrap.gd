extends BenchCase
## Unwrapping beside de-indexing with SurfaceTool.

## The sides of terrains of a million triangles and of ten million.
const MILLION := 708
const TEN_MILLION := 2237
const NAMES := ["all edges", "quads", "creases"]


## The least that the usual technique does: a vertex for each corner, before any UV is written.
func deindex(mesh: Mesh) -> ArrayMesh:
	var tool := SurfaceTool.new()
	tool.create_from(mesh, 0)
	tool.deindex()
	return tool.commit()


## A contender that unwraps `mesh`. The result is freed off the clock, as the input would be.
func unwrapping(mesh: Mesh, edges: int, threads := 0) -> Callable:
	var unwrapper := WireMeshes.unwrapper({edges = edges})
	return func():
		OS.set_environment("RAYON_NUM_THREADS", str(threads))
		var elapsed := timed(unwrapper.unwrap.bind(mesh))
		OS.unset_environment("RAYON_NUM_THREADS")
		return elapsed


func timed(make_mesh: Callable) -> float:
	var start := Time.get_ticks_usec()
	var made: Mesh = make_mesh.call()
	var elapsed := (Time.get_ticks_usec() - start) / 1000.0
	check(made.get_surface_count() == 1, "a mesh was made")
	return elapsed


## The most megabytes that unwrapping a terrain adds to a process of its own. It needs Linux.
func peak_memory(side: int, edges: int) -> float:
	# Otherwise glibc keeps the large blocks that building the terrain freed, and reuses them unseen.
	OS.set_environment("MALLOC_MMAP_THRESHOLD_", "131072")
	var peak := measure_alone("res://support/wireframe/unwrap_alone.gd", [side, edges])
	OS.unset_environment("MALLOC_MMAP_THRESHOLD_")
	return peak


func bench_a_million_triangles():
	var mesh := WireMeshes.terrain(MILLION)
	var contenders := {tool = timed.bind(deindex.bind(mesh))}
	for edges in 3:
		contenders[edges] = unwrapping(mesh, edges)
	var times := await medians(contenders, 11)
	for edges in 3:
		var work: String = "Unwrap 1M triangles, " + NAMES[edges]
		report(work, "SurfaceTool de-indexing", times[edges], times.tool)
	var sizes := [WireframeUnwrapper.new().unwrap(mesh), mesh, deindex(mesh)].map(
		func(each): return WireData.byte_count(each) / 1e6
	)
	report("Size unwrapped, all edges", "the input", sizes[0], sizes[1], "MB")
	report("Size unwrapped, all edges", "SurfaceTool de-indexing", sizes[0], sizes[2], "MB")


func bench_two_threads():
	var mesh := WireMeshes.terrain(MILLION)
	for edges in 3:
		var times := await medians({1: unwrapping(mesh, edges, 1), 2: unwrapping(mesh, edges, 2)})
		report("Unwrap 1M triangles, %s, two threads" % NAMES[edges], "one", times[2], times[1])


func bench_ten_million_triangles():
	var small := WireMeshes.terrain(MILLION)
	var large := WireMeshes.terrain(TEN_MILLION)
	for edges in 3:
		var contenders := {small = unwrapping(small, edges), large = unwrapping(large, edges)}
		var times := await medians(contenders, 3)
		var work: String = "Unwrap 10M triangles, " + NAMES[edges]
		report(work, "1M triangles", times.large, times.small)
		if OS.get_name() == "Linux":
			var peaks := [TEN_MILLION, MILLION].map(peak_memory.bind(edges))
			report(work + ", peak memory", "1M triangles", peaks[0], peaks[1], "MB")
		else:
			skip("memory is measured only on Linux")


func frame_a_thousand_models():
	var views := {}
	var mesh := WireMeshes.sphere(12)
	var by_hand := StandardMaterial3D.new()
	by_hand.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	by_hand.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	by_hand.albedo_texture = load(WireRenderCase.SHADERS + "wire_texture.svg")
	var stacked := deindex(WireMeshes.unwrapper({layout = 1}).unwrap(mesh))
	var tint := OutlineCase.flat(Color(1, 1, 1, 0.5))
	tint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	for kind in ["plain", "by hand", "tinted", "overlay"]:
		var viewport := add_viewport(FRAME_SIZE)
		viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
		viewport.add_child(WireMeshes.configured(Camera3D.new(), {position = Vector3(0, 0, 17)}))
		for i in 1000:
			var node := WireMeshes.instance(stacked if kind == "by hand" else mesh)
			node.position = Vector3(i % 40 - 19.5, floori(i / 40.0) - 12, 0)
			node.material_overlay = {"by hand": by_hand, "tinted": tint}.get(kind)
			viewport.add_child(node)
		views[kind] = viewport
	var wires := WireMeshes.overlay(views.overlay, {enabled = false})
	var contenders := {}
	for kind in views:
		contenders[kind] = func():
			wires.enabled = kind == "overlay"
			return await frame_time(views[kind], 5)
	var times := await medians(contenders, 5)
	var pictures := [views.overlay, views.plain].map(
		func(view): return view.get_texture().get_image()
	)
	check(BruteForce.differences(pictures[0], pictures[1], 20).size() > 20000, "wires were drawn")
	var work := "Frame, 1,000 models with wires"
	report(work, "no wires", times.overlay, times.plain)
	report(work, "de-indexed, with a wire texture", times.overlay, times["by hand"])
	report("Frame, 1,000 models with a flat tint", "no wires", times.tinted, times.plain)
