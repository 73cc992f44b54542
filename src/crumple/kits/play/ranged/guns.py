"""What the services `combat.ranged` and `combat.projectiles` have in common."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.dispatch import command
from crumple.core.errors import CrumpleError
from crumple.core.kit import Service
from crumple.core.schema import parse
from crumple.core.symbols import SHOT, symbol, word_of
from crumple.core.tables import new_row
from crumple.core.vectors import UP, ZERO, Vec, along, cross, scale, unit, vec
from crumple.kits.play.combat import Combat, team_of
from crumple.kits.play.ranged.contract import Ammunition, Shot, WeaponFired, WeaponFireHook
from crumple.kits.play.ranged.rows import Warhead
from crumple.physics import Bodies


@dataclass
class ShotCounter:
    fired: int = 0


class Muzzle:
    """Every shot leaves through here, so that both kits share one hook, one event and one id sequence."""

    def __init__(self, ctx: Context) -> None:
        self._ctx, self._combat = ctx, ctx.service(Combat).tables
        self._counter, self._random = ctx.state(ShotCounter, "tally"), ctx.random("spread")

    def release(self, shot: Shot, *, instant: bool) -> tuple[Warhead, Vec, float] | None:
        """The shot's warhead, heading and speed, unless the hook cancels it."""
        ctx, source, damage, speed = self._ctx, shot.source, shot.damage, shot.speed
        if ctx.tapped(WeaponFireHook):
            answer = ctx.ask(WeaponFireHook(source=source, kind=shot.kind, damage=damage, speed=speed))
            if answer.cancelled:
                return None
            damage, speed = answer.damage, answer.speed
        heading = unit(shot.direction)
        if shot.spread > 0.0:
            heading = self._scatter(heading, shot.spread)
        self._counter.fired += 1
        head = new_row(Warhead)
        head.shot, head.source, head.kind = SHOT + self._counter.fired, symbol(source), symbol(shot.kind)
        head.instigator = symbol(shot.instigator) or head.source
        head.team = team_of(self._combat, head.instigator) or team_of(self._combat, head.source)
        head.damage, head.blast_radius, head.impulse = damage, shot.blast_radius, shot.impulse
        if ctx.heard(WeaponFired):
            ctx.emit(
                WeaponFired(
                    shot=word_of(head.shot),
                    source=source,
                    kind=shot.kind,
                    origin=shot.origin,
                    direction=heading,
                    damage=damage,
                    instant=instant,
                )
            )
        return head, heading, speed

    def _scatter(self, heading: Vec, spread: float) -> Vec:
        """A uniformly random direction in a cone."""
        cosine = 1.0 - self._random.random() * (1.0 - math.cos(spread))
        sine, round_rad = math.sqrt(1.0 - cosine * cosine), math.tau * self._random.random()
        side = unit(cross(heading, UP if abs(heading[1]) < 0.9 else (1.0, 0.0, 0.0)))
        leaning = along(scale(heading, cosine), side, sine * math.cos(round_rad))
        return along(leaning, cross(heading, side), sine * math.sin(round_rad))


def checked_direction(value: Any) -> Vec:
    if (heading := unit(checks.vector(value, "direction"))) == ZERO:
        raise CrumpleError("direction must not be (0, 0, 0).")
    return heading


class Guns(Service):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self._bodies = ctx.service(Bodies)

    @command
    def fire(
        self,
        /,
        source: str | None = None,
        origin: Any = None,
        direction: Any = None,
        *,
        target: str | None = None,
        instigator: str | None = None,
        **ammunition: Any,
    ) -> str | None:
        """Fire one shot, and return its id, or None if the hook cancelled it.

        By default it leaves the source's centre toward `target`, or else straight ahead.
        """
        load, table = parse(Ammunition, ammunition, "fire", "option"), self._bodies.table
        for entity in (source, instigator):
            if entity is not None:
                self._ctx.entities.check(entity)
        mark = None if target is None else vec(table[target].box_centre)
        body = table[source] if source is not None and source in table else None
        if origin is None and body is not None:
            origin = vec(body.box_centre)
        if origin is None:
            raise CrumpleError("A shot needs an origin, or a source that has a body.")
        start = checks.vector(origin, "origin")
        if direction is None and mark is not None:
            direction = along(mark, start, -1.0)
        if direction is None and body is not None:
            direction = vec(body.forward)
        if direction is None:
            raise CrumpleError("A shot needs a direction, a target, or a source that has a body.")
        heading = checked_direction(direction)
        return self.launch(
            Shot(
                source=source,
                origin=start,
                direction=heading,
                target=target,
                instigator=instigator,
                **dict(load),
            )
        )

    def launch(self, shot: Shot) -> str | None:
        """For kits: `fire`, without its checks."""
        raise NotImplementedError


def options_of(shot: Mapping[str, Any] | None) -> dict[str, Any]:
    """A verb's `shot`, as the options of `fire`."""
    return parse(Ammunition, {} if shot is None else shot, "shot", "key").given()
