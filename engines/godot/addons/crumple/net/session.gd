class_name CrumpleSession
extends RefCounted
## Keeps a game in touch with a server: starts it, joins it, and does either again after a loss.

signal message_received(message: Dictionary)
## With `retrying` false, the session has stopped.
signal lost(code: String, message: String, retrying: bool)

const RETRY_AFTER_MS := 250
## A connection that lasts this long resets the retry count.
const STABLE_MS := 10_000
## Trying again cannot help.
const FINAL_CODES: Array[String] = ["protocol", "token", "malformed", "oversized", "start"]

var hello := CrumpleWire.HelloMessage.new()
## With a port, a running server is joined. With none, one is started by `command` and `options`.
var address := "127.0.0.1"
var port := 0
var command := PackedStringArray()
var options := PackedStringArray()
var patience_s := 120.0
var most_retries := 5
var server: CrumpleServer
var client: CrumpleClient

var _stopped := false
var _retries := 0
var _tried_ms := -RETRY_AFTER_MS


func poll() -> void:
	if client:
		var held := client # A listener may stop the session.
		held.poll()
	elif not _stopped and Time.get_ticks_msec() - _tried_ms >= RETRY_AFTER_MS * (1 << mini(_retries, 4)):
		if port:
			_join(port)
		else:
			_start_server()


func stop() -> void:
	_stopped = true
	var held := client
	client = null
	if held:
		held.close()
	if server:
		server.stop()


func _start_server() -> void:
	if server == null or (server.port and not server.is_running()):
		server = CrumpleServer.new(command, options, patience_s)
	server.poll()
	if server.fault:
		_on_ended("start", server.fault)
	elif server.port:
		hello.token = server.token
		_join(server.port)


func _join(at_port: int) -> void:
	_tried_ms = Time.get_ticks_msec()
	client = CrumpleClient.new(address, at_port, hello)
	client.patience_s = patience_s
	client.message_received.connect(message_received.emit)
	client.ended.connect(_on_ended)


func _on_ended(code: String, message: String) -> void:
	if client and client.welcome and Time.get_ticks_msec() - _tried_ms > STABLE_MS:
		_retries = 0
	client = null
	_tried_ms = Time.get_ticks_msec()
	_retries += 1
	if code in FINAL_CODES or _retries > most_retries:
		stop()
	elif code == "timeout" and server:
		server.stop()
	lost.emit(code, message, not _stopped)
