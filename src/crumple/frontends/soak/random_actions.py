"""Random actions for the soak test. Each is a public call that a player or a script could make."""

import math
from collections.abc import Callable
from random import Random

from crumple.core.kit import Service
from crumple.kits.play.actions import Actions
from crumple.kits.ship.internals import MAX_POWER, SYSTEMS, Internals
from crumple.kits.vehicle.components import Parts
from crumple.kits.vehicle.core import SIDES, Drive, Health
from crumple.kits.vehicle.doors import Doors
from crumple.kits.vehicle.enter_exit import Enter
from crumple.kits.vehicle.recovery import Recovery
from crumple.kits.vehicle.tasks import Tasks
from crumple.kits.vehicle.upgrades import Upgrades
from crumple.kits.world.streaming import Streaming
from crumple.physics import Bodies
from crumple.world import World

_POINT = "soak"
_NEARBY_M, _FAR_M, _SHOVE_MPS = 60.0, 800.0, 12.0


class RandomActions:
    """Each action is a method that takes a vehicle. Its name is its key in `SoakResult.counts`."""

    def __init__(self, world: World, random: Random) -> None:
        self._world, self._random = world, random
        acts: list[tuple[Callable[[str], object], int, type[Service]]] = [
            (self.press, 12, Actions),
            (self.drive, 4, Drive),
            (self.release, 8, Drive),
            (self.shove, 1, Bodies),
            (self.hit, 2, Health),
            (self.repair, 6, Health),
            (self.break_part, 3, Parts),
            (self.send, 2, Tasks),
            (self.fail_driver, 1, Recovery),
            (self.ask_recovery, 1, Recovery),
            (self.look_elsewhere, 1, Streaming),
            (self.hold_cell, 1, Streaming),
            (self.get_in_or_out, 1, Enter),
            (self.swing_door, 1, Doors),
            (self.refit, 1, Upgrades),
            (self.meddle_below_decks, 3, Internals),
        ]
        self._actions = [
            act for act, weight, needs in acts if world.has_service(needs) for _ in range(weight)
        ]

    def pick(self) -> tuple[Callable[[str], object], str] | None:
        vehicles = self._world.service(Drive).vehicles()
        return (self._random.choice(self._actions), self._random.choice(vehicles)) if vehicles else None

    def press(self, _: str) -> None:
        actions, random = self._world.service(Actions), self._random
        if actions.players():
            action = random.choice(actions.actions())
            values = {
                "axis": random.uniform(-1, 1),
                "trigger": random.random(),
                "button": random.random() < 0.3,
            }
            actions.set(action.name, values[action.kind], random.choice(actions.players()))

    def drive(self, vehicle: str) -> None:
        throttle, steer, pitch, roll = (self._random.uniform(-1, 1) for _ in range(4))
        handbrake, boost = (self._random.random() < 0.2 for _ in range(2))
        self._world.service(Drive).drive(
            vehicle, throttle, steer, 0, handbrake, boost, pitch=pitch, roll=roll
        )

    def release(self, vehicle: str) -> None:
        self._world.service(Drive).release(vehicle)

    def shove(self, vehicle: str) -> None:
        max_impulse = _SHOVE_MPS * self._world.service(Bodies).table[vehicle].mass
        impulse = [self._random.uniform(-0.5, 0.5) * max_impulse for _ in range(3)]
        self._world.apply_impulse(vehicle, impulse, self._near(vehicle, 1.0))

    def hit(self, vehicle: str) -> None:
        health = self._world.service(Health)
        amount = health.max_health(vehicle) * self._random.random() ** 4
        health.damage(vehicle, amount, zone=self._random.choice(list(SIDES)))

    def repair(self, vehicle: str) -> None:
        health = self._world.service(Health)
        (health.renew if health.destroyed(vehicle) else health.repair)(vehicle)

    def break_part(self, vehicle: str) -> None:
        parts = self._world.service(Parts)
        if found := parts.parts(vehicle):
            part = self._random.choice(found)
            parts.inject(vehicle, part.name, self._random.choice(part.states))

    def send(self, vehicle: str) -> None:
        x, _, z = self._near(vehicle, _NEARBY_M)
        self._world.service(Tasks).go_to(vehicle, (x, z))

    def fail_driver(self, vehicle: str) -> None:
        self._world.service(Recovery).fail_driver(
            vehicle, self._random.choice(("hold", "brake", "swerve", "exit"))
        )

    def ask_recovery(self, vehicle: str) -> None:
        self._world.service(Recovery).request(vehicle, fallbacks=self._random.choice(("park", "evacuate")))

    def look_elsewhere(self, vehicle: str) -> None:
        x, _, z = self._near(vehicle, self._random.choice((0.0, 0.0, 0.0, _FAR_M)))
        self._world.service(Streaming).set_point(_POINT, (x, z))

    def hold_cell(self, vehicle: str) -> None:
        """Delay the loading of the vehicle's cell, or else release every delayed cell."""
        streaming, (x, _, z) = self._world.service(Streaming), self._near(vehicle, 0.0)
        cells, own = streaming.cells(), streaming.cell_of(x, z)
        if own in cells and self._random.random() < 0.2:
            streaming.set_ready(own, False)
            return
        for cell in cells:
            streaming.set_ready(cell)

    def get_in_or_out(self, vehicle: str) -> None:
        enter = self._world.service(Enter)
        for player in self._world.service(Actions).players():
            if enter.current(player):
                enter.exit(player)
            else:
                enter.enter(vehicle, player, instant=self._random.random() < 0.7)

    def swing_door(self, vehicle: str) -> None:
        doors = self._world.service(Doors)
        if found := doors.doors(vehicle):
            doors.set(vehicle, self._random.choice(found), self._random.random() < 0.5)

    def refit(self, vehicle: str) -> None:
        upgrades = self._world.service(Upgrades)
        if modules := upgrades.modules():
            self._random.choice((upgrades.fit, upgrades.unfit))(vehicle, self._random.choice(modules).id)

    def meddle_below_decks(self, ship: str) -> None:
        internals = self._world.service(Internals)
        if ship in internals.ships():
            internals.set_power(ship, self._random.choice(SYSTEMS), self._random.uniform(0, MAX_POWER))
            internals.damage_node(self._random.choice(internals.nodes(ship)))

    def _near(self, vehicle: str, distance_m: float) -> tuple[float, float, float]:
        (x, y, z), heading = self._world.service(Bodies).position(vehicle), self._random.uniform(0, math.tau)
        return x + distance_m * math.sin(heading), y, z + distance_m * math.cos(heading)
