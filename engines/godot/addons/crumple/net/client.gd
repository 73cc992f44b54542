class_name CrumpleClient
extends RefCounted
## One session with a server: the greeting, requests and their answers. Call `poll` in every frame.

## Every message from the server, as JSON data. An answer comes here before its reply is settled.
signal heard(message: Dictionary)
## The session is over, and every waiting request has failed. `close` does not send this.
signal ended(code: String, message: String)

const MOST_BYTES := 128 << 20
const GREETING_PATIENCE_S := 10.0
const SPIN_USEC := 50

## Null until the server has answered the greeting.
var welcome: CrumpleWire.WelcomeMessage
## How long the server may be silent while a request waits. Installing a kit can compile for a minute.
var patience_s := 120.0
var link: CrumpleLink

var _over := false
var _last_id := 0
var _waiting: Dictionary[int, CrumpleReply] = {}
var _quiet_since_ms := Time.get_ticks_msec()


func _init(address: String, port: int, hello: CrumpleWire.HelloMessage) -> void:
	link = CrumpleLink.new(address, port)
	send(hello)


## Sends one of `CrumpleWire`'s messages. Returns why it cannot be sent, or "".
func send(message: RefCounted) -> String:
	if _over:
		return "There is no connection to a Crumple server."
	var data: Variant = CrumpleJson.plain(message)
	var fault := CrumpleJson.fault(data)
	if fault:
		return fault
	var line := JSON.stringify(data, "", false, true).to_utf8_buffer()
	if line.size() > MOST_BYTES:
		return "A message may have %d bytes, and this one has %d." % [MOST_BYTES, line.size()]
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
		_quiet_since_ms = Time.get_ticks_msec()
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
			_quiet_since_ms = Time.get_ticks_msec()
			_settle(answer)
		elif link.fault or Time.get_ticks_msec() > deadline_ms:
			# The next poll ends the session, once its last messages have been read.
			reply.fail(link.fault_code if link.fault else "timeout", "The Crumple server did not answer.")
		else:
			OS.delay_usec(SPIN_USEC)
	return reply


## Blocks until the reply is settled. After `most_s` of silence, the session ends instead.
func wait(reply: CrumpleReply, most_s: float) -> void:
	poll(most_s)
	while not reply.done:
		OS.delay_usec(SPIN_USEC)
		poll(most_s)


func poll(most_s := patience_s) -> void:
	if _over:
		return
	link.poll()
	while not _over and link.has_message():
		_quiet_since_ms = Time.get_ticks_msec()
		_hear(link.next_message())
	var limit_s := most_s if welcome else minf(most_s, GREETING_PATIENCE_S)
	if link.fault:
		_end(link.fault_code, link.fault)
	elif (_waiting or not welcome) and Time.get_ticks_msec() - _quiet_since_ms > 1000 * limit_s:
		_end("timeout", "The Crumple server did not answer within %s s." % limit_s)


func is_over() -> bool:
	return _over


func close(code := "closed", message := "The connection to Crumple was closed.") -> void:
	_over = true
	link.close()
	var unanswered := _waiting.values()
	_waiting.clear()
	for reply: CrumpleReply in unanswered:
		reply.fail(code, message)


func _hear(message: Dictionary) -> void:
	if message.type == "welcome":
		if message.get("protocol") != CrumpleWire.PROTOCOL:
			_end("protocol", "This add-on speaks %s, but the server speaks %s." % [CrumpleWire.PROTOCOL, message.get("protocol")])
			return
		welcome = CrumpleWire.WelcomeMessage.from_json(message)
	elif message.type == "error" and message.fatal:
		_end(message.code, message.message)
		return
	heard.emit(message)
	_settle(message)


func _settle(message: Dictionary) -> void:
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
	if not _over:
		close(code, message)
		ended.emit(code, message)
