"""The service `ai.duelist`: the rival cars, and each bot's target selection."""

import math

from crumple.core.dispatch import command
from crumple.core.errors import CrumpleError, Refused
from crumple.core.kit import KitView, Service
from crumple.kits.play.actions import Actions
from crumple.kits.play.knockout import Knockout
from crumple.kits.vehicle.core import Fleet
from crumple.kits.vehicle.rivals.contract import COMPONENT, RivalCar, RivalsSettings, Targeted, TargetHook
from crumple.kits.vehicle.rivals.rows import NO_TARGET, Rival, RivalsState
from crumple.physics import Bodies

_CURRENT_TARGET_BIAS = 0.7
"""The present target seems this much nearer, so that a charge is not dropped for a car that passes by."""
_DISTANCE_JITTER = 0.04
"""Distances are misjudged by up to this share, which settles ties differently for each seed."""


class Duelist(Service):
    name = "ai.duelist"

    def __init__(self, kit: KitView[RivalsSettings]) -> None:
        ctx = kit.ctx
        super().__init__(ctx)
        self._kit = kit
        self.table = ctx.table("rival car", Rival)
        self.state = ctx.state(RivalsState)
        self._random = ctx.random("targets")
        self._fleet, self._actions = ctx.service(Fleet), ctx.service(Actions)
        self._bodies = ctx.service(Bodies).table

    def cars(self) -> list[RivalCar]:
        """By seat, so the player's comes first."""
        return [
            RivalCar(
                entity=car,
                seat=self.table[car].seat,
                name=self._ctx.entities[car].components[COMPONENT]["name"],
                bot=self.table[car].bot,
                target=self.target(car),
            )
            for car in sorted(self.table, key=lambda car: self.table[car].seat)
        ]

    def player_car(self) -> str | None:
        """The first seat's car, whoever drives it now. None with `player` off."""
        first = (car for car in self.table if self.table[car].seat == 0)
        return next(first, None) if self._kit.settings.player else None

    def target(self, bot: str) -> str | None:
        row = self.table[bot].target
        return None if row == NO_TARGET else self._fleet.table.entity_at(row)

    @command
    def set_target(self, bot: str, entity: str | None) -> None:
        """Make a bot go for one vehicle for as long as that is in play. None lets it choose again."""
        rival = self.table[bot]
        if not rival.bot:
            raise Refused(f"A player drives {bot!r}, so it has no target. Empty its seat first.", "player")
        if entity is not None:
            self._fleet.table.index(entity)
            if entity == bot:
                raise CrumpleError(f"{bot!r} cannot be its own target. Name another vehicle.")
            if not self._in_play(entity):
                raise Refused(f"{entity!r} is wrecked or out of play. Name another vehicle.", "out")
        self.aim(bot, entity)
        rival.forced = entity is not None

    # For the kit.

    def humans(self) -> list[str | None]:
        """The vehicles that players drive, or drove until they were wrecked."""
        return [self._fleet.subject(player) for player in self._actions.players()]

    def aim(self, bot: str, target: str | None) -> None:
        if target != self.target(bot):
            rival = self.table[bot]
            rival.target = NO_TARGET if target is None else self._fleet.table.index(target)
            rival.forced = False
            self._ctx.emit(Targeted(bot=bot, target=target))

    def drop_target(self, target: str) -> None:
        for bot in self.table:
            if self.target(bot) == target:
                self.aim(bot, None)

    def choose_targets(self) -> None:
        ctx, humans, spared = self._ctx, self.humans(), self.state.spared_until_tick
        for car in [car for car, tick in spared.items() if tick <= ctx.tick]:
            del spared[car]
        places = {car: self._place(car) for car in self._contestants() if self._in_play(car)}
        weights = {car: self._weight(car, car in humans) for car in places if car not in spared}
        for bot in self.table:
            rival, present = self.table[bot], self.target(bot)
            if not rival.bot or bot not in places:
                self.aim(bot, None)
            elif not (rival.forced and present is not None and self._in_play(present)):
                self.aim(bot, self._choose(bot, present, places, weights))

    def _weight(self, car: str, human: bool) -> float:
        """What its distance is multiplied by. It keeps falling for a car that stays out of the fight."""
        ctx, settings = self._ctx, self._kit.settings
        quiet_s = (ctx.tick - self.state.met_tick.setdefault(car, ctx.tick)) * ctx.dt
        hiding = quiet_s / max(settings.hide_seconds, ctx.dt) if settings.hide_seconds else 0.0
        return (settings.player_weight if human else 1.0) / (1.0 + hiding * hiding)

    def _choose(
        self, bot: str, present: str | None, places: dict[str, tuple[float, float]], weights: dict[str, float]
    ) -> str | None:
        here, jitters = places[bot], self._random.uniform(1.0, 1.0 + _DISTANCE_JITTER, len(weights)).tolist()
        scores = {
            car: math.dist(here, places[car])
            * weight
            * jitter
            * (_CURRENT_TARGET_BIAS if car == present else 1.0)
            for (car, weight), jitter in zip(weights.items(), jitters, strict=True)
            if car != bot
        }
        if not scores:
            return None
        nearest = min(scores, key=scores.__getitem__)
        answer = self._ctx.ask(TargetHook(bot=bot, target=nearest, distance=math.dist(here, places[nearest])))
        if answer.cancelled:
            return None
        return answer.target if answer.target in places and answer.target != bot else nearest

    def _contestants(self) -> list[str]:
        """The rival cars, and any other vehicle that is in the match or carries one of their tags."""
        knockout = self._ctx.find(Knockout)
        tagged = [entity for tag in self._kit.settings.tags for entity in self._ctx.entities.matching(tag)]
        everyone = dict.fromkeys([*self.table, *tagged, *(knockout.contestants() if knockout else ())])
        return [entity for entity in everyone if entity in self._fleet.table]

    def _in_play(self, vehicle: str) -> bool:
        knockout = self._ctx.find(Knockout)
        gone = self._fleet.table[vehicle].vitals.wrecked or self._bodies[vehicle].frozen
        return not gone and not (knockout and knockout.sidelined(vehicle))

    def _place(self, vehicle: str) -> tuple[float, float]:
        position = self._bodies[vehicle].position
        return position[0], position[2]
