extends Node
## Starts the runner in a game. It is no tool script, since the editor opens the main scene.


func _ready():
	add_child(TestRunner.new())
