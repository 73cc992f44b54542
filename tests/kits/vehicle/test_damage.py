"""The kit `vehicle.damage`."""

import subprocess
import sys

import pytest
from scenes import car_world, heard, run, speed

from crumple import Drive, Health


def row(*places, **settings):
    """Parked cars at these distances along x."""
    world = car_world(settings, maxVehicles=16)
    return world, world.service(Health), *(world.spawn("car", at=(x, 0, 0)) for x in places)


def test_the_defaults():
    settings = car_world().settings("vehicle.damage")
    expected = {"health": 100, "collisionScale": 1, "explode": True, "explosionRadius": 6, "maxDent": 0.18}
    assert settings.items() >= (expected | {"deformation": True, "effects": True}).items()


def test_a_crash_and_a_shot_cost_health_on_the_facing_zones():
    world = car_world({"health": 100, "collisionScale": 2})
    a, b, health = world.spawn("car"), world.spawn("car", at=(0, 0, 5)), world.service("vehicle.damage")
    hits, stages = heard(world, "vehicle.damaged"), heard(world, "vehicle.stage")
    world.emit("vehicle.collided", entity=a, other=b, speed=30)
    world.emit("combat.hit", target=b, source=a, damage=10)
    assert [(hit.entity, hit.amount, hit.health, hit.zone, hit.source) for hit in hits] == [
        (a, 60, 40, "front", b),
        (b, 10, 90, "rear", a),
    ]
    assert stages == [{"entity": a, "stage": "smoking"}]
    assert health.model(a) == {"zones": {"front": 60}, "stage": "smoking", "burn": 0}
    assert list(health.healths([a, b])) == [40, 90]


@pytest.mark.parametrize(("mass", "felt"), [(1200, (30, 30)), (3600, (30, 15))])
def test_a_simulated_crash_is_charged_once_to_each_car_by_mass(mass, felt):
    world = car_world()
    a, b = world.spawn("car", velocity=(0, 0, 30)), world.spawn("car", at=(0, 0, 6), mass=mass)
    hits = heard(world, "vehicle.damaged")
    run(world, 1)
    assert [(hit.entity, hit.zone) for hit in hits] == [(a, "front"), (b, "rear")]
    assert [hit.amount for hit in hits] == pytest.approx(felt, rel=0.02)


@pytest.mark.parametrize(
    ("point", "zone"),
    [
        ((2.1, 0.8, 0), "front"),
        ((-2.1, 0.8, 0), "rear"),
        ((1.5, 0.8, -0.9), "left"),
        ((1.5, 0.8, 0.9), "right"),
        ((0, 1.35, 0), "top"),
        ((0, 0.25, 0), "bottom"),
    ],
)
def test_zones_turn_with_the_car(point, zone):
    world = car_world()
    car = world.spawn("car", yaw=1.5708)
    world.emit("combat.hit", target=car, damage=5, point=point)
    assert world.service(Health).model(car).zones == {zone: 5}


@pytest.mark.parametrize(
    ("settings", "own", "impact", "cost"),
    [
        ({}, {}, 1.9, 0),
        ({}, {}, 2, 2),
        ({"minImpactSpeed": 10}, {}, 9, 0),
        ({"maxHit": 12}, {}, 30, 12),
        ({"curve": "energy"}, {}, 2 * 15.86, 4 * 15.86),
        ({"collisionScale": 0}, {}, 30, 0),
        ({}, {"collisionScale": 0}, 30, 0),
        ({"collisionScale": 3}, {"collisionScale": 0.5}, 30, 15),
    ],
)
def test_the_price_of_an_impact(settings, own, impact, cost):
    world = car_world(settings)
    car = world.spawn("car", components={"damage_model": own})
    world.emit("vehicle.collided", entity=car, speed=impact)
    assert world.service(Health).health(car) == pytest.approx(100 - cost)


@pytest.mark.parametrize("hz", [30, 120])
def test_a_car_smokes_at_half_then_burns_out_in_beats(hz):
    world = car_world({"health": 200}, hz=hz)
    car, health, stages = world.spawn("car"), world.service(Health), []
    for amount in (99, 1, 49, 1):
        health.damage(car, amount)
        stages.append(health.stage(car))
    assert stages == ["intact", "smoking", "smoking", "burning"]
    beats = heard(world, "vehicle.damaged")
    run(world, 2)
    assert (health.health(car), health.model(car).burn) == pytest.approx((30, 2))
    assert [beat.zone for beat in beats] == ["fire"] * 10
    run(world, 3)
    assert (health.destroyed(car), health.stage(car), health.health(car)) == (True, "wrecked", 0)


