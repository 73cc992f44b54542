"""The glTF container: its JSON, its binary chunk, and the external files that it references."""

import base64
import binascii
import json
import re
import struct
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

from crumple.content.json_reader import decode
from crumple.content.paths import enclosing_project
from crumple.core.errors import CrumpleError, quote
from crumple.core.files import on_disk, read_file

MAX_FILE_BYTES = 128 * 2**20
"""For a model and the files that it names, together."""
MAX_DECODED_BYTES = 256 * 2**20

MESHOPT_EXTENSIONS = ("EXT_meshopt_compression", "KHR_meshopt_compression")
IMAGE_EXTENSIONS = ("EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu")
COMPRESSION_EXTENSIONS = (
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    *MESHOPT_EXTENSIONS,
    *IMAGE_EXTENSIONS,
)
_SUPPORTED_EXTENSIONS = (
    *COMPRESSION_EXTENSIONS,
    "KHR_texture_transform",
    "KHR_lights_punctual",
    "KHR_materials_",
    "EXT_mesh_gpu_instancing",
)
_GLTF_1 = "it is glTF 1, and only glTF 2 is read. Export it again as glTF 2.0."
_LFS_POINTER = b"version https://git-lfs"
_JSON_CHUNK, _BINARY_CHUNK = b"JSON", b"BIN\0"


