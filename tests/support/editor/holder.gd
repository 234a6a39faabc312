extends Node2D
## A user's script that refers to layers in each way that a scene can save.

signal landed(speed: float)

@export var health := 1
@export var other: Node
@export var layers: Array[TileMapLayer]
@export var by_name: Dictionary[String, Node]


func hear(_word := ""):
	pass
