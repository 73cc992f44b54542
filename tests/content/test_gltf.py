"""Reading glTF files as exporters write them, and as they get broken."""

import codecs
import io
import json

import DracoPy
import numpy as np
import pytest
import trimesh
from gltf_documents import FACES, SQUARE, buffer_at, first, positions, square, textured, unindexed
from levels import crossing
from PIL import Image

from crumple import CrumpleError
from crumple.content.gltf import read_gltf, write_glb


@pytest.fixture
def read(tmp_path):
    def read(contents):
        path = tmp_path / "model.gltf"
        path.write_bytes(contents if isinstance(contents, bytes) else json.dumps(contents).encode())
        return read_gltf(path)

    return read


def test_names_extras_and_nesting_are_kept_as_they_are(read):
    nodes = [
        {"name": "a b", "children": [1, 2], "rotation": [0, 0.5**0.5, 0, 0.5**0.5], "scale": [2, 2, 2]},
        {"name": "a b", "mesh": 0, "translation": [0, 0, 1], "extras": {"data": "wheel"}},
        {"extras": "text"},
    ]
    model = read(codecs.BOM_UTF8 + json.dumps(square(nodes=nodes)).encode())
    for each in (model, read(write_glb(model.roots))):
        assert [(node.name, node.extras) for node in each.nodes] == [
            ("a b", {}),
            ("a b", {"data": "wheel"}),
            ("", {}),
        ]
        assert each.nodes[1].world[:3, 3] == pytest.approx([2, 0, 0])


def test_another_reader_opens_what_is_written():
    scene = trimesh.load(io.BytesIO(write_glb(crossing())), "glb")
    assert scene.bounds.tolist() == [[-80, 0, -80], [80, 4, 80]]


@pytest.mark.parametrize("uri", ["my%20maps/a.png", "my maps\\a.png", "./my maps/a.png"])
def test_a_texture_is_found_however_its_name_is_spelt_and_then_embedded(read, tmp_path, uri):
    (tmp_path / "my maps").mkdir()
    Image.new("RGB", (2, 2)).save(tmp_path / "my maps" / "a.png")
    again = read(write_glb(read(textured(uri)).roots))
    assert first(again).material.texture.data == (tmp_path / "my maps" / "a.png").read_bytes()


@pytest.mark.parametrize(("mode", "triangles"), [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[0, 1, 2], [0, 2, 3]])])
def test_strips_and_fans_become_triangles(read, mode, triangles):
    found = first(read(square(meshes=unindexed(mode)))).triangles
    assert [np.roll(one, -one.argmin()).tolist() for one in found] == triangles


def test_interleaved_and_quantised_vertices_are_unpacked(read):
    data = np.column_stack([SQUARE * 32767, np.full(4, 9)]).astype("<i2").tobytes()
    document = square(data, meshes=unindexed(), accessors=[positions(componentType=5122, normalized=True)])
    document["bufferViews"][0]["byteStride"] = 8
    assert first(read(document)).positions.tolist() == SQUARE.tolist()


def test_a_sparse_accessor_replaces_some_vertices(read):
    where = {"bufferView": 0, "byteOffset": 52, "componentType": 5123}
    sparse = {"count": 1, "indices": where, "values": {"bufferView": 0, "byteOffset": 36}}
    model = read(square(meshes=unindexed(), accessors=[positions(sparse=sparse)]))
    assert first(model).positions[2].tolist() == [1, 1, 0]


def test_draco_is_decoded(read):
    data = DracoPy.encode(SQUARE, FACES, tex_coord=SQUARE[:, :2].astype(float) / 2)
    ids = {one["data"].shape[1]: one["unique_id"] for one in DracoPy.decode(data).attributes}
    draco = {"bufferView": 0, "attributes": {"POSITION": ids[3], "TEXCOORD_0": ids[2]}}
    meshes = unindexed(4, TEXCOORD_0=1)
    meshes[0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": draco}
    layout = {"meshes": meshes, "accessors": [positions(), positions(type="VEC2")]}
    found = first(read(square(data, **layout)))
    assert np.array(sorted(found.positions.round(2).tolist())) == pytest.approx(
        np.array(sorted(SQUARE.tolist()))
    )
    assert found.uvs == pytest.approx(found.positions[:, :2] / 2, abs=0.01)
    with pytest.raises(CrumpleError, match="Draco data"):
        read(square(data[:20], **layout))


def test_a_skinned_mesh_stands_where_its_joints_put_it(read):
    data = SQUARE.tobytes() + bytes(16) + bytes([255, 0, 0, 0] * 4)
    small = {"componentType": 5121, "type": "VEC4"}
    accessors = [
        positions(),
        positions(byteOffset=48, **small),
        positions(byteOffset=64, normalized=True, **small),
    ]
    nodes = [{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"translation": [0, 0, 2]}]
    meshes = unindexed(JOINTS_0=1, WEIGHTS_0=2)
    node = read(square(data, accessors=accessors, nodes=nodes, meshes=meshes, skins=[{"joints": [1]}])).nodes[
        0
    ]
    assert node.skinned
    assert node.placed(node.primitives[0]) == pytest.approx(SQUARE + np.array([0, 0, 2]), abs=1e-5)


BROKEN = {
    "is empty": b"",
    "not a glTF or GLB": b"Kaydara FBX Binary",
    "is truncated, at": write_glb(crossing())[:-9],
    "JSON is truncated": json.dumps(square()).encode()[:90],
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n",
    "glTF 1": square(asset={"version": "1.0"}),
    "requires the extension EXT_unheard_of": square(extensionsRequired=["EXT_unheard_of"]),
    "buffer 'gone.bin' is missing": buffer_at("gone.bin"),
    "texture 'gone.png' is missing": textured("gone.png"),
    "not a whole PNG": textured("model.gltf"),
    "is a URL": buffer_at("https://models.invalid/a.bin"),
    "outside the model's folder": buffer_at("..%2Fa.bin"),
    "is outside": buffer_at("C:\\art\\a.bin"),
    "form a cycle": square(nodes=[{"children": [1]}, {"children": [0], "mesh": 0}]),
    "two parents": square(nodes=[{"children": [1]}, {"children": [1], "mesh": 0}]),
    r"meshes\[-1\]": square(nodes=[{"mesh": -1}]),
    "index out of range": square(SQUARE.tobytes() + (FACES + 1).tobytes()),
    "vertex that is NaN": square((SQUARE * np.nan).tobytes() + FACES.tobytes()),
    "transform of the node": square(nodes=[{"mesh": 0, "scale": [1, float("nan"), 1]}]),
    "past the end": square(meshes=unindexed(), accessors=[positions(count=9)]),
    "limit of 256 MB": square(meshes=unindexed(), accessors=[positions(count=10**12)]),
    "no triangles": square(meshes=unindexed(0)),
    "not valid glTF 2": square(nodes=[7]),
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_file_gets_a_message_that_names_the_cause(read, message):
    with pytest.raises(CrumpleError, match=message):
        read(BROKEN[message])


def test_a_link_that_leaves_the_folder_is_not_followed(read, tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("elsewhere") / "a.bin"
    outside.write_bytes(SQUARE.tobytes() + FACES.tobytes())
    (tmp_path / "a.bin").symlink_to(outside)
    with pytest.raises(CrumpleError, match="outside the model's folder"):
        read(buffer_at("a.bin"))


def test_a_file_past_the_limit_is_refused_unread(read, tmp_path):
    with (tmp_path / "a.bin").open("wb") as file:
        file.truncate(129 * 2**20)
    with pytest.raises(CrumpleError, match="limit of 128 MB"):
        read(buffer_at("a.bin"))
