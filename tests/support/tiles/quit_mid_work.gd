extends SceneTree
## Changes scene and then quits, each while patches are being widened and an edit is pending.


func _initialize():
	var tile_set := TileArt.shapes()
	for scene in 2:
		unload_current_scene()
		var layer := Cave.layer(tile_set, Cave.data(256), OutlineTileMapLayer.SHAPE_SILHOUETTE)
		root.add_child(layer)
		current_scene = layer
		await process_frame
		await process_frame
		layer.outline_width = 32
		await process_frame
		layer.erase_cell(layer.get_used_cells()[0])
	print("quitting")
	quit()
