"""An engine's static boxes and meshes, as triangles of `world.level`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from crumple.core.errors import CrumpleError
from crumple.core.schema import MAX_COORDINATE_M, parse
from crumple.core.tables import Floats, Ints
from crumple.frontends.wire.engine import StaticBox, StaticMesh
from crumple.kits.world.ground import Material
from crumple.kits.world.level import MAX_TRIANGLES, pack
from crumple.kits.world.level.kit import LevelKit
from crumple.world import World

_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_BOX_TRIANGLES = np.array([one for a, b, c, d in _FACES for one in ((a, b, c), (a, c, d))])
_MIN_QUATERNION_LENGTH = 1e-6


def set_geometry(world: World, boxes: Sequence[StaticBox] = (), meshes: Sequence[StaticMesh] = ()) -> int:
    """Replace what was set before, and return the number of triangles. The same again changes nothing."""
    count = len(boxes) * len(_BOX_TRIANGLES) + sum(len(mesh.triangles) // 3 for mesh in meshes)
    if count > MAX_TRIANGLES:
        raise CrumpleError(f"geometry: {count:,} triangles are more than the limit of {MAX_TRIANGLES:,}.")
    added, installed = _packed(boxes, meshes), LevelKit.id in world.kits()
    if added != (world.settings(LevelKit)["added"] if installed else None):
        (world.configure if installed else world.install)(LevelKit.id, {"added": added})
    return count


def _packed(boxes: Sequence[StaticBox], meshes: Sequence[StaticMesh]) -> dict[str, Any] | None:
    parts: list[tuple[str, StaticBox | StaticMesh]] = [
        *((f"geometry: boxes[{index}]", box) for index, box in enumerate(boxes)),
        *((f"geometry: meshes[{index}]", mesh) for index, mesh in enumerate(meshes)),
    ]
    material_indices: dict[tuple[str, float | None], int] = {}
    materials, points, rows, floors, first = [], [], [], [], 0
    for where, part in parts:
        vertices, triangles = _of_box(part, where) if isinstance(part, StaticBox) else _of_mesh(part, where)
        if not len(triangles):
            continue
        if not np.abs(vertices).max() <= MAX_COORDINATE_M:
            raise CrumpleError(f"{where} reaches past {MAX_COORDINATE_M:,.0f} m. Lengths are in metres.")
        if (surface := (part.material, part.grip)) not in material_indices:
            material_indices[surface] = len(material_indices)
            materials.append(parse(Material, {"material": part.material, "grip": part.grip}, where).given())
        points.append(vertices)
        rows.append(np.column_stack([triangles + first, np.full(len(triangles), material_indices[surface])]))
        # Nothing drives under a box's top, so one that is sunk into the ground does not lower it.
        floors.append(vertices[:, 1].max() if isinstance(part, StaticBox) else vertices[:, 1].min())
        first += len(vertices)
    if not points:
        return None
    return {
        "vertices": pack(np.concatenate(points).astype("<f4").tobytes()),
        "triangles": pack(np.concatenate(rows).astype("<u4").tobytes()),
        "materials": materials,
        "floor": float(min(floors)),
    }


def _of_box(box: StaticBox, where: str) -> tuple[Floats, Ints]:
    if min(box.size) <= 0:
        raise CrumpleError(f"{where}: each side of its size must be more than 0 (got {list(box.size)}).")
    if not _MIN_QUATERNION_LENGTH < (length := math.hypot(*box.rotation)) < math.inf:
        raise CrumpleError(f"{where}: its rotation must be a quaternion, such as [0, 0, 0, 1].")
    x, y, z, w = (part / length for part in box.rotation)
    cross = np.array([(0, z, -y), (-z, 0, x), (y, -x, 0)])
    corners = _CORNERS * box.size
    swept = 2 * corners @ cross
    return corners + w * swept + swept @ cross + box.centre, _BOX_TRIANGLES


def _of_mesh(mesh: StaticMesh, where: str) -> tuple[Floats, Ints]:
    for name, values in (("vertices", mesh.vertices), ("triangles", mesh.triangles)):
        if len(values) % 3:
            raise CrumpleError(f"{where}: {name} must be a flat list of threes, but has {len(values):,}.")
    count = len(mesh.vertices) // 3
    if mesh.triangles and not 0 <= min(mesh.triangles) <= max(mesh.triangles) < count:
        raise CrumpleError(f"{where}: its triangles must index its {count:,} vertices, counting from 0.")
    return np.reshape(mesh.vertices, (-1, 3)), np.array(mesh.triangles, np.int64).reshape(-1, 3)
