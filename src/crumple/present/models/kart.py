"""The kart: open, with its driver on show. It has no doors and no glass."""

from collections.abc import Sequence

from crumple.present.models import materials as f
from crumple.present.models.common_parts import ENDS, SIDES, driver, plaque, rolling_chassis, seat
from crumple.present.models.mesh import MeshPart, Ring, SurfaceFinish, chamfered_rect, circle

_SIZE_M = (1.3, 1.15, 2.2)
_HIPS = (0.0, 0.3, -0.22)


def kart() -> MeshPart:
    root = rolling_chassis("kart", _SIZE_M, 0.27, 5)
    body = root.part("Body")
    body.box(f.TRIM, (0.0, 0.16, 0.0), (0.72, 0.07, 1.8), 0.03)
    body.loft(
        f.PAINT,
        _pod(
            0.0,
            (
                (-0.62, 0.27, 0.18, 0.5),
                (-0.45, 0.33, 0.17, 0.4),
                (-0.1, 0.33, 0.17, 0.33),
                (0.25, 0.3, 0.17, 0.36),
            ),
        ),
    )
    for _, ahead in ENDS:
        hub_y, axle_z = root.extras["wheelRadius"], ahead * root.extras["wheelbase"] / 2
        body.tube(f.CHROME, [(-0.5, hub_y, axle_z), (0.5, hub_y, axle_z)], 0.03)
    seat(body, _HIPS, 0.48, 0.5)
    driver(root, _HIPS, head=0.23)
    _nose(root)
    _tail(root, body)
    for side, left in SIDES:
        pod = (
            (-0.4, 0.1, 0.17, 0.38),
            (-0.28, 0.15, 0.14, 0.43),
            (0.0, 0.15, 0.14, 0.4),
            (0.26, 0.14, 0.14, 0.34),
            (0.39, 0.08, 0.17, 0.27),
        )
        root.part(f"Panel_{side}", (left * 0.49, 0.27, 0.0)).loft(f.PAINT, _pod(left * 0.49, pod))
    root.part("Seat_FL", _HIPS)
    root.part("Entry_FL", (1.1, 0.0, _HIPS[2]))
    return root


def _pod(x: float, sections: Sequence[tuple[float, float, float, float]]) -> list[Ring]:
    """Rings for a rounded shape that lies along the kart. A section is z, half width, bottom and top."""
    return [
        [
            (x + a, (bottom + top) / 2 + b, z)
            for a, b in chamfered_rect(half, (top - bottom) / 2, 0.3 * min(2 * half, top - bottom))
        ]
        for z, half, bottom, top in sections
    ]


def _striped(_: int, side: int) -> SurfaceFinish:
    return f.BLACK_PAINT if side == 2 else f.PAINT


def _nose(root: MeshPart) -> None:
    cone = (
        (0.26, 0.22, 0.18, 0.62),
        (0.42, 0.25, 0.17, 0.58),
        (0.68, 0.22, 0.17, 0.47),
        (0.92, 0.17, 0.17, 0.36),
        (1.06, 0.1, 0.19, 0.27),
    )
    root.part("Bonnet", (0.0, 0.6, 0.26)).loft(_striped, _pod(0.0, cone))
    bumper = root.part("Bumper_F", (0.0, 0.2, 1.0))
    spans = ((0.63, 0.98, 0.04, 0.09), (0.52, 1.01, 0.065, 0.08), (0.26, 1.0, 0.09, 0.055))
    rings = [
        [(x, 0.2 + up, z + out) for out, up in chamfered_rect(depth, height, 0.03)]
        for x, z, depth, height in (*spans, *((-x, *rest) for x, *rest in reversed(spans)))
    ]
    bumper.loft(f.PAINT, rings)
    for side, left in SIDES:
        at = (left * 0.42, 0.21, 1.06)
        plaque(root.part(f"Light_F{side}", at), f.HEADLIGHT, at, 0.18, 0.07, 0.03)


def _tail(root: MeshPart, body: MeshPart) -> None:
    body.box(f.TRIM, (0.0, 0.38, -0.78), (0.44, 0.36, 0.32), 0.05)
    for y in (0.58, 0.63, 0.68):
        body.box(f.CHROME, (0.0, y, -0.76), (0.3, 0.025, 0.22))
    wing = root.part("Boot", (0.0, 0.8, -0.95))
    aerofoil = ((-0.8, 0.79), (-0.88, 0.83), (-1.09, 0.88), (-1.09, 0.85), (-0.9, 0.78))
    wing.loft(f.PAINT, [[(x, y, z) for z, y in aerofoil] for x in (-0.52, -0.26, 0.0, 0.26, 0.52)])
    rail = [(-0.6, -0.97), (-0.52, -1.05), (0.52, -1.05), (0.6, -0.97)]
    root.part("Bumper_R", (0.0, 0.23, -1.05)).tube(f.TRIM, [(x, 0.23, z) for x, z in rail], 0.05)
    for side, left in SIDES:
        wing.box(f.BLACK_PAINT, (left * 0.53, 0.83, -0.94), (0.025, 0.19, 0.3), lean=-0.04)
        wing.box(f.BLACK_PAINT, (left * 0.27, 0.5, -0.9), (0.03, 0.62, 0.08), lean=-0.14)
        pipe = ((-0.9, 0.4, 0.04), (-1.0, 0.44, 0.05), (-1.09, 0.48, 0.075), (-1.05, 0.465, 0.05))
        rings = [[(left * 0.13 + a, y + b, z) for a, b in circle(radius, 8)] for z, y, radius in pipe]
        body.loft(lambda band, _: f.TRIM if band == 2 else f.CHROME, rings)
        at = (left * 0.4, 0.31, -1.04)
        plaque(root.part(f"Light_R{side}", at), f.TAILLIGHT, at, 0.18, 0.08, 0.03)
    root.part("Engine", (0.0, 0.62, -0.78))
    root.part("Exhaust", (0.0, 0.48, -1.09))
