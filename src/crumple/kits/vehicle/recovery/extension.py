"""The extension point through which a vehicle type supplies its recovery manoeuvres."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from crumple.core.symbols import symbol
from crumple.kits.vehicle.components import Fault
from crumple.kits.vehicle.core import Ticket
from crumple.kits.vehicle.recovery.contract import RecoverySettings


@dataclass
class Reaction:
    """One reaction in progress."""

    name: str
    detail: str
    """The part that set it off, or the mode of a driver's failure."""
    strength: float
    started_tick: int
    memory: dict[str, float] = field(default_factory=dict)
    """The manoeuvre's private state."""
    ticket: Ticket | None = None


class ReactionExit(NamedTuple):
    kind: Literal["normal", "failure"]
    reason: str


def exit_code(kind: Literal["normal", "failure"], reason: str) -> int:
    """A `ReactionExit` for kernels: the symbol of its reason, negated for a failure."""
    return symbol(reason) if kind == "normal" else -symbol(reason)


class Manoeuvre:
    """How one type carries out one reaction. Shared code ends it at its time limit, whatever it does."""

    source: ClassVar[str] = "reaction"
    commands: ClassVar[bool] = True
    """False for one that only observes, and leaves the driver in control."""

    def limit_s(self, settings: RecoverySettings) -> float:
        raise NotImplementedError

    def begin(self, entity: str, reaction: Reaction, dice: float) -> bool:
        """Say whether there is anything that it can do. `dice` is random, from -1 to 1."""
        return True

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        """The arguments of `Drive.drive` for this tick."""
        return {}

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        """How it ends, if it ends now."""
        raise NotImplementedError

    def at_limit(self, entity: str, reaction: Reaction) -> ReactionExit:
        return ReactionExit("failure", "timeout")


class RecoveryLaw:
    """An extension point. Shared code asks for the manoeuvres overturned, airborne and driver_failure."""

    type_name: str
    manoeuvres: Mapping[str, Manoeuvre]

    def reflex(self, fault: Fault) -> str | None:
        """The manoeuvre that a new fault triggers, if any."""
        return None


class CompiledLaw(RecoveryLaw):
    """A law that is one kernel. Of its `manoeuvres`, only `source` and `commands` are read."""

    kernel: Callable[..., int]
    """It takes a `LawStage`, the `RecoveryView` and then `tables`, and keeps its own time limits."""
    tables: tuple[Any, ...] = ()
