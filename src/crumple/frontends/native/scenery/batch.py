"""Static batching: merges many small shapes into a few meshes."""

from collections.abc import Sequence

import numpy as np
from panda3d.core import ColorAttrib

from crumple.core.vectors import Vec
from crumple.frontends.native.lighting import SHADOW_MASK
from crumple.frontends.native.rotations import to_quat
from crumple.frontends.native.shading import Floats, Node, mesh, shader, srgb_to_linear
from crumple.present.models.mesh import MeshPart, SurfaceFinish

_COLOURS = {
    "asphalt": "#55575c", "runway": "#4a4c52", "concrete": "#bdbab1", "dirt": "#a07c56", "grass": "#62873f",
    "sand": "#d6bf8a", "mud": "#5e4730", "ice": "#c5e2ee", "snow": "#eef2f5", "gravel": "#938d84",
    "wood": "#c0914f", "metal": "#5b7a99",
}  # fmt: skip


def finish(colour: str, style: str = "PLAIN") -> SurfaceFinish:
    """A material's name or "#rrggbb". The style is PLAIN, GRAIN, FACADE, WATER or GLOW."""
    known = len(colour) == 7 and colour[0] == "#" and set(colour[1:].lower()) <= set("0123456789abcdef")
    return SurfaceFinish(style, srgb_to_linear(colour if known else _COLOURS.get(colour, "#999999")))


class MeshBatch:
    def __init__(self) -> None:
        self._triangles: dict[str, list[Floats]] = {}
        """By style. Each triangle is three corners and a tint."""

    def add(self, part: MeshPart, at: Vec = (0, 0, 0), rotation: Sequence[float] = (0, 0, 0, 1)) -> None:
        turn = to_quat(rotation)
        axes = np.array([tuple(turn.xform(tuple(axis))) for axis in np.eye(3)])
        for style, listed in part.triangles.items():
            triangles = np.array(listed, float)
            triangles[:, :3] = triangles[:, :3] @ axes + at
            self._triangles.setdefault(style, []).append(triangles)

    def sheet(self, look: SurfaceFinish, grid: Floats, tints: Floats | None = None) -> None:
        """A surface through rows and columns of points. `tints` has one for each cell."""
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]
        tint = np.broadcast_to(look.tint if tints is None else tints, a.shape)
        halves = np.stack([a, c, b, tint, b, c, d, tint], axis=2).reshape(-1, 4, 3)
        self._triangles.setdefault(look.material, []).append(halves)

    def build(self, parent: Node, layer: int | None = None) -> Node:
        """With a `layer` it is flat on the ground: it casts no shadow, and covers lower layers."""
        node = parent.attach_new_node("batch")
        for style, parts in self._triangles.items():
            triangles = np.concatenate(parts)
            corners = triangles[:, :3]
            normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
            normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)
            colours = np.hstack([triangles[:, 3], np.ones((len(triangles), 1))])
            drawn = mesh(
                node, vertex=corners.reshape(-1, 3), normal=normals.repeat(3, 0), color=colours.repeat(3, 0)
            )
            drawn.set_attrib(ColorAttrib.make_vertex())
            drawn.set_shader(shader("surface", style))
        if layer is not None:
            node.hide(SHADOW_MASK)
            node.set_depth_offset(layer)
        return node
