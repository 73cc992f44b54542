"""The registry of ship interiors: layouts, node and team ids, and system coefficients."""

import math
from collections.abc import Callable
from functools import partial

from crumple.core import lists
from crumple.core.audit import CorruptState
from crumple.core.context import Context
from crumple.core.derived import Derived
from crumple.core.errors import CrumpleError, quote, unknown
from crumple.core.tables import Block
from crumple.kits.ship.internals.contract import (
    INTERIOR,
    MAX_COEFFICIENT,
    CoefficientsChanged,
    Foreman,
    InternalsSettings,
    node_id,
    ship_of,
)
from crumple.kits.ship.internals.deck import COEFFICIENTS, SYSTEM_OF, SYSTEMS, Deck
from crumple.kits.ship.internals.layout import BUILT_IN_LAYOUTS, Cell, ShipLayout
from crumple.kits.ship.internals.rooms_pass import find_broken
from crumple.kits.ship.internals.rows import BrokenNode, DeckRow, Decks, FloorCell
from crumple.kits.ship.internals.state import Crew, Interior, InteriorRow, InternalsState
from crumple.kits.vehicle.core import Ability, Assessment, Capabilities, Fleet, Health
from crumple.kits.vehicle.spaceship import Spaceships

COLLECTION = "ship_layouts"
_DEFAULT_LAYOUT = "cruiser"
_ABILITIES: tuple[tuple[Ability, str], ...] = (
    ("propel", "impulse"),
    ("steer", "maneuver"),
    ("lane", "maneuver"),
)


def team_id(ship: str, index: int) -> str:
    return f"{ship}:dc{index + 1}"


