"""The entity store: ids, kinds, tags and component data."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, get_args

from crumple.core.errors import CrumpleError, quote
from crumple.core.record import plain
from crumple.core.schema import field_types
from crumple.core.tables import Group, new_row, number_of


class EntityMarker:
    """Marks a field whose value must be an entity that exists."""


Entity = Annotated[str, EntityMarker]
"""An id such as "e12". Ids are never reused."""


@cache
def entity_fields(record: type) -> list[str]:
    """The keys of a record that are annotated `Entity` or `Entity | None`."""
    return [key for key, kind in field_types(record).items() if Entity in (kind, *get_args(kind))]


@dataclass
class EntityInfo:
    kind: str
    tags: list[str] = field(default_factory=list)
    components: dict[str, Any] = field(default_factory=dict)


@dataclass
class EntityStore:
    last_number: int = 0
    living: dict[str, EntityInfo] = field(default_factory=dict)


class EntityChanges(Group):
    version: int


class Entities:
    def __init__(self, register: EntityStore) -> None:
        self._entity_store = register
        self.changes = new_row(EntityChanges)
        """For kernels, which compare its `version` with the one that they last saw."""
        self._counts: Counter[str] | None = None

    @property
    def version(self) -> int:
        """Changes whenever an entity or a tag comes or goes, or `touch` is called."""
        return self.changes.version

    def __contains__(self, entity: object) -> bool:
        return isinstance(entity, str) and entity in self._entity_store.living

    def __getitem__(self, entity: str) -> EntityInfo:
        return self._entity_store.living[self.check(entity)]

    def check(self, entity: object) -> str:
        """`entity`, if it exists."""
        if isinstance(entity, str) and entity in self._entity_store.living:
            return entity
        numbered = isinstance(entity, str) and entity[:1] == "e" and entity[1:19].isdecimal()
        if numbered and 0 < number_of(str(entity)[:19]) <= self._entity_store.last_number:
            raise CrumpleError(f"Unknown entity {entity!r}: it was despawned, and ids are never reused.")
        raise CrumpleError(
            f"Unknown entity {quote(entity)}. Use an id from spawn() or entities(), like 'e1'."
        )

    def matching(self, tag: str | None = None, kind: str | None = None) -> list[str]:
        """Entities with a tag or of a kind, oldest first."""
        return [
            entity
            for entity, info in self._entity_store.living.items()
            if (tag is None or tag in info.tags) and (kind is None or info.kind == kind)
        ]

    def count(self, kind: str) -> int:
        if self._counts is None:
            self._counts = Counter(info.kind for info in self._entity_store.living.values())
        return self._counts[kind]

    def has_tag(self, entity: object, tag: str) -> bool:
        return isinstance(entity, str) and entity in self and tag in self._entity_store.living[entity].tags

    def create(self, kind: str, tags: Iterable[str] = (), components: Mapping[str, Any] | None = None) -> str:
        self._entity_store.last_number += 1
        entity = f"e{self._entity_store.last_number}"
        self._entity_store.living[entity] = EntityInfo(
            kind, list(dict.fromkeys(tags)), plain(components or {})
        )
        self.changes.version += 1
        if self._counts is not None:
            self._counts[kind] += 1
        return entity

    def set_tag(self, entity: str, tag: str, on: bool = True) -> None:
        tags = self[entity].tags
        if on and tag not in tags:
            tags.append(tag)
        elif not on and tag in tags:
            tags.remove(tag)
        self.changes.version += 1

    def touch(self) -> None:
        """Invalidate whatever is cached against `version`."""
        self.changes.version += 1
        self._counts = None

    def drop(self, entity: str) -> None:
        """For the engine alone. Kits call `ctx.despawn`, which tells the other kits."""
        del self._entity_store.living[entity]
        self.touch()
