"""`SceneryNode`: one scene's ground, solids, pads, pickups and closing ring."""

from typing import Any

import numpy as np
from panda3d.core import Vec3

from crumple.frontends.native.daylight import SHADOWS
from crumple.frontends.native.models import Models, extent
from crumple.frontends.native.poses import UP, about, attitude, part_way
from crumple.frontends.native.scenery.batch import Batch, finish
from crumple.frontends.native.scenery.land import Land
from crumple.frontends.native.scenery.shapes import disc, solid_shape, stands
from crumple.frontends.native.shading import Node
from crumple.present import Frame, Scene
from crumple.present.models.mesh import Part
from crumple.present.scene import Solid

_RING_POSTS, _RING_HEIGHT_M = 96, 1.6


class Place:
    def __init__(self, parent: Node, scene: Scene, models: Models, with_level: bool) -> None:
        self.node, self.land = parent.attach_new_node("place"), Land(scene.terrain)
        self.props: dict[str, Node] = {}
        self._moves: list[tuple[Node, Any, Any, Any, Any]] = []
        fixed = Batch()
        for turn, solid in enumerate(scene.solids):
            if solid.model or not solid.fixed:
                self.props[solid.id] = self._prop(solid, turn, models)
            elif with_level:
                fixed.add(solid_shape(solid, turn), solid.at, solid.rotation)
        if with_level and not scene.space:
            self._lay_out(scene, fixed, models)
        self._lights: dict[str, Node] = {}
        for pad in scene.pads:
            radius = 1.3 if pad.big else 0.8
            fixed.add(disc("#33363d", radius, 0.06), pad.at)
            self._lights[pad.id] = self._alone(disc("#ffb020", 0.7 * radius, 0.1, "GLOW"), pad.at)
        self._pickups = {
            one.id: self._alone(disc(one.colour, 0.3, 0.5, "GLOW"), Vec3(*one.at) + UP * 0.4)
            for one in scene.landscape.pickups
        }
        fixed.build(self.node)
        self._ring = _ring(self.node)

    def take(self, news: Frame, state: Frame) -> None:
        self.draw(1)
        self._moves = []
        for pose in news.props:
            if (prop := self.props.get(pose.id)) is not None:
                end = Vec3(*pose.at), attitude(pose.rotation)
                start = end if news.key or pose.id in news.jumped else (prop.get_pos(), prop.get_quat())
                self._moves.append((prop, *start, *end))
        taken = state.hud.get("", {}).get("inventory.taken") or ()
        for nodes, gone in ((self._lights, state.spent_pads or ()), (self._pickups, taken)):
            for name, node in nodes.items():
                (node.stash if name in gone else node.unstash)()
        if state.ring:
            (x, z), radius = state.ring.center, max(state.ring.radius, 0.01)
            self._ring.unstash()
            self._ring.set_pos(x, float(self.land.height(x, z)), z)
            self._ring.set_scale(radius, 1, radius)
        else:
            self._ring.stash()

    def draw(self, share: float) -> None:
        for prop, was, faced, at, faces in self._moves:
            prop.set_pos_quat(was * (1 - share) + at * share, part_way(faced, faces, share))

    def _lay_out(self, scene: Scene, fixed: Batch, models: Models) -> None:
        self.land.build(self.node, scene)
        walls = [solid.size[1] for solid in scene.solids if "arena" in solid.tags]
        if scene.venue and walls:
            x, z = scene.venue.center
            fixed.add(stands(scene.venue, max(walls)), (x, float(self.land.height(x, z)), z))
        if (level := scene.landscape.level) and (found := models.copy(level.model, self.node)):
            found[0].set_pos_quat_scale(Vec3(*level.offset), about(UP, level.yaw), Vec3(level.scale))

    def _prop(self, solid: Solid, turn: int, models: Models) -> Node:
        holder = self.node.attach_new_node(solid.id)
        holder.set_pos_quat(Vec3(*solid.at), attitude(solid.rotation))
        if found := models.copy(solid.model, holder):
            model, (middle, size) = found[0], extent(found[0])
            model.set_scale(*(wanted / own for wanted, own in zip(solid.size, size, strict=True)))
            model.set_pos(UP * (solid.size[1] / 2) - model.get_mat().xform_vec(middle))
        else:
            self._alone(solid_shape(solid, turn), Vec3()).reparent_to(holder)
        return holder

    def _alone(self, part: Part, at: Any) -> Node:
        batch = Batch()
        batch.add(part, tuple(at))
        return batch.build(self.node)


def _ring(parent: Node) -> Node:
    """A glowing fence, one metre in radius."""
    batch, edges = Batch(), np.linspace(0, 2 * np.pi, 4 * _RING_POSTS + 1)
    for spans, low_m in [
        (edges, _RING_HEIGHT_M - 0.1),
        *((edges[at : at + 2], 0) for at in range(0, len(edges) - 1, 4)),
    ]:
        rows = [
            np.column_stack([np.sin(spans), np.full_like(spans, up), np.cos(spans)])
            for up in (low_m, _RING_HEIGHT_M)
        ]
        batch.sheet(finish("#ff5a2a", "GLOW"), np.stack(rows))
    ring = batch.build(parent)
    ring.hide(SHADOWS)
    ring.stash()
    return ring
