"""A ship's broken rooms, fires, teams' health, power and heat in `vehicle.changed`."""

from typing import Annotated

from pydantic import Field

from crumple.core.context import Context
from crumple.core.errors import CrumpleError
from crumple.core.record import Record
from crumple.kits.ship.internals.deck import SYSTEMS
from crumple.kits.ship.internals.heat import Heat
from crumple.kits.ship.internals.interiors import Interiors
from crumple.kits.ship.internals.layout import Cell
from crumple.kits.ship.internals.nodes import DamageCause, Nodes
from crumple.kits.vehicle.core import Replicator

PerSystem = Annotated[
    list[Annotated[float, Field(ge=0, le=1e6)]], Field(min_length=len(SYSTEMS), max_length=len(SYSTEMS))
]


class InteriorRecord(Record):
    layout: str
    broken: list[Cell]
    fires: list[Cell]
    teams: list[Annotated[int, Field(ge=0)]]
    """Each team's HP."""
    power: PerSystem
    coolant: PerSystem
    heat: PerSystem
    lost: bool
    exploded: bool


class InteriorReplicator(Replicator[InteriorRecord]):
    record = InteriorRecord

    def __init__(self, ctx: Context, interiors: Interiors, nodes: Nodes, heat: Heat) -> None:
        self.name, self._interiors, self._nodes, self._heat = ctx.kit_id, interiors, nodes, heat

    def covers(self, vehicle: str) -> bool:
        return vehicle in self._interiors.table

    def capture(self, vehicle: str) -> InteriorRecord:
        inside, plant, systems = self._interiors[vehicle], self._interiors.table[vehicle], range(len(SYSTEMS))
        return InteriorRecord(
            layout=inside.layout,
            broken=self._interiors.broken(vehicle),
            fires=[fire.cell for fire in inside.fires],
            teams=[crew.hp for crew in inside.crews],
            power=[plant.power[index] for index in systems],
            coolant=[plant.coolant[index] for index in systems],
            heat=[plant.heat[index] for index in systems],
            lost=plant.lost,
            exploded=inside.exploded,
        )

    def check(self, vehicle: str, state: InteriorRecord) -> None:
        deck = self._interiors.deck_named(state.layout, "record")
        strays = [cell for cell in state.broken if cell not in deck.nodes]
        if strays := strays + [cell for cell in state.fires if cell not in deck.corridors]:
            raise CrumpleError(
                f"record: the cell {list(strays[0])} does not fit this world's layout {state.layout!r}. "
                "Give both worlds the same ship layouts."
            )

    def apply(self, vehicle: str, state: InteriorRecord) -> None:
        interiors, nodes = self._interiors, self._nodes
        if interiors[vehicle].layout != state.layout or (interiors.is_lost(vehicle) and not state.lost):
            interiors.fit(vehicle, state.layout)
        inside, plant = interiors[vehicle], interiors.table[vehicle]
        plant.lost, inside.exploded = state.lost, state.exploded
        for cell in [cell for cell in interiors.broken(vehicle) if cell not in state.broken]:
            nodes.set_repaired(vehicle, cell, "script")
        for cell in state.broken:
            if not interiors.is_broken(vehicle, cell):
                nodes.set_broken(vehicle, cell, DamageCause("replicated"))
        for fire in [fire for fire in inside.fires if fire.cell not in state.fires]:
            nodes.remove_fire(vehicle, fire)
        for cell in state.fires:
            nodes.ignite(vehicle, cell, None)
        for crew, hp in zip(inside.crews, state.teams, strict=False):
            crew.hp = min(hp, crew.max_hp)
        for index in range(len(SYSTEMS)):
            plant.power[index], plant.coolant[index] = state.power[index], state.coolant[index]
            plant.heat[index] = min(1.0, state.heat[index])
        self._heat.rebalance(vehicle)
        interiors.publish(vehicle)
