"""The three aircraft: their sizes, their gear, and where their parts are."""

from dataclasses import dataclass

from crumple.core.vectors import ZERO, Vec
from crumple.kits.vehicle.aircraft.airship import HEAVINESS
from crumple.kits.vehicle.aircraft.rows import AircraftKind
from crumple.kits.vehicle.components import Layout, PartSpec


@dataclass(frozen=True)
class Airframe:
    kind: AircraftKind
    size: Vec
    """Of the collision box, m."""
    clearance: float
    """From the ground to the box, m. The gear fills it."""
    mass: float
    """With no cargo, kg."""
    mass_centre: Vec
    inertia: Vec
    """In pitch, yaw and roll, kg m²."""
    legs: tuple[tuple[float, float, float], ...]
    """The x and z of each, and its share of the load. One on the centre line steers."""
    layout: Layout
    borne: float = 1.0


def _layout(*parts: tuple[str, str, Vec, Vec]) -> Layout:
    specs = [PartSpec("body", "structure", (0.0, 1.5, 0.0), ZERO, "Body", everywhere=True)]
    for node, owner, centre, half in parts:
        specs.append(PartSpec(node.lower(), owner, centre, half, node, inner=owner in ("engine", "fuel")))
    return Layout(specs)


AIRFRAMES = {
    "plane": Airframe(
        AircraftKind.PLANE,
        size=(11.0, 1.9, 8.0),
        clearance=0.7,
        mass=1000.0,
        mass_centre=(0.0, 1.3, 0.8),
        inertia=(1800.0, 2700.0, 2000.0),
        legs=((0.0, 2.7, 4 / 23), (1.3, 0.4, 19 / 46), (-1.3, 0.4, 19 / 46)),
        layout=_layout(
            ("Wing_L", "airframe", (3.1, 2.2, 1.1), (2.4, 0.3, 0.9)),
            ("Wing_R", "airframe", (-3.1, 2.2, 1.1), (2.4, 0.3, 0.9)),
            ("Tail", "airframe", (0.0, 1.8, -3.4), (1.7, 0.8, 0.6)),
            ("Propeller", "airframe", (0.0, 1.35, 3.9), (0.9, 0.9, 0.1)),
            ("Gear", "airframe", (0.0, 0.35, 1.4), (1.4, 0.35, 1.5)),
            ("Engine", "engine", (0.0, 1.35, 3.2), (0.4, 0.35, 0.5)),
            ("Fuel", "fuel", (0.0, 2.2, 1.1), (1.2, 0.15, 0.5)),
        ),
    ),
    "helicopter": Airframe(
        AircraftKind.HELICOPTER,
        size=(2.2, 2.6, 9.0),
        clearance=0.4,
        mass=1100.0,
        mass_centre=(0.0, 1.2, 1.5),
        inertia=(4000.0, 3500.0, 1500.0),
        legs=((1.1, 2.9, 0.25), (-1.1, 2.9, 0.25), (1.1, 0.1, 0.25), (-1.1, 0.1, 0.25)),
        layout=_layout(
            ("Rotor_Main", "airframe", (0.0, 2.95, 1.5), (3.5, 0.1, 3.5)),
            ("Rotor_Tail", "airframe", (0.2, 2.0, -4.1), (0.2, 0.7, 0.7)),
            ("Skids", "airframe", (0.0, 0.2, 1.5), (1.1, 0.2, 1.5)),
            ("Engine", "engine", (0.0, 2.1, 0.5), (0.5, 0.35, 0.7)),
            ("Fuel", "fuel", (0.0, 1.0, 0.6), (0.6, 0.3, 0.4)),
        ),
    ),
    "airship": Airframe(
        AircraftKind.AIRSHIP,
        size=(10.0, 11.5, 36.0),
        clearance=0.5,
        mass=2300.0,
        mass_centre=(0.0, 4.5, 0.0),
        inertia=(170_000.0, 170_000.0, 35_000.0),
        legs=((1.0, 3.0, 0.25), (-1.0, 3.0, 0.25), (1.0, -3.0, 0.25), (-1.0, -3.0, 0.25)),
        layout=_layout(
            ("Envelope", "envelope", (0.0, 7.0, 0.0), (5.0, 5.0, 18.0)),
            ("Propeller_L", "airframe", (2.4, 1.7, -2.0), (0.9, 0.9, 0.3)),
            ("Propeller_R", "airframe", (-2.4, 1.7, -2.0), (0.9, 0.9, 0.3)),
            ("Fins", "airframe", (0.0, 7.0, -15.5), (5.0, 5.0, 2.5)),
            ("Engine", "engine", (0.0, 1.4, -2.3), (0.8, 0.5, 0.6)),
            ("Fuel", "fuel", (0.0, 1.0, -1.0), (0.8, 0.4, 0.5)),
        ),
        borne=HEAVINESS,
    ),
}
