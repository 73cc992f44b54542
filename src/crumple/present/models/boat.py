"""The boat: a launch with a hard chine, a foredeck and a wheelhouse. Its origin is under its keel."""

from itertools import pairwise

from crumple.core.vectors import Vec
from crumple.present.models import materials as f
from crumple.present.models.common_parts import SIDES, driver, seat
from crumple.present.models.mesh import MeshPart, Ring, SurfaceFinish
from crumple.present.models.shapes import Y, Z, blades, deflect_extras, lamp, sockets, spin_extras, subdivide

_SIZE_M = (2.4, 1.6, 7.0)
_STATIONS = (
    (-3.3, 1.08, 0.14, 1.1),
    (-2.0, 1.18, 0.03, 1.1),
    (0.0, 1.2, 0.0, 1.16),
    (1.4, 1.06, 0.02, 1.28),
    (2.4, 0.72, 0.2, 1.4),
    (3.1, 0.32, 0.7, 1.5),
    (3.5, 0.03, 1.36, 1.56),
)
"""Each is z, the half beam, and the heights of the keel and the sheer."""
_SOLE_Y, _COCKPIT_Z = 0.72, (-2.9, 0.9)
_BOW_Z, _STERN_Z = 1.9, -2.4


def boat() -> MeshPart:
    root = MeshPart("boat", extras={"size": list(_SIZE_M)})
    body = root.part("Body")
    bow, stern = root.part("Hull_Bow", (0.0, 0.8, 2.6)), root.part("Hull_Stern", (0.0, 0.6, -3.0))
    port, starboard = (root.part(f"Hull_{side}", (left * 1.1, 0.6, 0.0)) for side, left in SIDES)
    rings = subdivide([_section(*station) for station in _STATIONS], 0.35)
    colours = (f.SLATE, f.WHITE, f.PAINT, f.PAINT, f.WHITE, f.TRIM)
    for one, other in pairwise(rings):
        z = (one[0][2] + other[0][2]) / 2
        for flank, left in ((port, 1.0), (starboard, -1.0)):
            plating = bow if z > _BOW_Z else stern if z < _STERN_Z else flank
            lines = [[(left * x, y, along) for x, y, along in ring] for ring in (one, other)]
            plating.sheet(lambda _, strake: colours[strake], lines, (left, -0.3, 0.0))
            _deck(body, [line[-1] for line in lines])
    stern.face(f.PAINT, [*rings[0], *((-x, y, z) for x, y, z in reversed(rings[0]))], (0.0, 0.0, -1.0))
    for z, top in zip(_COCKPIT_Z, (1.1, 1.22), strict=True):
        body.box(f.WHITE, (0.0, (_SOLE_Y + top) / 2, z), (1.9, top - _SOLE_Y, 0.3))
    _wheelhouse(root, body)
    _fittings(root, body, rings)
    return root


def _section(z: float, beam: float, keel: float, sheer: float) -> Ring:
    """The port half, from the keel up."""
    shape = ((0.0, 0.0), (0.8, 0.24), (0.85, 0.36), (0.91, 0.58), (0.96, 0.8), (0.99, 0.93), (1.0, 1.0))
    return [(out * beam, keel + up * (sheer - keel), z) for out, up in shape]


def _deck(body: MeshPart, edge: list[Vec]) -> None:
    sunk = _COCKPIT_Z[0] < (edge[0][2] + edge[1][2]) / 2 < _COCKPIT_Z[1]
    lines = [
        [(x, y, z), (0.8 * x, y + 0.03, z)]
        + [
            (fraction * x, _SOLE_Y if sunk else y + 0.1 - 0.08 * fraction, z)
            for fraction in (0.78, 0.52, 0.26, 0.0)
        ]
        for x, y, z in edge
    ]
    body.sheet(
        lambda _, plank: f.WHITE if plank < 2 else f.TEAK.shaded(0.8 + plank % 2 / 4), lines, (0, 1, 0)
    )


def _wheelhouse(root: MeshPart, body: MeshPart) -> None:
    glass = root.part("Glass_F", (0.0, 1.6, 0.9))
    sill = [(0.95, 1.16, -0.5), (0.92, 1.22, 0.7), (0.5, 1.3, 1.25)]
    eaves = [(0.85, 2.05, -0.5), (0.8, 2.05, 0.35), (0.42, 2.05, 0.7)]
    lines = [[*line, *((-x, y, z) for x, y, z in reversed(line))] for line in (sill, eaves)]
    glass.sheet(f.GLASS, lines, (0.0, 0.3, 1.0))
    for foot, head in zip(*lines, strict=True):
        body.tube(f.WHITE, [foot, head], 0.035, 4)
    body.box(f.WHITE, (0.0, 2.1, -0.1), (1.85, 0.11, 1.8), 0.06)
    body.box(f.PAINT, (0.0, 2.17, -0.1), (1.3, 0.05, 1.3), 0.03)
    body.tube(f.CHROME, [(0.0, 2.15, -0.6), (0.0, 2.7, -0.75)], 0.025, 4)
    lamp(root, "Light_Mast", f.HEADLIGHT, (0.0, 2.72, -0.75), 0.1)
    for side, left in SIDES:
        sockets(root, f"F{side}", (left * 0.42, 1.05, -0.1), (left * 1.6, 1.1, -1.2))
        seat(body, (left * 0.42, 0.88, -2.35), 0.8, 0.4)
        light: SurfaceFinish = f.TAILLIGHT if left > 0 else f.STARBOARD
        lamp(root, f"Light_F{side}", light, (left * 0.8, 2.2, 0.5), 0.11)
    driver(root, (0.42, 1.05, -0.1))


def _fittings(root: MeshPart, body: MeshPart, rings: list[Ring]) -> None:
    for _, left in SIDES:
        feet = [(0.88 * left * x, y, z) for *_, (x, y, z) in rings[::2] if z > 1.0]
        heads = [(x, y + 0.36, z) for x, y, z in feet]
        for start, end in (*zip(feet, heads, strict=True), *pairwise(heads)):
            body.tube(f.CHROME, [start, end], 0.018, 4)
    body.box(f.WHITE, (0.0, 0.92, -1.4), (0.7, 0.4, 0.8), 0.08)
    blades(
        root.part("Propeller", (0.0, 0.06, -3.0), **spin_extras(Z, 45.0, "gas")), f.BRONZE, Z, 0.24, 0.12, 3
    )
    rudder = root.part("Rudder", (0.0, 0.3, -3.3), **deflect_extras(Y, 0.6, "steer"))
    rudder.box(f.SLATE, (0.0, 0.35, -3.42), (0.05, 0.95, 0.3), lean=0.08)
    root.part("Engine", (0.0, 1.1, -1.4))
    root.part("Exhaust", (0.5, 0.6, -3.3))
