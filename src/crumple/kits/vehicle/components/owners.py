"""The owners of parts. Each knows its own states, and what makes them worse."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from crumple.kits.vehicle.components import settings
from crumple.kits.vehicle.components.anatomy import PartSpec
from crumple.kits.vehicle.components.settings import Ladder
from crumple.kits.vehicle.components.state import SOUND, Part, PartBlame, PartStates

L = TypeVar("L", bound=Ladder)

_FIRE_FUEL_FACTOR = 3.0
"""How many times faster than a leak a fire uses fuel."""


class PartEditor(Protocol):
    """What an owner may read and edit of the change that is in progress."""

    tick: int
    blame: PartBlame
    part_states: PartStates
    fatal: bool
    burns: list[tuple[float, PartBlame]]

    def seconds_since(self, tick: int) -> float: ...
    def speed(self) -> float: ...
    def throttle(self) -> float: ...
    def state_before(self, spec: PartSpec) -> str: ...
    def hurt(self, spec: PartSpec, amount: float) -> None: ...
    def worsen(self, spec: PartSpec, state: str) -> None: ...


class PartOwner(Generic[L]):
    """An extension point. As it stands, it owns parts whose states follow their health and nothing else."""

    hazards: ClassVar[Mapping[str, str]] = {}
    """The hazard that a state brings."""
    worsens_in: ClassVar[tuple[str, ...]] = ()
    """The states in which `maintain` is called."""

    def __init__(self, name: str, ladder: Callable[[], L]) -> None:
        self.name = name
        self.ladder = ladder

    def rank(self, state: str) -> int:
        return 0 if state == SOUND else self.ladder().states.index(state) + 1

    def state_at(self, health: float) -> str:
        ladder, found = self.ladder(), SOUND
        for state in ladder.states:
            threshold = ladder.threshold(state)
            if threshold is not None and health <= threshold and health < 1.0:
                found = state
        return found

    def admit(self, change: PartEditor, state: str) -> str:
        """The state that a part goes to when damage calls for `state`."""
        return state

    def fragility(self, kind: str) -> float:
        """Health that a part loses to a direct hit of this kind for all of the vehicle's."""
        return self.ladder().fragility

    def repaired_to(self, part: Part) -> str:
        """The state of a part that has just got health back."""
        return min(part.state, self.state_at(part.health), key=self.rank)

    def entered(self, change: PartEditor, state: str) -> None:
        """A part's state got worse."""

    def struck(self, change: PartEditor, spec: PartSpec, part: Part, severity: float) -> None:
        """The vehicle was hit, anywhere, for this share of its health, while the part had a fault."""

    def maintain(self, change: PartEditor, spec: PartSpec, part: Part, seconds: float) -> None:
        """Time passed."""

    def mended(self, change: PartEditor, part: Part) -> None:
        """A part got health back."""


class StructureOwner(PartOwner[settings.StructureSettings]):
    def entered(self, change: PartEditor, state: str) -> None:
        change.fatal |= state == "crushed"


class BodyOwner(PartOwner[settings.BodySettings]):
    worsens_in = ("loose",)

    def fragility(self, kind: str) -> float:
        return self.ladder().fragility * (self.ladder().bullet_share if kind == "bullet" else 1.0)

    def admit(self, change: PartEditor, state: str) -> str:
        last = change.part_states.shed_tick
        cooling = last is not None and change.seconds_since(last) < self.ladder().cooldown
        return "loose" if state == "detached" and cooling else state

    def entered(self, change: PartEditor, state: str) -> None:
        if state == "detached":
            change.part_states.shed_tick = change.tick

    def maintain(self, change: PartEditor, spec: PartSpec, part: Part, seconds: float) -> None:
        if change.speed() > self.ladder().tear_speed:
            part.progress += seconds / self.ladder().tear_seconds
        if part.progress >= 1.0 or self.state_at(part.health) == "detached":
            change.worsen(spec, self.admit(change, "detached"))


class EngineOwner(PartOwner[settings.EngineSettings]):
    worsens_in = ("failing",)

    def maintain(self, change: PartEditor, spec: PartSpec, part: Part, seconds: float) -> None:
        ladder = self.ladder()
        change.hurt(spec, (ladder.failing - ladder.dead) * change.throttle() * seconds / ladder.fail_seconds)


class FuelOwner(PartOwner[settings.FuelSettings]):
    hazards = {"leaking": "fuel_leak", "burning": "fire"}
    worsens_in = ("leaking", "burning")

    def entered(self, change: PartEditor, state: str) -> None:
        if state == "empty":
            change.part_states.fuel = 0.0

    def struck(self, change: PartEditor, spec: PartSpec, part: Part, severity: float) -> None:
        hot = change.blame.cause in ("fire", "blast") or severity >= self.ladder().ignition
        if hot and change.state_before(spec) == "leaking":
            change.worsen(spec, "burning")

    def maintain(self, change: PartEditor, spec: PartSpec, part: Part, seconds: float) -> None:
        ladder, burning = self.ladder(), part.state == "burning"
        used = seconds / ladder.leak_seconds * (_FIRE_FUEL_FACTOR if burning else 1.0)
        change.part_states.fuel = max(0.0, change.part_states.fuel - used)
        if change.part_states.fuel == 0.0:
            change.worsen(spec, "empty")
        elif burning and part.blame is not None:
            change.burns.append((ladder.burn_rate * seconds, part.blame))

    def repaired_to(self, part: Part) -> str:
        state = super().repaired_to(part)
        return "leaking" if (part.state, state) == ("empty", "burning") else state

    def mended(self, change: PartEditor, part: Part) -> None:
        change.part_states.fuel = max(change.part_states.fuel, part.health)


class WheelOwner(PartOwner[settings.WheelSettings]):
    worsens_in = ("punctured", "flat")

    def maintain(self, change: PartEditor, spec: PartSpec, part: Part, seconds: float) -> None:
        ladder = self.ladder()
        if part.state == "punctured":
            change.hurt(spec, (ladder.punctured - ladder.flat) * seconds / ladder.deflate_seconds)
            return
        part.progress += change.speed() * seconds / ladder.rim_distance
        if part.progress >= 1.0:
            change.worsen(spec, "rim")


OWNERS: dict[str, type[PartOwner[Any]]] = {
    "structure": StructureOwner,
    "body": BodyOwner,
    "engine": EngineOwner,
    "fuel": FuelOwner,
    "wheel": WheelOwner,
    "suspension": PartOwner,
    "glass": PartOwner,
    "light": PartOwner,
}
"""The built-in owners, by the name of their settings."""
