"""The service `vehicle.capability`: what a vehicle can do, why, and when to ask again."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, get_args

from crumple.core.context import Context
from crumple.core.kit import Service
from crumple.core.record import Record
from crumple.core.tables import Floats
from crumple.kits.vehicle.core.contract import CapabilityChanged, HazardRaised, PassengerHazard
from crumple.kits.vehicle.core.fleet import Fleet
from crumple.kits.vehicle.core.rows import Posture, label
from crumple.kits.vehicle.core.seats import Seats

Ability = Literal["propel", "steer", "brake", "lane"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)

MIN_USABLE_SHARE = 0.05
"""With less than this share of an ability, the ability counts as lost."""
_MIN_LANE_SHARE = 0.6
_MIN_REPORTED_CHANGE = 0.05
_TRANSIENT_RECHECK_S, _WORSENING_RECHECK_S = 0.25, 1.0
_LOST_BY_POSTURE = {
    Posture.SLIDING: ("lane",),
    Posture.AIRBORNE: ABILITIES,
    Posture.OVERTURNED: ABILITIES,
    Posture.WAITING: ABILITIES,
}


@dataclass
class Assessment:
    """One kit's report on one vehicle's abilities."""

    losses: list[tuple[Ability, float, str]] = field(default_factory=list)
    """An ability, the share of it that is left, and why. Shares multiply."""
    hazards: list[str] = field(default_factory=list)
    safe_speed: float | None = None
    worsening: bool = False


@dataclass
class Assessments:
    by_kit: dict[str, dict[str, Assessment]] = field(default_factory=dict)
    told: dict[str, tuple[list[float], list[str], list[str]]] = field(default_factory=dict)
    """The shares, reasons and hazards that the last event gave."""


class CapabilityReport(Record):
    """Shares run from 0 to 1 and come from damage alone. The `can_` fields also count its posture."""

    propel: float
    steer: float
    brake: float
    lane: float
    can_propel: bool
    can_steer: bool
    can_brake: bool
    can_hold_lane: bool
    can_navigate: bool
    safe_speed: float | None
    """m/s, if its damage calls for less than its top speed."""
    hazards: list[str]
    reasons: dict[str, list[str]]
    """Why each ability that is reduced is reduced."""
    recheck: float | None
    """Seconds until the answer may differ, or None if only a hit or a repair will change it."""


class Capabilities(Service):
    name = "vehicle.capability"

    def __init__(self, ctx: Context, fleet: Fleet, seats: Seats) -> None:
        super().__init__(ctx)
        self._table, self._seats = fleet.table, seats
        self._state = ctx.state(Assessments, "capability")
        self._batching = False
        self._pending: dict[str, None] = {}
        seats.when_seated.append(self._warn)

    def of(self, entity: str) -> CapabilityReport:
        vehicle = self._table[entity]
        able, posture, parts = (
            vehicle.capability,
            Posture(vehicle.execution.posture),
            self._assessments(entity),
        )
        reasons: dict[str, list[str]] = {}
        for ability, _, reason in (loss for part in parts for loss in part.losses):
            reasons.setdefault(ability, []).append(reason)
        lost = () if vehicle.vitals.wrecked else _LOST_BY_POSTURE.get(posture, ())
        for ability in lost:
            reasons.setdefault(ability, []).append(label(posture))
        can = {name: getattr(able, name) >= MIN_USABLE_SHARE and name not in lost for name in ABILITIES}
        worsening = _WORSENING_RECHECK_S if any(part.worsening for part in parts) else None
        return CapabilityReport(
            propel=able.propel,
            steer=able.steer,
            brake=able.brake,
            lane=able.lane,
            can_propel=can["propel"],
            can_steer=can["steer"],
            can_brake=can["brake"],
            can_hold_lane=can["lane"] and able.lane >= _MIN_LANE_SHARE,
            can_navigate=can["propel"] and can["steer"],
            safe_speed=None if math.isinf(able.safe_speed) else able.safe_speed,
            hazards=self.hazards(entity),
            reasons=reasons,
            recheck=_TRANSIENT_RECHECK_S if lost else worsening,
        )

    def shares(self, entities: Iterable[str]) -> dict[str, Floats]:
        """propel, steer, brake and lane, as arrays."""
        rows = self._table.indices(entities)
        return {name: self._table.column(f"capability.{name}")[rows] for name in ABILITIES}

    def hazards(self, entity: str) -> list[str]:
        return sorted({hazard for part in self._assessments(entity) for hazard in part.hazards})

    # For kits.

    def report(self, entity: str, kit: str, assessment: Assessment | None) -> None:
        """Replace a kit's assessment of a vehicle."""
        by_kit = self._state.by_kit.setdefault(entity, {})
        changed = by_kit.pop(kit, None) != assessment
        if assessment is not None:
            by_kit[kit] = assessment
        if not by_kit:
            del self._state.by_kit[entity]
        if changed:
            with self.batch():
                self._pending[entity] = None

    def reported(self, entity: str, kit: str) -> Assessment:
        """A kit's latest assessment of a vehicle."""
        return self._state.by_kit.get(entity, {}).get(kit) or Assessment()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Defer reports, so that one hit raises one event however many kits report on it."""
        outermost, self._batching = not self._batching, True
        try:
            yield
        finally:
            if outermost:
                pending, self._pending, self._batching = self._pending, {}, False
                for entity in pending:
                    self._derive(entity)

    def forget(self, entity: str) -> None:
        self._state.by_kit.pop(entity, None)
        self._state.told.pop(entity, None)

    def _warn(self, entity: str, person: str) -> None:
        for hazard in self.hazards(entity):
            self._ctx.emit(PassengerHazard(passenger=person, vehicle=entity, hazard=hazard))

    def _assessments(self, entity: str) -> list[Assessment]:
        self._table.index(entity)
        by_kit = self._state.by_kit.get(entity, {})
        return [by_kit[kit] for kit in sorted(by_kit)]

    def _derive(self, entity: str) -> None:
        able, parts = self._table[entity].capability, self._assessments(entity)
        losses = [loss for part in parts for loss in part.losses]
        shares = [math.prod(share for lost, share, _ in losses if lost == name) * 1.0 for name in ABILITIES]
        able.propel, able.steer, able.brake, able.lane = shares
        able.safe_speed = min(
            (part.safe_speed for part in parts if part.safe_speed is not None), default=math.inf
        )

        reasons, hazards = list(dict.fromkeys(reason for _, _, reason in losses)), self.hazards(entity)
        old_shares, old_reasons, old_hazards = self._state.told.get(entity, ([1.0] * len(shares), [], []))
        drift = max(abs(now - before) for now, before in zip(shares, old_shares, strict=True))
        if drift < _MIN_REPORTED_CHANGE and (reasons, hazards) == (old_reasons, old_hazards):
            return
        self._state.told[entity] = shares, reasons, hazards
        named = dict(zip(map(str, ABILITIES), shares, strict=True))
        self._ctx.emit(
            CapabilityChanged(entity=entity, **named, reasons=list(reasons), hazards=list(hazards))
        )
        for hazard in hazards:
            if hazard not in old_hazards:
                self._ctx.emit(HazardRaised(entity=entity, hazard=hazard))
                for person in self._seats.occupants(entity):
                    self._ctx.emit(PassengerHazard(passenger=person, vehicle=entity, hazard=hazard))
