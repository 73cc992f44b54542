"""Registration of `vehicle.driveable`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from crumple.core.errors import CrumpleError, Refused
from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.core.tables import Rows
from crumple.core.vectors import ZERO
from crumple.kits.vehicle.components import Anatomy
from crumple.kits.vehicle.core import Fleet, Health, VehicleType
from crumple.kits.vehicle.driveable.cabins import BY_ASSET, SALOON
from crumple.kits.vehicle.driveable.contract import Reservation
from crumple.kits.vehicle.driveable.executor import execute
from crumple.kits.vehicle.driveable.fitting import check_fit
from crumple.kits.vehicle.driveable.hosted import Undercarriage, follow
from crumple.kits.vehicle.driveable.law import CarLaw
from crumple.kits.vehicle.driveable.parts import CarParts
from crumple.kits.vehicle.driveable.pilot import pilot_cars
from crumple.kits.vehicle.driveable.senses import MOST_HULKS, crowd_of
from crumple.kits.vehicle.driveable.service import Cars
from crumple.kits.vehicle.driveable.settings import DriveableSettings, Tuning
from crumple.kits.vehicle.recovery import RecoveryLaw
from crumple.kits.vehicle.tasks import Errand, Pilot
from crumple.kits.world.spawn import Placement, Spawner, SpawnKind, Velocity
from crumple.physics import Bodies


class CarOptions(Placement, Tuning):
    velocity: Velocity = ZERO


class DriveableKit(Kit):
    """Cars: throttle, steering, handbrake and boost, with arcade, sim or kart handling."""

    id = "vehicle.driveable"
    provides = ("vehicle.drive", "vehicle.car")
    requires = ("vehicle.core", "input.actions", "spawn.entities", "world.ground", "physics.bodies")
    settings: DriveableSettings

    def wire(self) -> None:
        ctx = self.ctx
        self._bodies, self._spawner = ctx.service(Bodies), ctx.service(Spawner)
        self._fleet, self._health = ctx.service(Fleet), ctx.service(Health)
        self._reservations = ctx.contributions(Reservation)
        self.hosts = ctx.contributions(Undercarriage)
        cars = self._cars = ctx.provide(Cars(self))
        ctx.contribute(
            VehicleType,
            VehicleType(
                "car",
                self._max_health,
                cars.stand,
                cars.moved,
                resume=cars.resume,
                cabin=SALOON,
                cabins_by_asset=BY_ASSET,
            ),
        )
        parts = CarParts(cars.table, self._bodies.table)
        ctx.contribute(Anatomy, Anatomy("car", parts.layout, parts.interpret))
        ctx.contribute(Pilot, Pilot("car", cars.table.index, self._pilot, units=cars.table))
        ctx.contribute(RecoveryLaw, CarLaw(ctx, cars.table))
        kind = SpawnKind(
            "car", CarOptions, self._build, self._admit, self._fleet.announce, family="vehicle", usual=True
        )
        ctx.contribute(SpawnKind, kind)
        ctx.each_tick(Phase.EXECUTE, self.execute)

    def execute(self) -> None:
        cars, vehicles, bodies = self._cars.table.rows, self._fleet.table.rows, self._bodies
        if self.hosts:
            follow(cars, vehicles, bodies.table.rows, self.hosts[0].touching(), self.ctx.dt)
        else:
            execute(cars, vehicles, bodies.table.rows, bodies.scenery, self.ctx.dt)

    def check(self) -> None:
        self._cars.check()
        limit, reserved = self.limit(), self._reserved()
        if reserved > limit:
            asks = " and ".join(f"{one.setting} is {one.count()}" for one in self._reservations)
            raise CrumpleError(
                f"vehicle.driveable.maxVehicles is {limit}, but {asks}. Raise maxVehicles, or leave it out."
            )

    def configured(self, before: DriveableSettings) -> None:
        for car in self._cars.table:
            self._cars.fit(car)
            self._health.refit(car)

    def stop(self) -> None:
        for car in self._cars.table:
            self.ctx.despawn(car)

    def forget(self, entity: str) -> None:
        self._cars.forget(entity)

    def explain(self, entity: str) -> Mapping[str, Any]:
        if entity not in self._cars.table:
            return {}
        grounded = sum(wheel.contact for wheel in self._cars.wheels(entity))
        handling = self._cars.tuning(entity).handling
        return {"execution": {"owner": self.id, "handling": handling, "wheelsOnGround": grounded}}

    def _pilot(self, errands: Rows[Errand], number: int) -> None:
        cars, vehicles, bodies = self._cars.table.rows, self._fleet.table.rows, self._bodies
        hulks = np.zeros(MOST_HULKS, np.int64)
        crowd = crowd_of(self._fleet, bodies)
        pilot_cars(
            errands, number, cars, vehicles, crowd, bodies.table.rows, bodies.scenery, hulks, self.ctx.dt
        )

    def _max_health(self) -> float | None:
        return self.settings.damage.health if self.settings.damage.enabled else None

    def _reserved(self) -> int:
        return sum(reservation.count() for reservation in self._reservations)

    def limit(self) -> int:
        if "max_vehicles" in self.settings.model_fields_set:
            return self.settings.max_vehicles
        extras = sum(reservation.count() for reservation in self._reservations if reservation.extras)
        return max(self.settings.max_vehicles + extras, self._reserved())

    def _admit(self, archetype: str, options: CarOptions, adopted: bool) -> str:
        if len(self._cars.table) >= self.limit():
            raise Refused(
                f"There are already {len(self._cars.table)} cars, and vehicle.driveable.maxVehicles is "
                f"{self.limit()}. Raise it, or despawn a car.",
                "limit",
            )
        check_fit(self._cars.tuning_with(options.tuning_given()))
        return self._fleet.admit(archetype, options, adopted)

    def _build(self, entity: str, options: CarOptions) -> None:
        position, up = self._cars.stand(self._spawner.position(options.at), options.yaw)
        self._bodies.add(
            entity, options.size, position, options.yaw, up=up, velocity=options.velocity, mass=options.mass
        )
        self._fleet.enrol(entity)
        self._cars.add(entity, options.tuning_given())
        self._health.refit(entity)
