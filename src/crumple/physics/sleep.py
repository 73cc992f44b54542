"""When bodies fall asleep, and waking those that may have lost their support."""

from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.tables import Group, Ints, Rows, Vector
from crumple.core.vectors import ZERO, length, put, sub, vec
from crumple.physics.body import Body, wake

_STILL_MPS, _SLEEP_AFTER_S = 0.003, 1.0
_CONTACT_STILL_MPS, _CONTACT_SLEEP_AFTER_S = 0.03, 0.5
"""For bodies in contact, which the solver leaves trembling. All in a heap must use the same."""
_SUPPORT_M = 1.0
"""How far beyond its box a body's wheels or legs may reach."""


class Vacancy(Group):
    """The sphere round a body that has gone from there since the last tick began."""

    centre: Vector
    radius: float


@helper
def _speed(body: Body) -> float:
    return length(vec(body.velocity)) + length(vec(body.spin)) * length(vec(body.half))


@helper
def _count_still(body: Body, sleep_after_s: float, dt: float) -> None:
    body.still_s += dt
    if body.still_s >= sleep_after_s:
        body.asleep = True
        put(body.velocity, ZERO)
        put(body.spin, ZERO)


@helper
def update_sleep(body: Body, undisturbed: bool, dt: float) -> bool:
    """For a body that a force holds up. Call it before applying forces: a body that is asleep gets none."""
    in_contact = body.solver_s > 0.0
    if not undisturbed or _speed(body) > (_CONTACT_STILL_MPS if in_contact else _STILL_MPS):
        wake(body)
    elif not body.asleep:
        _count_still(body, _CONTACT_SLEEP_AFTER_S if in_contact else _SLEEP_AFTER_S, dt)
    return body.asleep


@helper
def update_contact_sleep(body: Body, dt: float) -> None:
    """For a body that only contacts hold up, once the solver has moved it."""
    if _speed(body) < _CONTACT_STILL_MPS:
        _count_still(body, _CONTACT_SLEEP_AFTER_S, dt)
    else:
        body.still_s = 0.0


@helper
def wake_near_vacancies(vacancies: Pool[Vacancy], bodies: Rows[Body], in_play: Ints) -> None:
    for at in range(len(in_play) if len(vacancies) else 0):
        body = bodies[in_play[at]]
        for index in range(len(vacancies) if body.asleep else 0):
            reach = vacancies[index].radius + length(vec(body.half)) + _SUPPORT_M
            if length(sub(vec(body.box_centre), vec(vacancies[index].centre))) <= reach:
                wake(body)
                break
    vacancies.truncate(0)
