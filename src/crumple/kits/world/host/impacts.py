"""Merges the engine's contact points into one contact for each pair, with its pre-impact speed."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from crumple.core.context import Context
from crumple.core.tables import number_of
from crumple.core.vectors import ZERO, Vec, along, dot, scale, sub, vec
from crumple.kits.world.host.contract import HostContact
from crumple.kits.world.host.mirror import HISTORY_LENGTH, BodyMirror
from crumple.physics import Bodies, Contact, Contacts
from crumple.physics.contacts import IMPACT_MPS

_JOLT_MPS2 = 40.0
"""Neither brakes nor gravity slow a body this hard."""
_STOPPED_SHARE = 0.25
"""A hit takes at least this share of the closing speed. A seam in the road, or a near miss, takes none."""
_MAX_WAIT_REPORTS = 2
"""How many more reports a contact waits for its hit, since engines report contacts early."""
_SAME_FACE = 0.9
"""Points with this share of the top speed, and normals this alike, are one patch."""
_DUPLICATE_SPEED_RATIO = 1.25
"""While a hit is in the history, a speed up to this many times its own is a duplicate of it."""


@dataclass
class ContactPair:
    touched_round: int
    hit_round: int = -HISTORY_LENGTH
    hit_mps: float = 0.0


@dataclass
class ContactState:
    reported: list[HostContact] = field(default_factory=list)
    """For the next tick."""
    awaited: list[tuple[int, HostContact]] = field(default_factory=list)
    """Points that were closing but had not been stopped yet, each with the last round to look in."""
    pairs: dict[str, ContactPair] = field(default_factory=dict)


class ContactSample(NamedTuple):
    contact: HostContact
    """From the side of the pair's first, with the normal that pushes it."""
    swapped: bool
    hit_mps: float
    """0 unless it shows a hit."""
    now_mps: float


