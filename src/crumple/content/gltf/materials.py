"""Reads materials, and the images that they use."""

from functools import cache
from typing import Any

from crumple.content.gltf.container import IMAGE_EXTENSIONS, GltfFile, extension_of
from crumple.content.gltf.images import ImageReader
from crumple.content.gltf.tree import Array, Material, Texture
from crumple.content.gltf.uvs import extract_uv_transforms


def extras_of(entry: dict[str, Any]) -> dict[str, Any]:
    extras = entry.get("extras")
    return extras if isinstance(extras, dict) else {}


class MaterialReader:
    def __init__(self, file: GltfFile) -> None:
        self._file = file
        self._images = ImageReader(file)
        self.get = cache(self._read)
        self._texture = cache(self._read_texture)

    def _read(self, index: int) -> tuple[Material, dict[str, Array]]:
        """The material, and the transforms that were taken out of it, as `extract_uv_transforms` gives."""
        entry = self._file.entry("materials", index)
        document = self._with_textures({key: value for key, value in entry.items() if key != "extras"})
        # Today's viewers no longer draw the specular and glossiness model, so its colours are carried over.
        if old := document.get("extensions", {}).pop("KHR_materials_pbrSpecularGlossiness", None):
            renamed = {"diffuseFactor": "baseColorFactor", "diffuseTexture": "baseColorTexture"}
            carried = {new: old[name] for name, new in renamed.items() if name in old}
            document.setdefault("pbrMetallicRoughness", carried | {"metallicFactor": 0.0})
        surface = document.get("pbrMetallicRoughness", {})
        transforms = extract_uv_transforms(document)
        material = Material(
            str(entry.get("name") or ""),
            tuple(float(part) for part in surface.get("baseColorFactor", (1, 1, 1, 1))),
            surface.get("baseColorTexture", {}).get("index"),
            extras_of(entry),
            document,
        )
        return material, transforms

    def _with_textures(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {
            key: self._texture(item) if key == "index" else self._with_textures(item)
            for key, item in value.items()
        }

    def _read_texture(self, index: int) -> Texture:
        file = self._file
        texture = file.entry("textures", index)
        # A texture's own source is a fallback in a core format, which needs no conversion.
        source = texture.get("source", extension_of(texture, IMAGE_EXTENSIONS).get("source"))
        sampler = file.entry("samplers", texture["sampler"]) if "sampler" in texture else {}
        return Texture(*self._images.get(source), sampler)
