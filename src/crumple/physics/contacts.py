"""The service `physics.contacts`: what touched what during the last tick."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.dispatch import command
from crumple.core.kit import Service
from crumple.core.record import Record
from crumple.core.vectors import Vec, scale, unit
from crumple.physics.bodies import MAX_SPEED_MPS, Bodies

IMPACT_MPS = 1.0
"""A contact that closes at least this fast is an impact. Slower ones are resting or sliding."""


class Contact(Record):
    """One pair of touching things, from the side of `entity`."""

    entity: str
    other: str | None
    """None for the ground."""
    impulse: float
    """Along the normal, N·s."""
    normal: Vec
    """The direction in which `entity` was pushed."""
    point: Vec
    other_point: Vec
    closing_speed: float
    """Along the normal, just before the tick."""
    material: str
    """What the other is made of."""
    new: bool
    """They were apart a tick ago."""
    consumed: bool = False
    """A rule has handled it."""


@dataclass
class ContactHistory:
    recorded: list[Contact] = field(default_factory=list)
    consumed: list[tuple[str, str | None]] = field(default_factory=list)


class Contacts(Service):
    """A provider records every impact as it steps. Resting contacts are many and seldom wanted, so it may
    leave them to be read when someone asks."""

    name = "physics.contacts"

    def __init__(self, ctx: Context, bodies: Bodies, resting: Callable[[str], Iterable[Contact]]) -> None:
        super().__init__(ctx)
        self._history = ctx.state(ContactHistory, "contacts")
        self._bodies = bodies
        self._resting = resting

    def of(self, entity: str) -> list[Contact]:
        """Everything that pressed on an entity in the last tick, hardest first."""
        self._bodies.table.index(entity)
        found = {contact.other: contact for contact in self._resting(entity)}
        found |= {contact.other: contact for contact in self._history.recorded if contact.entity == entity}
        consumed = self._history.consumed
        copies = [replace(contact, consumed=(entity, other) in consumed) for other, contact in found.items()]
        return sorted(copies, key=lambda contact: -contact.impulse)

    def dominant(self, entity: str, *, unconsumed: bool = False) -> Contact | None:
        """The contact with the largest impulse, whatever the order that they came in."""
        return next((one for one in self.of(entity) if not (unconsumed and one.consumed)), None)

    def impacts(self) -> list[Contact]:
        """The last tick's contacts that closed at 1 m/s or more, each from both sides."""
        return [contact for contact in self._history.recorded if contact.closing_speed >= IMPACT_MPS]

    @command
    def consume(self, entity: str, other: str | None) -> None:
        """Mark a contact as dealt with, for the rest of the tick."""
        self._bodies.table.index(entity)
        if other is not None:
            self._bodies.table.index(other)
        self.consume_many([(entity, other)])

    def consume_many(self, pairs: Iterable[tuple[str, str | None]]) -> None:
        """`consume`, for a kit whose pairs come from this tick's contacts."""
        self._history.consumed = list(dict.fromkeys([*self._history.consumed, *pairs]))

    @command
    def record(
        self,
        entity: str,
        other: str | None,
        *,
        impulse: float,
        normal: Vec,
        point: Vec,
        closing_speed: float,
        other_point: Vec | None = None,
        new: bool = True,
    ) -> None:
        """For a provider: add a contact to this tick's history. Once for a pair is enough."""
        at = checks.vector(point, "point")
        self._bodies.table.index(entity)
        contact = Contact(
            entity=entity,
            other=other,
            impulse=checks.number(impulse, "impulse", 0),
            normal=unit(checks.vector(normal, "normal")),
            point=at,
            other_point=at if other_point is None else checks.vector(other_point, "other_point"),
            closing_speed=checks.number(
                closing_speed, "closing_speed", -4 * MAX_SPEED_MPS, 4 * MAX_SPEED_MPS
            ),
            material=self._bodies.made_of(other, at),
            new=checks.flag(new, "new"),
        )
        self.add(contact)

    def add(self, contact: Contact) -> None:
        """`record`, for a provider whose numbers need no checking."""
        self._history.recorded.append(contact)
        if contact.other is not None:
            self._history.recorded.append(mirror_contact(contact, self._bodies))

    def begin_tick(self) -> list[Contact]:
        """Start a new history, and return the last one."""
        history = self._history
        last = history.recorded
        if last or history.consumed:
            history.recorded, history.consumed = [], []
        return last

    def forget(self, entity: str) -> None:
        history = self._history
        history.recorded = [one for one in history.recorded if entity not in (one.entity, one.other)]
        history.consumed = [pair for pair in history.consumed if entity not in pair]


def mirror_contact(contact: Contact, bodies: Bodies) -> Contact:
    assert contact.other is not None
    return Contact(
        entity=contact.other,
        other=contact.entity,
        impulse=contact.impulse,
        normal=scale(contact.normal, -1.0),
        point=contact.other_point,
        other_point=contact.point,
        closing_speed=contact.closing_speed,
        material=bodies.made_of(contact.entity, contact.point),
        new=contact.new,
    )
