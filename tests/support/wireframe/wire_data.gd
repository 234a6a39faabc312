@tool
class_name WireData
## Reads meshes with the engine's own decoder, and wire data as docs/wireframe.md describes it.

const CODE_BASE := 4934656
const CORNERS: Array[Vector2] = [Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN]
const STACKED_ARRAY := [-1, Mesh.ARRAY_TEX_UV, Mesh.ARRAY_TEX_UV2]


static func raw(mesh: Mesh, surface: int) -> Dictionary:
	return RenderingServer.mesh_get_surface(mesh.get_rid(), surface)


static func has_faces(mesh: Mesh, surface: int) -> bool:
	return raw(mesh, surface).primitive >= Mesh.PRIMITIVE_TRIANGLES


static func vertex_count(mesh: Mesh) -> int:
	var count := 0
	for surface in mesh.get_surface_count():
		count += raw(mesh, surface).vertex_count
	return count


static func byte_count(mesh: Mesh) -> int:
	var count := 0
	for surface in mesh.get_surface_count():
		for value in raw(mesh, surface).values():
			count += value.size() if value is PackedByteArray else 0
	return count


## A triangle list for the full surface and for each LOD.
static func levels(mesh: Mesh, surface: int) -> Array[PackedInt32Array]:
	var data := raw(mesh, surface)
	var found: Array[PackedInt32Array] = []
	for level in [data] + data.get("lods", []):
		var indices := PackedInt32Array()
		if not level.has("index_data"):
			indices = PackedInt32Array(range(data.vertex_count))
		elif data.vertex_count > 65536:
			indices = level.index_data.to_int32_array()
		else:
			for at in range(0, level.index_data.size(), 2):
				indices.append(level.index_data.decode_u16(at))
		var is_strip: bool = data.primitive == Mesh.PRIMITIVE_TRIANGLE_STRIP
		found.append(_unstrip(indices) if is_strip else indices)
	return found


## The index of the array that holds the wire code, or -1.
static func code_array(arrays: Array) -> int:
	for slot in range(Mesh.ARRAY_CUSTOM0, Mesh.ARRAY_CUSTOM3 + 1):
		if arrays[slot] is PackedFloat32Array and absf(arrays[slot][0] - CODE_BASE - 16) <= 16:
			return slot
	return -1


## A key for an edge that is the same from either end and across seams.
static func edge_key(from: Vector3, to: Vector3) -> Array:
	var ends := [Vector3i((from * 4096).round()), Vector3i((to * 4096).round())]
	ends.sort()
	return ends


## The edges of a mesh's triangles, as pairs of points under their keys. In a mesh with a wire code,
## only those that show, unless `shown` is false.
static func edges(mesh: Mesh, shown := true, level := 0) -> Dictionary:
	var found := {}
	for surface in mesh.get_surface_count():
		if not has_faces(mesh, surface):
			continue
		var arrays := mesh.surface_get_arrays(surface)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var slot := code_array(arrays)
		var indices := levels(mesh, surface)[level]
		for i in indices.size():
			if (slot < 0 or int(arrays[slot][indices[i]]) % 16 > 0) == shown:
				var from := points[indices[i - i % 3 + (i + 1) % 3]]
				var to := points[indices[i - i % 3 + (i + 2) % 3]]
				found[edge_key(from, to)] = [from, to]
	return found


## What is wrong with a mesh's wire data, at any LOD, or "".
static func fault(mesh: ArrayMesh, layout := 0) -> String:
	for surface in mesh.get_surface_count():
		if not has_faces(mesh, surface):
			continue
		var arrays := mesh.surface_get_arrays(surface)
		var slot: int = STACKED_ARRAY[layout] if layout > 0 else code_array(arrays)
		if slot < 0 or arrays[slot] == null:
			return "surface %d has no wire data" % surface
		var labels := Array(arrays[slot]).map(_corner if layout > 0 else _colour)
		for indices in levels(mesh, surface):
			for i in indices.size():
				var next := indices[i - i % 3 + (i + 1) % 3]
				var own: int = labels[indices[i]]
				if own < 0 or own > 8 or (own > 0 and own == labels[next] and indices[i] != next):
					return "corner %d of surface %d has the label %d" % [i, surface, own]
	return ""


