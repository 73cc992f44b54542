"""Impact damage, zones, stages and fire."""

from dataclasses import dataclass, field, replace
from typing import Any

from crumple.core.kit import KitView
from crumple.kits.vehicle.core import Assessment, Capabilities, DamageModel, DamageRules, Dent, Health, Hit
from crumple.kits.vehicle.damage.blasts import Blasts
from crumple.kits.vehicle.damage.contract import DamageSettings, StageChanged
from crumple.kits.vehicle.damage.dents import BARRIER_TEST_MPS, add_dent
from crumple.physics import Bodies

COMPONENT = "damage_model"
_STAGES = (("wrecked", 0.0), ("burning", 0.25), ("smoking", 0.5))
"""Each stage, with the share of health at or below which it starts."""
_BURN_SHARE_PER_S = 0.05
_BURN_INTERVAL_S = 0.2


@dataclass
class VehicleDamage:
    zones: dict[str, float] = field(default_factory=dict)
    dents: list[Dent] = field(default_factory=list)
    stage: str = "intact"


@dataclass
class VehicleFire:
    ticks: int = 0
    source: str | None = None
    instigator: str | None = None


@dataclass
class DamageState:
    harm: dict[str, VehicleDamage] = field(default_factory=dict)
    fires: dict[str, VehicleFire] = field(default_factory=dict)


class ZonedDamage(DamageRules):
    def __init__(self, kit: KitView[DamageSettings], state: DamageState) -> None:
        self._kit, self._ctx = kit, kit.ctx
        self._state = state
        self._health = kit.ctx.service(Health)
        self._bodies = kit.ctx.service(Bodies).table
        self._capabilities = kit.ctx.service(Capabilities)
        self._blasts = Blasts(kit.ctx)

    def max_health(self, of_type: float) -> float:
        return self._kit.settings.health

    def impact_damage(self, vehicle: str, speed: float) -> float:
        settings = self._kit.settings
        if speed < settings.min_impact_speed:
            return 0.0
        severity = speed if settings.curve == "linear" else speed * speed / BARRIER_TEST_MPS
        cost = severity * float(self._override(vehicle, "collisionScale", settings.collision_scale))
        return cost if settings.max_hit is None else min(cost, settings.max_hit)

    def model(self, vehicle: str, wrecked: bool) -> DamageModel:
        harm, fire = self._state.harm.get(vehicle) or VehicleDamage(), self._state.fires.get(vehicle)
        return DamageModel(
            zones=dict(harm.zones), stage=harm.stage, burn=fire.ticks / self._ctx.hz if fire else 0.0
        )

    def dents(self, vehicle: str) -> list[Dent]:
        harm = self._state.harm.get(vehicle)
        return [replace(dent) for dent in harm.dents] if harm and self._kit.settings.deformation else []

    def hurt(self, hit: Hit) -> None:
        harm = self._state.harm.setdefault(hit.vehicle, VehicleDamage())
        harm.zones[hit.zone] = harm.zones.get(hit.zone, 0.0) + hit.amount
        body, max_health = self._bodies[hit.vehicle], self._health.max_health(hit.vehicle)
        by_energy = hit.kind == "crash" and self._kit.settings.curve == "energy"
        add_dent(harm.dents, body, hit, max_health, by_energy=by_energy)
        self.rescaled(hit.vehicle)
        fire = self._state.fires.get(hit.vehicle)
        if fire is not None and fire.instigator is None:
            fire.source, fire.instigator = hit.source, hit.instigator

    def wrecked(self, hit: Hit) -> None:
        if self._override(hit.vehicle, "explode", self._kit.settings.explode):
            self._blasts.explode(hit, self._kit.settings)

    def healed(self, vehicle: str, share: float) -> None:
        if (harm := self._state.harm.get(vehicle)) is not None:
            left = 1.0 - share
            harm.zones = {zone: amount * left for zone, amount in harm.zones.items() if left > 0.0}
            harm.dents = [replace(dent, depth=dent.depth * left) for dent in harm.dents if left > 0.0]
        self.rescaled(vehicle)

    def rescaled(self, vehicle: str) -> None:
        state, share = self._state, self._health.health(vehicle) / self._health.max_health(vehicle)
        stage = next((name for name, limit in _STAGES if share <= limit * (1 + 1e-12)), "intact")
        if stage == (state.harm[vehicle].stage if vehicle in state.harm else "intact"):
            return
        state.harm.setdefault(vehicle, VehicleDamage()).stage = stage
        if stage == "burning":
            state.fires[vehicle] = VehicleFire()
        else:
            state.fires.pop(vehicle, None)
        fire = Assessment(hazards=["fire"], worsening=True) if stage == "burning" else None
        self._capabilities.report(vehicle, self._ctx.kit_id, fire)
        self._ctx.emit(StageChanged(entity=vehicle, stage=stage))

    def burn(self) -> None:
        if not self._state.fires:
            return
        interval = max(1, self._ctx.ticks(_BURN_INTERVAL_S))
        for vehicle, fire in list(self._state.fires.items()):
            fire.ticks += 1
            if fire.ticks % interval == 0:
                amount = self._health.max_health(vehicle) * _BURN_SHARE_PER_S * interval / self._ctx.hz
                self._health.enter(Hit(vehicle, amount, "fire", "fire", fire.source, fire.instigator))

    def forget(self, entity: str) -> None:
        self._state.harm.pop(entity, None)
        self._state.fires.pop(entity, None)
        for fire in self._state.fires.values():
            fire.source = None if fire.source == entity else fire.source
            fire.instigator = None if fire.instigator == entity else fire.instigator

    def _override(self, vehicle: str, key: str, default: Any) -> Any:
        value = self._ctx.entities[vehicle].components.get(COMPONENT, {}).get(key)
        return default if value is None else value
