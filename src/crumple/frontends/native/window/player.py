"""`DesktopPlayer`: updates and draws a live game in a window, one frame at a time."""

from functools import partial
from typing import Any

from panda3d.core import WindowProperties

from crumple.frontends.native.stage import Stage
from crumple.frontends.native.window.bindings import control_for
from crumple.frontends.native.window.camera import Camera
from crumple.frontends.native.window.canvas import Canvas, literal
from crumple.frontends.native.window.controls import Controls
from crumple.frontends.native.window.devices import Devices
from crumple.frontends.native.window.director import Director
from crumple.frontends.native.window.hud.gauges import draw_instruments, draw_speedometer, draw_vitals
from crumple.frontends.native.window.hud.hints import Hints
from crumple.frontends.native.window.hud.messages import Messages, draw_notices
from crumple.frontends.native.window.hud.minimap import Minimap
from crumple.frontends.native.window.hud.sights import draw_sights
from crumple.frontends.native.window.hud.standings import draw_clock, draw_standings
from crumple.frontends.native.window.screens import engineering
from crumple.frontends.native.window.screens.buttons import Buttons
from crumple.frontends.native.window.screens.garage import command_garage, draw_garage
from crumple.frontends.native.window.screens.menu import Menu
from crumple.frontends.native.window.screens.result import draw_result
from crumple.frontends.native.window.session import LONGEST_FRAME_S, Session
from crumple.frontends.native.window.sound import Sound
from crumple.frontends.server.assets import project_asset
from crumple.frontends.server.live import LiveGame
from crumple.frontends.wire.engineering import EngineeringView
from crumple.frontends.wire.garage import GarageView
from crumple.frontends.wire.messages import Pause, Recover, Restart, Switch

_NEAR_M, _FAR_M = 0.3, 6000
_RESULT_AFTER_S = 1.2
"""Time to see the last wreck before the table covers it."""
_BACK = "button1"


