"""Mail for the short bug stories of the .toml files here. Their form is told at the top of one."""

import hashlib
import re
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.support.bugzilla import ADA, BO, FIELDS, Thread

NAMES = {label: name for name, (label, _) in FIELDS.items()}
STORIES = [
    story
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for story in tomllib.loads(path.read_text())["bug"]
]


def sha(name):
    return hashlib.sha1(name.encode()).hexdigest()


def thread_of(number, story):
    bug = None
    for step, line in enumerate(re.split(r"\n(?=\d{4}-)", story.strip())):
        line = re.sub(
            r"\{(r[\d-]+)\}", lambda found: sha(found[1]), line.replace("{pr}", str(number))
        )
        day, verb, rest = line.split(" ", 2)
        when = datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC) + timedelta(minutes=step)
        if verb in ("git", "svn"):
            (_git if verb == "git" else _svn)(bug, when, *rest.split(" ", 2))
            continue
        typed, _, comment = ("", "", rest) if verb == "say" else rest.partition(" -- ")
        pairs = (field.split("=", 1) for field in typed.split("; ") if field)
        fields = {NAMES[label]: value for label, value in pairs}
        if verb == "file":
            bug = Thread(number, **{"version": "unknown", **fields})
            bug.file(when, comment or "The attached file crashes.")
        else:
            bug.update(when, comment, (ADA, BO)[step % 2], **fields)
    return bug


def told(*numbers):
    """The threads of some of the stories, or of all."""
    chosen = (each for each in STORIES if not numbers or each["bug"] in numbers)
    return [thread_of(each["bug"], each["story"]) for each in chosen]


def _git(bug, when, name, branch, message):
    message, _, picked = message.partition(" <- ")
    if "ChangeLog:" not in message:
        message += f"\n\ngcc/cp/ChangeLog:\n\n\tPR c++/{bug.number}\n\t* pt.cc (frob): Adjust."
    subject, _, body = message.partition("\n\n")
    counted = name if name.startswith("r") else "r0-1"
    bug.commit(when, counted, sha(name), branch, subject, body, picked_from=picked and sha(picked))


def _svn(bug, when, name, path, message):
    bug.update(
        when,
        f"Author: ada\nDate: {when:%a %b %d %H:%M:%S %Y}\nNew Revision: {name[1:]}\n\n"
        f"URL: https://gcc.gnu.org/viewcvs?rev={name[1:]}&root=gcc&view=rev\n"
        f"Log:\n\tPR c++/{bug.number}\n\t* pt.c (frob): {message}\n\n"
        f"Modified:\n    {path}/gcc/cp/ChangeLog\n    {path}/gcc/cp/pt.c",
    )
