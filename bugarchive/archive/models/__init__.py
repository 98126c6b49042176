"""The tables. Raw mail, tombstones, source positions and git's commits are the truth."""

from bugarchive.archive.models.bugs import (
    Bug,
    BugBranch,
    Link,
    PrecomputedBug,
    RemovedBug,
    StoredStory,
)
from bugarchive.archive.models.commits import Commit, Mention
from bugarchive.archive.models.crashes import Crash
from bugarchive.archive.models.exposures import (
    CalendarNotice,
    Dependence,
    StoredCalendar,
    StoredTestimony,
)
from bugarchive.archive.models.failures import FailureTerm, ReportedFailure, Workaround
from bugarchive.archive.models.history import ChartDay, Event, Span
from bugarchive.archive.models.mail import (
    Archive,
    DirtyBug,
    Message,
    Outcome,
    PastCounter,
    StoredReport,
    Tombstone,
)
from bugarchive.archive.models.repository import Kinship, NamedBug, Repository, RepositoryCommit
from bugarchive.archive.models.sources import FollowedSource

__all__ = [
    "Archive",
    "Bug",
    "BugBranch",
    "CalendarNotice",
    "ChartDay",
    "Commit",
    "Crash",
    "Dependence",
    "DirtyBug",
    "Event",
    "FailureTerm",
    "FollowedSource",
    "Kinship",
    "Link",
    "Mention",
    "Message",
    "NamedBug",
    "Outcome",
    "PastCounter",
    "PrecomputedBug",
    "RemovedBug",
    "ReportedFailure",
    "Repository",
    "RepositoryCommit",
    "Span",
    "StoredCalendar",
    "StoredReport",
    "StoredStory",
    "StoredTestimony",
    "Tombstone",
    "Workaround",
]
