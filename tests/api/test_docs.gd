extends TestCase
## Keeps the manual true. Each feature's tests run its examples.


func test_some_test_runs_every_example():
	var tests := ""
	for path in TestRunner.find_files("res://", "test_*.gd"):
		tests += FileAccess.get_file_as_string(path)
	var files := Array(DocExample.blocks()).map(DocExample.file_name)
	for file in files:
		check('"%s"' % file in tests, "no test runs the example " + file)
		check_eq(files.count(file), 1, "examples named " + file)


func test_links_and_pictures_exist():
	if OS.has_feature("web"):
		skip("a web export lacks the repository that the manual links to")
		return
	var link := RegEx.create_from_string("\\]\\(([^)#:]+)[)#]")
	for page in DocExample.pages():
		for found in link.search_all(FileAccess.get_file_as_string(page)):
			var target := page.get_base_dir().path_join(found.get_string(1))
			check(FileAccess.file_exists(target), "%s links to %s" % [page, target])
