"""One worker process of the site: waitress's event loop, under gunicorn's care.

The loop takes in a whole request before a thread sees it, and sends the reply after the thread
has moved on. So a slow or idle client costs a socket, and never a thread.
"""

import logging
import os
import resource
import time
from collections.abc import Iterable
from io import BytesIO
from typing import Any, ClassVar
from weakref import WeakSet

from gunicorn.workers.base import Worker
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import Error

from bugarchive.matching import MAX_LOG_BYTES

THREADS = 4
CONNECTIONS_A_WORKER = 2000
SILENT_SECONDS = 30
BACKLOG = 1024
# A log pasted into the browser's own search field arrives as an address.
LONGEST_HEADERS = 256 * 1024
# No view reads more. They refuse a longer body by its length.
LARGEST_KEPT_BODY = 2 * MAX_LOG_BYTES
# While a worker holds more than this of all its requests' bodies, it takes only small ones.
MOST_HELD_BYTES = 8 * MAX_LOG_BYTES
SMALL_BODY = 64 * 1024
_NEVER = 1 << 40


class _Busy(Error):
    code, reason = 503, "Service Unavailable"


class _Body:
    """A request's body, in memory alone: waitress would spool a large log to disk."""

    # Only the event loop's thread adds to these, or looks through them.
    living: ClassVar["WeakSet[_Body]"] = WeakSet()

    def __init__(self) -> None:
        self.kept, self.length, self.held, self.is_crowded_out = BytesIO(), 0, 0, False
        self.living.add(self)

    def __len__(self) -> int:
        return self.length

    def append(self, data: bytes) -> None:
        self.length += len(data)
        if self.length > SMALL_BODY and sum(body.held for body in self.living) > MOST_HELD_BYTES:
            self.is_crowded_out = True
        if self.is_crowded_out or self.length > LARGEST_KEPT_BODY:
            # The rest is read and dropped: a client reads our refusal only once it has sent all.
            self.kept, self.held = BytesIO(), 0
        else:
            self.held += self.kept.write(data)

    def getfile(self) -> BytesIO:
        self.kept.seek(0)
        return self.kept

    def close(self) -> None:
        self.kept.close()
        self.held = 0


class _Request(HTTPRequestParser):
    body: _Body | None = None

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = self.body = _Body()  # type: ignore[assignment]

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.completed and self.body and self.body.is_crowded_out:
            self.error = _Busy("Too many logs are being uploaded. Try again in a moment.")
        return consumed


class _Connection(HTTPChannel):
    parser_class = _Request

    def writable(self) -> bool:
        """Not while a thread is sending by itself, or the loop would spin on its lock."""
        if not (super().writable() and self.outbuf_lock.acquire(blocking=False)):
            return False
        self.outbuf_lock.release()
        return True

    def handle_close(self) -> None:
        if self.request:  # An unfinished upload must not wait for the garbage collector.
            self.request.close()
        super().handle_close()


class HttpWorker(Worker):  # type: ignore[misc]
    """Answers requests until gunicorn ends it, and then finishes those that it has."""

    def run(self) -> None:
        _allow_open_files(2 * CONNECTIONS_A_WORKER)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A line for each wait.
        sockets: dict[int, Any] = {}
        server: Any = create_server(
            self._answer,
            sockets,
            sockets=[listener.sock for listener in self.sockets],
            threads=THREADS,
            backlog=BACKLOG,
            connection_limit=CONNECTIONS_A_WORKER,
            max_request_header_size=LONGEST_HEADERS,
            recv_bytes=64 * 1024,
            outbuf_overflow=_NEVER,
            outbuf_high_watermark=_NEVER,
            clear_untrusted_proxy_headers=False,
            log_socket_errors=False,
            ident="bugarchive",
        )
        server.channel_class = _Connection
        connections = server.active_channels.values()
        while self.alive and self.ppid == os.getppid():
            self.notify()
            _hang_up_on_the_silent(connections)
            _pump(sockets, seconds=0.5)
        server.accepting = False
        deadline = time.monotonic() + self.cfg.graceful_timeout
        while time.monotonic() < deadline and any(c.requests or c.writable() for c in connections):
            _pump(sockets, seconds=0.05)

    def _answer(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        reply = self.wsgi(environ, start_response)
        if environ["REQUEST_METHOD"] != "HEAD":
            return reply  # type: ignore[no-any-return]
        reply.close()  # Django and waitress each leave it to the other to drop the body.
        return []


def _pump(sockets: dict[int, Any], *, seconds: float) -> None:
    """Read and write whatever is ready, for about this long."""
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        wasyncore.loop(left + 0.001, use_poll=True, map=sockets, count=1)


def _hang_up_on_the_silent(connections: Iterable[HTTPChannel]) -> None:
    """Waitress's own timeout misses a client that has stopped reading."""
    cutoff = time.time() - SILENT_SECONDS
    for connection in list(connections):
        if not connection.requests and connection.last_activity < cutoff:
            connection.handle_close()


def _allow_open_files(wanted: int) -> None:
    """systemd starts a service with 1,024, and lets it take more."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
