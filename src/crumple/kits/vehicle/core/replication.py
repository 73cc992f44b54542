"""The extension point through which a kit's own damage state travels in `vehicle.changed`."""

from typing import Generic, TypeVar

from crumple.core.record import Record

R = TypeVar("R", bound=Record)


class Replicator(Generic[R]):
    """Copies one kit's state of a vehicle to a world without authority.

    When that state changes other than by a hit or a repair, the kit calls `Health.mark_changed`.
    """

    name: str
    """Its key in a record's `state`: by custom, the kit's id."""
    record: type[R]
    order = 0
    """Lower ones are applied first, and equal ones in kit order."""

    def covers(self, vehicle: str) -> bool:
        return True

    def capture(self, vehicle: str) -> R:
        raise NotImplementedError

    def check(self, vehicle: str, state: R) -> None:
        """Raise a CrumpleError if the state does not fit the vehicle. Nothing has been applied yet."""

    def apply(self, vehicle: str, state: R) -> None:
        """The vehicle's health and parts already match the record."""
        raise NotImplementedError
