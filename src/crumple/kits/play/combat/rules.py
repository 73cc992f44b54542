"""Teams, admission, the damage hook and the shield. Kernels run them for hulls, and Python for the rest."""

from crumple.core.event_buffers import post
from crumple.core.hook_chain import is_cancelled
from crumple.core.jit import helper
from crumple.core.ordering import NO_ROW, find_row
from crumple.core.symbols import NONE, symbol
from crumple.core.vectors import put, vec
from crumple.kits.play.combat.rows import Combatant, CombatTables
from crumple.kits.play.combat.shields import strikes_aft
from crumple.kits.vehicle.core import HitRow

_NO_AUTHORITY, _DEAD, _PROTECTED, _FRIENDLY = map(
    symbol, ("non-authoritative", "dead", "protected", "friendly_fire")
)
_FORE, _AFT = symbol("fore"), symbol("aft")


@helper
def team_of(tables: CombatTables, entity: int) -> int:
    """Its own, or for a vehicle that has none, its driver's."""
    row = find_row(tables.member_lookup, entity)
    if row == NO_ROW:
        row = find_row(tables.member_lookup, driver_of(tables, entity))
    return NONE if row == NO_ROW else tables.members[row].team


@helper
def driver_of(tables: CombatTables, entity: int) -> int:
    row = find_row(tables.vehicle_lookup, entity)
    return NONE if row == NO_ROW else tables.vehicles[row].driver


@helper
def spares(tables: CombatTables, team: int, target: int) -> bool:
    """Whether a team's fire leaves an entity alone."""
    return team != NONE and not tables.settings.friendly_fire and team_of(tables, target) == team


@helper
def takes_hits(tables: CombatTables, entity: int) -> bool:
    """Whether shots and blasts go to `Combat.enter`, and not to the entry of vehicles."""
    row = find_row(tables.vehicle_lookup, entity)
    as_vehicle = row != NO_ROW and tables.vehicles[row].vitals.vulnerable
    return not as_vehicle and find_row(tables.lookup, entity) != NO_ROW


@helper
def admit(tables: CombatTables, one: Combatant, hit: HitRow, instigator: int, forced: bool) -> bool:
    if not tables.clock.authority:
        reason = _NO_AUTHORITY
    elif one.health <= 0.0:
        reason = _DEAD
    elif not forced and tables.clock.tick < one.immune_until_tick:
        reason = _PROTECTED
    elif not forced and _is_friendly(tables, one.id, instigator):
        reason = _FRIENDLY
    else:
        return True
    event = post(tables.refused)
    event.target, event.reason, event.amount = one.id, reason, hit.amount
    event.kind, event.source = hit.kind, hit.source
    return False


@helper
def screen(tables: CombatTables, one: Combatant, hit: HitRow, instigator: int, pierce: bool) -> None:
    """Admit a hit, ask its hook, and move what the shield takes from `amount` to `absorbed`."""
    if hit.amount <= 0.0 or not admit(tables, one, hit, instigator, False):
        hit.amount = 0.0
        return
    aft = one.split and strikes_aft(tables.bodies, one.id, hit)
    shield, asked = one.aft if aft else one.fore, tables.damage_hook.row
    asked.target, asked.amount, asked.health, asked.shield = one.id, hit.amount, one.health, shield.charge
    asked.kind, asked.source, asked.instigator = hit.kind, hit.source, instigator
    hit.amount = 0.0 if is_cancelled(tables.damage_hook) else asked.amount
    if pierce or hit.amount <= 0.0:
        return
    shield.hit_tick, hit.absorbed = tables.clock.tick, min(shield.charge, hit.amount)
    if hit.absorbed > 0.0:
        shield.charge -= hit.absorbed
        hit.amount -= hit.absorbed
        event = post(tables.absorbed)
        event.target, event.amount, event.shield = one.id, hit.absorbed, shield.charge
        event.source, event.side = hit.source, _AFT if aft else _FORE if one.split else NONE
        put(event.point, vec(hit.point))


@helper
def post_damaged(tables: CombatTables, one: Combatant, hit: HitRow, lost: float) -> None:
    event = post(tables.damaged)
    event.target, event.amount, event.health, event.kind = one.id, lost, one.health, hit.kind
    event.source, event.instigator, event.origin = hit.source, hit.instigator, hit.origin
    put(event.point, vec(hit.point))


@helper
def _is_friendly(tables: CombatTables, target: int, instigator: int) -> bool:
    """One's own doing always hurts, and so does that of the vehicle that one drives."""
    if instigator in (NONE, target) or driver_of(tables, instigator) == target:
        return False
    return spares(tables, team_of(tables, instigator), target)
