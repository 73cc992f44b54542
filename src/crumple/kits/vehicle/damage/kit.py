"""Registration of `vehicle.damage`."""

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
from crumple.kits.world.spawn import Component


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

    def _refit_all(self, rules: DamageRules) -> None:
        for vehicle in self._vehicles:
            self._health.refit(vehicle, rules)

    def _apply(self, entity: str, data: DamageComponent) -> None:
        if data.health is not None:
            self._health.start_with(entity, data.health)
