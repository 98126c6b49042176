"""The tables. Raw mail, tombstones and source positions are the truth; the rest is derived."""

from bugarchive.archive.models.bugs import Bug, BugBranch, Link, RemovedBug, StoredStory
from bugarchive.archive.models.commits import Commit, Mention
from bugarchive.archive.models.crashes import Crash
from bugarchive.archive.models.history import Event, Span
from bugarchive.archive.models.mail import (
    Archive,
    DirtyBug,
    Message,
    Outcome,
    PastCounter,
    Tombstone,
)
from bugarchive.archive.models.sources import FollowedSource

__all__ = [
    "Archive",
    "Bug",
    "BugBranch",
    "Commit",
    "Crash",
    "DirtyBug",
    "Event",
    "FollowedSource",
    "Link",
    "Mention",
    "Message",
    "Outcome",
    "PastCounter",
    "RemovedBug",
    "Span",
    "StoredStory",
    "Tombstone",
]
