"""Offers, events, the hook and the component of `interaction.use`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pydantic import Field

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.hooks import Hook
from crumple.core.schema import Name, Settings
from crumple.core.vectors import Vec

MAX_REACH_M = 50.0


@dataclass(frozen=True, kw_only=True)
class Offer:
    """Something that a player could use."""

    id: str
    """What using it does, such as "enter"."""
    label: str
    target: str | None = None
    at: Vec | None = None
    """None if it is in reach from anywhere."""
    reach: float = 2.0
    """From `at` to the nearest part of the player, m."""
    priority: int = 0
    """Of the offers in reach the highest wins, and of those the nearest."""


@dataclass(frozen=True)
class Offerer:
    """An extension point: a kit that has things to use."""

    name: str
    offers: Callable[[str, Vec], Iterable[Offer]]
    """Given a player and where they are. It must change nothing, and may include offers out of reach."""
    use: Callable[[str, Offer], object]


class Usable(Settings):
    """The component `usable`."""

    id: Name = Field("use", description="Tells listeners and taps what was used")
    label: str = Field("Use", min_length=1, max_length=200)
    reach: float = Field(2.0, gt=0, le=MAX_REACH_M, description="From the entity's box, m")
    priority: int = Field(0, ge=-1000, le=1000)
    once: bool = Field(False, description="It is switched off by its first use")
    enabled: bool = True


class PromptChanged(Event):
    """A player's prompt appeared or changed. It has gone if `label` is null."""

    topic = "interaction.prompt"
    player: Entity
    offer: str | None
    label: str | None
    target: str | None


class Used(Event):
    """A player used what their prompt offered."""

    topic = "interaction.used"
    player: Entity
    offer: str
    label: str
    target: str | None


class UseHook(Hook):
    """Before a player uses something."""

    topic = "interaction.use"
    player: Entity
    offer: str
    label: str
    target: str | None
