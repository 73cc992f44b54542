"""Registration of `vehicle.boat`."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from crumple.core.schedule import Phase
from crumple.core.tables import Rows
from crumple.core.vectors import ZERO
from crumple.kits.vehicle.boat.contract import Capsized, FloodChanged, Grounded
from crumple.kits.vehicle.boat.executor import execute
from crumple.kits.vehicle.boat.parts import HULL, HULL_HAZARDS, PROPELLER, RUDDER, BoatParts
from crumple.kits.vehicle.boat.pilot import BoatPilotView, pilot_boats
from crumple.kits.vehicle.boat.recovery import BoatLaw
from crumple.kits.vehicle.boat.replication import FloodReplicator
from crumple.kits.vehicle.boat.service import Boats
from crumple.kits.vehicle.boat.settings import BoatSettings, BoatTuning
from crumple.kits.vehicle.boat.status import StatusReporter
from crumple.kits.vehicle.components import Anatomy, PartOwner
from crumple.kits.vehicle.core import (
    Cabin,
    Repaired,
    Replicator,
    VehicleType,
    VehicleTypeKit,
    seat_row,
)
from crumple.kits.vehicle.recovery import RecoveryLaw
from crumple.kits.vehicle.tasks import NavTarget, Pilot
from crumple.kits.world.spawn import Placement, SpawnKind, Velocity
from crumple.kits.world.water import Water

_GUNWALE = (1.6, 1.1, -1.2)
_CABIN = Cabin(
    seats=seat_row("F", (0.42, 1.05, -0.1), _GUNWALE, None)
    + seat_row("R", (0.42, 0.88, -2.35), _GUNWALE, None),
    size=(2.4, 1.6, 7.0),
)


class BoatOptions(Placement, BoatTuning):
    velocity: Velocity = ZERO


class BoatKit(VehicleTypeKit):
    """Motor boats: buoyancy, propeller and rudder, planing, shallows, flooding and capsize."""

    id = "vehicle.boat"
    provides = ("vehicle.drive",)
    requires = ("vehicle.core", "input.actions", "spawn.entities", "world.water", "physics.bodies")
    events = (FloodChanged, Grounded, Capsized)
    settings: BoatSettings

    def wire(self) -> None:
        super().wire()
        ctx = self.ctx
        self._water = ctx.service(Water)
        boats = self._boats = ctx.provide(Boats(self))
        self._table = boats.table
        self._reporter, self._changed = StatusReporter(ctx, boats.table), np.zeros(0, np.int64)
        kind = VehicleType(
            "boat", lambda: self.settings.health, boats.stand, boats.moved, resume=boats.resume, cabin=_CABIN
        )
        parts = BoatParts(boats.table, self._bodies.table)
        ctx.contribute(VehicleType, kind)
        ctx.contribute(SpawnKind, self._fleet.spawn_kind("boat", BoatOptions, self._build))
        ctx.contribute(Anatomy, Anatomy("boat", parts.layout, parts.interpret))
        ctx.contribute(PartOwner, PartOwner(HULL, lambda: self.settings.hull, HULL_HAZARDS))
        ctx.contribute(PartOwner, PartOwner(PROPELLER, lambda: self.settings.propeller))
        ctx.contribute(PartOwner, PartOwner(RUDDER, lambda: self.settings.rudder))
        ctx.contribute(
            Pilot, Pilot("boat", boats.table.index, self._pilot, boats.can_float, units=boats.table)
        )
        ctx.contribute(RecoveryLaw, BoatLaw(ctx, boats.table))
        ctx.contribute(Replicator, FloodReplicator(ctx, boats.table))
        ctx.each_tick(Phase.EXECUTE, self.execute)
        ctx.on(Repaired, self._on_repaired)
        ctx.on(FloodChanged, lambda flood: self._health.mark_changed(flood.entity, "flooding"))
        self._variable("boat.flooding", boats.flooding, "From 0 when dry to 1 when it can no longer float")
        self._variable("boat.depth", lambda one: boats.state(one).depth, "Of the water under a boat, m")

    def execute(self) -> None:
        table, bodies = self._table, self._bodies
        if not len(table):
            return
        if len(self._changed) < len(table.array):
            self._changed = np.zeros(2 * len(table.array), np.int64)
        rows = table.rows, self._fleet.table.rows, bodies.table.rows
        for index in range(execute(*rows, bodies.scenery, self._water.sea, self.ctx.dt, self._changed)):
            self._reporter.report(table.entity_at(int(self._changed[index])))

    def _fit(self, entity: str) -> None:
        self._boats.fit(entity)

    def forget(self, entity: str) -> None:
        self._boats.forget(entity)

    def _explain(self, entity: str) -> Mapping[str, Any]:
        state = self._boats.state(entity)
        notes = [f"It is {state.stage}, at {state.flooding:.0%} of the water that sinks it."] * (
            state.stage != "dry"
        )
        notes += ["It is aground."] * state.aground
        return {"execution": {"owner": self.id, "boat": state.to_json()}, "notes": notes}

    def _on_repaired(self, repair: Repaired) -> None:
        if repair.entity in self._table and repair.health >= self._health.max_health(repair.entity):
            self._boats.bail(repair.entity)

    def _pilot(self, nav_targets: Rows[NavTarget], number: int) -> None:
        if len(self._table):
            rows = self._bodies.table.rows, self._fleet.table.rows, self._table.rows
            pilot_boats(
                nav_targets, number, BoatPilotView(self._water.sea, self._bodies.scenery, *rows), self.ctx.dt
            )

    def _build(self, entity: str, options: BoatOptions) -> None:
        min_y = options.at[1] if len(options.at) == 3 else -math.inf
        self._build_vehicle(
            entity,
            options,
            self._boats.stand,
            size=options.size,
            mass=options.mass_kg(),
            velocity=options.velocity,
            add_row=lambda: self._boats.add(entity, options, min_y),
        )
