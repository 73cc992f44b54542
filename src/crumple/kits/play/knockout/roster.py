"""Who is in the match: keeps the contestants' rows in line with the entities and their tags."""

import numpy as np

from crumple.core.audit import CorruptState, require_within
from crumple.core.entities import EntityChanges
from crumple.core.kit import KitView
from crumple.core.ordering import NO_ROW
from crumple.core.symbols import NONE, symbol, word_of
from crumple.core.tables import new_row, number_of
from crumple.kits.play.knockout.contract import KnockoutSettings
from crumple.kits.play.knockout.rows import Contestant, MatchState, MatchView, find_contestant
from crumple.kits.vehicle.core import Fleet


class Roster:
    def __init__(self, kit: KitView[KnockoutSettings]) -> None:
        ctx = self._ctx = kit.ctx
        self._kit, self._vehicles = kit, ctx.service(Fleet).table
        self._rows = ctx.pool("contestant", Contestant)
        self.view = MatchView(state=ctx.row("match", MatchState), contestants=self._rows)
        self.enrolled = new_row(EntityChanges)
        """The entities' version when the rows were last brought up to date."""
        self._entrants: dict[str, Contestant] = {}
        self._entrants_version: int | None = None

    def get(self, entity: str) -> Contestant | None:
        """The row of one that has entered. Do not keep it: rows move as others come and go."""
        index = find_contestant(self.view, number_of(entity))
        return None if index == NO_ROW else self._rows[index]

    def entrants(self) -> dict[str, Contestant]:
        """The contestants as enrolment would leave them. It changes nothing, so queries may use it."""
        if self._entrants_version != self._ctx.entities.version:
            self._entrants_version, self._entrants = self._ctx.entities.version, self._find_entrants()
        return self._entrants

    def changes(self) -> tuple[list[str], list[str]]:
        """Those that must leave, and those that must enter."""
        entrants, known = self.entrants(), dict.fromkeys(word_of(row.id) for row in self._rows)
        return [one for one in known if one not in entrants], [one for one in entrants if one not in known]

    def add(self, entity: str) -> int:
        """Give a vehicle a row, and return its index."""
        row, state = self._rows.add(), self.view.state
        state.entered += 1
        row.id, row.vehicle, row.serial = number_of(entity), self._vehicles.index(entity), state.entered
        row.lives, self._entrants_version = self._kit.settings.lives, None
        if len(self._rows) > 1 and self._rows[len(self._rows) - 2].id > row.id:
            self.sort()
        return find_contestant(self.view, number_of(entity))

    def remove(self, entity: str) -> None:
        self._rows.keep(self._rows.array["id"] != number_of(entity))
        self._entrants_version = None

    def sort(self) -> None:
        rows = self._rows.array
        whole = rows.view(f"V{rows.itemsize}")  # with their padding, which is in the digest
        whole[:] = whole[np.argsort(rows["id"])]

    def audit(self) -> None:
        rows, winner = self._rows.array, self.view.state.winner
        require_within("number of a contestant", rows["id"], 1, 10**16)
        if (np.diff(rows["id"]) <= 0).any() or (rows["lives"] < 0).any():
            raise CorruptState("a contestant is listed twice or out of order, or has fewer than 0 lives")
        if winner != NONE and find_contestant(self.view, winner) == NO_ROW:
            raise CorruptState("the winner is no contestant")
        for row in self._rows:
            if row.vehicle == NO_ROW:
                may_play = row.down or (row.lives > 0 and not self.view.state.finished)
                sound = not may_play and word_of(row.id) not in self._ctx.entities
            else:
                sound = self._vehicles.at(row.vehicle).id == row.id
            if not sound:
                raise CorruptState("a contestant has no vehicle, or that of another entity")

    def _find_entrants(self) -> dict[str, Contestant]:
        entities, settings, finished = self._ctx.entities, self._kit.settings, self.view.state.finished
        known = {word_of(row.id): row for row in sorted(self._rows, key=lambda row: row.serial)}
        if finished:
            return known
        entrants = {
            entity: row
            for entity, row in known.items()
            if entity not in entities or entities.has_tag(entity, settings.tag)
        }
        for entity in entities.matching(settings.tag):
            if entity in self._vehicles and entity not in entrants:
                row = entrants[entity] = new_row(Contestant)
                row.id, row.lives = symbol(entity), settings.lives
        return entrants
