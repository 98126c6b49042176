"""Measure bugarchive, notmuch and public-inbox on one mailbox, and print the table.

    python -m benchmarks.run MAILBOX

BUGARCHIVE_SEARCH and DATABASE_URL (an empty database) choose what is measured.
"""

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import psycopg2

from benchmarks import pages, peers
from benchmarks.processes import Cost, folder_bytes, measure
from benchmarks.workload import A_DAYS_MAIL, Workload, messages_in, prepare

BUGARCHIVE = (sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py"))
PEERS = {"notmuch": peers.notmuch, "public-inbox-index": peers.public_inbox}
WARM_UP_REQUESTS = 6
DELIVERIES = 10

Row = tuple[str, str]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mailbox", type=Path)
    parser.add_argument("--peer-messages", type=int, default=20_000, help="0 leaves the peers out")
    parser.add_argument("--requests", type=int, default=200, help="for each kind of page")
    parser.add_argument("--load-seconds", type=int, default=60, help="0 leaves the mixed load out")
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is left behind")
    options = parser.parse_args()
    print("| Work | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch) / "work").resolve()
        folder.mkdir()
        work = prepare(options.mailbox, folder, options.peer_messages)
        env = {**os.environ, "BUGARCHIVE_DATA": str(folder / "data")}
        for part in (
            beside_peers(work, min(options.peer_messages, work.messages)),
            ingesting(work, env),
            serving(work, env, options.requests, options.load_seconds),
        ):
            for label, result in part:
                print(f"| {label} | {result} |", flush=True)


def beside_peers(work: Workload, messages: int) -> Iterator[Row]:
    if not messages:
        return
    data = work.folder / "small"
    env = {**os.environ, "BUGARCHIVE_DATA": str(data), "DATABASE_URL": ""}
    ours = measure([*BUGARCHIVE, "ingest", work.mbox("start")], env)
    yield f"First {messages:,}: bugarchive", _summary(ours, folder_bytes(data), messages)
    for program, run in PEERS.items():
        if not shutil.which(program):
            yield f"First {messages:,}: {program}", "not installed"
            continue
        cost, size = run(work.mbox("start"), work.folder / program)
        ratio = f"{cost.seconds / ours.seconds:.1f} times as long"
        yield f"First {messages:,}: {program}", f"{_summary(cost, size, messages)}; {ratio}"


def ingesting(work: Workload, env: dict[str, str]) -> Iterator[Row]:
    messages = work.messages - A_DAYS_MAIL
    command = [*BUGARCHIVE, "ingest", str(work.mbox("bulk"))]
    first = measure(command, env)
    yield f"First ingest of {messages:,}", _summary(first, _stored_bytes(env), messages)
    again = measure(command, env).seconds
    yield "The same mail again", f"{again:.1f} s, {first.seconds / again:.1f} times the first rate"
    day = measure([*BUGARCHIVE, "ingest", work.mbox("day")], env)
    yield f"{A_DAYS_MAIL} more messages, whole process", f"{day.seconds:.2f} s"


def serving(work: Workload, env: dict[str, str], requests: int, seconds: int) -> Iterator[Row]:
    rng = random.Random(2)
    with served(env) as port:
        makers = pages.request_makers(work, rng)
        # Each worker compiles its templates on first use.
        pages.time_requests(port, [m() for m in makers.values() for _ in range(WARM_UP_REQUESTS)])
        for label, make in makers.items():
            yield label, _spread(pages.time_requests(port, [make() for _ in range(requests)]))
        for label, views in pages.first_views(work, rng, requests // 5).items():
            yield f"{label}, first view", _spread(pages.time_requests(port, views))
        yield "Home, first view after new mail", _spread(_home_after_mail(work, env, port))
        if seconds:
            with _running([*BUGARCHIVE, "ingest", str(work.mbox("copies"))], env) as ingest:
                timings = pages.mixed_load(port, work, seconds)
                company = (
                    "during an ingest" if ingest.poll() is None else "(the ingest ended early)"
                )
            yield f"{pages.CLIENTS} clients for {seconds} s {company}", _spread(timings)


def _home_after_mail(work: Workload, env: dict[str, str], port: int) -> pages.Timings:
    """New mail outdates the totals that the home page remembers."""

    def views() -> Iterator[pages.Request]:
        for mail in islice(messages_in(work.mbox("day")), DELIVERIES):
            copy = b"Delivered-To: a-third@example.org\n" + mail
            command = [*BUGARCHIVE, "ingest", "-"]
            subprocess.run(command, env=env, input=copy, stdout=subprocess.DEVNULL, check=True)
            yield pages.Request("/")

    return pages.time_requests(port, views())


@contextmanager
def served(env: dict[str, str]) -> Iterator[int]:
    """The port of a server that runs for the length of the block."""
    with _running([*BUGARCHIVE, "serve", "--port", "0"], env) as server:
        assert server.stdout
        yield int(server.stdout.readline().rpartition(":")[2].strip("/\n"))


@contextmanager
def _running(command: list[str], env: dict[str, str]) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


def _stored_bytes(env: dict[str, str]) -> int:
    size = folder_bytes(Path(env["BUGARCHIVE_DATA"]))
    if url := env.get("DATABASE_URL"):
        with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
            cursor.execute("SELECT pg_database_size(current_database())")
            size += cursor.fetchall()[0][0]
    return size


def _summary(cost: Cost, size: int, messages: int) -> str:
    return (
        f"{cost.seconds:.1f} s, {messages / cost.seconds:,.0f} a second, "
        f"{cost.peak_bytes / 1e6:,.0f} MB of memory, {size / messages / 1000:.2f} KB a message"
    )


def _spread(timings: pages.Timings) -> str:
    for error in timings.errors[:5]:
        print(error, file=sys.stderr)
    median, p95, worst = (timings.milliseconds(share) for share in (0.5, 0.95, 1))
    return (
        f"median {median:.0f} ms, p95 {p95:.0f} ms, worst {worst:.0f} ms; "
        f"{len(timings.seconds):,} requests, {len(timings.errors)} errors"
    )


if __name__ == "__main__":
    main()
