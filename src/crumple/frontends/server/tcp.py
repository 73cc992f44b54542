"""The transport for game engines: one UTF-8 JSON object to a line, over TCP."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress

from crumple.frontends.server.limits import Allowance, Limits
from crumple.frontends.server.room import Room
from crumple.frontends.wire.codec import Violation, oversized

_CHUNK_BYTES = 262_144
_HTTP_REQUEST = re.compile(rb"[A-Z]+ ")
"""The start of an HTTP request. Any website can make a browser send one here, with any body."""
_LINGER_S = 0.5


@asynccontextmanager
async def accepting(room: Room, bound: socket.socket) -> AsyncIterator[None]:
    """Hand each connection to the room."""
    visits: set[asyncio.Task[None]] = set()

    async def attend(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            await room.attend(_TcpLink(reader, writer, room.limits))
        finally:
            writer.transport.abort()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        visits.add(visit := asyncio.create_task(attend(reader, writer)))
        visit.add_done_callback(visits.discard)

    server = await asyncio.start_server(accept, sock=bound, limit=_CHUNK_BYTES)
    try:
        yield
    finally:
        server.close()
        for visit in visits:
            visit.cancel()
        await asyncio.gather(*visits, return_exceptions=True)


class _TcpLink:
    """A `Transport` over a stream."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, limits: Limits) -> None:
        self._reader, self._writer = reader, writer
        self._unread, self._first = bytearray(), True
        self.widen(limits)

    def widen(self, limits: Limits) -> None:
        self._limits, self._allowance = limits, Allowance(limits.bytes_per_s, limits.downtime)

    async def receive(self) -> bytes:
        while not (line := await self._line()) or line.isspace():
            pass
        return line

    async def _line(self) -> bytes:
        unread, searched, most = self._unread, 0, self._limits.message_bytes
        while (end := unread.find(b"\n", searched)) < 0 and len(unread) <= most:
            searched = len(unread)
            await self._read_more()
        if not 0 <= end <= most:
            raise oversized(most)
        line = bytes(unread[:end])
        del unread[: end + 1]
        if self._first:
            self._first = False
            # Some languages' writers begin a stream with a byte order mark.
            return line.removeprefix(b"\xef\xbb\xbf")
        return line

    async def _read_more(self) -> None:
        try:
            async with asyncio.timeout(self._limits.stall_s) if self._unread else nullcontext():
                chunk = await self._reader.read(_CHUNK_BYTES)
        except TimeoutError:
            raise _partial(f"nothing more came for {self._limits.stall_s:g} s") from None
        except OSError:
            raise ConnectionError from None
        if not chunk:
            raise _partial("the connection ended") if self._unread.strip() else ConnectionError
        if not self._allowance.spend(len(chunk)):
            raise Violation("flood", f"More than {self._limits.bytes_per_s:,.0f} bytes a second.")
        self._unread += chunk
        if self._first and _HTTP_REQUEST.match(self._unread):
            raise ConnectionError

    async def send(self, text: str) -> None:
        try:
            self._writer.write(f"{text}\n".encode())
            await self._writer.drain()
        except OSError:
            raise ConnectionError from None

    async def close(self, reason: str) -> None:
        # Closing with input unread would reset the connection, and the peer would lose the error.
        with suppress(OSError):
            self._writer.write_eof()
            async with asyncio.timeout(_LINGER_S):
                while await self._reader.read(_CHUNK_BYTES):
                    pass


def _partial(then: str) -> Violation:
    return Violation("partial", f"Part of a message arrived, and then {then}. End each with a newline.")
