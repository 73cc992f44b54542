"""Gives each shot of a save of format 1 its warhead. The rest of its row loads as it is."""

from collections.abc import Mapping
from typing import Any

from crumple.core.entities import Entities
from crumple.core.pool import Pool
from crumple.core.symbols import NONE, symbol
from crumple.kits.play.projectiles.flight import ProjectileRow


def migrate(old: Mapping[str, Any], shots: Pool[ProjectileRow], entities: Entities) -> None:
    words = {-1: None, **dict(enumerate(old.get("state", {}).get("words", ())))}
    for shot, was in zip(shots, old.get("shots", ()), strict=True):
        head = shot.head
        head.shot = symbol(f"s{was['number']}")
        head.source, head.instigator = (
            was[name] if f"e{was[name]}" in entities else NONE for name in ("source", "instigator")
        )
        head.team, head.kind = symbol(words[was["team"]]), symbol(words[was["kind"]])
        head.damage, head.blast_radius, head.impulse = was["damage"], was["blast_radius"], was["impulse"]
