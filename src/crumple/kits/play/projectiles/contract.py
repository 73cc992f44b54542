"""The settings and records of `combat.projectiles`."""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from crumple.core.record import Record
from crumple.core.schema import Settings
from crumple.core.tables import Floats, Ints


class ProjectilesSettings(Settings):
    max_shots: int = Field(
        20_000, ge=1, le=1_000_000, description="With this many in flight, no more are fired"
    )
    max_lifetime: float = Field(60.0, gt=0, le=3600, description="No shot flies for longer, s")


class Shots(Record):
    """Every shot in flight, oldest first, as copies."""

    id: Ints
    """12 for "s12"."""
    source: Ints
    """3 for "e3", and 0 for none."""
    position: Floats
    velocity: Floats
    homing: NDArray[np.bool_]
