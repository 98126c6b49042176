"""Measure `sync-git`, and pages with and without it, on an invented repository of GCC's shape.

python -m benchmarks.repository --commits 300000
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.pages import WARM_UP_REQUESTS, Request, time_requests
from benchmarks.processes import folder_bytes, measure
from benchmarks.programs import Program, this_checkout
from benchmarks.run import Row
from tests.support.bugzilla import write_mbox
from tests.support.gcc_repository import GccRepository
from tests.support.gcc_years import Years

FIRST_SERIES, LAST_SERIES = 5, 17
REQUESTS = 100
A_WEEKS_COMMITS = 250


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=300_000)
    parser.add_argument("--mail-every", type=int, default=25, help="1 gives every bug its mail")
    options = parser.parse_args()
    print("| Work | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for label, result in _rows(Path(scratch), options.commits, options.mail_every):
            print(f"| {label} | {result} |", flush=True)


def _rows(folder: Path, commits: int, mail_every: int) -> Iterator[Row]:
    program = this_checkout(folder / "data")
    repository = GccRepository(folder / "gcc.git")
    years = Years(repository, FIRST_SERIES, LAST_SERIES, commits, mail_every=mail_every)
    repository.write()
    bugs = [bug for bug in years.bugs if bug.thread.mails]
    write_mbox(folder / "mail.mbox", [mail for bug in bugs for mail in bug.thread.mails])
    measure(program.command("ingest", folder / "mail.mbox"), program.env)
    chosen = random.Random(1).sample(bugs, min(REQUESTS, len(bugs)))
    posted = [
        bug.fixes[0]
        for bug in bugs
        if f"{bug.fixes[0].name}-g".encode() in b"".join(bug.thread.mails)
    ]
    paths = {
        "Bug page": [f"/bugs/{bug.thread.number}" for bug in chosen],
        "Revision page": [f"/revisions/{commit.name}" for commit in posted[:REQUESTS]],
    }
    yield from _pages(paths, program, "mail alone")
    before = folder_bytes(folder / "data")
    cost = measure(program.command("sync-git", repository.folder), program.env)
    size = (folder_bytes(folder / "data") - before) / 1e6
    total = int(repository.git("rev-list", "--count", "--branches"))
    label = f"First import of {total:,} commits, with mail on {len(bugs):,} bugs"
    yield label, f"{cost}, {size:,.0f} MB of disk"
    years.day()
    repository.write()
    yield "A day's commits", str(measure(program.command("sync-git"), program.env))
    names = (bug.fixes[0].name.split("-") for bug in chosen)
    paths[f"Range of {A_WEEKS_COMMITS} commits"] = [
        f"/ranges/{series}-{max(0, int(count) - A_WEEKS_COMMITS)}..{series}-{count}"
        for series, count in names
    ]
    yield from _pages(paths, program, "with the repository")


def _pages(paths: dict[str, list[str]], program: Program, source: str) -> Iterator[Row]:
    with program.served() as port:
        for label, some in paths.items():
            time_requests(port, map(Request, some[:WARM_UP_REQUESTS]))
            timings = time_requests(port, map(Request, some[WARM_UP_REQUESTS:]))
            median, slow = timings.milliseconds(0.5), timings.milliseconds(0.95)
            failed = f", {len(timings.errors)} errors" if timings.errors else ""
            yield f"{label}, {source}", f"median {median:.0f} ms, p95 {slow:.0f} ms{failed}"


if __name__ == "__main__":
    main()
