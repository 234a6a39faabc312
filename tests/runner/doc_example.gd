@tool
class_name DocExample
## The examples in the README and in docs/. Each is a fenced block whose first line is a comment
## with a file name, such as `# hover.gd`.


## The paths of the pages that may hold examples.
static func pages() -> PackedStringArray:
	var root := ProjectSettings.globalize_path("res://").path_join("..").simplify_path()
	if OS.has_feature("web"):
		root = "res://manual"
	var paths := TestRunner.find_files(root.path_join("docs"), "*.md")
	paths.append_array(TestRunner.find_files(root.path_join("addons"), "*.md"))
	paths.append(root.path_join("README.md"))
	return paths


## The code of every GDScript and shader block.
static func blocks() -> PackedStringArray:
	var found := PackedStringArray()
	var fence := RegEx.create_from_string("(?ms)^```(?:gdscript|glsl)\\n(.*?)^```")
	for page in pages():
		for block in fence.search_all(FileAccess.get_file_as_string(page).replace("\r", "")):
			found.append(block.get_string(1))
	return found


static func file_name(code: String) -> String:
	return code.get_slice("\n", 0).lstrip("#/ ")


static func source(file: String) -> String:
	for code in blocks():
		if file_name(code) == file:
			return code
	push_error("The docs have no example named " + file)
	return ""


static func script(file: String) -> GDScript:
	var result := GDScript.new()
	result.source_code = source(file)
	result.reload()
	return result


static func shader(file: String) -> Shader:
	var result := Shader.new()
	result.code = source(file)
	return result
