"""glTF reader: builds the node tree.

trimesh's own loader is not used for this: the guesses made from a model need its nodes exactly as they
were named and nested, and every reference must be checked before it is followed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from crumple.content.gltf.container import COMPRESSION_EXTENSIONS, GltfFile
from crumple.content.gltf.materials import MaterialReader, extras_of
from crumple.content.gltf.meshes import FAN, STRIP, TRIANGLES, read_accessor, read_geometry
from crumple.content.gltf.tree import Array, Model, Node, Primitive
from crumple.content.gltf.uvs import transform_uvs
from crumple.content.gltf.writer import write_glb
from crumple.core.errors import CrumpleError, quote
from crumple.core.files import PathLike, as_path
from crumple.core.vectors import axes_of

MAX_NODES = 50_000
MAX_DEPTH = 200
MAX_TRIANGLES = 4_000_000
"""A mesh counts once for each node that uses it."""

_Part = tuple[Primitive, dict[str, Array]]


def read_gltf(path: PathLike, project: Path | None = None) -> Model:
    """The default scene of a glTF or GLB file. Points, lines, cameras and animations are left out.

    Its buffers and textures may be anywhere in its project: the folder `project`, if the file lies in that,
    or else the nearest folder above it that has a project file.
    """
    with _reporting_errors(path := as_path(path)):
        return _GltfReader(GltfFile(path, project)).model()


def portable_glb(path: Path, project: Path) -> bytes:
    """A GLB file as it is, or rewritten if players would need a decoder or another file to draw it."""
    with _reporting_errors(path):
        file = GltfFile(path, project)
        compressed = any(name in COMPRESSION_EXTENSIONS for name in file.document.get("extensionsUsed", ()))
        return write_glb(_GltfReader(file).model().roots) if compressed or file.external_uris else file.data


def external_files(path: Path, project: Path) -> list[Path]:
    """The buffers and textures that a model names, whether or not they exist."""
    with _reporting_errors(path):
        file = GltfFile(path, project)
        return [file.locate(uri) for uri in file.external_uris]


@contextmanager
def _reporting_errors(path: Path) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except OSError as error:
        raise CrumpleError(f"Cannot read the model {path}: {error.strerror}.") from None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RuntimeError) as error:
        detail = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise CrumpleError(
            f"Cannot read the model {path}: it is not valid glTF 2 ({detail}). Export it again."
        ) from None


class _GltfReader:
    def __init__(self, file: GltfFile) -> None:
        self.file = file
        self.materials = MaterialReader(file)
        self.mesh = cache(self._read_mesh)
        self.nodes: dict[int, Node] = {}
        self.node_count = self.triangle_count = 0

    def model(self) -> Model:
        file, document = self.file, self.file.document
        entries = document.get("nodes", [])
        self._count(nodes=len(entries))
        children = {child for entry in entries for child in entry.get("children", [])}
        tops = [index for index in range(len(entries)) if index not in children]
        for index in tops:
            self._read_node(index, None, 0)
        if len(self.nodes) < len(entries):
            raise file.error("its nodes form a cycle: one is its own ancestor. Export it again.")
        scene = file.entry("scenes", document.get("scene", 0)) if document.get("scenes") else {"nodes": tops}
        listed = dict.fromkeys(scene.get("nodes", []))
        for index in listed:
            file.entry("nodes", index)
        # Some exporters list every node in the scene, and not only the roots.
        roots = [self.nodes[index] for index in listed if not _is_below(self.nodes[index], listed)]
        model = Model(roots, str(document["asset"].get("generator", "")), extras_of(scene))
        for node in model.nodes:
            self._attach_mesh(node, entries[node.index])
        if not self.triangle_count:
            raise file.error("its scene has no triangles. Export it with its meshes.")
        return model

    def _count(self, nodes: int = 0, triangles: int = 0) -> None:
        self.node_count += nodes
        self.triangle_count += triangles
        if self.node_count > MAX_NODES:
            raise self.file.error(f"it has more than the limit of {MAX_NODES:,} nodes. Join some.")
        if self.triangle_count > MAX_TRIANGLES:
            raise self.file.error(f"it has more than the limit of {MAX_TRIANGLES:,} triangles. Simplify it.")

    def _read_node(self, index: int, parent: Node | None, depth: int) -> Node:
        entry = self.file.entry("nodes", index)
        name = str(entry.get("name") or "")
        if index in self.nodes:
            raise self.file.error(f"the node {quote(name or index)} has two parents, or is part of a cycle.")
        if depth > MAX_DEPTH:
            raise self.file.error(f"its nodes are nested more than the limit of {MAX_DEPTH} deep.")
        node = self.nodes[index] = Node(name, extras=extras_of(entry), index=index)
        self._place(node, parent, entry)
        node.children = [self._read_node(child, node, depth + 1) for child in entry.get("children", [])]
        return node

    def _place(self, node: Node, parent: Node | None, transform: dict[str, Any]) -> None:
        node.parent, node.matrix = parent, _matrix(transform)
        node.world = parent.world @ node.matrix if parent else node.matrix.copy()
        if not np.isfinite(node.world).all():
            name = quote(node.name or node.index)
            raise self.file.error(f"the transform of the node {name} is NaN or infinite. Reset it.")

    def _attach_mesh(self, node: Node, entry: dict[str, Any]) -> None:
        if "mesh" not in entry:
            return
        mesh = self.file.entry("meshes", entry["mesh"])
        parts = self.mesh(entry["mesh"], tuple(map(float, entry.get("weights", mesh.get("weights", ())))))
        node.mesh_name, node.extras = str(mesh.get("name") or ""), extras_of(mesh) | node.extras
        node.skinned = "skin" in entry
        triangles = sum(len(primitive.triangles) for primitive, _ in parts)
        self._count(triangles=triangles)
        primitives = [
            self._apply_skin(node, entry["skin"], *part) if node.skinned else part[0] for part in parts
        ]
        instancing = entry.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
        columns = {key.lower(): read_accessor(self.file, at) for key, at in instancing.items()}
        if not columns:
            node.primitives = primitives
            return
        copies = min(len(column) for column in columns.values())
        self._count(copies, triangles * (copies - 1))
        for row in range(copies):
            copy = Node(node.name, primitives=list(primitives), mesh_name=node.mesh_name)
            self._place(copy, node, {key: column[row] for key, column in columns.items()})
            node.children.append(copy)

    def _read_mesh(self, index: int, morph_weights: tuple[float, ...]) -> list[_Part]:
        mesh = self.file.entry("meshes", index)
        parts = []
        for entry in mesh.get("primitives", []):
            if entry.get("mode", TRIANGLES) in (TRIANGLES, STRIP, FAN) and "POSITION" in entry["attributes"]:
                label = f"the mesh {quote(mesh.get('name') or index)}"
                found, triangles = read_geometry(self.file, entry, morph_weights, label)
                material, transforms = (
                    self.materials.get(entry["material"]) if "material" in entry else (None, {})
                )
                found |= {
                    name: transform_uvs(found[name], by) for name, by in transforms.items() if name in found
                }
                primitive = Primitive(
                    found["POSITION"],
                    triangles,
                    normals=found.get("NORMAL"),
                    uvs=found.get("TEXCOORD_0"),
                    colours=found.get("COLOR_0"),
                    material=material,
                    second_uvs=found.get("TEXCOORD_1"),
                )
                parts += [(primitive, found)] if len(triangles) else []
        return parts

    def _apply_skin(self, node: Node, index: int, primitive: Primitive, found: dict[str, Array]) -> Primitive:
        """A skinned mesh is placed by its joints alone, whatever its node's transform."""
        if "JOINTS_0" not in found or "WEIGHTS_0" not in found:
            return primitive
        self.file.reserve(2 * primitive.positions.nbytes)
        skin = self.file.entry("skins", index)
        moves = np.array([np.linalg.pinv(node.world) @ self.nodes[joint].world for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            binds = read_accessor(self.file, skin["inverseBindMatrices"])[: len(moves)]
            moves = moves @ binds.reshape(-1, 4, 4).transpose(0, 2, 1)
        weights = found["WEIGHTS_0"].copy()
        weights[weights.sum(axis=1) <= 0.0, 0] = 1.0
        weights /= weights.sum(axis=1, keepdims=True)
        joints = np.where(weights > 0.0, found["JOINTS_0"], 0).astype(np.int64)
        blend: Any = sum(moves[joints[:, slot], :3] * weights[:, slot, None, None] for slot in range(4))
        positions = np.einsum("nij,nj->ni", blend[:, :, :3], primitive.positions) + blend[:, :, 3]
        if not np.isfinite(positions).all():
            raise self.file.error(f"the skin of the node {quote(node.name or node.index)} holds NaN.")
        normals = primitive.normals
        if normals is not None:
            normals = np.einsum("nij,nj->ni", blend[:, :, :3], normals)
            normals = (normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-12)).astype(
                np.float32
            )
        bones = np.array(skin["joints"])[joints[np.arange(len(joints)), weights.argmax(axis=1)]]
        return replace(primitive, positions=positions.astype(np.float32), normals=normals, bones=bones)


def _is_below(node: Node, indices: dict[int, None]) -> bool:
    return node.parent is not None and (node.parent.index in indices or _is_below(node.parent, indices))


def _matrix(transform: dict[str, Any]) -> Array:
    if "matrix" in transform:
        return np.array(transform["matrix"], np.float64).reshape(4, 4).T
    matrix = np.eye(4)
    if "rotation" in transform:
        rotation = np.array(transform["rotation"], np.float64).reshape(4)
        matrix[:3, :3] = np.transpose(axes_of(rotation / (np.linalg.norm(rotation) or 1.0)))
    matrix[:3, :3] *= np.array(transform.get("scale", (1, 1, 1)), np.float64).reshape(3)
    matrix[:3, 3] = np.array(transform.get("translation", (0, 0, 0)), np.float64).reshape(3)
    return matrix
