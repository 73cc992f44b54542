"""`Episode`: one world of `Episodes`, with its snapshots and replays."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from crumple.core.errors import CrumpleError, quote
from crumple.core.files import PathLike
from crumple.core.state import Snapshot
from crumple.core.tables import Floats
from crumple.frontends.gym.agents import ARRIVED, OUTCOMES, PLAYING, TIMED_OUT, WON, Agent
from crumple.frontends.gym.episodes import Episodes
from crumple.frontends.gym.observations import Observations
from crumple.frontends.gym.task import Task
from crumple.world import World


class StepResult(NamedTuple):
    observation: Observations
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


@dataclass(frozen=True)
class EpisodeSnapshot:
    """An environment at one moment. It can be restored any number of times."""

    world: Snapshot
    task: tuple[str, int]
    vehicles: tuple[str, ...]
    agents: bytes
    moves: tuple[Floats, ...]


class Episode:
    def __init__(self, task: Task, world: World | None = None) -> None:
        self.task, self.options, self.pedals = task, task.options, task.pedals
        self.world = world or task.first_world
        self.episodes = Episodes(task, [self.world])
        self._agents = self.episodes.agents[0]
        self.playing: list[int] = []
        """The agents whose episode goes on."""
        self._moves: list[Floats] = []
        self._begun = False

    @property
    def vehicles(self) -> list[str]:
        return self.episodes.vehicles[0]

    def reset(self, seed: int) -> Observations:
        """Returns a line for each agent."""
        self.episodes.reset(0, seed)
        self.playing, self._moves, self._begun = list(range(self.task.agents)), [], True
        return np.array(self.episodes.observations[0])

    def step(self, values: Floats) -> list[StepResult]:
        """`values` and the result have a line for each of `playing`, as it was before."""
        self.require_playing()
        acting = self.playing
        self.episodes.actions[0, acting] = values
        self._moves.append(values)
        errors = self.episodes.step()
        outcomes = self._note_outcomes()
        if errors:
            raise errors[0]
        observations, rewards = self.episodes.observations[0].copy(), self._agents["reward"].tolist()
        results = []
        for agent in acting:
            outcome, info = outcomes[agent], dict[str, Any](terms=self.episodes.terms(0, agent))
            if outcome != PLAYING:
                info |= {"outcome": OUTCOMES[outcome], "is_success": outcome in (WON, ARRIVED)}
            ending = outcome not in (PLAYING, TIMED_OUT), outcome == TIMED_OUT
            results.append(StepResult(observations[agent], rewards[agent], *ending, info))
        return results

    def require_playing(self) -> None:
        if not self.playing:
            raise CrumpleError(
                f"{'The episode is over' if self._begun else 'No episode has begun'}. Call reset()."
            )

    def snapshot(self) -> EpisodeSnapshot:
        self._require_begun()
        return EpisodeSnapshot(
            self.world.snapshot(),
            self.task.identity,
            tuple(self.vehicles),
            self._agents.tobytes(),
            tuple(self._moves),
        )

    def restore(self, snapshot: EpisodeSnapshot) -> Observations:
        if not isinstance(snapshot, EpisodeSnapshot):
            raise CrumpleError(
                f"restore() takes what this environment's snapshot() returned (got {quote(snapshot)})."
            )
        if snapshot.task != self.task.identity:
            raise CrumpleError(
                "That snapshot is of another project, other settings or another number of agents. "
                "restore() takes what this environment's snapshot() returned."
            )
        self.world.restore(snapshot.world)
        self.episodes.vehicles[0] = list(snapshot.vehicles)
        self._agents[:] = np.frombuffer(snapshot.agents, Agent.dtype)
        self._moves, self._begun = list(snapshot.moves), True
        self._note_outcomes()
        return self.episodes.observe(0)

    def save_replay(self, path: PathLike, *, force: bool = False) -> None:
        """Plays the episode so far again, in a copy of the world, and so costs nothing until it is wanted."""
        from crumple.frontends.replay import Recorder

        self._require_begun()
        if self._played_again(lambda again: None).digest() != self.world.digest():
            raise CrumpleError(
                "This episode cannot be played again from its actions, because its world was changed by hand "
                "or by a Python hook. Record it as it runs, with Recorder(env.world, path)."
            )
        recorders: list[Recorder] = []
        self._played_again(lambda again: recorders.append(Recorder(again, path, force=force)))
        recorders[0].close()

    def _played_again(self, at_start: Callable[[World], object]) -> World:
        task = copy.copy(self.task)
        task.reward_function = None
        again = Episode(task, self.world.clone())
        again.reset(self.world.seed)
        at_start(again.world)
        for values in self._moves:
            if len(values) == len(again.playing):
                again.step(values)
        return again.world

    def _note_outcomes(self) -> list[int]:
        outcomes: list[int] = self._agents["outcome"].tolist()
        self.playing = [agent for agent, outcome in enumerate(outcomes) if outcome == PLAYING]
        return outcomes

    def _require_begun(self) -> None:
        if not self._begun:
            self.require_playing()
