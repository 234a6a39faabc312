extends TestCase
## Godot prints a shader's numbers with 14 decimals before the driver sees them.

const NUMBER := "(?i)(?<![\\w.])(?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d+)?"


## The numbers in some code that printing moves by more than 1%.
func spoiled(code: String) -> Array:
	var bare := RegEx.create_from_string("//.*|(?s)/\\*.*?\\*/").sub(code, "", true)
	var found := RegEx.create_from_string(NUMBER).search_all(bare)
	return (
		found
		. map(func(number): return number.get_string())
		. filter(
			func(text): return absf(float("%.14f" % float(text)) - float(text)) > 0.01 * float(text)
		)
	)


func test_the_scan_finds_what_would_be_lost():
	var code := "max(x1, 1e-18) + .000000000000001 * 1.5E-14 - 1e-12 + 0.0; // 1e-30"
	check_eq(spoiled(code), ["1e-18", ".000000000000001", "1.5E-14"])


func test_no_shader_has_a_number_that_would_be_lost():
	for pattern in ["*.gdshader", "*.gdshaderinc"]:
		var paths := TestRunner.find_files("res://addons/keyline", pattern)
		check(paths.size() > 3, pattern)
		for path in paths:
			check_eq(spoiled(FileAccess.get_file_as_string(path)), [], path)
