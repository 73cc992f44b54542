"""`GameRoom`: a game's connected clients, their roles, and the loop that steps it and sends frames."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from crumple.core.errors import CrumpleError
from crumple.frontends.server.client import Client, Link
from crumple.frontends.server.desk import Desk
from crumple.frontends.server.limits import Limits
from crumple.frontends.server.show import Show, Viewer
from crumple.frontends.wire.codec import BadRequest, Violation, encode, with_ack
from crumple.frontends.wire.engine import Request, Step, Stepped
from crumple.frontends.wire.messages import (
    PROTOCOL,
    ClientMessage,
    FrameUpdate,
    Hello,
    Input,
    Inspect,
    PanelCommand,
    Pause,
    Recover,
    Rename,
    SceneUpdate,
    Switch,
    Welcome,
)
from crumple.present import Frame

FRAMES_PER_S = 30
_MOST_CATCH_UP_S = 0.1
"""Time lost beyond this is not made up, so a slow machine plays slowly and still answers."""
_TURNS_TO_READ = 3
"""Event loop iterations that a message takes from its socket to the game. A late tick waits for them."""
_LONGEST_NAME = 24
_TOKEN_BYTES = 16
_MAX_SECOND_TABS = 64

_log = logging.getLogger("crumple.server")


class Room:
    def __init__(self, show: Show, limits: Limits, desk: Desk | None = None) -> None:
        self.show, self.limits, self._desk = show, limits, desk
        self._lockstep = desk is not None and desk.lockstep
        self.host_token = secrets.token_urlsafe(_TOKEN_BYTES)
        self.guest_token = secrets.token_urlsafe(_TOKEN_BYTES)
        self._clients: list[Client] = []
        self._strangers: list[Client] = []
        self._occupied = asyncio.Event()
        self._host_left_at: float | None = None
        self._host_session: str | None = None
        """Of the client that joined as the host. Another only stands in until it returns."""
        self._stand_in: str | None = None
        self._second_tabs: deque[str] = deque(maxlen=_MAX_SECOND_TABS)
        """Sessions that showed the host's token while there was a host."""
        self._changed = False
        """Something happened that must be sent even while paused."""
        self._frames_due = 0.0

    def admits(self, token: str) -> bool:
        return _same(token, self.host_token) | _same(token, self.guest_token)

    def backlog(self) -> int:
        """The most messages that wait to be sent to any one client."""
        return max((client.backlog() for client in self._clients), default=0)

    # Connections.

    async def attend(self, link: Link) -> None:
        """Serve one connection until it ends. An error closes only this connection."""
        client = Client(link, self.limits)
        if len(self._strangers) >= self.limits.strangers:
            await client.close(Violation("full", "Too many connections are waiting. Try again shortly."))
            return
        self._strangers.append(client)
        tasks = [asyncio.create_task(self._listen(client)), asyncio.create_task(client.write())]
        try:
            endings: list[asyncio.Future[Any]] = [*tasks, client.dismissed]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            self._leave(client)
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(outcome, Violation):
                client.dismiss(outcome)
            elif isinstance(outcome, Exception) and not isinstance(outcome, ConnectionError):
                _log.error("A message could not be handled, so its sender was dropped.", exc_info=outcome)
                client.dismiss(Violation("internal", "The server failed on that. Its terminal says why."))
        if client.dismissed.done():
            await client.close(client.dismissed.result())

    def dismiss_all(self, why: Violation) -> None:
        for client in (*self._clients, *self._strangers):
            client.dismiss(why)

    async def _listen(self, client: Client) -> None:
        try:
            async with asyncio.timeout(self.limits.hello_s):
                hello = await client.receive()
        except BadRequest:
            raise Violation("malformed", "The first message must be hello.") from None
        except TimeoutError:
            raise Violation("timeout", f"No hello came within {self.limits.hello_s:g} s.") from None
        self._join(client, hello)
        while True:
            try:
                message = await client.receive()
            except BadRequest as error:
                client.refuse("refused", str(error), error.request)
            else:
                if client.dismissed.done():
                    return
                if not isinstance(message, Request):
                    self._handle(client, message)
                    continue
                self._answer(client, message)
            await client.catch_up()

    def _join(self, client: Client, hello: ClientMessage) -> None:
        if not isinstance(hello, Hello):
            raise Violation("malformed", f"The first message must be hello, not {hello.type}.")
        if not self.admits(hello.token):
            raise Violation(
                "token", "This link or token is not for this game. Use the one that the server printed."
            )
        client.may_host = _same(hello.token, self.host_token)
        client.viewer.session = hello.session
        # A link that dropped may still look open from this end.
        if old := next((one for one in self._clients if _is_session(one, hello.session)), None):
            old.dismiss(Violation("replaced", "Your seat was taken over by another tab or connection."))
            self._leave(old)
        if client.may_host:
            self._claim_host(client.viewer)
        if len(self._clients) >= self.limits.clients and not client.viewer.host:
            raise Violation("full", f"The game is full: it takes {self.limits.clients} clients.")
        if self._desk and client.may_host:
            client.widen(self.limits.for_engines())
        client.viewer.name, client.viewer.seated = _tidy(hello.name), hello.seat
        self._strangers.remove(client)
        self._clients.append(client)
        self.show.join(client.viewer)
        client.send(
            Welcome(
                type="welcome",
                protocol=PROTOCOL,
                mode=self.show.mode,
                templates=self.show.templates(),
                lockstep=self._lockstep,
            )
        )
        self._changed = True
        if self._desk:
            # An engine may ask at once, and its answer must not overtake the scene.
            self._publish()
        self._occupied.set()

    def _claim_host(self, viewer: Viewer) -> None:
        """Decide whether a viewer with the host's token becomes the host."""
        session, host = viewer.session, next((one.viewer for one in self._clients if one.viewer.host), None)
        if session in self._second_tabs:
            # Reloading does not jump the queue.
            viewer.host = host is None and (self._host_left_at is None or session == self._stand_in)
            if viewer.host:
                self._stand_in, self._host_left_at = session, None
        elif host is None or (session is not None and session == self._host_session):
            if host:
                host.host = False
            viewer.host, self._host_session, self._host_left_at = True, session, None
            self._stand_in = None
        elif session:
            self._second_tabs.append(session)

    def _leave(self, client: Client) -> None:
        if client in self._strangers:
            self._strangers.remove(client)
        if client not in self._clients:
            return
        self._clients.remove(client)
        if not self._clients:
            self._occupied.clear()
        if client.viewer.host:
            self._host_left_at = self.limits.downtime.uptime()
        self._changed = True
        if self._desk:
            self._desk.leave(client.viewer)
        self.show.leave(client.viewer)

    def _handle(self, client: Client, message: ClientMessage) -> None:
        if isinstance(message, Hello):
            raise Violation("malformed", "A connection says hello only once.")
        if isinstance(message, Rename):
            client.viewer.name = _tidy(message.name)
            return
        if isinstance(message, Input):
            client.sequence = message.sequence
        elif client.viewer.host or isinstance(message, Switch | Recover | PanelCommand):
            self._changed = True
        elif not isinstance(message, Inspect):
            client.refuse("forbidden", f"Only the host can {message.type}.")
            return
        try:
            self.show.handle(client.viewer, message)
        except CrumpleError as error:
            client.refuse("refused", str(error))

    def _answer(self, client: Client, request: Request) -> None:
        if not client.may_host:
            client.refuse("forbidden", f"Only the host can send {request.type}.", request.id)
            return
        if self._desk is None:
            client.refuse("refused", f"Only `crumple serve` answers {request.type}.", request.id)
            return
        client.steps = self._lockstep
        try:
            answer = self._desk.answer(client.viewer, request)
        except CrumpleError as error:
            client.refuse("refused", str(error), request.id)
            return
        self._changed = True
        self._tell_events()
        if isinstance(request, Step) and isinstance(answer, Stepped):
            if request.ticks:
                self._acknowledge()
            if request.frame:
                answer.frame = self._publish(client)
        client.send(answer)

    def _replace_host(self) -> None:
        left_at = self._host_left_at
        if left_at is None or self.limits.downtime.uptime() - left_at < self.limits.host_grace_s:
            return
        self._host_left_at = None
        if heir := next((client for client in self._clients if client.may_host), None):
            heir.viewer.host, self._stand_in = True, heir.viewer.session
        elif self.show.paused:
            # Guests cannot resume it themselves.
            self.show.handle(Viewer(host=True), Pause(type="pause", paused=False))
        self._changed = True

    # The game loop.

    async def run(self) -> None:
        """Step the game in real time whenever anyone is connected, until cancelled."""
        while True:
            await self._occupied.wait()
            due = time.perf_counter()
            while self._clients:
                tick_s = 1.0 / self.show.scene().hz
                self._beat(tick_s)
                now = time.perf_counter()
                due = max(due + tick_s, now - _MOST_CATCH_UP_S)
                await asyncio.sleep(due - now)
                for _ in range(_TURNS_TO_READ):
                    await asyncio.sleep(0)
            self.limits.downtime.stop()

    def _beat(self, tick_s: float) -> None:
        self.limits.downtime.beat()
        self._replace_host()
        self._changed |= self.show.keep_up()
        if not self.show.paused and not self._lockstep:
            self.show.step()
            self._changed = True
            self._acknowledge()
        self._tell_events()
        self._frames_due += FRAMES_PER_S * tick_s
        if self._frames_due >= 1.0 - 1e-9:
            self._frames_due -= 1.0
            if not all(client.steps for client in self._clients):
                self._publish()
            else:
                self._tell_steppers()

    def _acknowledge(self) -> None:
        for client in self._clients:
            client.ack = client.sequence

    def _tell_events(self) -> None:
        """Even to a client that is behind: unlike a frame, no later message makes up for one."""
        for client in self._clients:
            if self._desk and (events := self._desk.pending_events(client.viewer)):
                client.send(events)

    def _tell_steppers(self) -> None:
        """Send what need not wait for a step, such as a panel's answer."""
        for client in self._clients:
            if client.keeping_up():
                for report in self.show.reports(client.viewer):
                    client.send(report)

    def _publish(self, asker: Client | None = None) -> Frame | None:
        """Send everyone what is new. The frame for `requester` is returned instead."""
        show, asked = self.show, None
        news = show.frame() if self._changed else None
        scene, self._changed = show.scene(), False
        scene_text = _Shared(lambda: encode(SceneUpdate(type="scene", scene=scene)))
        news_text = _Shared(lambda: "" if news is None else encode(FrameUpdate(type="frame", frame=news)))

        def whole() -> Frame:
            key = show.key_frame()
            return key if news is None else replace(key, effects=news.effects, jumped=news.jumped)

        key_text = _Shared(lambda: encode(FrameUpdate(type="frame", frame=whole())))
        for client in self._clients:
            if client is not asker and not client.keeping_up():
                client.needs_key = True
                continue
            if client.scene is not scene:
                client.scene, client.needs_key = scene, True
                client.send(scene_text())
            self._tell_status(client)
            if client is asker:
                asked, client.needs_key = whole() if client.needs_key else news, False
            elif client.steps:
                client.needs_key |= news is not None
            elif text := key_text() if client.needs_key else news_text():
                client.needs_key = False
                client.send(with_ack(text, client.ack))
            for report in show.reports(client.viewer):
                client.send(report)
        return asked

    def _tell_status(self, client: Client) -> None:
        status = self.show.status(client.viewer)
        status.invite = f"/#token={self.guest_token}" if client.viewer.host else None
        if client.status is None or vars(status) != vars(client.status):
            client.status = replace(status)
            client.send(status)


class _Shared:
    """Text that is encoded only if someone needs it, and then once for all."""

    def __init__(self, make: Callable[[], str]) -> None:
        self._make, self._text = make, ""

    def __call__(self) -> str:
        self._text = self._text or self._make()
        return self._text


def _tidy(name: str) -> str:
    return "".join(filter(str.isprintable, name)).strip()[:_LONGEST_NAME]


def _is_session(client: Client, session: str | None) -> bool:
    return session is not None and _same(session, client.viewer.session or "")


def _same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode(errors="replace"))
