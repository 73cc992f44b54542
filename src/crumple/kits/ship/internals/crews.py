"""Damage-control teams. They are updated only when a step or a job ends, or something happens aboard."""

import math

import numpy as np

from crumple.core.context import Context
from crumple.kits.ship.internals.contract import (
    Activity,
    Team,
    TeamDamageHook,
    TeamDied,
    TeamHealed,
    TeamHurt,
    TeamJob,
    node_id,
    ship_of,
)
from crumple.kits.ship.internals.deck import Deck
from crumple.kits.ship.internals.interiors import Interiors
from crumple.kits.ship.internals.layout import Cell
from crumple.kits.ship.internals.nodes import Nodes
from crumple.kits.ship.internals.state import Crew, Interior

_ACTIVITY_OF_JOB: dict[str, Activity] = {
    "repair": "repairing",
    "maintain": "maintaining",
    "extinguish": "extinguishing",
}


class Crews:
    def __init__(self, ctx: Context, interiors: Interiors, nodes: Nodes) -> None:
        self._ctx, self._interiors, self._nodes = ctx, interiors, nodes
        self._updating = False
        self._deferred: list[str] = []

    def each_tick(self) -> None:
        table = self._interiors.table
        if len(table):
            due = table.column("crew_due_tick")
            for row in np.flatnonzero((due > 0) & (due <= self._ctx.tick)).tolist():
                self.update(table.entity_at(row))

    def update(self, ship: str) -> None:
        """Finish what is due, choose what each team does next, and schedule the next update."""
        if self._updating:
            # Re-entered from one of our own calls to a foreman.
            self._deferred.append(ship)
            return
        inside, self._updating = self._interiors[ship], True
        try:
            self._accrue_progress(inside)
            if not self._interiors.is_lost(ship):
                living = {team: crew for team, crew in self._interiors.crews(ship).items() if crew.hp}
                for team, crew in living.items():
                    self._finish(ship, team, crew)
                self._deferred = [other for other in self._deferred if other != ship]
                self._assign(ship, living)
            crews = [] if self._interiors.is_lost(ship) else inside.crews
            waits = [self._ticks_left(inside, crew) for crew in crews]
            wait = min((ticks for ticks in waits if ticks is not None), default=None)
            self._interiors.table[ship].crew_due_tick = 0 if wait is None else self._ctx.tick + max(wait, 1)
        finally:
            asked, self._deferred, self._updating = self._deferred, [], False
        for other in asked:
            self._interiors.table[other].crew_due_tick = self._ctx.tick + 1

    def hurt(self, team: str, amount: int) -> None:
        ship, crew = ship_of(team), self._interiors.crew(team)
        if not crew.hp or not self._nodes.can_change(ship):
            return
        answer = self._ctx.ask(TeamDamageHook(entity=ship, team=team, hp=crew.hp, amount=amount))
        if answer.cancelled or not answer.amount:
            return
        self._accrue_progress(self._interiors[ship])
        crew.hp = max(0, crew.hp - answer.amount)
        self._ctx.emit(TeamHurt(entity=ship, team=team, hp=crew.hp))
        if not crew.hp:
            self._send(crew, crew.cell)
            crew.healing, crew.rest_ticks = False, 0
            self._ctx.emit(TeamDied(entity=ship, team=team))
            for foreman in self._interiors.foremen:
                foreman.team_lost(team)

    def heal(self, team: str, crew: Crew) -> None:
        """One HP, which is also how a dock starts to replace the dead."""
        if crew.hp < crew.max_hp:
            self._accrue_progress(self._interiors[ship_of(team)])
            crew.hp, crew.rest_ticks = crew.hp + 1, 0
            self._ctx.emit(TeamHealed(entity=ship_of(team), team=team, hp=crew.hp))

    def describe(self, team: str, crew: Crew) -> Team:
        ship = ship_of(team)
        inside = self._interiors[ship]
        unsettled = 0 if self._interiors.is_lost(ship) else self._ctx.tick - inside.settled_tick
        activity: Activity = "dead" if not crew.hp else "walking" if crew.step_tick else "idle"
        progress = 0.0
        if crew.working:
            work = sum(one.work + one.hp * unsettled for one in _working_with(inside, crew))
            activity, progress = _ACTIVITY_OF_JOB[crew.job], work / self._work_needed(crew.job)
        elif crew.healing:
            activity, progress = "healing", (crew.rest_ticks + unsettled) / self._rest_needed()
        return Team(
            id=team,
            ship=ship,
            cell=crew.cell,
            hp=crew.hp,
            max_hp=crew.max_hp,
            activity=activity,
            node=node_id(ship, crew.target) if crew.job in ("repair", "maintain") else None,
            target=crew.target,
            progress=min(progress, 1.0),
            rally=crew.rally,
        )

    # Progress.

    def _accrue_progress(self, inside: Interior) -> None:
        ticks, inside.settled_tick = self._ctx.tick - inside.settled_tick, self._ctx.tick
        for crew in inside.crews:
            if crew.working:
                crew.work += crew.hp * ticks
            elif crew.healing:
                crew.rest_ticks += ticks

    def _ticks_left(self, inside: Interior, crew: Crew) -> int | None:
        if crew.step_tick:
            return crew.step_tick - self._ctx.tick
        if crew.working:
            gang = _working_with(inside, crew)
            left = self._work_needed(crew.job) - sum(one.work for one in gang)
            return math.ceil(left / sum(one.hp for one in gang))
        return self._rest_needed() - crew.rest_ticks if crew.healing else None

    def _finish(self, ship: str, team: str, crew: Crew) -> None:
        inside = self._interiors[ship]
        left = self._ticks_left(inside, crew)
        if left is None or left > 0:
            return
        if crew.step_tick:
            crew.cell, crew.step_tick = self._interiors.deck(ship).step_toward(crew.cell, crew.target), 0
        elif crew.healing:
            self.heal(team, crew)
        else:
            job = crew.job
            for one in _working_with(inside, crew):
                self._send(one, one.cell)
            if job == "repair":
                self._nodes.repair(ship, crew.cell, "team", team)
            elif job == "extinguish":
                self._nodes.extinguish(ship, crew.cell, team)
            elif not self._interiors.is_broken(ship, crew.cell):
                self._nodes.maintain(ship, crew.cell, team)

    def _work_needed(self, job: str) -> int:
        teams = self._interiors.settings().teams
        others = teams.maintain_seconds if job == "maintain" else teams.extinguish_seconds
        return max(1, self._ctx.ticks(teams.repair_seconds if job == "repair" else others))

    def _rest_needed(self) -> int:
        return max(1, self._ctx.ticks(self._interiors.settings().teams.heal_seconds))

    # Job assignment.

    def _assign(self, ship: str, living: dict[str, Crew]) -> None:
        """An order comes first, then the nearest repair or fire, then sickbay or the rally point."""
        inside, deck = self._interiors[ship], self._interiors.deck(ship)
        broken, jobs = self._interiors.broken(ship), dict[Cell, str]()
        if self._interiors.settings().teams.auto_repair:
            jobs = dict.fromkeys(broken, "repair")
            jobs |= {fire.cell: "extinguish" for fire in inside.fires}
        free = [crew for team, crew in living.items() if not self._follow_order(ship, team, crew)]
        # Work that is under way is finished, even if an order has since sent another team to it.
        busy = [crew for crew in free if crew.working and jobs.get(crew.cell) == crew.job]
        free = [crew for crew in free if not any(crew is one for one in busy)]
        for crew in living.values():
            if not any(crew is one for one in free):
                jobs.pop(crew.target, None)
        while free and jobs:
            _, index, cell = min(
                (steps[cell], index, cell)
                for index, steps in enumerate(deck.distances(crew.cell) for crew in free)
                for cell in jobs
            )
            self._send(free.pop(index), cell, jobs.pop(cell))
        beds = [cell for cell in deck.sickbay if cell not in broken]
        for crew in free:
            self._send(crew, _resting_place(deck, crew, beds))
        for crew in living.values():
            resting = not crew.job and crew.cell == crew.target
            crew.healing = resting and crew.hp < crew.max_hp and crew.cell in beds

    def _follow_order(self, ship: str, team: str, crew: Crew) -> bool:
        current = TeamJob(node_id(ship, crew.target), crew.job) if crew.ordered else None
        crew.ordered = False
        for foreman in self._interiors.foremen:
            job = foreman.next_job(team, current)
            if job and ship_of(job.node) == ship and (cell := self._interiors.find_node(job.node)):
                broken = self._interiors.is_broken(ship, cell)
                if broken or job.kind == "maintain":
                    self._send(crew, cell, "repair" if broken else "maintain")
                    crew.ordered = True
                    break
        return crew.ordered

    def _send(self, crew: Crew, target: Cell, job: str = "") -> None:
        if (crew.target, crew.job) != (target, job):
            crew.target, crew.job, crew.work, crew.ordered = target, job, 0, False
        if crew.cell == target:
            crew.step_tick = 0
        elif not crew.step_tick:
            step_s = 1.0 / self._interiors.settings().teams.speed
            crew.step_tick = self._ctx.tick + max(1, self._ctx.ticks(step_s))


def _working_with(inside: Interior, crew: Crew) -> list[Crew]:
    """The teams that share a job with one, itself included."""
    return [one for one in inside.crews if one.working and (one.cell, one.job) == (crew.cell, crew.job)]


def _resting_place(deck: Deck, crew: Crew, beds: list[Cell]) -> Cell:
    if crew.hp < crew.max_hp and beds and not crew.posted:
        return min(beds, key=deck.distances(crew.cell).__getitem__)
    return crew.rally
