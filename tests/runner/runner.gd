@tool
class_name TestRunner
extends Node
## Runs the tests under one folder, each in a new instance of its script.
##
## It only reports: xtask reads the log and judges, so that engine errors, panics and leaks count.
## rust/xtask/src/verdict.rs describes the lines.

## The tests of `--only` that have not been met yet.
var _awaited := option("only").split(",", false)


## The value of `--name=value` on the command line.
static func option(key: String) -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % key):
			return argument.split("=", true, 1)[1]
	return ""


## The renderer that Godot started, by xtask's name for it.
static func running_renderer() -> String:
	var driver := RenderingServer.get_current_rendering_driver_name()
	if driver in ["opengl3_es", "opengl3_angle"] or OS.has_feature("web"):
		return "gles"
	return RenderingServer.get_current_rendering_method()


## The paths of all files under `folder` whose name matches `pattern`.
static func find_files(folder: String, pattern: String) -> PackedStringArray:
	var found := PackedStringArray()
	if DirAccess.dir_exists_absolute(folder):
		for file in DirAccess.get_files_at(folder):
			if file.match(pattern):
				found.append(folder.path_join(file))
		for child in DirAccess.get_directories_at(folder):
			found.append_array(find_files(folder.path_join(child), pattern))
	return found


func _ready():
	var suite := option("suite")
	if suite.is_empty():
		return
	await get_tree().process_frame
	var renderer := option("renderer")
	if renderer in ["headless", running_renderer()]:
		var file_prefix := "bench_" if suite == "bench" else "test_"
		var prefix := "frame_" if suite == "bench" and renderer != "headless" else file_prefix
		await _run_scripts(find_files("res://" + suite, file_prefix + "*.gd"), prefix)
		for test in _awaited:
			print("@@fail there is no test %s" % test)
	else:
		print("@@fail Godot could not start the %s renderer: is its driver installed?" % renderer)
	print("@@done")
	get_tree().quit()


## A script with `RUNS_LAST` turns on something that would slow down all the tests after it.
func _run_scripts(paths: PackedStringArray, prefix: String):
	var last: Array[GDScript] = []
	for path in paths:
		if not _is_chosen(path.trim_prefix("res://").trim_suffix("gd") + "*"):
			continue
		var script: GDScript = load(path)
		if not script or not script.can_instantiate():
			print("@@fail %s does not compile" % path)
		elif "RUNS_LAST" in script.get_script_constant_map():
			last.append(script)
		else:
			await _run_script(script, prefix)
	while last:
		await _run_script(last.pop_front(), prefix)


func _run_script(script: GDScript, prefix: String):
	var file := script.resource_path.trim_prefix("res://").get_basename()
	var inherited := script.get_base_script().get_script_method_list()
	for method in script.get_script_method_list().filter(func(each): return each not in inherited):
		var test := "%s.%s" % [file, method.name]
		if not method.name.begins_with(prefix) or not _is_chosen(test):
			continue
		_awaited.erase(test)
		if test.match("*%s*" % option("filter")):
			print("@@begin ", test)
			await _run_test(script.new(), method.name)
			print("@@end")


## Whether `--only` names a test that matches `pattern`, or names none.
func _is_chosen(pattern: String) -> bool:
	var only := Array(option("only").split(",", false))
	return only.is_empty() or only.any(func(test: String): return test.match(pattern))


func _run_test(case: TestCase, method: String):
	case.name = method
	var orphans := Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT) - 1
	add_child(case)
	await case.before_each()
	await case.call(method)
	await case.after_each()
	if case.checks == 0:
		print("@@fail the test checked nothing")
	case.queue_free()
	for frame in 2:
		await get_tree().process_frame
	# The editor keeps nodes outside the tree for its own ends, such as undo.
	if not Engine.is_editor_hint():
		orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT) - orphans
		if orphans > 0:
			print("@@fail the test left %d nodes outside the tree" % orphans)
