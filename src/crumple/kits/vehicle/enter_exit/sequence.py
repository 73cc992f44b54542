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
from crumple.kits.vehicle.enter_exit.footprint import blend, horizontal_distance, route_length, world_point
from crumple.kits.vehicle.enter_exit.paths import EntryPathFinder
from crumple.kits.vehicle.enter_exit.state import ActiveTransition, EntryPath, OccupantState
from crumple.kits.vehicle.tasks import Tasks
from crumple.physics import Bodies

_SHARES: Mapping[Direction, Mapping[Step, float]] = {
    "enter": {"approach": 0.3, "open": 0.22, "sit": 0.28, "close": 0.2},
    "exit": {"open": 0.28, "rise": 0.4, "close": 0.32},
}
"""Of the whole duration."""
_MAX_SPEED_MPS = 20.0
_MAX_DRIFT_M = 1.0
"""An approach is given up if the door has crept this far from where its route ends."""


class EntrySequence:
    def __init__(
        self, ctx: Context, settings: Callable[[], EnterExitSettings], paths: EntryPathFinder
    ) -> None:
        self._ctx, self._settings, self._paths = ctx, settings, paths
        self._fleet, self._seats, self._drive = ctx.service(Fleet), ctx.service(Seats), ctx.service(Drive)
        self._claims, self._characters = ctx.service(Claims), ctx.service(Characters)
        self._bodies = ctx.service(Bodies)
        self.people = ctx.state(OccupantState)

    # Starting.

    def plan(self, vehicle: str, seat: str, direction: Direction, way: EntryPath) -> ActiveTransition:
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
        return ActiveTransition(vehicle, seat, direction, way, phases)

    def begin_entry(self, person: str, transition: ActiveTransition) -> None:
        self.people.passages[person] = transition
        route = transition.way.route
        self._characters.stop(person)
        self._characters.lock(person)
        if (metres := route_length(route)) > 0.0:
            # Each leg ends on a whole tick, so they would arrive late at the exact pace.
            ticks = max(transition.phases[0][1] - len(route), transition.phases[0][1] / 2)
            speed = min(metres / (ticks * self._ctx.dt), _MAX_SPEED_MPS)
            self._characters.follow(person, route[1:], speed=max(speed, 0.1))
        self._hold_bot(transition)

    def _hold_bot(self, transition: ActiveTransition) -> None:
        """Asked on every tick of an entry, since a bot that has just woken may have no claim yet."""
        vehicle = transition.vehicle
        if self._claims.driving_source(vehicle) == "ai" and self.is_driver_seat(vehicle, transition.seat):
            transition.holding = True
            self._claims.claim(vehicle, "player")
            self._drive.drive(vehicle, brake=1.0, handbrake=True, source="player")

    def begin_exit(self, person: str, transition: ActiveTransition) -> None:
        self.people.passages[person] = transition
        self.unseat(person)
        self._characters.suspend(person)

    def open_door(self, person: str, transition: ActiveTransition) -> str | None:
        """Returns the reason if it will not open."""
        doors, door = self._ctx.find(Doors), transition.way.door
        if doors is None or door is None or doors.condition(transition.vehicle, door) == "lost":
            return None
        if doors.condition(transition.vehicle, door) == "jammed" and doors.is_passable(
            transition.vehicle, door
        ):
            return None
        state = doors.state(transition.vehicle, door)
        stands_open = state.target == 1.0 and not state.hold
        refusal = None if stands_open else self._swing(doors, person, transition, door, True)
        transition.opened = refusal is None
        return refusal

    # Seats.

    def is_driver_seat(self, vehicle: str, seat: str) -> bool:
        return seat == self._seats.cabin(vehicle).driver

    def occupant(self, vehicle: str, seat: str) -> str | None:
        if self.is_driver_seat(vehicle, seat):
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
        if self.is_driver_seat(vehicle, seat):
            self._drive.set_driver(vehicle, person)
        else:
            self._seats.board(vehicle, person, seat)
        self._ctx.emit(Entered(vehicle=vehicle, entity=person, seat=seat, stolen=stolen, displaced=displaced))
        self.update_camera(person)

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
        self.update_camera(person)

    def eject(self, person: str, reason: str) -> None:
        if place := self.seat_of(person):
            # Out of a moving vehicle, character.control throws them with its speed.
            slow = self._fleet.ground_speed(place[0]) <= self._settings().max_speed
            way = self._paths.path_out(*place) if slow else None
            self.unseat(person)
            self.put_out(person, *place, way.spot if isinstance(way, EntryPath) else None, reason)

    def sync_seat(self, person: str, reason: str) -> None:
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
        self.update_camera(person)

    # Each tick.

    def advance(self) -> None:
        passages = self.people.passages
        for person, transition in list(passages.items()) if passages else ():
            if reason := self._abort_reason(person, transition):
                self.interrupt(person, reason)
                continue
            if transition.direction == "enter":
                self._hold_bot(transition)
            transition.tick += 1
            if transition.progress < 1.0:
                continue
            if transition.index + 1 == len(transition.phases):
                self._finish(person, transition)
            else:
                transition.index, transition.tick = transition.index + 1, 0
                self._start_phase(person, transition)

    def _abort_reason(self, person: str, transition: ActiveTransition) -> str | None:
        vehicle = transition.vehicle
        if self._characters.table[person].dead:
            return "dead"
        if self._characters.stance(person) == "down":
            return "knocked_down"
        if self._fleet.table[vehicle].vitals.wrecked:
            return "wrecked"
        if self._fleet.ground_speed(vehicle) > self._settings().max_speed:
            return "moving"
        if transition.direction == "exit":
            return None
        threshold = world_point(self._bodies.table[vehicle], transition.way.threshold)
        if (
            transition.phase in ("approach", "open")
            and horizontal_distance(threshold, transition.way.route[-1]) > _MAX_DRIFT_M
        ):
            return "moving"
        return None if self.may_take(person, vehicle, transition.seat) else "taken"

    def may_take(self, person: str, vehicle: str, seat: str) -> bool:
        """Whether a seat is free, or is the wheel of an npc or a bot whom this player can turn out."""
        entities, sitter = self._ctx.entities, self.occupant(vehicle, seat)
        if not self.is_driver_seat(vehicle, seat):
            return sitter is None
        if sitter is None and self._claims.driving_source(vehicle) != "ai":
            return True
        by_force = self._settings().carjacking and entities[person].kind == "player"
        return by_force and (sitter is None or entities[sitter].kind != "player")

    def interrupt(self, person: str, reason: str) -> None:
        """End an entry with them on foot, or an exit at once."""
        transition = self.people.passages[person]
        self._end(person, transition)
        self._stand(person, transition)
        if transition.direction == "exit":
            self.put_out(person, transition.vehicle, transition.seat, None, reason)
        else:
            self._ctx.emit(
                EntryAborted(vehicle=transition.vehicle, entity=person, phase=transition.phase, reason=reason)
            )
            self.update_camera(person)

    def forget(self, entity: str) -> None:
        people = self.people
        if entity in people.passages:
            transition = people.passages[entity]
            self._end(entity, transition)
            if transition.direction == "enter":
                self._ctx.emit(
                    EntryAborted(
                        vehicle=transition.vehicle, entity=entity, phase=transition.phase, reason="despawned"
                    )
                )
        people.inside.pop(entity, None)
        people.cameras.pop(entity, None)
        if entity in self._fleet.table:
            for person in [
                one for one, transition in people.passages.items() if transition.vehicle == entity
            ]:
                self.interrupt(person, "despawned")
            for person in self._seats.occupants(entity):
                self.eject(person, "despawned")

    # What is drawn.

    def camera_target(self, person: str) -> str:
        transition = self.people.passages.get(person)
        if transition is None:
            return self._seats.vehicle_of(person) or person
        inside = ("sit", "close") if transition.direction == "enter" else ("open", "rise")
        return transition.vehicle if transition.phase in inside else person

    def update_camera(self, person: str) -> None:
        cameras, target = self.people.cameras, self.camera_target(person)
        if self._ctx.entities[person].kind == "player" and cameras.get(person, person) != target:
            cameras[person] = target
            self._ctx.emit(CameraHandedOver(player=person, target=target))

    def report(self, person: str) -> Transition:
        transition = self.people.passages[person]
        body, share = self._bodies.table[transition.vehicle], transition.progress
        threshold = world_point(body, transition.way.threshold)
        hips = world_point(body, self._seats.cabin(transition.vehicle).seat(transition.seat).at)
        eased, entering = share * share * (3.0 - 2.0 * share), transition.direction == "enter"
        by_phase = {"open": float(not entering), "sit": eased, "rise": 1.0 - eased, "close": float(entering)}
        seated, heading = by_phase.get(transition.phase, 0.0), yaw_of(body.rotation)
        inward = sub(hips, threshold)
        standing = math.atan2(inward[0], inward[2]) if entering else heading
        position, yaw = blend(threshold, hips, seated), standing + seated * wrap_angle(heading - standing)
        if transition.phase == "approach":
            position, yaw = self._bodies.position(person), yaw_of(self._bodies.table[person].rotation)
        elif transition.phase == "close" and not entering:
            position = blend(threshold, transition.way.spot, share)
        ticks = [count for _, count in transition.phases]
        return Transition(
            entity=person,
            vehicle=transition.vehicle,
            direction=transition.direction,
            phase=transition.phase,
            progress=share,
            overall=(sum(ticks[: transition.index]) + transition.tick) / sum(ticks),
            seat=transition.seat,
            door=transition.way.door,
            seated=seated,
            position=position,
            yaw=wrap_angle(yaw),
        )

    def _start_phase(self, person: str, transition: ActiveTransition) -> None:
        if transition.direction == "enter" and transition.index == 1:
            self._characters.stop(person)
            self._characters.suspend(person)
        if transition.phase == "open" and (reason := self.open_door(person, transition)):
            self.interrupt(person, reason)
            self._ctx.emit(EnterRefused(vehicle=transition.vehicle, entity=person, reason=reason))
            return
        if transition.phase == "sit":
            transition.displaced = self.displace(transition.vehicle, transition.seat)
        elif transition.phase == "close":
            self._close_door(person, transition)
        self.update_camera(person)

    def _finish(self, person: str, transition: ActiveTransition) -> None:
        self._end(person, transition)
        if transition.direction == "enter":
            displaced = self.displace(transition.vehicle, transition.seat) or transition.displaced
            self._characters.resume(person)
            self.seat(person, transition.vehicle, transition.seat, transition.stolen, displaced)
        else:
            self._stand(person, transition)
            self.put_out(person, transition.vehicle, transition.seat, None, "exit")

    def _end(self, person: str, transition: ActiveTransition) -> None:
        del self.people.passages[person]
        self._characters.stop(person)
        self._characters.lock(person, False)
        if transition.holding and not self._drive.has_player(transition.vehicle):
            self._claims.release(transition.vehicle, "player")

    def _stand(self, person: str, transition: ActiveTransition) -> None:
        """Put someone back on free ground, which may have been taken since their way was chosen."""
        characters, vehicle, here = self._characters, transition.vehicle, self._bodies.position(person)
        if self._seats.vehicle_of(person) is not None:
            characters.resume(person)
            return
        if transition.phase == "approach" and characters.standing_spot(here) is not None:
            return
        spot = characters.standing_spot(transition.way.spot)
        if spot is None and isinstance(way := self._paths.path_out(vehicle, transition.seat), EntryPath):
            spot = way.spot
        characters.resume(
            person,
            spot or characters.spot_beside(vehicle) or transition.way.spot,
            yaw_of(self._bodies.table[vehicle].rotation),
        )

    def _close_door(self, person: str, transition: ActiveTransition) -> None:
        doors, door = self._ctx.find(Doors), transition.way.door
        if doors and door and transition.opened and doors.condition(transition.vehicle, door) == "sound":
            self._swing(doors, person, transition, door, False)

    def _swing(
        self, doors: Doors, person: str, transition: ActiveTransition, door: str, opening: bool
    ) -> str | None:
        seconds = transition.phases[transition.index][1] * self._ctx.dt
        return doors.request(transition.vehicle, door, opening, person, travel_s=seconds)
