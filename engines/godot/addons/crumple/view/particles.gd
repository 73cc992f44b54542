class_name CrumpleParticles
## Smoke, fire, dust and sparks. They run on the processor, so every renderer draws them.


static func smoke() -> CPUParticles3D:
	return _emitter(36, 1.8, 1.7, 2.0, [Color(1, 1, 1, 0), Color(1, 1, 1, 0.6), Color(1, 1, 1, 0.3), Color(1, 1, 1, 0)])


static func fire() -> CPUParticles3D:
	var flames := _emitter(40, 0.55, 1.1, 2.4, [Color(1, 0.9, 0.45), Color(1, 0.55, 0.08, 0.9), Color(0.8, 0.15, 0.02, 0)])
	flames.scale_amount_curve = _curve(1, 0.35)
	flames.emission_sphere_radius = 0.4
	return flames


static func dust() -> CPUParticles3D:
	var cloud := _emitter(24, 0.9, 1.8, 0.8, [Color(0.72, 0.6, 0.46, 0.4), Color(0.72, 0.6, 0.46, 0)])
	cloud.emission_sphere_radius = 0.7
	return cloud


static func exhaust() -> CPUParticles3D:
	var jet := _emitter(24, 0.16, 0.55, 7, [Color(0.6, 0.8, 1), Color(1, 0.6, 0.15, 0.8), Color(1, 0.3, 0, 0)])
	jet.direction = Vector3.FORWARD
	jet.local_coords = true
	jet.emission_sphere_radius = 0.05
	return jet


## Shows an effect once under `parent`, if it is of a kind that has particles.
static func burst(parent: Node3D, effect: CrumpleWire.Effect) -> void:
	var emitter: CPUParticles3D
	match effect.kind:
		"impact":
			emitter = _emitter(int(8 + 50 * effect.strength), 0.5, 0.16, 8, [Color(1, 0.95, 0.6), Color(1, 0.5, 0.1, 0.4)])
			emitter.gravity = Vector3(0, -12, 0)
		"explosion":
			emitter = _emitter(48, 0.9, 4.5, 7, [Color(1, 0.95, 0.6), Color(1, 0.45, 0.05, 0.9), Color(0.1, 0.1, 0.1, 0)])
		_:
			emitter = _emitter(20, 0.6, 0.35, 4, [Color(0.6, 0.95, 1), Color(0.3, 0.7, 1, 0)])
	emitter.spread = 90
	emitter.one_shot = true
	emitter.explosiveness = 1
	emitter.position = effect.at
	emitter.finished.connect(emitter.queue_free)
	parent.add_child(emitter)
	emitter.emitting = true


static func _emitter(count: int, life_s: float, size_m: float, speed_mps: float, colours: PackedColorArray) -> CPUParticles3D:
	var emitter := CPUParticles3D.new()
	emitter.emitting = false
	emitter.amount = count
	emitter.lifetime = life_s
	emitter.mesh = _puff(size_m)
	emitter.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	emitter.emission_shape = CPUParticles3D.EMISSION_SHAPE_SPHERE
	emitter.emission_sphere_radius = 0.2
	emitter.direction = Vector3.UP
	emitter.spread = 16
	emitter.gravity = Vector3(0, 0.6, 0)
	emitter.initial_velocity_min = speed_mps / 2
	emitter.initial_velocity_max = speed_mps
	emitter.scale_amount_curve = _curve(0.35, 1)
	emitter.color_ramp = _gradient(colours)
	return emitter


static func _puff(size_m: float) -> QuadMesh:
	var picture := GradientTexture2D.new()
	picture.gradient = _gradient([Color.WHITE, Color(1, 1, 1, 0.6), Color(1, 1, 1, 0)])
	picture.fill = GradientTexture2D.FILL_RADIAL
	picture.fill_from = Vector2(0.5, 0.5)
	picture.fill_to = Vector2(1, 0.5)
	var material := StandardMaterial3D.new()
	material.albedo_texture = picture
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	material.billboard_keep_scale = true
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	var quad := QuadMesh.new()
	quad.size = Vector2.ONE * size_m
	quad.material = material
	return quad


static func _gradient(colours: PackedColorArray) -> Gradient:
	var gradient := Gradient.new()
	gradient.offsets = range(colours.size()).map(func(index: int) -> float: return index / (colours.size() - 1.0))
	gradient.colors = colours
	return gradient


static func _curve(from: float, to: float) -> Curve:
	var curve := Curve.new()
	curve.add_point(Vector2(0, from))
	curve.add_point(Vector2(1, to))
	return curve
