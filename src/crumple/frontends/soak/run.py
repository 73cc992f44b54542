"""The soak loop: four random actions a second, invariant checks every 2 s, and a save every minute."""

import tempfile
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from crumple.core.errors import Refused
from crumple.core.jit import on_compile
from crumple.core.record import Record
from crumple.frontends.common.match import scorer
from crumple.frontends.soak import memory
from crumple.frontends.soak.invariants import Finding, InvariantChecker
from crumple.frontends.soak.random_actions import RandomActions
from crumple.present import Presenter
from crumple.world import World

SOAK_KITS = ("vehicle.components", "vehicle.tasks", "vehicle.recovery", "world.streaming")
"""Kits that the random actions need. They are installed if missing."""
_ROUNDS_PER_S, _ROUNDS_PER_CHECK, _ROUNDS_PER_SAVE, _ROUNDS_PER_REWIND = 4, 8, 240, 1000
_WARM_UP_FRACTION = 0.25
"""Memory is compared from this fraction of the run, once caches have filled."""
_MAX_FINDINGS = 20


class SoakResult(Record):
    project: str
    seed: int
    seconds: float
    """Game time completed."""
    counts: dict[str, int]
    """Of each action, and of refusals, matches, saves and rewinds."""
    settled_memory: memory.MemoryUsage
    last_memory: memory.MemoryUsage
    findings: list[Finding]


def soak_world(
    world: World, seconds: float, on_progress: Callable[[float], object] | None = None
) -> SoakResult:
    """The world's seed decides the actions, so a finding reproduces at the same second."""
    for kit in SOAK_KITS:
        if kit not in world.kits():
            world.install(kit)
    with tempfile.TemporaryDirectory() as folder, Presenter(world) as presenter:
        return _Soak(world, presenter, Path(folder) / "soak.crumple").run(seconds, on_progress)


class _Soak:
    def __init__(self, world: World, presenter: Presenter, save: Path) -> None:
        self._world, self._presenter, self._save = world, presenter, save
        self._random = Random(world.seed)
        self._actions, self._checker = RandomActions(world, self._random), InvariantChecker(world)
        self._counts: Counter[str] = Counter()
        self._findings: list[Finding] = []
        self._round, self._checkpoint = 0, world.snapshot()

    def run(self, seconds: float, on_progress: Callable[[float], object] | None) -> SoakResult:
        seed, rounds, compiled = self._world.seed, max(1, round(seconds * _ROUNDS_PER_S)), list[str]()
        settled = memory.measure()
        with on_compile(compiled.append):
            while self._round < rounds and len(self._findings) < _MAX_FINDINGS:
                self._round += 1
                try:
                    self._play_round()
                except Exception:
                    self._add_finding("exception", traceback.format_exc())
                    break
                # The compiler keeps what it loads, which is no leak.
                if compiled or self._round == round(_WARM_UP_FRACTION * rounds):
                    settled = memory.measure()
                    compiled.clear()
                if on_progress and self._round % _ROUNDS_PER_CHECK == 0:
                    on_progress(self._round / rounds)
        last = memory.measure()
        if self._round * _WARM_UP_FRACTION >= _ROUNDS_PER_SAVE and (grown := memory.growth(settled, last)):
            self._add_finding("memory", grown)
        return SoakResult(
            project=self._world.about.get("name", ""),
            seed=seed,
            seconds=self._round / _ROUNDS_PER_S,
            counts=dict(sorted(self._counts.items())),
            settled_memory=settled,
            last_memory=last,
            findings=self._findings,
        )

    def _play_round(self) -> None:
        world, round_number = self._world, self._round
        if picked := self._actions.pick():
            act, vehicle = picked
            self._counts[act.__name__] += 1
            try:
                act(vehicle)
            except Refused:
                self._counts["refusals"] += 1
        ticks = round_number * world.hz // _ROUNDS_PER_S - (round_number - 1) * world.hz // _ROUNDS_PER_S
        if round_number % _ROUNDS_PER_SAVE == 0:
            self._check_save_round_trip(ticks)
        else:
            world.step(ticks)
        self._presenter.frame()
        if round_number % _ROUNDS_PER_CHECK == 0:
            for kind, detail in self._checker.check(_ROUNDS_PER_CHECK / _ROUNDS_PER_S):
                self._add_finding(kind, detail)
        if scorer(world).finished():
            self._restart("matches", lambda: world.reset(self._random.randrange(2**31)))
        elif round_number % _ROUNDS_PER_REWIND == 0:
            self._restart("rewinds", lambda: world.restore(self._checkpoint))

    def _check_save_round_trip(self, ticks: int) -> None:
        self._counts["saves"] += 1
        self._checkpoint = self._world.snapshot()
        self._world.save(self._save)
        loaded = World.load(self._save, kits=self._checkpoint.kits)
        for world in (self._world, loaded):
            world.step(ticks)
        if loaded.digest() != self._world.digest():
            self._add_finding("diverged", "a world that was saved and loaded did not go on as the first did")

    def _restart(self, count: str, how: Callable[[], None]) -> None:
        self._counts[count] += 1
        how()
        self._checker.clear()

    def _add_finding(self, kind: str, detail: str) -> None:
        self._findings.append(Finding(kind=kind, seconds=self._round / _ROUNDS_PER_S, detail=detail))
