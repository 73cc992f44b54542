"""Cached lists of the active bodies, so that a tick does not read every row of a large world."""

import numpy as np
from numpy.typing import NDArray

from crumple.core.tables import Ints, Table
from crumple.physics.body import Body

FIGURE = -1
"""The `shape` of a kinematic box, which its own kit moves. Queries see it, but the solver never does."""


class Roster:
    """Derived from the body table, so it is never saved."""

    def __init__(self, table: Table[Body]) -> None:
        self._table = table
        self._flags: NDArray[np.bool_] | None = None
        self._rows: Ints | None = None
        self._figures: Ints | None = None

    def flags(self) -> NDArray[np.bool_]:
        """For each row, and perhaps some beyond the last: whether physics moves it."""
        if self._flags is None:
            column = self._table.column
            moving = (column("id") != 0) & ~column("fixed") & ~column("frozen") & (column("shape") != FIGURE)
            self._flags = np.concatenate([moving, np.zeros_like(moving)])
        return self._flags

    def rows(self) -> Ints:
        if self._rows is None:
            self._rows = np.flatnonzero(self.flags())
        return self._rows

    def figures(self) -> Ints:
        if self._figures is None:
            column = self._table.column
            self._figures = np.flatnonzero((column("shape") == FIGURE) & ~column("frozen"))
        return self._figures

    def mark(self, row: int, in_play: bool) -> None:
        if self._table.at(row).shape == FIGURE:
            self._figures = None
        if self._flags is None or row >= len(self._flags):
            self.invalidate()
        elif self._flags[row] != in_play:
            self._flags[row], self._rows = in_play, None

    def invalidate(self) -> None:
        self._flags = self._rows = self._figures = None
