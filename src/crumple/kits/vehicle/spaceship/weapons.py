"""Fires a ship's guns and torpedoes."""

import math
from collections.abc import Callable

from crumple.core.context import Context
from crumple.core.tables import Table
from crumple.core.vectors import Vec, add, dot, sub, to_world, vec
from crumple.kits.play.projectiles import Projectiles
from crumple.kits.play.ranged import Ranged, Shot
from crumple.kits.vehicle.core import ControlSource, Fleet
from crumple.kits.vehicle.spaceship.contract import Fired, FireHook, SpaceshipSettings, Weapon
from crumple.kits.vehicle.spaceship.documents import ShipDocument
from crumple.kits.vehicle.spaceship.rows import TUBE, ShipRow
from crumple.kits.vehicle.spaceship.sensors import lead
from crumple.physics import Bodies, Body, axes


class ShipWeapons:
    def __init__(
        self, ctx: Context, ships: Table[ShipRow], settings: Callable[[], SpaceshipSettings]
    ) -> None:
        self._ctx, self._ships, self._settings = ctx, ships, settings
        self._vehicles, self._bodies = ctx.service(Fleet).table, ctx.service(Bodies).table
        self._ranged = ctx.service(Ranged)

    def is_instant(self) -> bool:
        """Without `combat.projectiles`, a shot lands as it is fired."""
        return self._ctx.find(Projectiles) is None

    def shoot(self, entity: str, document: ShipDocument, mount: int) -> bool:
        """Returns whether the shot was launched."""
        ctx, ship = self._ctx, self._ships[entity]
        vehicle, tube = self._vehicles.at(ship.vehicle), document.torpedoes if mount == TUBE else None
        gun, pilot = tube or document.guns[mount], f"e{vehicle.driver}" if vehicle.driver else None
        weapon: Weapon = "torpedo" if tube else "beam"
        damage, speed = gun.damage * (1.0 if tube else ship.coefficients.beam), gun.speed
        if ctx.tapped(FireHook):
            gun_number = 0 if tube else mount
            answer = ctx.ask(
                FireHook(ship=entity, pilot=pilot, weapon=weapon, gun=gun_number, damage=damage, speed=speed)
            )
            if answer.cancelled:
                return False
            damage, speed = answer.damage, answer.speed
        body = self._bodies.at(vehicle.body)
        muzzle = add(vec(body.box_centre), to_world(axes(body), gun.offset))
        shot = Shot(
            source=entity,
            origin=muzzle,
            direction=self._direction(ship, body, muzzle, speed),
            damage=damage,
            speed=speed,
            range=gun.range,
            kind=weapon,
            instigator=pilot,
            gravity=0.0,
            inherit=1.0,
            spread=self._settings().enemy_spread if vehicle.control.source == ControlSource.AI else 0.0,
            target=f"e{ship.lock.entity}" if tube and ship.lock.seen else None,
            turn_rate=tube.turn_rate if tube else 0.0,
            blast_radius=tube.blast_radius if tube else 0.0,
        )
        if (ctx.find(Projectiles) or self._ranged).launch(shot) is None:
            return False
        if tube:
            ship.torpedoes -= 1
            ship.torpedoes_fired += 1
        else:
            ship.beams_fired += 1
        if ctx.heard(Fired):
            ctx.emit(Fired(entity=entity, weapon=weapon, damage=damage))
        return True

    def _direction(self, ship: ShipRow, body: Body, muzzle: Vec, speed: float) -> Vec:
        """Straight ahead, unless the gun can swivel far enough to meet the target."""
        forward = vec(body.forward)
        if not ship.lock.seen or dot(vec(ship.lock.lead), forward) < math.cos(self._settings().aim_assist):
            return forward
        target = self._bodies.at(ship.lock.body)
        apart, drift = sub(vec(target.box_centre), muzzle), sub(vec(target.velocity), vec(body.velocity))
        return lead(apart, drift, math.inf if self.is_instant() else speed)
