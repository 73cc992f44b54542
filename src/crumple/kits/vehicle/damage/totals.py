"""The hits that a vehicle has taken since it was last at full health, in words."""

from collections.abc import Iterable
from typing import Any

from crumple.core.explanation import listed
from crumple.core.symbols import word_of
from crumple.kits.vehicle.damage.rows import HitTotal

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


def explain_totals(totals: Iterable[HitTotal]) -> dict[str, Any]:
    worst_first = [(word_of(total.kind), total) for total in sorted(totals, key=lambda total: -total.lost)]
    if not worst_first:
        return {}
    amounts = [(f"{total.lost:.0f}" if total.lost >= 1 else "under 1") for _, total in worst_first]
    amounts[0] += " health"
    losses = [
        f"{amount} to {_cause(kind, total.count)}"
        for amount, (kind, total) in zip(amounts, worst_first, strict=True)
    ]
    hits = {kind: {"count": total.count, "lost": total.lost} for kind, total in worst_first}
    return {"damage": {"hits": hits}, "history": [f"It has lost {listed(losses)}."]}


def _cause(kind: str, count: int) -> str:
    if kind in _CONTINUOUS:
        return _CONTINUOUS[kind]
    words = kind.replace("_", " ")
    one, many = _NOUNS.get(kind, (f"a hit ({words})", f"hits ({words})"))
    return one if count == 1 else f"{count} {many}"
