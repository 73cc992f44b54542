"""Reduces the solver's contact manifolds to one contact for each pair of entities."""

from collections.abc import Iterable

from crumple.core.jit import helper, kernel
from crumple.core.tables import Rows
from crumple.core.vectors import (
    ZERO,
    Vec,
    add,
    along,
    axes_of,
    cross,
    dot,
    length,
    sub,
    to_world,
    unit,
    vec,
)
from crumple.physics.bodies import Bodies
from crumple.physics.body import GROUND, Body, axes, nearest_point
from crumple.physics.contacts import IMPACT_MPS, Contact
from crumple.physics.rapier.solver import ColliderContact

_TOUCHING_M = 1e-3
"""Bodies this close when a tick starts were already touching."""


def read_contact(bodies: Bodies, row: int, touches: Iterable[ColliderContact]) -> Contact | None:
    """The contact that these solver pairs make on a moving body, if they pushed it at all."""
    # Sums over the points that pushed, each weighted by its impulse. This runs for every contact in a crash.
    total = x = y = z = gap = 0.0
    direction, touched, candidates = ZERO, False, tuple[int, ...]()
    for pair, first, second in touches:
        is_first = first == (row,)
        candidates += second if is_first else first
        for manifold in pair.manifolds:
            data, before = manifold.data, total
            # Only the points that the solver used are fresh: the rest repeat old impulses.
            if not (fresh := data.solver_contacts):
                continue
            points = manifold.points
            for used in fresh:
                pressed, apart = points[used.contact_id], used.dist
                touched |= apart <= _TOUCHING_M
                if (impulse := pressed.impulse) > 0.0:
                    across, up, ahead = (pressed.local_p1 if is_first else pressed.local_p2).to_tuple()
                    x, y, z = x + across * impulse, y + up * impulse, z + ahead * impulse
                    gap, total = gap + apart * impulse, total + impulse
            if total > before:
                direction = along(
                    direction, data.normal.to_tuple(), before - total if is_first else total - before
                )
    if total <= 0.0:
        return None
    table, press = bodies.table, ((x / total, y / total, z / total), direction, gap / total)
    other_row = candidates[0]
    if len(candidates) > 1:
        spot = _place(table.rows, row, GROUND, *press)[2]
        other_row = min(candidates, key=lambda one: length(sub(nearest_point(table.at(one), spot), spot)))
    if other_row != GROUND and not table.at(other_row).id:
        return None
    normal, point, facing, closing = _place(table.rows, row, other_row, *press)
    name = None if other_row == GROUND else table.entity_at(other_row)
    return Contact(
        entity=table.entity_at(row),
        other=name,
        impulse=total,
        normal=normal,
        point=point,
        other_point=facing,
        closing_speed=closing,
        material=bodies.made_of(name, facing),
        new=not touched or closing >= IMPACT_MPS,
    )


@kernel
def _place(
    bodies: Rows[Body], row: int, other_row: int, in_box: Vec, direction: Vec, gap: float
) -> tuple[Vec, Vec, Vec, float]:
    """A contact's normal, its point on each side, and its closing speed."""
    body, normal = bodies[row], unit(direction)
    # The solver found its points before it moved anything.
    local = add(vec(body.box_offset), in_box)
    before = add(vec(body.previous_position), to_world(axes_of(body.previous_rotation), local))
    facing = along(before, normal, -gap)
    approach, point = _approach(body, before), add(vec(body.position), to_world(axes(body), local))
    if other_row != GROUND and not bodies[other_row].fixed:
        approach = sub(approach, _approach(bodies[other_row], facing))
        facing = nearest_point(bodies[other_row], point)
    return normal, point, facing, -dot(approach, normal)


@helper
def _approach(body: Body, point: Vec) -> Vec:
    """How a point of the body was moving just before the solver's step."""
    centre = add(
        vec(body.previous_position), to_world(axes_of(body.previous_rotation), vec(body.mass_offset))
    )
    return add(vec(body.approach_velocity), cross(vec(body.approach_spin), sub(point, centre)))
