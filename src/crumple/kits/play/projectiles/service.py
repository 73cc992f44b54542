"""The service `combat.projectiles`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from crumple.core.context import Context
from crumple.core.tables import number_of
from crumple.core.vectors import along, put, scale, unit, vec
from crumple.core.verbs import verb
from crumple.kits.play.projectiles.contract import ProjectilesSettings, Shots
from crumple.kits.play.projectiles.flight import (
    GROUND,
    MAX_CELLS,
    NOTHING,
    ProjectileRow,
    SweepScene,
    drop_spent,
    fly,
    pass_through,
)
from crumple.kits.play.ranged import Guns, Ranged, Shot, Warhead, options_of
from crumple.kits.vehicle.core import Seats
from crumple.physics import new_grid

_MIN_CAPACITY = 16
_NO_NAME = -1


@dataclass
class StringTable:
    words: list[str] = field(default_factory=list)
    """The kinds and teams that rows refer to."""


class Projectiles(Guns):
    name = "combat.projectiles"

    def __init__(self, ctx: Context, settings: Callable[[], ProjectilesSettings]) -> None:
        super().__init__(ctx)
        ranged = ctx.service(Ranged)
        self._settings, self._muzzle, self._impacts = settings, ranged.muzzle, ranged.impacts
        self._seats = ctx.service(Seats)
        self._pool, self._names = ctx.pool("shots", ProjectileRow), ctx.state(StringTable)
        self._capacity, self._grid = 0, new_grid(0, 0)

    def __len__(self) -> int:
        return len(self._pool)

    def __bool__(self) -> bool:
        """The service is there even when no shot is."""
        return True

    def shots(self) -> Shots:
        rows = self._pool.array
        return Shots(
            id=rows["number"].copy(),
            source=rows["source"].copy(),
            position=rows["position"].copy(),
            velocity=rows["velocity"].copy(),
            homing=rows["turn_rate"] > 0.0,
        )

    @verb("fire_projectile")
    def fire_with(
        self,
        source: str | None = None,
        origin: Any = None,
        direction: Any = None,
        target: str | None = None,
        shot: Mapping[str, Any] | None = None,
    ) -> str | None:
        """Fire a shot that flies. `shot` holds its damage, speed and so on."""
        return self.fire(source, origin, direction, target=target, **options_of(shot))

    @verb("clear_projectiles")
    def clear(self) -> None:
        """Remove every shot in flight."""
        self._pool.truncate(0)

    def launch(self, shot: Shot) -> str | None:
        settings, bodies = self._settings(), self._bodies.table
        if len(self._pool) >= settings.max_shots or not (
            released := self._muzzle.release(shot, instant=False)
        ):
            return None
        head, heading, speed = released
        row, velocity = self._pool.add(), scale(heading, speed)
        if shot.source is not None:
            row.source = number_of(shot.source)
            carrier = shot.source if shot.source in bodies else self._seats.vehicle_of(shot.source)
            if carrier is not None:
                velocity = along(velocity, vec(bodies[carrier].velocity), shot.inherit)
        if shot.target is not None and shot.turn_rate > 0.0 and shot.target in bodies:
            row.target, row.target_row = number_of(shot.target), bodies.index(shot.target)
        put(row.position, shot.origin)
        put(row.velocity, velocity)
        row.number, row.instigator = number_of(head.shot), number_of(head.instigator or "e0")
        row.life_s = min(shot.range / speed, settings.max_lifetime)
        row.gravity, row.turn_rate = shot.gravity, shot.turn_rate
        row.kind, row.team = self._intern(head.kind), self._intern(head.team)
        row.damage, row.blast_radius, row.impulse = head.damage, head.blast_radius, head.impulse
        return head.shot

    # For the kit.

    def advance(self) -> None:
        pool, bodies = self._pool, self._bodies
        if not len(pool):
            return
        in_play, kinematic_rows = bodies.in_play(), bodies.kinematic_rows()
        if (count := len(in_play) + len(kinematic_rows)) > self._capacity:
            self._capacity = max(_MIN_CAPACITY, 2 * count)
            self._grid = new_grid(self._capacity, MAX_CELLS * self._capacity)
        scene = SweepScene(bodies.scenery, bodies.table.rows, self._grid)
        if fly(scene, pool.rows, in_play, kinematic_rows, bodies.ground.gravity, self._ctx.dt):
            for index in np.flatnonzero(pool.array["struck"] != NOTHING).tolist():
                while pool[index].struck != NOTHING and not self._land(pool[index]):
                    pass_through(scene, pool.rows, index)
        pool.truncate(drop_spent(pool.rows))

    def _land(self, row: ProjectileRow) -> bool:
        words = self._names.words
        head = Warhead(
            f"s{row.number}",
            self._living(row.source),
            self._living(row.instigator),
            None if row.team == _NO_NAME else words[row.team],
            words[row.kind],
            row.damage,
            row.blast_radius,
            row.impulse,
        )
        target = None if row.struck == GROUND else self._bodies.table.entity_at(row.struck)
        return self._impacts.land(head, target, vec(row.point), vec(row.normal), unit(vec(row.velocity)))

    def _living(self, number: int) -> str | None:
        """A shot may outlive its launcher."""
        return entity if (entity := f"e{number}") in self._ctx.entities else None

    def _intern(self, word: str | None) -> int:
        if word is None:
            return _NO_NAME
        if word not in self._names.words:
            self._names.words.append(word)
        return self._names.words.index(word)
