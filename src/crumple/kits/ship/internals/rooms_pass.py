"""The rooms pass: which cell a hit on the hull lands in, and the node that it breaks."""

from typing import Any

from crumple.core import lists
from crumple.core.binding import invoke
from crumple.core.hook_chain import is_cancelled
from crumple.core.jit import helper
from crumple.core.ordering import NO_ROW, find_row
from crumple.core.pool import Pool
from crumple.core.random import uniform
from crumple.core.vectors import clamp, put, sub, to_local, vec
from crumple.kits.ship.internals.deck import cell_along
from crumple.kits.ship.internals.layout import Cell
from crumple.kits.ship.internals.rows import ANYWHERE, BrokenNode, RoomTables, Strike
from crumple.kits.ship.internals.state import InteriorRow
from crumple.kits.vehicle.core import has_point
from crumple.physics import axes


@helper
def strike_vehicles(tables: RoomTables, land: int) -> None:
    pipeline = tables.pipeline
    for at in range(pipeline.round.first, pipeline.round.end):
        hit = pipeline.hits[at]
        if hit.damaged:
            row = _ship_reached(tables, pipeline.vehicles[hit.vehicle].id, hit.kind, hit.after)
            if row != NO_ROW:
                strike = tables.strikes.add()
                strike.ship, strike.hit = row, hit
    if len(tables.strikes):
        invoke(land, 0)
        invoke(tables.report, 0)


@helper
def strike_combatant(damaged: Any, tables: RoomTables, land: int) -> None:
    """For `combat.damaged`, which is all that is heard of a hit on something like a station."""
    pipeline, row = tables.pipeline, _ship_reached(tables, damaged.target, damaged.kind, damaged.health)
    vehicle = find_row(pipeline.lookup, damaged.target)
    has_hull = vehicle != NO_ROW and pipeline.vehicles[vehicle].vitals.max_health == 0.0
    if row != NO_ROW and not has_hull:
        strike = tables.strikes.add()
        strike.ship, hit = row, strike.hit
        hit.amount, hit.kind, hit.origin = damaged.amount, damaged.kind, damaged.origin
        hit.source, hit.instigator = damaged.source, damaged.instigator
        put(hit.point, vec(damaged.point))
        invoke(land, 0)
        invoke(tables.report, 0)


@helper
def land_strikes(tables: RoomTables) -> None:
    for at in range(len(tables.strikes)):
        strike = tables.strikes[at]
        ship, asked = tables.ships[strike.ship], tables.hit_hook.row
        if ship.lost or not tables.clock.authority:
            continue
        x, y = _cell_under(tables, strike) if strike.x == ANYWHERE else (strike.x, strike.y)
        asked.entity, asked.x, asked.y, asked.source = ship.id, x, y, strike.hit.source
        if is_cancelled(tables.hit_hook):
            continue
        cell = tables.decks.floor[_nearest(tables, strike.ship, (asked.x, asked.y), False)]
        strike.x, strike.y, strike.landed = cell.x, cell.y, True
        intact = _nearest(tables, strike.ship, (cell.x, cell.y), True) if cell.is_node else NO_ROW
        if intact != NO_ROW:
            cell = tables.decks.floor[intact]
        strike.landed_x, strike.landed_y = cell.x, cell.y
        if intact != NO_ROW and (not tables.break_hook.state.tapped or invoke(tables.may_break, at) != 0):
            add_broken(tables.broken, ship, (cell.x, cell.y))
            strike.broke = True


@helper
def add_broken(broken: Pool[BrokenNode], ship: InteriorRow, cell: Cell) -> None:
    node = lists.append(broken, ship.broken)
    node.x, node.y = cell


@helper
def find_broken(broken: Pool[BrokenNode], ship: InteriorRow, cell: Cell) -> int:
    """The index of a broken node in its list, or 0 if it is intact."""
    for node in broken.linked_from(ship.broken.first):
        if node.x == cell[0] and node.y == cell[1]:
            return node.index
    return 0


@helper
def _ship_reached(tables: RoomTables, entity: int, kind: int, health: float) -> int:
    for at in range(len(tables.harmless_kinds)):
        if tables.harmless_kinds[at] == kind:
            return NO_ROW
    return find_row(tables.lookup, entity) if health > 0.0 else NO_ROW


@helper
def _cell_under(tables: RoomTables, strike: Strike) -> Cell:
    """The deck is stretched over the hull's box. A hit from no direction lands anywhere."""
    deck, chance = tables.decks.of_ship[strike.ship], uniform(tables.random)
    row = find_row(tables.bodies.lookup, tables.ships[strike.ship].id)
    if row == NO_ROW or not has_point(strike.hit.point):
        cell = tables.decks.floor[deck.first + int(chance * (deck.end - deck.first))]
        return cell.x, cell.y
    body, kept = tables.bodies.rows[row], 1.0 - tables.settings.penetration * chance
    port, _, ahead = to_local(axes(body), sub(vec(strike.hit.point), vec(body.box_centre)))
    x = cell_along(deck.left, deck.width, 0.5 - 0.5 * kept * clamp(port / body.half[0], -1.0, 1.0))
    y = cell_along(deck.top, deck.height, 0.5 - 0.5 * kept * clamp(ahead / body.half[2], -1.0, 1.0))
    cell = tables.decks.floor[_nearest(tables, strike.ship, (x, y), False)]
    return cell.x, cell.y


@helper
def _nearest(tables: RoomTables, row: int, to: Cell, intact_node: bool) -> int:
    """The index of the nearest floor, or intact node, by Manhattan distance. A tie goes to the first."""
    deck, floor, nearest, min_steps = tables.decks.of_ship[row], tables.decks.floor, NO_ROW, 0
    for at in range(deck.first, deck.end):
        cell = floor[at]
        steps = abs(cell.x - to[0]) + abs(cell.y - to[1])
        if (nearest == NO_ROW or steps < min_steps) and (
            not intact_node
            or (cell.is_node and find_broken(tables.broken, tables.ships[row], (cell.x, cell.y)) == 0)
        ):
            nearest, min_steps = at, steps
    return nearest
