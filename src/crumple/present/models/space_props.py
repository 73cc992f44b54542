"""Space props: a station, an asteroid and a hulk. Renderers stretch each to its solid's box."""

import math

from crumple.core.vectors import Vec, dot, scale, unit
from crumple.present.models import materials as f
from crumple.present.models.mesh import MeshPart, SurfaceFinish, chamfered_rect, circle
from crumple.present.models.ships import ARMOUR, PLATE, hull

_ROCK = SurfaceFinish("driver", (0.2, 0.165, 0.14))
_BURNT = f.SLATE.shaded(0.8)
_CRATERS = [unit((math.sin(7.1 * n), math.sin(3.7 * n + 1), math.cos(5.3 * n))) for n in range(16)]


def station() -> MeshPart:
    root = MeshPart("station", extras={"size": [48.0, 26.0, 48.0]})
    body = root.part("Body")
    rim = [
        [(x * (21 + out), 13 + up, z * (21 + out)) for out, up in chamfered_rect(3, 2.2, 1.1)]
        for x, z in circle(1, 48)
    ]
    body.loft(
        lambda band, _: f.FLASH if band % 12 == 5 else PLATE.shaded(1 - band % 3 / 7), [*rim, rim[0]], False
    )
    for x, z in circle(1, 72):
        body.box(f.HEADLIGHT, (23.8 * x, 13.0, 23.8 * z), (0.7, 0.45, 0.7))
    core = (
        (0, 0.6),
        (3, 2.5),
        (7, 2.5),
        (9, 8),
        (12.6, 9),
        (13.2, 9),
        (16, 7),
        (18, 3),
        (22, 3),
        (23, 5),
        (23.6, 5),
        (26, 1),
    )
    body.loft(
        lambda band, side: f.HEADLIGHT if band in (4, 9) and side % 2 else PLATE if band % 2 else ARMOUR,
        [[(x, y, z) for x, z in circle(radius, 24)] for y, radius in core],
    )
    for x, z in circle(1, 6):
        body.tube(ARMOUR, [(7 * x, 13.0, 7 * z), (20 * x, 13.0, 20 * z)], 1.1)
        body.box(f.STARBOARD, (21 * x, 15.5, 21 * z), (0.8, 0.8, 0.8), 0.2)
    for x, z in circle(1, 4):
        body.tube(f.CHROME, [(0.0, 5.0, 0.0), (13 * x, 5.0, 13 * z)], 0.3, 4)
        body.box(f.OVERALLS, (13 * x, 5.0, 13 * z), (9.0, 0.2, 9.0))
    return root


def asteroid() -> MeshPart:
    root = MeshPart("asteroid", extras={"size": [2.0, 2.0, 2.0]})

    def surface(way: Vec) -> Vec:
        x, y, z = way
        lumps = 0.1 * math.sin(3 * x + 1) * math.cos(4 * y + z) + 0.05 * math.sin(7 * z + 5 * x)
        pits = sum(math.exp(45 * (dot(way, crater) - 1)) for crater in _CRATERS)
        grit = 0.02 * math.sin(31 * x * y + 17 * z)
        # It swells toward the corners of its box, which is what ships and shots hit.
        x, y, z = scale(way, (1.05 + lumps + grit - 0.14 * pits) / (x**4 + y**4 + z**4) ** 0.12)
        return x, y + 1, z

    tilts = [math.pi * step / 16 for step in range(17)]
    rings = [[surface((x, math.cos(tilt), z)) for x, z in circle(math.sin(tilt), 26)] for tilt in tilts]
    root.part("Body").loft(lambda band, side: _ROCK.shaded(1 + 0.15 * math.sin(band * side)), rings)
    return root


def hulk() -> MeshPart:
    root = MeshPart("hulk", extras={"size": [4.0, 2.0, 6.0]})
    body = root.part("Body")
    hull(body, [(-3.0, 0.6, 0.5, 1.5), (-1.8, 1.0, 0.1, 1.9), (-0.6, 0.9, 0.2, 1.7)], _BURNT, f.TRIM)
    hull(body, [(1.3, 0.8, 0.3, 1.5), (3.0, 0.2, 0.5, 0.8)], _BURNT, f.TRIM)
    for rib, (x, y) in enumerate(circle(0.7, 7)):
        body.tube(ARMOUR, [(x, 1 + y, -0.7), (1.3 * x, 1 + 1.2 * y, 0.1 + rib % 3 * 0.6)], 0.07, 4)
        body.box(f.AMBER, (0.8 * x, 1 + 0.8 * y, -0.55 + rib % 2 * 1.8), (0.25, 0.2, 0.2), 0.05)
    body.box(_BURNT, (1.35, 0.9, -1.7), (1.3, 0.15, 1.6), lean=0.5)
    body.box(ARMOUR, (-1.2, 1.1, -2.0), (0.7, 0.5, 0.9), lean=-0.6)
    return root
