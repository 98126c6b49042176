"""The invented people of the demo, and the routine things that they do."""

import hashlib
from datetime import datetime, timedelta
from typing import NamedTuple

from tests.support.bugzilla import Person, Thread

# Maintainers.
ADA = Person("Ada Quill", "ada@example.org")  # C++
BO = Person("Bo Tern", "bo@dev.example.org")  # tree optimisers
CY = Person("Cy Marsh", "cy@example.org")  # release manager
DI = Person("Di Okoro", "di@example.org")  # RTL and back ends
EMIL = Person("Emil Sørvik", "emil@example.org")  # Fortran and Ada
FEN = Person("Fen Halloway", "fen@example.org")  # bisects everything
GITA = Person("Gita Rowan", "gita@example.org")  # libstdc++
# Reporters.
HAL = Person("Hal Brindle", "hal@distro.example.org")  # packager
INES = Person("Inés Carvo", "ines@example.org")  # runs a fuzzer
JUN = Person("Jun Westlake", "jun@lab.example.org")
KIT = Person("Kit Anselm", "kit@example.org")

FIXED = {"status": "RESOLVED", "resolution": "FIXED"}
RELEASE_DAY = datetime.fromisoformat("2026-11-19 09:40")
PLEASE_REPORT = """\
Please submit a full bug report, with preprocessed source (by using -freport-bug).
Please include the complete backtrace with any bug report.
See <https://gcc.gnu.org/bugs/> for instructions."""


class ToldCommit(NamedTuple):
    when: str
    author: Person
    message: str


# The commits that the stories have pushed so far, by name. The demo's repository is made of them.
PUSHED: dict[str, ToldCommit] = {}
HASHES: dict[str, str] = {}


def sha(name: str) -> str:
    """The commit's hash, or a stand-in until the repository has been made."""
    return HASHES.get(name) or hashlib.sha1(f"demo {name}".encode()).hexdigest()


def full(name: str) -> str:
    """The spelling that `git gcc-descr` gives."""
    return f"{name}-g{sha(name)[:14]}"


def bug(number: int, component: str, summary: str, keywords: str = "", **fields: object) -> Thread:
    return Thread(number, summary, component, keywords=keywords, **{"version": "17.0", **fields})


def backtrace(*frames: str) -> str:
    """From frames written as "function @ file:line"."""
    reporting = "internal_error(char const*, ...) @ diagnostic-global-context.cc:787"
    lines = []
    for frame in (reporting, *frames):
        function, place = frame.split(" @ ")
        lines.append(f"0x{int(sha(frame)[:6], 16) + 0x800000:x} {function}\n\t../../gcc/{place}")
    return "\n".join([*lines, PLEASE_REPORT])


def failed_assertion(*frames: str) -> str:
    return backtrace("fancy_abort(char const*, int, char const*) @ diagnostic.cc:1813", *frames)


def push(
    when: str, to: Thread, name: str, author: Person, message: str, picked_from: str = ""
) -> None:
    """Commit to trunk or, with `picked_from`, backport to the branch that `name` counts on."""
    subject, _, body = message.partition("\n\n")
    branch = f"releases/gcc-{name[1:3]}" if picked_from else "master"
    original = sha(picked_from) if picked_from else None
    trailer = f"\n\n(cherry picked from commit {original})" if original else ""
    PUSHED[name] = ToldCommit(when, author, message + trailer)
    to.commit(when, name, sha(name), branch, subject, body, author, original)


def remark(thread: Thread, branches: str) -> str:
    """The summary with its marker set to these branches."""
    summary = thread.fields["summary"][0]
    return f"[{branches} Regression] {summary.partition('Regression] ')[2] or summary}"


def blame(thread: Thread, name: str) -> str:
    """The summary with its culprit appended."""
    return f"{thread.fields['summary'][0]} since {full(name)}"


def retarget(thread: Thread) -> None:
    """This bug's share of the release manager's script."""
    when = RELEASE_DAY + timedelta(seconds=2 * (thread.number % 100))
    comment = "GCC 14.4 is being released, retargeting bugs to GCC 14.5."
    thread.update(when, comment, CY, milestone="14.5")
