"""`LocalClient`: steps an in-process session for the window's one player, and holds its latest state."""

from dataclasses import replace
from typing import Any

from crumple.core.errors import CrumpleError
from crumple.frontends.server.show import Show, Viewer
from crumple.frontends.wire.messages import ClientMessage, Input, PanelUpdate, PanelView, Status
from crumple.kits.play.knockout import Standing
from crumple.present import Condition, Frame, Scene, VehicleFrame, merged
from crumple.present.actors import Actor
from crumple.present.frame import PersonFrame

LONGEST_FRAME_S = 0.1
"""Frame time is clamped to this, so a slow machine plays slowly but stays responsive."""
_NOTICE_S = 3.0


class Session:
    def __init__(self, show: Show) -> None:
        self.show, self._viewer = show, Viewer(host=True)
        show.join(self._viewer)
        self.scene: Scene = show.scene()
        self.status: Status = show.status(self._viewer)
        self.now = 0.0
        """The window's clock, in seconds. It keeps running while paused."""
        self.panels: dict[str, PanelView] = {}
        self.news: Frame | None = None
        """The frame from the last `advance`, with its effects. `state` is the full state, without them."""
        self.cut = True
        """Whether the last `advance` started a new game."""
        self._roll: dict[str, Actor] = {}
        """A destroyed ship leaves the scene, and stays in the standings."""
        self._notice, self._notice_until = "", 0.0
        self._owed_ticks = 0.0
        self._changed = True
        self._started = False
        show.frame()
        self.state = show.key_frame()
        self._read()

    def close(self) -> None:
        self.show.leave(self._viewer)

    def send(self, message: ClientMessage) -> None:
        self._changed |= not isinstance(message, Input)
        try:
            self.show.handle(self._viewer, message)
        except CrumpleError as error:
            self.notify(str(error))

    def notify(self, text: str) -> None:
        self._notice, self._notice_until = text, self.now + _NOTICE_S

    @property
    def notice(self) -> str:
        return self._notice if self.now < self._notice_until else ""

    @property
    def remainder(self) -> float:
        """The fraction of the next tick that has passed."""
        return self._owed_ticks

    def advance(self, seconds: float, actions: dict[str, float]) -> bool:
        """Run the whole ticks that fit, with `actions` held. Returns whether the world received them."""
        show, ticks = self.show, 0
        self.now += seconds
        self._changed |= show.keep_up()
        if not show.paused:
            self._owed_ticks += min(seconds, LONGEST_FRAME_S) * self.scene.hz
            ticks = int(self._owed_ticks)
            self._owed_ticks -= ticks
        # Even with no tick due: the world keeps a short press for the next.
        if not show.paused and self.status.player:
            # A restart may have brought other actions since these were read.
            known = show.status(self._viewer).actions
            held = {one.name: actions[one.name] for one in known if one.name in actions}
            self.send(Input(type="input", actions=held))
        for _ in range(ticks):
            show.step()
        self.news, self.cut = None, False
        if ticks or self._changed:
            self._take(show.frame())
        self.status = show.status(self._viewer)
        return not show.paused

    def _take(self, news: Frame) -> None:
        scene = self.show.scene()
        self.cut = not self._started or news.tick < self.state.tick or scene.name != self.scene.name
        if not news.key and (self.cut or scene is not self.scene):
            news = replace(self.show.key_frame(), effects=news.effects, jumped=news.jumped)
        self.news, self._changed, self._started = news, False, True
        self.state = replace(merged(self.state, news), effects=[], jumped=[], refusals=[], beams=[])
        self._read()

    def _read(self) -> None:
        self.scene, self.status = self.show.scene(), self.show.status(self._viewer)
        self.vehicles: dict[str, VehicleFrame] = {one.id: one for one in self.state.vehicles}
        self.people: dict[str, PersonFrame] = {one.id: one for one in self.state.people}
        self.conditions: dict[str, Condition] = {one.id: one for one in self.state.conditions}
        self.actors: dict[str, Actor] = {one.id: one for one in (*self.scene.actors, *self.state.actors)}
        self._roll |= {one.id: one for one in self.scene.actors}
        match = self.state.match
        self.phase = match.phase if match else None
        self.standings: dict[str, Standing] = {row.entity: row for row in match.standings} if match else {}
        for report in self.show.reports(self._viewer):
            if isinstance(report, PanelUpdate):
                if report.view is None:
                    self.panels.pop(report.panel, None)
                else:
                    self.panels[report.panel] = report.view

    @property
    def person(self) -> PersonFrame | None:
        return self.people.get(self.status.player or "")

    @property
    def roaming(self) -> bool:
        """There is no match, so the player may change vehicles and start over."""
        return bool(self.status.types)

    def variable(self, name: str) -> Any:
        """The player's own, or else the world's."""
        own = self.state.hud.get(self.status.player or "", {}).get(name)
        return self.state.hud.get("", {}).get(name) if own is None else own

    def number(self, name: str) -> float | None:
        value = self.variable(name)
        return value if isinstance(value, int | float) else None

    def name_of(self, vehicle: str) -> str:
        known = self.actors.get(vehicle) or self.standings.get(vehicle)
        return self.status.names.get(vehicle) or (known.name if known else vehicle)

    def colour_of(self, vehicle: str) -> str:
        actor = self.actors.get(vehicle) or self._roll.get(vehicle)
        return actor.colour if actor else "#888888"

    def stage_of(self, vehicle: str | None) -> str:
        condition = self.conditions.get(vehicle or "")
        return condition.stage if condition else ""

    def health_of(self, vehicle: str) -> float | None:
        """From 0 to 1, or None if it cannot be damaged."""
        condition = self.conditions.get(vehicle)
        if condition is None or condition.health is None:
            return None
        return condition.health / max(condition.max_health, 1e-6)

    def is_out(self, vehicle: str | None) -> bool:
        return vehicle in self.standings and self.standings[vehicle].out
