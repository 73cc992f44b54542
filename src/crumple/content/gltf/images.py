"""Reads a model's images. Core glTF allows only PNG and JPEG, so the other formats are converted."""

import io
import warnings
from functools import cache
from typing import TYPE_CHECKING

from crumple.content.gltf.container import GltfFile
from crumple.core.errors import CrumpleError, quote

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_IMAGE_PIXELS = 8192**2
MAX_TOTAL_PIXELS = 32 * 4096**2
"""Both count only the images that are converted."""

_MAX_OPAQUE_PNG_PIXELS = 1024**2
"""A larger opaque image becomes a JPEG: as a PNG, a 4K photograph takes tens of MB in every save."""
_JPEG_QUALITY = 92
_KTX2_SIGNATURE = b"\xabKTX 20\xbb"


class ImageReader:
    def __init__(self, file: GltfFile) -> None:
        self._file = file
        self._pixels = 0
        self.get = cache(self._read)

    def _read(self, index: int) -> tuple[bytes, str]:
        """A PNG or JPEG file, and its MIME type."""
        file = self._file
        entry = file.entry("images", index)
        external = entry.get("uri") in file.external_uris
        label = f"its texture {quote(entry['uri'] if external else entry.get('name') or index)}"
        data = (
            file.read_uri(entry["uri"], "texture")
            if "uri" in entry
            else bytes(file.view(entry["bufferView"]))
        )
        if data.startswith(b"\x89PNG") and b"IEND" in data:
            return data, "image/png"
        if data.startswith(b"\xff\xd8") and b"\xff\xd9" in data:
            return data, "image/jpeg"
        decode = self._decode_ktx2 if data.startswith(_KTX2_SIGNATURE) else self._decode_webp_or_avif
        return _encode(decode(data, label))

    def _decode_webp_or_avif(self, data: bytes, label: str) -> "Image":
        from PIL import Image

        try:
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                image = Image.open(io.BytesIO(data), formats=("WEBP", "AVIF"))
            self._reserve(image.width * image.height, label)
            return image.convert("RGBA")
        except Image.DecompressionBombError:
            raise self._too_large(label) from None
        except (OSError, SyntaxError, RuntimeError):  # Pillow's decoders share no narrower base
            raise self._file.error(
                f"{label} is not a whole PNG, JPEG, WebP, AVIF or KTX2 image. Save it as one."
            ) from None

    def _decode_ktx2(self, data: bytes, label: str) -> "Image":
        from PIL import Image

        try:
            import opengl_basisu
        except ModuleNotFoundError:
            raise self._file.error(
                f"{label} is KTX2, whose decoder has no wheel for this platform or Python. Export it as PNG, "
                "JPEG or WebP, or build the decoder with a C++ compiler: pip install opengl-basisu"
            ) from None
        try:
            texture = opengl_basisu.open(data)
            self._reserve(texture.width * texture.height, label)
            return Image.fromarray(texture.transcode(opengl_basisu.Target.RGBA8).data)
        except opengl_basisu.BasisuError:
            raise self._file.error(
                f"{label} is not a whole KTX2 image in ETC1S or UASTC. Encode it again."
            ) from None

    def _reserve(self, pixels: int, label: str) -> None:
        """Count pixels before they are decoded, since a small file can describe a huge image."""
        self._pixels += pixels
        if pixels > MAX_IMAGE_PIXELS or self._pixels > MAX_TOTAL_PIXELS:
            raise self._too_large(label)

    def _too_large(self, label: str) -> CrumpleError:
        return self._file.error(
            f"{label} passes the limit for WebP, AVIF and KTX2, which is {MAX_IMAGE_PIXELS >> 20} megapixels "
            f"each and {MAX_TOTAL_PIXELS >> 20} in all. Shrink its textures."
        )


def _encode(image: "Image") -> tuple[bytes, str]:
    output = io.BytesIO()
    if image.getchannel("A").getextrema() == (255, 255):
        image = image.convert("RGB")
        if image.width * image.height > _MAX_OPAQUE_PNG_PIXELS:
            # Subsampling would mix the channels of normal and roughness maps, which are unrelated.
            image.save(output, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
            return output.getvalue(), "image/jpeg"
    image.save(output, "PNG", compress_level=3, icc_profile=None)
    return output.getvalue(), "image/png"
