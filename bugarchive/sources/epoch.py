"""Read public-inbox's git repositories: an epoch of a v2 inbox, or a whole v1 inbox."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from . import git
from .content import MAX_MESSAGE_BYTES, TOO_LARGE, as_message
from .items import Deletion, Item, RawMessage, Unreadable

BRANCH = "refs/heads/master"

# :100644 100644 <old blob> <new blob> M<tab>m
_RAW_CHANGE = re.compile(rb":\d+ \d+ (\w+) (\w+) ([AMD])\t(m|d|[0-9a-f]{2}/[0-9a-f]{38})\n")
# This many requests fit into the smallest pipe, so writing them never blocks.
_REQUESTS_AT_ONCE = 60


@dataclass(frozen=True, slots=True)
class InboxCommit:
    """One commit of an inbox: a message added or withdrawn, and when the list received it."""

    commit: str
    time: int
    blob: str
    withdrawn: bool


def is_repository(folder: Path) -> bool:
    """Whether the folder is a bare git repository."""
    return (folder / "HEAD").is_file() and (folder / "objects").is_dir()


def epochs_in(folder: Path) -> list[Path]:
    """The repositories of the inbox at `folder`, oldest first; none if it is no inbox."""
    if is_repository(folder):
        return [folder]
    numbered = (path for path in (folder / "git").glob("*.git") if path.stem.isdecimal())
    return sorted(filter(is_repository, numbered), key=lambda path: int(path.stem))


def tip(repository: Path) -> str | None:
    """The newest commit, or None while the repository is empty."""
    return git.run(repository, "for-each-ref", "--format=%(objectname)", BRANCH) or None


def changes(repository: Path, last: str, after: str | None = None) -> list[InboxCommit]:
    """What the commits up to `last` did, oldest first, less those that led to `after`."""
    options = ["--raw", "--root", "--no-abbrev", "--no-renames", "--no-color", "--format=%H %ct"]
    span = f"{after}..{last}" if after else last
    found = []
    with git.running(repository, "log", *options, "--end-of-options", span, "--") as pipes:
        commit, time = "", 0
        for line in pipes.stdout:
            if raw := _RAW_CHANGE.match(line):
                old, new, status, path = (part.decode() for part in raw.groups())
                if status != "D":
                    found.append(InboxCommit(commit, time, new, withdrawn=path == "d"))
                elif "/" in path:  # v1 withdraws a message by deleting its file.
                    found.append(InboxCommit(commit, time, old, withdrawn=True))
            elif line[:1].isalnum():
                commit, _, seconds = line.decode().strip().partition(" ")
                time = int(seconds or 0)
    return found[::-1]


def read_changes(repository: Path, wanted: Sequence[InboxCommit]) -> Iterator[Item]:
    """The messages and deletions of these commits, in order."""
    with git.running(repository, "cat-file", "--batch") as (requests, answers):
        for start in range(0, len(wanted), _REQUESTS_AT_ONCE):
            batch = wanted[start : start + _REQUESTS_AT_ONCE]
            requests.write("".join(f"{change.blob}\n" for change in batch).encode())
            requests.flush()
            for change in batch:
                origin = f"{repository}, commit {change.commit[:12]}"
                content = _next_blob(answers, origin)
                if content is None:
                    yield Unreadable(origin, TOO_LARGE)
                elif content:  # A purge leaves an empty file in a message's place.
                    yield _item(change, as_message(content, origin))


def _item(change: InboxCommit, message: RawMessage | Unreadable) -> Item:
    if change.withdrawn and isinstance(message, RawMessage):
        return Deletion(message.content)
    return message


def _next_blob(answers: IO[bytes], origin: str) -> bytes | None:
    """The next answer of `git cat-file --batch`, or None if it is too large to hold."""
    header = answers.readline().split()
    if len(header) != 3:
        raise git.GitError(f"git cannot read the message of {origin}")
    size = int(header[2])
    if size > MAX_MESSAGE_BYTES:
        for start in range(0, size + 1, 1 << 20):
            answers.read(min(1 << 20, size + 1 - start))
        return None
    content = answers.read(size)
    if answers.read(1) != b"\n":
        raise git.GitError(f"git stopped in the message of {origin}")
    return content