def extension_of(entry: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """The first of these extensions that an entry has, or else nothing."""
    extensions = entry.get("extensions", {})
    return next((extensions[name] for name in names if name in extensions), {})


class GltfFile:
    def __init__(self, path: Path, project: Path | None = None) -> None:
        """`project` is the folder of the project that asks for the model, if one does."""
        self.path = path
        self._folder = path.parent.resolve()
        inside = project and self._folder.is_relative_to(project.resolve())
        self._project = project.resolve() if project and inside else enclosing_project(path)
        self._file_bytes = self._decoded_bytes = 0
        self._files: dict[Path, bytes] = {}
        self._buffers: dict[int, memoryview] = {}
        self._decoded_views: dict[object, memoryview] = {}
        self._chunk: memoryview | None = None
        self.data = data = self._read(path, "it")
        self.document = self._parse(self._unpack(data) if data.startswith(b"glTF") else data)

    def error(self, problem: str) -> CrumpleError:
        return CrumpleError(f"Cannot read the model {self.path}: {problem}")

    def entry(self, kind: str, index: object) -> dict[str, Any]:
        """One of the file's accessors, nodes, meshes and so on."""
        entries = self.document.get(kind, [])
        if type(index) is not int or not 0 <= index < len(entries):
            raise self.error(f"it refers to {kind}[{quote(index)}], but has {len(entries)}. Export it again.")
        return dict(entries[index])

    def read_uint(self, entry: dict[str, Any], key: str, default: int | None = None) -> int:
        value = entry.get(key, default)
        if isinstance(value, bool) or not isinstance(value, int | float) or value < 0 or value != int(value):
            raise self.error(f"a {key} is {quote(value)}, and must be a whole number, 0 or more.")
        return int(value)

    def reserve(self, size: int) -> None:
        """Count memory before it is allocated, since a small file can describe a huge mesh."""
        self._decoded_bytes += size
        if self._decoded_bytes > MAX_DECODED_BYTES:
            raise self.error(
                f"its meshes unpack to more than the limit of {MAX_DECODED_BYTES >> 20} MB. Simplify them."
            )

    def view(self, index: object) -> memoryview:
        """The bytes of a buffer view, decompressed."""
        view = self.entry("bufferViews", index)
        if not (compressed := extension_of(view, MESHOPT_EXTENSIONS)):
            return self._slice(view, index)
        if index not in self._decoded_views:
            self._decoded_views[index] = self._decode_meshopt(compressed, index)
        return self._decoded_views[index]

    def _decode_meshopt(self, view: dict[str, Any], index: object) -> memoryview:
        import meshopt

        count, stride = self.read_uint(view, "count"), self.read_uint(view, "byteStride")
        self.reserve(count * stride)
        data = bytes(self._slice(view, index))
        try:
            rows = meshopt.decode_gltf_buffer(data, count, stride, view["mode"], view.get("filter"))
        except (ValueError, RuntimeError):
            raise self.error(
                f"the meshopt data of bufferViews[{index}] is damaged. Export it again."
            ) from None
        return memoryview(rows.tobytes())

    def _slice(self, view: dict[str, Any], index: object) -> memoryview:
        start, size = self.read_uint(view, "byteOffset", 0), self.read_uint(view, "byteLength")
        data = self._buffer(view["buffer"])
        if start + size > len(data):
            raise self.error(f"bufferViews[{index}] runs past the end of its buffer. The file is damaged.")
        return data[start : start + size]

    def read_uri(self, uri: str, what: str) -> bytes:
        """What a URI holds. A file must be in the model's project or, if it has none, in its own folder."""
        if uri[:5].lower() == "data:":
            header, _, body = uri.partition(",")
            try:
                data = unquote_to_bytes(body)
                return base64.b64decode(data + b"==") if header.endswith(";base64") else data
            except binascii.Error:
                raise self.error(f"an embedded {what} is not valid base64. The file is damaged.") from None
        path = self.locate(uri, what)
        if not path.is_file():
            raise self.error(f"its {what} {quote(uri)} is missing. Put it at {path}.")
        if path not in self._files:
            self._files[path] = self._read(path, f"its {what} {quote(uri)}")
        return self._files[path]

    @cached_property
    def external_uris(self) -> list[str]:
        entries = [*self.document.get("buffers", ()), *self.document.get("images", ())]
        return [uri for entry in entries if (uri := entry.get("uri")) and uri[:5].lower() != "data:"]

    def locate(self, uri: str, what: str = "file") -> Path:
        """The file that a URI names, which may be missing."""
        folder, root = self._folder, self._project or self._folder
        place = "the project" if self._project else "the model's folder"
        fix = f"Put the file in {place} and refer to it by a relative name, or export one GLB."
        if re.match(r"\s*([a-z][a-z0-9+.-]+:|//)", uri, re.IGNORECASE):
            raise self.error(f"its {what} {quote(uri)} is a URL, and nothing is ever fetched. {fix}")
        # Some exporters do not escape names, so one with a percent sign may be meant as it stands.
        for spelling in (unquote(uri), uri):
            name = spelling.replace("\\", "/")
            absolute = re.match(r"/|[a-z]:", name, re.IGNORECASE)
            if absolute or not (path := on_disk(folder, name).resolve()).is_relative_to(root):
                raise self.error(f"its {what} {quote(uri)} is outside {place}. {fix}")
            if path.is_file():
                return path
        return (folder / unquote(uri)).resolve()

    def _read(self, path: Path, what: str) -> bytes:
        self._file_bytes += path.stat().st_size if path.is_file() else 0
        if self._file_bytes > MAX_FILE_BYTES:
            raise self.error(
                f"with its buffers and textures it is larger than the limit of {MAX_FILE_BYTES >> 20} MB. "
                "Simplify its meshes or shrink its textures."
            )
        data = read_file(path, MAX_FILE_BYTES)
        if data.startswith(_LFS_POINTER):
            raise self.error(f"{what} is a Git LFS pointer, not the file itself. Run `git lfs pull`.")
        return data

    def _buffer(self, index: int) -> memoryview:
        buffer = self.entry("buffers", index)
        if index not in self._buffers:
            data = memoryview(self.read_uri(buffer["uri"], "buffer")) if "uri" in buffer else self._chunk
            if data is None:
                raise self.error(f"buffers[{index}] is missing: it names no file, and none is embedded.")
            if len(data) < (size := self.read_uint(buffer, "byteLength")):
                name = quote(buffer.get("uri", index))
                raise self.error(f"its buffer {name} is truncated, at {len(data):,} of {size:,} bytes.")
            self._buffers[index] = data
        return self._buffers[index]

    def _unpack(self, data: bytes) -> bytes:
        version, size = struct.unpack_from("<II", data, 4) if len(data) >= 12 else (2, 20)
        if version == 1:
            raise self.error(_GLTF_1)
        if len(data) < size:
            raise self.error(f"it is truncated, at {len(data):,} of {size:,} bytes. Copy or export it again.")
        chunks: dict[bytes, memoryview] = {}
        at = 12
        while at + 8 <= size and len(chunks) < 2:
            length, kind = struct.unpack_from("<I4s", data, at)
            if at + 8 + length > len(data):
                raise self.error("it is truncated: a chunk runs past its end. Copy or export it again.")
            if kind in chunks:
                break
            chunks[kind] = memoryview(data)[at + 8 : at + 8 + length]
            at += 8 + length
        if _JSON_CHUNK not in chunks:
            raise self.error("it has no JSON chunk. The file is damaged.")
        self._chunk = chunks.get(_BINARY_CHUNK)
        return bytes(chunks[_JSON_CHUNK]).rstrip(b"\0")

    def _parse(self, data: bytes) -> dict[str, Any]:
        if not data.strip():
            raise self.error("it is empty.")
        if not data[:256].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
            raise self.error("it is not a glTF or GLB file. Export the model as glTF 2.0.")
        try:
            document: dict[str, Any] = json.loads(decode(data, self.path))
        except json.JSONDecodeError as error:
            raise self.error(f"its JSON is truncated or damaged at line {error.lineno}.") from None
        version = str(document.get("asset", {}).get("version", ""))
        if version.startswith("1") or isinstance(document.get("meshes"), dict):
            raise self.error(_GLTF_1)
        if not version.startswith("2"):
            raise self.error("it is JSON, but not glTF 2: it has no asset.version of 2.0.")
        for name in document.get("extensionsRequired", []):
            if not name.startswith(_SUPPORTED_EXTENSIONS):
                raise self.error(
                    f"it requires the extension {name}, which is not supported. Export it without: "
                    "meshes plain or with Draco or meshopt, and textures as PNG, JPEG, WebP, AVIF or KTX2."
                )
        return document
