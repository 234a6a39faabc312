extends TestCase
## The includes that are compiled together with users' shaders.

const INCLUDES := [
	"line",
	"outline/codec",
	"outline/paint",
	"outline/internal/proxy/id_pass",
	"ink/internal/cover",
	"ink/internal/follow",
	"ink/internal/quad",
	"ink/internal/stroke",
	"ink/internal/strokes",
	"ink/internal/tables",
	"wireframe/wire",
	"wireframe/wire_math",
]


func test_no_name_could_be_that_of_a_users_uniform():
	var not_code := RegEx.create_from_string("//.*|struct \\w+ {[^}]*}")
	var types := "bool|u?int|float|[biu]?vec\\d|mat\\d|sampler2D|WireStyle"
	var declaration := RegEx.create_from_string("\\b(?:%s) (\\w+)" % types)
	for include in INCLUDES:
		var path := "%s/%s.gdshaderinc" % [PublicApi.SHADERS, include]
		var code := not_code.sub(FileAccess.get_file_as_string(path), "", true)
		for found in declaration.search_all(code):
			var word := found.get_string(1).to_lower()
			var is_ours := word.get_slice("_", 0) in ["keyline", "wire", "ink"]
			check(is_ours or word.ends_with("_"), "%s declares %s" % [include, word])
