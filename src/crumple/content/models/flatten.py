"""Flattens a glTF node tree into a triangle soup, with instances, mirrors and poses applied."""

import numpy as np

from crumple.content import gltf
from crumple.content.models.triangle_soup import (
    COLOUR,
    NORMAL,
    POSITION,
    SECOND_UV,
    UV,
    Points,
    SoupNode,
    TriangleSoup,
)
from crumple.core.errors import CrumpleError

MAX_TRIANGLES, MAX_NODES = 1_000_000, 5_000


def flatten_model(model: gltf.Model) -> tuple[TriangleSoup, list[gltf.Material]]:
    read, count = model.nodes, model.triangle_count
    if not count:
        raise CrumpleError("It has no triangles.")
    if count > MAX_TRIANGLES or len(read) > MAX_NODES:
        raise CrumpleError(
            f"It has {count:,} triangles in {len(read):,} nodes, and the most is {MAX_TRIANGLES:,} in "
            f"{MAX_NODES:,}. Simplify it."
        )
    number = {node: index for index, node in enumerate(read)}
    by_file_index = np.zeros(max(node.index for node in read) + 1, np.intp)
    by_file_index[[node.index for node in read]] = range(len(read))
    nodes = [
        SoupNode(
            node.name or node.mesh_name,
            node.extras,
            None if node.parent is None else number.get(node.parent),
            node.world[:3, 3].astype(float),
            [number[child] for child in node.children],
        )
        for node in read
    ]
    corners = np.zeros((count, 3, SECOND_UV.stop), np.float32)
    owner, material = np.zeros(count, np.intp), np.full(count, -1, np.intp)
    materials: dict[gltf.Material, int] = {}
    start = 0
    for node in read:
        for primitive in node.primitives:
            rows = slice(start, start := start + len(primitive.triangles))
            _fill(corners[rows], node, primitive)
            owner[rows] = number[node]
            if primitive.bones is not None:
                # A rigged vehicle's parts are its bones.
                owner[rows] = by_file_index.take(primitive.bones[primitive.triangles[:, 0]], mode="clip")
            if primitive.material:
                material[rows] = materials.setdefault(primitive.material, len(materials))
    soup = TriangleSoup(
        nodes, corners, owner, material, [one.name for one in materials], list(range(len(nodes)))
    )
    return soup, list(materials)


def _fill(corners: Points, node: gltf.Node, primitive: gltf.Primitive) -> None:
    linear = node.world[:3, :3]
    triangles = primitive.triangles[:, ::-1] if np.linalg.det(linear) < 0 else primitive.triangles
    corners[..., POSITION] = points = node.placed(primitive)[triangles]
    if primitive.normals is None:
        normals = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])[:, None]
    else:
        normals = (primitive.normals @ np.linalg.pinv(linear))[triangles]
    lengths = np.linalg.norm(normals, axis=2, keepdims=True)
    corners[..., NORMAL] = np.where(lengths > 0, normals / np.maximum(lengths, 1e-30), (0.0, 1.0, 0.0))
    corners[..., COLOUR] = 1.0
    for columns, values in (
        (UV, primitive.uvs),
        (COLOUR, primitive.colours),
        (SECOND_UV, primitive.second_uvs),
    ):
        if values is not None:
            corners[..., columns.start : columns.start + values.shape[1]] = values[triangles]
