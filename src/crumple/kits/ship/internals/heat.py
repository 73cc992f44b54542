"""Power, coolant and heat."""

import numpy as np

from crumple.core.context import Context
from crumple.core.errors import Refused
from crumple.kits.play.routes import DamageHeat
from crumple.kits.ship.internals.contract import PowerHook, node_id
from crumple.kits.ship.internals.crews import Crews
from crumple.kits.ship.internals.deck import SYSTEMS
from crumple.kits.ship.internals.interiors import Interiors
from crumple.kits.ship.internals.nodes import DamageCause, Nodes

_ROUNDING = 1e-9


class Heat:
    def __init__(self, ctx: Context, interiors: Interiors, nodes: Nodes, crews: Crews) -> None:
        self._ctx, self._interiors, self._nodes, self._crews = ctx, interiors, nodes, crews
        self._table, self._random = interiors.table, ctx.random("heat")

    def each_tick(self) -> None:
        state, table = self._interiors.state, self._table
        if not state.heating:
            return
        heat, change = table.column("heat"), table.column("heat_per_tick")
        np.clip(heat + change, 0.0, 1.0, out=heat)
        overheated = heat >= 1.0
        state.heating = bool((overheated | (change > 0.0) | ((change < 0.0) & (heat > 0.0))).any())
        due = overheated & (table.column("next_heat_event_tick") <= self._ctx.tick)
        for row, index in np.argwhere(due).tolist():
            self._overheat(table.entity_at(row), index)

    def set_power(self, ship: str, system: str, power: float) -> float:
        plant, index = self._table[ship], SYSTEMS.index(system)
        answer = self._ctx.ask(PowerHook(entity=ship, system=system, power=power))
        if not answer.cancelled:
            plant.power[index] = answer.power
            self.rebalance(ship)
            self._interiors.publish(ship)
        return plant.power[index]

    def free_coolant(self, ship: str) -> float:
        return max(0.0, self._interiors.settings().heat.coolant - self._coolant_in_use(ship))

    def set_coolant(self, ship: str, system: str, units: float) -> None:
        plant, index = self._table[ship], SYSTEMS.index(system)
        available = plant.coolant[index] + self.free_coolant(ship)
        if units > available + _ROUNDING:
            raise Refused(
                f"{ship} has {available:g} units of coolant for its {system} system, not {units:g}. "
                "Take some from another system first.",
                "no_coolant",
            )
        plant.coolant[index] = units
        self.rebalance(ship)

    def set_heat(self, ship: str, system: str, heat: float) -> None:
        self._table[ship].heat[SYSTEMS.index(system)] = heat
        self.rebalance(ship)

    def rebalance(self, ship: str) -> None:
        """Bring the rates in line with the power, the coolant and the settings."""
        plant, rates, used = self._table[ship], self._interiors.settings().heat, self._coolant_in_use(ship)
        for index in range(len(SYSTEMS)):
            if used > rates.coolant + _ROUNDING:
                plant.coolant[index] *= rates.coolant / used
            per_s = rates.rise * max(plant.power[index] - 1.0, 0.0) - rates.cooling * plant.coolant[index]
            plant.heat_per_tick[index] = per_s * self._ctx.dt
            if self._interiors.is_lost(ship):
                plant.heat[index] = plant.heat_per_tick[index] = 0.0
        self._interiors.state.heating = True
        self._interiors.mark_changed(ship)

    def _coolant_in_use(self, ship: str) -> float:
        return sum(self._table[ship].coolant[index] for index in range(len(SYSTEMS)))

    def _overheat(self, ship: str, index: int) -> None:
        interval = self._ctx.ticks(self._interiors.settings().heat.interval)
        self._table[ship].next_heat_event_tick[index] = self._ctx.tick + interval
        if not self._nodes.can_change(ship):
            return
        system = SYSTEMS[index]
        intact = self._interiors.intact(ship, self._interiors.deck(ship).systems[system])
        cell = intact[self._random.integers(len(intact))] if intact else None
        node = node_id(ship, cell) if cell else None
        self._ctx.emit(
            DamageHeat(target=ship, origin=ship, source=ship, kind="heat", system=system, node=node)
        )
        if cell:
            self._nodes.damage(ship, cell, DamageCause("heat"))
            self._crews.update(ship)
