"""Damage filtering by source, type, relationship, script context, immunity and special state."""

from typing import Any

from crumple.core.kit import KitView
from crumple.core.schema import merge
from crumple.kits.vehicle.components.settings import ComponentsSettings, SpecialState
from crumple.kits.vehicle.components.state import ComponentsState
from crumple.kits.vehicle.core import Fleet, Hit, Posture, Seats
from crumple.physics import Bodies, Presence

_UNGUARDED: dict[str, Any] = {}
_ALL = "*"


class Guards:
    def __init__(self, kit: KitView[ComponentsSettings], state: ComponentsState) -> None:
        self._kit, self._state, self._entities = kit, state, kit.ctx.entities
        self._fleet, self._bodies = kit.ctx.service(Fleet), kit.ctx.service(Bodies).table
        self._seats = kit.ctx.service(Seats)

    def refusal(self, hit: Hit) -> str | None:
        settings, guard = self._kit.settings, self._state.guards.get(hit.vehicle, _UNGUARDED)
        culprits = [entity for entity in (hit.source, hit.instigator) if entity is not None]
        if guard.get("immune"):
            return "invulnerable"
        body = self._bodies[hit.vehicle]
        # A fire that is alight goes on wherever the vehicle is.
        if body.frozen and body.presence != Presence.DISTANT and hit.kind != "fire":
            return "physics-wait"
        if hit.kind in settings.refuse_kinds or hit.kind in guard.get("kinds", ()):
            return "filtered-type"
        for barred in guard.get("sources", ()):
            if any(barred == entity or self._entities.has_tag(entity, barred) for entity in culprits):
                return "invalid-source"
        if guard.get("context") not in (None, hit.context):
            return "script-context"
        team = guard.get("team")
        if (
            team
            and not settings.friendly_fire
            and hit.instigator != hit.vehicle
            and self._team(hit.instigator) == team
        ):
            return "relationship"
        overturned = self._fleet.table[hit.vehicle].execution.posture == Posture.OVERTURNED
        states: list[SpecialState] = list(guard.get("states", ()))
        if overturned:
            states.append("overturned")
        if body.presence == Presence.DISTANT:
            states.append("distant")
        for state in states:
            refused = settings.refuse_when.get(state, ())
            if hit.kind in refused or _ALL in refused:
                return str(state)
        return None

    def store(self, vehicle: str, given: dict[str, Any]) -> None:
        self._state.guards[vehicle] = merge(self._state.guards.get(vehicle, {}), given)

    def forget(self, entity: str) -> None:
        self._state.guards.pop(entity, None)
        for guard in self._state.guards.values():
            if entity in guard.get("sources", ()):
                guard["sources"] = [source for source in guard["sources"] if source != entity]

    def _team(self, entity: str | None) -> str | None:
        """A person is on the team of the vehicle that they are in."""
        if entity is None:
            return None
        vehicle = entity if entity in self._fleet.table else self._seats.vehicle_of(entity)
        team: str | None = self._state.guards.get(vehicle or "", _UNGUARDED).get("team")
        return team
