"""One client connection, on any transport: rate-limited receiving, and the send queue."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Protocol

from crumple.frontends.server.limits import Allowance, Limits
from crumple.frontends.server.show import Viewer
from crumple.frontends.wire.codec import Violation, decode, encode, oversized
from crumple.frontends.wire.messages import ClientMessage, Problem, ServerMessage, Status
from crumple.present import Scene

_FAREWELL_S = 1.0


class Link(Protocol):
    """A transport's end of a connection. It limits the size of a message, and raises `ConnectionError`
    once the other end has gone."""

    def widen(self, limits: Limits) -> None:
        """Apply these limits from now on."""

    async def receive(self) -> str | bytes: ...

    async def send(self, text: str) -> None:
        """Waits while the other end is not reading."""

    async def close(self, reason: str) -> None: ...


class Client:
    def __init__(self, link: Link, limits: Limits) -> None:
        self._link, self._limits = link, limits
        self._allowance = Allowance(limits.messages_per_s, limits.downtime)
        self._outbox: deque[str] = deque()
        self._filled, self._emptied = asyncio.Event(), asyncio.Event()
        self._behind_since: float | None = None
        self.dismissed: asyncio.Future[Violation] = asyncio.get_running_loop().create_future()
        self.viewer = Viewer()
        self.may_host = False
        self.scene: Scene | None = None
        """As last sent, like `status`."""
        self.status: Status | None = None
        self.needs_key = True
        self.sequence = 0
        """The sequence number of its latest input."""
        self.ack = 0
        """The sequence number of the latest input that a tick has acted on."""
        self.steps = False
        """It has made a request in lockstep, so its frames come only in `stepped`."""

    def widen(self, limits: Limits) -> None:
        self._limits, self._allowance = limits, Allowance(limits.messages_per_s, limits.downtime)
        self._link.widen(limits)

    async def receive(self) -> ClientMessage:
        # A backlog of messages is read without waiting, which would starve the game loop.
        await asyncio.sleep(0)
        text = await self._link.receive()
        if not self._allowance.spend():
            raise Violation("flood", f"More than {self._limits.messages_per_s:g} messages a second.")
        if len(text) > self._limits.message_bytes:
            raise oversized(self._limits.message_bytes)
        return decode(text)

    async def catch_up(self) -> None:
        """Backpressure: responses are never dropped, so a client that sends faster than it reads waits."""
        if len(self._outbox) >= self._limits.waiting_messages:
            self._emptied.clear()
            try:
                async with asyncio.timeout(self._limits.stall_s):
                    await self._emptied.wait()
            except TimeoutError:
                raise self._stalled() from None

    def send(self, message: ServerMessage | str) -> None:
        """Queue a message, or its text. It never waits."""
        self._outbox.append(message if isinstance(message, str) else encode(message))
        self._filled.set()

    def refuse(self, code: str, message: str, request: int | None = None) -> None:
        if request is not None or self.keeping_up():
            self.send(Problem(type="error", code=code, message=message, fatal=False, id=request))

    def backlog(self) -> int:
        return len(self._outbox)

    def keeping_up(self) -> bool:
        """Whether to queue any more. A client that stays behind for too long is disconnected."""
        if not self._outbox:
            self._behind_since = None
        elif self._behind_since is None and len(self._outbox) >= self._limits.waiting_messages:
            self._behind_since = self._limits.downtime.uptime()
        if self._behind_since is None:
            return True
        if self._limits.downtime.uptime() - self._behind_since > self._limits.stall_s:
            self.dismiss(self._stalled())
        return False

    def _stalled(self) -> Violation:
        return Violation("stalled", f"This connection fell {self._limits.stall_s:g} s behind.")

    def dismiss(self, why: Violation) -> None:
        if not self.dismissed.done():
            self.dismissed.set_result(why)

    async def write(self) -> None:
        """Send what is queued, until cancelled."""
        while True:
            await self._filled.wait()
            while self._outbox:
                await self._link.send(self._outbox[0])
                self._outbox.popleft()
            self._filled.clear()
            self._emptied.set()

    async def close(self, why: Violation) -> None:
        with suppress(ConnectionError, TimeoutError):
            async with asyncio.timeout(_FAREWELL_S):
                await self._link.send(
                    encode(Problem(type="error", code=why.code, message=str(why), fatal=True))
                )
                await self._link.close(why.code)
