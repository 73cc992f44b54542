"""The built-in sources of wear: firing, being hit, and time and travel, applied each minute."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from crumple.core.binding import invoke
from crumple.core.context import Context
from crumple.core.jit import helper
from crumple.core.symbols import word_of
from crumple.kits.play.combat import ShieldAbsorbed
from crumple.kits.ship.internals import Internals
from crumple.kits.vehicle.components import Parts
from crumple.kits.vehicle.condition.settings import ConditionSettings
from crumple.kits.vehicle.condition.wear import WearModel
from crumple.kits.vehicle.core import FIRE, Damaged, Fleet
from crumple.kits.vehicle.spaceship import Fired, Spaceships
from crumple.physics import Bodies

_MINUTE_S, _KILOMETRE_M = 60, 1000.0
_ROLLING_MPS = 0.5
"""Below this, brakes only hold, and wheels are standing."""
_GUNS = {"beam": "beam_hit", "torpedo": "tube_shot"}


@dataclass
class Usage:
    seconds: int = 0
    use: dict[str, float] = field(default_factory=dict)
    """By source, the multiple of its rate that is still to be applied."""


@dataclass
class UsageState:
    by_entity: dict[str, Usage] = field(default_factory=dict)
    """Usage in the current minute."""


@helper
def wear_shield(absorbed: Any, settings: ConditionSettings, shield_hit: int) -> None:
    if settings.sources:
        invoke(shield_hit, absorbed.target)


@helper
def wear_part(damaged: Any, settings: ConditionSettings, part_hit: int) -> None:
    if settings.sources and damaged.kind != FIRE:
        invoke(part_hit, damaged.entity)


class WearSources:
    def __init__(self, ctx: Context, model: WearModel) -> None:
        self._ctx, self._model, self.state = ctx, model, ctx.state(UsageState, "use")
        self._fleet, self._bodies = ctx.service(Fleet), ctx.service(Bodies)
        settings = ctx.settings_row(ConditionSettings)
        shield_hit = ctx.bind(lambda entity: self._add_wear(word_of(entity), "shield_hit"))
        part_hit = ctx.bind(lambda entity: self._add_wear(word_of(entity), "part_hit"))
        ctx.on(ShieldAbsorbed, wear_shield, settings, shield_hit)
        ctx.on(Damaged, wear_part, settings, part_hit)
        ctx.on(Fired, lambda shot: self._add_wear(shot.entity, _GUNS[shot.weapon]))

    def update(self) -> None:
        """Usage is sampled each second, so that wear reflects the whole minute and not its last moment."""
        if self._ctx.tick % self._ctx.hz or not self._is_enabled():
            return
        for entity, use in self._sample().items():
            usage = self.state.by_entity.setdefault(entity, Usage())
            usage.seconds += 1
            for source, times in use.items():
                if times > 0.0:
                    usage.use[source] = usage.use.get(source, 0.0) + times
            if usage.seconds >= _MINUTE_S:
                del self.state.by_entity[entity]
                self._model.add_everywhere(entity, self._model.tuning.upkeep_rate)
                for source, times in usage.use.items():
                    self._model.use(entity, source, times)

    def _is_enabled(self) -> bool:
        return self._model.settings().sources and self._ctx.authority

    def _add_wear(self, entity: str, source: str) -> None:
        if self._is_enabled():
            self._model.use(entity, source, 1.0)

    def _sample(self) -> dict[str, dict[str, float]]:
        """What each entity that can wear has used in this second."""
        found = self._sample_vehicles() if self._ctx.find(Parts) else {}
        if (internals := self._ctx.find(Internals)) is None:
            return found
        spaceships = self._ctx.find(Spaceships)
        for ship in internals.ships():
            if internals.exploded(ship) or (
                ship in self._fleet.table and self._fleet.table[ship].vitals.wrecked
            ):
                continue
            use = found.setdefault(ship, {})
            if spaceships is not None and ship in spaceships:
                row = spaceships.table[ship]
                use |= {"impulse_minute": abs(row.throttle) / _MINUTE_S, "warp_minute": row.warp / _MINUTE_S}
        return found

    def _sample_vehicles(self) -> dict[str, dict[str, float]]:
        table, bodies, rows = self._fleet.table, self._bodies.table, self._fleet.in_play()
        rows = rows[~table.column("vitals.wrecked")[rows]]
        body = table.column("body")[rows]
        ahead = (bodies.column("velocity")[body] * bodies.column("forward")[body]).sum(axis=1)
        throttle, brake = (table.column(f"control.command.{name}")[rows] for name in ("throttle", "brake"))
        # Throttle below zero brakes until the vehicle has stopped.
        slowing = (throttle < 0.0) & (ahead > _ROLLING_MPS)
        rolling = np.abs(ahead) > _ROLLING_MPS
        columns = {
            "engine_minute": np.abs(throttle) * ~slowing / _MINUTE_S,
            "brake_minute": np.maximum(brake, -throttle * slowing) * rolling / _MINUTE_S,
            "wheel_km": np.abs(ahead) * rolling / _KILOMETRE_M,
        }
        used = np.column_stack(list(columns.values())).tolist()
        return {
            table.entity_at(row): dict(zip(columns, use, strict=True))
            for row, use in zip(rows.tolist(), used, strict=True)
        }
