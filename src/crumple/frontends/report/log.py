"""`IncidentLog`: each vehicle's marks, spans and samples. It never changes the world."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from crumple.core.errors import CrumpleError
from crumple.frontends.common.match import name_of
from crumple.frontends.report.marks import Mark, Span, mark_of, span_of, words
from crumple.kits.vehicle.core import Drive, Health, Spawned, SpeedReport
from crumple.kits.vehicle.tasks import Tasks
from crumple.world import World, engine_of

MAX_VEHICLES = 64
MAX_ENTRIES = 500_000
"""Counts marks and samples together."""
_SAME_MARK_S = 0.5
"""A repeat within this time is added to the mark before it."""
_RECENT_MARKS = 8
_STILL_S = 0.25
"""Speed is reported ten times a second, but not at rest. So a gap this long was spent standing."""
_OUTCOME_INTERVAL_S = 0.15
_REWIND_GAP_S = 3.0
"""Left empty after a reset or a restore, so that no incident runs across it."""

Series = list[tuple[float, float]]
"""Times and values."""


@dataclass
class VehicleHistory:
    """One vehicle's history."""

    entity: str
    max_health: float
    speed: Series
    health: Series
    marks: list[Mark] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    open_spans: dict[str, Span] = field(default_factory=dict)
    outcome_sampled_at: float = 0.0
    """When the command outcome was last sampled."""

    def set_span(self, key: str, span: Span | None, now: float) -> None:
        if span and key in self.open_spans and self.open_spans[key].text == span.text:
            return
        if key in self.open_spans:
            self.open_spans.pop(key).end = now
        if span:
            span.start, self.open_spans[key] = now, span
            self.spans.append(span)

    def end_spans(self, now: float) -> None:
        for key in list(self.open_spans):
            self.set_span(key, None, now)

    def add_speed(self, now: float, mps: float) -> None:
        last = self.speed[-1][0]
        if now - last > _STILL_S:
            self.speed += [(last + _STILL_S / 2, 0.0), (now - _STILL_S / 2, 0.0)]
        self.speed.append((now, mps))

    def add_health(self, now: float, health: float) -> None:
        if health != self.health[-1][1]:
            self.health += [(now, self.health[-1][1]), (now, health)]

    def add_mark(self, mark: Mark) -> None:
        for old in self.marks[-_RECENT_MARKS:]:
            if (old.text, old.other) == (mark.text, mark.other) and mark.time - old.time < _SAME_MARK_S:
                old.lost += mark.lost
                return
        self.marks.append(mark)


class IncidentLog:
    def __init__(self, world: World) -> None:
        self._world = world
        self.start = self.end = world.time
        self.tracks: dict[str, VehicleHistory] = {}
        self.too_many_vehicles = self.full = False
        self._names: dict[str, str] = {}
        self._entries = 0
        self._rewound_s = 0.0
        """Keeps the timeline running on through resets and restores."""
        for vehicle in self._vehicles():
            self._track(vehicle)

    def names(self) -> dict[str, str]:
        """Duplicate names get the entity id appended."""
        uses = Counter(self._names.values())
        return {who: name if uses[name] == 1 else f"{name} {who}" for who, name in self._names.items()}

    def on_event(self, event: Any) -> None:
        if self.full:
            return
        self._advance_time()
        if isinstance(event, SpeedReport | Spawned):
            if (track := self._track(event.entity)) and isinstance(event, SpeedReport):
                track.add_speed(self.end, event.mps)
                self._sample(track)
            return
        mark, change = mark_of(event), span_of(event)
        if (mark or change) and (track := self._track(getattr(event, "bot", None) or event.entity)):
            self._sample(track)
            if change:
                track.set_span(*change, self.end)
            if mark:
                mark.time = self.end
                track.add_mark(mark)
                if mark.other:
                    self._cache_name(mark.other)
                if mark.final:
                    track.end_spans(self.end)

    def finish(self) -> None:
        if not self.full:
            self._advance_time()
        for track in self.tracks.values():
            if not self.full:
                self._sample(track)
            track.end_spans(self.end)
            track.health.append((self.end, track.health[-1][1]))
            last, mps = track.speed[-1]
            track.add_speed(self.end, mps if self.end - last <= _STILL_S else 0.0)

    def _advance_time(self) -> None:
        if self._world.time + self._rewound_s < self.end - 0.5 / self._world.hz:
            self._rewound_s = self.end + _REWIND_GAP_S - self._world.time
            for track in self.tracks.values():
                track.end_spans(self.end)
        self.end = max(self.end, self._world.time + self._rewound_s)

    def _vehicles(self) -> list[str]:
        return self._world.service(Drive).vehicles() if self._world.has_service(Drive) else []

    def _exists(self, entity: str) -> bool:
        return entity in engine_of(self._world).entities

    def _track(self, entity: str) -> VehicleHistory | None:
        if entity not in self.tracks and self._exists(entity):
            if len(self.tracks) >= MAX_VEHICLES:
                self.too_many_vehicles = True
            elif entity in self._vehicles():
                health, speed = self._world.service(Health), self._world.service(Drive).speed(entity)
                self.tracks[entity] = VehicleHistory(
                    entity,
                    health.max_health(entity),
                    speed=[(self.end, speed)],
                    health=[(self.end, health.health(entity))],
                )
                self._cache_name(entity)
        return self.tracks.get(entity)

    def _cache_name(self, entity: str) -> None:
        if entity not in self._names and self._exists(entity):
            self._names[entity] = name_of(self._world, entity)

    def _sample(self, track: VehicleHistory) -> None:
        self._entries += 1
        self.full = self._entries >= MAX_ENTRIES
        try:
            track.add_health(self.end, self._world.service(Health).health(track.entity))
        except CrumpleError:  # it has been removed
            track.end_spans(self.end)
            return
        if self.end - track.outcome_sampled_at >= _OUTCOME_INTERVAL_S:
            track.outcome_sampled_at = self.end
            state = self._world.service(Drive).state(track.entity)
            text = state.outcome + ("" if state.limit == "none" else f": {words(state.limit)}")
            plain = state.outcome == "accepted" or state.destroyed
            track.set_span("answer", None if plain else Span("control", text), self.end)
            if "goal" in track.open_spans and not self._has_goal(track.entity):
                track.set_span("goal", None, self.end)

    def _has_goal(self, entity: str) -> bool:
        goal = self._world.service(Tasks).goal(entity) if self._world.has_service(Tasks) else None
        return goal is not None and goal.status not in ("done", "failed", "cancelled")
