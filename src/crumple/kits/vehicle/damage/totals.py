"""The hits that each vehicle has taken since it was last at full health, summed by kind."""

from dataclasses import dataclass, field
from typing import Any

from crumple.core.context import Context
from crumple.core.explanation import listed
from crumple.kits.vehicle.core import Damaged, Health, Repaired

_NOUNS = {
    "crash": ("a crash", "crashes"),
    "bullet": ("a shot", "shots"),
    "blast": ("a blast", "blasts"),
    "explosion": ("an explosion", "explosions"),
    "fall": ("a fall", "falls"),
    "script": ("a scripted hit", "scripted hits"),
}
_CONTINUOUS = {"fire": "fire", "ring": "being outside the ring", "heat": "heat", "water": "water"}
"""These are applied many times a second, so their count means nothing."""


@dataclass
class Total:
    count: int = 0
    lost: float = 0.0


@dataclass
class Totals:
    vehicles: dict[str, dict[str, Total]] = field(default_factory=dict)


class HitTotals:
    def __init__(self, ctx: Context) -> None:
        self._ctx, self._health = ctx, ctx.service(Health)
        self._totals = ctx.state(Totals, "hits")
        ctx.on(Damaged, self._on_damaged)
        ctx.on(Repaired, self._on_repaired)

    def forget(self, entity: str) -> None:
        self._totals.vehicles.pop(entity, None)

    def explain(self, entity: str) -> dict[str, Any]:
        if not (totals := self._totals.vehicles.get(entity)):
            return {}
        worst_first = sorted(totals.items(), key=lambda item: -item[1].lost)
        amounts = [(f"{total.lost:.0f}" if total.lost >= 1 else "under 1") for _, total in worst_first]
        amounts[0] += " health"
        losses = [
            f"{amount} to {_cause(kind, total.count)}"
            for amount, (kind, total) in zip(amounts, worst_first, strict=True)
        ]
        hits = {kind: {"count": total.count, "lost": total.lost} for kind, total in worst_first}
        return {"damage": {"hits": hits}, "history": [f"It has lost {listed(losses)}."]}

    def _on_damaged(self, hit: Damaged) -> None:
        if hit.entity in self._ctx.entities:
            total = self._totals.vehicles.setdefault(hit.entity, {}).setdefault(hit.kind, Total())
            total.count += 1
            total.lost += hit.lost

    def _on_repaired(self, repair: Repaired) -> None:
        entity = repair.entity
        if entity in self._totals.vehicles and repair.health >= self._health.max_health(entity):
            self.forget(entity)


def _cause(kind: str, count: int) -> str:
    if kind in _CONTINUOUS:
        return _CONTINUOUS[kind]
    words = kind.replace("_", " ")
    one, many = _NOUNS.get(kind, (f"a hit ({words})", f"hits ({words})"))
    return one if count == 1 else f"{count} {many}"
