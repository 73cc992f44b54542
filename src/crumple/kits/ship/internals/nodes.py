"""The one place where nodes break and are repaired, fires start and stop, and a ship explodes."""

from dataclasses import dataclass
from typing import Any

from crumple.core.context import Context
from crumple.core.vectors import Vec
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
from crumple.kits.ship.internals.state import DeckFire
from crumple.kits.vehicle.core import Fleet, Health


@dataclass(frozen=True)
class DamageCause:
    cause: str
    source: str | None = None
    """Who did it."""
    origin: str | None = None
    """What it was done with, such as a shot."""
    instigator: str | None = None
    kind: str = "script"
    amount: float = 0.0
    point: Vec | None = None


class Nodes:
    def __init__(self, ctx: Context, interiors: Interiors) -> None:
        self._ctx, self._interiors = ctx, interiors
        self._combat, self._fleet, self._health = ctx.service(Combat), ctx.service(Fleet), ctx.service(Health)

    def can_change(self, ship: str) -> bool:
        return not self._interiors[ship].lost and self._ctx.authority

    def damage(self, ship: str, cell: Cell, blame: DamageCause) -> bool:
        inside = self._interiors[ship]
        if cell in inside.broken or not self.can_change(ship):
            return False
        facts = {**self._facts(ship, cell), "cause": blame.cause, "source": blame.source}
        if self._ctx.ask(BreakHook(**facts)).cancelled:
            return False
        self.set_broken(ship, cell, blame)
        if facts["system"]:
            self._check_explosion(ship, blame)
        return True

    def set_broken(self, ship: str, cell: Cell, blame: DamageCause) -> None:
        self._interiors[ship].broken.append(cell)
        self._ctx.emit(NodeDamaged(**self._facts(ship, cell), cause=blame.cause, source=blame.source))
        for foreman in self._interiors.foremen:
            foreman.broken(node_id(ship, cell))
        self._interiors.update_weights(ship, cell)

    def repair(self, ship: str, cell: Cell, by: RepairSource, team: str | None = None) -> bool:
        inside, facts = self._interiors[ship], self._facts(ship, cell)
        if cell not in inside.broken or not self.can_change(ship):
            return False
        if self._ctx.ask(NodeRepairHook(**facts, by=by)).cancelled:
            return False
        self.set_repaired(ship, cell, by, team)
        return True

    def set_repaired(self, ship: str, cell: Cell, by: RepairSource, team: str | None = None) -> None:
        self._interiors[ship].broken.remove(cell)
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
        if inside.fires and not inside.lost:
            burning[ship] = min(fire.spread_tick for fire in inside.fires)
        else:
            burning.pop(ship, None)
        inside.revision += 1
        self._interiors.assess(ship)

    def _check_explosion(self, ship: str, blame: DamageCause) -> None:
        inside, systems = self._interiors[ship], self._interiors.deck(ship).systems
        if any(self._interiors.intact(ship, cells) for cells in systems.values()):
            return
        source = blame.source if blame.source in self._ctx.entities else None
        if not self._ctx.ask(ShipExplodeHook(entity=ship, source=source)).cancelled and self._kill(
            ship, source
        ):
            inside.exploded = inside.lost = True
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
