"""Random lives of a bug on GCC's real calendar, in which the truth is known by construction.

The people are honest but untidy. They leave markers and milestones stale, forget to say "fixed",
close a bug too early and reopen it, and the hook posts some reverts on other bugs.
"""

import random
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

from bugarchive.gcc.versions.calendar import DAYS
from tests.answer.stories import sha
from tests.support.bugzilla import Thread

SERIES = range(10, 17)
CALENDAR = {n: [date.fromisoformat(d.lstrip("~")) for d in DAYS[str(n)].split()] for n in SERIES}
RELEASES = [(n, minor, day) for n in SERIES for minor, day in enumerate(CALENDAR[n][1:], 1)]
SAYS_FIXED = ("Fixed.", "Should be fixed now.", "Done, closing.", "")
SAYS_ON_TRUNK = ("Fixed on trunk so far.", "Fixed on master, backports pending.", "")
SAYS_NOT_FIXED = ("It still crashes.", "The original file still fails.", "")


def trunk_on(day):
    return next((n for n in SERIES if day <= CALENDAR[n][0]), 17)


def open_branches(day):
    return [n for n in SERIES if CALENDAR[n][0] < day and (n >= 14 or day < CALENDAR[n][-1])]


@dataclass
class Change:
    """A commit. `series` is None on trunk."""

    series: int | None
    day: date
    name: str

    def is_in(self, series, day):
        if self.series is None:
            return self.day <= min(day, CALENDAR[series][0])
        return self.series == series and self.day <= day


