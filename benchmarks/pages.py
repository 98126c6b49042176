"""Time a running server over HTTP, with requests that differ, so that no cache flatters them."""

import random
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection, HTTPException
from urllib.parse import quote, urlencode

from benchmarks.workload import Workload

CLIENTS = 32
# Older series have names such as 4.9.
OLDEST_COMPARED = 5
WARM_UP_REQUESTS = 6
# The pages that readers mostly ask for, with their shares of the mixed load.
MIX = {"Bug page": 8, "Search page": 5, "List page": 2, "Revision page": 2, "Match": 2, "Home": 1}


@dataclass(frozen=True)
class Request:
    """One that `is_forced` is a forced reload, for which the server builds the page again."""

    path: str
    form: dict[str, str] | None = None
    is_forced: bool = True


@dataclass
class Timings:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def milliseconds(self, share: float) -> float:
        ranked = sorted(self.seconds)
        return 1000 * ranked[min(int(share * len(ranked)), len(ranked) - 1)]


def request_makers(work: Workload, rng: random.Random) -> dict[str, Callable[[], Request]]:
    bugs, pick = list(work.messages_by_bug), rng.choice

    def search() -> Request:
        words = (pick(work.words), f"{pick(work.words)} {pick(work.words)}")
        narrowed = f"{pick(work.words)} is:open component:{pick(work.components)}"
        return Request(f"/search?q={quote(pick([*words, narrowed, _quoted(pick(work.phrases))]))}")

    def listing() -> Request:
        branch, component = pick(work.branch_days)[0], pick(work.components)
        query = pick(["", "is:open", f"regression:{branch}", f"component:{component}"])
        return Request(f"/search?q={quote(query)}&page={rng.randint(1, 5)}")

    return {
        "Search page": search,
        "Match": lambda: Request("/match", {"log": pick(work.pastes)}),
        "Bug page": lambda: Request(f"/bugs/{pick(bugs)}"),
        "Revision page": lambda: Request(f"/revisions/{pick(work.revisions)}"),
        "List page": listing,
        "Home": lambda: Request("/"),
    }


def version_and_failure_makers(
    work: Workload, rng: random.Random
) -> dict[str, Callable[[], Request]]:
    """Requests that the first release does not know."""
    bugs, pick = list(work.messages_by_bug), rng.choice

    def series() -> int:
        return int(pick([name for name, _ in work.branch_days if name.isdigit()]))

    def version() -> str:
        return f"{series()}.{rng.randint(1, 3)}"

    def affecting() -> Request:
        more = pick(["", "keyword:wrong-code", f"component:{pick(work.components)}"])
        return Request(f"/search?q={quote(f'affects:{version()} {more}')}")

    def comparison() -> Request:
        newer = max(series(), OLDEST_COMPARED + 1)
        return Request(f"/compare?from={newer - 1}.{rng.randint(1, 3)}&to={newer}.2")

    makers = {
        "Bug page with the answer": lambda: Request(f"/bugs/{pick(bugs)}?gcc={version()}"),
        "Search with affects:": affecting,
        "Compare": comparison,
        "Similar bugs": lambda: Request(f"/api/bugs/{pick(bugs)}/similar"),
    }
    if work.failures:
        makers["Match of a failure"] = lambda: Request("/match", {"log": pick(work.failures)})
    return makers


def first_views(work: Workload, rng: random.Random, count: int) -> dict[str, list[Request]]:
    """Heavy pages, each asked for once."""

    def some(paths: Iterable[str]) -> list[Request]:
        distinct = sorted(set(paths))
        return [Request(path) for path in rng.sample(distinct, min(count, len(distinct)))]

    longest = work.messages_by_bug.most_common(5)
    return {
        f"Longest bugs ({longest[-1][1]} to {longest[0][1]} mails)": some(
            f"/bugs/{number}" for number, _ in longest
        ),
        "A past digest": some(f"/digests/{week}" for week in work.weeks),
        "A release on a past day": some(
            f"/releases/{branch}?date={day}" for branch, day in work.branch_days
        ),
    }


def time_in_turns(
    ports: Sequence[int], requests: Iterable[Request], so_far: list[Timings] | None = None
) -> list[Timings]:
    """Each request goes to every server in turn, so that a slow minute slows them all."""
    timings = so_far or [Timings() for _ in ports]
    for request in requests:
        for port, timed in zip(ports, timings, strict=True):
            started = time.perf_counter()
            try:
                if (status := _send(port, request)) >= 400:
                    timed.errors.append(f"{status} {request.path}")
            except (OSError, HTTPException) as error:
                timed.errors.append(f"{error!r} {request.path}")
            timed.seconds.append(time.perf_counter() - started)
    return timings


def time_requests(port: int, requests: Iterable[Request]) -> Timings:
    return time_in_turns([port], requests)[0]


def mixed_load(port: int, work: Workload, seconds: float, turn: int, timings: Timings) -> None:
    """Each client sends its next request as soon as the last is answered, and forces no reload."""
    deadline = time.monotonic() + seconds

    def requests(seed: int) -> Iterable[Request]:
        rng = random.Random(seed)
        makers = request_makers(work, rng)
        while time.monotonic() < deadline:
            make = makers[rng.choices(list(MIX), list(MIX.values()))[0]]
            yield replace(make(), is_forced=False)

    with ThreadPoolExecutor(CLIENTS) as pool:
        seeds = range(turn * CLIENTS, (turn + 1) * CLIENTS)
        for client in pool.map(lambda seed: time_requests(port, requests(seed)), seeds):
            timings.seconds += client.seconds
            timings.errors += client.errors


def _send(port: int, request: Request) -> int:
    headers = {"Accept-Encoding": "gzip", "Content-Type": "application/x-www-form-urlencoded"}
    headers |= {"Cache-Control": "no-cache"} if request.is_forced else {}
    body = urlencode(request.form) if request.form else None
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("POST" if body else "GET", request.path, body, headers)
        reply = connection.getresponse()
        reply.read()
        return reply.status
    finally:
        connection.close()


def _quoted(phrase: str) -> str:
    return f'"{phrase}"'
