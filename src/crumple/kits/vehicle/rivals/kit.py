"""Registration of `vehicle.rivals`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from crumple.core.kit import Kit
from crumple.core.kitset import Despawned
from crumple.core.schedule import Phase
from crumple.kits.play.knockout import Fell, Knockout, Respawned
from crumple.kits.play.zone import Storm
from crumple.kits.vehicle.core import (
    CHANNELS,
    Collided,
    ControlSource,
    Destroyed,
    Drive,
    DriverChanged,
    Fleet,
    Repaired,
)
from crumple.kits.vehicle.driveable import MAX_OBSTACLES, ArenaBoundary, Cars, Reservation
from crumple.kits.vehicle.rivals.contract import (
    COMPONENT,
    CarComponent,
    Ready,
    RivalsSettings,
    Targeted,
    TargetHook,
)
from crumple.kits.vehicle.rivals.lineup import RivalLineup
from crumple.kits.vehicle.rivals.rows import BotMove
from crumple.kits.vehicle.rivals.service import Duelist
from crumple.kits.vehicle.rivals.steering import BotCommands, SteeringTables, steer_bots
from crumple.kits.world.spawn import Component
from crumple.physics import Bodies


class RivalsKit(Kit):
    """The cars of an arena match on a circle: the player's, and bots that line up and ram."""

    id = "vehicle.rivals"
    provides = ("ai.duelist",)
    requires = ("game.engine", "spawn.entities", "vehicle.drive", "vehicle.car")
    after = ("objective.knockout", "zone.storm", "world.arena", "vehicle.damage")
    events = (Ready, Targeted)
    hooks = (TargetHook,)
    settings: RivalsSettings

    def wire(self) -> None:
        ctx = self.ctx
        self._drive, self._bodies = ctx.service(Drive), ctx.service(Bodies)
        self._vehicles, self._cars = ctx.service(Fleet).table, ctx.service(Cars).table
        duelist = self._duelist = ctx.provide(Duelist(self))
        lineup = self._lineup = RivalLineup(self, duelist)
        self._commands = _command_buffers(0)

        ctx.each_tick(Phase.INTEND, self.drive_bots)
        ctx.on(DriverChanged, lambda _: lineup.hand_over())
        ctx.on(Despawned, lambda gone: lineup.hand_over() if gone.kind == "player" else None)
        ctx.on(Destroyed, lineup.on_destroyed)
        ctx.on(Repaired, lineup.on_repaired)
        ctx.on(Fell, lambda fell: duelist.drop_target(fell.entity))
        ctx.on(Collided, self._on_collided)
        ctx.on(Respawned, self._on_respawned)
        ctx.contribute(Reservation, Reservation("vehicle.rivals.cars", lambda: self.settings.cars))
        ctx.contribute(Component, Component(COMPONENT, CarComponent, only_for="vehicle"))
        ctx.variable("camera.distance", lambda _: self.settings.camera_distance, "Behind the player's car, m")
        ctx.variable("camera.height", lambda _: self.settings.camera_height, "Above the player's car, m")

    def populate(self) -> None:
        self._lineup.fill(range(self.settings.cars), in_play=self.ctx.tick > 0)
        self._lineup.seat_player()

    def configured(self, before: RivalsSettings) -> None:
        now, lineup, knockout = self.settings, self._lineup, self.ctx.find(Knockout)
        waiting = not self._duelist.state.ready or (knockout is not None and knockout.phase() == "countdown")
        lineup.fill(range(before.cars, now.cars), in_play=not waiting)
        lineup.trim()
        lineup.relabel(before)
        if waiting and (now.cars, now.center, now.spawn_radius) != (
            before.cars,
            before.center,
            before.spawn_radius,
        ):
            lineup.move_to_start()
        if now.player != before.player:
            lineup.seat_player()
        if now.think != before.think:
            self._duelist.state.think_tick = 0

    def stop(self) -> None:
        for entity in [*self._duelist.table, self._duelist.state.driver]:
            if entity is not None:
                self.ctx.despawn(entity)

    def forget(self, entity: str) -> None:
        state = self._duelist.state
        state.spared_until_tick.pop(entity, None)
        state.met_tick.pop(entity, None)
        if entity == state.driver:
            state.driver = state.thrown_from = None
        elif entity in self._vehicles:
            self._duelist.drop_target(entity)

    def explain(self, entity: str) -> Mapping[str, Any]:
        table = self._duelist.table
        if entity not in table or not table[entity].bot:
            return {}
        move = BotMove(table[entity].mind.move).name.lower()
        return {"bot": {"owner": self.id, "target": self._duelist.target(entity), "move": move}}

    def overrides(self) -> Mapping[str, Mapping[str, str]]:
        if self.ctx.find(Storm) is None:
            return {}
        return {self.id: {"ringRadius": "The ring of zone.shrink overrides it."}}

    def drive_bots(self) -> None:
        ctx, settings, duelist, state = self.ctx, self.settings, self._duelist, self._duelist.state
        if not state.ready:
            state.ready = True
            ctx.emit(Ready(cars=[car.entity for car in duelist.cars()], player=duelist.player_car()))
        knockout = ctx.find(Knockout)
        playing = knockout is None or knockout.phase() == "playing"
        if playing and ctx.tick >= state.think_tick:
            state.think_tick = ctx.tick + max(1, ctx.ticks(settings.think))
            duelist.choose_targets()
        if len(self._commands.rows) < len(duelist.table.array):
            self._commands = _command_buffers(len(duelist.table.array))
        bodies, commands = self._bodies, self._commands
        tables = SteeringTables(duelist.table.rows, self._cars.rows, self._vehicles.rows, bodies.table.rows)
        count = steer_bots(
            tables, bodies.scenery, self._ring(), settings.aggression, playing, ctx.dt, commands
        )
        self._drive.submit_rows(commands.rows[:count], ControlSource.AI, commands.values)

    def _ring(self) -> ArenaBoundary:
        if storm := self.ctx.find(Storm):
            ring = storm.ring()
            return ArenaBoundary(*ring.center, ring.radius)
        return ArenaBoundary(*self.settings.center, self.settings.ring_radius)

    def _on_collided(self, crash: Collided) -> None:
        if crash.other in self._vehicles:
            self._duelist.state.met_tick[crash.entity] = self.ctx.tick

    def _on_respawned(self, back: Respawned) -> None:
        if ticks := self.ctx.ticks(self.settings.spare_seconds):
            self._duelist.state.spared_until_tick[back.entity] = self.ctx.tick + ticks
            self._duelist.drop_target(back.entity)
        if back.entity in self._duelist.table:
            self._lineup.reset_bot(back.entity)


def _command_buffers(cars: int) -> BotCommands:
    return BotCommands(
        np.zeros(cars, np.int64), np.zeros((len(CHANNELS), cars)), np.zeros(MAX_OBSTACLES, np.int64)
    )
