class_name CrumpleDebris
extends Node3D
## A copy of a lost part, which tumbles to the ground and later goes. It touches nothing.

const LIFE_S := 8.0
const GRAVITY_MPS2 := 9.8
const RESTITUTION := 0.35
const TOSS_MPS := 3.5

var _velocity := Vector3.ZERO
var _spin := Vector3(randf_range(-7, 7), randf_range(-7, 7), randf_range(-7, 7))
var _floor_m := 0.0
var _age_s := 0.0


func _init(part: Node3D, velocity: Vector3, floor_m: float) -> void:
	var middle := CrumpleModels.bounds(part).get_center()
	var copy: Node3D = part.duplicate()
	copy.transform = Transform3D(Basis(), -middle)
	add_child(copy)
	top_level = true
	transform = part.global_transform.translated_local(middle)
	_velocity = 0.7 * velocity + TOSS_MPS * Vector3(randf_range(-1, 1), 1, randf_range(-1, 1))
	_floor_m = floor_m + 0.1


func _process(delta: float) -> void:
	_age_s += delta
	_velocity.y -= GRAVITY_MPS2 * delta
	position += _velocity * delta
	rotation += _spin * delta
	if position.y < _floor_m:
		position.y = _floor_m
		_velocity *= Vector3(RESTITUTION, -RESTITUTION, RESTITUTION)
		_spin *= RESTITUTION
	if _age_s > LIFE_S:
		queue_free()
