"""Damage and knockback from a ray's or a projectile's hit."""

import math

from crumple.core.context import Context
from crumple.core.symbols import word_of
from crumple.core.vectors import Vec, scale, sub, unit, vec
from crumple.kits.play.combat import Combat, DamageInfo
from crumple.kits.play.ranged.contract import ImpactHook, Warhead, WeaponHit
from crumple.kits.vehicle.core import Fleet, Health, Hit, Seats, side_at
from crumple.physics import Bodies, nearest_point

_MAX_KNOCKBACK_MPS = 30.0


class ShotImpacts:
    def __init__(self, ctx: Context) -> None:
        self._ctx, self._bodies, self._combat = ctx, ctx.service(Bodies), ctx.service(Combat)
        self._vehicles, self._health = ctx.service(Fleet).table, ctx.service(Health)
        self._seats = ctx.service(Seats)

    def land(self, head: Warhead, target: str | None, point: Vec, normal: Vec, heading: Vec) -> bool:
        """Returns False if the shot passes through."""
        ctx, damage = self._ctx, head.damage
        if target is not None and self._passes(head, target):
            return False
        if ctx.tapped(ImpactHook):
            answer = ctx.ask(
                ImpactHook(shot=head.shot, source=head.source, target=target, kind=head.kind, damage=damage)
            )
            if answer.cancelled:
                return False
            damage = answer.damage
        if ctx.heard(WeaponHit):
            ctx.emit(
                WeaponHit(
                    shot=head.shot,
                    source=head.source,
                    target=target,
                    kind=head.kind,
                    point=point,
                    normal=normal,
                    damage=damage,
                    blast_radius=head.blast_radius,
                )
            )
        if target is not None:
            self._knock_back(target, heading, head.impulse, point)
            self._hurt(head, target, damage, point, blast=False)
        if head.blast_radius > 0.0:
            self._apply_blast(head, target, damage, point)
        return True

    def _passes(self, head: Warhead, target: str) -> bool:
        if target == head.source or self._combat.spares(head.team, target):
            return True
        return target in self._vehicles and head.source in self._seats.occupants(target)

    def _apply_blast(self, head: Warhead, struck: str | None, damage: float, centre: Vec) -> None:
        for entity in self._bodies.overlap(centre, head.blast_radius):
            if entity != struck and (entity == head.source or not self._combat.spares(head.team, entity)):
                body = self._bodies.table[entity]
                point = nearest_point(body, centre)
                share = max(0.0, 1.0 - math.dist(point, centre) / head.blast_radius)
                self._knock_back(entity, unit(sub(vec(body.box_centre), centre)), head.impulse * share, None)
                self._hurt(head, entity, damage * share, point, blast=True)

    def _hurt(self, head: Warhead, target: str, amount: float, point: Vec, *, blast: bool) -> None:
        kind = "blast" if blast else head.kind
        if self._combat.takes_hits(target):
            self._combat.enter(
                DamageInfo(target, amount, kind, head.source, head.instigator, point, head.shot)
            )
        elif target in self._vehicles:
            zone = "explosion" if blast else word_of(side_at(self._bodies.table[target], point))
            self._health.enter(
                Hit(target, amount, kind, zone, head.source, head.instigator, point, origin=head.shot)
            )

    def _knock_back(self, entity: str, way: Vec, impulse: float, point: Vec | None) -> None:
        body = self._bodies.table[entity]
        if impulse > 0.0 and not (body.fixed or body.frozen):
            self._bodies.apply_impulse(
                entity, scale(way, min(impulse, _MAX_KNOCKBACK_MPS * body.mass)), point
            )
