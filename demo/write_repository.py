"""Write the demo's git repository: `python -m demo.write_repository FOLDER`.

It has the commits that the demo's mail speaks of, from the basepoint of GCC 14 on. A name such as
r15-8801 is a count, so one-line commits fill the gaps between them.
"""

import random
import re
import sys
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from demo.cast import ADA, BO, CY, DI, EMIL, GITA, HASHES, PUSHED, ToldCommit, sha
from demo.stories import threads
from tests.support.gcc_repository import MASTER, GccRepository

# The day of each basepoint, and the count at which the series left trunk.
SERIES = {
    14: ("2023-04-17 14:00", 10130),
    15: ("2024-04-26 14:00", 9560),
    16: ("2025-04-17 14:00", 8900),
    17: ("2026-04-22 14:00", None),
}
RELEASES = {
    "r14-10180": ("14.1.0", "2024-05-07 08:00"),
    "r14-10525": ("14.2.0", "2024-08-01 08:00"),
    "r14-11790": ("14.3.0", "2025-05-23 08:00"),
    "r14-12480": ("14.4.0", "2026-11-19 08:00"),
    "r15-9590": ("15.1.0", "2025-04-25 08:00"),
    "r15-10200": ("15.2.0", "2025-08-08 08:00"),
    "r15-11100": ("15.3.0", "2026-06-12 08:00"),
    "r16-8930": ("16.1.0", "2026-04-30 08:00"),
    "r16-9400": ("16.2.0", "2026-08-07 08:00"),
}
LAST_DAY = "2026-12-18 09:00"
LAST_COUNTS = {14: 12520, 15: 11356, 16: 9940, 17: 5560}
# The mail blames these, but none of them was posted on a bug.
CULPRITS = {
    "r14-1733": (BO, "tree-ssa-dse: Track calls that free their argument"),
    "r14-2875": (BO, "Unroll bounded copy loops earlier"),
    "r14-4310": (ADA, "c++: defer substitution into lambdas in pack expansions"),
    "r14-6120": (CY, "c: Keep the first type of a bad redeclaration"),
    "r14-7002": (DI, "arm: Shorten Thumb-1 epilogues"),
    "r14-8955": (EMIL, "Fortran: resolve ASSOCIATE selectors lazily"),
    "r14-9180": (DI, "combine: Retry after each distributed note"),
    "r15-4120": (BO, "tree-optimization: Recognise saturating adds in narrower types"),
    "r15-8801": (GITA, "libstdc++: Add a shortcut for the width of formatted strings"),
    "r16-2207": (BO, "ranger: Give _BitInt types their own ranges"),
    "r16-3318": (EMIL, "ada: Expand delta aggregates in place"),
    "r16-5521": (ADA, "c++: track the active member of a union in constexpr"),
    "r17-4590": (DI, "RISC-V: Use Zbb rotates for narrow modes"),
    "r17-4702": (BO, "ipa: Lower the inlining bonus for leaf functions"),
    "r17-4874": (DI, "aarch64: Merge widening multiplies with their extensions"),
    "r17-5071": (BO, "vect: Prefer single-lane SLP for short groups"),
    "r17-5166": (BO, "vect: Allow narrow conditions in early exits"),
}
AREAS = {
    "c++": ADA,
    "tree-ssa": BO,
    "doc": CY,
    "rtl": DI,
    "Fortran": EMIL,
    "libstdc++": GITA,
}
DEEDS = ("Simplify", "Tidy", "Speed up", "Rename", "Document", "Add a test for", "Split")
THINGS = ("the cost hook", "a dump message", "the worklist", "an overload", "the hash table")
HASH = re.compile(r"[0-9a-f]{12,40}")
HASH_START = 12


class History:
    """The demo's commits, played into `repository`, which is not yet written. Fills HASHES."""

    def __init__(self, folder: Path) -> None:
        threads()  # Telling the stories fills PUSHED.
        self.repository = GccRepository(folder)
        self._hashes: dict[str, str] = {}
        self._random = random.Random(1)
        self._bumped: dict[str, int] = {}
        commits = (
            (when, major, count) for major in SERIES for count, when in enumerate(_dates(major))
        )
        for when, major, count in sorted(commits):
            self._commit(when, major, count)

    def _with_real_hashes(self, text: str) -> str:
        def real(stand_in: re.Match[str]) -> str:
            return self._hashes.get(stand_in[0][:HASH_START], stand_in[0])[: len(stand_in[0])]

        return HASH.sub(real, text)

    def _commit(self, when: datetime, major: int, count: int) -> None:
        name, fork, repository = f"r{major}-{count}", SERIES[major][1], self.repository
        branch = str(major) if fork and count > fork else MASTER
        if count == 0:
            made = repository.basepoint(when, major)
        elif told := _told(name):
            made = repository.commit(
                when, self._with_real_hashes(told.message), branch, told.author
            )
        elif self._bumped.get(branch) != when.day:
            made, self._bumped[branch] = repository.bump(when, branch), when.day
        else:
            area = self._random.choice(list(AREAS))
            subject = f"{area}: {self._random.choice(DEEDS)} {self._random.choice(THINGS)}"
            made = repository.commit(when, subject, branch, AREAS[area])
        self._hashes[sha(name)[:HASH_START]] = made.hash
        HASHES[name] = made.hash
        if count == fork:
            repository.branch(str(major))
        if name in RELEASES:
            repository.release(RELEASES[name][0])


def _told(name: str) -> ToldCommit | None:
    if name in RELEASES:
        version, when = RELEASES[name]
        return ToldCommit(when, CY, f"Update ChangeLog and version files for GCC {version}")
    return ToldCommit("", *CULPRITS[name]) if name in CULPRITS else PUSHED.get(name)


def _dates(major: int) -> list[datetime]:
    """The time of each count of a series, spread evenly between those that are told."""
    start, fork = SERIES[major]
    known = {0: start, LAST_COUNTS[major]: LAST_DAY}
    if fork:
        known[fork] = SERIES[major + 1][0].replace("14:00", "13:00")
    for name in (*RELEASES, *PUSHED):
        if name.startswith(f"r{major}-") and (told := _told(name)):
            known[int(name.partition("-")[2])] = told.when
    times = sorted((count, datetime.fromisoformat(when)) for count, when in known.items())
    return [
        (first + (last - first) * step / (end - begin)).replace(microsecond=0)
        for (begin, first), (end, last) in pairwise(times)
        for step in range(end - begin)
    ]


if __name__ == "__main__":
    History(Path(sys.argv[1])).repository.write()
