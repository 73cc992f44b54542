class_name CrumpleHostBody
extends Node
## Makes its parent, a RigidBody3D that Godot simulates, an entity of a world with `host_physics`.
##
## The parent's origin must be on the ground under its middle. Its front is +z, as a VehicleBody3D's is.

signal spawned(entity: String)
## The rules despawned it. The parent is left for the game to free.
signal removed

const MAX_CONTACTS := 8
const ENTITY := "crumple_entity"

@export var world: CrumpleWorld
## A kind or an archetype.
@export var kind := "prop"
## Of its collision box: width, height and length.
@export var size := Vector3(1.8, 1.2, 4.2)
## Further options of `spawn`.
@export var options := {}

## Empty until it has been spawned.
var entity := ""

@onready var body: RigidBody3D = get_parent()


func _ready() -> void:
	assert(world and world.host_physics, "A CrumpleHostBody needs a world that has host_physics.")
	body.contact_monitor = true
	body.max_contacts_reported = maxi(body.max_contacts_reported, MAX_CONTACTS)
	world.connected.connect(_on_connected)
	world.stepping.connect(_on_stepping)
	world.stepped.connect(_on_stepped)
	if world.is_ready:
		_on_connected(true)


func _exit_tree() -> void:
	if entity and is_instance_valid(world) and world.is_ready:
		world.despawn(entity)
	_bind_entity("")
	request_ready()
	if is_instance_valid(world):
		world.connected.disconnect(_on_connected)
		world.stepping.disconnect(_on_stepping)
		world.stepped.disconnect(_on_stepped)


func _on_connected(fresh: bool) -> void:
	if entity and not fresh:
		return
	_bind_entity("")
	var usual := CrumpleAxes.placed(body.global_transform * Transform3D(CrumpleAxes.HALF_TURN))
	usual.merge({"velocity": body.linear_velocity, "mass": body.mass, "size": size})
	var reply := await world.spawn(kind, options.merged(usual))
	if not reply.ok:
		push_error("Crumple could not spawn %s: %s" % [body.name, reply.error])
	elif is_inside_tree():
		_bind_entity(reply.value)
		spawned.emit(entity)
	else:
		world.despawn(reply.value)


func _bind_entity(id: String) -> void:
	entity = id
	body.set_meta(ENTITY, id)


func _on_stepping(step: CrumpleWire.StepMessage) -> void:
	if not entity:
		return
	step.bodies.append(_motion())
	var state := PhysicsServer3D.body_get_direct_state(body.get_rid())
	for index in state.get_contact_count():
		var contact := CrumpleWire.HostContact.new()
		var other := state.get_contact_collider_object(index)
		contact.entity = entity
		contact.other = other.get_meta(ENTITY, "") if other else ""
		contact.point = state.get_contact_local_position(index)
		contact.normal = state.get_contact_local_normal(index)
		contact.impulse = state.get_contact_impulse(index).length()
		if not contact.normal.is_zero_approx():
			step.contacts.append(contact)


func _motion() -> CrumpleWire.HostBody:
	var motion := CrumpleWire.HostBody.new()
	motion.entity = entity
	motion.position = body.global_position
	motion.rotation = body.global_basis.get_rotation_quaternion()
	motion.velocity = body.linear_velocity
	motion.angular_velocity = body.angular_velocity
	return motion


func _on_stepped(answer: CrumpleWire.SteppedMessage) -> void:
	if not entity or answer.advice == null:
		return
	for teleport in answer.advice.teleports:
		if teleport.entity == entity:
			body.global_transform = Transform3D(teleport.rotation.normalized(), teleport.position)
			body.linear_velocity = teleport.velocity
			body.angular_velocity = teleport.angular_velocity
			body.reset_physics_interpolation()
	for push in answer.advice.impulses:
		if push.entity == entity:
			body.apply_central_impulse(push.velocity * body.mass)
			body.angular_velocity += push.angular_velocity
	if entity in answer.advice.removed:
		_bind_entity("")
		removed.emit()
