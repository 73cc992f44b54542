"""The kit `zone.shrink`: a ring that closes in, and what happens to vehicles outside it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from crumple.core import checks
from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.jit import kernel
from crumple.core.kit import Kit, Service
from crumple.core.record import Record
from crumple.core.schedule import Phase
from crumple.core.schema import Name, Settings, Spot
from crumple.core.tables import Ints, Rows
from crumple.kits.vehicle.core import Fleet, Health, Vehicle
from crumple.physics import Bodies, Body

__all__ = [
    "Expelled",
    "PauseCondition",
    "PhaseChanged",
    "Storm",
    "ZoneKit",
    "ZonePhase",
    "ZoneRing",
    "ZoneSettings",
]

_DAMAGE_INTERVAL_S = 0.2
Radius = Annotated[float, Field(ge=0, le=1e5)]
Rate = Annotated[float, Field(ge=0, le=1e4)]


class ZoneSettings(Settings):
    radius: Radius = Field(60.0, description="At the start, m")
    center: Spot = Field((0.0, 0.0), description="[x, z] at the start")
    outside: Literal["damage", "out", "none"] = Field(
        "damage", description="A vehicle outside is hurt, expelled or left alone"
    )
    damage: Rate = Field(2.0, description="Each second outside, until a phase gives its own")


class ZonePhase(Settings):
    """A document of `zone_phases`: the ring holds, and then shrinks at a steady rate."""

    id: Name
    radius: Radius = Field(description="At the end of the phase, m")
    wait: float = Field(0.0, ge=0, le=1e6, description="Seconds that it holds")
    shrink: float = Field(0.0, ge=0, le=1e6, description="Seconds that it takes to shrink")
    center: Spot | None = Field(None, description="[x, z] at the end of the phase. By default it stays")
    damage: Rate | None = Field(None, description="Each second outside, from the start of this phase on")


class Expelled(Event):
    """A vehicle left a ring whose `outside` is `out`."""

    topic = "zone.expelled"
    entity: Entity


class PhaseChanged(Event):
    """The ring began to wait or to shrink, or its last phase ended."""

    topic = "zone.phase"
    phase: str
    stage: str
    radius: float
    """Where it is heading."""
    seconds: float


class ZoneRing(Record):
    """The ring at one moment."""

    radius: float
    center: tuple[float, float]
    damage: float
    phase: str | None
    """None if there are no phases."""
    stage: str
    """waiting, shrinking, or still once no phase is left."""
    seconds: float
    """Until the stage ends."""
    next_radius: float
    next_center: tuple[float, float]


@dataclass(frozen=True)
class PauseCondition:
    """An extension point: while `active`, the ring's clock stands still and it harms nobody."""

    active: Callable[[], bool]


@dataclass
class StormState:
    ticks: int = 0
    announced: tuple[str | None, str] = (None, "still")
    expelled: dict[str, int] = field(default_factory=dict)
    """Each vehicle's body revision when it left: one teleported to another spot outside goes again."""


@kernel
def _find_outside(
    vehicles: Rows[Vehicle], bodies: Rows[Body], centre: tuple[float, float], radius: float, found: Ints
) -> int:
    count = 0
    for row in range(len(vehicles)):
        vehicle = vehicles[row]
        if vehicle.id != 0 and not vehicle.vitals.wrecked:
            body = bodies[vehicle.body]
            if (
                not body.frozen
                and math.hypot(body.position[0] - centre[0], body.position[2] - centre[1]) > radius
            ):
                found[count] = row
                count += 1
    return count


