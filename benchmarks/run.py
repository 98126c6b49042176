"""Measure bugarchive, notmuch and public-inbox on one mailbox, and print the table.

    python -m benchmarks.run MAILBOX [--beside COMMIT]

BUGARCHIVE_SEARCH and DATABASE_URL (an empty database) choose what is measured.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

import psycopg2

from benchmarks import pages, peers
from benchmarks.processes import Cost, folder_bytes, measure
from benchmarks.programs import Program, earlier_commit, this_checkout
from benchmarks.workload import A_DAYS_MAIL, Workload, messages_in, prepare
from bugarchive.gcc.markers import branch_order

PEERS = {"notmuch": peers.notmuch, "public-inbox-index": peers.public_inbox}
DELIVERIES = 20
# The programs take turns under load, so that a slow minute of the machine is not one's alone.
LOAD_TURNS = 4

# A label, a result for each program, and how the first compares with the second.
Row = tuple[str, ...]


def main() -> None:
    options = _options()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch) / "work").resolve()
        folder.mkdir()
        programs = [this_checkout(folder / "data")]
        if options.beside:
            programs.append(earlier_commit(options.beside, folder / "earlier"))
        work = prepare(options.mailbox, folder, options.peer_messages)
        head = _row("Work", [each.name for each in programs], "Times as fast")
        for part in (
            [head, ("---",) * len(head)],
            beside_peers(work, min(options.peer_messages, work.messages), options.peers),
            ingesting(work, programs, options.ingests),
            precomputing(work, programs, options.requests),
            serving(work, programs, options.requests),
            under_load(work, programs, options.load_seconds),
        ):
            for row in part:
                print(f"| {' | '.join(row)} |", flush=True)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mailbox", type=Path)
    parser.add_argument("--beside", metavar="COMMIT", help="an earlier commit to measure too")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--peer-messages", type=int, default=20_000, help="0 leaves the peers out")
    parser.add_argument("--ingests", type=int, default=1, help="first ingests, of which the median")
    parser.add_argument("--requests", type=int, default=200, help="for each kind of page")
    parser.add_argument("--load-seconds", type=int, default=60, help="0 leaves the mixed load out")
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is left behind")
    return parser.parse_args()


def beside_peers(work: Workload, messages: int, names: Sequence[str]) -> Iterator[Row]:
    if not messages:
        return
    small = this_checkout(work.folder / "small", DATABASE_URL="")
    ours = measure(small.command("ingest", work.mbox("start")), small.env)
    yield f"First {messages:,}: bugarchive", _summary(ours, _stored_bytes(small), messages)
    for name in names:
        if not shutil.which(name):
            yield f"First {messages:,}: {name}", "not installed"
            continue
        cost, size = PEERS[name](work.mbox("start"), work.folder / name)
        ratio = f"{cost.seconds / ours.seconds:.1f} times as long"
        yield f"First {messages:,}: {name}", f"{_summary(cost, size, messages)}; {ratio}"


def ingesting(work: Workload, programs: Sequence[Program], repeats: int) -> Iterator[Row]:
    messages = work.messages - A_DAYS_MAIL
    for label, mbox, count, turns in (
        (f"First ingest of {messages:,}", "bulk", messages, repeats),
        ("The same mail again", "bulk", messages, 1),
        (f"{A_DAYS_MAIL} more messages, whole process", "day", None, 1),
    ):
        costs = _median_ingests(programs, work.mbox(mbox), turns)
        results = [
            _summary(cost, _stored_bytes(each), count) if count else str(cost)
            for cost, each in zip(costs, programs, strict=True)
        ]
        yield _row(label, results, f"{costs[-1].seconds / costs[0].seconds:.2f}")


def precomputing(work: Workload, programs: Sequence[Program], requests: int) -> Iterator[Row]:
    """A new archive's pages while `serve` is still at this work, and then the rest of it."""
    make = pages.request_makers(work, random.Random(3))["Bug page"]
    with ExitStack() as servers:
        ports = [servers.enter_context(each.served()) for each in programs]
        pages.time_in_turns(ports, [make() for _ in range(pages.WARM_UP_REQUESTS)])
        timings = pages.time_in_turns(ports, [make() for _ in range(requests)])
    yield _page_row("Bug page, while precomputing", timings)
    for each in programs:
        if each.has_command("precompute"):
            cost = measure(each.command("precompute"), each.env)
            result = _summary(cost, _stored_bytes(each), work.messages)
            yield f"Precomputing the rest: {each.name}", result


