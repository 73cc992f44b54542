"""Sleep for bodies that a force holds up, which the contact solver never sees come to rest."""

from crumple.core.jit import helper
from crumple.core.vectors import ZERO, length, put, vec
from crumple.physics.body import Body, wake

_STILL_MPS, _SLEEP_AFTER_S = 0.003, 1.0


@helper
def update_sleep(body: Body, undisturbed: bool, dt: float) -> bool:
    """Call it before applying forces. If it returns True the body is asleep, and must be given none."""
    speed = length(vec(body.velocity)) + length(vec(body.spin)) * length(vec(body.half))
    if not undisturbed or speed > _STILL_MPS:
        wake(body)
    elif not body.asleep:
        body.still_s += dt
        if body.still_s >= _SLEEP_AFTER_S:
            body.asleep = True
            put(body.velocity, ZERO)
            put(body.spin, ZERO)
    return body.asleep
