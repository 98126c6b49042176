"""A real server among slow clients, killed helpers and a database that goes away."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2
import pytest

from bugarchive.cli.http_worker import MOST_HELD_BYTES
from bugarchive.matching import MAX_LOG_BYTES
from tests.support.bugzilla import Thread
from tests.support.installation import ROOT, fetch, wait_until
from tests.web.test_monitoring import samples_in


def filing(number):
    return Thread(number, "Melts").file("2026-03-02", "Hot.").decode()


def connect(site, sent=b""):
    client = socket.create_connection((urlsplit(site).hostname, urlsplit(site).port), timeout=20)
    client.sendall(sent)
    return client


def upload_of(size):
    return b"POST /api/match HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % size


def indexer_of(server):
    for child in Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split():
        with suppress(FileNotFoundError):
            if "cli.indexer" in Path(f"/proc/{child}/cmdline").read_text():
                return int(child)
    return None


def test_slow_and_idle_clients_hold_up_nobody(installation):
    site = installation.serve()
    with ExitStack() as clients:
        beginnings = (b"", b"GET /healthz HTTP/1.1\r\nHost: loc", upload_of(1000) + b"gcc -O2")
        slow = [clients.enter_context(connect(site, sent)) for sent in beginnings * 30]
        assert fetch(f"{site}/healthz")[0] == 200
        # They were not thrown out to make room, and are answered once they finish.
        slow[1].sendall(b"alhost\r\n\r\n")
        assert slow[1].recv(12) == b"HTTP/1.1 200"

    with closing(HTTPConnection(urlsplit(site).netloc)) as connection:
        for method, is_empty in (("HEAD", True), ("GET", False)):
            connection.request(method, "/")
            reply = connection.getresponse()
            assert (reply.status, not reply.read()) == (200, is_empty)


def test_nothing_more_is_built_for_a_client_that_has_hung_up(installation):
    site = installation.serve()
    with connect(site, b"GET /help HTTP/1.1\r\nHost: localhost\r\n\r\n" * 1000) as client:
        client.recv(100)
    counts = [-1]

    def has_stopped():
        counts.append(fetch(f"{site}/metrics")[1].partition('_count{route="search-help"')[2][:30])
        return counts[-1] and counts[-1] == counts[-2]

    wait_until(has_stopped)
    assert float(counts[-1].split()[1]) < 1000


def test_unfinished_uploads_cannot_fill_the_memory(installation):
    site, log = installation.serve(), b"make: all\n" * 10_000
    unfinished = upload_of(2 * MAX_LOG_BYTES) + bytes(MAX_LOG_BYTES)
    with ExitStack() as clients:

        def is_full_after_one_more():
            clients.enter_context(connect(site, unfinished))
            fetch(f"{site}/healthz")
            return fetch(f"{site}/api/match", log)[0] == 503

        # An upload that is still on its way may itself be the one that is crowded out.
        uploads = next(count for count in range(1, 40) if is_full_after_one_more())
        assert uploads >= MOST_HELD_BYTES // MAX_LOG_BYTES
        assert fetch(f"{site}/api/match", log[:1000])[0] == 200
    wait_until(lambda: fetch(f"{site}/api/match", log)[0] == 200)
    status, body = fetch(f"{site}/api/match", bytes(3 * MAX_LOG_BYTES))
    assert status == 413 and "24 MB" in json.loads(body)["error"]


@pytest.mark.on_sqlite
def test_a_killed_indexer_is_started_again(installation):
    installation.run("ingest", "-", input=filing(1))
    site = installation.serve(workers=2)
    first = wait_until(lambda: indexer_of(installation.server))
    os.kill(first, signal.SIGKILL)
    for published in (installation.folder / "index").glob("*/*.json"):
        published.unlink()
    assert fetch(f"{site}/api/search?q=melts")[0] == 503
    wait_until(lambda: '"total": 1' in fetch(f"{site}/api/search?q=melts")[1])
    assert indexer_of(installation.server) not in (None, first)

    for _ in range(20):
        assert fetch(f"{site}/healthz")[0] == 200
    samples = samples_in(fetch(f"{site}/metrics")[1])
    assert samples["bugarchive_request_seconds_count", "health", "200"] == 20  # Of both workers.


# Another process takes in mail after the request's first query on bugs.
INTERRUPTED_REQUEST = """
import subprocess, sys, django
django.setup()
from django.db import connection
from django.test import Client

def ingest_once(execute, sql, *rest, commands=[sys.argv[1:]]):
    result = execute(sql, *rest)
    if "archive_bug" in sql and commands:
        subprocess.run(commands.pop(), check=True, stdout=subprocess.DEVNULL, timeout=60)
    return result

with connection.execute_wrapper(ingest_once):
    for _ in range(2):
        bug = Client().get("/api/bugs/1").json()
        print(bug["status"], len(bug["comments"]))
"""


def test_a_reply_shows_one_state_of_the_archive(installation, tmp_path):
    thread = Thread(1, "Melts")
    installation.run("ingest", "-", input=thread.file("2026-03-02", "Hot.").decode())
    (tmp_path / "next").write_bytes(thread.update("2026-03-03", "Yes.", status="NEW"))
    ingest = installation.command("ingest", tmp_path / "next")
    done = subprocess.run(
        [sys.executable, "-c", INTERRUPTED_REQUEST, *ingest],
        env={**installation.env, "DJANGO_SETTINGS_MODULE": "bugarchive.settings"},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines() == ["UNCONFIRMED 1", "NEW 2"], done.stderr


@pytest.mark.on_postgresql
def test_without_its_database_the_site_answers_503_and_then_recovers(installation):
    installation.run("ingest", "-", input=filing(1))
    site = installation.serve()
    assert fetch(f"{site}/bugs/1")[0] == 200
    name = urlsplit(installation.env["DATABASE_URL"]).path[1:]
    with closing(psycopg2.connect(os.environ["TEST_DATABASE_URL"])) as server:
        server.autocommit = True
        execute = server.cursor().execute
        execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        ending = "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = %s"
        execute(ending, [name])
        for path in ("/api/bugs/1", "/api/search?q=melts", "/healthz"):
            status, body = fetch(site + path)
            assert (status, json.loads(body)["error"]) == (503, "the database does not answer")
        for path in ("/", "/bugs/1", "/search.csv", "/unsubscribe/x"):
            status, body = fetch(site + path)
            assert status == 503 and "The database does not answer" in body, path
        assert samples_in(fetch(f"{site}/metrics")[1])["bugarchive_database_up",] == 0
        execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert fetch(f"{site}/bugs/1")[0] == 200
