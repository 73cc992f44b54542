"""Turns contacts into damage: each impact is reported and applied once for each vehicle in it."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from crumple.core.context import Context
from crumple.core.tables import number_of
from crumple.core.vectors import ZERO, along, scale, to_local, vec
from crumple.kits.vehicle.core.contract import Collided, CombatHit, CrashHook
from crumple.kits.vehicle.core.fleet import Fleet
from crumple.kits.vehicle.core.health import Health
from crumple.kits.vehicle.core.hits import Hit, side_at, side_facing, side_toward
from crumple.physics import Bodies, Contact, Contacts, axes, nearest_point

_SAME_IMPACT_S = 0.1
"""Contacts of one pair that follow each other this closely are one impact."""
_ESCALATION = 2.0
"""Unless a later one is this many times faster: a graze must not hide the real hit behind it."""


@dataclass
class LastCrash:
    tick: int
    speed: float
    other: str | None
    gone: bool = False
    """The other has been despawned since."""


@dataclass
class ImpactState:
    impacts: dict[str, tuple[int, float]] = field(default_factory=dict)
    """For each pair, the tick of its last contact and the speed that damage has been applied for."""
    last: dict[str, LastCrash] = field(default_factory=dict)


class CrashHandler:
    def __init__(self, ctx: Context, fleet: Fleet, health: Health) -> None:
        self._ctx, self._fleet, self._vehicles, self._health = ctx, fleet, fleet.table, health
        self._bodies = ctx.service(Bodies).table
        self._contacts = ctx.service(Contacts)
        self._ongoing = ctx.state(ImpactState, "impacts")

    def process_impacts(self) -> None:
        impacts, ongoing = self._contacts.impacts(), self._ongoing
        if ongoing.impacts:
            oldest = self._ctx.tick - self._ctx.ticks(_SAME_IMPACT_S)
            ongoing.impacts = {pair: last for pair, last in ongoing.impacts.items() if last[0] >= oldest}
        if not impacts:
            return
        # Oldest vehicle first, so that the order in which a provider found its contacts plays no part.
        ours = [contact for contact in impacts if contact.entity in self._vehicles]
        ours.sort(key=lambda one: (number_of(one.entity), number_of(one.other or "e0")))
        for row in self._contacts.rows:
            row.consumed |= row.closing_speed >= 1.0 and f"e{row.entity}" in self._vehicles
        for contact in ours:
            self._report(contact)

    def on_collided(self, crash: Collided) -> None:
        if not crash.simulated and crash.entity in self._vehicles:
            self._apply_damage(crash)

    def on_combat_hit(self, hit: CombatHit) -> None:
        if hit.target in self._vehicles:
            self._health.damage(
                hit.target, hit.damage, hit.source, kind="bullet", instigator=hit.instigator, point=hit.point
            )

    def last(self, entity: str) -> dict[str, Any] | None:
        """A vehicle's last impact, as JSON data."""
        if (crash := self._ongoing.last.get(entity)) is None:
            return None
        ago = (self._ctx.tick - crash.tick) / self._ctx.hz
        return {"other": crash.other, "gone": crash.gone, "speed": crash.speed, "secondsAgo": ago}

    def forget(self, entity: str) -> None:
        ongoing = self._ongoing
        ongoing.impacts = {pair: last for pair, last in ongoing.impacts.items() if entity not in pair.split()}
        ongoing.last.pop(entity, None)
        for crash in ongoing.last.values():
            if crash.other == entity:
                crash.other, crash.gone = None, True

    def _report(self, contact: Contact) -> None:
        speed = contact.closing_speed * self._mass_factor(contact)
        # The boxes of one wall can take turns in one impact.
        fixed = contact.other is not None and self._bodies[contact.other].fixed
        pair = f"{contact.entity} {'fixed' if fixed else contact.other}"
        _, applied_mps = self._ongoing.impacts.get(pair, (0, 0.0))
        is_new = speed > _ESCALATION * applied_mps
        self._ongoing.impacts[pair] = (self._ctx.tick, speed if is_new else applied_mps)
        if is_new:
            crash = Collided(
                entity=contact.entity,
                other=contact.other,
                speed=speed,
                point=contact.point,
                normal=contact.normal,
                impulse=contact.impulse,
                material=contact.material,
                simulated=True,
            )
            self._ctx.emit(crash)
            self._apply_damage(crash, applied_mps=applied_mps)

    def _mass_factor(self, contact: Contact) -> float:
        if contact.other is None or (other := self._bodies[contact.other]).fixed:
            return 1.0
        return min(1.0, 2.0 * other.mass / (self._bodies[contact.entity].mass + other.mass))

    def _apply_damage(self, crash: Collided, applied_mps: float = 0.0) -> None:
        entity = crash.entity
        impact_damage = self._fleet.type_of(entity).impact_damage or partial(
            self._health.rules.impact_damage, entity
        )
        self._ongoing.last[entity] = LastCrash(self._ctx.tick, crash.speed, crash.other)
        amount = impact_damage(crash.speed) - (impact_damage(applied_mps) if applied_mps else 0.0)
        if amount <= 0.0 or self._health.destroyed(entity):
            return
        answer = self._ctx.ask(CrashHook(vehicle=entity, other=crash.other, speed=crash.speed, amount=amount))
        if not answer.cancelled:
            by_vehicle = crash.other in self._vehicles
            hit = Hit(entity, answer.amount, "crash", source=crash.other, point=crash.point)
            hit.instigator = crash.other if by_vehicle else None
            self._locate(hit, crash)
            self._health.enter(hit)

    def _locate(self, hit: Hit, crash: Collided) -> None:
        body = self._bodies[hit.vehicle]
        centre = vec(body.box_centre)
        if crash.normal is not None and crash.normal != ZERO:
            hit.zone = side_facing(to_local(axes(body), scale(crash.normal, -1.0)))
        elif crash.point is not None:
            hit.zone = side_at(body, crash.point)
        else:
            toward = along(centre, vec(body.forward), 2.0 * body.half[2])
            if crash.other is not None and crash.other in self._bodies:
                toward = nearest_point(self._bodies[crash.other], centre)
            hit.zone, hit.point = side_toward(body, toward), nearest_point(body, toward)
