"""Play out years of an invented GCC: commits, branches, releases, and the mail on its bugs.

Its days of branching and release are not the real ones, so that no built-in date can pass for
the repository's word.
"""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.support.bugzilla import ADA, BO, CY, DI, Person, Thread
from tests.support.gcc_repository import MASTER, Pushed

AUTHORS = [ADA, BO, CY, DI, *(Person(f"Dev Eloper{n}", f"dev{n}@example.org") for n in range(40))]
WORDS = [
    "fold",
    "frob",
    "lower",
    "widen",
    "hoist",
    "sink",
    "split",
    "merge",
    "thread",
    "unroll",
    "peel",
    "inline",
    "clone",
    "spill",
]
FILES = ["cp/pt.cc", "tree-vect-loop.cc", "combine.cc", "config/i386/i386.cc", "fold-const.cc"]
LAST_SUBVERSION_SERIES = 9
OPEN_BRANCHES = 3
RELEASES_A_YEAR = 2


@dataclass
class InventedBug:
    """`culprits` and `fixes` are a trunk commit and its backports. `undone` reverts a backport."""

    thread: Thread
    culprits: list[Pushed]
    fixes: list[Pushed]
    undone: list[Pushed] = field(default_factory=list)


class Years:
    """Fills `repository` with about `commits` commits, from the basepoint of GCC `first` on.

    Only every `mail_every`th bug has mail.
    """

    def __init__(self, repository, first, last, commits, seed=1, mail_every=1):
        self.repository = repository
        self.bugs = []
        self._random = random.Random(seed)
        self._mail_every = mail_every
        self._numbers, self._svn = count(1000), count(20_000)
        self._open, self._released, self._copies = [], {}, {}
        self._recent, self._owed = [], []
        # Backports and nightly commits add about a third.
        ticks = max(10, int(commits / (last - first + 1) / 1.4))
        self._step = timedelta(seconds=360 * 86400 // ticks)
        for major in range(first, last + 1):
            self._year(major, ticks, is_last=major == last)

    def day(self, commits=40):
        """Go on for one more day's worth of commits."""
        self._bump()
        for _ in range(commits):
            self._tick()

    def _year(self, major, ticks, is_last):
        self._now, self._major = datetime(2009 + major, 2, 1, tzinfo=UTC), major
        self._recent.append(self.repository.basepoint(self._now, major))
        for tick in range(ticks):
            if tick % max(20, ticks // 360) == 0:
                self._bump()
            if tick % (ticks // RELEASES_A_YEAR + 1) == 2:
                self._release()
            self._tick()
        if not is_last:
            self.repository.branch(str(major))
            self._open = [*self._open, str(major)][-OPEN_BRANCHES:]
            self._commit("Tidy up between the fork and the basepoint")

    def _later(self):
        self._now += timedelta(seconds=1)
        return self._now

    def _bump(self):
        for branch in (MASTER, *self._open):
            self.repository.bump(self._later(), branch)

    def _release(self):
        for series in self._open:
            minor = self._released[series] = self._released.get(series, 0) + 1
            self.repository.commit(self._later(), f"Update for GCC {series}.{minor}", series, CY)
            self.repository.release(f"{series}.{minor}.0")

    def _tick(self):
        self._now += self._step - timedelta(seconds=self._now.second % 2)
        if self._owed and self._random.random() < 0.3:
            self._backport(*self._owed.pop(0))
        if self._random.random() < 0.25:
            self._fix_a_bug()
        else:
            self._recent.append(self._commit(self._message()))

    def _message(self, number=None):
        choose = self._random.choice
        verb, thing = choose(WORDS), f"{choose(WORDS)}_{self._random.randrange(10**6)}"
        story = "\n".join(" ".join(self._random.choices(WORDS, k=12)) for _ in range(5))
        tag, line = (f" [PR{number}]", f"\tPR middle-end/{number}\n") if number else ("", "")
        entry = f"{line}\t* {choose(FILES)} ({thing}): Handle the empty case."
        return f"middle-end: {verb} {thing}{tag}\n\n{story}\n\ngcc/ChangeLog:\n\n{entry}"

    def _commit(self, message):
        if self._major <= LAST_SUBVERSION_SERIES:
            message += f"\n\nFrom-SVN: r{next(self._svn)}"
        return self.repository.commit(self._later(), message, author=self._random.choice(AUTHORS))

    def _fix_a_bug(self):
        culprit, number = self._random.choice(self._recent), next(self._numbers)
        thread = Thread(number, f"ICE in frob since {self._spelling(culprit)}", "middle-end")
        thread.fields["version"] = [f"{self._major}.0"]
        if has_mail := number % self._mail_every == 0:
            thread.file(self._later(), "It crashes.")
        fix = self._commit(self._message(number))
        bug = InventedBug(thread, self._copies.get(culprit, [culprit]), [fix])
        self._copies[fix] = bug.fixes
        self._post(bug, fix)
        if has_mail:
            thread.update(self._later(), status="RESOLVED", resolution="FIXED")
        self._recent.append(fix)
        self.bugs.append(bug)
        for series in self._open:
            is_inherited = int(culprit.name[1:].partition("-")[0]) <= int(series)
            if is_inherited or any(each.branch == series for each in bug.culprits):
                self._owed += [(bug, series)] if self._random.random() < 0.45 else []

    def _spelling(self, commit):
        svn = commit.message.rpartition("\nFrom-SVN: ")
        forms = [commit.name, f"{commit.name}-g{commit.hash[:14]}", f"g:{commit.hash[:12]}"]
        return svn[2] if svn[1] else self._random.choice(forms)

    def _backport(self, bug, series):
        fix, style = bug.fixes[0], self._random.choice(["trailer", "trailer", "bare", "silent"])
        silent = f"Mend the frobber on this branch\n\n\t* {FILES[0]} (frob): Check it."
        message = silent if style == "silent" else None
        picked = self.repository.pick(self._later(), fix, series, message, trailer=style != "bare")
        bug.fixes.append(picked)
        if style != "silent":
            self._post(bug, picked)
        if self._random.random() < 0.1:
            bug.undone.append(self.repository.revert(self._later(), picked))

    def _post(self, bug, commit):
        """The hook misses some commits, and the archive some mail."""
        if self._random.random() < 0.5 and bug.thread.mails:
            subject, _, body = commit.message.partition("\n\n")
            branch = MASTER if commit.branch == MASTER else f"releases/gcc-{commit.branch}"
            bug.thread.commit(
                self._later(), commit.name, commit.hash, branch, subject, body, commit.author
            )
