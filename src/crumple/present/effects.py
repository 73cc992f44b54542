"""Converts events to effects. A crash emits an event for each car, and more contacts may follow, but it
should be seen and heard once."""

from collections import deque

from crumple.core.events import Remover
from crumple.core.vectors import UP, Vec, vec
from crumple.kits.play.combat import ShieldAbsorbed
from crumple.kits.play.knockout import Respawned
from crumple.kits.play.ranged import WeaponHit
from crumple.kits.vehicle.boostpads import PadTaken
from crumple.kits.vehicle.core import Collided, Damaged, Fleet, Repaired
from crumple.kits.vehicle.damage import Exploded
from crumple.kits.vehicle.spaceship import ShipDestroyed
from crumple.physics import Bodies
from crumple.present.frame import Effect, EffectKind
from crumple.present.rounding import short, short_vec
from crumple.world import World

_FULL_STRENGTH_MPS = 28.0
_FULL_STRENGTH_DAMAGE = 40.0
_SAME_INCIDENT_S = 0.25
_MUCH_STRONGER = 2.0
_MOST_WAITING = 256
"""Bounds memory when nobody reads frames."""
_SMALL_PICKUP = 0.4
_RANK = {"impact": 0, "shield": 0, "repair": 1, "respawn": 2, "explosion": 3}
"""Of two effects on one vehicle at one time, the higher is shown."""


class EffectPicker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._waiting: deque[Effect] = deque(maxlen=_MOST_WAITING)
        self._shown: list[Effect] = []

    def listen(self) -> list[Remover]:
        on = self._world.on
        return [
            on(Collided, self._crash),
            on(Damaged, self._shot),
            on(Exploded, self._blast),
            on(ShieldAbsorbed, self._deflection),
            on(WeaponHit, self._stray),
            on(ShipDestroyed, self._ship_lost),
            on(
                PadTaken,
                lambda pad: self._add("pickup", pad.vehicle, strength=1.0 if pad.big else _SMALL_PICKUP),
            ),
            on(Repaired, lambda repair: self._add("repair", repair.entity)),
            on(Respawned, lambda back: self._add("respawn", back.entity)),
        ]

    def take(self) -> list[Effect]:
        """The effects since the last call, one for each incident."""
        self._drop_undone()
        recent = _SAME_INCIDENT_S * self._world.hz
        picked: list[Effect] = []
        for effect in sorted(self._waiting, key=lambda one: (-_RANK.get(one.kind, 0), -one.strength)):
            if not any(_covers(other, effect, recent) for other in (*picked, *self._shown)):
                picked.append(effect)
        self._waiting.clear()
        self._shown = [effect for effect in self._shown + picked if self._world.tick - effect.tick <= recent]
        return sorted(picked, key=lambda effect: effect.tick)

    def _drop_undone(self) -> None:
        """After a rewind, discards the effects of later ticks."""
        while self._waiting and self._waiting[-1].tick > self._world.tick:
            self._waiting.pop()
        self._shown = [effect for effect in self._shown if effect.tick <= self._world.tick]

    def _blast(self, blast: Exploded) -> None:
        self._add("explosion", blast.entity, blast.point, radius=blast.radius)

    def _crash(self, crash: Collided) -> None:
        strength = crash.speed / _FULL_STRENGTH_MPS
        self._add("impact", crash.entity, crash.point, crash.normal, strength, crash.other, crash.material)

    def _shot(self, hit: Damaged) -> None:
        if hit.kind not in ("crash", "blast") and hit.point is not None:
            strength = hit.amount / _FULL_STRENGTH_DAMAGE
            self._add("impact", hit.entity, hit.point, None, strength, hit.source, "metal")

    def _ship_lost(self, loss: ShipDestroyed) -> None:
        bodies = self._world.service(Bodies)
        if loss.entity in bodies.table:
            middle = vec(bodies.table[loss.entity].box_centre)
            self._add("explosion", loss.entity, middle, radius=short(max(bodies.size(loss.entity)), 1))

    def _deflection(self, hit: ShieldAbsorbed) -> None:
        self._add("shield", hit.target, hit.point, None, hit.amount / _FULL_STRENGTH_DAMAGE, hit.source)

    def _stray(self, hit: WeaponHit) -> None:
        """A vehicle reports its own hits."""
        world = self._world
        on_vehicle = world.has_service(Fleet) and hit.target in world.service(Fleet).table
        if hit.blast_radius:
            self._add("explosion", hit.target or "", hit.point, radius=hit.blast_radius)
        elif not on_vehicle:
            strength = hit.damage / _FULL_STRENGTH_DAMAGE
            self._add("impact", hit.target or "", hit.point, hit.normal, strength)

    def _add(
        self,
        kind: EffectKind,
        entity: str,
        at: Vec | None = None,
        normal: Vec | None = None,
        strength: float = 1.0,
        other: str | None = None,
        material: str = "",
        radius: float = 0.0,
    ) -> None:
        bodies = self._world.service(Bodies)
        if at is None and entity not in bodies.table:
            return
        effect = Effect(
            kind=kind,
            tick=self._world.tick,
            entity=entity,
            other=other,
            at=short_vec(at or bodies.position(entity), 2),
            normal=short_vec(normal or UP, 1),
            strength=short(min(1.0, strength), 2),
            radius=radius,
            material=material,
        )
        self._drop_undone()
        self._waiting.append(effect)


def _covers(shown: Effect, effect: Effect, recent_ticks: float) -> bool:
    """Whether an effect that is being shown makes another redundant."""
    if effect.kind in ("pickup", "explosion", "shield") or shown.kind == "pickup":
        return False
    if shown.kind != effect.kind:
        outranks = _RANK[shown.kind] > _RANK[effect.kind]
        return outranks and shown.tick == effect.tick and shown.entity in (effect.entity, effect.other)
    same_pair = {shown.entity, shown.other} == {effect.entity, effect.other}
    same_time = abs(effect.tick - shown.tick) <= recent_ticks
    return same_pair and same_time and effect.strength <= _MUCH_STRONGER * shown.strength
