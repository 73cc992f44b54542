"""Turns a glTF primitive's accessors, or its Draco stream, into arrays."""

from typing import Any

import numpy as np

from crumple.content.gltf.container import GltfFile
from crumple.content.gltf.tree import Array

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TRIANGLES, STRIP, FAN = 4, 5, 6

_ATTRIBUTES = {
    "POSITION": (3,),
    "NORMAL": (3,),
    "TEXCOORD_0": (2,),
    "TEXCOORD_1": (2,),
    "COLOR_0": (3, 4),
    "JOINTS_0": (4,),
    "WEIGHTS_0": (4,),
}
"""Those that are read, and how wide each may be."""


def read_accessor(file: GltfFile, index: object) -> Array:
    accessor = file.entry("accessors", index)
    kind, shape = np.dtype(COMPONENTS[accessor["componentType"]]), _reserve(file, accessor)
    values = _strided(file, accessor, kind, shape) if "bufferView" in accessor else np.zeros(shape, kind)
    if sparse := accessor.get("sparse"):
        count, where = file.read_uint(sparse, "count"), sparse["indices"]
        rows = _strided(file, where, np.dtype(COMPONENTS[where["componentType"]]), (count, 1))[:, 0]
        if count and not 0 <= rows.min() <= rows.max() < len(values):
            raise file.error(f"a sparse index of accessors[{index}] is out of range. The file is damaged.")
        values[rows] = _strided(file, sparse["values"], kind, (count, shape[1]))
    return _normalised(values, accessor)


def read_geometry(
    file: GltfFile, primitive: dict[str, Any], morph_weights: tuple[float, ...], label: str
) -> tuple[dict[str, Array], Array]:
    """A primitive's attributes by their glTF names, with its morph targets applied, and its triangles."""
    wanted = {name: index for name, index in primitive["attributes"].items() if name in _ATTRIBUTES}
    attributes: dict[str, Array] = {}
    if draco := primitive.get("extensions", {}).get("KHR_draco_mesh_compression"):
        attributes, triangles = _decompress(file, primitive, draco, label)
    attributes |= {name: read_accessor(file, at) for name, at in wanted.items() if name not in attributes}
    count = len(attributes["POSITION"])
    if not draco:
        listed = read_accessor(file, primitive["indices"]) if "indices" in primitive else np.arange(count)
        triangles = _triangles(listed.ravel(), primitive.get("mode", TRIANGLES))
    if triangles.dtype.kind == "f" or (
        len(triangles) and not 0 <= triangles.min() <= triangles.max() < count
    ):
        raise file.error(f"{label} has an index out of range for its {count:,} vertices. Export it again.")
    for name, values in attributes.items():
        if len(values) != count or values.shape[1] not in _ATTRIBUTES[name]:
            raise file.error(f"the {name} of {label} does not fit its {count:,} vertices. Export it again.")
    for weight, target in zip(morph_weights, primitive.get("targets", ()), strict=False):
        for name in [name for name in target if weight and name in attributes]:
            offsets, morphed = read_accessor(file, target[name]), attributes[name].astype(np.float32)
            if len(offsets) != count:
                raise file.error(f"a morph target of {label} does not fit its {count:,} vertices.")
            morphed[:, : offsets.shape[1]] += weight * offsets
            attributes[name] = morphed
    if not np.isfinite(attributes["POSITION"]).all():
        raise file.error(f"{label} has a vertex that is NaN or infinite. Remove it, and export again.")
    # Exporters do write NaN for the normals and UVs of triangles without area, where it harms nothing.
    floats = {
        name: np.nan_to_num(values.astype(np.float32), copy=False, posinf=0.0, neginf=0.0)
        for name, values in attributes.items()
    }
    return floats, triangles.astype(np.int32)


def _reserve(file: GltfFile, accessor: dict[str, Any]) -> tuple[int, int]:
    count, width = file.read_uint(accessor, "count"), WIDTHS[accessor["type"]]
    file.reserve(4 * count * width)
    return count, width


def _strided(file: GltfFile, source: dict[str, Any], kind: np.dtype[Any], shape: tuple[int, int]) -> Array:
    index, item_bytes = source["bufferView"], kind.itemsize * shape[1]
    data, start = file.view(index), file.read_uint(source, "byteOffset", 0)
    stride = file.read_uint(file.entry("bufferViews", index), "byteStride", 0) or item_bytes
    if shape[0] == 0:
        return np.zeros(shape, kind)
    if stride < item_bytes or start + stride * (shape[0] - 1) + item_bytes > len(data):
        raise file.error(f"an accessor runs past the end of bufferViews[{index}]. The file is damaged.")
    return np.ndarray(shape, kind, data, start, (stride, kind.itemsize)).copy()


def _normalised(values: Array, accessor: dict[str, Any]) -> Array:
    if not accessor.get("normalized") or values.dtype.kind == "f":
        return values
    largest = np.iinfo(COMPONENTS[accessor["componentType"]]).max
    return np.asarray(np.maximum(values.astype(np.float32) / largest, -1.0))


def _triangles(indices: Array, mode: int) -> Array:
    if mode == TRIANGLES or len(indices) < 3:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    triangles = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
    if mode == FAN:
        triangles[:, 0] = indices[0]
    else:
        triangles[1::2] = triangles[1::2, ::-1].copy()  # every other triangle of a strip is wound backward
    return triangles


def _decompress(
    file: GltfFile, primitive: dict[str, Any], draco: dict[str, Any], label: str
) -> tuple[dict[str, Array], Array]:
    import DracoPy  # type: ignore[import-not-found]

    names = [name for name in draco["attributes"] if name in _ATTRIBUTES and name in primitive["attributes"]]
    accessors = {name: file.entry("accessors", primitive["attributes"][name]) for name in names}
    for accessor in accessors.values():
        _reserve(file, accessor)
    if "indices" in primitive:
        _reserve(file, file.entry("accessors", primitive["indices"]))
    data = bytes(file.view(draco["bufferView"]))
    try:
        mesh = DracoPy.decode(data)
        found = {name: mesh.get_attribute_by_unique_id(draco["attributes"][name])["data"] for name in names}
        triangles = np.asarray(mesh.faces).reshape(-1, 3)
    except Exception:  # DracoPy's errors share no narrower base
        raise file.error(f"the Draco data of {label} is damaged. Export it again.") from None
    return {name: _normalised(np.asarray(found[name]), accessors[name]) for name in names}, triangles
