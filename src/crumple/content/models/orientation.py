"""Guesses a model's vehicle type, orientation and scale."""

import numpy as np

from crumple.content.models import names
from crumple.content.models.findings import GIVEN, Guess
from crumple.content.models.overrides import ModelOverrides, override_error
from crumple.content.models.triangle_soup import Points, TriangleSoup
from crumple.content.models.wheels import AXES
from crumple.core.errors import CrumpleError

_LENGTH_M = {"boat": 7.0, "plane": 8.0, "helicopter": 9.0, "airship": 36.0, "train": 16.0, "wagon": 14.0}
_UNITS = {"metres": 1.0, "centimetres": 0.01, "millimetres": 0.001, "inches": 0.0254}
_CAR_M, _BIKE_M, _MAX_GUESSED_WIDTH_M, _LONG_VEHICLE_WIDTH_M = 4.2, 2.2, 2.2, 2.4
_LIFE_SIZE_M = {"car": ((3.0, 20.0), (1.3, 3.3)), "bike": ((1.6, 2.7), (0.3, 1.3))}
"""The lengths and widths that real ones have."""
_LONG_VEHICLE = 3.0
"""Past this many widths, it is a bus or a lorry."""
_MAX_SAMPLES = 4000


def guess_type(soup: TriangleSoup, given: ModelOverrides) -> Guess:
    if given.type:
        return Guess(value=given.type, ground=GIVEN)
    if wings := soup.where(lambda node: node.words & names.WING):
        return Guess(value="plane", ground=f"it has a node called {soup.nodes[wings[0]].name}")
    if rotors := soup.where(lambda node: "rotor" in node.words and node.words & {"main", "tail"}):
        return Guess(value="helicopter", ground=f"it has a node called {soup.nodes[rotors[0]].name}")
    return Guess(value="car", ground="no node is named as part of an aircraft")


def guess_skew(soup: TriangleSoup) -> float:
    """The rotation about y that lines a car up with the axes, if it was left parked at an angle."""
    plan = soup.points(soup.all[:: 1 + len(soup.owner) // _MAX_SAMPLES])[:, [0, 2]]
    angles = np.radians(np.arange(-45, 45, 0.25)).astype(np.float32)
    cos, sin = np.cos(angles), np.sin(angles)
    areas = np.ptp(plan @ [cos, sin], axis=0) * np.ptp(plan @ [-sin, cos], axis=0)
    return float(angles[areas.argmin()]) if areas.min() < 0.9 * areas[len(angles) // 2] else 0.0


def rotation_about_y(angle: float) -> Points:
    return np.array([[np.cos(angle), 0, np.sin(angle)], [0, 1, 0], [-np.sin(angle), 0, np.cos(angle)]])


def guess_forward(soup: TriangleSoup, given: ModelOverrides, up: str, axle: int, notes: list[str]) -> Guess:
    if given.forward:
        return Guess(value=given.forward, ground=GIVEN)
    along = 3 - axle - int(np.argmax(np.abs(AXES[up])))
    letter, middle, length = "xyz"[along], soup.middle(soup.all)[along], soup.extent(soup.all)[along]
    votes: dict[str, list[str]] = {"+": [], "-": []}
    for name, at, front in _direction_hints(soup):
        if abs(at[along] - middle) > 0.15 * length:
            votes["+" if (at[along] > middle) == front else "-"].append(name)
    sign, other = sorted(votes, key=lambda one: -len(votes[one]))
    if len(votes[sign]) > 2 * len(votes[other]):
        return Guess(value=sign + letter, ground=f"the places of {', '.join(votes[sign][:3])}")
    if letter == "z" and not votes[sign]:
        notes.append(
            "Nothing marks its front, so it is taken to face +z. If it is back to front, set forward to -z."
        )
        return Guess(value="+z", ground="it lies along z, and glTF models face +z by convention")
    problem = "its names disagree about" if votes[sign] else "nothing shows"
    raise override_error(
        f"It lies along {letter}, but {problem} which end is the front: +{letter} or -{letter}.",
        "forward", f'"+{letter}"', f"+{letter}",
    )  # fmt: skip


def _direction_hints(soup: TriangleSoup) -> list[tuple[str, Points, bool]]:
    """Things that belong at one end: each one's name, its place, and whether that end is the front."""
    clues = []
    for index in soup.scope:
        node = soup.nodes[index]
        steers = str(node.extras.get("steering")).lower() == "true"
        front = steers or bool(node.words & (names.FRONT | names.BONNET))
        if front != bool(node.words & (names.REAR | names.BOOT)):
            faces = soup.faces([index])
            clues.append((node.name, soup.middle(faces) if len(faces) else node.origin, front))
    for index, name in enumerate(soup.material_names):
        front, rear = (bool(names.words(name) & kind) for kind in (names.HEADLIGHT, names.TAILLIGHT))
        if front != rear and len(faces := np.flatnonzero(soup.material == index)):
            clues.append((f"the material {name}", soup.middle(faces), front))
    return clues


def guess_scale(soup: TriangleSoup, given: ModelOverrides, kind: str, single_track: bool) -> Guess:
    """The soup must already face +z."""
    width, _, length = map(float, soup.extent(soup.all))
    if min(width, length) <= 1e-3 * max(width, length):
        raise CrumpleError("It is flat: a vehicle needs both a width and a length.")
    if kind != "car":
        if given.length or given.mass:
            raise CrumpleError(f"length and mass are for cars. A {kind}'s model is fitted to the {kind}.")
        return Guess(value=_LENGTH_M[kind] / length, ground=f"a {kind} is {_LENGTH_M[kind]:g} m long")
    if given.length:
        return Guess(value=given.length / length, ground=f"the length was given as {given.length:g} m")
    if soup.where(lambda node: "wheelbase" in node.extras and "size" in node.extras) and 1 <= length <= 25:
        return Guess(value=1.0, ground="its extras state its size")
    sort = "bike" if single_track else "car"
    (shortest, longest), (narrowest, widest) = _LIFE_SIZE_M[sort]
    for unit, metres in _UNITS.items():
        if shortest <= length * metres <= longest and narrowest <= width * metres <= widest:
            return Guess(value=metres, ground=f"it is life size in {unit}")
    scale = (
        _BIKE_M / length
        if single_track
        else max(min(_CAR_M / length, _MAX_GUESSED_WIDTH_M / width), shortest / length)
    )
    if not single_track and length > _LONG_VEHICLE * width:
        scale = min(_LONG_VEHICLE_WIDTH_M / width, longest / length)
    return Guess(
        value=scale, ground=f"{length:.3g} by {width:.3g} is not life size, so it is sized as a usual {sort}"
    )
