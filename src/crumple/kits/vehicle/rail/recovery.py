"""Putting a whole train back on the rails after a crash."""

import math

from crumple.core.context import Context
from crumple.core.errors import Refused
from crumple.core.vectors import UP, Vec, along
from crumple.kits.vehicle.components import Parts
from crumple.kits.vehicle.core import Fleet, Health
from crumple.kits.vehicle.rail.layout import spell
from crumple.kits.vehicle.rail.rails import Rails
from crumple.kits.vehicle.rail.rows import GAP_M
from crumple.kits.vehicle.rail.yard import Berth, Yard
from crumple.physics import Bodies

_RUNNING_GEAR = ("bogie", "coupler")
_CLEAR_RADIUS_M = 2.0


class TrainRecovery:
    def __init__(self, ctx: Context, rails: Rails, yard: Yard) -> None:
        self._ctx, self._rails, self._yard = ctx, rails, yard
        self._bodies, self._fleet, self._health = ctx.service(Bodies), ctx.service(Fleet), ctx.service(Health)

    def recover(self, entity: str, at: Vec, yaw: float) -> None:
        """The rest of its train is renewed. Of the vehicle itself, only the running gear is repaired."""
        yard, train = self._yard, self._yard.formation(entity)
        lengths = [2 * yard.table[one].build.half_m + GAP_M for one in train]
        index = list(train).index(entity)
        ahead_m = sum(lengths[:index]) + (lengths[index] - GAP_M) / 2
        behind_m = sum(lengths) - GAP_M - ahead_m
        near = yard.berth_near((at[0], at[2]), yaw, reach_m=math.inf)
        free = yard.free_berths(near, ahead_m + GAP_M, behind_m + GAP_M, train)
        berth = next((one for one in free if self._is_clear(one, ahead_m, behind_m)), None)
        if berth is None:
            place = spell(self._rails.survey.point(near.track, near.mark_m)[::2])
            raise Refused(f"There is no room for the train on the track near {place}.", "occupied")
        for one in train:
            if one != entity:
                self._health.renew(one)
        if parts := self._ctx.find(Parts):
            for part, owner in parts.owners(entity).items():
                if owner in _RUNNING_GEAR:
                    parts.repair(entity, part)
        for one in train:
            yard.recouple(one)
            yard.table[one].vented, yard.table[one].cylinder = True, 1.0
        yard.seat_train(entity, berth, 0.0)

    def _is_clear(self, berth: Berth, ahead_m: float, behind_m: float) -> bool:
        """Whether no other type of vehicle stands on that stretch of track."""
        for offset_m in range(-math.ceil(behind_m), math.ceil(ahead_m + _CLEAR_RADIUS_M), 2):
            point = self._rails.survey.point(berth.track, berth.mark_m + berth.facing * offset_m)
            found = self._bodies.overlap(along(point, UP, 1.0), _CLEAR_RADIUS_M)
            if any(one in self._fleet.table and one not in self._yard.table for one in found):
                return False
        return True
