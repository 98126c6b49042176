"""The repository's commits for a bug, made to look like the comments that the hook did not post."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import accumulate

from bugarchive.fold.thread import ThreadComment
from bugarchive.fold.timeline import Step
from bugarchive.gcc.commits import CommitNotice, commit_from_message
from bugarchive.gcc.revisions import Revision

# No comment's anchor begins so. The hash follows.
PUSH_ANCHOR = "g:"


@dataclass(frozen=True, slots=True)
class Push:
    """A commit of the repository that concerns one bug.

    A backport that names no bug comes with its original's `message`, by which it is judged.
    """

    revision: Revision
    branch: str
    date: datetime
    author_name: str
    author_address: str
    subject: str
    message: str
    picked_from: tuple[Revision, ...]


def unposted_by_step(
    steps: Sequence[Step], pushes: Sequence[Push], posted: Iterable[Revision]
) -> list[list[tuple[CommitNotice, ThreadComment]]]:
    """The commits that came before each step, and then those after the last one.

    Where the hook did post a commit, its comment stands for it.
    """
    slots: list[list[tuple[CommitNotice, ThreadComment]]] = [[] for _ in range(len(steps) + 1)]
    if not pushes:
        return slots
    told = {name for revision in posted for name in _names(revision)}
    seconds = (step.entry.date.timestamp() if step.entry.date else 0 for step in steps)
    reached = list(accumulate(seconds, max))
    for push in pushes:
        if told.isdisjoint(_names(push.revision)):
            anchor = f"{PUSH_ANCHOR}{push.revision.hash}"
            comment = ThreadComment(None, anchor, None, push.date, push.message, ())
            slots[bisect_left(reached, push.date.timestamp())].append((_notice(push), comment))
    return slots


def _names(revision: Revision) -> list[str | int]:
    return [name for name in (revision.name, revision.hash, revision.svn) if name]


def _notice(push: Push) -> CommitNotice:
    author = (push.author_name, push.author_address)
    notice = commit_from_message(push.message, push.revision, push.branch, *author)
    picked_from = push.picked_from or notice.picked_from
    return replace(notice, subject=push.subject or notice.subject, picked_from=picked_from)
