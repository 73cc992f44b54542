"""The part system: routes hits to the parts' owners, and advances faults that worsen over time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from crumple.core.kit import KitView
from crumple.core.vectors import ZERO, Vec, add, scale, sub, to_local, unit, vec
from crumple.kits.vehicle.components.anatomy import Layout, PartSpec
from crumple.kits.vehicle.components.contract import Fault
from crumple.kits.vehicle.components.settings import ComponentsSettings
from crumple.kits.vehicle.components.state import PartBlame
from crumple.kits.vehicle.components.store import PartStore
from crumple.kits.vehicle.components.transaction import PartTransaction
from crumple.kits.vehicle.core import SIDES, DamageListener, Hit, side_at
from crumple.physics import axes

_UPDATE_INTERVAL_S = 0.2
_BLOW_REACH_M, _REACH_PER_SEVERITY_M = 0.7, 2.0
"""A blow reaches this far, and further the harder it is."""
_BLAST_REACH_M = 2.6
_NO_FORCE = ("fire", "ring", "heat")


class PartSystem(PartStore, DamageListener):
    def __init__(self, kit: KitView[ComponentsSettings]) -> None:
        super().__init__(kit.ctx)
        self._kit = kit
        self._interval_ticks = max(1, kit.ctx.ticks(_UPDATE_INTERVAL_S))

    @contextmanager
    def changing(
        self, vehicle: str, blame: PartBlame, health_before: float | None = None, *, routine: bool = False
    ) -> Iterator[PartTransaction]:
        with self._capabilities.batch():
            change = PartTransaction(self, vehicle, blame, health_before)
            yield change
            change.commit(routine=routine)
            # A hit that took the last health is about to make the wreck by itself.
            if change.fatal and self.health.health(vehicle) > 0.0:
                self.health.wreck(vehicle, "structure", blame.instigator)

    # Callbacks from `vehicle.core`.

    def route(self, hit: Hit, health_before: float) -> None:
        severity = hit.amount / self.health.max_health(hit.vehicle)
        with self.changing(
            hit.vehicle, PartBlame(hit.kind, hit.source, hit.instigator), health_before
        ) as change:
            faults = self.faults(hit.vehicle)
            if hit.kind not in _NO_FORCE:
                for spec, share in self._reached(change.layout, hit, severity):
                    change.hurt(spec, severity * share * self.owner(spec).fragility(hit.kind))
            for name, part in faults.items():
                self.owner(change.layout[name]).struck(change, change.layout[name], part, severity)

    def wrecked(self, hit: Hit) -> None:
        layout, part_states = self.layout(hit.vehicle), self.state.vehicles.get(hit.vehicle)
        if (
            part_states is None or not part_states.wreck_recorded
        ):  # no hit was routed: it was wrecked outright
            PartTransaction(
                self, hit.vehicle, PartBlame(hit.kind, hit.source, hit.instigator), hit.amount
            ).commit()
        for name, part in self.faults(hit.vehicle).items():
            part.lifecycle, blame = "terminated", part.blame or PartBlame(hit.kind)
            self.ctx.emit(
                Fault(
                    entity=hit.vehicle,
                    part=name,
                    owner=layout[name].owner,
                    state=part.state,
                    previous=part.state,
                    lifecycle="terminated",
                    cause=hit.kind,
                    source=blame.source,
                    instigator=blame.instigator,
                )
            )
        self.assess(hit.vehicle)

    def healed(self, vehicle: str, share: float, health_before: float, *, new_life: bool) -> None:
        with self.changing(vehicle, PartBlame("respawn" if new_life else "repair"), health_before) as change:
            for name, part in list(change.part_states.parts.items()):
                change.repair(change.layout[name], share * (1.0 - part.health), ask=not new_life)
        self.resume(vehicle)

    def marked(self, vehicle: str, cause: str) -> None:
        self.ctx.defer(vehicle, partial(self._record_marked, vehicle, cause, self._revision(vehicle)))

    def _record_marked(self, vehicle: str, cause: str, marked_at: int) -> None:
        """A record that was made since the mark already has the change."""
        if self.ctx.installed and vehicle in self.fleet.table and self._revision(vehicle) == marked_at:
            with self.changing(vehicle, PartBlame(cause)) as change:
                change.forced = True

    def _revision(self, vehicle: str) -> int:
        part_states = self.state.vehicles.get(vehicle)
        return part_states.revision if part_states else 0

    def resume(self, vehicle: str) -> None:
        """If a wreck lives again, so do the faults that it still has."""
        if not self.health.destroyed(vehicle):
            for part in self.faults(vehicle).values():
                part.lifecycle = "maintained" if part.lifecycle == "terminated" else part.lifecycle
        self.assess(vehicle)

    # The tick.

    def maintain(self) -> None:
        if not self.state.worsening or self.ctx.tick % self._interval_ticks or not self.ctx.authority:
            return
        for vehicle in list(self.state.worsening):
            if not self.health.destroyed(vehicle):
                self._maintain(vehicle, self._interval_ticks / self.ctx.hz)

    def forget(self, entity: str) -> None:
        self.state.vehicles.pop(entity, None)
        if entity in self.state.worsening:
            self.state.worsening.remove(entity)
        for part_states in self.state.vehicles.values():
            for blame in (part.blame for part in part_states.parts.values() if part.blame):
                blame.source = None if blame.source == entity else blame.source
                blame.instigator = None if blame.instigator == entity else blame.instigator

    def _maintain(self, vehicle: str, seconds: float) -> None:
        with self.changing(vehicle, PartBlame("wear"), routine=True) as change:
            for name, part in self.faults(vehicle).items():
                owner = self.owner(change.layout[name])
                if part.state in owner.worsens_in:
                    owner.maintain(change, change.layout[name], part, seconds)
        # A vehicle that is burning as a whole already takes fire damage.
        if change.burns and self.health.stage(vehicle) != "burning":
            for share, blame in change.burns:
                amount = share * self.health.max_health(vehicle)
                self.health.enter(Hit(vehicle, amount, "fire", "fire", blame.source, blame.instigator))

    def _reached(self, layout: Layout, hit: Hit, severity: float) -> list[tuple[PartSpec, float]]:
        body = self.bodies[hit.vehicle]
        if hit.point is not None:
            point = to_local(axes(body), sub(hit.point, vec(body.position)))
        elif hit.zone in SIDES:
            x, y, z = SIDES[hit.zone]
            point = add(vec(body.box_offset), (x * body.half[0], y * body.half[1], z * body.half[2]))
        elif hit.kind == "blast":
            point = vec(body.box_offset)
        else:
            return layout.throughout
        if hit.kind == "bullet":
            struck = layout.along_shot(point, self._line_of_fire(hit))
            return layout.throughout + [
                (spec, share * self._kit.settings.bullet_scale) for spec, share in struck
            ]
        reach = (
            _BLAST_REACH_M
            if hit.kind == "blast"
            else _BLOW_REACH_M + _REACH_PER_SEVERITY_M * min(severity, 1.0)
        )
        return layout.throughout + layout.within(point, reach)

    def _line_of_fire(self, hit: Hit) -> Vec:
        body, direction = self.bodies[hit.vehicle], ZERO
        if hit.point is not None and hit.source is not None and hit.source in self.bodies:
            direction = to_local(axes(body), unit(sub(hit.point, vec(self.bodies[hit.source].box_centre))))
        if direction == ZERO:
            direction = scale(SIDES[hit.zone if hit.point is None else side_at(body, hit.point)], -1.0)
        return direction
