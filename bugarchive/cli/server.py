"""The processes of `serve`: gunicorn's master, which keeps the workers and the indexer running."""

import gc
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.template.loader import get_template
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from bugarchive.archive.storage.precomputed import edition
from bugarchive.cli.http_worker import BACKLOG, HttpWorker
from bugarchive.errors import UserError
from bugarchive.search.index.pulse import beat

# An indexer that dies as it starts must not keep a core busy.
SECONDS_BETWEEN_STARTS = 3
# Few of a page's objects outlive it. At the default of 700, each page is collected many times.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
# SQLite's own limit.
MAPPED_BYTES = 0x7FFF0000


def listen(host: str, port: int) -> socket.socket:
    """The listening socket. gunicorn would answer a busy port with five retries and a long log."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise UserError(f"cannot listen on {host} port {port}: {cause}") from error


class Server(BaseApplication):  # type: ignore[misc]
    """The site as gunicorn runs it."""

    def __init__(self, listener: socket.socket, workers: int) -> None:
        # Each worker counts its requests in a file here. It is read as the site's code is loaded.
        counts = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="bugarchive-")
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": HttpWorker,
            "preload_app": True,
            "loglevel": "warning",
            "graceful_timeout": 5,
            "control_socket_disable": True,
            "on_exit": lambda _: shutil.rmtree(counts, ignore_errors=True),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        """Load code and templates once, before the workers are forked, and share no connection."""
        handler = WSGIHandler()
        get_resolver().check()
        for path in settings.TEMPLATE_DIR.rglob("*.html"):
            get_template(str(path.relative_to(settings.TEMPLATE_DIR)))
        edition()
        connections.close_all()
        connection_created.connect(_map_the_file)
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        return handler

    def run(self) -> None:
        _Master(self).run()


def _map_the_file(connection: BaseDatabaseWrapper, **_: object) -> None:
    """Otherwise each thread copies what it reads of SQLite's file, and again after each write."""
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA mmap_size={MAPPED_BYTES}")


class _Master(Arbiter):  # type: ignore[misc]
    """gunicorn's master, which also starts the indexer whenever there is none."""

    indexer: "subprocess.Popen[bytes] | None" = None
    next_start = 0.0

    def manage_workers(self) -> None:
        """Called every second, and when a child has ended."""
        if self.indexer is None:
            beat()  # An indexer that is starting is not stuck.
            self._start_indexer()
        elif self.indexer.poll() is not None and time.monotonic() >= self.next_start:
            self.log.warning("The indexer has ended, and is started again.")
            self._start_indexer()
        super().manage_workers()

    def _start_indexer(self) -> None:
        self.next_start = time.monotonic() + SECONDS_BETWEEN_STARTS
        command = [sys.executable, "-m", "bugarchive.cli.indexer", str(os.getpid())]
        # Its own session keeps Ctrl-C from it; it ends by itself when the server has.
        self.indexer = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