## What `copy` has lost of `original`, or "". A stacked layout may replace its own UV channel.
static func loss(original: Mesh, copy: ArrayMesh, layout := 0) -> String:
	var before := _facts(original)
	var after := _facts(copy)
	for fact in before:
		if before[fact] != after.get(fact):
			return "%s is %s, not %s" % [fact, after.get(fact), before[fact]]
	for surface in original.get_surface_count():
		var lost := _surface_loss(original, copy, surface, STACKED_ARRAY[layout])
		if lost:
			return "surface %d: %s" % [surface, lost]
	return ""


static func _facts(mesh: Mesh) -> Dictionary:
	var facts := {
		surfaces = mesh.get_surface_count(),
		name = mesh.resource_name,
		custom_aabb = mesh.custom_aabb,
		lightmap = mesh.lightmap_size_hint,
		extras = mesh.get_meta("extras", {}),
	}
	if mesh is ArrayMesh:
		facts.shapes = range(mesh.get_blend_shape_count()).map(mesh.get_blend_shape_name)
		facts.mode = mesh.blend_shape_mode
		facts.names = range(mesh.get_surface_count()).map(mesh.surface_get_name)
		var shadow: ArrayMesh = mesh.shadow_mesh
		facts.shadow = [raw(shadow, 0).vertex_data, levels(shadow, 0)] if shadow else []
	for surface in mesh.get_surface_count():
		var data := raw(mesh, surface)
		var material := mesh.surface_get_material(surface)
		facts["material %d" % surface] = [material.resource_name] if material else []
		facts["bounds %d" % surface] = [data.aabb, data.get("bone_aabbs")]
		facts["flags %d" % surface] = data.format >> Mesh.ARRAY_COMPRESS_FLAGS_BASE
		facts["lods %d" % surface] = data.get("lods", []).map(func(lod): return lod.edge_length)
	return facts


static func _surface_loss(original: Mesh, copy: ArrayMesh, surface: int, replaced: int) -> String:
	if not has_faces(original, surface):
		var same := original.surface_get_arrays(surface) == copy.surface_get_arrays(surface)
		return (
			""
			if same and raw(original, surface).primitive == raw(copy, surface).primitive
			else "changed"
		)
	var sources := {}
	var old_levels := levels(original, surface)
	var new_levels := levels(copy, surface)
	for level in old_levels.size():
		if old_levels[level].size() != new_levels[level].size():
			return "level %d has other triangles" % level
		for i in old_levels[level].size():
			sources[Vector2i(old_levels[level][i], new_levels[level][i])] = true
	var before := [original.surface_get_arrays(surface)]
	var after := [copy.surface_get_arrays(surface)]
	before += original.surface_get_blend_shape_arrays(surface)
	after += copy.surface_get_blend_shape_arrays(surface)
	for shape in before.size():
		for slot in Mesh.ARRAY_INDEX:
			var old = before[shape][slot]
			if old == null or slot == replaced or slot == code_array(before[shape]):
				continue
			@warning_ignore("integer_division")
			var width: int = old.size() / before[shape][Mesh.ARRAY_VERTEX].size()
			var new = after[shape][slot]
			for pair in sources:
				for k in width:
					if new == null or old[pair.x * width + k] != new[pair.y * width + k]:
						return "array %d of shape %d differs at vertex %d" % [slot, shape, pair.x]
	return ""


static func _colour(code: float) -> int:
	return (int(code) - CODE_BASE) % 16


static func _corner(uv: Vector2) -> int:
	for corner in 3:
		if uv.distance_to(CORNERS[corner]) < 1e-4:
			return corner + 1
	return -1


static func _unstrip(strip: PackedInt32Array) -> PackedInt32Array:
	var list := PackedInt32Array()
	for i in strip.size() - 2:
		if strip[i] != strip[i + 1] and strip[i] != strip[i + 2] and strip[i + 1] != strip[i + 2]:
			list.append_array([strip[i + i % 2], strip[i + 1 - i % 2], strip[i + 2]])
	return list
