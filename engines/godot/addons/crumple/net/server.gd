class_name CrumpleServer
extends RefCounted
## A `crumple serve` process. It watches this one, so it ends even if the game crashes.

const SETTINGS := "res://crumple/server.json"
const ADVICE := "Check the command in crumple/server.json, or run `crumple deliver godot` again."
## How long a server has to finish its recording before it is killed.
const STOP_WITHIN_MS := 2000

## 0 until it listens.
var port := 0
var token := ""
var pid := 0
## Why it did not start, or "".
var fault := ""

var _child := 0
var _program := ""
var _ready_file := ""
var _stop_file := ""
var _patience_s := 0.0
var _started_ms := Time.get_ticks_msec()


## The command that `crumple deliver` recorded, or else the one on the PATH.
static func usual_command() -> PackedStringArray:
	var command := PackedStringArray(_settings().get("command", ["crumple"]))
	if command and (command[0].begins_with("./") or command[0].begins_with("../")):
		command[0] = _settings_file().get_base_dir().path_join(command[0]).simplify_path()
	return command


static func usual_project() -> String:
	var project: String = _settings().get("project", "project")
	return project if project.is_absolute_path() else _settings_file().get_base_dir().path_join(project)


## A path that another process can open. In an exported game, res:// is the executable's folder.
static func on_disk(path: String) -> String:
	if path.begins_with("res://") and OS.has_feature("template"):
		return OS.get_executable_path().get_base_dir().path_join(path.trim_prefix("res://"))
	return ProjectSettings.globalize_path(path)


## Why the settings cannot be used, or "".
static func settings_fault() -> String:
	if FileAccess.file_exists(_settings_file()) and _settings().is_empty():
		return '%s must be JSON such as {"command": ["crumple"], "project": "project"}.' % _settings_file()
	return ""


static func _settings_file() -> String:
	return on_disk(SETTINGS) if FileAccess.file_exists(on_disk(SETTINGS)) else SETTINGS


static func _settings() -> Dictionary:
	var found: Variant = CrumpleJson.read(FileAccess.get_file_as_string(_settings_file()))
	var sound: bool = found is Dictionary and found.get("command", []) is Array and found.get("project", "") is String
	return found if sound else {}


func _init(command: PackedStringArray, options: PackedStringArray, patience_s: float) -> void:
	fault = settings_fault() if command else "The command that starts Crumple is empty. " + ADVICE
	if fault:
		return
	_program = on_disk(command[0])
	_patience_s = patience_s
	# The file holds the token, so it goes in a folder that only this user can read.
	var folder := OS.get_temp_dir().path_join("crumple-" + Crypto.new().generate_random_bytes(12).hex_encode())
	if DirAccess.make_dir_absolute(folder) != OK:
		fault = "The folder %s could not be made." % folder
		return
	if OS.get_name() != "Windows":
		FileAccess.set_unix_permissions(folder, 0x1C0)
	_ready_file = folder.path_join("ready.json")
	_stop_file = folder.path_join("stop")
	var arguments := command.slice(1) + PackedStringArray(["serve"]) + options
	arguments.append_array(["--port", "0", "--tcp-port", "0", "--ready-file", _ready_file])
	arguments.append_array(["--parent", str(OS.get_process_id()), "--stop-file", _stop_file])
	_child = maxi(0, OS.create_process(_program, arguments))
	if _child == 0:
		_give_up("'%s' could not be run. %s" % [_program, ADVICE])


## Call until `port` or `fault` is set.
func poll() -> void:
	if port or fault:
		return
	# Asked first, since a server that cannot start writes the reason and then ends.
	var running := is_running()
	if FileAccess.file_exists(_ready_file):
		_read_ready_file()
	elif not running:
		_give_up("'%s' ended before it was ready, or could not be run. %s" % [_program, ADVICE])
	elif Time.get_ticks_msec() - _started_ms > _patience_s * 1000:
		_give_up("The Crumple server was not ready after %s s." % _patience_s)


func is_running() -> bool:
	if _child and not OS.is_process_running(_child):
		_child = 0
	return _child != 0


func stop() -> void:
	if port and is_running():
		_ask_to_stop()
	if is_running():
		# A launcher, such as uv, has the server as its own child.
		if pid and pid != _child:
			OS.kill(pid)
		OS.kill(_child)
	_child = 0
	_tidy()


## Godot can only kill a process, which would cut a recording short.
func _ask_to_stop() -> void:
	var folder := _stop_file.get_base_dir()
	if DirAccess.make_dir_absolute(folder) != OK:
		return
	var request := FileAccess.open(_stop_file, FileAccess.WRITE)
	if request:
		request.close()
		var deadline_ms := Time.get_ticks_msec() + STOP_WITHIN_MS
		while is_running() and Time.get_ticks_msec() < deadline_ms:
			OS.delay_msec(10)
	DirAccess.remove_absolute(_stop_file)
	DirAccess.remove_absolute(folder)


func _read_ready_file() -> void:
	var ready: Variant = CrumpleJson.read(FileAccess.get_file_as_string(_ready_file))
	if ready is Dictionary and ready.has("error"):
		_give_up("The Crumple server could not start: %s" % ready.error)
	elif ready is Dictionary and ready.get("tcpPort") is float and ready.has_all(["token", "pid"]):
		port = ready.tcpPort
		token = ready.token
		pid = ready.pid
		_tidy()
	else:
		_give_up("'%s' did not say where it listens. Is it the same release as this add-on?" % _program)


func _give_up(reason: String) -> void:
	fault = reason
	stop()


func _tidy() -> void:
	if _ready_file:
		DirAccess.remove_absolute(_ready_file)
		DirAccess.remove_absolute(_ready_file.get_base_dir())
		_ready_file = ""
