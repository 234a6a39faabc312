@tool
class_name PublicApi
## Lists what a game can depend on, one fact a line. Methods that begin with an underscore, shaders
## in a folder named internal, and shader functions that the manual does not name are private.

const CLASSES := [
	"OutlineStyle",
	"OutlineTileMapLayer",
	"OutlineCompositor",
	"OutlineTarget2D",
	"OutlineTarget3D",
	"OutlineInk3D",
	"WireframeUnwrapper",
	"WireframeOverlay3D",
]
const SHADERS := "res://addons/keyline/shaders"


static func lines() -> PackedStringArray:
	var found := PackedStringArray()
	for type in CLASSES:
		found.append("%s extends %s" % [type, ClassDB.get_parent_class(type)])
		var members := _members(type).filter(func(member): return not member.match("func _*"))
		members.sort()
		found.append_array(members.map(func(member): return "%s %s" % [type, member]))
	for path in TestRunner.find_files(SHADERS, "*"):
		if OS.has_feature("template"):
			# An export holds only what was made of an imported file.
			path = path.trim_suffix(".import")
		if (
			path.get_extension() in ["gdshader", "gdshaderinc", "tres", "svg"]
			and not "/internal/" in path
		):
			var file := path.trim_prefix(SHADERS.get_base_dir() + "/")
			found.append(file)
			var declared := _declarations(path) if "gdshader" in path else []
			found.append_array(declared.map(func(each): return "%s %s" % [file, each]))
	return found


## The public properties that `type` itself declares.
static func properties(type: String) -> Array:
	var headings := PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY
	var all := ClassDB.class_get_property_list(type, true)
	return all.filter(
		func(property): return not property.usage & (headings | PROPERTY_USAGE_INTERNAL)
	)


static func _members(type: String) -> Array:
	var members := []
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		members.append(
			"const %s = %d" % [constant, ClassDB.class_get_integer_constant(type, constant)]
		)
	var fresh: Object = ClassDB.instantiate(type)
	for property in properties(type):
		var value := var_to_str(fresh.get(property.name))
		members.append("var %s: %s = %s" % [property.name, _type(property), value])
	if fresh is Node:
		fresh.free()
	for info in ClassDB.class_get_signal_list(type, true):
		members.append("signal %s(%s)" % [info.name, ", ".join(info.args.map(_type))])
	for info in ClassDB.class_get_method_list(type, true):
		# A line for each way to call it, so that a new optional argument only adds one.
		for count in range(info.args.size() - info.default_args.size(), info.args.size() + 1):
			var arguments := ", ".join(info.args.slice(0, count).map(_type))
			members.append("func %s(%s) -> %s" % [info.name, arguments, _type(info["return"])])
	return members


## The uniforms and functions that a shader file makes public.
static func _declarations(path: String) -> Array:
	var pattern := "(?m)^(?:instance )?uniform [\\w ]+(?:\\[\\d+\\])?|^\\w+ \\w+\\([^)]*\\)(?= {)"
	var found := RegEx.create_from_string(pattern).search_all(FileAccess.get_file_as_string(path))
	var spaces := RegEx.create_from_string("\\s+")
	var texts := found.map(
		func(each): return spaces.sub(each.get_string(), " ", true).strip_edges()
	)
	var manual := "".join(Array(DocExample.pages()).map(FileAccess.get_file_as_string))
	var is_public := func(text: String):
		var function := text.get_slice("(", 0).get_slice(" ", 1)
		return "uniform " in text or (function.contains("_") and "`" + function in manual)
	var parameter_name := RegEx.create_from_string(" \\w+(?=[,)])")
	return texts.filter(is_public).map(func(text): return parameter_name.sub(text, "", true))


static func _type(info: Dictionary) -> String:
	if info.type == TYPE_OBJECT:
		return info["class_name"]
	return type_string(info.type)
