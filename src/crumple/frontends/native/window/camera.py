"""The chase camera. Each view is a heading, distance and height from a subject, so views blend smoothly."""

import math
from dataclasses import astuple, dataclass
from typing import Any

from panda3d.core import Vec3

from crumple.frontends.native.poses import AHEAD, LEFT, UP, attitude, part_way
from crumple.frontends.native.stage import Stage
from crumple.frontends.native.window.director import Director
from crumple.frontends.native.window.session import Session
from crumple.physics import Bodies
from crumple.present import VehicleFrame
from crumple.present.frame import BOOSTING, WARPING
from crumple.present.manners import Chase
from crumple.world import World

_FOV_DEG, _FOV_FROM_SPEED, _FOV_FROM_BOOST, _FOV_FROM_WARP = 52, 11, 8, 26
_FAST_MPS = 28
_TURN_PER_S, _ON_FOOT_PER_S, _RISE_PER_S, _RELEASE_PER_S, _SHAKE_PER_S = 5.5, 14.0, 7.0, 3.0, 4.5
_LEAN = 0.45
"""How far it turns from a car's nose toward where the car is sliding."""
_ORBIT_RAD = 0.05
"""How far an orbit's target heading leads the current one, which keeps easing toward it."""
_LONGEST_HANDOVER_M = 150
_MARGIN_M, _ABOVE_GROUND_M, _CRAMPED_RISE_M = 0.45, 0.6, 1.2
_SEEN_PAST = {"tree", "lamp"}
"""Obstacles so thin that pulling in for each would make the camera jitter."""
_SIGHTS_M = 70
_SHAKE_M, _FELT_WITHIN_M = 0.18, 32


@dataclass
class _Shot:
    bearing: float = 0.0
    distance: float = 30.0
    height: float = 12.0
    lead: float = 0.0
    """How far beyond the subject it aims."""
    fov: float = _FOV_DEG
    climb: float = 0.0
    bank: float = 0.0


def _share(per_s: float, seconds: float) -> float:
    """The fraction of the remaining distance to cover. An infinite time gives 1."""
    return 1 - math.exp(-per_s * seconds)


def clear_share(world: World, start: Any, end: Any) -> float:
    """The fraction of the segment before the first wall or ground hit."""
    length = float((end - start).length())
    if length < _MARGIN_M:
        return 1.0
    hit = world.service(Bodies).raycast(tuple(start), tuple(end - start), length + _MARGIN_M, fixed_only=True)
    if hit is None or (hit.entity and _SEEN_PAST.intersection(world.tags(hit.entity))):
        return 1.0
    return min(1.0, max(hit.distance - _MARGIN_M, hit.distance / 2) / length)


