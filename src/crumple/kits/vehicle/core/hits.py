"""A hit, where it lands, and the rules that a damage kit may replace."""

from dataclasses import dataclass
from typing import Protocol

from crumple.core.record import Record
from crumple.core.vectors import Vec, sub, to_local, vec
from crumple.physics import Body, axes

SIDES: dict[str, Vec] = {
    "front": (0.0, 0.0, 1.0),
    "rear": (0.0, 0.0, -1.0),
    "left": (1.0, 0.0, 0.0),
    "right": (-1.0, 0.0, 0.0),
    "top": (0.0, 1.0, 0.0),
    "bottom": (0.0, -1.0, 0.0),
}
"""The zones that are sides of a vehicle, each with its outward direction in the vehicle's own axes."""
ZONES = (*SIDES, "fire", "explosion", "body")
"""`body` is for damage that comes from no direction."""

MIN_IMPACT_MPS = 2.0


@dataclass
class Hit:
    vehicle: str
    amount: float
    kind: str = "script"
    """crash, bullet, fire, blast, ring, heat, script, or a kit's own."""
    zone: str = "body"
    source: str | None = None
    instigator: str | None = None
    point: Vec | None = None
    """In the world."""
    context: str = ""
    """Which script or mission is behind it, for damage filters."""
    origin: str | None = None
    """The shot that did it, if one did."""
    outside: bool = False
    """Whatever its kind, it must pass any shield."""


class Dent(Record):
    """In the vehicle's own axes. Players scale `depth`, from 0 to 1, by `maxDent`."""

    point: Vec
    direction: Vec
    depth: float


class DamageModel(Record):
    zones: dict[str, float]
    """Damage taken by each zone that has any."""
    stage: str
    burn: float
    """Seconds that it has been burning."""


class DamageRules:
    """An extension point, and the built-in health when nothing is plugged into it."""

    def max_health(self, of_type: float) -> float:
        return of_type

    def impact_damage(self, vehicle: str, speed: float) -> float:
        """The damage that an impact does."""
        return speed if speed >= MIN_IMPACT_MPS else 0.0

    def model(self, vehicle: str, wrecked: bool) -> DamageModel:
        return DamageModel(zones={}, stage="wrecked" if wrecked else "intact", burn=0.0)

    def dents(self, vehicle: str) -> list[Dent]:
        return []

    def hurt(self, hit: Hit) -> None:
        """A hit was committed, and the vehicle's health already shows it."""

    def wrecked(self, hit: Hit) -> None:
        """The hit made a wreck. Chains are safe: one wreck is dealt with at a time, in order."""

    def healed(self, vehicle: str, share: float) -> None:
        """This share of the missing health came back."""

    def rescaled(self, vehicle: str) -> None:
        """Its health was set without a hit or a repair."""


class DamageListener:
    """An extension point: a kit that keeps parts beside health, and cannot change the damage."""

    def route(self, hit: Hit, health_before: float) -> None:
        """A hit was committed. If it took the last health, the wreck follows this call."""

    def wrecked(self, hit: Hit) -> None:
        """The vehicle's life is over."""

    def healed(self, vehicle: str, share: float, health_before: float, *, new_life: bool) -> None:
        """The whole vehicle was repaired by this share."""

    def marked(self, vehicle: str, cause: str) -> None:
        """State that a `Replicator` copies has changed."""


class HealthPoints(Protocol):
    """The live row that holds a vehicle's health."""

    health: float
    max_health: float


class Hull:
    """An extension point: another kit holds the health of some vehicles, which then have none of their own.

    Hits still pass the one entry, its hooks and the one transition to a wreck.
    """

    def __contains__(self, vehicle: str) -> bool:
        raise NotImplementedError

    def points(self, vehicle: str) -> HealthPoints:
        raise NotImplementedError

    def screen(self, hit: Hit) -> tuple[float, float]:
        """How much of an admitted hit a shield takes, and how much gets through to the hull."""
        return 0.0, hit.amount

    def may_fail(self, hit: Hit) -> bool:
        """Asked after the hook `vehicle.wreck`."""
        return True

    def hurt(self, hit: Hit, lost: float) -> None:
        """A hit was committed, and the points already show it."""

    def failed(self, hit: Hit) -> None:
        """The vehicle has become a wreck."""

    def healed(self, vehicle: str, restored: float, *, revived: bool) -> None:
        """Points came back."""


def side_facing(local: Vec) -> str:
    """The side that looks along a direction in the vehicle's own axes."""
    x, y, z = local
    if abs(y) > max(abs(x), abs(z)):
        return "top" if y > 0 else "bottom"
    if abs(x) > abs(z):
        return "left" if x > 0 else "right"
    return "front" if z >= 0 else "rear"


def side_at(body: Body, point: Vec) -> str:
    """The side that a world point is on."""
    x, y, z = to_local(axes(body), sub(point, vec(body.box_centre)))
    return side_facing((x / body.half[0], y / body.half[1], z / body.half[2]))


def side_toward(body: Body, point: Vec) -> str:
    """The side that faces something at a world point."""
    return side_facing(to_local(axes(body), sub(point, vec(body.box_centre))))
