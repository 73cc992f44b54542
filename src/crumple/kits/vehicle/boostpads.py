"""The kit `vehicle.boostpads`: pads on the ground that refill the boost of whoever drives over them."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from crumple.core.context import Context
from crumple.core.entities import Entity
from crumple.core.event_buffers import EventBuffer, post
from crumple.core.events import Event
from crumple.core.hook_chain import Question, is_cancelled
from crumple.core.hooks import Hook, Mutable
from crumple.core.jit import helper
from crumple.core.kit import Kit, Service
from crumple.core.ordering import Sortable, sort
from crumple.core.pool import Pool
from crumple.core.record import Record
from crumple.core.refs import View
from crumple.core.schedule import Phase
from crumple.core.schema import Name, Settings, Spot
from crumple.core.state import Clock
from crumple.core.symbols import Symbol, symbol, word_of
from crumple.core.tables import Group, Rows
from crumple.core.vectors import Vec
from crumple.kits.vehicle.core import Fleet, Vehicle, add_boost
from crumple.physics import Bodies, BodyView, ground_at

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


class PadRow(Group):
    id: Symbol
    x: float
    z: float
    ready_tick: int
    taken_tick: int
    big: bool


class PadTables(View):
    pads: Pool[PadRow]
    settings: BoostPadsSettings
    clock: Clock
    vehicles: Rows[Vehicle]
    bodies: BodyView
    claims: Pool[Sortable]
    """Scratch space: the vehicles that are on a pad, by distance. `tie` is the vehicle's row."""
    take_hook: Question
    taken: EventBuffer


@helper
def refill_vehicles(tables: PadTables) -> None:
    claims = tables.claims
    claims.truncate(0)
    for row in range(len(tables.vehicles)):
        if _wants_boost(tables, tables.vehicles[row]):
            _claim_pads(tables, row)
    sort(claims)
    for index in range(len(claims)):
        pad, vehicle = tables.pads[claims[index].index], tables.vehicles[claims[index].tie]
        # A nearer vehicle may have taken the pad, or a nearer pad filled the tank.
        if pad.taken_tick != tables.clock.tick and _wants_boost(tables, vehicle):
            _take(tables, pad, vehicle)


@helper
def _wants_boost(tables: PadTables, vehicle: Vehicle) -> bool:
    has_room = vehicle.tank.units < min(tables.settings.below, vehicle.tank.capacity)
    return vehicle.id != 0 and has_room and not vehicle.vitals.wrecked


@helper
def _claim_pads(tables: PadTables, row: int) -> None:
    body, pads, reach = tables.bodies.rows[tables.vehicles[row].body], tables.pads, tables.settings.reach
    for index in range(0 if body.frozen else len(pads)):
        pad = pads[index]
        across, along = body.position[0] - pad.x, body.position[2] - pad.z
        squared = across * across + along * along
        if squared <= reach * reach and pad.ready_tick <= tables.clock.tick:
            height, _ = ground_at(tables.bodies.scenery, pad.x, pad.z)
            if (
                abs(body.position[1] - (height if math.isfinite(height) else 0.0))
                <= tables.settings.max_height
            ):
                claim = tables.claims.add()
                claim.key, claim.tie, claim.index = squared, row, index


@helper
def _take(tables: PadTables, pad: PadRow, vehicle: Vehicle) -> None:
    settings, clock, asked = tables.settings, tables.clock, tables.take_hook.row
    asked.pad, asked.vehicle, asked.big = pad.id, vehicle.id, pad.big
    asked.amount = settings.big_amount if pad.big else settings.small_amount
    if is_cancelled(tables.take_hook):
        return
    cooldown_s = settings.big_cooldown if pad.big else settings.small_cooldown
    pad.taken_tick, pad.ready_tick = clock.tick, clock.tick + round(cooldown_s * clock.hz)
    added = add_boost(vehicle, asked.amount)
    taken = post(tables.taken)
    taken.pad, taken.vehicle, taken.amount, taken.big = pad.id, vehicle.id, added, pad.big


class BoostPads(Service):
    name = "vehicle.boostpads"

    def __init__(self, ctx: Context, rows: Pool[PadRow]) -> None:
        super().__init__(ctx)
        self._rows, self._bodies = rows, ctx.service(Bodies)

    def pads(self) -> list[Pad]:
        pads = []
        for pad in self._rows:
            ground = self._bodies.ground_at(pad.x, pad.z)
            at = (pad.x, ground[0] if ground else 0.0, pad.z)
            cooldown = max(0, pad.ready_tick - self._ctx.tick) / self._ctx.hz
            pads.append(Pad(id=word_of(pad.id), at=at, big=pad.big, ready=not cooldown, cooldown=cooldown))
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
        self._pads = ctx.pool("pad", PadRow)
        ctx.provide(BoostPads(ctx, self._pads))
        tables = PadTables(
            pads=self._pads,
            settings=ctx.settings_row(BoostPadsSettings),
            clock=ctx.clock,
            vehicles=ctx.service(Fleet).table,
            bodies=ctx.service(Bodies).view,
            claims=ctx.scratch_pool(Sortable),
            take_hook=ctx.question(TakeHook),
            taken=ctx.buffer(PadTaken),
        )
        ctx.each_tick(Phase.RULES, refill_vehicles, tables)

    def start(self) -> None:
        self._lay_out({})

    def configured(self, before: BoostPadsSettings) -> None:
        self._lay_out({word_of(pad.id): pad.ready_tick for pad in self._pads})

    def migrate(self, old: Mapping[str, Any]) -> None:
        if "state" in old:
            self._lay_out(old["state"]["ready_tick"])

    def overrides(self) -> Mapping[str, Mapping[str, str]]:
        if not self.ctx.documents("boost_pads", PadDocument):
            return {}
        reason = "The project's boost_pads override it."
        return {self.id: dict.fromkeys(("count", "radius", "center", "big"), reason)}

    def _lay_out(self, ready_ticks: Mapping[str, int]) -> None:
        self._pads.clear()
        for pad in self.ctx.documents("boost_pads", PadDocument) or self._circle():
            row = self._pads.add()
            row.id, (row.x, row.z), row.big = symbol(pad.id), pad.at, pad.big
            row.ready_tick = ready_ticks.get(pad.id, 0)

    def _circle(self) -> list[PadDocument]:
        settings, pads = self.settings, []
        for index in range(settings.count):
            angle, (x, z) = 2 * math.pi * index / settings.count, settings.center
            at = (x + settings.radius * math.sin(angle), z + settings.radius * math.cos(angle))
            pads.append(PadDocument.model_construct(id=f"pad_{index}", at=at, big=index in settings.big))
        return pads
