"""A project with an imported vehicle and a level that is scaled, turned and moved."""

import json

import levels
import numpy as np
from model_variants import pieces, saved

from crumple import World
from crumple.content.gltf import read_gltf
from crumple.content.models import store
from crumple.kits.world.level import service

PLACEMENT = {"scale": 1.5, "offset": [7, 2, -3], "yaw": 0.6}


def level_nodes():
    """The pier is mirrored and turned by its node, and has no material."""
    *nodes, _ = levels.crossing()
    pier = levels.box("Mirrored", (8, 0, 30), (10, 3, 34), None)
    pier.matrix[:3] = [[0, 0, 1, 2], [0, 2, 0, 0], [1, 0, 0, -5]]
    return [*nodes[1:], pier, levels.sheet("Floor", (-80, 80), (-80, 80))]


def project(folder):
    folder.mkdir()
    levels.project(folder, level_nodes(), **PLACEMENT)
    saved(folder, pieces(folder, "van"), "models/my van.glb")
    settings = json.loads((folder / "crumple.json").read_text())
    settings["archetypes"] = [{"id": "van", "kind": "car", "asset": "models/my van.glb"}]
    settings["scene"] = [{"archetype": "van", "at": [7, -3]}]
    (folder / "crumple.json").write_text(json.dumps(settings))
    return folder


def vehicle(folder):
    """The name that scenes give the imported vehicle, and its number of triangles."""
    [name] = filter(store.source_of, World.from_project(folder).about["models"])
    (path := folder.parent / "imported.glb").write_bytes(store.fetch(name))
    return name, read_gltf(path).triangle_count


def placed(points):
    return service.placed(points, **PLACEMENT)


def assert_is_the_level(corners):
    """`corners` has three rows for each drawn triangle, in Crumple's axes."""
    expected = np.concatenate(
        [
            placed(one.positions @ node.matrix[:3, :3].T + node.matrix[:3, 3])[one.triangles.ravel()]
            for node in level_nodes()
            for one in node.primitives
        ]
    )
    assert corners.shape == expected.shape
    distances = np.linalg.norm(corners[:, None] - expected[None], axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 0.02
