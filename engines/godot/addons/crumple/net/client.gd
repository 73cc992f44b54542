class_name CrumpleClient
extends RefCounted
## One session with a server: the handshake, requests and their answers. Call `poll` in every frame.

## Every message from the server, as JSON data. An answer comes here before its reply is settled.
signal message_received(message: Dictionary)
## The session is over, and every waiting request has failed. `close` does not send this.
signal ended(code: String, message: String)

const MAX_BYTES := 128 << 20
const HANDSHAKE_TIMEOUT_S := 10.0
const SPIN_USEC := 50

## Null until the server has answered hello.
var welcome: CrumpleWire.WelcomeMessage
## How long the server may be silent while a request waits. Installing a kit can compile for a minute.
var patience_s := 120.0
var link: CrumpleLink

var _closed := false
var _last_id := 0
var _waiting: Dictionary[int, CrumpleReply] = {}
var _last_received_ms := Time.get_ticks_msec()


func _init(address: String, port: int, hello: CrumpleWire.HelloMessage) -> void:
	link = CrumpleLink.new(address, port)
	send(hello)


## Sends one of `CrumpleWire`'s messages. Returns why it cannot be sent, or "".
func send(message: RefCounted) -> String:
	if _closed:
		return "There is no connection to a Crumple server."
	var data: Variant = CrumpleJson.plain(message)
	var fault := CrumpleJson.fault(data)
	if fault:
		return fault
	var line := JSON.stringify(data, "", false, true).to_utf8_buffer()
	if line.size() > MAX_BYTES:
		return "A message may have %d bytes, and this one has %d." % [MAX_BYTES, line.size()]
	link.send(line)
	return ""


## Sends a message that has an `id`, which is filled in here.
func request(message: RefCounted) -> CrumpleReply:
	var reply := CrumpleReply.new()
	_last_id += 1
	message.set("id", _last_id)
	var fault := send(message)
	if fault:
		reply.fail("unsent", fault)
		return reply
	if _waiting.is_empty():
		_last_received_ms = Time.get_ticks_msec()
	_waiting[_last_id] = reply
	return reply


## Blocks for the answer, which alone is read. The messages before it wait for the next `poll`.
func request_now(message: RefCounted) -> CrumpleReply:
	var reply := request(message)
	var deadline_ms := Time.get_ticks_msec() + 1000 * patience_s
	while not reply.done:
		link.poll()
		var answer := link.take_answer(_last_id)
		if answer:
			_last_received_ms = Time.get_ticks_msec()
			_complete_request(answer)
		elif link.fault or Time.get_ticks_msec() > deadline_ms:
			# The next poll ends the session, once its last messages have been read.
			reply.fail(link.fault_code if link.fault else "timeout", "The Crumple server did not answer.")
		else:
			OS.delay_usec(SPIN_USEC)
	return reply


## Blocks until the reply is settled. After `timeout_s` of silence, the session ends instead.
func wait(reply: CrumpleReply, timeout_s: float) -> void:
	poll(timeout_s)
	while not reply.done:
		OS.delay_usec(SPIN_USEC)
		poll(timeout_s)


func poll(timeout_s := patience_s) -> void:
	if _closed:
		return
	link.poll()
	while not _closed and link.has_message():
		_last_received_ms = Time.get_ticks_msec()
		_receive(link.next_message())
	var limit_s := timeout_s if welcome else minf(timeout_s, HANDSHAKE_TIMEOUT_S)
	if link.fault:
		_end(link.fault_code, link.fault)
	elif (_waiting or not welcome) and Time.get_ticks_msec() - _last_received_ms > 1000 * limit_s:
		_end("timeout", "The Crumple server did not answer within %s s." % limit_s)


func is_closed() -> bool:
	return _closed


func close(code := "closed", message := "The connection to Crumple was closed.") -> void:
	_closed = true
	link.close()
	var unanswered := _waiting.values()
	_waiting.clear()
	for reply: CrumpleReply in unanswered:
		reply.fail(code, message)


func _receive(message: Dictionary) -> void:
	if message.type == "welcome":
		if message.get("protocol") != CrumpleWire.PROTOCOL:
			_end("protocol", "This add-on speaks %s, but the server speaks %s." % [CrumpleWire.PROTOCOL, message.get("protocol")])
			return
		welcome = CrumpleWire.WelcomeMessage.from_json(message)
	elif message.type == "error" and message.fatal:
		_end(message.code, message.message)
		return
	message_received.emit(message)
	_complete_request(message)


func _complete_request(message: Dictionary) -> void:
	var id := int(message.id) if message.get("id") != null else 0
	var reply: CrumpleReply = _waiting.get(id)
	if reply == null:
		return
	_waiting.erase(id)
	match message.type:
		"error":
			reply.fail(message.code, message.message)
		"stepped":
			message.erase("frame")
			reply.succeed(CrumpleWire.SteppedMessage.from_json(message))
		_:
			reply.succeed(message.get("value"))


func _end(code: String, message: String) -> void:
	if not _closed:
		close(code, message)
		ended.emit(code, message)
