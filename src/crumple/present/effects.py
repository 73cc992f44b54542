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
from crumple.present.rounding import quantize, quantize_vec
from crumple.world import World

_FULL_STRENGTH_MPS = 28.0
_FULL_STRENGTH_DAMAGE = 40.0
_SAME_INCIDENT_S = 0.25
_REPEAT_STRENGTH_RATIO = 2.0
_MAX_PENDING = 256
"""Bounds memory when nobody reads frames."""
_SMALL_PICKUP = 0.4
_PRIORITY = {"impact": 0, "shield": 0, "repair": 1, "respawn": 2, "explosion": 3}
"""Of two effects on one vehicle at one time, the higher is shown."""


class EffectCollector:
    def __init__(self, world: World) -> None:
        self._world = world
        self._pending: deque[Effect] = deque(maxlen=_MAX_PENDING)
        self._shown: list[Effect] = []

    def listen(self) -> list[Remover]:
        on = self._world.on
        return [
            on(Collided, self._on_collided),
            on(Damaged, self._on_damaged),
            on(Exploded, self._on_exploded),
            on(ShieldAbsorbed, self._on_shield_absorbed),
            on(WeaponHit, self._on_weapon_hit),
            on(ShipDestroyed, self._on_ship_destroyed),
            on(
                PadTaken,
                lambda pad: self._add("pickup", pad.vehicle, strength=1.0 if pad.big else _SMALL_PICKUP),
            ),
            on(Repaired, lambda repair: self._add("repair", repair.entity)),
            on(Respawned, lambda back: self._add("respawn", back.entity)),
        ]

    def take(self) -> list[Effect]:
        """The effects since the last call, one for each incident."""
        self._drop_rewound()
        recent = _SAME_INCIDENT_S * self._world.hz
        picked: list[Effect] = []
        for effect in sorted(self._pending, key=lambda one: (-_PRIORITY.get(one.kind, 0), -one.strength)):
            if not any(_supersedes(other, effect, recent) for other in (*picked, *self._shown)):
                picked.append(effect)
        self._pending.clear()
        self._shown = [effect for effect in self._shown + picked if self._world.tick - effect.tick <= recent]
        return sorted(picked, key=lambda effect: effect.tick)

    def _drop_rewound(self) -> None:
        """After a rewind, discards the effects of later ticks."""
        while self._pending and self._pending[-1].tick > self._world.tick:
            self._pending.pop()
        self._shown = [effect for effect in self._shown if effect.tick <= self._world.tick]

    def _on_exploded(self, blast: Exploded) -> None:
        self._add("explosion", blast.entity, blast.point, radius=blast.radius)

    def _on_collided(self, crash: Collided) -> None:
        strength = crash.speed / _FULL_STRENGTH_MPS
        self._add("impact", crash.entity, crash.point, crash.normal, strength, crash.other, crash.material)

    def _on_damaged(self, hit: Damaged) -> None:
        if hit.kind not in ("crash", "blast") and hit.point is not None:
            strength = hit.amount / _FULL_STRENGTH_DAMAGE
            self._add("impact", hit.entity, hit.point, None, strength, hit.source, "metal")

    def _on_ship_destroyed(self, loss: ShipDestroyed) -> None:
        bodies = self._world.service(Bodies)
        if loss.entity in bodies.table:
            middle = vec(bodies.table[loss.entity].box_centre)
            self._add("explosion", loss.entity, middle, radius=quantize(max(bodies.size(loss.entity)), 1))

    def _on_shield_absorbed(self, hit: ShieldAbsorbed) -> None:
        self._add("shield", hit.target, hit.point, None, hit.amount / _FULL_STRENGTH_DAMAGE, hit.source)

    def _on_weapon_hit(self, hit: WeaponHit) -> None:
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
            at=quantize_vec(at or bodies.position(entity), 2),
            normal=quantize_vec(normal or UP, 1),
            strength=quantize(min(1.0, strength), 2),
            radius=radius,
            material=material,
        )
        self._drop_rewound()
        self._pending.append(effect)


def _supersedes(shown: Effect, effect: Effect, recent_ticks: float) -> bool:
    """Whether an effect that is being shown makes another redundant."""
    if effect.kind in ("pickup", "explosion", "shield") or shown.kind == "pickup":
        return False
    if shown.kind != effect.kind:
        outranks = _PRIORITY[shown.kind] > _PRIORITY[effect.kind]
        return outranks and shown.tick == effect.tick and shown.entity in (effect.entity, effect.other)
    same_pair = {shown.entity, shown.other} == {effect.entity, effect.other}
    same_time = abs(effect.tick - shown.tick) <= recent_ticks
    return same_pair and same_time and effect.strength <= _REPEAT_STRENGTH_RATIO * shown.strength
