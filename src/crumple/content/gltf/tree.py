"""The in-memory model: nodes, triangles and materials, with all references resolved."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Texture:
    data: bytes = field(repr=False)
    """A PNG or JPEG file, not decoded."""
    mime_type: str
    sampler: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Material:
    name: str = ""
    colour: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    """Linear red, green, blue and alpha."""
    texture: Texture | None = None
    extras: dict[str, Any] = field(default_factory=dict)
    document: dict[str, Any] = field(default_factory=dict, repr=False)
    """The glTF material, with a `Texture` for each texture's `index`. This is what is written."""


@dataclass(frozen=True, eq=False)
class Primitive:
    """Triangles of one material, in their node's axes. Nodes that share a mesh share these arrays."""

    positions: Array
    triangles: Array
    normals: Array | None = None
    uvs: Array | None = None
    colours: Array | None = None
    material: Material | None = None
    second_uvs: Array | None = None
    bones: Array | None = None
    """For a skinned mesh: the `Node.index` of the joint that moves each vertex most."""


@dataclass(eq=False)
class Node:
    name: str = ""
    """As in the file: it may be empty, or the same as another's."""
    matrix: Array = field(default_factory=lambda: np.eye(4), repr=False)
    """4 by 4, from its own axes to its parent's."""
    primitives: list[Primitive] = field(default_factory=list, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    extras: dict[str, Any] = field(default_factory=dict)
    mesh_name: str = ""
    skinned: bool = False
    """Its vertices are already in the pose that the joints have in the file."""
    index: int = -1
    """Its number in the file."""
    parent: "Node | None" = field(default=None, repr=False)
    world: Array = field(default_factory=lambda: np.eye(4), repr=False)
    """4 by 4, from its own axes to the model's, as read."""
    translation: list[float] | None = None
    """If given, it is written in place of `matrix`, which glTF forbids on an animated node."""

    def walk(self) -> Iterator["Node"]:
        """Itself and all below it, parents first."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def placed(self, primitive: Primitive) -> Array:
        """A primitive's vertices in the model's axes."""
        return np.asarray(primitive.positions @ self.world[:3, :3].T + self.world[:3, 3])


@dataclass(frozen=True, eq=False)
class Animation:
    name: str
    times: Array
    """Of its keyframes, s."""
    channels: dict[tuple[Node, str], Array]
    """A row for each keyframe, by node and by property, such as `rotation`."""
    extras: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Model:
    roots: list[Node]
    """Of the file's default scene."""
    generator: str = ""
    extras: dict[str, Any] = field(default_factory=dict)
    """The scene's."""

    @property
    def nodes(self) -> list[Node]:
        return [node for root in self.roots for node in root.walk()]

    @property
    def triangle_count(self) -> int:
        return sum(len(primitive.triangles) for node in self.nodes for primitive in node.primitives)
