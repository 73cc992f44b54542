"""Registration of `physics.host`."""

from collections.abc import Mapping
from typing import Any

from crumple.kits.vehicle.driveable import HostWheels
from crumple.kits.world.host.impacts import ImpactDetector
from crumple.kits.world.host.mirror import BodyMirror
from crumple.kits.world.host.service import Host
from crumple.physics import PhysicsProvider


class HostKit(PhysicsProvider):
    """A game engine moves the bodies, and is told of damage, capability and reactions."""

    id = "physics.host"

    def wire(self) -> None:
        super().wire()
        ctx = self.ctx
        self._mirror = BodyMirror(ctx, self.bodies)
        self._impacts = ImpactDetector(ctx, self.bodies, self.contacts, self._mirror)
        ctx.provide(Host(ctx, self.bodies, self._mirror, self._impacts))
        ctx.contribute(HostWheels, HostWheels(self._mirror.touching))

    def step(self) -> None:
        self.contacts.begin_tick()
        self._impacts.record()
        self._mirror.end_tick()

    def forget(self, entity: str) -> None:
        super().forget(entity)
        self._mirror.forget(entity)
        self._impacts.forget(entity)

    def explain(self, entity: str) -> Mapping[str, Any]:
        facts, table = dict(super().explain(entity)), self.bodies.table
        if entity in table and not table[entity].fixed and entity not in self._mirror.table:
            facts["notes"] = [*facts["notes"], "The engine has never reported its body, so nothing moves it."]
        return facts
