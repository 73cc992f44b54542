"""Spawning: finds a new train's position on a track, and builds it there."""

import math

from crumple.core.context import Context
from crumple.core.errors import CrumpleError, Refused
from crumple.kits.vehicle.core import Claims, Fleet, Health
from crumple.kits.vehicle.rail.layout import spell
from crumple.kits.vehicle.rail.pilot import BUFFER_GAP_M
from crumple.kits.vehicle.rail.rails import Rails
from crumple.kits.vehicle.rail.rows import FRONT, GAP_M, REAR
from crumple.kits.vehicle.rail.settings import TrainOptions, WagonOptions
from crumple.kits.vehicle.rail.timetable import Timetable
from crumple.kits.vehicle.rail.yard import Berth, Yard
from crumple.kits.world.spawn import Spawner, SpawnKind

Options = TrainOptions | WagonOptions

_NO_TRACK = (
    "There is no track to put it on. Supply the collection 'tracks', as in World(kits, collections="
    "{'tracks': [{'id': 'main', 'points': [[0, 0], [0, 2000]], 'buffers': True}]})."
)


class Works:
    def __init__(self, ctx: Context, rails: Rails, yard: Yard, timetable: Timetable) -> None:
        self._rails, self._yard, self._timetable = rails, yard, timetable
        self._fleet, self._health = ctx.service(Fleet), ctx.service(Health)
        self._claims, self._spawner = ctx.service(Claims), ctx.service(Spawner)

    def kind(self, name: str, options: type[Options]) -> SpawnKind:
        return SpawnKind(name, options, self._build, self._admit, self._fleet.announce, family="vehicle")

    def _reach(self, options: Options) -> tuple[float, float]:
        """From its middle to each end of all that is spawned with it."""
        if isinstance(options, WagonOptions):
            return (self._yard.stock("wagon", options.stock_given()).size[2] / 2,) * 2
        half_m = self._yard.stock("train", options.stock_given()).size[2] / 2
        return half_m, half_m + options.wagons * (self._yard.stock("wagon", {}).size[2] + GAP_M)

    def _berth(self, options: Options) -> Berth:
        """With no `at`, its tail is at the start of the track."""
        track, given = None if options.track is None else self._rails.index(options.track), options.given()
        if "at" not in given:
            return Berth(track or 0, self._reach(options)[1] + BUFFER_GAP_M, 1.0)
        yaw = options.yaw if "yaw" in given else None
        return self._yard.berth_near((options.at[0], options.at[-1]), yaw, track)

    def _admit(self, archetype: str, options: Options, adopted: bool) -> str:
        survey = self._rails.survey
        if not survey.ids:
            raise CrumpleError(f"spawn {archetype!r}: {_NO_TRACK}")
        if isinstance(options, TrainOptions) and options.service:
            self._timetable.require_tasks()
        berth, reach = self._berth(options), self._reach(options)
        if obstacle := self._yard.obstacle(berth, *reach):
            raise CrumpleError(
                f"spawn {archetype!r}: its {sum(reach):.0f} m do not fit on {survey.ids[berth.track]!r} at "
                f"{spell(survey.point(berth.track, berth.mark_m)[::2])}, because {obstacle} is in the way."
            )
        return self._fleet.admit(archetype, options, adopted)

    def _build(self, entity: str, options: Options) -> None:
        berth = self._berth(options)
        yaw, (x, _, z) = self._rails.survey.yaw(berth.track, berth.mark_m), options.velocity
        speed = options.speed + berth.facing * (x * math.sin(yaw) + z * math.cos(yaw))
        self._yard.add(entity, options.stock_given(), berth, speed)
        self._health.refit(entity)
        if speed == 0.0:
            self._claims.leave_parked(entity)
            self._yard.table[entity].cylinder = 1.0
        if isinstance(options, TrainOptions):
            self._add_wagons(entity, options.wagons, berth, speed)
            if options.service:
                self._timetable.begin(entity)

    def _add_wagons(self, last: str, count: int, berth: Berth, speed: float) -> None:
        survey, yard = self._rails.survey, self._yard
        half_m = yard.stock("wagon", {}).size[2] / 2
        for _ in range(count):
            spacing_m = yard.table[last].build.half_m + GAP_M + half_m
            berth = berth._replace(mark_m=berth.mark_m - berth.facing * spacing_m)
            at = survey.point(berth.track, berth.mark_m)
            yaw = survey.yaw(berth.track, berth.mark_m) + (math.pi if berth.facing < 0 else 0.0)
            try:
                wagon = self._spawner.spawn(
                    "wagon", at=at, yaw=yaw, track=survey.ids[berth.track], speed=speed
                )
            except Refused:  # a hook turned it down, so the train ends here
                return
            yard.seat(wagon, berth, speed)  # where a track crosses itself, `at` is two places
            yard.join(last, REAR, wagon, FRONT, GAP_M)
            last = wagon
