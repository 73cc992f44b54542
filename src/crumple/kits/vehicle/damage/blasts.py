"""A wreck's explosion."""

from crumple.core.context import Context
from crumple.core.tables import number_of
from crumple.core.vectors import UP, along, length, scale, sub, unit, vec
from crumple.kits.play.combat import Combat, DamageInfo
from crumple.kits.vehicle.core import Fleet, Health, Hit
from crumple.kits.vehicle.damage.contract import DamageSettings, Exploded, ExplodeHook
from crumple.physics import Bodies, Body, nearest_point

_MAX_THROW_MPS = 14.0
_LIFT = 0.5
"""How much of the push is bent upward."""
_HOP_SHARE = 0.6
"""The share of the push that lifts the wreck itself."""


def _is_dynamic(body: Body) -> bool:
    return not body.fixed and not body.frozen


class Blasts:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._bodies = ctx.service(Bodies)
        self._vehicles = ctx.service(Fleet).table
        self._health = ctx.service(Health)

    def explode(self, fatal: Hit, settings: DamageSettings) -> None:
        wreck, table = fatal.vehicle, self._bodies.table
        if settings.explosion_radius <= 0.0:
            return
        blast = self._ctx.ask(
            ExplodeHook(vehicle=wreck, radius=settings.explosion_radius, damage=settings.explosion_damage)
        )
        if blast.cancelled or blast.radius <= 0.0:
            return
        centre, instigator = vec(table[wreck].box_centre), fatal.instigator or wreck
        self._ctx.emit(Exploded(entity=wreck, radius=blast.radius, point=centre, instigator=instigator))
        combat = self._ctx.find(Combat)
        near = [
            entity
            for entity in self._bodies.overlap(centre, blast.radius)
            if _is_dynamic(table[entity]) or (combat is not None and entity in combat)
        ]
        near += self._bodies.streamed_out_within(centre, blast.radius)
        distances = {entity: length(sub(vec(table[entity].box_centre), centre)) for entity in near}
        for entity in sorted(near, key=lambda entity: (round(distances[entity], 6), number_of(entity))):
            share, body = 1.0 - distances[entity] / blast.radius, table[entity]
            if share <= 0.0:
                break
            away = unit(along(unit(sub(vec(body.box_centre), centre)), UP, _LIFT))
            push = settings.explosion_push * (_HOP_SHARE if entity == wreck else share)
            if _is_dynamic(body):
                max_impulse = _MAX_THROW_MPS * share * body.mass
                self._bodies.apply_impulse(entity, scale(away, min(push, max_impulse)))
            if entity != wreck and combat is not None and combat.takes_hits(entity):
                combat.enter(DamageInfo(entity, blast.damage * share, "blast", wreck, instigator, centre))
            elif entity != wreck and entity in self._vehicles:
                point = nearest_point(body, centre)
                self._health.enter(
                    Hit(entity, blast.damage * share, "blast", "explosion", wreck, instigator, point)
                )
