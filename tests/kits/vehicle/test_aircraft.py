import math

import numpy as np
import pytest

import crumple

KINDS = ["plane", "helicopter", "airship"]
RATES = [30, 60, 120]
SHARED = ["vehicle.damage", "vehicle.components", "vehicle.tasks", "vehicle.recovery"]


class Sortie:
    """One aircraft in a world of its own."""

    def __init__(self, kind, height=0.0, speed=None, hz=30, settings=None, kits=None, **options):
        kits = {kit: {} for kit in SHARED} | {"vehicle.aircraft": settings or {}} | (kits or {})
        self.world = crumple.World(kits, hz=hz)
        speed = (40 if kind == "plane" and height else 0) if speed is None else speed
        self.craft = self.world.spawn(kind, at=(0, height, 0), velocity=(0, 0, speed), **options)
        self.tasks, self.health = self.world.service("vehicle.tasks"), self.world.service("vehicle.damage")

    def hold(self, **command):
        self.world.service("vehicle.drive").drive(self.craft, **command)

    def fail(self, part, state=None):
        assert self.world.service("vehicle.components").inject(self.craft, part, state)

    def run(self, seconds, until=lambda: False):
        for _ in range(round(seconds * 10)):
            self.world.step(self.world.hz // 10)
            if until():
                return True
        return False

    def finish(self, seconds):
        self.run(seconds, lambda: self.tasks.goal(self.craft).status != "active")
        return self.tasks.goal(self.craft).status

    def heard(self, topic):
        events = []
        self.world.on(topic, events.append)
        return events

    def is_down(self):
        return self.flight.on_ground and np.linalg.norm(self.motion.velocity) < 0.2

    @property
    def flight(self):
        return self.world.service("vehicle.aircraft").flight(self.craft)

    @property
    def motion(self):
        return self.world.motion(self.craft)

    @property
    def unhurt(self):
        return self.health.health(self.craft) == self.health.max_health(self.craft)

    @property
    def wrecked(self):
        return self.health.destroyed(self.craft)

    @property
    def reason(self):
        return self.world.service("vehicle.control").answer(self.craft)["reason"]


@pytest.mark.parametrize("hz", RATES)
def test_a_plane_glides_like_a_cessna(hz):
    plane = Sortie("plane", 500, 33, hz)
    plane.fail("engine")
    plane.run(15)
    start = plane.motion.position
    plane.run(15)
    _, drop, far = plane.motion.position - start
    assert far / -drop == pytest.approx(9.3, rel=0.05)
    assert plane.flight.airspeed == pytest.approx(33, rel=0.05)


def test_a_plane_held_level_without_power_warns_then_stalls_near_27_mps_and_recovers():
    plane = Sortie("plane", 500, 38, assist=False)
    stick, warned = 0.0, False
    while not plane.flight.stalled and plane.world.time < 30:
        warned = plane.flight.stall_warning
        stick = min(1.0, stick - 0.002 * plane.flight.climb)
        plane.hold(pitch=float(np.clip(stick - 0.1 * plane.flight.climb, -1, 1)))
        plane.world.step()
    assert warned
    assert plane.flight.airspeed == pytest.approx(27, rel=0.05)
    assert plane.reason == "stall"
    plane.run(2)
    assert plane.flight.climb < -3
    plane.world.service("vehicle.aircraft").set_assist(plane.craft, True)
    plane.hold(pitch=0.0, throttle=1.0)
    plane.run(15)
    assert not plane.flight.stall_warning
    assert abs(plane.flight.climb) < 0.5


def test_the_assist_does_not_let_a_plane_stall():
    plane = Sortie("plane", 300)
    plane.hold(throttle=-1.0, pitch=1.0, steer=1.0)
    assert not plane.run(30, lambda: plane.flight.stalled)


@pytest.mark.parametrize("hz", RATES)
def test_keys_alone_fly_a_plane_round_a_circuit(hz):
    plane = Sortie("plane", hz=hz)
    plane.hold(throttle=1.0)
    assert plane.run(20, lambda: plane.flight.altitude > 2)
    assert 100 < plane.motion.position[2] < 350
    plane.hold(pitch=1.0)
    assert plane.run(20, lambda: plane.flight.altitude > 50)
    plane.hold(throttle=0.0, pitch=0.0, steer=1.0)
    assert plane.run(25, lambda: plane.motion.yaw > 0.5)
    assert plane.motion.position[0] < -100
    assert plane.flight.altitude == pytest.approx(55, abs=12)
    plane.hold(throttle=-1.0, pitch=-1.0, steer=0.0)
    assert plane.run(40, lambda: plane.flight.on_ground)
    plane.hold(throttle=0.0, pitch=0.0, brake=1.0)
    assert plane.run(15, plane.is_down)
    assert plane.unhurt


@pytest.mark.parametrize("part", ["engine", "propeller"])
def test_a_plane_without_power_makes_a_forced_landing(part):
    plane = Sortie("plane", 80)
    plane.tasks.go_to(plane.craft, (0, 5000))
    plane.fail(part)
    assert plane.finish(90) == "failed"
    assert plane.tasks.goal(plane.craft).reason == "no_power"
    assert plane.unhurt
    assert plane.motion.position[2] > 700


@pytest.mark.parametrize(
    ("kind", "part"), [("plane", "wing_l"), ("plane", "tail"), ("helicopter", "rotor_main")]
)
def test_it_crashes_without(kind, part):
    sortie = Sortie(kind, 200)
    sortie.hold(throttle=0.5)
    sortie.fail(part)
    assert sortie.run(40, lambda: sortie.wrecked)


def test_a_plane_flies_on_with_a_damaged_wing():
    plane = Sortie("plane", 100)
    plane.fail("wing_r", "damaged")
    plane.run(20)
    assert abs(plane.motion.yaw) < 0.5
    assert plane.flight.altitude == pytest.approx(100, abs=10)
    assert plane.world.service("vehicle.capability").of(plane.craft).reasons["steer"] == ["wing_r damaged"]


@pytest.mark.parametrize("kind", ["plane", "helicopter"])
def test_a_failed_pilot_in_the_air_ends_in_a_crash(kind):
    sortie = Sortie(kind, 150)
    crashes = sortie.heard("vehicle.collided")
    sortie.world.service("vehicle.recovery").fail_driver(sortie.craft)
    assert sortie.run(60, lambda: crashes)
    assert not sortie.unhurt


def test_a_failed_pilot_on_the_runway_stops_and_gets_out():
    plane = Sortie("plane", speed=20)
    drive, ended = plane.world.service("vehicle.drive"), plane.heard("vehicle.reaction.ended")
    drive.set_driver(plane.craft, plane.world.spawn("player"))
    plane.world.service("vehicle.recovery").fail_driver(plane.craft)
    assert plane.run(15, lambda: ended)
    assert (ended[0].reason, drive.driver_of(plane.craft), plane.unhurt) == ("exited", None, True)


@pytest.mark.parametrize("hz", RATES)
def test_a_helicopter_lifts_off_and_hovers_hands_off_in_a_wind(hz):
    helicopter = Sortie("helicopter", hz=hz, settings={"wind": [8, 0, 3]})
    helicopter.hold(pitch=1.0, throttle=1.0)
    assert helicopter.run(15, lambda: helicopter.flight.altitude > 20)
    helicopter.hold(pitch=0.0, throttle=0.0)
    helicopter.run(12)
    start = helicopter.motion.position
    helicopter.run(10)
    assert np.linalg.norm(helicopter.motion.position - start) < 0.5
    assert helicopter.flight.rotor_speed == pytest.approx(1.0, abs=0.01)
    assert helicopter.unhurt


@pytest.mark.parametrize(("height", "speed"), [(200, 0), (200, 35), (40, 20), (10, 0)])
def test_a_helicopter_autorotates_to_a_safe_landing(height, speed):
    helicopter = Sortie("helicopter", height, speed)
    helicopter.hold(throttle=speed / 40)
    helicopter.fail("engine")
    assert helicopter.run(60, helicopter.is_down)
    assert helicopter.unhurt


def test_a_helicopter_that_brakes_into_a_landing_keeps_its_tail_off_the_ground():
    helicopter = Sortie("helicopter", 15, 38)
    helicopter.hold(throttle=-1.0, pitch=-1.0)
    assert helicopter.run(30, helicopter.is_down)
    assert helicopter.unhurt


def test_holding_the_collective_up_without_an_engine_stops_the_rotor():
    helicopter = Sortie("helicopter", 400, assist=False)
    helicopter.hold(throttle=1.0)
    helicopter.fail("engine")
    assert helicopter.run(15, lambda: helicopter.flight.stall_warning)
    assert helicopter.run(40, lambda: not helicopter.unhurt)


def test_a_helicopter_spins_without_its_tail_rotor_and_its_pilot_puts_it_down():
    helicopter = Sortie("helicopter", 60)
    ended = helicopter.heard("vehicle.reaction.ended")
    helicopter.fail("rotor_tail")
    assert helicopter.run(8, lambda: abs(helicopter.motion.angular_velocity[1]) > 1.0)
    assert helicopter.run(30, lambda: ended)
    assert (ended[0].reaction, ended[0].reason, helicopter.wrecked) == ("forced_landing", "landed", False)


@pytest.mark.parametrize("hz", RATES)
def test_an_airship_rises_and_turns_slowly(hz):
    airship = Sortie("airship", hz=hz)
    airship.hold(throttle=1.0, pitch=1.0)
    airship.run(15)
    assert airship.flight.altitude > 20
    airship.hold(pitch=0.0, steer=1.0)
    airship.run(10)
    assert -1.7 < airship.motion.yaw < -0.8
    assert airship.unhurt


def test_an_airship_floats_without_an_engine_and_sinks_with_a_leak():
    airship = Sortie("airship", 100)
    airship.hold(throttle=0.0)
    airship.fail("engine")
    airship.run(20)
    assert airship.flight.altitude == pytest.approx(100, abs=0.5)
    airship.fail("envelope", "leaking")
    assert airship.run(120, lambda: airship.flight.on_ground)
    assert airship.world.service("vehicle.capability").hazards(airship.craft) == ["gas_leak"]
    assert airship.flight.gas < 0.95


def test_an_airship_that_comes_to_rest_against_a_roof_has_landed():
    airship = Sortie("airship", 14, kits={"vehicle.damage": {"collisionScale": 0}})
    for z in (-9, 9):
        airship.world.spawn("wall", at=(0, 0, z), size=(40, 10, 4))
    ended = airship.heard("vehicle.reaction.ended")
    airship.fail("envelope", "torn")
    airship.run(50)
    assert airship.motion.position[1] > 4
    assert "landed" in {one.reason for one in ended}
    assert not airship.world.service("vehicle.recovery").reactions(airship.craft)


def test_an_airship_drifts_with_the_wind_when_its_pilot_fails():
    airship = Sortie("airship", 80, settings={"wind": [5, 0, 0]})
    ended = airship.heard("vehicle.reaction.ended")
    airship.world.service("vehicle.recovery").fail_driver(airship.craft)
    assert airship.run(120, lambda: ended)
    assert ended[0].reason == "near_ground"
    assert airship.motion.position[0] > 100
    assert airship.run(40, airship.is_down)
    assert not airship.wrecked


def test_a_headwind_slows_a_plane_over_the_ground():
    plane = Sortie("plane", 100, 32, settings={"wind": [0, 0, -10]})
    plane.run(10)
    assert plane.flight.airspeed - plane.motion.velocity[2] == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("hz", RATES)
def test_a_parked_aircraft_sleeps_on_a_slope_in_a_wind_and_wakes(kind, hz):
    sortie = Sortie(kind, hz=hz, settings={"wind": [6, 0, 0]}, kits={"world.ground": {"slope": [0.02, 0.02]}})
    sortie.run(12)
    start = sortie.motion
    sortie.run(3)
    assert sortie.motion == start
    assert np.linalg.norm(start.position) < 0.5
    sortie.hold(throttle=1.0)
    sortie.run(10)
    assert np.linalg.norm(sortie.motion.position) > 5


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("place", "wind"), [((700, 600), [0, 0, 0]), ((-100, -600), [4, 0, 2]), ((30, 40), [0, 0, 0])]
)
def test_a_pilot_takes_a_parked_aircraft_to_a_place_and_parks_it(kind, place, wind):
    sortie = Sortie(kind, settings={"wind": wind})
    sortie.tasks.go_to(sortie.craft, place)
    assert sortie.finish(240) == "done"
    assert math.dist(sortie.motion.position[::2], place) < 4.5
    assert sortie.flight.on_ground
    assert sortie.unhurt


