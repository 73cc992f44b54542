"""Registration of `world.sites`, and what a site does to a vehicle."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.core.tables import Block, Rows
from crumple.core.vectors import length, vec
from crumple.kits.vehicle.components import SOUND, Parts
from crumple.kits.vehicle.condition import Condition, WorkOrders, in_workshop, split
from crumple.kits.vehicle.core import Drive, Fleet, Health
from crumple.kits.vehicle.driveable import Cars
from crumple.kits.world.sites.contract import (
    Serviced,
    SiteDocument,
    SiteRepaired,
    SitesSettings,
    Spiked,
    Towed,
)
from crumple.kits.world.sites.overlaps import NO_SITE, SiteArea, SiteOverlap, find_spiked, find_waiting
from crumple.kits.world.sites.service import Sites
from crumple.physics import Bodies

_BAY_OFFSETS = (0.0, -1.0, 1.0)
"""Across it, in widths of the room that a vehicle needs."""
_TOW_MARGIN_M = 0.3


@dataclass
class SitesState:
    on_spikes: dict[str, list[int]] = field(default_factory=dict)
    """Wheels by vehicle. Each is asked about once for each time that it rolls on."""
    stranded_tick: dict[str, int] = field(default_factory=dict)


class SitesKit(Kit):
    """Spike strips that burst tyres, and repair bays that fix whatever stands in them."""

    id = "world.sites"
    requires = ("game.engine", "vehicle.core", "vehicle.driveable", "vehicle.components")
    events = (Spiked, SiteRepaired, Serviced, Towed)
    collections = {"sites": SiteDocument}
    settings: SitesSettings

    def wire(self) -> None:
        ctx = self.ctx
        self._fleet, self._cars, self._bodies = ctx.service(Fleet), ctx.service(Cars), ctx.service(Bodies)
        self._parts, self._health, self._drive = ctx.service(Parts), ctx.service(Health), ctx.service(Drive)
        self._state, self._sites = ctx.state(SitesState), ctx.provide(Sites(ctx))
        self._layout: list[SiteDocument] = []
        self._areas, self._overlaps = Block(SiteArea, 0), Block(SiteOverlap, 8)
        ctx.each_tick(Phase.DAMAGE, self.burst_tyres)
        ctx.each_tick(Phase.RULES, self.run_bays)
        self._fleet.variable(ctx, "sites.towIn", self._tow_in, "Seconds until it is towed, if it is stranded")

    def start(self) -> None:
        self._layout = self.ctx.documents("sites", SiteDocument)
        self._areas = Block(SiteArea, len(self._layout))
        for index, site in enumerate(self._layout):
            plot = self._areas.items[index]
            (plot.x, plot.z), plot.spikes = site.at, site.kind == "spikes"
            plot.sin_yaw, plot.cos_yaw = math.sin(site.yaw), math.cos(site.yaw)
            plot.half_width, plot.half_length = site.size[0] / 2, site.size[1] / 2

    def warm_up(self) -> None:
        if self._layout:
            self._waiting()

    def restored(self, cache: bytes | None) -> None:
        self.start()

    def forget(self, entity: str) -> None:
        self._state.on_spikes.pop(entity, None)
        self._state.stranded_tick.pop(entity, None)

    def explain(self, entity: str) -> Mapping[str, Any]:
        seconds = self._tow_in(entity)
        return {} if seconds is None else {"notes": [f"It will be towed to a repair bay in {seconds:.0f} s."]}

    def burst_tyres(self) -> None:
        if not self._layout:
            return
        state, bodies = self._state, self._bodies
        tables = self._cars.table.rows, self._fleet.table.rows, bodies.table.rows
        before, state.on_spikes = state.on_spikes, {}
        find = partial(find_spiked, self._areas.rows, *tables, bodies.scenery, self.ctx.dt)
        for vehicle, plot, wheel in self._query(find):
            state.on_spikes.setdefault(vehicle, []).append(wheel)
            if wheel not in before.get(vehicle, ()):
                tyre = self._parts.part(vehicle, wheel)
                if tyre.health > 0.0 and self._parts.inject(vehicle, wheel, kind="spikes"):
                    self.ctx.emit(Spiked(site=self._layout[plot].id, entity=vehicle, part=tyre.name))

    def run_bays(self) -> None:
        ctx, state = self.ctx, self._state
        interval = max(1, ctx.ticks(self.settings.part_seconds))
        if ctx.tick % interval or not ctx.authority or all(site.kind != "repair" for site in self._layout):
            return
        before, state.stranded_tick = state.stranded_tick, {}
        for vehicle, plot, _ in self._waiting():
            if plot != NO_SITE:
                with in_workshop(ctx):
                    self._repair(vehicle, self._layout[plot].id, interval / ctx.hz)
            elif self.settings.tow_seconds:
                state.stranded_tick[vehicle] = before.get(vehicle, ctx.tick)
                if self._tow_in(vehicle) == 0.0:
                    self._tow(vehicle)

    def _waiting(self) -> list[tuple[str, int, int]]:
        tables = self._fleet.table.rows, self._bodies.table.rows
        return self._query(partial(find_waiting, self._areas.rows, *tables, self._bodies.scenery))

    def _query(self, find: Callable[[Rows[SiteOverlap]], int]) -> list[tuple[str, int, int]]:
        while (count := find(self._overlaps.rows)) > len(self._overlaps.array):
            self._overlaps = Block(SiteOverlap, 2 * count)
        found = self._overlaps.array[:count].tolist() if count else ()
        return [(self._fleet.table.entity_at(row), plot, wheel) for row, plot, wheel in found]

    def _repair(self, vehicle: str, site: str, seconds: float) -> None:
        if self._is_undamaged(vehicle):
            self._overhaul(vehicle, site)
            return
        health, parts = self._health, self._parts
        faulty = [] if health.destroyed(vehicle) else list(parts.faults(vehicle))
        # A fire would undo the work, so the fuel goes first.
        faulty.sort(key=lambda name: parts.part(vehicle, name).owner != "fuel")
        part = next((name for name in faulty if parts.repair(vehicle, name) > 0.0), None)
        step = self.settings.health_rate * seconds * health.max_health(vehicle)
        if part is None and not self._give_health(vehicle, step):
            return
        self._report(vehicle, site, part)

    def _overhaul(self, vehicle: str, site: str) -> None:
        if jobs := self._jobs(vehicle):
            node, work = jobs[0]
            work(node)
            self._report(vehicle, site, split(node)[1])

    def _jobs(self, vehicle: str) -> list[tuple[str, Callable[[str], None]]]:
        """For a vehicle that is undamaged: the tuning that was ordered, and then its worn parts."""
        if (condition := self.ctx.find(Condition)) is None:
            return []
        orders = self.ctx.service(WorkOrders).work_order_list(vehicle)
        return [
            *((order.node, condition.maintain) for order in orders if not order.teams),
            *((node, condition.restore) for node in condition.worn(vehicle)),
        ]

    def _report(self, vehicle: str, site: str, part: str | None) -> None:
        self.ctx.emit(SiteRepaired(site=site, entity=vehicle, part=part))
        if self._is_undamaged(vehicle) and not self._jobs(vehicle):
            self.ctx.emit(Serviced(site=site, entity=vehicle))

    def _give_health(self, vehicle: str, amount: float) -> bool:
        """Says whether anything got better. A wreck that drives again gets its driver back."""
        health, fleet = self._health, self._fleet
        if health.health(vehicle) == health.max_health(vehicle):
            return self._parts.repair(vehicle) > 0.0
        players = self.ctx.entities.matching(kind="player") if health.destroyed(vehicle) else ()
        ejected = [one for one in players if fleet.driven_by(one, or_ejected=True) == vehicle]
        restored = health.repair(vehicle, amount) > 0.0
        if restored and ejected:
            self._drive.set_driver(vehicle, ejected[0])
        return restored

    def _is_undamaged(self, vehicle: str) -> bool:
        return self._health.health(vehicle) == self._health.max_health(vehicle) and all(
            part.state == SOUND and part.health == 1.0 for part in self._parts.parts(vehicle)
        )

    def _tow_in(self, vehicle: str) -> float | None:
        since = self._state.stranded_tick.get(vehicle)
        if since is None:
            return None
        return max(0.0, self.settings.tow_seconds - (self.ctx.tick - since) / self.ctx.hz)

    def _tow(self, vehicle: str) -> None:
        """To the nearest bay with room. If none has any, it waits."""
        body = self._bodies.table[vehicle]
        here, reach = vec(body.position), length(vec(body.half))
        width = reach + body.half[0] + _TOW_MARGIN_M
        bays = [site for site in self._sites.sites() if site.kind == "repair"]
        for bay in sorted(bays, key=lambda bay: math.dist(bay.at, here)):
            for aside in (width * place for place in _BAY_OFFSETS):
                at = bay.at[0] + aside * math.cos(bay.yaw), bay.at[1], bay.at[2] - aside * math.sin(bay.yaw)
                if abs(aside) < bay.size[0] / 2 and set(self._bodies.overlap(at, reach)) <= {vehicle}:
                    self._drive.teleport(vehicle, at, bay.yaw)
                    del self._state.stranded_tick[vehicle]
                    self.ctx.emit(Towed(site=bay.id, entity=vehicle))
                    return
