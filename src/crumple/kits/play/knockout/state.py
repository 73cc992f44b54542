"""The saved state of a match."""

from dataclasses import dataclass, field


@dataclass
class Contestant:
    lives: int
    name: str = ""
    """Kept for when its entity is gone."""
    team: str | None = None
    """Likewise."""
    dealt: float = 0.0
    taken: float = 0.0
    wrecks: int = 0
    out_round: int = 0
    """When it was eliminated. Those that went out together share a round."""
    driver: str | None = None
    """Whom a wreck threw out, to be seated again."""
    hit_by: str | None = None
    hit_tick: int = 0


@dataclass
class RespawnWait:
    since_tick: int
    retry_tick: int


@dataclass
class MatchState:
    ticks: int = 0
    """Of the countdown, and once it has started, of play."""
    started: bool = False
    finished: bool = False
    winner: str | None = None
    reason: str | None = None
    """Why it finished."""
    round: int = 0
    judge_tick: int = 0
    """When to ask again whether it is over, or 0."""
    contestants: dict[str, Contestant] = field(default_factory=dict)
    down: dict[str, RespawnWait] = field(default_factory=dict)
    """Those that are waiting to come back."""
    stalled_tick: dict[str, int] = field(default_factory=dict)
    """Since when each has been unable to move."""
