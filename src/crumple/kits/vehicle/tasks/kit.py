"""Registration of `vehicle.tasks`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.core.tables import Block
from crumple.kits.vehicle.core import (
    CHANNELS,
    CapabilityChanged,
    ControlSource,
    Drive,
    DriverChanged,
    Fleet,
    Kept,
    Posture,
)
from crumple.kits.vehicle.recovery import RecoveryFailed
from crumple.kits.vehicle.tasks import contract
from crumple.kits.vehicle.tasks.contract import RouteComponent, TasksSettings
from crumple.kits.vehicle.tasks.factory import GoalFactory
from crumple.kits.vehicle.tasks.goals import Goals
from crumple.kits.vehicle.tasks.nav_targets import NavEvent, NavReport, collect, track
from crumple.kits.vehicle.tasks.service import Tasks
from crumple.kits.world.spawn import Component
from crumple.physics import Bodies


class TasksKit(Kit):
    """Go to a place, follow a route, pursue a target or park safely, adapting to damage on the way."""

    id = "vehicle.tasks"
    requires = ("game.engine", "vehicle.core", "vehicle.drive")
    # Rivals drive as "ai" too, and a goal that was given must override them.
    after = ("vehicle.rivals", "world.streaming")
    events = (
        contract.Started,
        contract.WaypointReached,
        contract.Decided,
        contract.Completed,
        contract.Failed,
    )
    hooks = (contract.DecideHook,)
    settings: TasksSettings

    def wire(self) -> None:
        ctx = self.ctx
        self._vehicles, self._bodies = ctx.service(Fleet).table, ctx.service(Bodies).table
        self._drive = ctx.service(Drive)
        factory = GoalFactory(self)
        self._goals = Goals(self, factory)
        self._tasks = ctx.provide(Tasks(ctx, self._goals, factory))
        self._allocate(4)
        ctx.contribute(Component, Component("route", RouteComponent, self._apply_route, only_for="vehicle"))
        ctx.each_tick(Phase.INTEND, self.pursue_goals)
        ctx.on(CapabilityChanged, self._on_capability)
        ctx.on(DriverChanged, self._on_driver)
        ctx.on(Kept, lambda kept: self._goals.cancel_interrupted(kept.entity))
        ctx.on(RecoveryFailed, self._on_recovery_failed)

    def pursue_goals(self) -> None:
        goals, nav_targets = self._goals, self._goals.nav_targets
        if not nav_targets:
            return
        if len(self._rows) < len(nav_targets.array):
            self._allocate(2 * len(nav_targets.array))
        vehicles, bodies, reports = self._vehicles.rows, self._bodies.rows, self._reports
        for index in range(
            track(nav_targets.rows, vehicles, bodies, self.settings.patience, self.ctx.dt, reports.rows)
        ):
            report = reports.items[index]
            entity = nav_targets.entity_at(report.row)
            if report.event == NavEvent.ARRIVED:
                goals.arrive(entity)
            elif report.event == NavEvent.STRANDED:
                goals.end(entity, "failed", goals.why_powerless(entity))
            else:
                goals.end(entity, "failed", "unreachable")
        for pilot in goals.pilots:
            pilot.steer(nav_targets.rows, pilot.number)
        count = collect(nav_targets.rows, self._rows, self._values)
        self._drive.submit_rows(self._rows[:count], ControlSource.AI, self._values)

    def stop(self) -> None:
        for entity in self._goals.nav_targets:
            self._goals.end(entity, "cancelled")

    def restored(self, cache: bytes | None) -> None:
        self._goals.restored()

    def audit(self) -> None:
        self._goals.audit()

    def forget(self, entity: str) -> None:
        self._goals.forget(entity)

    def explain(self, entity: str) -> Mapping[str, Any]:
        goal = self._tasks.goal(entity) if entity in self._vehicles else None
        if goal is None:
            return {}
        suspended, because = self._tasks.suspended(entity), goal.reason.replace("_", " ")
        state = "degraded" if (goal.status, goal.decision) == ("active", "degrade") else goal.status
        detail = (f" ({because})" if because else "") + (", and suspended for now" if suspended else "")
        return {
            "goal": {"owner": self.id, "suspended": suspended, **goal},
            "diagnosis": {"goalReachable": goal.status != "failed"},
            "notes": [f"Its goal, {goal.kind.replace('_', ' ')}, is {state}{detail}."],
        }

    def _apply_route(self, entity: str, route: RouteComponent) -> None:
        self._tasks.follow(entity, route.points, speed=route.speed, loop=route.loop)

    def _on_driver(self, change: DriverChanged) -> None:
        if change.driver is not None:
            self._goals.clear_after_player(change.entity)

    def _on_capability(self, change: CapabilityChanged) -> None:
        if change.entity in self._vehicles and self._vehicles[change.entity].vitals.wrecked:
            self._goals.end(change.entity, "failed", "wrecked")
        self._goals.decide(change.entity)

    def _on_recovery_failed(self, failure: RecoveryFailed) -> None:
        for_good = failure.cause in ("irreversible", "unsupported") and failure.entity in self._vehicles
        if for_good and self._vehicles[failure.entity].execution.posture == Posture.OVERTURNED:
            self._goals.end(failure.entity, "failed", "overturned")

    def _allocate(self, nav_targets: int) -> None:
        self._reports = Block(NavReport, nav_targets)
        self._rows, self._values = np.zeros(nav_targets, np.int64), np.zeros((len(CHANNELS), nav_targets))