def test_a_blast_falls_off_linearly_and_pushes_what_stands_near():
    world, health, wreck, near, far = row(0, 3, -6.5)
    crate, blasts = world.spawn("prop", at=(0, 0, 4)), heard(world, "vehicle.exploded")
    health.damage(wreck, 100)
    assert [(blast.entity, blast.radius) for blast in blasts] == [(wreck, 6)]
    assert health.model(near).zones == {"explosion": pytest.approx(30)}
    assert world.motion(near).velocity[0] > 1
    assert world.motion(crate).velocity[2] > 1
    assert (health.health(far), speed(world, far)) == (100, 0)


@pytest.mark.parametrize(
    ("settings", "own", "tap"),
    [
        ({"explode": False}, {}, {}),
        ({"explosionRadius": 0}, {}, {}),
        ({}, {"explode": False}, {}),
        ({}, {}, {"cancel": True}),
    ],
)
def test_a_wreck_can_be_kept_from_exploding(settings, own, tap):
    world, health, bystander = row(3, **settings)
    car, blasts = world.spawn("car", components={"damage_model": own}), heard(world, "vehicle.exploded")
    world.tap({"hook": "vehicle.explode", **tap})
    health.damage(car, 100)
    assert (health.destroyed(car), blasts, health.health(bystander)) == (True, [], 100)


def test_a_tap_resizes_a_blast():
    world, health, wreck, other = row(0, 10)
    world.tap({"hook": "vehicle.explode", "set": {"radius": 20, "damage": 80}})
    health.wreck(wreck)
    assert health.health(other) == pytest.approx(60)


def test_two_lethal_hits_in_a_row_of_ten_explode_each_car_once_in_order():
    world, health, *cars = row(*(2.5 * index for index in range(10)), health=30)
    blasts = heard(world, "vehicle.exploded")
    world.service(Drive).drive(cars[0], brake=1)
    world.on("vehicle.speed", lambda _: [world.emit("combat.hit", target=cars[0], damage=99) for _ in "12"])
    world.step(6)
    assert [blast.entity for blast in blasts] == cars
    run(world, 1)
    assert (len(blasts), health.healths(cars).sum()) == (10, 0)


def test_all_of_a_ticks_impacts_count_before_any_blast():
    world = car_world({"health": 25, "explosionRadius": 12, "explosionDamage": 1000})
    cars = [world.spawn("car", at=(x, 0, 0), velocity=(0, 0, 30)) for x in (0, 5)]
    world.spawn("wall", at=(0, 0, 6), size=(30, 3, 1))
    wrecks = heard(world, "vehicle.destroyed")
    run(world, 0.5)
    assert [(one.entity, one.reason) for one in wrecks] == [(car, "crash") for car in cars]


def test_a_tap_that_cancels_damage_stops_every_source():
    world, health, bomb = row(3)
    car = world.spawn("car", velocity=(0, 0, 20), components={"damage_model": {"health": 20}})
    world.spawn("wall", at=(0, 0, 5))
    kinds, hits, before = set(), heard(world, "vehicle.damaged"), health.model(car).zones
    world.hook("vehicle.damage", lambda hit: kinds.add(hit.kind))
    world.tap({"hook": "vehicle.damage", "cancel": True})
    health.wreck(bomb)
    world.emit("combat.hit", target=car, damage=50)
    health.damage(car, 50, kind="ring")
    run(world, 1)
    assert kinds == {"crash", "bullet", "fire", "blast", "ring"}
    assert (hits, health.health(car), health.model(car).zones, health.dents(car)) == ([], 20, before, [])


def test_blame_passes_through_fire_and_blast():
    world, _, a, b = row(-9, 0)
    c = world.spawn("car", at=(2.5, 0, 0), components={"damage_model": {"health": 30}})
    wrecks = heard(world, "vehicle.destroyed")
    world.emit("vehicle.collided", entity=b, other=a, speed=95)
    run(world, 1.1)
    assert [(one.entity, one.source, one.instigator, one.reason) for one in wrecks] == [
        (b, a, a, "fire"),
        (c, b, a, "blast"),
    ]


def test_hooks_are_asked_in_the_order_crash_damage_destroy_wreck():
    world, _, car = row(0)
    asked = []
    for hook in ("explode", "wreck", "destroy", "damage", "crash"):
        world.hook(f"vehicle.{hook}", asked.append)
    world.emit("vehicle.collided", entity=car, speed=150)
    assert [hook.topic[8:] for hook in asked] == ["crash", "damage", "destroy", "wreck", "explode"]
    assert asked[2] == {"vehicle": car, "amount": 150, "zone": "front", "health": 100, "source": None}


def test_an_amount_of_zero_is_no_hit():
    world, health, car = row(0)
    hits = heard(world, "vehicle.damaged")
    world.tap({"hook": "vehicle.damage", "set": {"amount": 0}})
    assert (health.damage(car, 50), hits) == (0, [])


