"""The entry and exit sequence: advances each person through its phases, and tracks who is inside."""

import math
from collections.abc import Callable, Mapping

from crumple.core.context import Context
from crumple.core.vectors import Vec, sub, wrap_angle, yaw_of
from crumple.kits.play.character import Characters
from crumple.kits.vehicle.core import Claims, Drive, Fleet, GoalStatus, Seats
from crumple.kits.vehicle.doors import Doors
from crumple.kits.vehicle.enter_exit.contract import (
    CameraHandedOver,
    Direction,
    Entered,
    EnterExitSettings,
    EnterRefused,
    EntryAborted,
    Exited,
    Step,
    Transition,
)
from crumple.kits.vehicle.enter_exit.outline import apart, blend, route_length, world_point
from crumple.kits.vehicle.enter_exit.state import Passage, People, Way
from crumple.kits.vehicle.enter_exit.ways import Ways
from crumple.kits.vehicle.tasks import Tasks
from crumple.physics import Bodies

_SHARES: Mapping[Direction, Mapping[Step, float]] = {
    "enter": {"approach": 0.3, "open": 0.22, "sit": 0.28, "close": 0.2},
    "exit": {"open": 0.28, "rise": 0.4, "close": 0.32},
}
"""Of the whole duration."""
_FASTEST_MPS = 20.0
_DRIFT_M = 1.0
"""An approach is given up if the door has crept this far from where its route ends."""