class ImpactDetector:
    def __init__(self, ctx: Context, bodies: Bodies, contacts: Contacts, mirror: BodyMirror) -> None:
        self._ctx, self._bodies, self._contacts, self._mirror = ctx, bodies, contacts, mirror
        self.touches = ctx.state(ContactState, "touches")

    def record(self) -> None:
        touches, now = self.touches, self._mirror.rounds.count
        if not (touches.reported or touches.awaited or touches.pairs):
            return
        self._mirror.detect_changes()  # a teleport since the report voids that body's contacts
        points = [(now + _MAX_WAIT_REPORTS, contact, True) for contact in touches.reported]
        points += [(until, contact, False) for until, contact in touches.awaited if now <= until]
        touches.reported, touches.awaited = [], []
        by_pair: dict[tuple[int, int], list[ContactSample]] = {}
        for until, contact, fresh in points:
            if (reading := self._read(contact)) is None:
                continue
            if contact.closing_speed is None and not reading.hit_mps and reading.now_mps >= IMPACT_MPS:
                touches.awaited.append((until, contact))
            if fresh or reading.hit_mps:
                key = number_of(reading.contact.entity), number_of(reading.contact.other or "e0")
                by_pair.setdefault(key, []).append(reading)
        for key in sorted(by_pair):
            self._record_pair(by_pair[key], now)
        touches.pairs = {
            name: pair for name, pair in touches.pairs.items() if now - pair.touched_round < HISTORY_LENGTH
        }

    def forget(self, entity: str) -> None:
        touches = self.touches
        touches.reported = [one for one in touches.reported if entity not in (one.entity, one.other)]
        touches.awaited = [one for one in touches.awaited if entity not in (one[1].entity, one[1].other)]
        touches.pairs = {name: pair for name, pair in touches.pairs.items() if entity not in name.split()}

    def _read(self, contact: HostContact) -> ContactSample | None:
        """None if the rules have no use for it: nothing in it moves, or part of it is out of play."""
        table, mirror = self._bodies.table, self._mirror
        sides = [side for side in (contact.entity, contact.other) if side is not None]
        loose = sorted((side for side in sides if not table[side].fixed), key=number_of)
        if not loose or any(table[side].frozen or mirror.is_overruled(side) for side in sides):
            return None
        entity = loose[0]
        swapped = entity != contact.entity
        other = contact.entity if swapped else contact.other
        start = vec(table[loose[1]].box_centre) if len(loose) > 1 else contact.point
        inward = dot(sub(vec(table[entity].box_centre), start), contact.normal) >= 0.0
        normal = contact.normal if inward else scale(contact.normal, -1.0)
        own, others = mirror.speeds(entity, contact.point), mirror.speeds(other, contact.point)
        closing = [dot(sub(theirs, ours), normal) for ours, theirs in zip(own, others, strict=True)]
        turned = replace(contact, entity=entity, other=other, normal=normal)
        return ContactSample(turned, swapped, self._hit_speed(turned, closing), closing[0])

    def _hit_speed(self, contact: HostContact, closing: list[float]) -> float:
        """`closing` runs back in time. The hit is the latest run of jolts, at the speed before them."""
        if contact.closing_speed is not None:
            return max(0.0, contact.closing_speed)
        jolt_mps, before = _JOLT_MPS2 * self._ctx.dt, 0.0
        for age in range(1, len(closing)):
            if closing[age] - closing[age - 1] > jolt_mps:
                before = closing[age]
            elif before >= IMPACT_MPS:
                break
        if before >= IMPACT_MPS and before - closing[0] >= _STOPPED_SHARE * before:
            return before
        # The velocities may be from before the step that gave this impulse.
        stopped = contact.impulse >= _STOPPED_SHARE * closing[0] * self._mass(contact)
        return closing[0] if stopped and closing[0] >= IMPACT_MPS else 0.0

    def _record_pair(self, readings: list[ContactSample], now: int) -> None:
        hardest = max(readings, key=lambda one: (one.hit_mps, one.contact.impulse))
        contact, speed = hardest.contact, hardest.hit_mps
        name = f"{contact.entity} {contact.other}"
        pair = self.touches.pairs.get(name)
        new = pair is None or now - pair.touched_round > 1
        pair = self.touches.pairs[name] = pair or ContactPair(now)
        pair.touched_round = now
        duplicate = now - pair.hit_round < HISTORY_LENGTH and speed <= _DUPLICATE_SPEED_RATIO * pair.hit_mps
        if duplicate and contact.closing_speed is None:
            speed = 0.0
        elif speed >= IMPACT_MPS:
            pair.hit_round, pair.hit_mps = now, speed

        # Both sides may have reported the same impulses.
        impulse = max(
            sum(one.contact.impulse for one in readings if one.swapped == side) for side in (False, True)
        )
        if not impulse and speed:
            lost_mps = speed - hardest.now_mps
            impulse = self._mass(contact) * (lost_mps if lost_mps > 0.0 else speed)
        point = _middle(readings, hardest)
        self._contacts.add(
            Contact(
                entity=contact.entity,
                other=contact.other,
                impulse=float(impulse),
                normal=contact.normal,
                point=point,
                other_point=point,
                closing_speed=speed,
                material=self._bodies.made_of(contact.other, point),
                new=new,
            )
        )
        if contact.other is None or self._bodies.table[contact.other].fixed:
            self._mirror.expect_thrust(contact.entity)

    def _mass(self, contact: HostContact) -> float:
        """What an impulse between the pair has to move."""
        mass = self._bodies.table[contact.entity].mass
        if contact.other is None or (other := self._bodies.table[contact.other]).fixed:
            return mass
        return mass * other.mass / (mass + other.mass)


def _middle(readings: list[ContactSample], hardest: ContactSample) -> Vec:
    """Of the face that was hit: a bumper that meets a wall squarely is reported as its corners."""
    points = dict.fromkeys(
        one.contact.point
        for one in readings
        if one.hit_mps >= _SAME_FACE * hardest.hit_mps
        and dot(one.contact.normal, hardest.contact.normal) >= _SAME_FACE
    )
    middle = ZERO
    for point in points:
        middle = along(middle, point, 1.0 / len(points))
    return middle
