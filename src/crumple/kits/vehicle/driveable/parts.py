"""What a car is made of, and what each fault does to the way it drives."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from crumple.core.tables import Table
from crumple.core.vectors import ZERO, Vec, vec
from crumple.kits.vehicle.components import Layout, Part, PartSpec, Place, assess_power
from crumple.kits.vehicle.core import Assessment
from crumple.kits.vehicle.driveable.rows import Car, CarWheel
from crumple.physics import Body, wake

CORNERS = ("fl", "fr", "rl", "rr")
"""In the order of `WHEELS`."""
_TYRE_HALF_WIDTH_M = 0.13
_SUSPENSION_HALF_M = (0.15, 0.2, 0.2)


_PLACES = (
    Place("Bumper_F", "body", (0.0, 0.15, 0.48), (0.5, 0.15, 0.02)),
    Place("Bumper_R", "body", (0.0, 0.15, -0.48), (0.5, 0.15, 0.02)),
    Place("Bonnet", "body", (0.0, 0.6, 0.33), (0.4, 0.06, 0.14)),
    Place("Boot", "body", (0.0, 0.6, -0.38), (0.4, 0.08, 0.1)),
    Place("Engine", "engine", (0.0, 0.3, 0.34), (0.25, 0.22, 0.1), inner=True),
    Place("Fuel", "fuel", (0.0, 0.15, -0.35), (0.28, 0.15, 0.08), inner=True),
    Place("Glass_F", "glass", (0.0, 0.84, 0.16), (0.4, 0.16, 0.04)),
    Place("Glass_R", "glass", (0.0, 0.84, -0.27), (0.4, 0.16, 0.03)),
    *(
        place
        for side, x in (("L", 1.0), ("R", -1.0))
        for place in (
            Place(f"Panel_{side}", "body", (0.47 * x, 0.53, 0.33), (0.03, 0.1, 0.13)),
            Place(f"Door_F{side}", "body", (0.48 * x, 0.33, 0.07), (0.02, 0.33, 0.11)),
            Place(f"Door_R{side}", "body", (0.48 * x, 0.33, -0.13), (0.02, 0.33, 0.09)),
            Place(f"Glass_Door_F{side}", "glass", (0.47 * x, 0.84, 0.06), (0.03, 0.16, 0.1)),
            Place(f"Glass_Door_R{side}", "glass", (0.47 * x, 0.84, -0.13), (0.03, 0.16, 0.09)),
            Place(f"Light_F{side}", "light", (0.35 * x, 0.42, 0.485), (0.1, 0.08, 0.015)),
            Place(f"Light_R{side}", "light", (0.35 * x, 0.42, -0.485), (0.1, 0.08, 0.015)),
        )
    ),
)
CAR_NODES = (
    "Body",
    *(place.node for place in _PLACES),
    *(f"{stem}_{corner.upper()}" for stem in ("Wheel", "Suspension") for corner in CORNERS),
)
"""The model's node for each part that every car has."""


class _FaultEffect(NamedTuple):
    """What one fault does to its corner of the car."""

    grip: float = 1.0
    brake: float = 1.0
    spring: float = 1.0
    sag: float = 0.0
    """As a share of the wheel's radius."""
    drag: float = 0.0
    pull_rad: float = 0.0
    steer: float = 1.0
    """At the front only."""
    lane: float = 1.0
    safe_mps: float = 0.0


_FAULT_EFFECTS = {
    ("wheel", "punctured"): _FaultEffect(
        grip=0.85, sag=0.06, drag=0.02, pull_rad=0.002, lane=0.9, safe_mps=22.0
    ),
    ("wheel", "flat"): _FaultEffect(0.55, 0.7, 1.0, 0.2, 0.1, 0.01, steer=0.85, lane=0.55, safe_mps=13.0),
    ("wheel", "rim"): _FaultEffect(0.35, 0.45, 1.0, 0.32, 0.16, 0.016, steer=0.7, lane=0.35, safe_mps=8.0),
    ("suspension", "bent"): _FaultEffect(
        brake=0.7, spring=0.85, pull_rad=0.008, steer=0.9, lane=0.8, safe_mps=25.0
    ),
    ("suspension", "broken"): _FaultEffect(
        0.8, 0.25, 0.55, 0.0, 0.06, 0.02, steer=0.65, lane=0.5, safe_mps=11.0
    ),
}
_BENT_CHASSIS = _FaultEffect(pull_rad=0.002, lane=0.9, safe_mps=30.0)
_REAR_PULL = -0.3
"""A rear wheel turns the car the other way, and less."""