class Interiors:
    def __init__(self, ctx: Context, settings: Callable[[], InternalsSettings]) -> None:
        self._ctx, self.settings = ctx, settings
        self.table = ctx.table("ship with an interior", InteriorRow)
        self.broken_nodes = ctx.lists("broken node", BrokenNode, self.table, "broken")
        self.deck_rows = Derived(self._deck_rows, Decks(Block(DeckRow, 0).rows, Block(FloorCell, 0).rows))
        self.state = ctx.state(InternalsState)
        self.foremen = ctx.contributions(Foreman)
        self._fleet, self._capabilities = ctx.service(Fleet), ctx.service(Capabilities)
        self._health = ctx.service(Health)
        self._decks: dict[str, Deck] = {}

    # Layouts.

    def read_layouts(self) -> None:
        layouts = BUILT_IN_LAYOUTS | {one.id: one for one in self._ctx.documents(COLLECTION, ShipLayout)}
        known = self._decks
        self._decks = {
            name: known[name] if name in known and known[name].layout == layout else Deck(layout)
            for name, layout in layouts.items()
        }
        self.deck_rows.invalidate()

    def _deck_rows(self) -> Decks:
        of_ship = Block(DeckRow, len(self.table.array))
        floor: list[tuple[int, int, bool]] = []
        by_layout: dict[str, tuple[int, ...]] = {}
        for ship, inside in self.state.ships.items():
            if inside.layout not in by_layout:
                deck, first = self._decks[inside.layout], len(floor)
                floor += [(*cell, cell in deck.nodes) for cell in deck.floor]
                by_layout[inside.layout] = first, len(floor), *deck.corner, deck.width, deck.height
            of_ship.array[self.table.index(ship)] = by_layout[inside.layout]
        cells = Block(FloorCell, len(floor))
        cells.array[:] = floor
        return Decks(of_ship.rows, cells.rows)

    def audit(self) -> None:
        if sorted(self.state.ships) != sorted(self.table):
            raise CorruptState("a ship has only half of its interior")
        for ship in self.table:
            deck, broken = self.deck_named(self[ship].layout, ship), self.broken(ship)
            if len(deck.nodes.keys() & broken) != len(broken):
                raise CorruptState(f"a broken node of {ship} is listed twice, or is in no room")

    def deck_named(self, layout: str, where: str = "") -> Deck:
        if not isinstance(layout, str) or layout not in self._decks:
            raise unknown("ship layout", layout, self._decks, where)
        return self._decks[layout]

    def layout_for(self, entity: str) -> str | None:
        """None for something that has no inside."""
        own, ships = self._ctx.entities[entity].components.get(INTERIOR), self.spaceships(entity)
        if own is None and ships is None:
            return None
        document = ships.document(entity) if ships else None
        namesake = document.id if document and document.id in self._decks else _DEFAULT_LAYOUT
        named = (own or {}).get("layout") or (document.layout if document else None)
        return named or self.settings().layout or namesake

    # Finding things.

    def spaceships(self, ship: str) -> Spaceships | None:
        """The service that flies it, if it is a spaceship."""
        ships = self._ctx.find(Spaceships)
        return ships if ships is not None and ship in ships else None

    def __getitem__(self, ship: str) -> Interior:
        self.table.index(ship)
        return self.state.ships[ship]

    def deck(self, ship: str) -> Deck:
        return self._decks[self[ship].layout]

    def find_node(self, node: object) -> Cell | None:
        if not isinstance(node, str) or (ship := ship_of(node)) not in self.table:
            return None
        x, _, y = node[len(ship) + 1 :].partition(",")
        cell = (int(x[:9]), int(y[:9])) if x.isdecimal() and y.isdecimal() else None
        return cell if cell and cell in self.deck(ship).nodes and node == node_id(ship, cell) else None

    def locate(self, node: str) -> tuple[str, Cell]:
        if (cell := self.find_node(node)) is None:
            raise CrumpleError(
                f"Unknown node {quote(node)}. Use an id from nodes() or role(), like 'e1:4,0'."
            )
        return ship_of(node), cell

    def crews(self, ship: str) -> dict[str, Crew]:
        return {team_id(ship, index): crew for index, crew in enumerate(self[ship].crews)}

    def find_crew(self, team: object) -> Crew | None:
        known = isinstance(team, str) and ship_of(team) in self.table
        return self.crews(ship_of(str(team))).get(str(team)) if known else None

    def crew(self, team: str) -> Crew:
        if (crew := self.find_crew(team)) is None:
            raise CrumpleError(f"Unknown team {quote(team)}. Use an id from teams(), like 'e1:dc1'.")
        return crew

    def is_lost(self, ship: str) -> bool:
        return self.table[ship].lost

    def broken(self, ship: str) -> list[Cell]:
        """In the order in which they broke."""
        return [(node.x, node.y) for node in self.broken_nodes.linked_from(self.table[ship].broken.first)]

    def is_broken(self, ship: str, cell: Cell) -> bool:
        return find_broken(self.broken_nodes, self.table[ship], cell) != 0

    def intact(self, ship: str, cells: list[Cell]) -> list[Cell]:
        broken = set(self.broken(ship))
        return [cell for cell in cells if cell not in broken]

    # Adding and removing.

    def fit(self, ship: str, layout: str) -> None:
        """Give a ship a new interior, in place of any that it has."""
        deck, teams, old = self.deck_named(layout), self.settings().teams, self.state.ships.get(ship)
        posts = [deck.rally[index % len(deck.rally)] for index in range(teams.count)]
        inside = Interior(layout, [Crew(post, post, post, teams.hp, teams.hp) for post in posts])
        if old is not None:
            inside.coefficients, inside.revision = old.coefficients, old.revision + 1
            self.mark_changed(ship)
        self.state.ships[ship] = inside
        self.state.burning.pop(ship, None)
        plant = self._blank_row(ship)
        for index in range(len(SYSTEMS)):
            plant.power[index] = 1.0
        for foreman in self.foremen:
            foreman.renewed(ship)
        self.update_weights(ship)

    def _blank_row(self, ship: str) -> InteriorRow:
        if ship in self.table:
            lists.clear(self.broken_nodes, self.table[ship].broken)
        self.table.discard(ship)
        self.deck_rows.invalidate()
        return self.table.add(ship)

    def mark_changed(self, ship: str) -> None:
        self._health.mark_changed(ship, "internal")

    def forget(self, ship: str) -> None:
        self.state.ships.pop(ship, None)
        self.state.burning.pop(ship, None)

    # Coefficients.

    def weight(self, ship: str, cell: Cell) -> float:
        return 0.0 if self.is_broken(ship, cell) else self._intact_weight(ship, cell)

    def _intact_weight(self, ship: str, cell: Cell) -> float:
        return math.prod([foreman.weight(node_id(ship, cell)) for foreman in self.foremen], start=1.0)

    def update_weights(self, ship: str, changed: Cell | None = None) -> None:
        """Recompute the coefficients, or those that one node serves, and apply them to the ship."""
        inside, weight = self[ship], partial(self._intact_weight, ship)
        fresh = {
            name: min(MAX_COEFFICIENT, math.fsum(map(weight, self.intact(ship, cells))) / len(cells))
            for name, cells in self.deck(ship).serving.items()
            if cells and (changed is None or changed in cells)
        }
        coefficients = (dict.fromkeys(COEFFICIENTS, 1.0) if changed is None else inside.coefficients) | fresh
        inside.revision += 1
        if coefficients != inside.coefficients:
            inside.coefficients = coefficients
            self._ctx.emit(CoefficientsChanged(entity=ship, coefficients=dict(coefficients)))
        if fresh or changed is None:
            self.publish(ship)

    def effectiveness(self, ship: str) -> dict[str, float]:
        power, overdrive = self.table[ship].power, self.settings().overdrive
        output = {
            system: min(power[index], 1.0) + overdrive * max(power[index] - 1.0, 0.0)
            for index, system in enumerate(SYSTEMS)
        }
        return {name: value * output[SYSTEM_OF[name]] for name, value in self[ship].coefficients.items()}

    def reason(self, ship: str, coefficient: str) -> str:
        """Why a coefficient gives less than it could."""
        cells = self.deck(ship).serving[coefficient]
        if len(self.intact(ship, cells)) < len(cells):
            return f"{coefficient}_damaged"
        worn = self[ship].coefficients[coefficient] < 1.0
        return f"{coefficient}_worn" if worn else f"{SYSTEM_OF[coefficient]}_power_low"

    def publish(self, ship: str) -> None:
        if ships := self.spaceships(ship):
            ships.set_coefficients(ship, self.effectiveness(ship), key=self._ctx.kit_id)
        self.assess(ship)

    def assess(self, ship: str) -> None:
        if ship not in self._fleet.table:
            return
        output = self.effectiveness(ship)
        losses = [
            (ability, output[name], self.reason(ship, name))
            for ability, name in _ABILITIES
            if output[name] < 1.0
        ]
        hazards = ["deck_fire"] if self[ship].fires else []
        assessment = Assessment(losses, hazards, worsening=bool(hazards)) if losses or hazards else None
        self._capabilities.report(ship, self._ctx.kit_id, assessment)

    def withdraw(self, ship: str) -> None:
        """Leave a ship as if it had never had an inside."""
        if ships := self.spaceships(ship):
            ships.set_coefficients(ship, key=self._ctx.kit_id)
        if ship in self._fleet.table:
            self._capabilities.report(ship, self._ctx.kit_id, None)
