"""Runs one match of a sweep in a worker."""

import threading
from collections import Counter
from contextlib import ExitStack
from dataclasses import field
from typing import NamedTuple

from crumple.core.errors import CrumpleError
from crumple.core.record import Record
from crumple.frontends.common.match import has_match, run_match
from crumple.frontends.project.overrides import Config
from crumple.frontends.sweep.plan import PackedProject
from crumple.kits.play.knockout import Fell
from crumple.kits.vehicle.core import Destroyed, Drive
from crumple.world import World

_MAX_CACHED_WORLDS, _MAX_ERROR_CHARS = 8, 500
_WRECK_REASON = "destroyed"
"""A life lost for this reason is already counted under the wreck's own cause."""
_cache = threading.local()
"""Each of a worker's threads caches the worlds of its last few variants."""


class MatchJob(NamedTuple):
    variant: int
    seed: int
    config: Config
    seconds: float | None


class MatchOutcome(Record):
    variant: int
    seed: int
    error: str | None = None
    seconds: float = 0.0
    finished: bool = False
    winner: str | None = None
    """One of `sides`."""
    sides: list[str] = field(default_factory=list)
    """The drivers' names, or their teams'."""
    wrecks: dict[str, int] = field(default_factory=dict)
    """By cause, with lives that were lost in other ways."""
    digest: str = ""


def failure(job: MatchJob, why: str) -> MatchOutcome:
    return MatchOutcome(variant=job.variant, seed=job.seed, error=why[:_MAX_ERROR_CHARS])


def play(packed: PackedProject, job: MatchJob) -> MatchOutcome:
    """An error in the match is recorded. One in opening the project is raised, as it affects all jobs."""
    worlds: dict[tuple[str, int], World] = vars(_cache).setdefault("worlds", {})
    key = packed.key, job.variant
    try:
        world = worlds.pop(key, None) or packed.open(job.config)
    except CrumpleError as error:
        raise CrumpleError(f"A worker cannot open the project: {error}") from None
    try:
        outcome = _match(world, job)
    except Exception as error:
        return failure(job, f"{type(error).__name__} at tick {world.tick}: {error}")
    worlds[key] = world
    if len(worlds) > _MAX_CACHED_WORLDS:
        del worlds[next(iter(worlds))]
    return outcome


def _match(world: World, job: MatchJob) -> MatchOutcome:
    world.reset(job.seed)
    causes: list[str] = []
    with ExitStack() as stack:
        if world.has_service(Drive):
            stack.callback(world.on(Destroyed, lambda wreck: causes.append(wreck.reason)))
        if has_match(world):
            stack.callback(world.on(Fell, lambda fell: causes.append(fell.reason)))
        result = run_match(world, job.seconds)
    rows = result.standings if has_match(world) else []
    name_counts = Counter(row.name for row in rows)
    sides = {
        row.entity: row.team or row.name + (f" {row.entity}" if name_counts[row.name] > 1 else "")
        for row in rows
    }
    return MatchOutcome(
        variant=job.variant,
        seed=job.seed,
        seconds=result.seconds,
        finished=result.finished,
        winner=sides.get(result.winner or ""),
        sides=sorted(set(sides.values())),
        wrecks=dict(sorted(Counter(cause for cause in causes if cause != _WRECK_REASON).items())),
        digest=result.digest,
    )