class CarParts:
    def __init__(self, cars: Table[Car], bodies: Table[Body]) -> None:
        self._cars, self._bodies = cars, bodies

    def layout(self, entity: str) -> Layout:
        car = self._cars[entity]
        setup, front_left = car.setup, car.wheels[0]
        hub = front_left.x, setup.wheel_radius, front_left.z
        rear_left = car.wheels[CORNERS.index("rl")]
        return _layout(vec(self._bodies[entity].half), setup.clearance, hub, (rear_left.x, rear_left.z))

    def interpret(self, entity: str, faults: Mapping[str, Part]) -> Assessment:
        car, found = self._cars[entity], assess_power(faults)
        wake(self._bodies[entity])
        braking, weak_brakes = 0.0, []
        for index, corner in enumerate(CORNERS):
            names = [(owner, f"{owner}_{corner}") for owner in ("wheel", "suspension")]
            effects = {
                f"{name} {faults[name].state}": _FAULT_EFFECTS[owner, faults[name].state]
                for owner, name in names
                if name in faults
            }
            if index == 0 and "body" in faults:
                effects[f"body {faults['body'].state}"] = _BENT_CHASSIS
            wheel = car.wheels[index]
            _impair(wheel, car.setup.wheel_radius, effects, found)
            braking += wheel.condition.brake / len(CORNERS)
            weak_brakes += [reason for reason, effect in effects.items() if effect.brake < 1.0]
        found.losses += [("brake", braking ** (1.0 / len(weak_brakes)), reason) for reason in weak_brakes]
        return found


def _impair(wheel: CarWheel, radius: float, effects: Mapping[str, _FaultEffect], found: Assessment) -> None:
    condition = wheel.condition
    condition.grip = condition.brake = condition.spring = 1.0
    condition.sag_m = condition.drag = condition.toe_rad = 0.0
    toward_its_side = (-1.0 if wheel.x > 0.0 else 1.0) * (1.0 if wheel.front else _REAR_PULL)
    for reason, effect in effects.items():
        condition.grip *= effect.grip
        condition.brake *= effect.brake
        condition.spring *= effect.spring
        condition.sag_m += effect.sag * radius
        condition.drag += effect.drag
        condition.toe_rad += effect.pull_rad * toward_its_side
        found.losses.append(("lane", effect.lane, reason))
        if wheel.front and effect.steer < 1.0:
            found.losses.append(("steer", effect.steer, reason))
        found.safe_speed = min(found.safe_speed or effect.safe_mps, effect.safe_mps)


@lru_cache(maxsize=256)
def _layout(half: Vec, clearance: float, hub: Vec, rear: tuple[float, float]) -> Layout:
    specs = [PartSpec("body", "structure", (0.0, clearance + half[1], 0.0), ZERO, "Body", everywhere=True)]
    specs += [place.spec(half, clearance) for place in _PLACES]
    across, radius, along = hub
    for corner in CORNERS:
        x, z = (across, along) if corner[0] == "f" else rear
        x, node = x if corner[1] == "l" else -x, corner.upper()
        tyre = _TYRE_HALF_WIDTH_M, radius, radius
        specs.append(PartSpec(f"wheel_{corner}", "wheel", (x, radius, z), tyre, f"Wheel_{node}"))
        inboard = 0.6 * x, radius, z
        specs.append(
            PartSpec(
                f"suspension_{corner}",
                "suspension",
                inboard,
                _SUSPENSION_HALF_M,
                f"Suspension_{node}",
                inner=True,
            )
        )
    return Layout(specs, [f"wheel_{corner}" for corner in CORNERS])
