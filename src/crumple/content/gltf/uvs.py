"""Moves KHR_texture_transform from a material into its meshes' texture coordinates.

Optimisers use the extension to undo their quantisation, and engines support it only in part.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from crumple.content.gltf.tree import Array, Texture

_EXTENSION = "KHR_texture_transform"


def extract_uv_transforms(material: dict[str, Any]) -> dict[str, Array]:
    """Remove each transform that all the textures of a UV set share, and return them by attribute."""
    by_set = defaultdict(list)
    for reference in _texture_references(material):
        transform = reference.get("extensions", {}).get(_EXTENSION, {})
        uv_set = transform.get("texCoord", reference.get("texCoord", 0))
        by_set[uv_set].append((reference, _matrix(transform)))
    shared = {}
    for uv_set, users in by_set.items():
        first = users[0][1]
        if all(np.array_equal(matrix, first) for _, matrix in users):
            for reference, _ in users:
                if reference.get("extensions", {}).pop(_EXTENSION, None) is not None:
                    reference["texCoord"] = uv_set
                    shared[f"TEXCOORD_{uv_set}"] = first
                if not reference.get("extensions"):
                    reference.pop("extensions", None)
    return shared


def transform_uvs(uvs: Array, matrix: Array) -> Array:
    """`matrix` is 2 by 3."""
    return np.asarray(uvs @ matrix[:, :2].T + matrix[:, 2], np.float32)


def _texture_references(entry: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if isinstance(entry.get("index"), Texture):
        yield entry
    for value in entry.values():
        if isinstance(value, dict):
            yield from _texture_references(value)


def _matrix(transform: dict[str, Any]) -> Array:
    angle = transform.get("rotation", 0.0)
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return np.column_stack([rotation * transform.get("scale", (1, 1)), transform.get("offset", (0, 0))])
