"""What a kit's `Context` needs of the engine. The engine makes contexts, so they cannot import it."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol

from crumple.core.binding import Call
from crumple.core.dispatch import Dispatcher
from crumple.core.entities import Entities
from crumple.core.events import Event, EventBus, Listener
from crumple.core.hook_registry import Hooks
from crumple.core.hooks import Hook, HookHandler
from crumple.core.pool import Pool
from crumple.core.schedule import System
from crumple.core.state import Clock, StateBlock
from crumple.core.tables import Table
from crumple.core.taps import WorldQueries


class NamedService(Protocol):
    name: ClassVar[str]


@dataclass(frozen=True)
class Variable:
    read: Callable[[str | None], Any]
    description: str
    per_entity: bool


class Lists(NamedTuple):
    """A pool of nodes, and the column that holds each entity's list of them."""

    nodes: Pool[Any]
    table: Table[Any]
    column: str


@dataclass
class Wiring:
    """All that one kit registered."""

    state: dict[str, StateBlock] = field(default_factory=dict)
    systems: list[System] = field(default_factory=list)
    listeners: list[Listener] = field(default_factory=list)
    kernel_listeners: list[tuple[str, Call]] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    """Every kernel that it bound, so that all can be compiled before the first tick."""
    settings_rows: list[Any] = field(default_factory=list)
    scratch: list[StateBlock] = field(default_factory=list)
    lists: list[Lists] = field(default_factory=list)
    handlers: list[HookHandler] = field(default_factory=list)
    services: dict[str, NamedService] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    contributions: list[tuple[type, object]] = field(default_factory=list)
    used: list[NamedService] = field(default_factory=list)
    """Services of other kits that it looked up while wiring, and so may hold."""


class KitRegistry(Protocol):
    services: dict[str, NamedService]
    variables: dict[str, Variable]
    contributions: dict[type, list[Any]]

    def service(self, name: str) -> NamedService: ...
    def event_type(self, topic: str) -> type[Event]: ...
    def hook_type(self, topic: str) -> type[Hook]: ...
    def wirings(self) -> Iterator[tuple[str, Wiring]]: ...


class Runtime(WorldQueries, Protocol):
    clock: Clock
    entities: Entities
    calls: Dispatcher
    events: EventBus
    hooks: Hooks

    @property
    def kits(self) -> KitRegistry: ...
    def emit(self, topic: str, fields: Mapping[str, Any]) -> None: ...
    def checked_event(self, topic: str, fields: Mapping[str, Any]) -> Event: ...
    def despawn(self, entity: str) -> None: ...
    def defer(self, key: Hashable, call: Callable[[], object]) -> None: ...
    def documents(self, collection: str, kind: type) -> list[Any]: ...
    def gather_listeners(self) -> None: ...
