"""Small glTF documents, built by hand around one square."""

import base64

import numpy as np

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], "<f4")
FACES = np.array([[0, 1, 2], [2, 1, 3]], "<u2")


def square(data=None, **changes):
    data = data or SQUARE.tobytes() + FACES.tobytes()
    return {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            positions(),
            {"bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
    } | changes


def positions(**changes):
    return {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"} | changes


def unindexed(mode=5, **attributes):
    return [{"primitives": [{"attributes": {"POSITION": 0, **attributes}, "mode": mode}]}]


def buffer_at(uri):
    return square(buffers=[{"byteLength": 60, "uri": uri}])


def textured(uri):
    material = {"name": "Paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    document = square(materials=[material], textures=[{"source": 0}], images=[{"uri": uri}])
    document["meshes"][0]["primitives"][0]["material"] = 0
    return document


def first(model):
    return model.nodes[0].primitives[0]