@pytest.mark.parametrize("kind", KINDS)
def test_a_pilot_flies_a_loop_and_climbs_over_a_tower(kind):
    sortie = Sortie(kind, 50)
    sortie.world.spawn("wall", at=(0, 0, 600), size=(40, 80, 40))
    passed = sortie.heard("task.waypoint")
    sortie.tasks.follow(sortie.craft, [(0, 50, 900), (500, 90, 900), (400, 50, 300)], speed=30, loop=True)
    assert sortie.run(240, lambda: len(passed) == 4)
    assert sortie.unhurt


def test_a_plane_that_is_too_high_goes_round():
    plane = Sortie("plane", 150)
    plane.tasks.go_to(plane.craft, (0, 200))
    assert plane.finish(240) == "done"
    assert plane.unhurt


def test_a_helicopter_climbs_to_a_point_overhead_and_lands_on_a_roof():
    helicopter = Sortie("helicopter")
    helicopter.world.spawn("wall", at=(100, 0, 0), size=(30, 45, 30))
    helicopter.tasks.go_to(helicopter.craft, (0, 25, 0))
    assert helicopter.finish(60) == "done"
    assert helicopter.flight.altitude == pytest.approx(25, abs=3)
    helicopter.tasks.go_to(helicopter.craft, (100, 0))
    assert helicopter.finish(90) == "done"
    assert helicopter.motion.position[1] == pytest.approx(45, abs=0.3)
    assert helicopter.unhurt


