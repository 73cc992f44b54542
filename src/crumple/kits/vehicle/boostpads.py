"""The kit `vehicle.boostpads`: pads on the ground that refill the boost of whoever drives over them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from pydantic import Field

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.hooks import Hook, Mutable
from crumple.core.jit import helper, kernel
from crumple.core.kit import Kit, Service
from crumple.core.record import Record
from crumple.core.schedule import Phase
from crumple.core.schema import Name, Settings, Spot
from crumple.core.tables import Block, Group, Rows
from crumple.core.vectors import Vec
from crumple.kits.vehicle.core import Drive, Fleet, Vehicle
from crumple.physics import Bodies, Body, Scenery, ground_at

__all__ = ["BoostPads", "BoostPadsKit", "BoostPadsSettings", "Pad", "PadDocument", "PadTaken", "TakeHook"]

Units = Annotated[float, Field(ge=0, le=1e4)]
Cooldown = Annotated[float, Field(ge=0, le=1e6)]


class BoostPadsSettings(Settings):
    count: int = Field(6, ge=0, le=256, description="Pads on the circle. `boost_pads` documents replace it")
    radius: float = Field(15.84, ge=0, le=1e5, description="Of the circle, m")
    center: Spot = Field((0.0, 0.0), description="[x, z] of the circle's centre")
    big: list[Annotated[int, Field(ge=0)]] = Field([0, 3], description="Which of the circle's pads are big")
    big_amount: Units = Field(100.0, description="Boost that a big pad gives")
    small_amount: Units = Field(25.0, description="Boost that a small pad gives")
    big_cooldown: Cooldown = Field(8.0, description="Seconds until a big pad is back")
    small_cooldown: Cooldown = Field(4.0, description="Seconds until a small pad is back")
    reach: float = Field(
        2.4, ge=0, le=100, description="From a pad to the middle of a vehicle that takes it, m"
    )
    max_height: float = Field(2.0, ge=0, le=1000, description="A vehicle higher above a pad misses it, m")
    below: Units = Field(99.0, description="Only a vehicle with less boost than this takes a pad")


class PadDocument(Settings):
    """A document of `boost_pads`."""

    id: Name
    at: Spot
    big: bool = False


class PadTaken(Event):
    """A vehicle took a pad. `amount` is what really went into its tank."""

    topic = "boostpad.taken"
    pad: str
    vehicle: Entity
    amount: float
    big: bool


class TakeHook(Hook):
    """Before a vehicle takes a pad. Cancel, and the pad stays."""

    topic = "boostpad.take"
    pad: str
    vehicle: Entity
    amount: Annotated[Units, Mutable]
    big: bool


class Pad(Record):
    id: str
    at: Vec
    big: bool
    ready: bool
    cooldown: float
    """Seconds until it is back."""


@dataclass
class Cooldowns:
    ready_tick: dict[str, int] = field(default_factory=dict)


class PadRow(Group):
    """A pad as the kernel reads it. Derived from the settings, the documents and `Cooldowns`."""

    x: float
    z: float
    ready_tick: int


class PadOverlap(Group):
    pad: int
    distance_m: float
    vehicle: int


@helper
def _floor(scenery: Scenery, x: float, z: float) -> float:
    height, _ = ground_at(scenery, x, z)
    return height if math.isfinite(height) else 0.0


@kernel
def _find_overlaps(
    pad_rows: Rows[PadRow],
    vehicles: Rows[Vehicle],
    bodies: Rows[Body],
    scenery: Scenery,
    tick: int,
    limits: tuple[float, float, float],
    overlaps: Rows[PadOverlap],
) -> int:
    """List the vehicles that could take a ready pad, as many as fit. Returns how many there are."""
    reach_m, max_height_m, below = limits
    count = 0
    for row in range(len(vehicles)):
        vehicle = vehicles[row]
        if (
            vehicle.id == 0
            or vehicle.vitals.wrecked
            or vehicle.tank.units >= min(below, vehicle.tank.capacity)
        ):
            continue
        body = bodies[vehicle.body]
        for pad in range(0 if body.frozen else len(pad_rows)):
            pad_row = pad_rows[pad]
            across, along = body.position[0] - pad_row.x, body.position[2] - pad_row.z
            if pad_row.ready_tick > tick or across * across + along * along > reach_m * reach_m:
                continue
            if abs(body.position[1] - _floor(scenery, pad_row.x, pad_row.z)) <= max_height_m:
                if count < len(overlaps):
                    overlap = overlaps[count]
                    overlap.pad, overlap.distance_m, overlap.vehicle = pad, math.hypot(across, along), row
                count += 1
    return count


class BoostPads(Service):
    name = "vehicle.boostpads"

    def __init__(self, kit: "BoostPadsKit", cooldowns: Cooldowns) -> None:
        super().__init__(kit.ctx)
        self._kit, self._cooldowns = kit, cooldowns
        self._bodies = kit.ctx.service(Bodies)

    def pads(self) -> list[Pad]:
        pads = []
        for pad in self._kit.layout:
            (x, z), ticks = pad.at, max(0, self._cooldowns.ready_tick.get(pad.id, 0) - self._ctx.tick)
            ground = self._bodies.ground_at(x, z)
            at = (x, ground[0] if ground else 0.0, z)
            pads.append(Pad(id=pad.id, at=at, big=pad.big, ready=ticks == 0, cooldown=ticks / self._ctx.hz))
        return pads


class BoostPadsKit(Kit):
    """Pads on the ground that refill the boost of the vehicle that drives over them."""

    id = "vehicle.boostpads"
    requires = ("game.engine", "vehicle.core", "vehicle.drive")
    events = (PadTaken,)
    hooks = (TakeHook,)
    collections = {"boost_pads": PadDocument}
    settings: BoostPadsSettings

    def wire(self) -> None:
        ctx = self.ctx
        self._vehicles, self._drive = ctx.service(Fleet).table, ctx.service(Drive)
        self._bodies = ctx.service(Bodies)
        self._cooldowns = ctx.state(Cooldowns)
        self.layout: list[PadDocument] = []
        self._pad_rows, self._overlaps = Block(PadRow, 0), Block(PadOverlap, 8)
        ctx.provide(BoostPads(self, self._cooldowns))
        ctx.each_tick(Phase.RULES, self.refill_vehicles)

    def start(self) -> None:
        self.layout = self.ctx.documents("boost_pads", PadDocument) or self._circle()
        self._pad_rows = Block(PadRow, len(self.layout))
        for index, pad in enumerate(self.layout):
            pad_row = self._pad_rows.items[index]
            (pad_row.x, pad_row.z), pad_row.ready_tick = pad.at, self._cooldowns.ready_tick.get(pad.id, 0)

    def configured(self, before: BoostPadsSettings) -> None:
        self.start()

    def overrides(self) -> Mapping[str, Mapping[str, str]]:
        if not self.ctx.documents("boost_pads", PadDocument):
            return {}
        reason = "The project's boost_pads override it."
        return {self.id: dict.fromkeys(("count", "radius", "center", "big"), reason)}

    def restored(self, cache: bytes | None) -> None:
        self.start()

    def refill_vehicles(self) -> None:
        while (count := self._scan()) > len(self._overlaps.array):
            self._overlaps = Block(PadOverlap, 2 * count)
        taken = None
        # Sorted by pad and then by distance, so the nearest vehicle is asked first.
        for pad, _, row in np.sort(self._overlaps.array[:count]).tolist() if count else ():
            if pad != taken and self._take(pad, self._vehicles.entity_at(row)):
                taken = pad

    def _scan(self) -> int:
        settings, bodies = self.settings, self._bodies
        return _find_overlaps(
            self._pad_rows.rows,
            self._vehicles.rows,
            bodies.table.rows,
            bodies.scenery,
            self.ctx.tick,
            (settings.reach, settings.max_height, settings.below),
            self._overlaps.rows,
        )

    def _take(self, index: int, vehicle: str) -> bool:
        ctx, settings, pad, tank = self.ctx, self.settings, self.layout[index], self._vehicles[vehicle].tank
        if tank.units >= min(settings.below, tank.capacity):  # another pad has just filled it
            return False
        offered = settings.big_amount if pad.big else settings.small_amount
        answer = ctx.ask(TakeHook(pad=pad.id, vehicle=vehicle, amount=offered, big=pad.big))
        if answer.cancelled:
            return False
        back = ctx.tick + ctx.ticks(settings.big_cooldown if pad.big else settings.small_cooldown)
        self._cooldowns.ready_tick[pad.id] = self._pad_rows.items[index].ready_tick = back
        added = self._drive.refill(vehicle, answer.amount)
        ctx.emit(PadTaken(pad=pad.id, vehicle=vehicle, amount=added, big=pad.big))
        return True

    def _circle(self) -> list[PadDocument]:
        settings, pads = self.settings, []
        for index in range(settings.count):
            angle, (x, z) = 2 * math.pi * index / settings.count, settings.center
            at = (x + settings.radius * math.sin(angle), z + settings.radius * math.cos(angle))
            pads.append(PadDocument.model_construct(id=f"pad_{index}", at=at, big=index in settings.big))
        return pads
