"""Splits a model's triangles into named parts: wheels, doors, glass, lights and panels."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from crumple.content.models import names
from crumple.content.models.findings import GIVEN, FoundDoor, FoundPart, FoundWheel
from crumple.content.models.overrides import ModelOverrides
from crumple.content.models.triangle_soup import NO_FACES, Faces, Points, TriangleSoup
from crumple.content.models.wheels import ModelWheel
from crumple.core.errors import CrumpleError
from crumple.core.vectors import Vec

_DOOR_OPENS_RAD, _SURFACE_RAD, _PROPELLER_RAD_PER_S = 1.1, 0.4, 60.0
_MAX_PANEL_SHARE = 0.6
"""A node with a door's name and more than this share of the length is the body of a "four door" car."""
_KEPT_BY_NAME = (
    "Panel_L",
    "Panel_R",
    "Driver",
    "Engine",
    "Exhaust",
    "Fuel",
    "Wing_L",
    "Wing_R",
    "Tail",
    "Gear",
)


@dataclass
class ModelPart:
    faces: Faces
    pivot: Points
    extras: dict[str, Any] = field(default_factory=dict)
    parent: str | None = None


def rounded(point: Points) -> Vec:
    x, y, z = (round(float(value), 3) + 0.0 for value in point)
    return x, y, z


def side_of(x: float) -> str:
    return "L" if x > 0 else "R"