@pytest.mark.parametrize("kind", KINDS)
def test_a_distant_aircraft_takes_off_comes_back_flying_and_lands_unseen(kind):
    sortie = Sortie(kind, kits={"world.streaming": {}})
    streaming = sortie.world.service("world.streaming")
    streaming.set_point("watcher", (1e5, 1e5))
    sortie.tasks.go_to(sortie.craft, (0, 2000), speed=20)
    sortie.run(20)
    streaming.set_point("watcher", sortie.craft)
    sortie.run(3)
    assert (streaming.presence(sortie.craft), sortie.flight.stall_warning) == ("near", False)
    assert sortie.flight.altitude > 40
    streaming.set_point("watcher", (1e5, 1e5))
    assert sortie.finish(120) == "done"
    streaming.set_point("watcher", sortie.craft)
    sortie.run(3)
    assert sortie.is_down()
    assert sortie.unhurt


def test_the_players_variables_show_the_instruments_and_are_none_in_a_car():
    plane = Sortie("plane", 120)
    plane.world.service("vehicle.drive").set_driver(plane.craft, plane.world.spawn("player"))
    plane.world.step()
    assert plane.world.var("aircraft.airspeed") == pytest.approx(144, abs=1)
    assert plane.world.var("aircraft.altitude") == pytest.approx(120, abs=1)
    assert plane.world.var("aircraft.stallWarning") is False
    assert plane.world.var("aircraft.climb", entity=plane.world.spawn("car")) is None


