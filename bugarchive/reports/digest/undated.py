"""The digest of mail that has no dates: all its regressions, and when they were ingested."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max, QuerySet

from bugarchive.archive.models import Bug, Message, Span
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.storage import fixed_sql
from bugarchive.fold.history import FOREVER
from bugarchive.gcc.markers import branch_order
from bugarchive.gcc.versions import Version
from bugarchive.reports.digest.lines import Line, full_lines
from bugarchive.reports.open_regressions import NO_BRANCH
from bugarchive.reports.past import (
    ALL_COLUMNS,
    BUG_OF_TRACKER,
    mail_dates,
    of_tracker,
    state_of,
    tracker_bits,
)
from bugarchive.reports.past_filter import PastFilter
from bugarchive.reports.weeks import Week

UNDATED = "undated"
NO_VALUE = "none"

Groups = Mapping[str, tuple[Line, ...]]


@dataclass(frozen=True, slots=True)
class Ingested:
    """One week of ingests: the regressions that it `added`, and those it had `more` mail on."""

    week: Week
    added: tuple[Line, ...]
    more: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class UndatedDigest:
    """The regressions among the `bugs` that have no dated mail. The latest ingest is first."""

    tracker: str
    query: str
    is_all_there_is: bool
    bugs: int
    regressions: tuple[Line, ...]
    by_branch: Groups
    by_component: Groups
    by_culprit: Groups
    ingests: tuple[Ingested, ...]
    version: Version | None = None

    @property
    def is_quiet(self) -> bool:
        return not self.regressions


def undated_bugs(tracker: str) -> QuerySet[Bug]:
    return Bug.objects.filter(of_tracker(tracker, "key"), changed=None)


@until_archive_changes
def count_undated(tracker: str) -> int:
    sql = f"SELECT COUNT(*) FROM archive_bug WHERE changed IS NULL AND {BUG_OF_TRACKER}"
    return int(fixed_sql.value(sql, tracker_bits(tracker)))


def last_undated_ingest(tracker: str) -> datetime | None:
    mail = Message.objects.filter(bug_key__in=undated_bugs(tracker).values("key"))
    latest: datetime | None = mail.aggregate(latest=Max("received"))["latest"]
    return latest


def undated_digest(tracker: str, query: str = "") -> UndatedDigest:
    """The digest of a tracker's undated mail, narrowed by a search."""
    past_filter = PastFilter(query)
    keys = undated_bugs(tracker).filter(is_regression=True).values("key")
    rows = Span.objects.filter(bug__in=keys, until=FOREVER).values_list(*ALL_COLUMNS, named=True)
    bugs = [state_of(row, tracker) for row in rows if past_filter.accepts(row)]
    lines = sorted(full_lines(bugs, None), key=_place)
    by_branch = _grouped(lines, lambda line: line.bug.branches)
    newest_first = sorted(by_branch, key=lambda b: (b != NO_BRANCH, branch_order(b)), reverse=True)
    return UndatedDigest(
        tracker=tracker,
        query=past_filter.query,
        is_all_there_is=mail_dates(tracker) is None,
        bugs=count_undated(tracker),
        regressions=tuple(lines),
        by_branch={branch: by_branch[branch] for branch in newest_first},
        by_component=_grouped(lines, lambda line: filter(None, [line.bug.component])),
        by_culprit=_grouped(lines, lambda line: (revision.label for revision in line.culprits)),
        ingests=_ingests(lines, Message.objects.filter(bug_key__in=keys)),
    )


def _place(line: Line) -> tuple[object, ...]:
    """By newest branch, component and culprit."""
    bug = line.bug
    newest = [-part for part in branch_order(bug.branches[-1])] if bug.branches else [0]
    culprits = [revision.label for revision in line.culprits]
    return newest, bug.component or "", not culprits, culprits, bug.urgency


def _grouped(lines: Sequence[Line], values_of: Callable[[Line], Iterable[str]]) -> Groups:
    """The largest group first, and the bugs that have no value last."""
    groups: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        for value in list(values_of(line)) or [NO_VALUE]:
            groups[value].append(line)
    order = sorted(groups, key=lambda value: (value == NO_VALUE, -len(groups[value]), value))
    return {value: tuple(groups[value]) for value in order}


def _ingests(lines: Sequence[Line], mail: QuerySet[Message]) -> tuple[Ingested, ...]:
    weeks_of: dict[int | None, set[Week]] = defaultdict(set)
    for key, received in mail.values_list("bug_key", "received"):
        weeks_of[key].add(Week.of(received))
    added: dict[Week, list[Line]] = defaultdict(list)
    more: dict[Week, list[Line]] = defaultdict(list)
    for line in lines:
        for position, week in enumerate(sorted(weeks_of[line.bug.key])):
            (more if position else added)[week].append(line)
    weeks = sorted({*added, *more}, reverse=True)
    return tuple(Ingested(week, tuple(added[week]), tuple(more[week])) for week in weeks)
