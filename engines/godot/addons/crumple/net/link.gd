class_name CrumpleLink
extends RefCounted
## One TCP connection, which carries a JSON object on each line. Nothing here blocks.

const NEWLINE := 10
const MAX_BYTES_PER_POLL := 4 << 20

## The longest message that is accepted. A scene with the largest heightmap is under 100 MB.
var max_bytes := 128 << 20
## Why the link ended: a code and a sentence. Both are empty while it lasts.
var fault_code := ""
var fault := ""

var _peer := StreamPeerTCP.new()
var _where := ""
var _opened := false
var _partial := PackedByteArray()
var _unsent := PackedByteArray()
var _received: Array[Dictionary] = []


func _init(address: String, port: int) -> void:
	_where = "%s:%d" % [address, port]
	if port < 1 or port > 65535 or _peer.connect_to_host(address, port) != OK:
		_end("unreachable", "No Crumple server answers at %s." % _where)


func send(line: PackedByteArray) -> void:
	_unsent.append_array(line)
	_unsent.append(NEWLINE)
	_flush()


func poll() -> void:
	if fault:
		return
	_peer.poll()
	var status := _peer.get_status()
	if status == StreamPeerTCP.STATUS_CONNECTED:
		if not _opened:
			_opened = true
			_peer.set_no_delay(true)
		_read()
		_flush()
	elif status == StreamPeerTCP.STATUS_CONNECTING:
		return
	elif not _opened:
		_end("unreachable", "No Crumple server answers at %s." % _where)
	elif _partial:
		_end("lost", "The Crumple server closed the connection in the middle of a message.")
	else:
		_end("lost", "The Crumple server closed the connection.")


func has_message() -> bool:
	return not _received.is_empty()


func next_message() -> Dictionary:
	return _received.pop_front()


## Removes the answer to a request from the queue. Empty if it has not arrived.
func take_answer(id: int) -> Dictionary:
	var index := _received.find_custom(func(message: Dictionary) -> bool: return message.get("id") == id)
	return _received.pop_at(index) if index >= 0 else {}


func close() -> void:
	_peer.disconnect_from_host()


func _flush() -> void:
	if _unsent and _opened and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		var sent: int = _peer.put_partial_data(_unsent)[1]
		_unsent = _unsent.slice(sent)


func _read() -> void:
	var available := mini(_peer.get_available_bytes(), MAX_BYTES_PER_POLL)
	if available <= 0:
		return
	var searched := _partial.size()
	_partial.append_array(_peer.get_partial_data(available)[1])
	var start := 0
	var end := _partial.find(NEWLINE, searched)
	while end >= 0 and end - start <= max_bytes:
		var message: Variant = CrumpleJson.read(_partial.slice(start, end).get_string_from_utf8())
		if not (message is Dictionary and message.get("type") is String):
			_end("malformed", "What answers at %s does not speak Crumple's protocol." % _where)
			return
		_received.append(message)
		start = end + 1
		end = _partial.find(NEWLINE, start)
	if start > 0:
		_partial = _partial.slice(start)
	if _partial.size() > max_bytes:
		_end("oversized", "The Crumple server sent a message of more than %d bytes." % max_bytes)


func _end(code: String, message: String) -> void:
	fault_code = code
	fault = message
	close()
