"""Writes a tree of nodes as one GLB that needs no other file and no decoder."""

import json
import struct
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from crumple.content.gltf.meshes import COMPONENTS, WIDTHS
from crumple.content.gltf.tree import Animation, Array, Material, Node, Primitive, Texture

_COMPONENT_TYPES = {np.dtype(kind): number for number, kind in COMPONENTS.items()}
_TYPES = {width: name for name, width in WIDTHS.items()}
_TOLERANCE = 1e-4
"""For the length of a normal, and the cosine between two axes of a node."""


def write_glb(roots: Iterable[Node], animations: Iterable[Animation] = ()) -> bytes:
    """Each node's `name`, transform, `extras`, `primitives` and `children` are written."""
    writer = _GlbWriter()
    scene = {"nodes": [writer.node(root) for root in roots]}
    for animation in animations:
        writer.animation(animation)
    document = {
        "asset": {"version": "2.0", "generator": "Crumple"},
        "scene": 0,
        "scenes": [scene],
        "buffers": [{"byteLength": len(writer.binary)}],
        **writer.lists,
    }
    text = json.dumps(_finite(document), separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(writer.binary), len(text), b"JSON")
    return b"".join((header, text, struct.pack("<I4s", len(writer.binary), b"BIN\0"), writer.binary))


def _finite(document: dict[str, Any]) -> Any:
    """Python writes NaN into JSON, as in some files' extras, but no browser reads it."""
    return json.loads(json.dumps(document), parse_constant=lambda _: 0)


def _unit(normals: Array) -> Array:
    """glTF requires unit normals, which quantised and morphed ones are not."""
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    scaled = np.where(lengths > 0.0, normals / lengths.clip(1e-30), (0.0, 1.0, 0.0))
    return np.where(abs(lengths - 1.0) <= _TOLERANCE, normals, scaled)


def _without_shear(node: Node) -> Node:
    """glTF forbids shear in a node, and players drop it. Any matrix is the product of two that have none."""
    linear = node.matrix[:3, :3]
    lengths = np.linalg.norm(linear, axis=0)
    if (abs(np.triu(linear.T @ linear, 1)) <= _TOLERANCE * np.outer(lengths, lengths)).all():
        return node
    outer, inner = node.matrix.copy(), np.eye(4)
    rotation, scale, inner[:3, :3] = np.linalg.svd(linear)
    outer[:3, :3] = rotation * scale
    child = Node(matrix=inner, primitives=node.primitives, children=node.children)
    return replace(node, matrix=outer, primitives=[], children=[child])


class _GlbWriter:
    def __init__(self) -> None:
        self.lists: defaultdict[str, list[Any]] = defaultdict(list)
        self.binary = bytearray()
        self.mesh, self.material = cache(self._mesh), cache(self._material)
        self.indices: dict[Node, int] = {}
        self.texture, self.view = cache(self._texture), cache(self._view)

    def node(self, given: Node) -> int:
        node = _without_shear(given)
        entry: dict[str, Any] = {"name": node.name, "extras": node.extras}
        entry["children"] = [self.node(child) for child in node.children]
        entry = {key: value for key, value in entry.items() if value}
        if node.translation is not None:
            entry["translation"] = node.translation
        elif not np.array_equal(node.matrix, np.eye(4)):
            entry["matrix"] = node.matrix.T.ravel().tolist()
        if primitives := tuple(primitive for primitive in node.primitives if len(primitive.triangles)):
            entry["mesh"] = self.mesh(primitives)
        self.indices[given] = self._add("nodes", entry)
        return self.indices[given]

    def animation(self, animation: Animation) -> None:
        times = self._accessor(animation.times[:, None], "<f4", bounded=True)
        samplers = [
            {"input": times, "output": self._accessor(keys, "<f4")} for keys in animation.channels.values()
        ]
        channels = [
            {"sampler": sampler, "target": {"node": self.indices[node], "path": path}}
            for sampler, (node, path) in enumerate(animation.channels)
        ]
        entry = {"name": animation.name, "extras": animation.extras}
        self._add("animations", entry | {"samplers": samplers, "channels": channels})

    def _add(self, kind: str, entry: Any) -> int:
        self.lists[kind].append(entry)
        return len(self.lists[kind]) - 1

    def _use(self, extension: str) -> None:
        if extension not in self.lists["extensionsUsed"]:
            self._add("extensionsUsed", extension)

    def _view(self, data: bytes) -> int:
        entry = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        return self._add("bufferViews", entry)

    def _accessor(self, values: Array, kind: str, bounded: bool = False) -> int:
        values = np.ascontiguousarray(values, kind)
        entry = {
            "bufferView": self._view(values.tobytes()),
            "componentType": _COMPONENT_TYPES[values.dtype],
            "count": len(values),
            "type": _TYPES[values.shape[1]],
        }
        bounds = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()} if bounded else {}
        return self._add("accessors", entry | bounds)

    def _mesh(self, primitives: tuple[Primitive, ...]) -> int:
        return self._add("meshes", {"primitives": [self._primitive(primitive) for primitive in primitives]})

    def _primitive(self, primitive: Primitive) -> dict[str, Any]:
        arrays = {
            "POSITION": primitive.positions,
            "NORMAL": None if primitive.normals is None else _unit(primitive.normals),
            "TEXCOORD_0": primitive.uvs,
            "TEXCOORD_1": primitive.second_uvs,
            "COLOR_0": None if primitive.colours is None else primitive.colours.clip(0.0, 1.0),
        }
        attributes = {
            name: self._accessor(values, "<f4", bounded=name == "POSITION")
            for name, values in arrays.items()
            if values is not None
        }
        entry = {
            "attributes": attributes,
            "indices": self._accessor(primitive.triangles.reshape(-1, 1), "<u4"),
        }
        return entry | ({"material": self.material(primitive.material)} if primitive.material else {})

    def _material(self, material: Material) -> int:
        surface: dict[str, Any] = {"baseColorFactor": material.colour, "metallicFactor": 0.0}
        if material.texture:
            surface["baseColorTexture"] = {"index": material.texture}
        entry = self._with_indices(material.document or {"pbrMetallicRoughness": surface})
        return self._add("materials", entry | {"name": material.name, "extras": material.extras})

    def _with_indices(self, value: Any) -> Any:
        if isinstance(value, Texture):
            return self.texture(value)
        if not isinstance(value, dict):
            return value
        for extension in value.get("extensions", {}):
            self._use(extension)
        return {key: self._with_indices(item) for key, item in value.items()}

    def _texture(self, texture: Texture) -> int:
        image = self._add("images", {"bufferView": self.view(texture.data), "mimeType": texture.mime_type})
        return self._add("textures", {"source": image, "sampler": self._add("samplers", texture.sampler)})
