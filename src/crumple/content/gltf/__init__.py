"""Reads glTF and GLB files into a plain tree of nodes, and writes such a tree as one GLB."""

from crumple.content.gltf.reader import external_files, portable_glb, read_gltf
from crumple.content.gltf.tree import Animation, Material, Model, Node, Primitive, Texture
from crumple.content.gltf.writer import write_glb

__all__ = [
    "Animation",
    "Material",
    "Model",
    "Node",
    "Primitive",
    "Texture",
    "external_files",
    "portable_glb",
    "read_gltf",
    "write_glb",
]
