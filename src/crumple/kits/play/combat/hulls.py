"""For a vehicle type whose hull and shields are a combatant's."""

from collections.abc import Container
from dataclasses import replace

from crumple.core.context import Context
from crumple.kits.play.combat.contract import DamageInfo, Healed
from crumple.kits.play.combat.service import Combat
from crumple.kits.vehicle.core import Fleet, Health, HealthPoints, Hit, Hull

_INTERNAL_KINDS = ("script", "fire", "heat")
"""The kinds of hit that no shield stops, unless they are dealt through `combat.core`."""


def _damage_info(hit: Hit) -> DamageInfo:
    return DamageInfo(hit.vehicle, hit.amount, hit.kind, hit.source, hit.instigator, hit.point, hit.origin)


class CombatHull(Hull):
    """Contribute one as a `Hull`, and `equip` each of the vehicles. Both services then read one number."""

    def __init__(self, ctx: Context, vehicles: Container[str]) -> None:
        self._ctx, self._vehicles, self._combat = ctx, vehicles, ctx.service(Combat)
        self._health = ctx.service(Health)
        self._hits, self._table = self._health.pipeline.hits, ctx.service(Fleet).table
        self.load, self.screen, self.commit = (
            ctx.bind(self._load),
            ctx.bind(self._screen),
            ctx.bind(self._commit),
        )

    def __contains__(self, vehicle: str) -> bool:
        return vehicle in self._vehicles

    def points(self, vehicle: str) -> HealthPoints:
        return self._combat.table[vehicle]

    def _load(self, at: int) -> bool:
        row = self._hits[at]
        if (vehicle := self._table.entity_at(row.vehicle)) in self:
            row.before, row.max_health = self.points(vehicle).health, self.points(vehicle).max_health
        return vehicle in self

    def _screen(self, at: int) -> None:
        hit, row = self._health.hit_at(at), self._hits[at]
        # A crash is nobody's fire, so it hurts between friends too.
        blow = replace(_damage_info(hit), instigator=None) if hit.kind == "crash" else _damage_info(hit)
        row.absorbed, row.amount = self._combat.screen(
            blow, pierce=hit.kind in _INTERNAL_KINDS and not hit.outside
        )

    def _commit(self, at: int) -> None:
        hit, row = self._health.hit_at(at), self._hits[at]
        self.points(hit.vehicle).health = row.after
        if row.damaged:
            self._combat.emit_damaged(_damage_info(hit), row.before - row.after)

    def may_fail(self, hit: Hit) -> bool:
        return self._combat.may_die(_damage_info(hit))

    def failed(self, hit: Hit) -> None:
        self._combat.emit_killed(_damage_info(hit))

    def healed(self, vehicle: str, restored: float, *, revived: bool) -> None:
        if revived:
            self._combat.emit_revived(vehicle, respawned=False)
        else:
            self._ctx.emit(Healed(target=vehicle, amount=restored, health=self._combat.health(vehicle)))
