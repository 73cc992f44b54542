"""The service `physics.bodies`: adding, moving and querying rigid bodies."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.derived import Derived
from crumple.core.dispatch import command
from crumple.core.errors import CrumpleError
from crumple.core.kit import Service
from crumple.core.record import Record
from crumple.core.refs import View
from crumple.core.schedule import Phase
from crumple.core.symbols import symbol
from crumple.core.tables import Floats, Ints, Rows
from crumple.core.vectors import ZERO, Quat, Vec, along, facing, length, put, put_quat, quat, scale, unit, vec
from crumple.physics.active_bodies import KINEMATIC, ActiveBodies
from crumple.physics.body import (
    GROUND,
    Body,
    Presence,
    Shape,
    apply_impulse_at,
    box_inertia,
    update_derived,
    wake,
)
from crumple.physics.bound_queries import BoundQueries
from crumple.physics.bvh import TriangleMesh
from crumple.physics.motion import Motion, Motions, read_motions
from crumple.physics.scenery import GRIP, VOID, Ground, Scenery
from crumple.physics.scenery_cache import DEFAULT_GROUND, FixedBodies, SceneryCache
from crumple.physics.sleep import Vacancy, wake_near_vacancies
from crumple.physics.sweep import NO_BODY
from crumple.physics.validation import audit_bodies

MAX_SPEED_MPS = 400.0
"""The solver's own limit on speed."""
MAX_RAY_LENGTH_M = 1e5
_SKY_M = 1e4


class RayHit(Record):
    entity: str | None
    """None for the ground, which includes a level."""
    distance: float
    point: Vec
    normal: Vec
    material: str


@dataclass
class BodiesState:
    materials: list[str] = field(default_factory=lambda: list(GRIP))
    scenery_revision: int = 0


class BodyView(View):
    """All that a system may read of the bodies. Each part is brought up to date as it is read."""

    rows: Rows[Body]
    lookup: Ints
    in_play: Ints
    """The rows of the bodies that are neither fixed nor frozen."""
    kinematic: Ints
    """The rows of the unfrozen bodies that their own kit moves."""
    scenery: Scenery
    materials: Ints
    """The symbol for each material index."""


