"""Checks on recovery's tables from a file, beyond their indexes and lists."""

import math
from collections.abc import Callable

from crumple.core.audit import CorruptState
from crumple.core.ordering import NO_ROW
from crumple.core.symbols import NONE, symbol, word_of
from crumple.kits.vehicle.recovery.contract import CAUSES
from crumple.kits.vehicle.recovery.reactions import find_manoeuvre
from crumple.kits.vehicle.recovery.rows import RecoveryRow, RecoveryView, Request
from crumple.kits.vehicle.recovery.supervisor import EVACUATE, PARK, STATUSES

_CAUSES = (NONE, *map(symbol, CAUSES))


def audit_row(view: RecoveryView, own: RecoveryRow, kind_of: Callable[[str], str]) -> None:
    entity = word_of(own.id)
    if own.type != symbol(kind_of(entity)):
        raise CorruptState(f"the recovery of {entity} is that of another type of vehicle")
    if not _is_sound(own.request):
        raise CorruptState(f"the recovery request of {entity} is not one that can be made")
    reactions = list(view.reactions.linked_from(own.reactions.first))
    for reaction in reactions:
        found, memory = find_manoeuvre(view, own, reaction.name), reaction.memory
        is_known = found != NO_ROW and view.manoeuvres[found].source == reaction.source
        is_alone = sum(other.source == reaction.source for other in reactions) == 1
        in_range = max(abs(memory.throttle), abs(memory.steer)) <= 1.0
        if not (is_known and is_alone and in_range and math.isfinite(memory.bias + reaction.strength)):
            raise CorruptState(f"{entity} has a reaction that it cannot have")


def _is_sound(request: Request) -> bool:
    fallbacks = {request.first_fallback, request.second_fallback}
    return (
        request.status in (NONE, *STATUSES)
        and request.cause in _CAUSES
        and fallbacks <= {NONE, PARK, EVACUATE}
    )
