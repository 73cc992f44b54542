"""Damage to a vehicle's occupants from fire and wrecking."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from crumple.core.binding import invoke
from crumple.core.context import Context
from crumple.core.jit import helper
from crumple.core.symbols import Symbol, text_of, word_of
from crumple.core.tables import Group
from crumple.kits.play.combat.contract import CombatSettings, DamageInfo
from crumple.kits.play.combat.service import Combat
from crumple.kits.vehicle.core import FIRE, Damaged, Destroyed, DriverChanged, Fleet, PassengerChanged, Seats

_BURN_INTERVAL_S = 0.2


@dataclass
class Burns:
    last_tick: dict[str, int] = field(default_factory=dict)
    """By vehicle."""


class Blame(Group):
    instigator: Symbol


@helper
def notice_fire(damaged: Any, blame: Blame, burn: int) -> None:
    if damaged.kind == FIRE:
        blame.instigator = damaged.instigator
        invoke(burn, damaged.entity)


class Occupants:
    def __init__(self, ctx: Context, combat: Combat, settings: Callable[[], CombatSettings]) -> None:
        self._ctx, self._combat, self._settings = ctx, combat, settings
        self._vehicles, self._seats = ctx.service(Fleet).table, ctx.service(Seats)
        self._burns = ctx.state(Burns, "burns")
        self._thrown_out: list[tuple[str, str]] = []
        """Each wreck and person, from the emptying of the seat until `vehicle.destroyed` just behind it."""
        self._blame = ctx.scratch_row(Blame)
        ctx.on(Damaged, notice_fire, self._blame, ctx.bind(self._burn))

    def _burn(self, number: int) -> None:
        """Fire damages a vehicle at intervals, and burns its occupants each time."""
        if (vehicle := word_of(number)) in self._vehicles:
            # A vehicle can have two fires, whose intervals must not add up to more than the time that passed.
            last, tick = self._burns.last_tick, self._ctx.tick
            since_s = (tick - last[vehicle]) * self._ctx.dt if vehicle in last else _BURN_INTERVAL_S
            last[vehicle], amount = tick, self._settings().fire_damage * min(_BURN_INTERVAL_S, since_s)
            for person in self._seats.occupants(vehicle):
                self._hurt(DamageInfo(person, amount, "fire", vehicle, text_of(self._blame.instigator)))

    def on_seat_changed(self, change: DriverChanged | PassengerChanged) -> None:
        if (
            change.previous
            and change.entity in self._vehicles
            and self._vehicles[change.entity].vitals.wrecked
        ):
            self._thrown_out.append((change.entity, change.previous))

    def on_destroyed(self, wreck: Destroyed) -> None:
        thrown_out, self._thrown_out = self._thrown_out, []
        for vehicle, person in thrown_out:
            if vehicle == wreck.entity:
                self._hurt(
                    DamageInfo(person, self._settings().wreck_damage, "wreck", vehicle, wreck.instigator)
                )

    def forget(self, entity: str) -> None:
        self._burns.last_tick.pop(entity, None)

    def _hurt(self, blow: DamageInfo) -> None:
        if blow.target in self._combat and self._combat.alive(blow.target):
            self._combat.enter(blow)
