"""Whatever happens to cars, in whatever order, their lifecycles stay whole."""

import contextlib
import json
import re
import tempfile
import zlib
from pathlib import Path

from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from incidents import Scene

from crumple.core.errors import Refused

PICKS = st.integers(0, 5)
LIMITS = {"failureSeconds": 1, "airborneSeconds": 1, "overturnedSeconds": 0.5, "attempts": 1}


class Incidents(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.s = Scene(20, recovery=LIMITS)
        world = self.world = self.s.world
        for x in (6, 12):
            world.spawn("car", at=(x, 0, 0), velocity=(0, 0, 20))
        self.wrecks, self.running, self.gone = set(), set(), set()
        world.on("vehicle.destroyed", lambda e: self.enter(self.wrecks, e.entity))
        world.on("vehicle.repaired", lambda e: self.wrecks.discard(e.entity))
        world.on("vehicle.reaction.started", lambda e: self.enter(self.running, (e.entity, e.reaction)))
        world.on("vehicle.reaction.ended", lambda e: self.running.remove((e.entity, e.reaction)))
        self.mark()

    def enter(self, group, member):
        assert member not in group
        group.add(member)

    def car(self, pick):
        cars = self.s.drive.vehicles()
        return cars[pick % len(cars)]

    @rule(car=PICKS, by=PICKS, amount=st.sampled_from([10, 45, 500]))
    def hit(self, car, by, amount):
        self.world.emit("combat.hit", target=self.car(car), source=self.car(by), damage=amount)

    @rule(car=PICKS, by=PICKS, part=st.sampled_from([0, 3, "engine", "fuel"]))
    def break_part(self, car, by, part):
        self.s.parts.inject(self.car(car), part, None, self.car(by))

    @rule(car=PICKS)
    def repair(self, car):
        self.s.health.repair(self.car(car))

    @rule(car=PICKS, to=st.sampled_from(["player", "npc", "nobody", "script", "failure"]), by=PICKS)
    def hand_over(self, car, to, by):
        with contextlib.suppress(Refused):
            if to == "script":
                self.s.drive.drive(self.car(car), throttle=1.0, ticket=self.s.control.claim(self.car(car)))
            elif to == "failure":
                self.s.recovery.fail_driver(self.car(car), "exit", self.car(by))
            else:
                self.s.drive.set_driver(self.car(car), None if to == "nobody" else self.world.spawn(to))

    @rule(car=PICKS, other=PICKS)
    def give_task(self, car, other):
        with contextlib.suppress(Refused):
            if self.car(car) == self.car(other):
                self.s.tasks.go_to(self.car(car), (0, 60))
            else:
                self.s.tasks.pursue(self.car(car), self.car(other))

    @rule(car=PICKS, driver=st.booleans())
    def despawn(self, car, driver):
        entity = (driver and self.s.drive.driver_of(self.car(car))) or self.car(car)
        self.world.despawn(entity)
        self.gone.add(entity)
        if len(self.s.drive.vehicles()) < 2:
            self.world.spawn("car", at=(-6 * len(self.gone), 0, 0), velocity=(0, 0, 20))

    @rule(ticks=st.sampled_from([1, 20]))
    def step(self, ticks):
        self.world.step(ticks)

    @rule()
    def mark(self):
        self.marked = (
            self.world.snapshot(),
            self.world.digest(),
            {*self.wrecks},
            {*self.running},
            {*self.gone},
        )

    @rule()
    def restore(self):
        futures = []
        for _ in range(2):
            snapshot, digest, *groups = self.marked
            self.world.restore(snapshot)
            self.wrecks, self.running, self.gone = map(set, groups)
            assert self.world.digest() == digest
            self.world.step(10)
            futures.append(self.world.digest())
        assert futures[0] == futures[1]

    @invariant()
    def events_agree_with_state(self):
        cars = self.s.drive.vehicles()
        assert self.wrecks - self.gone == {car for car in cars if self.s.health.destroyed(car)}
        assert self.running == {(car, name) for car in cars for name in self.s.recovery.reactions(car)}
        for car in self.wrecks - self.gone:
            goal = self.s.tasks.goal(car)
            assert goal is None or goal.status != "active"

    @invariant()
    def nothing_names_a_removed_entity(self):
        if self.gone:
            with tempfile.TemporaryDirectory() as folder:
                self.world.save(Path(folder, "world"))
                body = json.loads(zlib.decompress(Path(folder, "world").read_bytes().split(b"\n", 1)[1]))
            for name, state in body["state"].items():
                assert not self.gone & set(re.findall(r'"(e\d+)"', json.dumps(state))), (name, state)
            assert not self.gone & {self.s.drive.driver_of(car) for car in self.s.drive.vehicles()}

    def teardown(self):
        ended, running = set(), set(self.running)
        self.world.on("vehicle.reaction.ended", lambda e: ended.add((e.entity, e.reaction)))
        self.world.step(65)
        assert running <= ended


TestIncidents = Incidents.TestCase
TestIncidents.settings = settings(
    max_examples=15, stateful_step_count=25, derandomize=True, deadline=None, database=None
)
