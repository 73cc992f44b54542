"""The service `combat.core`: the one entry for damage to combatants."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.kit import Service
from crumple.core.verbs import verb
from crumple.kits.play.combat import shields
from crumple.kits.play.combat.contract import (
    COMPONENT,
    MAX_POINTS,
    CombatantComponent,
    CombatDamaged,
    CombatDamageHook,
    CombatRefused,
    CombatSettings,
    DamageInfo,
    DeathHook,
    Healed,
    Revived,
    ShieldAbsorbed,
    TeamChanged,
)
from crumple.kits.play.combat.rows import Combatant, recharge
from crumple.kits.play.routes import report_death, report_hit
from crumple.kits.vehicle.core import CombatKilled, Destroyed, Fleet, Health, Hit
from crumple.physics import Bodies

_SPARED_HEALTH = 1.0
MAX_SHIELD_FACTOR = 100.0
_HEALTH_EPSILON = 1e-9
"""Less health than this is rounding error."""


@dataclass
class CombatState:
    teams: dict[str, str] = field(default_factory=dict)
    died_tick: dict[str, int] = field(default_factory=dict)
    """For each dead player."""
    recharging: bool = False
    """Some shield may be short of full."""


def _blame(blow: DamageInfo) -> dict[str, Any]:
    return {"kind": blow.kind, "source": blow.source, "instigator": blow.instigator}


class Combat(Service):
    name = "combat.core"

    def __init__(self, ctx: Context, settings: Callable[[], CombatSettings]) -> None:
        super().__init__(ctx)
        self._settings, self._fleet = settings, ctx.service(Fleet)
        self._bodies, self._vehicles = ctx.service(Bodies), ctx.service(Health)
        self.table = ctx.table("combatant", Combatant)
        self._state = ctx.state(CombatState)
        self._announced: list[CombatKilled] = []
        """Our own events, until we receive them. It is empty between calls."""
        self._reported: str | None = None
        """The entity whose death the game emitted, so that it is not emitted a second time."""

    # Reading.

    def __contains__(self, entity: object) -> bool:
        return entity in self.table

    def health(self, entity: str) -> float:
        return self.table[entity].health

    def max_health(self, entity: str) -> float:
        return self.table[entity].max_health

    def shield(self, entity: str, side: str | None = None) -> float:
        """What is left of the "fore" or the "aft" shield, or of both together."""
        return sum(shield.charge for shield in shields.on_side(self.table[entity], side))

    def max_shield(self, entity: str, side: str | None = None) -> float:
        """What it holds when full, by its present factors."""
        return sum(shield.capacity for shield in shields.on_side(self.table[entity], side))

    def has_aft_shield(self, entity: str) -> bool:
        return self.table[entity].split

    def alive(self, entity: str) -> bool:
        return self.table[entity].health > 0.0

    def team(self, entity: str) -> str | None:
        """Its own, or for a vehicle that has none, its driver's."""
        own = self._state.teams.get(self._ctx.entities.check(entity))
        if own is None and entity in self._fleet.table:
            return self._state.teams.get(f"e{self._fleet.table[entity].driver}")
        return own

    # Commands.

    @verb("damage_combatant")
    def damage(
        self,
        entity: str,
        amount: float,
        source: str | None = None,
        *,
        kind: str = "script",
        instigator: str | None = None,
        point: Any = None,
    ) -> float:
        """Hurt a combatant, shield first. Returns what the shield and health lost together."""
        blow = self._damage_info(
            entity, checks.number(amount, "amount", 0, MAX_POINTS), kind, source, instigator
        )
        blow.point = None if point is None else checks.vector(point, "point")
        return self.enter(blow)

    @verb("kill_combatant")
    def kill(self, entity: str, source: str | None = None, *, kind: str = "script") -> bool:
        """Kill despite shield, team and protection, unless `combat.death` says no. Says whether it did."""
        blow = self._damage_info(entity, self.health(entity), kind, source, None)
        if self._vehicles.has_hull(entity):
            return self._vehicles.force_wreck(self._hit(blow))
        if not self._admits(blow, forced=True) or not self.may_die(blow):
            return False
        self._die(blow)
        return True

    @verb("heal_combatant")
    def heal(self, entity: str, amount: float | None = None) -> float:
        """Give health back to the living, by default all of it. Returns what was restored."""
        one = self.table[entity]
        missing = one.max_health - one.health
        restored = missing if amount is None else min(missing, checks.number(amount, "amount", 0))
        if not self._ctx.authority or not self.alive(entity) or restored <= 0.0:
            return 0.0
        if self._vehicles.has_hull(entity):
            return self._vehicles.repair(entity, restored)
        one.health = one.max_health if restored == missing else one.health + restored
        self._ctx.emit(Healed(target=entity, amount=restored, health=one.health))
        return restored

    @verb("revive_combatant")
    def revive(self, entity: str, health: float | None = None, *, respawn: bool = False) -> bool:
        """Bring back the dead: where they fell, or with `respawn` where they began. Says whether it did."""
        one, respawned = self.table[entity], checks.flag(respawn, "respawn")
        wanted = one.max_health if health is None else checks.number(health, "health", 1)
        if not self._ctx.authority or self.alive(entity):
            return False
        if self._vehicles.has_hull(entity):
            self._vehicles.renew(entity, wanted)
        else:
            one.health = min(wanted, one.max_health)
            self.emit_revived(entity, respawned=respawned)
        self._state.died_tick.pop(entity, None)
        if respawned:
            self.protect(entity, self._settings().respawn_protection)
        return True

    @verb("protect_combatant")
    def protect(self, entity: str, seconds: float) -> None:
        """Refuse all damage for a time. 0 ends it."""
        ticks = self._ctx.ticks(checks.number(seconds, "seconds", 0, 1e9))
        self.table[entity].immune_until_tick = self._ctx.tick + ticks

    @verb("recharge_shields")
    def recharge(self, entity: str, amount: float | None = None) -> float:
        """Add to each shield of the living, by default until it is full. Returns what was added."""
        one, wanted = self.table[entity], math.inf if amount is None else checks.number(amount, "amount", 0)
        added = shields.fill(one, wanted) if self._ctx.authority and self.alive(entity) else 0.0
        if added > 0.0:
            self._vehicles.mark_changed(entity, "shield")
        return added

    @verb("set_shield_factors")
    def set_shield_factors(
        self,
        entity: str,
        *,
        fore: float | None = None,
        aft: float | None = None,
        fore_regen: float | None = None,
        aft_regen: float | None = None,
    ) -> None:
        """Scale what each shield holds and how fast it comes back. What is left out keeps its value."""
        one = self.table[entity]
        before = shields.factors(one)
        one.fore.strength, one.aft.strength, one.fore.regen, one.aft.regen = (
            kept if given is None else checks.number(given, name, 0, MAX_SHIELD_FACTOR)
            for name, given, kept in (
                ("fore", fore, one.fore.strength),
                ("aft", aft, one.aft.strength),
                ("fore_regen", fore_regen, one.fore.regen),
                ("aft_regen", aft_regen, one.aft.regen),
            )
        )
        shields.apply_factors(one)
        self._state.recharging = True
        if shields.factors(one) != before:
            self._vehicles.mark_changed(entity, "shield")

    @verb("set_team")
    def set_team(self, entity: str, team: str | None) -> None:
        """Put any entity on a team, or with null on none."""
        before = self._state.teams.get(self._ctx.entities.check(entity))
        if team is None:
            self._state.teams.pop(entity, None)
        else:
            self._state.teams[entity] = checks.word(team, "team", "red")
        if team != before:
            self._ctx.emit(TeamChanged(entity=entity, team=team))

    # For kits.

    def takes_hits(self, entity: str) -> bool:
        """Whether shots and blasts are applied here. A vehicle with its own health loses that."""
        vehicles = self._fleet.table
        return entity in self.table and not (entity in vehicles and vehicles[entity].vitals.vulnerable)

    def spares(self, team: str | None, target: str) -> bool:
        """Whether a team's fire leaves an entity alone."""
        return team is not None and not self._settings().friendly_fire and self.team(target) == team

    def equip(self, entity: str, data: CombatantComponent) -> None:
        """Give an entity the component, or change some of it. It keeps its shares of each pool."""
        components = self._ctx.entities[entity].components
        components[COMPONENT] = components.get(COMPONENT, {}) | data.given()
        self.register(entity)
        if data.team is not None:
            self._state.teams[entity] = data.team

    def enter(self, blow: DamageInfo) -> float:
        """Admit a hit, run its hooks and apply it. Every source of damage comes through here."""
        target, one = blow.target, self.table[blow.target]
        if self._vehicles.has_hull(target):
            before = one.health + self.shield(target)
            self._vehicles.enter(self._hit(blow))
            return before - one.health - self.shield(target)
        absorbed, through = self.screen(blow)
        if absorbed + through <= 0.0:
            return 0.0
        before, left = one.health, one.health - through
        if left < _HEALTH_EPSILON:
            left = 0.0 if self.may_die(blow) else min(before, _SPARED_HEALTH)
        one.health = left
        if left < before:
            self.emit_damaged(blow, before - left)
        report_hit(self._ctx, target, blow, absorbed + before - left)
        if left == 0.0:
            self._die(blow)
        return absorbed + before - left

    def register(self, entity: str) -> None:
        """Make a combatant, or bring one in line with the settings. It keeps its shares of each pool."""
        own, settings = self._ctx.entities[entity].components.get(COMPONENT, {}), self._settings()

        def chosen(key: str, default: float) -> float:
            return default if own.get(key) is None else float(own[key])

        if entity not in self.table:
            self.table.add(entity)
            if own.get("team"):
                self._state.teams[entity] = own["team"]
        one, health = self.table[entity], chosen("health", settings.health)
        if health != one.max_health:
            one.health = health * (one.health / one.max_health if one.max_health else 1.0)
        one.max_health, one.split = health, own.get("aftShield") is not None
        shields.resize(one, chosen("shield", settings.shield), chosen("aftShield", 0.0))
        one.regen_per_s = chosen("shieldRegen", settings.shield_regen)
        one.delay_s = chosen("shieldDelay", settings.shield_delay)

    # For this kit.

    def screen(self, blow: DamageInfo, *, pierce: bool = False) -> tuple[float, float]:
        """Admit a hit, run its hook and drain the shield. Returns the damage absorbed and the rest."""
        if blow.amount <= 0.0 or not self._admits(blow):
            return 0.0, 0.0
        ctx, target, one = self._ctx, blow.target, self.table[blow.target]
        side = shields.side_struck(self._bodies, blow) if one.split else None
        shield = one.aft if side == "aft" else one.fore
        answer = ctx.ask(
            CombatDamageHook(
                target=target, amount=blow.amount, health=one.health, shield=shield.charge, **_blame(blow)
            )
        )
        if answer.cancelled or answer.amount <= 0.0:
            return 0.0, 0.0
        if pierce:
            return 0.0, answer.amount
        shield.hit_tick, absorbed = ctx.tick, min(shield.charge, answer.amount)
        if absorbed > 0.0:
            shield.charge -= absorbed
            self._vehicles.mark_changed(target, "shield")
            self._state.recharging = True
            ctx.emit(
                ShieldAbsorbed(
                    target=target,
                    amount=absorbed,
                    shield=shield.charge,
                    source=blow.source,
                    side=side,
                    point=blow.point,
                )
            )
        return absorbed, answer.amount - absorbed

    def may_die(self, blow: DamageInfo) -> bool:
        return not self._ctx.ask(DeathHook(target=blow.target, **_blame(blow))).cancelled

    def emit_damaged(self, blow: DamageInfo, lost: float) -> None:
        self._ctx.emit(
            CombatDamaged(
                target=blow.target,
                amount=lost,
                health=self.health(blow.target),
                point=blow.point,
                origin=blow.origin,
                **_blame(blow),
            )
        )

    def emit_killed(self, blow: DamageInfo) -> None:
        self._mark_dead(blow.target)
        if self._reported != blow.target:
            killer = next((one for one in (blow.instigator, blow.source) if one in self._ctx.entities), None)
            self._announced.append(CombatKilled(target=blow.target, source=killer))
            self._ctx.emit(self._announced[-1])

    def emit_revived(self, entity: str, *, respawned: bool) -> None:
        shields.fill(self.table[entity], math.inf)
        self._ctx.emit(Revived(target=entity, health=self.health(entity), respawned=respawned))

    def recover(self) -> None:
        ctx, state = self._ctx, self._state
        if state.recharging:
            state.recharging = recharge(self.table.rows, ctx.tick, ctx.dt) > 0
        if state.died_tick and (seconds := self._settings().respawn_seconds) is not None:
            for player, tick in list(state.died_tick.items()):
                if ctx.tick - tick >= ctx.ticks(seconds):
                    self.revive(player, respawn=True)

    def on_killed(self, killed: CombatKilled) -> None:
        """A game may report a death of its own making."""
        if self._announced and self._announced[0] is killed:
            del self._announced[0]
        elif self._ctx.authority and killed.target in self.table and self.alive(killed.target):
            blow, self._reported = (
                DamageInfo(killed.target, 0.0, "script", killed.source, killed.source),
                killed.target,
            )
            try:
                if self._vehicles.has_hull(killed.target):
                    self._vehicles.force_wreck(self._hit(blow), asked=False)
                else:
                    self._die(blow)
            finally:
                self._reported = None

    def on_wrecked(self, wreck: Destroyed) -> None:
        """A vehicle whose hull is kept here does not outlive its wreck."""
        if self._ctx.authority and self.takes_hits(wreck.entity) and self.alive(wreck.entity):
            self._die(
                DamageInfo(
                    wreck.entity, self.health(wreck.entity), wreck.reason, wreck.source, wreck.instigator
                )
            )

    def forget(self, entity: str) -> None:
        self._state.teams.pop(entity, None)
        self._state.died_tick.pop(entity, None)

    def _damage_info(
        self, entity: str, amount: float, kind: str, source: str | None, instigator: str | None
    ) -> DamageInfo:
        self.table.index(entity)
        for blamed in (source, instigator):
            if blamed is not None:
                self._ctx.entities.check(blamed)
        return DamageInfo(entity, amount, checks.word(kind, "kind", "bullet"), source, instigator or source)

    def _admits(self, blow: DamageInfo, *, forced: bool = False) -> bool:
        reasons = {
            "non-authoritative": not self._ctx.authority,
            "dead": not self.alive(blow.target),
            "protected": not forced and self._ctx.tick < self.table[blow.target].immune_until_tick,
            "friendly_fire": not forced and self._is_friendly(blow),
        }
        if reason := next((name for name, holds in reasons.items() if holds), None):
            self._ctx.emit(
                CombatRefused(
                    target=blow.target, reason=reason, amount=blow.amount, kind=blow.kind, source=blow.source
                )
            )
        return reason is None

    def _is_friendly(self, blow: DamageInfo) -> bool:
        by, team = blow.instigator, self.team(blow.target)
        if self._settings().friendly_fire or team is None or by is None or by not in self._ctx.entities:
            return False
        # One's own doing always hurts, and so does that of the vehicle that one drives.
        return by not in (blow.target, self._fleet.driven_by(blow.target)) and self.team(by) == team

    def _hit(self, blow: DamageInfo) -> Hit:
        """The same hit, for a vehicle whose hull is kept here: it must pass the vehicles' entry too."""
        hit = Hit(blow.target, blow.amount, blow.kind, point=blow.point, origin=blow.origin, outside=True)
        hit.source, hit.instigator = blow.source, blow.instigator
        self._vehicles.place(hit)
        return hit

    def _die(self, blow: DamageInfo) -> None:
        self.emit_killed(blow)
        report_death(self._ctx, blow.target, blow)

    def _mark_dead(self, entity: str) -> None:
        one = self.table[entity]
        one.health = one.fore.charge = one.aft.charge = 0.0
        if self._ctx.entities[entity].kind == "player":
            self._state.died_tick[entity] = self._ctx.tick
