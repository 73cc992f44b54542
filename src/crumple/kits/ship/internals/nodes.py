"""The one place where nodes break and are repaired, fires start and stop, and a ship explodes."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from crumple.core import lists
from crumple.core.context import Context
from crumple.kits.play.combat import Combat
from crumple.kits.ship.internals.contract import (
    BreakHook,
    FireOut,
    FireStarted,
    NodeDamaged,
    NodeRepaired,
    NodeRepairHook,
    RepairSource,
    ShipExploded,
    ShipExplodeHook,
    node_id,
)
from crumple.kits.ship.internals.interiors import Interiors
from crumple.kits.ship.internals.layout import Cell
from crumple.kits.ship.internals.rooms_pass import add_broken, find_broken
from crumple.kits.ship.internals.state import DeckFire
from crumple.kits.vehicle.core import Fleet, Health


@dataclass(frozen=True)
class DamageCause:
    cause: str
    source: str | None = None
    """Who did it."""


class Nodes:
    def __init__(self, ctx: Context, interiors: Interiors) -> None:
        self._ctx, self._interiors = ctx, interiors
        self._combat, self._fleet, self._health = ctx.service(Combat), ctx.service(Fleet), ctx.service(Health)

    def can_change(self, ship: str) -> bool:
        return not self._interiors.is_lost(ship) and self._ctx.authority

    def damage(self, ship: str, cell: Cell, blame: DamageCause) -> bool:
        can_break = self.can_change(ship) and not self._interiors.is_broken(ship, cell)
        if not can_break or not self.may_break(ship, cell, blame):
            return False
        self.set_broken(ship, cell, blame)
        if self._is_fatal(ship, cell):
            self._explode(ship, blame)
        return True

    def may_break(self, ship: str, cell: Cell, blame: DamageCause) -> bool:
        hook = BreakHook(**self._facts(ship, cell), cause=blame.cause, source=blame.source)
        return not self._ctx.ask(hook).cancelled

    def set_broken(self, ship: str, cell: Cell, blame: DamageCause) -> None:
        add_broken(self._interiors.broken_nodes, self._interiors.table[ship], cell)
        self._report_broken(ship, cell, blame)

    def struck(self, ship: str, cell: Cell, blame: DamageCause) -> None:
        """The rooms pass has broken a node. A pass cannot learn whether a wreck is allowed, so that waits."""
        self._report_broken(ship, cell, blame)
        if self._is_fatal(ship, cell):
            self._ctx.defer(ship, partial(self._explode_if_fatal, ship, cell, blame))

    def _report_broken(self, ship: str, cell: Cell, blame: DamageCause) -> None:
        self._ctx.emit(NodeDamaged(**self._facts(ship, cell), cause=blame.cause, source=blame.source))
        for foreman in self._interiors.foremen:
            foreman.broken(node_id(ship, cell))
        self._interiors.update_weights(ship, cell)

    def repair(self, ship: str, cell: Cell, by: RepairSource, team: str | None = None) -> bool:
        facts = self._facts(ship, cell)
        if not self._interiors.is_broken(ship, cell) or not self.can_change(ship):
            return False
        if self._ctx.ask(NodeRepairHook(**facts, by=by)).cancelled:
            return False
        self.set_repaired(ship, cell, by, team)
        return True

    def set_repaired(self, ship: str, cell: Cell, by: RepairSource, team: str | None = None) -> None:
        broken, row = self._interiors.broken_nodes, self._interiors.table[ship]
        lists.remove(broken, row.broken, find_broken(broken, row, cell))
        self._ctx.emit(NodeRepaired(**self._facts(ship, cell), by=by, team=team))
        for foreman in self._interiors.foremen:
            foreman.repaired(node_id(ship, cell), by)
        self._interiors.update_weights(ship, cell)

    def overhaul(self, ship: str, cell: Cell) -> None:
        for foreman in self._interiors.foremen:
            foreman.overhauled(node_id(ship, cell))
        self._interiors.update_weights(ship, cell)

    def maintain(self, ship: str, cell: Cell, team: str) -> None:
        for foreman in self._interiors.foremen:
            foreman.maintained(node_id(ship, cell), team)
        self._interiors.update_weights(ship, cell)

    def ignite(self, ship: str, cell: Cell, source: str | None) -> None:
        fires = self._interiors[ship].fires
        if all(fire.cell != cell for fire in fires):
            fires.append(DeckFire(cell, self.next_spread_tick(), source))
            self._ctx.emit(FireStarted(entity=ship, cell=cell, source=source))
            self.fires_changed(ship)

    def extinguish(self, ship: str, cell: Cell, team: str | None = None) -> bool:
        fires = self._interiors[ship].fires
        fire = next((fire for fire in fires if fire.cell == cell), None)
        if fire is None or not self.can_change(ship):
            return False
        self.remove_fire(ship, fire, team)
        return True

    def remove_fire(self, ship: str, fire: DeckFire, team: str | None = None) -> None:
        self._interiors[ship].fires.remove(fire)
        self._ctx.emit(FireOut(entity=ship, cell=fire.cell, team=team))
        self.fires_changed(ship)

    def next_spread_tick(self) -> int:
        """Fires that do not spread are still looked at, in case the setting changes."""
        return self._ctx.tick + max(1, self._ctx.ticks(self._interiors.settings().fire_seconds or 60.0))

    def fires_changed(self, ship: str) -> None:
        inside, burning = self._interiors[ship], self._interiors.state.burning
        if inside.fires and not self._interiors.is_lost(ship):
            burning[ship] = min(fire.spread_tick for fire in inside.fires)
        else:
            burning.pop(ship, None)
        inside.revision += 1
        self._interiors.assess(ship)

    def _is_fatal(self, ship: str, cell: Cell) -> bool:
        """Whether it is a system's node, and none of those is intact."""
        cells = [one for system in self._interiors.deck(ship).systems.values() for one in system]
        return cell in cells and not self._interiors.intact(ship, cells)

    def _explode_if_fatal(self, ship: str, cell: Cell, blame: DamageCause) -> None:
        """Listeners may have repaired or removed it meanwhile."""
        there = self._ctx.installed and ship in self._interiors.table
        if there and self.can_change(ship) and self._is_fatal(ship, cell):
            self._explode(ship, blame)

    def _explode(self, ship: str, blame: DamageCause) -> None:
        inside = self._interiors[ship]
        source = blame.source if blame.source in self._ctx.entities else None
        if not self._ctx.ask(ShipExplodeHook(entity=ship, source=source)).cancelled and self._kill(
            ship, source
        ):
            inside.exploded = self._interiors.table[ship].lost = True
            inside.last_cause = blame.cause
            self._ctx.emit(ShipExploded(entity=ship, source=source))

    def _kill(self, ship: str, source: str | None) -> bool:
        """Through the kit that owns its health, whose own hooks may still spare it."""
        if ship in self._fleet.table:
            return self._health.wreck(ship, "internal", source)
        return ship not in self._combat or self._combat.kill(ship, source, kind="internal")

    def _facts(self, ship: str, cell: Cell) -> dict[str, Any]:
        room = self._interiors.deck(ship).nodes[cell]
        return {"entity": ship, "node": node_id(ship, cell), "name": room.name, "system": room.system}
