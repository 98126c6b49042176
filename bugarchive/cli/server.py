"""The site under gunicorn."""

import gc
import os
import socket
import subprocess
import sys

import gunicorn.http.message
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.template.loader import get_template
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from bugarchive.errors import UserError

THREADS = 4
# Further clients wait in the kernel's one queue. Otherwise a worker accepts more than its share,
# and its clients wait twice as long as the others'.
CONNECTIONS_A_WORKER = 8
BACKLOG = 1024
# A log pasted into the browser's own search field arrives as an address. gunicorn's setting
# offers only 8 KB or no limit at all, so its ceiling is raised.
LONGEST_REQUEST_LINE = gunicorn.http.message.MAX_REQUEST_LINE = 256 * 1024


def listen(host: str, port: int) -> socket.socket:
    """Bound here, since gunicorn answers a busy port with five retries and a page of log."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise UserError(f"cannot listen on {host} port {port}: {cause}") from error


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: socket.socket, workers: int) -> None:
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "threads": THREADS,
            "worker_connections": CONNECTIONS_A_WORKER,
            "preload_app": True,
            "loglevel": "warning",
            "graceful_timeout": 5,
            "limit_request_line": LONGEST_REQUEST_LINE,
            "control_socket_disable": True,
            "when_ready": lambda _: self.start_indexer(),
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
        connections.close_all()
        gc.freeze()
        return handler

    def start_indexer(self) -> None:
        command = [sys.executable, "-m", "bugarchive.cli.indexer", str(os.getpid())]
        # Its own session keeps Ctrl-C from it; it ends by itself when the server has.
        self.indexer = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
