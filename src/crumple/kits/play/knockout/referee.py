"""The rules of a match: who is in it, who loses a life, who comes back, and when it is over."""

import numpy as np

from crumple.core.jit import kernel
from crumple.core.kit import KitView
from crumple.core.tables import Ints, Rows
from crumple.kits.play.knockout.contract import (
    Eliminated,
    EndHook,
    FallHook,
    Fell,
    Finished,
    KnockoutSettings,
    MatchStarted,
    Respawned,
    RespawnHook,
)
from crumple.kits.play.knockout.respawn import RespawnFinder
from crumple.kits.play.knockout.service import Knockout
from crumple.kits.play.knockout.state import Contestant, MatchState, RespawnWait
from crumple.kits.play.zone import Expelled
from crumple.kits.vehicle.core import (
    Collided,
    CombatKilled,
    Damaged,
    Destroyed,
    Drive,
    Fleet,
    Health,
    Vehicle,
    is_stranded,
)
from crumple.physics import Bodies, Body

_SOURCE = "match"
_BLAME_S = 5.0
"""Whoever hit a contestant this recently is credited with its fall."""
_RETRY_S = 0.25
_RING_TIMEOUT_S = 3.0
"""How long a contestant waits for room inside the ring before it is put outside."""
_ASK_AGAIN_S = 1.0


@kernel
def _find_fallen(vehicles: Rows[Vehicle], bodies: Rows[Body], fall_y: float, found: Ints) -> int:
    count = 0
    for row in range(len(vehicles)):
        if vehicles[row].id != 0:
            body = bodies[vehicles[row].body]
            if body.position[1] < fall_y and not body.frozen:
                found[count] = row
                count += 1
    return count


@kernel
def _find_stranded(vehicles: Rows[Vehicle], found: Ints) -> int:
    count = 0
    for row in range(len(vehicles)):
        if vehicles[row].id != 0 and not vehicles[row].vitals.wrecked and is_stranded(vehicles[row]):
            found[count] = row
            count += 1
    return count


