"""The tables that the rooms pass reads."""

from typing import NamedTuple

import numpy as np

from crumple.core.hook_chain import Question
from crumple.core.lists import Node
from crumple.core.pool import Pool
from crumple.core.refs import View
from crumple.core.state import Clock
from crumple.core.tables import Group, Ints, Rows
from crumple.kits.ship.internals.contract import InternalsSettings
from crumple.kits.ship.internals.state import InteriorRow
from crumple.kits.vehicle.core import HitRow, Pipeline
from crumple.physics import BodyView

ANYWHERE = -1


class BrokenNode(Node):
    x: int
    y: int


class FloorCell(Group):
    x: int
    y: int
    is_node: bool


class DeckRow(Group):
    first: int
    end: int
    """Its floor is the cells from `first` up to this."""
    left: int
    top: int
    width: int
    height: int


class Decks(NamedTuple):
    of_ship: Rows[DeckRow]
    """By the ship's row."""
    floor: Rows[FloorCell]


class Strike(Group):
    """A hit that has reached the inside of a ship."""

    ship: int
    """Its row."""
    hit: HitRow
    x: int = ANYWHERE
    y: int
    """The cell that it strikes. If none is given, the hit's point chooses it."""
    landed_x: int
    landed_y: int
    """Where it does harm: the same cell, unless that was broken already."""
    landed: bool
    broke: bool


class RoomTables(View):
    ships: Rows[InteriorRow]
    lookup: Ints
    broken: Pool[BrokenNode]
    decks: Decks
    strikes: Pool[Strike]
    random: np.random.Generator
    harmless_kinds: Ints
    settings: InternalsSettings
    pipeline: Pipeline
    bodies: BodyView
    clock: Clock
    hit_hook: Question
    break_hook: Question
    may_break: int
    """A call into Python, with the index of a strike. It names the node for the hook."""
    report: int
    """A call into Python, for what follows from the strikes. It empties them."""