def test_a_vehicle_is_still_a_car_where_there_are_aircraft():
    world = crumple.World(["vehicle.aircraft", "vehicle.driveable"])
    spawned = []
    world.on("vehicle.spawned", spawned.append)
    world.spawn("vehicle")
    assert spawned[0].type == "car"


def test_bad_input_names_its_cause():
    with pytest.raises(crumple.CrumpleError, match="wind"):
        crumple.World({"vehicle.aircraft": {"wind": [500, 0, 0]}})
    sortie = Sortie("plane")
    with pytest.raises(crumple.CrumpleError, match="cargo"):
        sortie.world.spawn("plane", cargo=-1)
    with pytest.raises(crumple.CrumpleError, match="aircraft"):
        sortie.world.service("vehicle.aircraft").flight(sortie.world.spawn("car"))


@pytest.mark.parametrize(
    ("kind", "part"), [("plane", "wing_l"), ("helicopter", "rotor_main"), ("airship", "envelope")]
)
def test_a_crashed_aircraft_that_is_put_back_and_renewed_flies_again(kind, part):
    sortie = Sortie(kind, 100)
    sortie.fail(part)
    assert sortie.run(40, lambda: not sortie.unhurt)
    sortie.world.service("vehicle.drive").teleport(sortie.craft, (0, 0), yaw=0.0)
    sortie.health.renew(sortie.craft)
    sortie.hold(throttle=1.0, pitch=1.0)
    assert sortie.run(25, lambda: sortie.flight.altitude > 20)
    assert sortie.unhurt
