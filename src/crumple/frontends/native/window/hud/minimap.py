"""A round minimap that rotates with the camera."""

import math

import numpy as np
from panda3d import core as panda

from crumple.core.vectors import yaw_of
from crumple.frontends.native.window.canvas import (
    ACCENT,
    BAD,
    BOOST,
    DARK,
    DIM,
    WHITE,
    Canvas,
    Point,
    fill,
    ink,
    triangles,
)
from crumple.frontends.native.window.hud.chart import Chart
from crumple.frontends.native.window.hud.standings import EDGE
from crumple.frontends.native.window.session import Session
from crumple.present import Scene
from crumple.present.changes import same

_RADIUS = 86
_OPEN_RANGE_M = 150.0
_RIM = np.linspace(0, math.tau, 65)
_DISC = np.array([(0.0, 0.0), *zip(np.cos(_RIM), np.sin(_RIM), strict=True)])[
    [corner for at in range(1, len(_RIM)) for corner in (0, at, at + 1)]
]


class Minimap:
    def __init__(self, canvas: Canvas) -> None:
        self._mesh = triangles("minimap", "texcoord", 2, panda.Geom.C_texcoord)
        self._path = canvas.under(self._mesh)
        self._path.set_alpha_scale(0.92)
        self._charted: tuple[Scene, Chart] | None = None

    def hide(self) -> None:
        self._path.hide()

    def draw(self, canvas: Canvas, session: Session, subject: str, bearing: float) -> None:
        own = session.vehicles.get(subject) or session.people.get(subject)
        if own is None or session.scene.space:
            return
        chart, venue = self._chart_of(session.scene), session.scene.venue
        whole = venue if venue and venue.radius < _OPEN_RANGE_M else None
        centre, range_m = (whole.center, 1.1 * whole.radius) if whole else (own.at[::2], _OPEN_RANGE_M)
        x, y = canvas.width - EDGE - _RADIUS, EDGE + _RADIUS
        cos, sin, scale = math.cos(bearing), math.sin(bearing), _RADIUS / range_m
        rows = np.zeros((len(_DISC), 5), np.float32)
        rows[:, 0:3:2] = _DISC * _RADIUS + (x, y)
        ground = _DISC @ np.array([(-cos, sin), (-sin, -cos)]) * range_m + centre
        rows[:, 3:] = 0.5 + (ground - chart.centre) / (2 * chart.reach_m)
        fill(self._mesh, rows)
        self._path.show()

        def place(at: tuple[float, ...], pinned: bool = False) -> Point | None:
            east, south = at[0] - centre[0], at[-1] - centre[1]
            over = math.hypot(east, south) * scale / (_RADIUS - 4)
            if over > 1 and not pinned:
                return None
            shrink = scale / max(1, over)
            return x + shrink * (south * sin - east * cos), y - shrink * (east * sin + south * cos)

        if whole and (ring := session.state.ring) and (spot := place(ring.center)):
            canvas.arc(*spot, min(_RADIUS, round(ring.radius * scale, 1)), 2, BAD)
        for pad in session.scene.pads:
            if pad.id not in (session.state.spent_pads or ()) and (spot := place(pad.at)):
                canvas.disc(*spot, 2.5 if pad.big else 1.5, BOOST)
        canvas.arc(x, y, _RADIUS, 4, DARK)
        for sighting in session.state.sightings or ():
            if spot := place(sighting.at, pinned=True):
                canvas.disc(*spot, 3, BOOST)
        for other in session.vehicles.values():
            if other is not own and not session.is_out(other.id) and (spot := place(other.at)):
                if other.id in session.standings:
                    canvas.arrow(
                        *spot, 6, bearing - yaw_of(list(other.rot)), ink(session.colour_of(other.id))
                    )
                else:
                    canvas.disc(*spot, 2.5, DIM if session.stage_of(other.id) == "wrecked" else WHITE)
        if (mine := session.status.own_vehicle) and mine.id != subject:
            near = session.vehicles.get(mine.id)
            if spot := place(near.at if near else mine.at, pinned=True):
                canvas.disc(*spot, 9, ACCENT)
                canvas.disc(*spot, 7.5, DARK)
                colour = BAD if session.stage_of(mine.id) == "wrecked" else ACCENT
                canvas.box(spot[0] - 5, spot[1] - 1, 10, 4, colour, 1)
                canvas.box(spot[0] - 3, spot[1] - 4, 6, 4, colour, 1)
        if spot := place(own.at, pinned=True):
            yaw = (
                session.people[subject].yaw
                if subject in session.people
                else yaw_of(list(session.vehicles[subject].rot))
            )
            canvas.arrow(*spot, 11, bearing - yaw, DARK)
            canvas.arrow(*spot, 8, bearing - yaw, ACCENT)

    def _chart_of(self, scene: Scene) -> Chart:
        if self._charted and self._charted[0] is scene:
            return self._charted[1]
        if self._charted and _same_ground(self._charted[0], scene):
            chart = self._charted[1]
        else:
            chart, texture = Chart(scene), panda.Texture("chart")
            texture.setup_2d_texture(
                *chart.pixels.shape[:2], panda.Texture.T_unsigned_byte, panda.Texture.F_rgb
            )
            texture.set_ram_image(chart.pixels[..., ::-1].tobytes())
            texture.set_minfilter(panda.SamplerState.FT_linear_mipmap_linear)
            texture.wrap_u = texture.wrap_v = panda.SamplerState.WM_clamp
            self._path.set_texture(texture)
        self._charted = scene, chart
        return chart


def _same_ground(one: Scene, other: Scene) -> bool:
    """Most new scenes differ only in vehicles or props."""
    walls = [[(solid.at, solid.size) for solid in scene.solids if solid.fixed] for scene in (one, other)]
    return walls[0] == walls[1] and all(
        same(one[key], other[key]) for key in ("terrain", "venue", "landscape")
    )
