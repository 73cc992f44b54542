"""Conformance tests for vehicle types. Subclass them in your own tests, for any test runner:

class TestHovercraft(crumple.testing.VehicleLifecycle):
    kind = "hovercraft"
    kits = {"mygame.hovercraft": {}}
"""

import json
import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from crumple.core.errors import CrumpleError
from crumple.kits.vehicle.components import Parts
from crumple.kits.vehicle.core import Capabilities, Claims, Drive, Health, Seats
from crumple.kits.vehicle.enter_exit import Enter
from crumple.kits.vehicle.recovery import Recovery
from crumple.kits.vehicle.tasks import Tasks
from crumple.kits.world.streaming import Streaming
from crumple.physics import Bodies
from crumple.world import World

__all__ = ["VehicleLifecycle"]

_SHARED_KITS = (
    "vehicle.damage",
    "vehicle.components",
    "vehicle.tasks",
    "vehicle.recovery",
    "world.streaming",
)
_FAR_AWAY = (1e6, 1e6)


class VehicleLifecycle:
    kind: ClassVar[str]
    kits: ClassVar[Mapping[Any, Mapping[str, Any]]]
    """The type's kit, and whatever it needs around it, such as water."""
    collections: ClassVar[Mapping[str, list[Any]]] = {}
    options: ClassVar[Mapping[str, Any]] = {}
    """For `spawn`. They should leave it moving, on its ground, water or air."""
    destination: ClassVar[tuple[float, ...]] = (0.0, 200.0)
    """A place that it can reach from there."""
    seconds: ClassVar[float] = 90.0
    """Enough to get there, and to finish its reaction to a driver failure."""
    parked: ClassVar[Mapping[str, Any]] = {}
    """For `spawn`. They should leave it at rest, where someone beside it can stand or swim."""

    def start(self, **world_options: Any) -> tuple[World, str]:
        kits: dict[Any, Any] = {kit: {} for kit in _SHARED_KITS} | dict(self.kits)
        world = World(kits, collections=self.collections, **world_options)
        vehicle = world.spawn(self.kind, **self.options)
        world.step()
        return world, vehicle

    def test_it_is_a_vehicle_with_health_parts_and_an_explanation(self) -> None:
        world, vehicle = self.start()
        assert vehicle in world.service(Drive).vehicles()
        assert world.service(Health).health(vehicle) == world.service(Health).max_health(vehicle) > 0
        assert world.service(Parts).parts(vehicle), "the type contributes no Anatomy"
        assert world.service(Capabilities).of(vehicle).propel == 1.0
        assert json.loads(json.dumps(world.explain(vehicle)))["diagnosis"]["physicsReady"]

    def test_its_pilot_reaches_a_destination(self) -> None:
        world, vehicle = self.start()
        completed = _record_events(world, "task.completed")
        world.service(Tasks).go_to(vehicle, self.destination)
        _run(world, self.seconds, until=completed)
        assert completed, str(world.explain(vehicle))
        assert not world.service(Health).destroyed(vehicle)

    def test_a_hit_is_observable_and_keeps_the_goal(self) -> None:
        world, vehicle = self.start()
        changes, version = (
            _record_events(world, "vehicle.changed"),
            world.service(Tasks).go_to(vehicle, self.destination),
        )
        world.service(Health).damage(vehicle, 5.0, zone="front")
        goal = world.service(Tasks).goal(vehicle)
        assert len(changes) == 1
        assert changes[0].parts
        assert goal is not None
        assert (goal.version, goal.status) == (version, "active")

    def test_every_fault_of_every_part_can_be_had_survived_and_repaired(self) -> None:
        world, vehicle = self.start()
        parts, capabilities, mark = world.service(Parts), world.service(Capabilities), world.snapshot()
        costs_something = False
        for part in parts.parts(vehicle):
            for state in part.states:
                world.restore(mark)
                assert parts.inject(vehicle, part.name, state), f"{part.name} cannot be {state}"
                costs_something |= bool(capabilities.of(vehicle).reasons)
                world.step(3)
                assert np.isfinite(world.motion(vehicle).position).all(), f"{part.name} {state}"
                world.service(Health).repair(vehicle)
                able = capabilities.of(vehicle)
                assert parts.faults(vehicle) == {}
                assert (able.propel, able.steer, able.brake, able.lane, able.hazards) == (1, 1, 1, 1, [])
        assert costs_something, "no fault changes what it can do"

    def test_it_is_wrecked_once_and_then_refuses_commands(self) -> None:
        world, vehicle = self.start()
        wrecks, blasts = _record_events(world, "vehicle.destroyed"), _record_events(world, "vehicle.exploded")
        for _ in range(2):
            world.service(Health).damage(vehicle, 1e6)
        world.service(Drive).drive(vehicle, throttle=1.0)
        world.step(5)
        assert [event.entity for event in wrecks].count(vehicle) == 1
        assert [event.entity for event in blasts].count(vehicle) == 1
        assert world.service(Claims).answer(vehicle) == {"outcome": "rejected", "reason": "wrecked"}

    def test_a_failed_driver_sets_off_a_reaction_that_ends_and_never_stops_it_dead(self) -> None:
        world, vehicle = self.start()
        world.service(Tasks).go_to(vehicle, self.destination)
        _run(world, 2.0)
        ended, before = _record_events(world, "vehicle.reaction.ended"), world.motion(vehicle).velocity
        world.service(Recovery).fail_driver(vehicle)
        assert "driver_failure" in world.service(Recovery).reactions(vehicle)
        world.step(2)
        assert world.service(Drive).source(vehicle) == "post_failure"
        assert np.linalg.norm(world.motion(vehicle).velocity - before) < 1.0
        for _ in range(math.ceil(self.seconds)):
            if "driver_failure" in world.service(Recovery).reactions(vehicle):
                _run(world, 1.0)
        assert "driver_failure" in [event.reaction for event in ended]

    def test_a_new_source_ends_the_failure_and_the_old_one_stays_stale(self) -> None:
        world, vehicle = self.start()
        claims, drive = world.service(Claims), world.service(Drive)
        old = claims.claim(vehicle, "script")
        world.service(Recovery).fail_driver(vehicle)
        world.step(2)
        drive.set_driver(vehicle, world.spawn("player"))
        world.step(2)
        assert not drive.drive(vehicle, throttle=1.0, ticket=old)
        assert drive.source(vehicle) == "player"
        assert "driver_failure" not in world.service(Recovery).reactions(vehicle)

    def test_waiting_for_physics_is_not_damage_and_keeps_goal_and_motion(self) -> None:
        world, vehicle = self.start()
        streaming, hurt = world.service(Streaming), _record_events(world, "vehicle.damaged")
        streaming.set_point("watcher", vehicle)
        world.service(Tasks).go_to(vehicle, self.destination)
        _run(world, 1.0)
        cells = list(streaming.cells())
        for cell in cells:
            streaming.set_ready(cell, False)
        before = world.motion(vehicle)
        _run(world, 2.0)
        assert streaming.presence(vehicle) == "waiting"
        assert world.motion(vehicle) == before
        assert world.service(Claims).answer(vehicle) == {"outcome": "delayed", "reason": "waiting"}
        for cell in cells:
            streaming.set_ready(cell)
        _run(world, 1.0)
        goal = world.service(Tasks).goal(vehicle)
        assert goal is not None
        assert (streaming.presence(vehicle), goal.status, hurt) == ("near", "active", [])
        assert world.motion(vehicle) != before

    def test_at_a_distance_it_travels_and_comes_back_the_same_vehicle(self) -> None:
        world, vehicle = self.start()
        streaming, parts = world.service(Streaming), world.service(Parts)
        world.service(Health).damage(vehicle, 10.0, zone="left")
        world.service(Tasks).go_to(vehicle, self.destination)
        known = world.service(Health).health(vehicle), parts.faults(vehicle)
        start = world.motion(vehicle).position
        streaming.set_point("watcher", _FAR_AWAY)
        _run(world, 3.0)
        assert streaming.presence(vehicle) == "distant"
        assert np.linalg.norm(world.motion(vehicle).position - start) > 1.0
        streaming.set_point("watcher", vehicle)
        _run(world, 1.0)
        summary = streaming.summary(vehicle)
        assert (summary.presence, (summary.health, summary.failed_parts)) == ("near", known)

    def test_a_world_without_authority_commits_no_damage(self) -> None:
        world, vehicle = self.start(authority=False)
        assert world.service(Health).damage(vehicle, 10.0, zone="front") == 0.0
        assert world.service(Health).last_refusal(vehicle) == "non-authoritative"

    def test_restoring_in_the_middle_of_trouble_is_exact(self) -> None:
        world, vehicle = self.start()
        world.service(Tasks).go_to(vehicle, self.destination)
        _run(world, 1.0)
        world.service(Health).damage(vehicle, 30.0, zone="rear")
        world.service(Recovery).fail_driver(vehicle)
        world.step(5)
        mark, twin = world.snapshot(), world.clone()
        _run(world, 3.0)
        digest = world.digest()
        world.restore(mark)
        for again in (world, twin):
            _run(again, 3.0)
            assert again.digest() == digest

    def test_someone_gets_in_and_out_and_a_wreck_throws_them_clear(self) -> None:
        kits: dict[Any, Any] = {"vehicle.doors": {}, "vehicle.enter_exit": {}, **self.kits}
        world = World(kits, collections=self.collections)
        vehicle, enter = world.spawn(self.kind, **self.parked), world.service(Enter)
        _run(world, 3.0)
        at, width = world.motion(vehicle), world.service(Bodies).size(vehicle)[0]
        left = np.array([math.cos(at.yaw), 0.0, -math.sin(at.yaw)])
        player = world.spawn("player", at=(at.position + left * (width / 2 + 1.0)).tolist())
        _run(world, 1.0)
        entries, exits = _record_events(world, "vehicle.entered"), _record_events(world, "vehicle.exited")
        assert enter.enter(vehicle)
        _run(world, 20.0, until=entries)
        assert world.service(Seats).occupants(vehicle) == [player]
        assert world.var("camera.target") == vehicle
        mark = world.snapshot()
        assert enter.exit()
        _run(world, 20.0, until=exits)
        assert vehicle not in world.overlap(world.motion(player).position + np.array([0.0, 1.0, 0.0]), 0.25)
        world.restore(mark)
        world.service(Health).damage(vehicle, 1e6)
        assert [event.reason for event in exits] == ["exit", "wrecked"]
        assert (enter.current(), world.var("camera.target")) == (None, player)

    def test_despawning_it_ends_everything_and_leaves_no_reference(self) -> None:
        world, vehicle = self.start()
        failures = _record_events(world, "recovery.failed")
        world.service(Tasks).go_to(vehicle, self.destination)
        world.service(Health).damage(vehicle, 30.0, zone="rear")
        world.service(Recovery).request(vehicle)
        world.despawn(vehicle)
        world.step(3)
        assert [failure.cause for failure in failures if failure.entity == vehicle][-1:] == ["entity_left"]
        for owner, images in world.snapshot().state.items():
            assert not any(f'"{vehicle}"' in image for image in images.values() if isinstance(image, str)), (
                owner
            )
        try:
            world.service(Drive).drive(vehicle, throttle=1.0)
        except CrumpleError:
            return
        raise AssertionError("a removed vehicle took a command")


def _record_events(world: World, topic: str) -> list[Any]:
    events: list[Any] = []
    world.on(topic, events.append)
    return events


def _run(world: World, seconds: float, until: list[Any] | None = None) -> None:
    for _ in range(round(seconds * world.hz)):
        if not until:
            world.step()
