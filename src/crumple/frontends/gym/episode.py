"""`Episode`: the rules of an environment, for any number of learners in one world."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from crumple.content.mods import ModRequest
from crumple.core import checks
from crumple.core.errors import CrumpleError, quote
from crumple.core.files import PathLike
from crumple.core.schema import parse
from crumple.core.state import Snapshot
from crumple.core.tables import Floats
from crumple.core.vectors import dot, vec
from crumple.frontends.gym import scenario
from crumple.frontends.gym.actions import ActionMapper
from crumple.frontends.gym.observations import Observations, Observer
from crumple.frontends.gym.options import Options, Rewards
from crumple.kits.play.knockout import Fell, Knockout
from crumple.kits.vehicle.components import Parts
from crumple.kits.vehicle.core import Damaged, Drive, Fleet, Health
from crumple.physics import Bodies
from crumple.world import World, engine_of

Terms = dict[str, float]
Reward = Mapping[str, float] | Callable[[Terms], float]
TIME = "time"
"""The one outcome that truncates. The others terminate."""


class StepResult(NamedTuple):
    reward: float
    outcome: str | None
    """won, lost, arrived, wrecked or time. None while it goes on."""
    info: dict[str, Any]

    @property
    def terminated(self) -> bool:
        return self.outcome not in (None, TIME)

    @property
    def truncated(self) -> bool:
        return self.outcome == TIME


@dataclass(frozen=True)
class EpisodeSnapshot:
    """An environment at one moment. It can be restored any number of times."""

    world: Snapshot
    vehicles: tuple[str, ...]
    playing: tuple[int, ...]
    moves: tuple[Floats, ...]


class Episode:
    def __init__(
        self,
        learners: int,
        project: PathLike | None = None,
        *,
        config: Mapping[str, Any] | None = None,
        mods: Iterable[ModRequest] | None = None,
        reward: Reward | None = None,
        **options: Any,
    ) -> None:
        if project is None:
            raise CrumpleError("Name the project to learn in: project='FOLDER', or a template's name.")
        self.options = parse(Options, options, "The environment", "option")
        self._reward = (
            reward if callable(reward) else _weighted(parse(Rewards, reward or {}, "reward", "term"))
        )
        self.pedals = ActionMapper(self.options)
        world = scenario.open_project(project, self.options, config, mods)
        self.vehicles = scenario.take_seats(world, learners)
        self.parts = list(world.service(Parts).owners(self.vehicles[0]))
        self._start = world.snapshot()
        self.playing: list[int] = []
        """The learners whose episode goes on."""
        self._moves: list[Floats] = []
        self._begun = False
        self._terms: dict[str, Terms]
        """What the present step has earned, by vehicle."""
        self._attach(world)

    def reset(self, seed: int) -> None:
        if self.options.rebuild:
            self.world.reset(seed)
            self.vehicles = scenario.take_seats(self.world, len(self.vehicles))
        else:
            self.world.restore(engine_of(self.world).reseeded(self._start, seed))
        scenario.begin(self.world, self.vehicles, self.options)
        self.playing, self._moves, self._begun = list(range(len(self.vehicles))), [], True

    def observe(self, learners: Iterable[int]) -> Observations:
        return self.senses.observe([self.vehicles[one] for one in learners])

    def step(self, values: Floats) -> list[StepResult]:
        """`values` and the result have a line for each of `playing`, as it was before."""
        self.require_playing()
        world, vehicles = self.world, [self.vehicles[one] for one in self.playing]
        self._terms = {vehicle: dict.fromkeys(Rewards.model_fields, 0.0) for vehicle in vehicles}
        away = [self._from_goal(vehicle) for vehicle in vehicles]
        self.pedals.press(world.service(Drive), vehicles, values)
        self._moves.append(values)
        world.step(self.options.ticks_per_step)
        verdicts = [self._judge(vehicle, was_m) for vehicle, was_m in zip(vehicles, away, strict=True)]
        for learner, verdict in zip(list(self.playing), verdicts, strict=True):
            if verdict.outcome:
                self.playing.remove(learner)
                if self.playing and self.vehicles[learner] in world.service(Fleet).table:
                    world.service(Drive).drive(self.vehicles[learner], throttle=0, brake=1, boost=False)
        return verdicts

    def require_playing(self) -> None:
        if not self.playing:
            raise CrumpleError(
                f"{'The episode is over' if self._begun else 'No episode has begun'}. Call reset()."
            )

    def snapshot(self) -> EpisodeSnapshot:
        self._require_begun()
        return EpisodeSnapshot(
            self.world.snapshot(), tuple(self.vehicles), tuple(self.playing), tuple(self._moves)
        )

    def restore(self, snapshot: EpisodeSnapshot) -> None:
        if not isinstance(snapshot, EpisodeSnapshot) or len(snapshot.vehicles) != len(self.vehicles):
            raise CrumpleError(
                f"restore() takes what this environment's snapshot() returned (got {quote(snapshot)})."
            )
        self.world.restore(snapshot.world)
        self.vehicles, self.playing, self._moves = (
            list(snapshot.vehicles),
            list(snapshot.playing),
            list(snapshot.moves),
        )
        self._begun = True

    def save_replay(self, path: PathLike, *, force: bool = False) -> None:
        """Plays the episode so far again, in a copy of the world, and so costs nothing until it is wanted."""
        from crumple.frontends.replay import Recorder

        self._require_begun()
        if self._played_again(lambda again: None).world.digest() != self.world.digest():
            raise CrumpleError(
                "This episode cannot be played again from its actions, because its world was changed by hand "
                "or by a Python hook. Record it as it runs, with Recorder(env.world, path)."
            )
        recorders: list[Recorder] = []
        self._played_again(lambda again: recorders.append(Recorder(again, path, force=force)))
        recorders[0].close()

    def _played_again(self, at_start: Callable[[World], object]) -> "Episode":
        again = copy.copy(self)
        again._reward = lambda terms: 0.0
        again._attach(self.world.clone())
        again.reset(self.world.seed)
        at_start(again.world)
        for values in self._moves:
            if len(values) == len(again.playing):
                again.step(values)
        return again

    def _require_begun(self) -> None:
        if not self._begun:
            self.require_playing()

    def _attach(self, world: World) -> None:
        self.world, self.senses = world, Observer(world, self.options, self.parts, self.options.goal)
        self._terms = {}
        world.on(Damaged, self._count_damage)
        if world.has_service(Knockout):
            world.on(Fell, self._count_fall)

    def _count(self, vehicle: str | None, term: str, amount: float) -> None:
        if vehicle in self._terms:
            self._terms[vehicle][term] += amount

    def _count_damage(self, hit: Damaged) -> None:
        fleet = self.world.service(Fleet)
        if hit.entity in fleet.table:
            share = hit.lost / self.world.service(Health).max_health(hit.entity)
            culprit = hit.instigator and (fleet.driven_by(hit.instigator, or_ejected=True) or hit.instigator)
            self._count(hit.entity, "taken", share)
            self._count(culprit, "dealt", share * (culprit != hit.entity))

    def _count_fall(self, fell: Fell) -> None:
        self._count(fell.entity, "out", 1)
        self._count(fell.by, "knockouts", 1)

    def _from_goal(self, vehicle: str) -> float:
        goal = self.options.goal
        return math.dist(self.world.service(Bodies).position(vehicle)[::2], goal) if goal else math.inf

    def _judge(self, vehicle: str, was_m: float) -> StepResult:
        world, options, terms = self.world, self.options, self._terms[vehicle]
        terms["time"] = options.ticks_per_step / world.hz
        present, outcome = vehicle in world.service(Fleet).table, None
        if present:
            body = world.service(Bodies).table[vehicle]
            terms["distance"] = dot(vec(body.velocity), vec(body.forward)) * terms["time"]
            terms["progress"] = was_m - self._from_goal(vehicle) if options.goal and not terms["out"] else 0.0
        match = world.service(Knockout) if world.has_service(Knockout) else None
        if match and match.finished():
            winner, team = match.winner(), match.team_of(vehicle)
            won = winner == vehicle or (
                winner is not None and team is not None and team == match.team_of(winner)
            )
            terms["win"], outcome = float(won), "won" if won else "lost"
        elif match and vehicle in match.contestants():
            outcome = None if match.lives(vehicle) else "lost"
        elif not present or world.service(Health).destroyed(vehicle):
            terms["out"], outcome = 1.0, "wrecked"
        if outcome is None and self._from_goal(vehicle) <= options.goal_radius:
            terms["arrive"], outcome = 1.0, "arrived"
        if outcome is None and world.time >= options.seconds:
            outcome = TIME
        ending = {"outcome": outcome, "is_success": outcome in ("won", "arrived")} if outcome else {}
        return StepResult(
            checks.number(self._reward(terms), "The reward"), outcome, {"terms": terms, **ending}
        )


def _weighted(rewards: Rewards) -> Callable[[Terms], float]:
    weights = dict(rewards)
    return lambda terms: sum(weights[name] * amount for name, amount in terms.items())


def world_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**63 - 1))
