"""Brings the state of `vehicle.core` from a save of format 1 into its tables."""

from collections.abc import Mapping
from typing import Any

from crumple.core import lists
from crumple.core.pool import Pool
from crumple.core.symbols import NONE, symbol
from crumple.core.tables import Table
from crumple.kits.vehicle.core.capability import Assessment, findings_of
from crumple.kits.vehicle.core.findings import About, Finding, hash_of_reasons
from crumple.kits.vehicle.core.impacts import ANY_FIXED, Impact
from crumple.kits.vehicle.core.rows import Vehicle


def migrate_history(old: Mapping[str, Any], vehicles: Table[Vehicle], impacts: Pool[Impact]) -> None:
    for entity, reason in old.get("refusals", {}).get("last", {}).items():
        vehicles[entity].history.refusal = symbol(reason)
    for entity, reason in old.get("wreck_reasons", {}).get("by_vehicle", {}).items():
        vehicles[entity].history.wreck_reason = symbol(reason)
    for entity, crash in old.get("impacts", {}).get("last", {}).items():
        last = vehicles[entity].history.last_crash
        last.tick, last.speed = crash["tick"], crash["speed"]
        last.other, last.gone = symbol(crash["other"]), crash.get("gone", False)
    for pair, (tick, speed) in old.get("impacts", {}).get("impacts", {}).items():
        entity, other = pair.split()
        impact = lists.append(impacts, vehicles[entity].history.impacts)
        impact.other = {"fixed": ANY_FIXED, "None": NONE}.get(other, symbol(other))
        impact.tick, impact.speed = tick, speed


def migrate_capability(old: Mapping[str, Any], vehicles: Table[Vehicle], findings: Pool[Finding]) -> None:
    def add(entity: str, kit: str | None, about: About, value: float, reason: str | None) -> None:
        finding = lists.append(findings, vehicles[entity].capability.findings)
        finding.kit, finding.about, finding.value, finding.reason = symbol(kit), about, value, symbol(reason)

    for entity, by_kit in old.get("capability", {}).get("by_kit", {}).items():
        for kit in sorted(by_kit):
            for found in findings_of(Assessment(**by_kit[kit])):
                add(entity, kit, *found)
    for entity, (shares, _, hazards) in old.get("capability", {}).get("told", {}).items():
        able = vehicles[entity].capability
        able.reported_propel, able.reported_steer, able.reported_brake, able.reported_lane = shares
        able.reported_reasons = hash_of_reasons(findings, able)
        for hazard in hazards:
            add(entity, None, About.RAISED_HAZARD, 0.0, hazard)
