"""A ship's outer parts, what their faults cost, and what it does when its pilot fails."""

from collections.abc import Mapping
from functools import lru_cache

from crumple.core.context import Context
from crumple.core.vectors import ZERO, Vec
from crumple.kits.vehicle.components import Layout, Part, PartSpec, Place, assess_power
from crumple.kits.vehicle.core import Assessment
from crumple.kits.vehicle.recovery import BringToRest, RecoveryLaw
from crumple.kits.vehicle.spaceship.contract import KIND

WING = "ship_wing"
_PLACES = (
    Place("Engine", "engine", (0.0, 0.5, -0.38), (0.2, 0.35, 0.12)),
    Place("Wing_L", WING, (0.36, 0.5, -0.1), (0.14, 0.2, 0.25)),
    Place("Wing_R", WING, (-0.36, 0.5, -0.1), (0.14, 0.2, 0.25)),
)
_WING_STEER = {"damaged": 0.85, "detached": 0.55}
_BENT_LANE = 0.9


@lru_cache(maxsize=64)
def layout_for(half: Vec) -> Layout:
    body = PartSpec("body", "structure", (0.0, half[1], 0.0), ZERO, "Body", everywhere=True)
    return Layout([body, *(place.spec(half) for place in _PLACES)])


def interpret(entity: str, faults: Mapping[str, Part]) -> Assessment:
    found = assess_power(faults)
    for name, part in faults.items():
        if name.startswith("wing"):
            found.losses.append(("steer", _WING_STEER[part.state], f"{name} {part.state}"))
        elif name == "body":
            found.losses.append(("lane", _BENT_LANE, f"{name} {part.state}"))
    return found


class ShipLaw(RecoveryLaw):
    """A ship cannot be overturned or airborne, so it reacts only to a failed pilot."""

    type_name = KIND

    def __init__(self, ctx: Context) -> None:
        self.manoeuvres = {"driver_failure": BringToRest(ctx)}