class Usher:
    def __init__(self, ctx: Context, settings: Callable[[], EnterExitSettings], ways: Ways) -> None:
        self._ctx, self._settings, self._ways = ctx, settings, ways
        self._fleet, self._seats, self._drive = ctx.service(Fleet), ctx.service(Seats), ctx.service(Drive)
        self._claims, self._characters = ctx.service(Claims), ctx.service(Characters)
        self._bodies = ctx.service(Bodies)
        self.people = ctx.state(People)

    # Starting.

    def plan(self, vehicle: str, seat: str, direction: Direction, way: Way) -> Passage:
        settings, entering = self._settings(), direction == "enter"
        shares = {
            phase: share
            for phase, share in _SHARES[direction].items()
            if way.door is not None or phase not in ("open", "close")
        }
        total = self._ctx.ticks(settings.entry_duration if entering else settings.exit_duration)
        threshold = world_point(self._bodies.table[vehicle], way.threshold)
        on_foot_m = route_length(way.route if entering else [threshold, way.spot])
        on_foot = math.ceil(on_foot_m / settings.approach_speed * self._ctx.hz)
        phases, share_so_far, ticks_so_far = [], 0.0, 0
        for phase, share in shares.items():
            share_so_far += share / sum(shares.values())
            ticks = round(total * share_so_far) - ticks_so_far
            ticks_so_far += ticks
            walks = phase == ("approach" if entering else "close")
            phases.append((phase, max(1, ticks, on_foot if walks else 0)))
        return Passage(vehicle, seat, direction, way, phases)

    def begin_entry(self, person: str, passage: Passage) -> None:
        self.people.passages[person] = passage
        route = passage.way.route
        self._characters.stop(person)
        self._characters.lock(person)
        if (metres := route_length(route)) > 0.0:
            # Each leg ends on a whole tick, so they would arrive late at the exact pace.
            ticks = max(passage.phases[0][1] - len(route), passage.phases[0][1] / 2)
            speed = min(metres / (ticks * self._ctx.dt), _FASTEST_MPS)
            self._characters.follow(person, route[1:], speed=max(speed, 0.1))
        self._hold_bot(passage)

    def _hold_bot(self, passage: Passage) -> None:
        """Asked on every tick of an entry, since a bot that has just woken may have no claim yet."""
        vehicle = passage.vehicle
        if self._claims.driving_source(vehicle) == "ai" and self.is_drivers(vehicle, passage.seat):
            passage.holding = True
            self._claims.claim(vehicle, "player")
            self._drive.drive(vehicle, brake=1.0, handbrake=True, source="player")

    def begin_exit(self, person: str, passage: Passage) -> None:
        self.people.passages[person] = passage
        self.unseat(person)
        self._characters.suspend(person)

    def open_door(self, person: str, passage: Passage) -> str | None:
        """Returns the reason if it will not open."""
        doors, door = self._ctx.find(Doors), passage.way.door
        if doors is None or door is None or doors.condition(passage.vehicle, door) == "lost":
            return None
        if doors.condition(passage.vehicle, door) == "jammed" and doors.is_passable(passage.vehicle, door):
            return None
        state = doors.state(passage.vehicle, door)
        stands_open = state.target == 1.0 and not state.hold
        refusal = None if stands_open else self._swing(doors, person, passage, door, True)
        passage.opened = refusal is None
        return refusal

    # Seats.

    def is_drivers(self, vehicle: str, seat: str) -> bool:
        return seat == self._seats.cabin(vehicle).driver

    def occupant(self, vehicle: str, seat: str) -> str | None:
        if self.is_drivers(vehicle, seat):
            return self._seats.driver_of(vehicle)
        return self._seats.passengers(vehicle).get(seat)

    def seat_of(self, person: str) -> tuple[str, str] | None:
        if (vehicle := self._seats.vehicle_of(person)) is None:
            return None
        taken = self._seats.passengers(vehicle)
        riding = next((seat for seat, passenger in taken.items() if passenger == person), None)
        cabin = self._seats.cabin(vehicle)
        return vehicle, riding or cabin.driver or cabin.seats[0].name

    def displace(self, vehicle: str, seat: str) -> str | None:
        """Pull whoever is in a seat out of it, and cancel the vehicle's goal."""
        tasks, driver = self._ctx.find(Tasks), self.occupant(vehicle, seat)
        if driver is not None:
            if tasks is not None and self._fleet.table[vehicle].goal.status == GoalStatus.ACTIVE:
                tasks.cancel(vehicle)
            self.eject(driver, "carjacked")
        return driver

    def seat(self, person: str, vehicle: str, seat: str, stolen: bool, displaced: str | None) -> None:
        self.people.inside[person] = vehicle, seat
        if self.is_drivers(vehicle, seat):
            self._drive.set_driver(vehicle, person)
        else:
            self._seats.board(vehicle, person, seat)
        self._ctx.emit(Entered(vehicle=vehicle, entity=person, seat=seat, stolen=stolen, displaced=displaced))
        self.hand_camera(person)

    def unseat(self, person: str) -> None:
        self.people.inside.pop(person, None)
        if (vehicle := self._drive.vehicle_of(person)) is not None:
            self._claims.leave_parked(vehicle)
        self._seats.leave(person)

    def put_out(self, person: str, vehicle: str, seat: str, spot: Vec | None, reason: str) -> None:
        """Stand someone who has left their seat at a spot. Without one, character.control finds a place."""
        if spot is not None:
            self._characters.place(person, spot, yaw_of(self._bodies.table[vehicle].rotation))
        ejected = reason != "exit"
        self._ctx.emit(Exited(vehicle=vehicle, entity=person, seat=seat, ejected=ejected, reason=reason))
        self.hand_camera(person)

    def eject(self, person: str, reason: str) -> None:
        if place := self.seat_of(person):
            # Out of a moving vehicle, character.control throws them with its speed.
            slow = self._fleet.ground_speed(place[0]) <= self._settings().max_speed
            way = self._ways.way_out(*place) if slow else None
            self.unseat(person)
            self.put_out(person, *place, way.spot if isinstance(way, Way) else None, reason)

    def notice(self, person: str, reason: str) -> None:
        """Sync with a change of seat that another kit or a script made."""
        if person not in self._ctx.entities:
            return
        before, now = self.people.inside.get(person), self.seat_of(person)
        if now is not None and person in self.people.passages:
            self.interrupt(person, "seated")
        if now is not None:
            self.people.inside[person] = now
        elif before is not None:
            del self.people.inside[person]
            self._ctx.emit(
                Exited(vehicle=before[0], entity=person, seat=before[1], ejected=True, reason=reason)
            )
        self.hand_camera(person)

    # Each tick.

    def advance(self) -> None:
        passages = self.people.passages
        for person, passage in list(passages.items()) if passages else ():
            if reason := self._trouble(person, passage):
                self.interrupt(person, reason)
                continue
            if passage.direction == "enter":
                self._hold_bot(passage)
            passage.tick += 1
            if passage.progress < 1.0:
                continue
            if passage.index + 1 == len(passage.phases):
                self._finish(person, passage)
            else:
                passage.index, passage.tick = passage.index + 1, 0
                self._start_phase(person, passage)

    def _trouble(self, person: str, passage: Passage) -> str | None:
        vehicle = passage.vehicle
        if self._characters.table[person].dead:
            return "dead"
        if self._characters.stance(person) == "down":
            return "knocked_down"
        if self._fleet.table[vehicle].vitals.wrecked:
            return "wrecked"
        if self._fleet.ground_speed(vehicle) > self._settings().max_speed:
            return "moving"
        if passage.direction == "exit":
            return None
        threshold = world_point(self._bodies.table[vehicle], passage.way.threshold)
        if passage.phase in ("approach", "open") and apart(threshold, passage.way.route[-1]) > _DRIFT_M:
            return "moving"
        return None if self.may_take(person, vehicle, passage.seat) else "taken"

    def may_take(self, person: str, vehicle: str, seat: str) -> bool:
        """Whether a seat is free, or is the wheel of an npc or a bot whom this player can turn out."""
        entities, sitter = self._ctx.entities, self.occupant(vehicle, seat)
        if not self.is_drivers(vehicle, seat):
            return sitter is None
        if sitter is None and self._claims.driving_source(vehicle) != "ai":
            return True
        by_force = self._settings().carjacking and entities[person].kind == "player"
        return by_force and (sitter is None or entities[sitter].kind != "player")

    def interrupt(self, person: str, reason: str) -> None:
        """End an entry with them on foot, or an exit at once."""
        passage = self.people.passages[person]
        self._end(person, passage)
        self._stand(person, passage)
        if passage.direction == "exit":
            self.put_out(person, passage.vehicle, passage.seat, None, reason)
        else:
            self._ctx.emit(
                EntryAborted(vehicle=passage.vehicle, entity=person, phase=passage.phase, reason=reason)
            )
            self.hand_camera(person)

    def forget(self, entity: str) -> None:
        people = self.people
        if entity in people.passages:
            passage = people.passages[entity]
            self._end(entity, passage)
            if passage.direction == "enter":
                self._ctx.emit(
                    EntryAborted(
                        vehicle=passage.vehicle, entity=entity, phase=passage.phase, reason="despawned"
                    )
                )
        people.inside.pop(entity, None)
        people.cameras.pop(entity, None)
        if entity in self._fleet.table:
            for person in [one for one, passage in people.passages.items() if passage.vehicle == entity]:
                self.interrupt(person, "despawned")
            for person in self._seats.occupants(entity):
                self.eject(person, "despawned")

    # What is drawn.

    def camera_target(self, person: str) -> str:
        passage = self.people.passages.get(person)
        if passage is None:
            return self._seats.vehicle_of(person) or person
        inside = ("sit", "close") if passage.direction == "enter" else ("open", "rise")
        return passage.vehicle if passage.phase in inside else person

    def hand_camera(self, person: str) -> None:
        cameras, target = self.people.cameras, self.camera_target(person)
        if self._ctx.entities[person].kind == "player" and cameras.get(person, person) != target:
            cameras[person] = target
            self._ctx.emit(CameraHandedOver(player=person, target=target))

    def report(self, person: str) -> Transition:
        passage = self.people.passages[person]
        body, share = self._bodies.table[passage.vehicle], passage.progress
        threshold = world_point(body, passage.way.threshold)
        hips = world_point(body, self._seats.cabin(passage.vehicle).seat(passage.seat).at)
        eased, entering = share * share * (3.0 - 2.0 * share), passage.direction == "enter"
        by_phase = {"open": float(not entering), "sit": eased, "rise": 1.0 - eased, "close": float(entering)}
        seated, heading = by_phase.get(passage.phase, 0.0), yaw_of(body.rotation)
        inward = sub(hips, threshold)
        standing = math.atan2(inward[0], inward[2]) if entering else heading
        position, yaw = blend(threshold, hips, seated), standing + seated * wrap_angle(heading - standing)
        if passage.phase == "approach":
            position, yaw = self._bodies.position(person), yaw_of(self._bodies.table[person].rotation)
        elif passage.phase == "close" and not entering:
            position = blend(threshold, passage.way.spot, share)
        ticks = [count for _, count in passage.phases]
        return Transition(
            entity=person,
            vehicle=passage.vehicle,
            direction=passage.direction,
            phase=passage.phase,
            progress=share,
            overall=(sum(ticks[: passage.index]) + passage.tick) / sum(ticks),
            seat=passage.seat,
            door=passage.way.door,
            seated=seated,
            position=position,
            yaw=wrap_angle(yaw),
        )

    def _start_phase(self, person: str, passage: Passage) -> None:
        if passage.direction == "enter" and passage.index == 1:
            self._characters.stop(person)
            self._characters.suspend(person)
        if passage.phase == "open" and (reason := self.open_door(person, passage)):
            self.interrupt(person, reason)
            self._ctx.emit(EnterRefused(vehicle=passage.vehicle, entity=person, reason=reason))
            return
        if passage.phase == "sit":
            passage.displaced = self.displace(passage.vehicle, passage.seat)
        elif passage.phase == "close":
            self._close_door(person, passage)
        self.hand_camera(person)

    def _finish(self, person: str, passage: Passage) -> None:
        self._end(person, passage)
        if passage.direction == "enter":
            displaced = self.displace(passage.vehicle, passage.seat) or passage.displaced
            self._characters.resume(person)
            self.seat(person, passage.vehicle, passage.seat, passage.stolen, displaced)
        else:
            self._stand(person, passage)
            self.put_out(person, passage.vehicle, passage.seat, None, "exit")

    def _end(self, person: str, passage: Passage) -> None:
        del self.people.passages[person]
        self._characters.stop(person)
        self._characters.lock(person, False)
        if passage.holding and not self._drive.has_player(passage.vehicle):
            self._claims.release(passage.vehicle, "player")

    def _stand(self, person: str, passage: Passage) -> None:
        """Put someone back on free ground, which may have been taken since their way was chosen."""
        characters, vehicle, here = self._characters, passage.vehicle, self._bodies.position(person)
        if self._seats.vehicle_of(person) is not None:
            characters.resume(person)
            return
        if passage.phase == "approach" and characters.standing_spot(here) is not None:
            return
        spot = characters.standing_spot(passage.way.spot)
        if spot is None and isinstance(way := self._ways.way_out(vehicle, passage.seat), Way):
            spot = way.spot
        characters.resume(
            person,
            spot or characters.spot_beside(vehicle) or passage.way.spot,
            yaw_of(self._bodies.table[vehicle].rotation),
        )

    def _close_door(self, person: str, passage: Passage) -> None:
        doors, door = self._ctx.find(Doors), passage.way.door
        if doors and door and passage.opened and doors.condition(passage.vehicle, door) == "sound":
            self._swing(doors, person, passage, door, False)

    def _swing(self, doors: Doors, person: str, passage: Passage, door: str, opening: bool) -> str | None:
        seconds = passage.phases[passage.index][1] * self._ctx.dt
        return doors.request(passage.vehicle, door, opening, person, travel_s=seconds)