class PartSplitter:
    """The soup must be in the vehicle's axes. A triangle goes to the first part that asks for it."""

    def __init__(self, soup: TriangleSoup, given: ModelOverrides, turn: Points) -> None:
        self._soup, self._given, self._turn = soup, given, turn
        self.free = np.ones(len(soup.owner), bool)
        self.by_name: dict[str, ModelPart] = {}
        self._size = soup.extent(soup.all)

    def add(self, name: str, faces: Faces, pivot: Points, parent: str | None = None, **extras: Any) -> str:
        """Returns the name, with a number on it if it was taken."""
        unique = next(
            one for n in range(1, 9999) if (one := f"{name}{n if n > 1 else ''}") not in self.by_name
        )
        self.by_name[unique] = ModelPart(faces[self.free[faces]], pivot, extras, parent)
        self.free[faces] = False
        return unique

    def wheels(self, wheels: list[ModelWheel], driven: bool) -> list[FoundWheel]:
        along = [wheel.hub[2] for wheel in wheels]
        found = []
        for wheel in sorted(wheels, key=lambda one: (-round(one.hub[2] / one.radius), -one.hub[0])):
            x, _, z = wheel.hub
            end = (
                "F"
                if z > max(along) - wheel.radius / 2
                else "R"
                if z < min(along) + wheel.radius / 2
                else "M"
            )
            side = side_of(x) if abs(x) > wheel.radius / 2 else ""
            radius = round(wheel.radius, 3)
            follows = ("F" if z > 0 else "R") + (side or "L")
            extras: dict[str, Any] = {
                "gf_wheel": {"radius": radius, "follows": follows, "steers": end == "F"}
            }
            if not driven:
                extras = {"gf_spin": {"axis": [1, 0, 0], "rate": 1 / wheel.radius, "by": "speed"}}
            name = self.add(f"Wheel_{end}{side}", wheel.faces, wheel.hub, **extras)
            self._tyre_and_rim(name, wheel)
            at = rounded(wheel.hub)
            found.append(
                FoundWheel(
                    name=name,
                    source=wheel.source,
                    at=at,
                    ground=wheel.ground,
                    radius=radius,
                    steers=end == "F",
                )
            )
        return found

    def _tyre_and_rim(self, name: str, wheel: ModelWheel) -> None:
        part = self.by_name[name]
        radial = np.linalg.norm((self._soup.points(part.faces) - wheel.hub)[:, 1:], axis=1).reshape(-1, 3)
        rubber = radial.max(axis=1) > 0.85 * wheel.radius
        for piece, faces in (("Tyre", part.faces[rubber]), ("Rim", part.faces[~rubber])):
            self.by_name[name.replace("Wheel", piece)] = ModelPart(faces, wheel.hub, parent=name)
        part.faces = NO_FACES

    def doors(self) -> list[FoundDoor]:
        soup, given = self._soup, self._given.doors
        if given is None:
            linked = [node.extras.get("door_object") for node in soup.nodes]
            nodes = soup.where(
                lambda node: "gf_door" in node.extras or "gf_door" in node.name.lower()
            ) or soup.where(
                lambda node: node.marked("door") or node.name in linked or node.words & names.DOOR
            )
            nodes = [node for node in nodes if self._is_panel_sized(node)]
        else:
            nodes = soup.named(given, "doors")
            if empty := [soup.label(node) for node in nodes if not len(soup.faces([node]))]:
                raise CrumpleError(f"doors: the node {empty[0]} has no triangles.")
        leaves = self._door_faces(soup.outermost(nodes), both_sides=given is None)
        found = []
        for node, faces in sorted(leaves, key=lambda leaf: -soup.middle(leaf[1])[2]):
            source, (low, high) = soup.nodes[node], soup.bounds(faces)
            x = (low[0] + high[0]) / 2
            near = ((source.origin > low - 0.15) & (source.origin < high + 0.15)).all()
            off_middle = source.origin[2] - (low[2] + high[2]) / 2
            own_hinge = near and abs(off_middle) > 0.3 * (high - low)[2]
            hinge = source.origin if own_hinge else np.array([x, (low[1] + high[1]) / 2, high[2]])
            angle = -_DOOR_OPENS_RAD * float(np.sign(x)) * (-1 if own_hinge and off_middle < 0 else 1)
            swing = {"axis": [0, 1, 0], "angle": angle}
            ground = GIVEN if given else "it is named as a door"
            if stated := self._parse_extra(source.extras.get("gf_door"), "angle"):
                hinge, swing, ground = source.origin if near else hinge, stated, "it has gf_door"
            row = "R" if f"Door_F{side_of(x)}" in self.by_name else "F"
            name = self.add(f"Door_{row}{side_of(x)}", faces, hinge, gf_door=swing)
            axis: Any = swing["axis"]
            opens: Any = swing["angle"]
            found.append(
                FoundDoor(
                    name=name,
                    source=source.name,
                    at=rounded(hinge),
                    ground=ground,
                    axis=rounded(axis),
                    angle=opens,
                )
            )
        return found

    def _door_faces(self, nodes: list[int], both_sides: bool) -> list[tuple[int, Faces]]:
        """Each door's triangles. A mesh may hold both sides' doors, and a handle may be a node of its own."""
        soup, pieces = self._soup, []
        for node in nodes:
            faces = soup.faces([node])
            across = soup.middles(faces)[:, 0]
            if (
                both_sides
                and np.abs(across).min() < 0.15 * self._size[0]
                and "gf_door" not in soup.nodes[node].extras
            ):
                continue
            pieces += [(node, half) for half in (faces[across > 0], faces[across <= 0]) if len(half)]
        leaves: list[tuple[int, Faces]] = []
        for node, faces in sorted(pieces, key=lambda piece: -soup.extent(piece[1])[1:].prod()):
            middle = soup.middle(faces)
            for index, (holder, held) in enumerate(leaves):
                if (np.abs(middle - soup.middle(held)) < soup.extent(held) / 2 + (0.2, 0.4, 0.0)).all():
                    leaves[index] = holder, np.concatenate([held, faces])
                    break
            else:
                leaves.append((node, faces))
        return leaves

    def _is_panel_sized(self, node: int) -> bool:
        faces = self._soup.faces([node])
        return len(faces) > 0 and self._soup.extent(faces)[2] < _MAX_PANEL_SHARE * self._size[2]

    def _parse_extra(self, extra: Any, amount: str) -> dict[str, Any] | None:
        """A well-formed `gf_` extra, with its axis rotated like the model."""
        axis = extra.get("axis") if isinstance(extra, dict) else None
        if not isinstance(axis, list) or len(axis) != 3:
            return None
        if not all(
            isinstance(number, int | float) and np.isfinite(number) for number in (*axis, extra.get(amount))
        ):
            return None
        return {**extra, "axis": list(rounded(self._turn @ axis))}

    def glass(self, doors: list[FoundDoor]) -> list[FoundPart]:
        soup, found = self._soup, []
        faces, ground = self._faces_by_name(self._given.glass, names.GLASS, names.LIGHT, "glass")
        for door in doors:
            part = self.by_name[door.name]
            pane = np.intersect1d(part.faces, faces)
            if 0 < len(pane) < len(part.faces):
                part.faces, self.free[pane] = np.setdiff1d(part.faces, pane), True
                found += self._found(f"Glass_{door.name}", pane, ground, door.name)
        faces = faces[self.free[faces]]
        if len(faces):
            points = soup.points(faces).reshape(-1, 3, 3)
            facing = np.abs(np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]))
            flank, middles = facing.argmax(axis=1) == 0, soup.middles(faces)
            ahead, left = middles[:, 2] >= min(soup.middle(faces)[2], 0.1 * self._size[2]), middles[:, 0] > 0
            for end, at_end in (("F", ahead), ("R", ~ahead)):
                found += self._found(f"Glass_{end}", faces[at_end & ~flank], ground)
                for side, on_side in (("L", left), ("R", ~left)):
                    found += self._found(f"Glass_Door_{end}{side}", faces[at_end & on_side & flank], ground)
        return found

    def lights(self) -> list[FoundPart]:
        faces, ground = self._faces_by_name(self._given.lights, names.LIGHT, names.COLOUR_WORDS, "lights")
        x, _, z = self._soup.middles(faces).T
        corners = {
            "FL": (z > 0) & (x > 0),
            "FR": (z > 0) & (x <= 0),
            "RL": (z < 0) & (x > 0),
            "RR": (z < 0) & (x <= 0),
        }
        at_an_end = np.abs(z) > (0 if self._given.lights else 0.25 * self._size[2])
        return [
            one
            for name, mask in corners.items()
            for one in self._found(f"Light_{name}", faces[mask & at_an_end], ground)
        ]

    def _faces_by_name(
        self, given: list[str] | None, wanted: frozenset[str], unless: frozenset[str], key: str
    ) -> tuple[Faces, str]:
        soup = self._soup

        def chosen(name: str) -> bool:
            if given is not None:
                return name in given
            return bool(names.words(name) & wanted and not names.words(name) & unless)

        by_material = np.isin(
            soup.material, [i for i, name in enumerate(soup.material_names) if chosen(name)]
        )
        if given is not None:
            nodes = soup.named([name for name in given if name not in soup.material_names], key)
            return np.union1d(np.flatnonzero(by_material), soup.faces(nodes)), GIVEN
        if by_material.any():
            return np.flatnonzero(by_material), "its material's name"
        nodes = soup.where(lambda node: chosen(node.name) and not node.words & names.VEHICLE - {"car"})
        return soup.faces(nodes), "its node's name"

    def _found(self, name: str, faces: Faces, ground: str, parent: str | None = None) -> list[FoundPart]:
        if not len(faces := faces[self.free[faces]]):
            return []
        middle, source = self._soup.middle(faces), self._soup.nodes[self._soup.owner[faces[0]]].name
        return [
            FoundPart(
                name=self.add(name, faces, middle, parent), source=source, at=rounded(middle), ground=ground
            )
        ]

    def others(self, kind: str) -> list[FoundPart]:
        """Panels that come loose, and whatever spins or deflects. Inner nodes go first, to keep their own."""
        soup, found = self._soup, []
        for index in reversed(soup.scope):
            node = soup.nodes[index]
            if not (role := self._role(index, kind)):
                continue
            name, pivot, extras = role
            faces = soup.faces([index])
            if self.free[faces].any() or (not len(faces) and name in _KEPT_BY_NAME):
                name = self.add(name, faces, pivot, **extras)
                found.append(
                    FoundPart(name=name, source=node.name, at=rounded(pivot), ground="its name or extras")
                )
        return found

    def _role(self, index: int, kind: str) -> tuple[str, Points, dict[str, Any]] | None:
        soup, node = self._soup, self._soup.nodes[index]
        amounts = {"gf_spin": "rate", "gf_deflect": "angle"}
        moves = {
            key: how
            for key, amount in amounts.items()
            if (how := self._parse_extra(node.extras.get(key), amount))
        }
        if moves or node.name in _KEPT_BY_NAME:
            return node.name or "Mover", node.origin, moves
        panel = node.words & (names.BUMPER | names.BONNET | names.BOOT)
        surface = node.words & {"aileron", "elevator", "rudder", *names.PROPELLER} and index in soup.owner
        if not (panel if kind == "car" else surface) or not len(faces := soup.faces([index])):
            return None
        (low, high), middle = soup.bounds(faces), soup.middle(faces)
        if kind == "car":
            if not self._is_panel_sized(index):
                return None
            if node.words & names.BUMPER:
                return f"Bumper_{'F' if middle[2] > 0 else 'R'}", middle, {}
            front = middle[2] > 0
            return "Bonnet" if front else "Boot", np.array([0.0, high[1], low[2] if front else high[2]]), {}
        own_pivot = ((node.origin > low - 0.1) & (node.origin < high + 0.1)).all()
        if node.words & names.PROPELLER:
            axis = int(np.argmin(high - low)) if kind == "helicopter" else 2
            spin = {
                "axis": np.eye(3)[axis].tolist(),
                "rate": _PROPELLER_RAD_PER_S,
                "by": "gas" if axis == 2 else "rotor",
            }
            name = ("Rotor_Tail", "Rotor_Main", "Propeller")[axis]
            return name, node.origin if own_pivot else middle, {"gf_spin": spin}
        hinge = node.origin if own_pivot else np.array([middle[0], middle[1], high[2]])
        name, about, by = "Elevator", [1, 0, 0], "pitch"
        if "aileron" in node.words:
            name, about, by = f"Aileron_{side_of(middle[0])}", [-1 if middle[0] > 0 else 1, 0, 0], "roll"
        elif "rudder" in node.words:
            name, about, by = "Rudder", [0, 1, 0], "steer"
        return name, hinge, {"gf_deflect": {"axis": about, "angle": _SURFACE_RAD, "by": by}}
