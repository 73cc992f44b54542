"""Models as optimisers write them, and what players are given in their place.

The files in textures/ are 8 by 8 pixels, RED above BLUE, encoded by `basisu -ktx2` with and without `-uastc`.
"""

import base64
import io
import json
import struct
import sys
from importlib.util import find_spec
from pathlib import Path

import meshopt
import numpy as np
import pytest
from gltf_documents import FACES, SQUARE, first, positions, square, textured, unindexed
from PIL import Image

from crumple import CrumpleError, World
from crumple.content.gltf import Node, Primitive, portable_glb, read_gltf, write_glb
from crumple.content.level import read_level
from crumple.content.models import import_vehicle, store
from crumple.frontends.server.file_watcher import FileWatcher
from crumple.kits.world.level import Level
from crumple.present.models import model_glb

RED, BLUE = (200, 30, 30, 255), (30, 30, 200, 128)
TEXTURES = Path(__file__).parent / "textures"
needs_ktx2 = pytest.mark.skipif(not find_spec("opengl_basisu"), reason="The KTX2 decoder has no wheel here")


def save(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


@pytest.fixture
def read(tmp_path):
    return lambda document: read_gltf(save(tmp_path / "model.gltf", document))


def data_uri(data):
    return "data:;base64," + base64.b64encode(data).decode()


def split(glb):
    [length] = struct.unpack_from("<I", glb, 12)
    return json.loads(glb[20 : 20 + length]), glb[28 + length :]


def encoded(kind, image=None):
    if kind in ("etc1s", "uastc"):
        return (TEXTURES / f"{kind}.ktx2").read_bytes()
    if image is None:
        image = Image.new("RGBA", (8, 8), RED)
        image.paste(BLUE, (0, 4, 8, 8))
    image.save(file := io.BytesIO(), kind, lossless=True, quality=100)
    return file.getvalue()


def with_texture(extension, data):
    textures = [{"extensions": {extension: {"source": 0}}}]
    required = {"extensionsUsed": [extension], "extensionsRequired": [extension]}
    return textured(data_uri(data)) | {"textures": textures} | required


def packed_square(extension="EXT_meshopt_compression", version=0):
    vertices = meshopt.encode_gltf_buffer(meshopt.encode_filter_exp(SQUARE, 15), "ATTRIBUTES", version)
    triangles = meshopt.encode_gltf_buffer(FACES, "TRIANGLES")
    streams = [
        {"byteLength": len(vertices), "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"},
        {"byteLength": len(triangles), "byteStride": 2, "count": 6, "mode": "TRIANGLES"},
    ]
    streams[0]["filter"], streams[1]["byteOffset"] = "EXPONENTIAL", len(vertices)
    document = square(vertices + triangles, extensionsRequired=[extension])
    document["buffers"].append({"byteLength": 60, "extensions": {extension: {"fallback": True}}})
    document["bufferViews"] = [
        {"buffer": 1, "byteLength": one["count"] * one["byteStride"], "extensions": {extension: one}}
        for one in (stream | {"buffer": 0} for stream in streams)
    ]
    document["accessors"][1] |= {"bufferView": 1, "byteOffset": 0}
    return document


@pytest.mark.parametrize("variant", [("EXT_meshopt_compression", 0), ("KHR_meshopt_compression", 1)])
def test_meshopt_is_decoded(read, variant):
    found = first(read(packed_square(*variant)))
    assert found.positions.tolist() == SQUARE.tolist()
    assert [np.roll(one, -one.argmin()).tolist() for one in found.triangles] == [[0, 1, 2], [1, 3, 2]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"byteLength": 9}, "meshopt data"),
        ({"byteStride": 7}, "meshopt data"),
        ({"mode": "OTHER"}, "meshopt data"),
        ({"count": 10**10}, "limit of 256 MB"),
    ],
)
def test_damaged_meshopt_is_refused(read, change, message):
    document = packed_square()
    document["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] |= change
    with pytest.raises(CrumpleError, match=message):
        read(document)


FORMATS = [
    ("EXT_texture_webp", "webp"),
    ("EXT_texture_avif", "avif"),
    pytest.param("KHR_texture_basisu", "etc1s", marks=needs_ktx2),
    pytest.param("KHR_texture_basisu", "uastc", marks=needs_ktx2),
]


@pytest.mark.parametrize(("extension", "kind"), FORMATS)
def test_a_compressed_texture_is_written_as_a_png_with_no_extension(read, extension, kind):
    document, binary = split(write_glb(read(with_texture(extension, encoded(kind))).roots))
    assert "extensions" not in json.dumps(document)
    entry = document["images"][document["textures"][0]["source"]]
    image = Image.open(io.BytesIO(binary[document["bufferViews"][entry["bufferView"]]["byteOffset"] :]))
    assert (entry["mimeType"], image.format, image.size) == ("image/png", "PNG", (8, 8))
    assert image.getpixel((0, 0)) == pytest.approx(RED, abs=10)
    assert image.getpixel((0, 7)) == pytest.approx(BLUE, abs=10)


@pytest.mark.parametrize(("extension", "kind"), FORMATS)
def test_a_truncated_texture_is_refused(read, extension, kind):
    with pytest.raises(CrumpleError, match="its texture 0 is not a whole"):
        read(with_texture(extension, encoded(kind)[:-20]))


@pytest.mark.parametrize(("colour", "mime_type"), [(RED, "image/jpeg"), (BLUE, "image/png")])
def test_a_large_texture_becomes_a_jpeg_unless_it_has_transparency(read, colour, mime_type):
    data = encoded("webp", Image.new("RGBA", (1100, 1000), colour))
    texture = first(read(with_texture("EXT_texture_webp", data))).material.texture
    assert texture.mime_type == mime_type
    assert Image.open(io.BytesIO(texture.data)).convert("RGBA").getpixel((9, 9)) == pytest.approx(
        colour, abs=2
    )


@pytest.mark.parametrize("side", [9000, 10000, 16000])
def test_a_vast_texture_is_refused_before_it_is_decoded(read, side):
    data = bytearray(encoded("webp", Image.new("RGB", (8, 8))))
    struct.pack_into("<I", data, 21, (side - 1) | (side - 1) << 14)
    with pytest.raises(CrumpleError, match="64 megapixels"):
        read(with_texture("EXT_texture_webp", data))


def test_without_the_ktx2_decoder_the_message_says_how_to_get_it(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "opengl_basisu", None)
    with pytest.raises(CrumpleError, match="pip install opengl-basisu"):
        read(with_texture("KHR_texture_basisu", encoded("etc1s")))


def with_uv_transform(transform):
    document = textured(data_uri(encoded("png")))
    document["bufferViews"][0]["byteStride"] = 12
    document["accessors"] = [positions(), positions(type="VEC2")]
    document["meshes"] = unindexed(TEXCOORD_0=1)
    document["meshes"][0]["primitives"][0]["material"] = 0
    reference = document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    reference["extensions"] = {"KHR_texture_transform": transform}
    return document


def test_a_texture_transform_is_baked_into_the_uvs(read):
    model = read(with_uv_transform({"offset": [0, 1], "rotation": np.pi / 2, "scale": [2, 3]}))
    assert first(model).uvs == pytest.approx(np.array([[0, 1], [0, -1], [3, 1], [3, -1]]), abs=1e-6)
    assert b"KHR_texture_transform" not in write_glb(model.roots)


def test_textures_that_share_uvs_but_not_a_transform_keep_their_own(read):
    document = with_uv_transform({"scale": [2, 3]})
    document["materials"][0]["normalTexture"] = {"index": 0}
    model = read(document)
    assert first(model).uvs.tolist() == SQUARE[:, :2].tolist()
    assert split(write_glb(model.roots))[0]["extensionsUsed"] == ["KHR_texture_transform"]


def test_default_morph_weights_are_applied_and_a_nodes_win_over_its_meshs(read):
    meshes = unindexed()
    meshes[0]["weights"], meshes[0]["primitives"][0]["targets"] = [0.5, 0.25], [{"POSITION": 0}] * 2
    nodes = [{"mesh": 0}, {"mesh": 0, "weights": [0, 2]}, {"mesh": 0, "weights": [0, 0]}]
    model = read(square(meshes=meshes, nodes=nodes))
    assert [node.primitives[0].positions.max() for node in model.nodes] == [1.75, 3, 1]


def test_normals_are_written_at_unit_length_and_nodes_without_shear(tmp_path):
    sheared = np.array([[1, 0.5, 0, 7], [0, 2, 0, 0], [0.3, 0, 1, 0], [0, 0, 0, 1]])
    node = Node("Rock", sheared, [Primitive(SQUARE, FACES, normals=SQUARE * 0.99)])
    (tmp_path / "rock.glb").write_bytes(write_glb([node]))
    outer, inner = read_gltf(tmp_path / "rock.glb").nodes
    assert inner.world == pytest.approx(sheared)
    assert np.linalg.norm(inner.primitives[0].normals, axis=1) == pytest.approx(1)
    for axes in (outer.matrix[:3, :3], inner.matrix[:3, :3]):
        assert np.triu(axes.T @ axes, 1) == pytest.approx(0)


def textured_van(uri):
    document, binary = split(model_glb("van"))
    document["buffers"][0]["uri"] = data_uri(binary)
    document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
    return document | {"textures": [{"source": 0}], "images": [{"uri": uri}]}


def project_with_texture(folder, uri, file_name="crumple.json"):
    (folder / "textures").mkdir(parents=True)
    (folder / "textures" / "a.png").write_bytes(encoded("png"))
    save(folder / "models" / "van.gltf", textured_van(uri))
    save(folder / "models" / "town.gltf", textured(uri))
    kits = {"vehicle.driveable": {}, "world.level": {"file": "town.gltf"}}
    return save(folder / file_name, {"kits": kits, "models": {"models/van.gltf": {}}})


@pytest.mark.parametrize("file_name", ["crumple.json", "game.json"])
def test_a_texture_may_be_anywhere_in_the_project(tmp_path, file_name):
    world = World.from_project(project_with_texture(tmp_path, "../textures/a.png", file_name))
    assert encoded("png") in world.service(Level).model()
    assert encoded("png") in store.fetch(world.about["models"][-1])


def test_a_model_opened_alone_may_use_the_project_that_it_lies_in(tmp_path):
    project = project_with_texture(tmp_path, "../textures/a.png")
    assert encoded("png") in import_vehicle(tmp_path / "models" / "van.gltf").glb
    assert read_level(tmp_path / "models" / "town.gltf")["model"]
    project.unlink()
    with pytest.raises(CrumpleError, match="outside the model's folder"):
        import_vehicle(tmp_path / "models" / "van.gltf")


@pytest.mark.parametrize("uri", ["../../a.png", "..%2F..%2Fa.png", "..\\..\\a.png", "../link/a.png"])
def test_a_texture_outside_the_project_is_refused_even_inside_another(tmp_path, uri):
    save(tmp_path / "crumple.json", {})
    (tmp_path / "a.png").write_bytes(encoded("png"))
    project = project_with_texture(tmp_path / "game", uri, "game.json")
    (tmp_path / "game" / "link").symlink_to(tmp_path)
    with pytest.raises(CrumpleError, match="outside the project"):
        World.from_project(project)


def test_saving_a_texture_in_another_folder_is_noticed_for_a_reload(tmp_path):
    watcher = FileWatcher(project_with_texture(tmp_path, "../textures/a.png"))
    before = watcher.scan()
    (tmp_path / "textures" / "a.png").write_bytes(encoded("png", Image.new("RGB", (64, 64))))
    assert watcher.scan() != before


def test_a_model_that_is_not_imported_is_rewritten_only_if_it_needs_a_decoder(tmp_path):
    (plain := tmp_path / "plain.glb").write_bytes(model_glb("person"))
    assert portable_glb(plain, tmp_path) == model_glb("person")
    packed = save(tmp_path / "packed.glb", with_texture("EXT_texture_webp", encoded("webp")))
    assert split(portable_glb(packed, tmp_path))[0]["images"][0]["mimeType"] == "image/png"


def test_a_vehicle_whose_names_gltfpack_removed_gets_a_note(tmp_path):
    document = textured_van(data_uri(encoded("png")))
    document["asset"]["generator"] = "gltfpack 1.3"
    for node in document["nodes"]:
        del node["name"]
    assert "-kn -km -ke" in import_vehicle(save(tmp_path / "van.gltf", document)).findings.notes[0]
