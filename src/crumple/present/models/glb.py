"""Turns a tree of parts into glTF nodes and animations. The same parts always give the same bytes."""

from collections.abc import Sequence

import numpy as np

from crumple.content import gltf
from crumple.core.vectors import ZERO, Vec, sub
from crumple.present.models.clips import Clip
from crumple.present.models.materials import MATERIALS
from crumple.present.models.mesh import MeshPart

_DIGITS = 4
_KEYS_PER_CLIP = 25
_MATERIALS = {name: gltf.Material(name, document=document) for name, document in MATERIALS.items()}


def part_glb(root: MeshPart, clips: Sequence[Clip] = ()) -> bytes:
    """In a model with clips, every node under the root is a joint."""
    node = _node(root, ZERO)
    return gltf.write_glb([node], [_animation(clip, list(node.walk())[1:]) for clip in clips])


def _node(part: MeshPart, parent_pivot: Vec) -> gltf.Node:
    return gltf.Node(
        part.name,
        translation=[round(value, _DIGITS) for value in sub(part.pivot, parent_pivot)],
        primitives=[_primitive(part, material) for material in part.triangles],
        children=[_node(child, part.pivot) for child in part.children],
        extras=part.extras,
    )


def _primitive(part: MeshPart, material: str) -> gltf.Primitive:
    triangles = np.array(part.triangles[material])
    corners, tints = triangles[:, :3] - part.pivot, triangles[:, 3]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return gltf.Primitive(
        corners.reshape(-1, 3).round(_DIGITS),
        np.arange(3 * len(corners)).reshape(-1, 3),
        normals=normals.repeat(3, axis=0).round(_DIGITS),
        colours=tints.repeat(3, axis=0).round(_DIGITS),
        material=_MATERIALS[material],
    )


def _animation(clip: Clip, joints: list[gltf.Node]) -> gltf.Animation:
    times = np.linspace(0.0, 1.0, _KEYS_PER_CLIP)
    poses = [clip.pose(fraction) for fraction in times.tolist()]
    channels = {
        (joint, "rotation"): np.round([pose.rotation(joint.name) for pose in poses], _DIGITS)
        for joint in joints
    }
    shifts = np.array([pose.shift for pose in poses])
    channels[joints[0], "translation"] = (shifts + joints[0].translation).round(_DIGITS)
    return gltf.Animation(clip.name, (clip.seconds * times).round(_DIGITS), channels, clip.extras)