class Referee:
    def __init__(self, kit: KitView[KnockoutSettings], match: MatchState) -> None:
        ctx = self._ctx = kit.ctx
        self._kit, self._match = kit, match
        self._fleet, self._drive, self._health = ctx.service(Fleet), ctx.service(Drive), ctx.service(Health)
        self._bodies = ctx.service(Bodies)
        self._spots = RespawnFinder(ctx)
        self.knockout = Knockout(kit, match, self)
        self._found = np.zeros(0, np.int64)
        self._enrolled_for: tuple[int, str] | None = None
        """The entities' version and the tag when the list of contestants was last brought up to date."""

    # Who is in it.

    def entrants(self) -> dict[str, Contestant]:
        """The contestants as `enrol` would leave them. It changes nothing, so queries may use it."""
        entities, settings, known = self._ctx.entities, self._kit.settings, self._match.contestants
        if self._match.finished or self._enrolled_for == (entities.version, settings.tag):
            return known
        entrants = {
            entity: contestant
            for entity, contestant in known.items()
            if entity not in entities or entities.has_tag(entity, settings.tag)
        }
        for entity in entities.matching(settings.tag):
            if entity in self._fleet.table and entity not in entrants:
                entrants[entity] = Contestant(settings.lives)
        return entrants

    def enrol_all(self) -> None:
        """After a reset: the state is blank, so enrol everyone again."""
        self._enrolled_for = None
        self.enrol()

    def enrol(self) -> None:
        match, entrants = self._match, self.entrants()
        if entrants is match.contestants:
            return
        before, match.contestants = match.contestants, entrants
        self._enrolled_for = self._ctx.entities.version, self._kit.settings.tag
        for entity in before:
            if entity not in entrants:
                self.release_vehicle(entity)
                match.judge_tick = self._ctx.tick + 1
        for entity in entrants:
            if entity not in before and self._health.destroyed(entity):
                self._knock_out(entity, "destroyed", None)
            elif entity not in before and not match.started:
                self._hold(entity)

    def release_vehicle(self, entity: str) -> None:
        self._match.down.pop(entity, None)
        if entity in self._fleet.table:
            self._drive.release(entity, _SOURCE)
            if self._bodies.table[entity].frozen:
                self._bodies.freeze(entity, False)

    def forget(self, entity: str) -> None:
        """A contestant that is despawned in play is out, and keeps its line in the standings."""
        match = self._match
        match.down.pop(entity, None)
        match.stalled_tick.pop(entity, None)
        if (contestant := match.contestants.get(entity)) is None:
            return
        contestant.name = self.knockout.name_of(entity)
        contestant.team = self.knockout.team_of(entity)
        if not match.started and not match.finished:
            del match.contestants[entity]
        elif contestant.lives and not match.finished:
            contestant.lives = 0
            self._eliminate(entity, None)

    # The tick.

    def begin_tick(self) -> None:
        self.enrol()
        self._start_if_due()

    def end_tick(self) -> None:
        match, tick = self._match, self._ctx.tick
        self._catch_fallen()
        self._catch_stalled()
        for entity in [entity for entity, absence in match.down.items() if tick >= absence.retry_tick]:
            self._respawn(entity)
        if match.finished:
            return
        match.ticks += 1
        self._start_if_due()
        if match.judge_tick:
            if tick >= match.judge_tick:
                self._check_end()
        elif match.started and self.knockout.time_left() == 0.0:
            self._check_end()

    def _start_if_due(self) -> None:
        match, knockout = self._match, self.knockout
        if match.started or match.finished or knockout.countdown():
            return
        match.started, match.ticks = True, 0
        self._release_all()
        self._ctx.emit(MatchStarted(contestants=list(match.contestants)))

    def _release_all(self) -> None:
        for entity in self._match.contestants:
            if not self.knockout.sidelined(entity):
                self._drive.release(entity, _SOURCE)

    def _catch_fallen(self) -> None:
        vehicles = self._fleet.table
        if len(self._found) < len(vehicles.array):
            self._found = np.zeros(len(vehicles.array), np.int64)
        count = _find_fallen(vehicles.rows, self._bodies.table.rows, self._kit.settings.fall_y, self._found)
        for index in range(count):
            if (entity := vehicles.entity_at(self._found[index])) in self._match.contestants:
                self._bodies.freeze(entity)
                self._knock_out(entity, "fall", None)

    def _catch_stalled(self) -> None:
        match, vehicles, knockout = self._match, self._fleet.table, self.knockout
        before, match.stalled_tick = match.stalled_tick, {}
        if not self._kit.settings.stall_seconds or not match.started or match.finished:
            return
        for index in range(_find_stranded(vehicles.rows, self._found)):
            entity = vehicles.entity_at(self._found[index])
            if entity in match.contestants and not knockout.sidelined(entity):
                match.stalled_tick[entity] = before.get(entity, self._ctx.tick)
                if self.stall_left(entity) == 0.0:
                    self._knock_out(entity, "stalled", None)

    def stall_left(self, entity: str) -> float | None:
        """Seconds until a contestant that cannot move loses a life."""
        if (since := self._match.stalled_tick.get(entity)) is None:
            return None
        ctx = self._ctx
        return max(0, since + ctx.ticks(self._kit.settings.stall_seconds) - ctx.tick) / ctx.hz

    # Listeners.

    def on_collided(self, crash: Collided) -> None:
        self._note_hit(crash.entity, crash.other)

    def on_damaged(self, hit: Damaged) -> None:
        self.enrol()
        if not self._match.finished and (victim := self._match.contestants.get(hit.entity)):
            victim.taken += hit.lost
            if culprit := self._note_hit(hit.entity, hit.instigator):
                self._match.contestants[culprit].dealt += hit.lost

    def on_destroyed(self, wreck: Destroyed) -> None:
        self._knock_out(wreck.entity, "destroyed", wreck.instigator)
        if contestant := self._match.contestants.get(wreck.entity):
            contestant.driver = wreck.driver

    def on_expelled(self, expelled: Expelled) -> None:
        self._knock_out(expelled.entity, "expelled", None)

    def on_killed(self, killed: CombatKilled) -> None:
        self._knock_out(self._fleet.driven_by(killed.target) or killed.target, "killed", killed.source)

    def on_eliminated(self, _: Eliminated) -> None:
        # Whatever put others out in the same moment is ahead of this event in the queue, so ties are seen.
        self._match.round += 1
        self._check_end()

    def _note_hit(self, entity: str, by: str | None) -> str | None:
        """Remember and return the other contestant behind a hit, if there is one."""
        contestants = self._match.contestants
        culprit = by if by is None or by in contestants else self._fleet.driven_by(by, or_ejected=True)
        if entity not in contestants or culprit is None or culprit == entity or culprit not in contestants:
            return None
        contestants[entity].hit_by, contestants[entity].hit_tick = culprit, self._ctx.tick
        return culprit

    # Lives.

    def _knock_out(self, entity: str, reason: str, by: str | None) -> None:
        self.enrol()
        ctx, match = self._ctx, self._match
        contestant = match.contestants.get(entity)
        if contestant is None or match.finished or self.knockout.sidelined(entity):
            return
        self._note_hit(entity, by)
        contestant.team = self.knockout.team_of(entity)
        recent = ctx.tick - contestant.hit_tick <= ctx.ticks(_BLAME_S)
        by = contestant.hit_by if recent and contestant.hit_by in match.contestants else None
        if not ctx.ask(FallHook(entity=entity, lives=contestant.lives, reason=reason, by=by)).cancelled:
            contestant.lives -= 1
            if by is not None:
                match.contestants[by].wrecks += 1
            ctx.emit(Fell(entity=entity, lives=contestant.lives, reason=reason, by=by))
        elif reason not in ("fall", "destroyed", "stalled"):
            return
        self._hold(entity)
        if contestant.lives:
            due = ctx.tick + ctx.ticks(self._kit.settings.ko_seconds)
            match.down[entity] = RespawnWait(since_tick=due, retry_tick=due)
        else:
            self._eliminate(entity, by)

    def _eliminate(self, entity: str, by: str | None) -> None:
        self._match.contestants[entity].out_round = self._match.round
        self._ctx.emit(Eliminated(entity=entity, by=by))

    def _hold(self, entity: str) -> None:
        self._drive.drive(entity, brake=1.0, handbrake=True, source=_SOURCE)

    def _respawn(self, entity: str) -> None:
        ctx, settings, match = self._ctx, self._kit.settings, self._match
        contestant, absence = match.contestants[entity], match.down[entity]
        timed_out = ctx.tick - absence.since_tick >= ctx.ticks(_RING_TIMEOUT_S)
        spot = self._spots.find(entity, settings, anywhere=timed_out)
        if spot is None:
            absence.retry_tick = ctx.tick + ctx.ticks(_RETRY_S)
            return
        x, y, z = spot.at
        answer = ctx.ask(RespawnHook(entity=entity, lives=contestant.lives, x=x, z=z, yaw=spot.yaw))
        if answer.cancelled:
            absence.retry_tick = ctx.tick + ctx.ticks(max(settings.ko_seconds, _RETRY_S))
            return
        floor = self._spots.floor(answer.x, answer.z, settings.fall_y)
        driver, contestant.driver, contestant.hit_by = contestant.driver, None, None
        self.release_vehicle(entity)
        self._drive.teleport(entity, (answer.x, y if floor is None else floor, answer.z), answer.yaw)
        self._health.renew(entity)
        self._health.protect(entity, settings.protect_seconds)
        self._drive.refill(entity)
        on_foot = driver is not None and driver in ctx.entities and self._drive.vehicle_of(driver) is None
        if on_foot and self._drive.driver_of(entity) is None:
            self._drive.set_driver(entity, driver)
        if self.knockout.countdown():
            self._hold(entity)
        ctx.emit(Respawned(entity=entity, lives=contestant.lives))

    # The end.

    def _check_end(self) -> None:
        ctx, match, knockout = self._ctx, self._match, self.knockout
        match.judge_tick = 0
        if match.finished or (reason := self._reason_to_end()) is None:
            return
        standings = knockout.standings()
        if reason == "player_out":
            beaten = {row.team for row in standings if row.human and row.team}
            standings = [row for row in standings if row.team not in beaten] or standings
        lost_alone = len(standings) == 1 and standings[0].out
        best = standings[0].entity if standings and not lost_alone else None
        if not self.finish(best, reason):
            match.judge_tick = ctx.tick + ctx.ticks(_ASK_AGAIN_S)

    def finish(self, best: str | None, reason: str) -> bool:
        """End the match, unless `knockout.end` is cancelled. Says whether it did."""
        ctx, match = self._ctx, self._match
        answer = ctx.ask(EndHook(winner=best, reason=reason))
        if answer.cancelled:
            return False
        match.finished, match.reason = True, reason
        match.winner = answer.winner if answer.winner is None or answer.winner in match.contestants else best
        self._release_all()
        ctx.emit(Finished(winner=match.winner, reason=reason))
        return True

    def _reason_to_end(self) -> str | None:
        knockout = self.knockout
        alive, humans = knockout.alive(), knockout.humans()
        sides = {knockout.team_of(entity) or entity for entity in alive}
        if len(sides) <= 1 and len(alive) < len(knockout.contestants()):
            return "last_standing"
        if humans and not any(human in alive for human in humans) and not self._player_may_board():
            return "player_out"
        return "time" if self._match.started and knockout.time_left() == 0.0 else None

    def _player_may_board(self) -> bool:
        """Nobody can be seated in a wreck, so one who is taking it over has no vehicle until it is back."""
        players = self._ctx.entities.matching(kind="player")
        return bool(self._match.down) and any(self._fleet.subject(player) is None for player in players)
