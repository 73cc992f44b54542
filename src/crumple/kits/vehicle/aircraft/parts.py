"""What each fault does to the way an aircraft flies."""

from collections.abc import Mapping
from typing import NamedTuple

from crumple.kits.vehicle.aircraft.contract import EnvelopeSettings
from crumple.kits.vehicle.aircraft.rows import Craft
from crumple.kits.vehicle.components import Part, assess_power
from crumple.kits.vehicle.core import Ability, Assessment

_BENT_LANE = 0.9


class _Role(NamedTuple):
    """What one part is for. Each pair of shares is for when it is damaged, and for when it is detached."""

    column: str
    """Of `AirframeEfficiency`."""
    works: tuple[float, float]
    abilities: dict[Ability, tuple[float, float]]


_WING: dict[Ability, tuple[float, float]] = {"steer": (0.8, 0.0), "lane": (0.7, 0.0)}
_ROLES = {
    "wing_l": _Role("left", (0.8, 0.0), _WING),
    "wing_r": _Role("right", (0.8, 0.0), _WING),
    "tail": _Role("tail", (0.65, 0.0), {"steer": (0.65, 0.0)}),
    "propeller": _Role("rotor", (0.65, 0.0), {"propel": (0.65, 0.0)}),
    "gear": _Role("gear", (0.5, 0.0), {"brake": (0.5, 0.0)}),
    "rotor_main": _Role("rotor", (0.75, 0.0), {"propel": (0.8, 0.0), "steer": (0.75, 0.0)}),
    "rotor_tail": _Role("tail", (0.6, 0.0), {"steer": (0.6, 0.0), "lane": (0.8, 0.0)}),
    "skids": _Role("gear", (0.5, 0.0), {"brake": (0.5, 0.0)}),
    "propeller_l": _Role("left", (0.6, 0.0), {"lane": (0.9, 0.7)}),
    "propeller_r": _Role("right", (0.6, 0.0), {"lane": (0.9, 0.7)}),
    "fins": _Role("tail", (0.5, 0.0), {"steer": (0.75, 0.5)}),
}
ENVELOPE_HAZARDS = {"leaking": "gas_leak", "torn": "gas_leak"}


def interpret(craft: Craft, faults: Mapping[str, Part], envelope: EnvelopeSettings) -> Assessment:
    condition, found = craft.condition, assess_power(faults)
    condition.left = condition.right = condition.rotor = condition.tail = condition.gear = 1.0
    condition.leak_per_s = 0.0
    for name, part in faults.items():
        reason = f"{name} {part.state}"
        if role := _ROLES.get(name):
            gone = part.state == "detached"
            setattr(condition, role.column, role.works[gone])
            found.losses += [(ability, shares[gone], reason) for ability, shares in role.abilities.items()]
        elif name == "body":
            found.losses.append(("lane", _BENT_LANE, reason))
        elif name == "envelope":
            torn = part.state == "torn"
            condition.leak_per_s = 1.0 / (envelope.tear_seconds if torn else envelope.leak_seconds)
            found.losses.append(("lane", 0.0 if torn else _BENT_LANE, reason))
    # Two propellers share the work, so their losses add where others multiply.
    twins = [f"{name} {faults[name].state}" for name in ("propeller_l", "propeller_r") if name in faults]
    left = 0.5 * (condition.left + condition.right)
    found.losses += [("propel", left ** (1.0 / len(twins)), reason) for reason in twins]
    if "envelope" not in faults:
        craft.gas = 1.0
    return found