class Player:
    def __init__(self, base: Any, game: LiveGame) -> None:
        self._base, self._game = base, game
        self.leaving = False
        self.session = session = Session(game)
        base.camLens.set_near_far(_NEAR_M, _FAR_M)
        self.stage = Stage(base.render, base.cam, asset=partial(project_asset, game))
        self._director = Director(session)
        self._camera = Camera(base.cam, self.stage, session, self._director)
        self._devices = Devices(base, self._press)
        self._controls = Controls(self._devices, self._director.look)
        self._sound = Sound(base.sfxManagerList[0])
        self._layers = self._hud, self._over, self._top = [Canvas(base.render2d, order) for order in range(3)]
        self._minimap, self._hints, self._messages = Minimap(self._hud), Hints(), Messages(session)
        self._buttons, self._menu = Buttons(self._over), Menu(session, self.leave)
        self._engineering = False
        self._dismissed: str | None = None
        """The reload error whose notice was closed."""
        self._playing_at = 0.0

    def leave(self) -> None:
        self.leaving = True

    def close(self) -> None:
        for layer in self._layers:
            layer.root.remove_node()
        self._sound.close()
        self.stage.close()
        self.session.close()

    def words(self) -> list[str]:
        """The text that is on the screen."""
        return [text for layer in self._layers for text in layer.words()]

    def update(self, seconds: float) -> None:
        """Advances the game by `seconds` and updates the scene graph. The caller renders it."""
        session, director, stage, controls = self.session, self._director, self.stage, self._controls
        seconds = min(seconds, LONGEST_FRAME_S)
        self._devices.poll()
        controls.update(
            director.role, self._screen not in (None, "engineering"), self._base.get_aspect_ratio(), seconds
        )
        if session.advance(seconds, controls.values(session.status.actions)) or session.status.paused:
            self._devices.forget_taps()
        if session.cut:
            self._messages = Messages(session)
            self._base.win.request_properties(WindowProperties(title=self._title()))
        if session.phase != "finished":
            self._playing_at = session.now
        stage.show(session.scene)
        if session.news:
            stage.apply(session.news)
        stage.draw(0 if session.status.paused else seconds, session.state.tick - 1 + session.remainder)
        director.update(seconds)
        self._camera.update(self._game.world, controls.amount("lookBack") > 0, seconds)
        self._messages.gather(director.subject or "")
        self._sound.update(session, director.subject or "", seconds)
        self._draw(seconds)

    def _title(self) -> str:
        return f"{literal(self.session.scene.name)} - Crumple" if self.session.scene.name else "Crumple"

    @property
    def _screen(self) -> str | None:
        """The open screen, which receives button input."""
        if self._menu.shown:
            return "menu"
        if "garage" in self.session.panels:
            return "garage"
        if self.session.now - self._playing_at > _RESULT_AFTER_S:
            return "result"
        return "engineering" if self._engineering and "engineering" in self.session.panels else None

    def _draw(self, seconds: float) -> None:
        session, screen, buttons = self.session, self._screen, self._buttons
        subject, role = self._director.subject or "", self._director.role
        for layer in self._layers:
            layer.begin(self._base.get_size())
        buttons.begin(self._devices.pointer())
        self._minimap.hide()
        if screen in (None, "engineering"):
            hud = self._hud
            right = hud.width - (engineering.WIDTH if screen else 0)
            draw_sights(hud, session, subject, self.stage, self._base.cam, right)
            hud.width = right  # The rest lays itself out in what the side panel leaves.
            self._minimap.draw(hud, session, subject, self._camera.bearing)
            for draw in (draw_standings, draw_vitals, draw_speedometer, draw_instruments):
                draw(hud, session, subject)
            draw_clock(hud, session)
            self._messages.draw(hud, subject)
            if screen is None:
                self._hints.draw(hud, session, subject, role, seconds)
        match screen, session.panels.get(screen or ""):
            case "menu", _:
                self._menu.draw(buttons, subject, role)
            case "result", _:
                draw_result(buttons, session, self._menu.toggle)
            case _, GarageView() as garage:
                draw_garage(buttons, session, garage)
            case _, EngineeringView() as view:
                engineering.draw_engineering(buttons, session, view)
        if session.status.problem is None:
            self._dismissed = None
        draw_notices(self._top, session, self._dismissed)
        for layer in self._layers:
            layer.end()

    def _press(self, source: str) -> bool:
        """Returns whether the press was consumed, and so must not reach the game."""
        session, screen = self.session, self._screen
        # A ship flies on while its engineering is open, and needs its stick.
        for_buttons = screen and not (screen == "engineering" and source.startswith("axis"))
        if for_buttons and self._buttons.press(source, self._devices.pointer()):
            return True
        control = "menu" if screen and source == _BACK else control_for(self._director.role, source)
        match control:
            case "menu" if screen is None and session.status.problem not in (None, self._dismissed):
                self._dismissed = session.status.problem
            case "menu" | "interaction.use+" if screen == "garage":
                command_garage(session, "close")
            case "menu" if screen == "engineering":
                self._engineering = False
            case "menu" | "help":
                self._menu.toggle()
            case "mute":
                self._sound.muted = not self._sound.muted
                session.notify("Sound off" if self._sound.muted else "Sound on")
            # Not during a match, where the key is easy to hit by accident while driving.
            case "restart" if screen == "result":
                session.send(Restart(type="restart"))
            case _ if screen not in (None, "engineering"):
                return False
            case "pause":
                session.send(Pause(type="pause", paused=not self._game.paused))
            case "switch" if session.roaming:
                session.send(Switch(type="switch"))
            case "recover" if session.roaming:
                session.send(Recover(type="recover"))
            case "camera":
                session.notify(f"Camera: {self._director.next_camera()}")
            case "next" | "previous":
                self._director.watch_next(1 if control == "next" else -1)
            case "engineering":
                self._engineering = not self._engineering and "engineering" in session.panels
            case _:
                return False
        return True
