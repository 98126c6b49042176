"""Run bugarchive as a user does: real processes, on PostgreSQL when TEST_DATABASE_URL is set."""

import json
import os
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psycopg2

ROOT = Path(__file__).resolve().parents[2]
OPENER = build_opener(ProxyHandler({}))


class Installation(ExitStack):
    """`beside` is another installation whose PostgreSQL database this one shares."""

    def __init__(self, folder, beside=None, **environment):
        super().__init__()
        self.folder, self.program = Path(folder), [str(ROOT / "manage.py")]
        self.env = {**os.environ, "BUGARCHIVE_DATA": str(folder), "DATABASE_URL": ""}
        if beside:
            self.env["DATABASE_URL"] = beside.env["DATABASE_URL"]
        elif "DATABASE_URL" not in environment and (server := os.getenv("TEST_DATABASE_URL")):
            self.env["DATABASE_URL"] = self._new_database(server)
        self.env |= environment

    def _new_database(self, server):
        def execute(statement):
            with closing(psycopg2.connect(server)) as connection:
                connection.autocommit = True
                connection.cursor().execute(statement)

        name = f"bugarchive_{uuid.uuid4().hex}"
        execute(f"CREATE DATABASE {name}")
        self.callback(execute, f"DROP DATABASE {name} WITH (FORCE)")
        return urlsplit(server)._replace(path=f"/{name}").geturl()

    def command(self, *arguments):
        return [sys.executable, *self.program, *map(str, arguments)]

    def run(self, *arguments, check=True, **options):
        """The finished process, with text output."""
        done = subprocess.run(
            self.command(*arguments), env=self.env, capture_output=True, text=True, **options
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def start(self, *arguments, **options):
        """A running process, which is ended with this installation."""
        options = {"stdout": subprocess.PIPE, "text": True, **options}
        process = subprocess.Popen(self.command(*arguments), env=self.env, **options)
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    def serve(self, workers=1):
        """The base URL of a new server, whose process is then `server`."""
        self.server = self.start("serve", "--port", 0, "--workers", workers)
        return self.server.stdout.readline().split()[-1].rstrip("/")


def fetch(url, data=None):
    """(status, body) of any reply."""
    try:
        with OPENER.open(url, data, timeout=60) as reply:
            return reply.status, reply.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return result
