"""Chooses the camera's subject and mode."""

import math
from dataclasses import dataclass, replace

from crumple.core.vectors import yaw_of
from crumple.frontends.native.window.bindings import Role
from crumple.frontends.native.window.session import Session
from crumple.present.manners import Chase

_CAMERAS = (("Chase", 1.0, 1.0), ("Close", 0.68, 0.68), ("Far", 1.5, 1.9), ("Overhead", 1.0, 9.0))
"""Each with its factors on distance and height."""
_ON_FOOT = Chase(distance=4.6, height=2.4, aim=1.2)
_LINGER_S = 2.5
"""How long the camera stays on a car that was knocked out."""
_LEAST_PITCH_RAD, _USUAL_PITCH_RAD, _MOST_PITCH_RAD = -0.25, 0.26, 1.2
_FOLLOWS_AFTER_S, _FOLLOW_RAD_PER_M = 1.2, 0.2


@dataclass
class Look:
    """Where the camera faces on foot. Walking is relative to it."""

    bearing: float = 0.0
    pitch: float = _USUAL_PITCH_RAD
    idle_s: float = math.inf

    def turn(self, right_rad: float, down_rad: float) -> None:
        if right_rad or down_rad:
            self.bearing -= right_rad
            self.pitch = min(_MOST_PITCH_RAD, max(_LEAST_PITCH_RAD, self.pitch + down_rad))
            self.idle_s = 0.0


class Director:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.look = Look()
        self.subject: str | None = None
        """The vehicle or person that the camera and the HUD follow."""
        self._camera = 0
        self._candidates: list[str] = []
        self._in_play_at = 0.0

    def next_camera(self) -> str:
        self._camera = (self._camera + 1) % len(_CAMERAS)
        return _CAMERAS[self._camera][0]

    def watch_next(self, step: int) -> None:
        if self.subject in self._candidates:
            self.subject = self._candidates[
                (self._candidates.index(self.subject) + step) % len(self._candidates)
            ]

    @property
    def role(self) -> Role:
        session, person = self._session, self._session.person
        if self.subject and self.subject in (session.status.vehicle, person and person.vehicle):
            vehicle = session.vehicles.get(self.subject)
            return "pilot" if vehicle and vehicle.ship else "drive"
        return "walk" if person and self.subject == person.id else "watch"

    def chase(self) -> Chase:
        session, usual = self._session, Chase()
        actor = session.actors.get(self.subject or "")
        if self.subject in session.people:
            chase = _ON_FOOT
        elif actor and actor.manner:
            chase = actor.manner.chase
        else:
            chase = Chase(
                distance=session.number("camera.distance") or usual.distance,
                height=session.number("camera.height") or usual.height,
            )
        _, further, higher = _CAMERAS[self._camera]
        return replace(chase, distance=chase.distance * further, height=chase.height * higher)

    def update(self, seconds: float) -> None:
        session, look, before = self._session, self.look, self.subject
        self.subject = self._choose()
        if (person := session.people.get(self.subject or "")) is None:
            return
        if person.clip == "sit" and person.vehicle in session.vehicles:
            self.subject = person.vehicle
            look.bearing = yaw_of(list(session.vehicles[person.vehicle].rot))
        elif session.cut or (before != person.id and before not in session.vehicles):
            look.bearing, look.pitch = person.yaw, _USUAL_PITCH_RAD
        look.idle_s += seconds
        if look.idle_s > _FOLLOWS_AFTER_S and not session.status.paused:
            x, _, z = person.vel
            across = math.sin(math.atan2(x, z) - look.bearing)
            look.bearing += _FOLLOW_RAD_PER_M * math.hypot(x, z) * across * seconds

    def _choose(self) -> str | None:
        session = self._session
        person, own, match = session.person, session.status.vehicle, session.state.match
        if person and not (match and person.vehicle):
            return person.id
        # A vehicle that was far away takes a few frames to stream in.
        if own and session.roaming and own not in session.vehicles and self.subject in session.vehicles:
            return self.subject
        in_play = [one for one in session.vehicles if not session.is_out(one)]
        if match and match.phase == "finished" and match.winner in session.vehicles:
            self._candidates = [match.winner]
        else:
            self._candidates = [own] if own in in_play else in_play
        if self.subject in self._candidates:
            self._in_play_at = session.now
        elif not (session.is_out(self.subject) and session.now - self._in_play_at < _LINGER_S):
            return next(iter(self._candidates), None)
        return self.subject