class Bodies(Service):
    name = "physics.bodies"

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.table = ctx.table("body", Body)
        self._state = ctx.state(BodiesState, "bodies")
        self._scenery = SceneryCache(self.table, lambda: self._state.materials)
        self._materials = Derived(lambda: _symbols(*self._state.materials), np.zeros(0, np.int64))
        self._active = ActiveBodies(self.table)
        self._queries = BoundQueries(ctx, self.table, self._scenery, self._active.rows)
        self._vacancies = ctx.pool("vacancy", Vacancy)
        ctx.each_tick(Phase.INTEND, wake_near_vacancies, self._vacancies, self.table, self._active.rows)
        self.view = BodyView(
            rows=self.table,
            lookup=self.table.lookup,
            in_play=self._active.rows,
            kinematic=self._active.kinematic,
            scenery=self._scenery.whole,
            materials=self._materials,
        )

    # Reading.

    def motion(self, entity: str, blend: float = 1.0) -> Motion:
        one = read_motions(self.table.rows, np.array([self.table.index(entity)], np.int64), blend)
        return Motion(
            position=one.position[0],
            velocity=one.velocity[0],
            angular_velocity=one.angular_velocity[0],
            rotation=one.rotation[0],
            yaw=float(one.yaw[0]),
        )

    def motions(self, entities: Iterable[str], blend: float = 1.0) -> Motions:
        return read_motions(self.table.rows, self.table.indices(entities), blend)

    def position(self, entity: str) -> Vec:
        return vec(self.table[entity].position)

    def size(self, entity: str) -> Vec:
        """Width, height and length of the collision box."""
        return scale(vec(self.table[entity].half), 2.0)

    def material(self, number: int) -> str:
        """The name for a material index."""
        return self._state.materials[number]

    def audit(self) -> None:
        audit_bodies(self.table, len(self._state.materials))

    @property
    def scenery(self) -> Scenery:
        """The ground and the fixed bodies, for kernels."""
        return self._scenery.whole.value

    @property
    def ground(self) -> Ground:
        return self._scenery.ground

    @property
    def mesh(self) -> TriangleMesh | None:
        return self._scenery.mesh

    @property
    def scenery_revision(self) -> int:
        """Changes whenever the ground or a fixed body does."""
        return self._state.scenery_revision

    def raycast(
        self,
        origin: Any,
        direction: Any,
        distance: float,
        *,
        ignore: str | None = None,
        fixed_only: bool = False,
    ) -> RayHit | None:
        """The first hit along a ray. A body that the ray starts inside is ignored."""
        start, heading = checks.vector(origin, "origin"), unit(checks.vector(direction, "direction"))
        if heading == ZERO:
            raise CrumpleError("direction must not be (0, 0, 0).")
        reach = checks.number(distance, "distance", 0, MAX_RAY_LENGTH_M)
        skip = NO_BODY if ignore is None else self.table.index(ignore)
        if (hit := self._queries.ray(start, heading, reach, skip, bool(fixed_only))) is None:
            return None
        far, normal, row = hit
        point = along(start, heading, far)
        entity = None if row == GROUND else self.table.entity_at(row)
        return RayHit(
            entity=entity, distance=far, point=point, normal=normal, material=self.made_of(entity, point)
        )

    def overlap(self, centre: Any, radius: float) -> list[str]:
        """The bodies that overlap a sphere, oldest first."""
        middle, reach = checks.vector(centre, "centre"), checks.number(radius, "radius", 0)
        return [f"e{number}" for number in self._queries.overlaps(middle, reach)]

    def overlaps_level(self, centre: Any, radius: float) -> bool:
        """Whether a level's triangles overlap a sphere. It is no entity, so `overlap` cannot list it."""
        middle, reach = checks.vector(centre, "centre"), checks.number(radius, "radius", 0)
        return self.mesh is not None and self._queries.overlaps_mesh(middle, reach)

    def ground_at(self, x: float, z: float, y: float | None = None) -> tuple[float, Vec] | None:
        """The ground's height and normal, or None past its edge. Fixed bodies do not count.

        Of a level's floors, it is the one under `y`, or else the lowest with headroom.
        """
        across, ahead = checks.number(x, "x"), checks.number(z, "z")
        level = VOID if y is None or self.mesh is None else checks.number(y, "y")
        height, normal = self._queries.ground(across, level, ahead)
        return None if height == VOID else (height, normal)

    def support_at(self, x: float, z: float) -> RayHit | None:
        """The highest fixed thing at a spot, ground included."""
        return self.raycast((x, _SKY_M, z), (0, -1, 0), 2 * _SKY_M, fixed_only=True)

    def made_of(self, entity: str | None, point: Vec) -> str:
        """The material of a body, or of the ground at a point."""
        if entity is not None:
            return self.material(self.table[entity].material)
        return self.material(self._queries.material(point))

    # Commands.

    @command
    def apply_impulse(self, entity: str, impulse: Any, point: Any = None) -> None:
        """Push a body at once, in N·s: through its centre of mass, or at a world point."""
        body = self._movable(entity)
        amount = checks.vector(impulse, "impulse", MAX_SPEED_MPS * body.mass)
        apply_impulse_at(
            body, amount, vec(body.mass_centre) if point is None else checks.vector(point, "point")
        )

    @command
    def place(
        self,
        entity: str,
        position: Any,
        rotation: Any = None,
        velocity: Any = ZERO,
        angular_velocity: Any = ZERO,
    ) -> None:
        """Teleport a body. It keeps its rotation unless one (x, y, z, w) is given."""
        body = self.table[entity]
        was_at = vec(body.box_centre)
        self.set_motion(entity, position, rotation, velocity, angular_velocity)
        self._vacate(body, was_at)
        _reset_interpolation(body)
        self._changed(body)

    @command
    def set_motion(
        self, entity: str, position: Any, rotation: Any, velocity: Any, angular_velocity: Any
    ) -> None:
        """For a provider: say where its simulation took a body."""
        body = self.table[entity]
        at, turned = (
            checks.vector(position, "position"),
            unit_rotation(body.rotation if rotation is None else rotation),
        )
        moving = checks.vector(velocity, "velocity", MAX_SPEED_MPS)
        spinning = checks.vector(angular_velocity, "angular_velocity", MAX_SPEED_MPS)
        put(body.position, at)
        put_quat(body.rotation, turned)
        put(body.velocity, ZERO if body.fixed else moving)
        put(body.spin, ZERO if body.fixed else spinning)
        update_derived(body)

    @command
    def freeze(self, entity: str, frozen: bool = True) -> None:
        """Take a body out of play where it is, or put it back. A frozen body neither moves nor collides."""
        body = self._movable(entity)
        self._set_frozen(entity, checks.flag(frozen, "frozen"), Presence.NEAR)
        self.place(entity, vec(body.position))

    # For kits.

    def in_play(self) -> Ints:
        """The rows of the bodies that are neither fixed nor frozen: the same array until they change."""
        return self._active.rows.value

    def are_in_play(self, rows: Ints) -> NDArray[np.bool_]:
        return self._active.flags()[rows]

    def kinematic_rows(self) -> Ints:
        """The rows of the unfrozen kinematic bodies, such as people, which their own kit moves."""
        return self._active.kinematic.value

    def penetrating_body(self, entity: str, depth_m: float) -> str | None:
        """A fixed body, or one in play, that penetrates an entity's box by this depth."""
        row = self._queries.penetrating(self.table.index(entity), depth_m)
        return None if row == NO_BODY else self.table.entity_at(row)

    def fixed_bodies(self) -> FixedBodies:
        return self._scenery.fixed_bodies()

    def triangles_within(self, cubes: Iterable[tuple[float, float, float, float]]) -> Floats:
        """The corners of the mesh's triangles that may overlap any cube: a centre, and half of a side."""
        assert self.mesh is not None
        return self.mesh.corners(self._queries.triangles(list(cubes)))

    def streamed_out_within(self, centre: Vec, radius: float) -> list[str]:
        """The waiting and distant bodies whose centres are in a sphere. `overlap` sees none of them."""
        rows = np.flatnonzero(self.table.column("presence") != Presence.NEAR)
        apart = np.linalg.norm(self.table.column("box_centre")[rows] - centre, axis=1)
        return [self.table.entity_at(row) for row in rows[apart <= radius].tolist()]

    def add(
        self,
        entity: str,
        size: Vec,
        position: Vec,
        yaw: float = 0.0,
        *,
        up: Vec = (0.0, 1.0, 0.0),
        velocity: Vec = ZERO,
        mass: float | None = None,
        shape: int = Shape.BOX,
        material: str = "metal",
        grip: float | None = None,
        may_sleep: bool = False,
    ) -> None:
        """Give an entity a box that stands on `position`. Without a mass it is fixed."""
        body = self.table.add(entity)
        body.fixed, body.shape, body.may_sleep = mass is None, shape, may_sleep
        self._active.mark(self.table.index(entity), not body.fixed and shape != KINEMATIC)
        body.material, body.grip = (
            self._material_number(material),
            GRIP.get(material, 1.0) if grip is None else grip,
        )
        put(body.position, position)
        put_quat(body.rotation, facing(yaw, up))
        put(body.velocity, velocity)
        _reset_interpolation(body)
        self.reshape(entity, size, mass or 0.0)

    def reshape(
        self,
        entity: str,
        size: Vec,
        mass: float,
        *,
        lift: float = 0.0,
        mass_offset: Vec | None = None,
        inertia: Vec | None = None,
    ) -> None:
        """Set a body's box, whose underside is `lift` above its position, and how its mass is spread."""
        body, centre = self.table[entity], (0.0, lift + size[1] / 2, 0.0)
        body.mass = mass
        put(body.half, scale(size, 0.5))
        put(body.box_offset, centre)
        put(body.mass_offset, mass_offset or centre)
        put(body.inertia, inertia or box_inertia(mass, size))
        update_derived(body)
        self._changed(body)

    def set_presence(self, entity: str, presence: Presence) -> None:
        """Take a body out of the simulation or put it back, with its motion as it is."""
        body = self.table[entity]
        self._set_frozen(entity, presence != Presence.NEAR, presence)
        body.travelled &= body.frozen
        _reset_interpolation(body)
        self._changed(body)

    def set_ground(self, ground: Ground) -> None:
        for material in (ground.material, *(surface.material for surface in ground.surfaces)):
            self._material_number(material)
        self._state.scenery_revision += 1
        self.restore_ground(ground)
        self.wake_all()

    def set_mesh(self, mesh: TriangleMesh | None) -> None:
        for material, _ in mesh.surfaces if mesh else ():
            self._material_number(material)
        self.restore_mesh(mesh)
        self.set_ground(self._scenery.given_ground)

    def restore_mesh(self, mesh: TriangleMesh | None) -> None:
        """After a restore: this is the mesh that the restored state was made on."""
        has_triangles = mesh is not None and len(mesh.facets.array)
        self._scenery.set_ground(self._scenery.given_ground, mesh if has_triangles else None)

    def restore_ground(self, ground: Ground) -> None:
        """After a restore: this is the ground that the restored state was made on."""
        self._scenery.set_ground(ground, self.mesh)

    def restored(self) -> None:
        """For a provider: the state was replaced. Other kits bring back the ground and the mesh."""
        self._scenery.set_ground(DEFAULT_GROUND, None)
        self._scenery.invalidate_fixed()
        self._materials.invalidate()
        self._active.invalidate()

    def forget(self, entity: str) -> None:
        if entity in self.table:
            body = self.table[entity]
            if body.fixed:
                self._scenery_changed()
            if not body.frozen:
                self._vacate(body, vec(body.box_centre))
            # Its row is about to go. Until then, no rebuilt list may include it.
            body.frozen = True
            self._active.mark(self.table.index(entity), False)

    def _set_frozen(self, entity: str, frozen: bool, presence: Presence) -> None:
        body = self.table[entity]
        if body.frozen:  # no step has cleared the forces applied while it was frozen
            put(body.force, ZERO)
            put(body.torque, ZERO)
        body.frozen, body.presence = frozen, presence
        self._active.mark(self.table.index(entity), not (frozen or body.fixed or body.shape == KINEMATIC))

    def _vacate(self, body: Body, centre: Vec) -> None:
        vacancy = self._vacancies.add()
        vacancy.radius = length(vec(body.half))
        put(vacancy.centre, centre)

    def _scenery_changed(self) -> None:
        self._state.scenery_revision += 1
        self._scenery.invalidate_fixed()

    def _changed(self, body: Body) -> None:
        body.revision += 1
        wake(body)
        if body.fixed:
            self._scenery_changed()
            if body.revision > 1:
                self.wake_all()

    def wake_all(self) -> None:
        """A sleeping body may have lost its support."""
        rows = self.in_play()
        self.table.column("asleep")[rows] = False
        self.table.column("still_s")[rows] = 0.0

    def _movable(self, entity: str) -> Body:
        body = self.table[entity]
        if body.fixed:
            raise CrumpleError(
                f"{entity!r} is fixed, so it cannot be pushed or frozen. Spawn a 'prop' instead."
            )
        return body

    def _material_number(self, name: str) -> int:
        if name not in self._state.materials:
            self._state.materials.append(name)
            self._materials.invalidate()
        return self._state.materials.index(name)


@lru_cache(16)
def _symbols(*names: str) -> Ints:
    return np.array([symbol(name) for name in names], np.int64)


def _reset_interpolation(body: Body) -> None:
    """Make the current pose the previous one too, so that nothing is drawn sliding to it."""
    put(body.approach_velocity, vec(body.velocity))
    put(body.previous_position, vec(body.position))
    put_quat(body.previous_rotation, quat(body.rotation))


def unit_rotation(value: Any) -> Quat:
    try:
        x, y, z, w = (checks.number(part, "rotation", -1e6, 1e6) for part in value)
    except (TypeError, ValueError):
        raise CrumpleError("rotation must be four numbers, (x, y, z, w).") from None
    size = (x * x + y * y + z * z + w * w) ** 0.5
    if size < 1e-9:
        raise CrumpleError("rotation must not be all zeros. (0, 0, 0, 1) is no rotation.")
    return x / size, y / size, z / size, w / size