@dataclass
class Life:
    number: int
    chance: random.Random
    threads: list[Thread] = field(default_factory=list)
    culprits: list[Change] = field(default_factory=list)
    # For each part of the fix, its commits and reverts in order, and whether each puts it in.
    parts: list[list[tuple[Change, bool]]] = field(default_factory=list)

    def truth(self, series, day):
        """Of a series' sources on a day: "affected", "fixed" or "predates"."""
        states = ([on for change, on in part if change.is_in(series, day)] for part in self.parts)
        if self.parts and all(state and state[-1] for state in states):
            return "fixed"
        return "affected" if any(c.is_in(series, day) for c in self.culprits) else "predates"

    def play(self):
        self.day = date(2021, 5, 15) + timedelta(self.chance.randrange(1000))
        self.counts = iter(range(self.number % 1000 * 20, 10**6))
        self._begin()
        self._file()
        if self.chance.random() < 0.85:
            self._fix_on_trunk()
            self._backport()
            self._close()
            self._revert_a_backport()
        return self

    def _wait(self, most):
        self.day += timedelta(1 + self.chance.randrange(most))
        while any(abs((self.day - day).days) < 2 for days in CALENDAR.values() for day in days):
            self.day += timedelta(1)
        self.now = datetime(self.day.year, self.day.month, self.day.day, 12, tzinfo=UTC)

    def _commit(self, thread, series, subject, body="", picked=None):
        count = next(self.counts) % 6900 + (20_000 if series else 0)
        change = Change(series, self.day, f"r{series or trunk_on(self.day)}-{count}")
        if thread:
            log = f"{body}\n\n\tPR c++/{thread.number}\n\t* pt.cc (frob): Adjust.".strip("\n")
            branch = f"releases/gcc-{series}" if series else "master"
            origin = picked and sha(picked.name)
            thread.commit(
                self.now, change.name, sha(change.name), branch, subject, log, picked_from=origin
            )
        return change

    def _begin(self):
        self._wait(5)
        self.other = Thread(self.number + 500_000, "Another bug", version="unknown")
        self.other.file(self.now, "Slow.")
        self.threads.append(self.other)
        self.culprits.append(self._commit(self.other, None, "c++: be quicker"))
        if self.chance.random() < 0.3:
            self._wait(60)
            for series in open_branches(self.day)[-1:]:
                if not self.culprits[0].is_in(series, self.day):
                    copy = self._commit(self.other, series, "c++: be quicker", "", self.culprits[0])
                    self.culprits.append(copy)

    def _affected(self):
        branches = [n for n in open_branches(self.day) if self.truth(n, self.day) == "affected"]
        return [*branches, trunk_on(self.day)]

    def _summary(self, branches):
        return f"[{'/'.join(map(str, branches))} Regression] ICE in frob"

    def _file(self):
        self._wait(400)
        seen = [
            (n, m) for n, m, day in RELEASES if day < self.day and self.truth(n, day) == "affected"
        ]
        version = "{}.{}.0".format(*self.chance.choice(seen)) if seen else f"{trunk_on(self.day)}.0"
        self.marked = self._affected()
        oldest = self.marked[0]
        made = sum(day < self.day for day in CALENDAR.get(oldest, [None])[1:])
        milestone = f"{oldest}.{made + 1 if made else 0}"
        self.bug = Thread(
            self.number, self._summary(self.marked), version=version, milestone=milestone
        )
        self.bug.file(self.now, "It crashes.")
        self.threads.append(self.bug)
        # With no bisection, a culprit's backport would make the marker itself misleading.
        if len(self.culprits) > 1 or self.chance.random() < 0.7:
            self._wait(5)
            self.bug.update(self.now, f"Started with {self.culprits[0].name}.", status="NEW")

    def _add_part(self, subject):
        self._wait(120)
        self.parts.append([(self._commit(self.bug, None, f"{subject} [PR{self.number}]"), True)])

    def _fix_on_trunk(self):
        self._add_part("c++: handle an empty frob")
        accident = self.chance.choice(["none", "none", "too early", "reverted", "two parts"])
        if accident == "too early":
            self.bug.update(self.now, "Fixed.", status="RESOLVED", resolution="FIXED")
            self._wait(200)
            said = self.chance.choice(SAYS_NOT_FIXED)
            self.bug.update(self.now, said, status="REOPENED", resolution="---")
        if accident in ("too early", "two parts"):
            self._add_part("c++: handle a full frob too")
        if accident == "reverted":
            self._wait(10)
            first = self.parts[0][0][0]
            undo = f"This reverts commit {sha(first.name)}."
            where = self.chance.choice([self.bug, self.other])
            self.parts[0].append(
                (self._commit(where, None, 'Revert "c++: handle an empty frob"', undo), False)
            )
            self._wait(90)
            self.parts[0].append(
                (self._commit(self.bug, None, f"c++: try again [PR{self.number}]"), True)
            )
        if said := self.chance.choice(SAYS_ON_TRUNK):
            self.bug.update(self.now + timedelta(minutes=1), said)

    def _backport(self):
        self.backports = []
        for series in reversed(open_branches(self.day)):
            self._wait(90)
            if self.truth(series, self.day) != "affected" or series not in open_branches(self.day):
                continue
            if self.chance.random() < 0.3:
                break
            for index, part in enumerate(self.parts):
                last = next(change for change, on in reversed(part) if on and change.series is None)
                if not last.is_in(series, self.day):
                    subject = f"c++: backport of part {index + 1} [PR{self.number}]"
                    part.append((self._commit(self.bug, series, subject, "", last), True))
                    self.backports.append((part, part[-1][0]))
                    self._wait(3)

    def _close(self):
        if self.chance.random() < 0.8:
            self._wait(3)
            said = self.chance.choice(SAYS_FIXED)
            self.bug.update(self.now, said, status="RESOLVED", resolution="FIXED")

    def _revert_a_backport(self):
        if self.backports and self.chance.random() < 0.25:
            self._wait(200)
            part, backport = self.backports[-1]
            undo = f"This reverts commit {sha(backport.name)}."
            where = self.chance.choice([self.bug, self.other])
            part.append((self._commit(where, backport.series, "Revert a backport", undo), False))


def lives(count, seed):
    return [Life(1000 + n, random.Random(f"{seed} {n}")).play() for n in range(count)]