@pytest.mark.parametrize("first_hit", [500, 97.5])
def test_a_car_whose_destruction_is_cancelled_stays_at_one_point(first_hit):
    world, health, car = row(0)
    world.tap({"hook": "vehicle.destroy", "cancel": True})
    health.damage(car, first_hit)
    run(world, 1.5)
    assert (health.health(car), health.destroyed(car)) == (1, False)


def test_repair_puts_out_the_fire_and_brings_a_wreck_back():
    world, health, car = row(0, explode=False)
    repairs = heard(world, "vehicle.repaired")
    health.damage(car, 80, zone="left")
    assert health.repair(car, 40) == 40
    assert health.model(car) == {"zones": {"left": 40}, "stage": "intact", "burn": 0}
    health.wreck(car)
    health.repair(car)
    assert repairs == [{"entity": car, "health": 60}, {"entity": car, "health": 100}]
    assert (health.model(car).zones, health.dents(car), health.destroyed(car)) == ({}, [], False)
    world.service(Drive).drive(car, throttle=1)
    run(world, 0.5)
    assert speed(world, car) > 2


@pytest.mark.parametrize(("tap", "after"), [({"mul": {"restored": 0.5}}, 80), ({"cancel": True}, 60)])
def test_a_tap_changes_a_repair(tap, after):
    world, health, car = row(0)
    health.damage(car, 40)
    world.tap({"hook": "vehicle.repair", "match": {"health": 60, "destroyed": False}, **tap})
    health.repair(car)
    assert health.health(car) == after


@pytest.mark.parametrize(
    ("start", "stage"), [(50, "smoking"), (10, "burning"), (0, "wrecked"), (300, "intact")]
)
def test_the_component_sets_starting_health_and_stage(start, stage):
    world, health, bystander = row(3)
    car = world.spawn("car", components={"damage_model": {"health": start}})
    assert (health.health(car), health.stage(car), health.health(bystander)) == (start, stage, 100)


def test_installing_configuring_and_removing_keep_the_share_of_health():
    world = car_world(damage=False)
    car, health = world.spawn("car"), world.service(Health)
    health.damage(car, 80)
    world.install("vehicle.damage", {"health": 150, "collisionScale": 0.5})
    assert (health.health(car), health.max_health(), health.stage(car)) == (30, 150, "burning")
    world.emit("vehicle.collided", entity=car, speed=30)
    world.configure("vehicle.damage", {"health": 300})
    assert health.health(car) == 30
    world.remove("vehicle.damage")
    run(world, 0.5)
    world.emit("vehicle.collided", entity=car, speed=4)
    assert (health.health(car), health.max_health(), health.stage(car)) == (6, 100, "intact")


def test_dents_are_bounded_saved_and_can_be_turned_off():
    world, health, car = row(0, health=1000)
    for step in range(40):
        health.damage(car, 10, point=(0.9 * (-1) ** step, 0.3 + step % 3 * 0.5, step / 10 - 2))
    dents = health.dents(car)
    assert 1 < len(dents) <= 16
    assert all(0 < dent.depth <= 1 for dent in dents)
    assert world.clone().service(Health).dents(car) == dents
    world.configure("vehicle.damage", {"deformation": False})
    assert health.dents(car) == []


def test_reports_emitted_from_outside_change_no_state():
    world, _, car = row(0)
    before = world.digest()
    world.emit("vehicle.destroyed", entity=car)
    world.emit("vehicle.exploded", entity=car, radius=6)
    world.emit("vehicle.stage", entity=car, stage="burning")
    world.emit("vehicle.repaired", entity=car, health=5)
    world.emit("vehicle.spawned", entity=car, type="car", archetype="car")
    assert world.digest() == before


def test_a_listener_may_despawn_wrecks_in_the_middle_of_a_chain():
    world, health, *cars, survivor = row(0, 2.5, 7, health=20)
    world.on("vehicle.destroyed", lambda wreck: world.despawn(wreck.entity))
    health.wreck(cars[0])
    assert (world.entities(), health.stage(survivor)) == ([survivor], "burning")
    run(world, 5.1)
    assert world.entities() == []


def test_the_rules_run_on_a_scripted_physics_provider():
    script = """
import sys, crumple
class Scripted(crumple.PhysicsProvider):
    id = "scripted"
    def simulate(self):
        if self.ctx.tick == 3:
            self.contacts.record("e1", "e2", impulse=9, normal=(0, 0, -1), point=(0, 1, 2), closing_speed=30)
world = crumple.World({Scripted: {}, "vehicle.driveable": {}, "vehicle.damage": {"collisionScale": 2}})
world.spawn("car"), world.spawn("car", at=(0, 0, 4.2))
world.on("vehicle.damaged", lambda hit: print(hit.entity, hit.zone, hit.amount, hit.health))
world.step(10)
print("rapier3d" in sys.modules)
"""
    output = subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.PIPE, text=True)
    assert output.stdout.splitlines() == ["e1 front 60.0 40.0", "e2 rear 60.0 40.0", "False"]
