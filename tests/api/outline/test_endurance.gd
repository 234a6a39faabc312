extends TestCase


func test_ten_thousand_changes_each_with_a_frame():
	await OutlineChurn.check_endurance(self, 10000, 1)
