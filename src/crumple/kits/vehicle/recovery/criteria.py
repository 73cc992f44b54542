"""The criteria that confirm a recovery. Each is read from the state that its own owner keeps."""

from crumple.core.context import Context
from crumple.core.vectors import cross, length, vec
from crumple.kits.vehicle.core import MIN_USABLE_SHARE, Claims, CommandOutcome, ControlSource, Fleet, Posture
from crumple.kits.vehicle.recovery.state import RecoveryState
from crumple.physics import Bodies

_STEADY_S = 0.3
"""A vehicle passes through a steady posture while it tumbles, so it must be seen to keep one."""
_ROCKING_RAD_S = 1.0
_AT_REST_MPS = 0.5


class RecoveryCriteria:
    def __init__(self, ctx: Context, state: RecoveryState) -> None:
        self._state, self._claims = state, ctx.service(Claims)
        self._vehicles, self._bodies = ctx.service(Fleet).table, ctx.service(Bodies).table

    def unmet(self, entity: str, *, drivable: bool, needs_source: bool) -> list[str]:
        vehicle = self._vehicles[entity]
        body, execution, able = self._bodies.at(vehicle.body), vehicle.execution, vehicle.capability
        steady = execution.posture == Posture.STEADY and execution.posture_s >= _STEADY_S
        met = {
            "physics_ready": not body.frozen,
            "reactions_released": entity not in self._state.reactions,
            "steady": steady and length(cross(vec(body.spin), vec(body.up))) < _ROCKING_RAD_S,
        }
        if drivable:
            met["can_navigate"] = min(able.propel, able.steer) >= MIN_USABLE_SHARE
            if needs_source:
                met["valid_source"] = self._claims.driving_source(entity) is not None
                handed_back = vehicle.control.source not in (
                    ControlSource.NONE,
                    ControlSource.REACTION,
                    ControlSource.POST_FAILURE,
                )
                met["executor_accepts"] = handed_back and execution.outcome in (
                    CommandOutcome.ACCEPTED,
                    CommandOutcome.CLAMPED,
                )
        return [name for name, holds in met.items() if not holds]

    def is_at_rest(self, entity: str) -> bool:
        return length(vec(self._bodies[entity].velocity)) < _AT_REST_MPS
