"""Bugs for the reports' tests. 2026-W12 runs from Monday 16 to Sunday 22 March."""

from datetime import UTC, datetime, timedelta
from hashlib import sha1
from io import StringIO

from django.core.management import call_command

from tests.support.bugzilla import Thread

EARLIER = "2026-02-02 09:00"
MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY = (f"2026-03-{day} 12:00" for day in range(16, 21))
LATER = "2026-04-14 09:00"
FIXED = {"status": "RESOLVED", "resolution": "FIXED"}


def regression(number, branches="16", filed=EARLIER, title="Frobbing fails", **fields):
    bug = Thread(number, f"[{branches} Regression] {title}", **{"status": "NEW", **fields})
    if filed:
        bug.file(filed, "It fails.")
    return bug


def marked(branches, title="Frobbing fails"):
    return f"[{branches} Regression] {title}"


def bookends():
    """A plain bug whose mail makes the archive cover each week of the spring of 2026."""
    bug = Thread(1, "A typo in the manual")
    bug.file("2026-01-05 00:30", "See the index.")
    for week in range(1, 22):
        bug.update(datetime(2026, 1, 5, 9, tzinfo=UTC) + timedelta(weeks=week), "Still there.")
    return bug


def sha(number):
    return sha1(str(number).encode()).hexdigest()


def run(*arguments):
    """What a command prints, warnings included."""
    call_command(*arguments, stdout=(out := StringIO()), stderr=out)
    return out.getvalue()
