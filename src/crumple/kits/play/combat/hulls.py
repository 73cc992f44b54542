"""For a vehicle type whose hull and shields are a combatant's."""

from collections.abc import Container

from crumple.core.binding import invoke
from crumple.core.context import Context
from crumple.core.jit import helper
from crumple.core.ordering import NO_ROW, find_row
from crumple.core.pool import Pool
from crumple.core.symbols import NONE, symbol, word_of
from crumple.kits.play.combat.contract import DamageInfo, Healed
from crumple.kits.play.combat.rows import CombatTables
from crumple.kits.play.combat.rules import post_damaged, screen
from crumple.kits.play.combat.service import Combat
from crumple.kits.vehicle.core import CRASH, FIRE, Health, HealthPoints, Hit, HitRow, Hull

_INTERNAL_KINDS = (symbol("script"), FIRE, symbol("heat"))
"""The kinds of hit that no shield stops, unless they are dealt through `combat.core`."""


@helper
def _row_struck(tables: CombatTables, hit: HitRow) -> int:
    return find_row(tables.lookup, tables.vehicles[hit.vehicle].id)


@helper
def load_hull(at: int, hits: Pool[HitRow], tables: CombatTables, contains: int) -> bool:
    hit, row = hits[at], _row_struck(tables, hits[at])
    if row == NO_ROW:
        return False
    one = tables.combatants[row]
    one.is_hull = one.is_hull or invoke(contains, one.id) != 0
    if one.is_hull:
        hit.before, hit.max_health = one.health, one.max_health
    return one.is_hull


@helper
def screen_hull(at: int, hits: Pool[HitRow], tables: CombatTables) -> None:
    hit = hits[at]
    # A crash is nobody's fire, so it hurts between friends too.
    instigator = NONE if hit.kind == CRASH else hit.instigator
    pierce = hit.kind in _INTERNAL_KINDS and not hit.outside
    screen(tables, tables.combatants[_row_struck(tables, hit)], hit, instigator, pierce)


@helper
def commit_hull(at: int, hits: Pool[HitRow], tables: CombatTables) -> None:
    hit = hits[at]
    one = tables.combatants[_row_struck(tables, hit)]
    one.health = hit.after
    if hit.damaged:
        post_damaged(tables, one, hit, hit.before - hit.after)


def _damage_info(hit: Hit) -> DamageInfo:
    return DamageInfo(hit.vehicle, hit.amount, hit.kind, hit.source, hit.instigator, hit.point, hit.origin)


class CombatHull(Hull):
    """Contribute one as a `Hull`, and `equip` each of the vehicles. Both services then read one number."""

    def __init__(self, ctx: Context, vehicles: Container[str]) -> None:
        self._ctx, self._vehicles, self._combat = ctx, vehicles, ctx.service(Combat)
        hits, tables = ctx.service(Health).pipeline.hits, self._combat.tables
        self.load = ctx.bind(load_hull, hits, tables, ctx.bind(lambda number: word_of(number) in vehicles))
        self.screen, self.commit = ctx.bind(screen_hull, hits, tables), ctx.bind(commit_hull, hits, tables)

    def __contains__(self, vehicle: str) -> bool:
        return vehicle in self._vehicles

    def points(self, vehicle: str) -> HealthPoints:
        return self._combat.table[vehicle]

    def may_fail(self, hit: Hit) -> bool:
        return self._combat.may_die(_damage_info(hit))

    def failed(self, hit: Hit) -> None:
        self._combat.emit_killed(_damage_info(hit))

    def healed(self, vehicle: str, restored: float, *, revived: bool) -> None:
        if revived:
            self._combat.emit_revived(vehicle, respawned=False)
        else:
            self._ctx.emit(Healed(target=vehicle, amount=restored, health=self._combat.health(vehicle)))
