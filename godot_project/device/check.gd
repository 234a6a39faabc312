extends CanvasLayer
## Checks Keyline's pictures on this device, times a few frames, and writes a report.

signal finished

const PASSED := Color(0.5, 0.9, 0.55)
const FAILED := Color(1.0, 0.45, 0.4)

var _log: ProblemLog

@onready var _report: Label = %Report
@onready var _status: Label = %Status
@onready var _run: Button = %Run
@onready var _copy: Button = %Copy
@onready var _window := get_window()
@onready var _usual_scale := _window.content_scale_factor


func _ready() -> void:
	_report.text = "\n".join(DeviceFacts.lines())
	_window.size_changed.connect(_fit_to_screen, CONNECT_DEFERRED)
	_fit_to_screen()


func _exit_tree() -> void:
	_stop_logging()
	_window.size_changed.disconnect(_fit_to_screen)
	_window.content_scale_factor = _usual_scale


func _on_run_pressed() -> void:
	_set_busy(true)
	_status.modulate = Color.WHITE
	_log = ProblemLog.new()
	OS.add_logger(_log)
	var start := Time.get_ticks_msec()
	_report.text = "\n".join(DeviceFacts.lines()) + "\n"
	var failures := await _check_pictures()
	await _time_frames()
	var count := PictureCheck.PICTURES.size()
	_status.text = "%d of %d pictures are right." % [count - failures, count]
	_status.modulate = FAILED if failures else PASSED
	_write("")
	for message: String in _log.messages():
		_write("Logged: " + message)
	_stop_logging()
	_write("%s It took %.0f s." % [_status.text, (Time.get_ticks_msec() - start) / 1000.0])
	print(_report.text)
	_set_busy(false)
	finished.emit()


func _on_copy_pressed() -> void:
	DisplayServer.clipboard_set(_report.text)
	_status.text = "Copied. Paste it into your bug report."


## The menu is covered, since Godot leaks the nested awaits of a page that is freed in their middle.
func _set_busy(is_busy: bool) -> void:
	_run.disabled = is_busy
	_copy.disabled = is_busy
	$MenuCover.visible = is_busy


## Returns how many are wrong.
func _check_pictures() -> int:
	for card: Node in %Pictures.get_children():
		card.queue_free()
	var failures: int = 0
	for title: String in PictureCheck.PICTURES:
		_status.text = "Drawing: " + title
		var check := PictureCheck.new()
		add_child(check)
		await check.run(title)
		failures += int(check.problem != "")
		_write("FAIL %s: %s" % [title, check.problem] if check.problem else "pass " + title)
		_add_card(title, check)
		check.queue_free()
	return failures


func _time_frames() -> void:
	_write("\nA frame of %dx%d, without and with lines:" % [FrameTime.SIZE.x, FrameTime.SIZE.y])
	for title: String in FrameTime.SCENES:
		_status.text = "Timing: " + title
		var time := FrameTime.new()
		add_child(time)
		await time.run(title)
		_write("%s: %.1f and %.1f ms" % [title, time.bare, time.lined])
		time.queue_free()


func _write(line: String) -> void:
	_report.text += "\n" + line


func _add_card(title: String, check: PictureCheck) -> void:
	var picture := TextureRect.new()
	picture.texture = ImageTexture.create_from_image(check.picture)
	picture.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	picture.stretch_mode = TextureRect.STRETCH_KEEP
	var caption := Label.new()
	caption.text = title
	caption.modulate = FAILED if check.problem else PASSED
	var card := VBoxContainer.new()
	card.add_child(picture)
	card.add_child(caption)
	%Pictures.add_child(card)


func _stop_logging() -> void:
	if _log:
		OS.remove_logger(_log)
		_log = null


## On a small screen the demo's stretch mode would shrink the text until no one could read it.
func _fit_to_screen() -> void:
	if not is_inside_tree():
		return
	var points := _window.size.x / DisplayServer.screen_get_scale()
	var units := _window.get_visible_rect().size.x * _window.content_scale_factor
	var factor := maxf(units / points, _usual_scale)
	if absf(factor - _window.content_scale_factor) > 0.02:
		_window.content_scale_factor = factor
