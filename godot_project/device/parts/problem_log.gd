class_name ProblemLog
extends Logger
## Keeps the first few errors and warnings that the engine logs, from any thread.

const MOST: int = 8
const LONGEST: int = 300

var _messages := PackedStringArray()
var _mutex := Mutex.new()


func messages() -> PackedStringArray:
	_mutex.lock()
	var copy := _messages.duplicate()
	_mutex.unlock()
	return copy


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var message := (rationale if rationale else code).left(LONGEST).replace("\n", " ")
	_mutex.lock()
	if _messages.size() < MOST and message not in _messages:
		_messages.append(message)
	_mutex.unlock()