def serving(work: Workload, programs: Sequence[Program], requests: int) -> Iterator[Row]:
    rng = random.Random(2)
    with ExitStack() as servers:
        ports = [servers.enter_context(each.served()) for each in programs]
        for makers, asked in (
            (pages.request_makers(work, rng), ports),
            (pages.version_and_failure_makers(work, rng), ports[:1]),
        ):
            # Each worker compiles its templates on first use.
            warm_up = [make() for make in makers.values() for _ in range(pages.WARM_UP_REQUESTS)]
            pages.time_in_turns(asked, warm_up)
            for label, make in makers.items():
                yield _page_row(
                    label, pages.time_in_turns(asked, [make() for _ in range(requests)])
                )
        for label, views in pages.first_views(work, rng, requests // 5).items():
            yield _page_row(f"{label}, first view", pages.time_in_turns(ports, views))
        again = [pages.Request("/digests/", is_forced=False)] * requests
        yield _page_row("The latest digest, again", pages.time_in_turns(ports, again))
        for label, timings in _after_mail(work, programs, ports).items():
            yield _page_row(f"{label}, first view after new mail", timings)


def under_load(work: Workload, programs: Sequence[Program], seconds: int) -> Iterator[Row]:
    if not seconds:
        return
    timings, notes = [pages.Timings() for _ in programs], ["" for _ in programs]
    for turn in range(LOAD_TURNS):
        for at, program in enumerate(programs):
            with program.served() as port:
                pages.time_requests(port, [pages.Request("/healthz")])  # It has started.
                with program.running("ingest", work.mbox("copies")) as ingest:
                    pages.mixed_load(port, work, seconds / LOAD_TURNS, turn, timings[at])
                    notes[at] = notes[at] if ingest.poll() is None else " (the ingest ended early)"
    results = [_spread(each) + note for each, note in zip(timings, notes, strict=True)]
    answers = [len(each.seconds) - len(each.errors) for each in timings]
    label = f"{pages.CLIENTS} clients for {seconds} s during an ingest"
    yield _row(label, results, f"{answers[0] / answers[-1]:.1f}")


def _median_ingests(programs: Sequence[Program], mbox: Path, turns: int) -> list[Cost]:
    """The programs take turns. Each turn after the first begins on an empty SQLite archive."""
    costs: list[list[Cost]] = [[] for _ in programs]
    for turn in range(turns):
        for each, own in zip(programs, costs, strict=True):
            if turn:
                shutil.rmtree(each.env["BUGARCHIVE_DATA"])
            own.append(measure(each.command("ingest", mbox), each.env))
    return [sorted(own, key=lambda cost: cost.seconds)[turns // 2] for own in costs]


def _after_mail(
    work: Workload, programs: Sequence[Program], ports: Sequence[int]
) -> dict[str, list[pages.Timings]]:
    newest = max((branch for branch, _ in work.branch_days), key=branch_order)
    paths = {"Home": "/", "Latest digest": "/digests/", "Newest release": f"/releases/{newest}"}
    timings = {label: [pages.Timings() for _ in ports] for label in paths}
    for mail in islice(messages_in(work.mbox("day")), DELIVERIES):
        copy = b"Delivered-To: a-third@example.org\n" + mail
        for each in programs:
            command = each.command("ingest", "-")
            subprocess.run(command, env=each.env, input=copy, stdout=subprocess.DEVNULL, check=True)
        for label, path in paths.items():
            pages.time_in_turns(ports, [pages.Request(path, is_forced=False)], timings[label])
    return timings


def _stored_bytes(program: Program) -> int:
    size = folder_bytes(Path(program.env["BUGARCHIVE_DATA"]))
    if url := program.env.get("DATABASE_URL"):
        with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
            cursor.execute("SELECT pg_database_size(current_database())")
            size += cursor.fetchall()[0][0]
    return size


def _row(label: str, results: Sequence[str], ratio: str) -> Row:
    return (label, *results, ratio) if len(results) > 1 else (label, *results)


def _page_row(label: str, timings: Sequence[pages.Timings]) -> Row:
    ratio = timings[-1].milliseconds(0.5) / timings[0].milliseconds(0.5)
    return _row(label, [_spread(each) for each in timings], f"{ratio:.1f}")


def _summary(cost: Cost, size: int, messages: int) -> str:
    return f"{cost}; {messages / cost.seconds:,.0f} a second, {size / messages / 1000:.2f} KB each"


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
