"""Damage filtering: whether a hit may damage a vehicle, and the reason if not."""

from collections.abc import Callable
from dataclasses import dataclass, field

from crumple.core.context import Context
from crumple.kits.vehicle.core.contract import DamageRefused
from crumple.kits.vehicle.core.fleet import Fleet
from crumple.kits.vehicle.core.hits import Hit


@dataclass(frozen=True)
class DamageFilter:
    """An extension point: a further test that every hit must pass."""

    refusal: Callable[[Hit], str | None]


@dataclass
class RefusalState:
    last: dict[str, str] = field(default_factory=dict)


class Admission:
    def __init__(self, ctx: Context, fleet: Fleet) -> None:
        self._ctx, self._table = ctx, fleet.table
        self._filters = ctx.contributions(DamageFilter)
        self._refusals = ctx.state(RefusalState, "refusals")

    def admits(self, hit: Hit, *, forced: bool = False) -> bool:
        """A forced hit skips immunity and the filters, but still needs a world with authority."""
        if self._table[hit.vehicle].vitals.wrecked:
            return False
        reason = self._refusal(hit, forced)
        if reason is None:
            self._refusals.last.pop(hit.vehicle, None)
            return True
        self._refusals.last[hit.vehicle] = reason
        self._ctx.emit(
            DamageRefused(
                entity=hit.vehicle, reason=reason, amount=hit.amount, kind=hit.kind, source=hit.source
            )
        )
        return False

    def last_refusal(self, entity: str) -> str | None:
        self._table.index(entity)
        return self._refusals.last.get(entity)

    def forget(self, entity: str) -> None:
        self._refusals.last.pop(entity, None)

    def _refusal(self, hit: Hit, forced: bool) -> str | None:
        vitals = self._table[hit.vehicle].vitals
        if not self._ctx.authority:
            return "non-authoritative"
        if not vitals.vulnerable:
            return "disabled"
        if forced:
            return None
        if self._ctx.tick < vitals.immune_until_tick:
            return "invulnerable"
        for damage_filter in self._filters:
            if reason := damage_filter.refusal(hit):
                return reason
        return None
