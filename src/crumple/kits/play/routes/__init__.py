"""The kit `damage.routes`: damage and lifetime events for anything that can be hurt."""

from crumple.kits.play.routes.contract import (
    DamageDestroy,
    DamageHeat,
    DamageInternal,
    DamageKilled,
    DamageObject,
    DamageRoute,
    EntityDocked,
    topic_of as topic_of,
)
from crumple.kits.play.routes.reports import Routes, report_death as report_death, report_hit as report_hit

__all__ = [
    "DamageDestroy",
    "DamageHeat",
    "DamageInternal",
    "DamageKilled",
    "DamageObject",
    "DamageRoute",
    "EntityDocked",
    "Routes",
]