class Storm(Service):
    name = "zone.storm"

    def __init__(self, kit: "ZoneKit", state: StormState) -> None:
        super().__init__(kit.ctx)
        self._kit, self._state = kit, state

    def radius(self) -> float:
        return self.ring().radius

    def center(self) -> tuple[float, float]:
        """[x, z]."""
        return self.ring().center

    def clearance(self, x: float, z: float) -> float:
        """Metres from a spot to the ring. Negative outside."""
        ring = self.ring()
        return ring.radius - math.dist((checks.number(x, "x"), checks.number(z, "z")), ring.center)

    def ring(self) -> ZoneRing:
        ctx, settings, ticks = self._ctx, self._kit.settings, self._state.ticks
        radius, centre, damage = settings.radius, settings.center, settings.damage
        name, stage, left, share, end_radius, end_centre = None, "still", 0, 0.0, radius, centre
        for phase in ctx.documents("zone_phases", ZonePhase):
            name, end_radius, end_centre = phase.id, phase.radius, phase.center or centre
            damage = damage if phase.damage is None else phase.damage
            wait, shrink = ctx.ticks(phase.wait), ctx.ticks(phase.shrink)
            if ticks < wait:
                stage, left = "waiting", wait - ticks
                break
            if ticks < wait + shrink:
                stage, left, share = "shrinking", wait + shrink - ticks, (ticks - wait) / shrink
                break
            radius, centre, ticks = end_radius, end_centre, ticks - wait - shrink
        return ZoneRing(
            radius=_lerp(radius, end_radius, share),
            center=(_lerp(centre[0], end_centre[0], share), _lerp(centre[1], end_centre[1], share)),
            damage=damage,
            phase=name,
            stage=stage,
            seconds=left / ctx.hz,
            next_radius=end_radius,
            next_center=end_centre,
        )


class ZoneKit(Kit):
    """A ring that closes in phases, and hurts or expels the vehicles outside it."""

    id = "zone.shrink"
    provides = ("zone.storm",)
    requires = ("game.engine", "vehicle.core")
    events = (Expelled, PhaseChanged)
    collections = {"zone_phases": ZonePhase}
    settings: ZoneSettings

    def wire(self) -> None:
        ctx = self.ctx
        fleet, self._health = ctx.service(Fleet), ctx.service(Health)
        self._vehicles, self._bodies = fleet.table, ctx.service(Bodies).table
        self._state = ctx.state(StormState)
        self._pauses = ctx.contributions(PauseCondition)
        self._found = np.zeros(0, np.int64)
        storm = self._storm = ctx.provide(Storm(self, self._state))
        ctx.each_tick(Phase.RULES, self.close_in)
        ctx.variable("zone.radius", lambda _: storm.radius(), "The ring's radius, m")
        ctx.variable("zone.center", lambda _: list(storm.center()), "[x, z] of the ring's centre")
        ctx.variable("zone.stage", lambda _: storm.ring().stage, "waiting, shrinking or still")
        ctx.variable("zone.seconds", lambda _: storm.ring().seconds, "Until the ring's stage ends")
        fleet.variable(ctx, "zone.outside", self._is_outside, "Whether a vehicle is outside the ring")

    def close_in(self) -> None:
        if any(pause.active() for pause in self._pauses):
            return
        ctx, state = self.ctx, self._state
        state.ticks += 1
        ring, interval = self._storm.ring(), max(1, ctx.ticks(_DAMAGE_INTERVAL_S))
        if ring.phase is not None and state.announced != (ring.phase, ring.stage):
            state.announced = ring.phase, ring.stage
            ctx.emit(
                PhaseChanged(
                    phase=ring.phase, stage=ring.stage, radius=ring.next_radius, seconds=ring.seconds
                )
            )
        if self.settings.outside == "out":
            self._expel(self._outside(ring))
        elif self.settings.outside == "damage" and state.ticks % interval == 0:
            for vehicle in self._outside(ring):
                self._health.damage(vehicle, ring.damage * interval / ctx.hz, kind="ring")

    def configured(self, before: ZoneSettings) -> None:
        if before.outside != self.settings.outside:
            self._state.expelled = {}

    def forget(self, entity: str) -> None:
        self._state.expelled.pop(entity, None)

    def _outside(self, ring: ZoneRing) -> list[str]:
        vehicles = self._vehicles
        if len(self._found) < len(vehicles.array):
            self._found = np.zeros(len(vehicles.array), np.int64)
        count = _find_outside(vehicles.rows, self._bodies.rows, ring.center, ring.radius, self._found)
        return [vehicles.entity_at(row) for row in self._found[:count].tolist()]

    def _expel(self, outside: list[str]) -> None:
        before = self._state.expelled
        self._state.expelled = {vehicle: self._bodies[vehicle].revision for vehicle in outside}
        for vehicle, revision in self._state.expelled.items():
            if before.get(vehicle) != revision:
                self.ctx.emit(Expelled(entity=vehicle))

    def _is_outside(self, vehicle: str) -> bool:
        position = self._bodies[vehicle].position
        return self._storm.clearance(position[0], position[2]) < 0.0


def _lerp(start: float, end: float, share: float) -> float:
    return start + (end - start) * share
