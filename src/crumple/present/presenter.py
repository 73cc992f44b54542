"""`Presenter`: turns a running world into a scene and a stream of frames."""

from dataclasses import replace
from typing import Self

from crumple.kits.world.streaming import Streaming
from crumple.physics import Bodies
from crumple.present import status
from crumple.present.actors import Actor, ActorReader
from crumple.present.conditions import ConditionReader
from crumple.present.delta import frame_delta, records_equal
from crumple.present.effects import EffectCollector
from crumple.present.frame import Frame, MatchStatus
from crumple.present.motion import MotionReader
from crumple.present.people import PeopleReader, read_doors
from crumple.present.scene import Scene, describe_scene
from crumple.present.ships import add_ship_states
from crumple.present.shots import ShotReader
from crumple.world import World

_STATUS_INTERVAL_S = 0.2
"""How often variables, pads and lives are read. Read every frame, they would cost more than the tick."""
_STANDINGS_INTERVAL_S = 2.0
"""How often the standings are sent to update their running totals."""


class Presenter:
    """Call `frame()` as often as there is something to draw. Use it in a `with` block, or `close()` it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._effects, self._conditions = EffectCollector(world), ConditionReader(world)
        self._scene, self._scene_revision = describe_scene(world), self._revision()
        self._ground = world.service(Bodies).ground
        self._actors, self._streamed = ActorReader(world), dict[str, Actor]()
        self._sighted, self._in_sight = set[str](), list[str]()
        self._people, self._shots = PeopleReader(world), ShotReader(world)
        self._motion = MotionReader(world, self._scene, self._scene.actors)
        self._removers = self._effects.listen() + self._conditions.listen() + self._people.listen()
        self._last = Frame(tick=world.tick, key=True, vehicles=[])
        """The full state as of the last frame."""
        self._started, self._revised = False, True
        self._status_tick = self._standings_tick = world.tick
        self._teleport_counts: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        while self._removers:
            self._removers.pop()()

    def scene(self) -> Scene:
        """The same object for as long as nothing in it has changed, so `is` tells when to rebuild."""
        if self._scene_revision != self._revision():
            world, ground = self._world, self._world.service(Bodies).ground
            scene = describe_scene(world, self._scene.terrain if ground is self._ground else None)
            self._scene_revision, self._ground = self._revision(), ground
            if not records_equal(scene, self._scene):
                self._scene = scene
            self._actors, self._revised = ActorReader(world), True
            self._update_streamed(reread=True)
            self._conditions.clear()
        return self._scene

    def frame(self) -> Frame:
        """What has changed since the last call.

        The first is a key frame. So is one after a rewind, or after something has left the world.
        """
        before, effects = self._last, self._effects.take()
        rewound = self._world.tick < before.tick
        self._last = self._read(urgent=any(effect.kind == "pickup" for effect in effects))
        delta = frame_delta(before, self._last) if self._started and not rewound else replace(self._last)
        known, self._teleport_counts, self._started = (
            self._teleport_counts,
            self._motion.teleport_counts(),
            True,
        )
        delta.effects, delta.refusals = effects, self._people.take_refusals()
        delta.beams = self._shots.take_beams()
        delta.jumped = [
            one for one, count in self._teleport_counts.items() if rewound or known.get(one, count) != count
        ]
        return delta

    def key_frame(self) -> Frame:
        """The full state as of the last `frame()`, for a viewer who joins or has fallen behind."""
        if not self._started:
            self._last = self._read(urgent=True)
        return self._last

    def _revision(self) -> tuple[int, int]:
        return self._world.revision, self._world.service(Bodies).scenery_revision

    def _update_streamed(self, *, reread: bool) -> None:
        """Updates the set of streamed-in vehicles. An actor that has not changed stays the same object."""
        world, known = self._world, self._streamed
        near = world.service(Streaming).near() if world.has_service(Streaming) else []
        if world.has_service(Streaming):
            # One that has just become distant is kept until the next sightings say whether it shows.
            vehicles = world.service(Bodies).table
            big = [one for one, actor in known.items() if actor.manner and one not in self._sighted]
            near = [one for one in dict.fromkeys([*near, *self._in_sight, *big]) if one in vehicles]
        if not reread and near == list(known):
            return
        self._streamed = {}
        for vehicle in near:
            old = known.get(vehicle)
            now = self._actors.read(vehicle) if reread or old is None else old
            self._streamed[vehicle] = old if old is not None and records_equal(now, old) else now
        self._motion = MotionReader(world, self._scene, [*self._scene.actors, *self._streamed.values()])

    def _read(self, urgent: bool) -> Frame:
        self.scene()
        self._update_streamed(reread=False)
        world, before, people = self._world, self._last, self._people.read()
        now = replace(
            before,
            tick=world.tick,
            vehicles=add_ship_states(world, self._motion.vehicle_frames(people)),
            shots=self._shots.in_flight(),
            people=people,
            doors=read_doors(world),
            actors=list(self._streamed.values()),
            props=self._motion.poses(before.props),
            conditions=self._conditions.read(self._motion.vehicles, before.conditions),
            ring=status.read_ring(world),
        )
        # The intervals never elapse in a world that is paused or was rewound.
        in_full = self._revised or world.tick <= before.tick
        new_phase = before.match is not None and before.match.phase != status.read_phase(world)
        if in_full or urgent or new_phase or self._is_due(self._status_tick, _STATUS_INTERVAL_S):
            self._status_tick, self._revised = world.tick, False
            now.hud, now.spent_pads = status.read_hud(world), status.read_spent_pads(world)
            now.closed_crossings, now.sightings = (
                status.read_closed_crossings(world),
                status.read_sightings(world),
            )
            self._sighted = {one.id for one in now.sightings or ()}
            self._in_sight = status.in_sight(world, now.sightings)
            now.match = self._match(in_full or self._is_due(self._standings_tick, _STANDINGS_INTERVAL_S))
        return now

    def _match(self, in_detail: bool) -> MatchStatus | None:
        before, now = self._last.match, status.read_match(self._world)
        if (
            before is not None
            and now is not None
            and not status.match_differs(before, now, in_detail=in_detail)
        ):
            return before
        self._standings_tick = self._world.tick
        return now

    def _is_due(self, since_tick: int, seconds: float) -> bool:
        return not 0 <= self._world.tick - since_tick < seconds * self._world.hz
