"""The wear model's interface to nodes. Ship nodes and vehicle parts each implement it."""

from collections.abc import Sequence
from typing import Protocol


class NodeProvider(Protocol):
    def nodes(self, entity: str) -> Sequence[str]:
        """Those that can wear. Empty for an entity of another kind."""

    def find(self, node: str) -> str | None:
        """The node's id as it is stored, if this provider has it."""

    def wears(self, node: str) -> bool: ...

    def is_broken(self, node: str) -> bool: ...

    def worn_by(self, entity: str, source: str) -> Sequence[str]:
        """The intact nodes that a source of wear may affect."""

    def update_weights(self, entity: str) -> None:
        """A tier changed: make the entity perform accordingly."""
