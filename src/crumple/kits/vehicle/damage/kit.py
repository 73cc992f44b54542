"""Registration of `vehicle.damage`."""

from collections.abc import Mapping
from typing import Any

from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.kits.vehicle.core import Capabilities, DamageRules, Fleet, Health, Replicator
from crumple.kits.vehicle.damage.contract import (
    DamageComponent,
    DamageSettings,
    Exploded,
    ExplodeHook,
    StageChanged,
)
from crumple.kits.vehicle.damage.replication import DamageReplicator
from crumple.kits.vehicle.damage.rules import COMPONENT, DamageState, ZonedDamage
from crumple.kits.vehicle.damage.totals import HitTotals
from crumple.kits.world.spawn import Component

_HEALTH_SETTINGS = {
    "vehicle.driveable": "damage.health",
    "vehicle.boat": "health",
    "vehicle.aircraft": "health",
    "vehicle.rail": "health",
}


class DamageKit(Kit):
    """Damage by zone, smoke and then fire, and wrecks that explode and hurt what stands near."""

    id = "vehicle.damage"
    requires = ("game.engine", "vehicle.core", "vehicle.drive")
    events = (StageChanged, Exploded)
    hooks = (ExplodeHook,)
    settings: DamageSettings

    def wire(self) -> None:
        ctx = self.ctx
        self._vehicles = ctx.service(Fleet).table
        self._health = ctx.service(Health)
        state = ctx.state(DamageState)
        self._rules = ZonedDamage(self, state)
        ctx.contribute(Replicator, DamageReplicator(ctx, state))
        self._totals = HitTotals(ctx)
        ctx.contribute(DamageRules, self._rules)
        ctx.contribute(Component, Component(COMPONENT, DamageComponent, self._apply, only_for="vehicle"))
        ctx.each_tick(Phase.DAMAGE, self._rules.burn)

    def start(self) -> None:
        self._refit_all(self._rules)

    def configured(self, before: DamageSettings) -> None:
        self._refit_all(self._rules)

    def stop(self) -> None:
        self._refit_all(DamageRules())
        for vehicle in self._vehicles:
            self.ctx.service(Capabilities).report(vehicle, self.id, None)

    def forget(self, entity: str) -> None:
        self._rules.forget(entity)
        self._totals.forget(entity)

    def explain(self, entity: str) -> Mapping[str, Any]:
        return self._totals.explain(entity)

    def overrides(self) -> Mapping[str, Mapping[str, str]]:
        reason = "vehicle.damage.health overrides it."
        return {kit: {setting: reason} for kit, setting in _HEALTH_SETTINGS.items()}

    def _refit_all(self, rules: DamageRules) -> None:
        for vehicle in self._vehicles:
            self._health.refit(vehicle, rules)

    def _apply(self, entity: str, data: DamageComponent) -> None:
        if data.health is not None:
            self._health.start_with(entity, data.health)