class Camera:
    def __init__(self, node: Any, stage: Stage, session: Session, director: Director) -> None:
        self._node, self._stage, self._session, self._director = node, stage, session, director
        self._shot, self._following = _Shot(), ""
        self._subject, self._handover = Vec3(), Vec3()
        """The look-at point, and the offset that remains from the previous subject."""
        self._attitude = attitude((0, 0, 0, 1))
        self._clear, self._shake = 1.0, 0.0

    @property
    def bearing(self) -> float:
        return self._shot.bearing

    def update(self, world: World, look_back: bool, seconds: float) -> None:
        session, subject, chase = self._session, self._director.subject or "", self._director.chase()
        pose, vehicle = self._stage.pose(subject), session.vehicles.get(subject)
        x, z = session.scene.venue.center if session.scene.venue else session.scene.terrain.center
        goal = Vec3(*pose[0]) + UP * chase.aim if pose else Vec3(x, self._stage.ground(x, z), z)
        jumped = session.news is not None and subject in session.news.jumped
        cut = session.cut or jumped or (goal - self._subject).length() > _LONGEST_HANDOVER_M
        easing = math.inf if cut else seconds
        if subject != self._following:
            self._following, self._handover = subject, self._subject - goal
        self._handover *= 1 - _share(_TURN_PER_S, easing)
        goal += self._handover
        goal.y += (self._subject.y - goal.y) * (1 - _share(_RISE_PER_S, easing))
        self._subject = goal
        if pose and vehicle:
            self._ease(self._shot_of(vehicle, attitude(pose[1]), chase), _share(_TURN_PER_S, easing))
        elif pose:
            look = self._director.look
            back, up = math.cos(look.pitch), math.sin(look.pitch)
            wanted = _Shot(look.bearing, chase.distance * back, chase.distance * up, lead=1, fov=56)
            self._ease(wanted, _share(_ON_FOOT_PER_S, easing))
        else:
            self._ease(_Shot(self.bearing + _ORBIT_RAD), _share(_TURN_PER_S, easing))
        if pose and vehicle and vehicle.ship:
            eye, target, up_vector = self._behind_ship(pose, chase, look_back, easing)
        else:
            eye, target, up_vector = self._behind(world, look_back, easing)
        self._node.node().get_lens().set_min_fov(self._shot.fov + 14 * (1 - self._clear))
        self._stage.aim(self._node, tuple(eye), tuple(target + self._jolt(seconds)), tuple(up_vector))

    def _shot_of(self, vehicle: VehicleFrame, turn: Any, chase: Chase) -> _Shot:
        size, (x, y, z) = chase.aim / Chase().aim, vehicle.vel
        if self._session.phase == "finished" or self._session.is_out(vehicle.id):
            return _Shot(self.bearing + _ORBIT_RAD, 9 * size, 2.2 * size, fov=46)
        speed, nose = math.hypot(x, z), turn.xform(AHEAD)
        # A tumbling car's nose says nothing about where it is going.
        facing = math.atan2(nose.x, nose.z) + chase.aside if turn.xform(UP).y > 0.5 else self.bearing
        slide = min(1, max(0, speed - 2) / 8) * math.sin(math.atan2(x, z) + chase.aside - facing)
        rush = (
            _FOV_FROM_WARP if vehicle.flags & WARPING else _FOV_FROM_BOOST if vehicle.flags & BOOSTING else 0
        )
        return _Shot(
            bearing=facing + _LEAN * slide,
            distance=chase.distance,
            height=chase.height - chase.aim,
            lead=5 * size,
            fov=_FOV_DEG + _FOV_FROM_SPEED * min(1, speed / _FAST_MPS) + rush,
            climb=chase.tilt * math.atan2(y, max(_FAST_MPS / 2, speed)),
            bank=chase.tilt * turn.xform(LEFT).y,
        )

    def _ease(self, wanted: _Shot, share: float) -> None:
        wanted.bearing = self.bearing + math.remainder(wanted.bearing - self.bearing, math.tau)
        pairs = zip(astuple(self._shot), astuple(wanted), strict=True)
        self._shot = _Shot(*(now + (then - now) * share for now, then in pairs))

    def _behind(self, world: World, look_back: bool, seconds: float) -> tuple[Any, Any, Any]:
        shot, subject = self._shot, self._subject
        bearing = shot.bearing + math.pi * look_back
        nose = Vec3(
            math.sin(bearing), 0 if look_back else math.tan(shot.climb), math.cos(bearing)
        ).normalized()
        eye = subject - nose * shot.distance + UP * shot.height
        # It pulls in at once and backs out slowly. When blocked behind, it rises to keep the car in view.
        clear = min(clear_share(world, subject, eye), self._inside_arena(subject, eye))
        self._clear = min(clear, self._clear + (clear - self._clear) * _share(_RELEASE_PER_S, seconds))
        eye = (
            subject
            - nose * shot.distance * self._clear
            + UP * (shot.height + _CRAMPED_RISE_M * (1 - self._clear))
        )
        if self._clear < 0.99:
            eye = subject + (eye - subject) * clear_share(world, subject, eye)
        eye.y = max(eye.y, self._stage.ground(eye.x, eye.z) + _ABOVE_GROUND_M)
        target = subject + nose * max(0.1, shot.lead * max(self._clear, 0.5))
        return eye, target, UP + nose.cross(UP) * (0 if look_back else shot.bank)

    def _behind_ship(self, pose: Any, chase: Chase, look_back: bool, seconds: float) -> tuple[Any, Any, Any]:
        """With no horizon to keep level, it follows the ship's full orientation, unless it is wrecked."""
        now, wanted = self._attitude, attitude(pose[1])
        if self._session.stage_of(self._following) != "wrecked":
            self._attitude = part_way(now, wanted, _share(_RISE_PER_S, seconds))
        at, turn, way = Vec3(*pose[0]), self._attitude, -1 if look_back else 1
        self._clear = 1.0
        eye = at + turn.xform(Vec3(0, chase.height, -way * chase.distance))
        return eye, at + turn.xform(Vec3(0, chase.aim, way * _SIGHTS_M)), turn.xform(UP)

    def _inside_arena(self, start: Any, end: Any) -> float:
        """An arena's wall counts as infinitely tall, because stands rise behind it."""
        venue = self._session.scene.venue
        if venue is None or venue.edge != "wall":
            return 1.0
        for step in range(1, 65):
            point = start + (end - start) * (step / 64)
            x, z = abs(point.x - venue.center[0]), abs(point.z - venue.center[1])
            if (math.hypot(x, z) if venue.shape == "circle" else max(x, z)) > venue.radius - _MARGIN_M:
                return step / 64
        return 1.0

    def _jolt(self, seconds: float) -> Any:
        session = self._session
        self._shake *= 1 - _share(_SHAKE_PER_S, seconds)
        for effect in session.news.effects if session.news else ():
            if effect.kind == "explosion":
                self._shake = max(self._shake, 1 - math.dist(effect.at, self._subject) / _FELT_WITHIN_M)
            elif effect.kind == "impact" and self._following in (effect.entity, effect.other):
                self._shake = max(self._shake, effect.strength)
        return Vec3(*(math.sin(rate * session.now) for rate in (47, 61, 53))) * (_SHAKE_M * self._shake)
