"""Lists of bugs that wait for a triager. A bug of unknown state may be open, so it is listed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from bugarchive.archive.models import Bug, Mention, Span
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.queries.revision_identity import KnownCommit, commits_of
from bugarchive.archive.queries.revision_links import links_of_bugs
from bugarchive.errors import UserError
from bugarchive.fold.history import FOREVER, PRESENT
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role
from bugarchive.matching import likely_duplicates
from bugarchive.reports.activity import last_activity
from bugarchive.reports.backports import CommittedFix, committed_bugs, fix_progress, unclosed_bugs
from bugarchive.reports.past import not_closed, priority_group
from bugarchive.reports.weeks import end_of, moment_of, second_of
from bugarchive.search.similar.twins import text_twins

THREE_MONTHS = timedelta(days=92)
MAX_LIMIT = 1000
EVERY_GROUP = 1_000_000


class Finding(NamedTuple):
    """A bug on a list, and why it is there. `twins` are the keys of its likely duplicates."""

    key: int
    waiting_since: datetime | None = None
    twins: tuple[int, ...] = ()
    reason: str = ""
    is_by_text: bool = False


@dataclass(frozen=True, slots=True)
class Item:
    """A finding with all that its line shows.

    `commits` has those culprits whose author is known. `unfixed` are the marked branches that
    the `fixes`, if there are any, leave out.
    """

    bug: Bug
    finding: Finding
    culprits: tuple[Revision, ...]
    commits: Mapping[Revision, KnownCommit]
    fixes: tuple[CommittedFix, ...]
    unfixed: tuple[str, ...]
    twins: tuple[Bug, ...]
    last_activity: datetime | None


@dataclass(frozen=True, slots=True)
class TriageList:
    """One list: its name in an address, its words, and how its bugs are found on a tracker."""

    slug: str
    title: str
    advice: str
    find: Callable[[str], Sequence[Finding]]

    def stretch(self, tracker: str, limit: int, offset: int) -> tuple[int, Sequence[Finding]]:
        """The length of the list, and `limit` of its findings."""
        if not 0 <= limit <= MAX_LIMIT or offset < 0:
            raise UserError(f"the limit must be from 0 to {MAX_LIMIT:,}, and the offset at least 0")
        findings = self.find(tracker)
        return len(findings), findings[offset : offset + limit]


def triage_list(slug: str) -> TriageList:
    if found := next((each for each in TRIAGE_LISTS if each.slug == slug), None):
        return found
    choices = ", ".join(each.slug for each in TRIAGE_LISTS)
    raise NotFound(f"there is no such triage list: the lists are {choices}")


def count_findings(tracker: str) -> dict[str, int]:
    """The length of each list, by its slug."""
    return _count_findings(tracker, timezone.now().date())


def items_of(findings: Sequence[Finding]) -> list[Item]:
    """The items for one page of findings, read in a fixed number of queries."""
    keys = [finding.key for finding in findings]
    bugs = Bug.objects.in_bulk({*keys, *(key for finding in findings for key in finding.twins)})
    links = links_of_bugs(keys)
    commits = commits_of(link.revision for some in links.values() for link in some.caused)
    progress = fix_progress(keys)
    active = last_activity((each.key for each in findings if each.waiting_since), PRESENT)
    return [
        Item(
            bug=bugs[finding.key],
            finding=finding,
            culprits=tuple(link.revision for link in links[finding.key].caused),
            commits=commits,
            fixes=(made := progress[finding.key].fixes),
            unfixed=progress[finding.key].unfixed(bugs[finding.key].branches) if made else (),
            twins=tuple(bugs[key] for key in finding.twins if key in bugs),
            last_activity=active.get(finding.key),
        )
        for finding in findings
        if finding.key in bugs
    ]


@until_archive_changes
def _count_findings(tracker: str, today: date) -> dict[str, int]:
    """`today` only dates the answer, since bugs come to have waited too long with no new mail."""
    return {each.slug: len(each.find(tracker)) for each in TRIAGE_LISTS}


def _regressions(tracker: str) -> QuerySet[Span]:
    return not_closed(tracker).filter(until=FOREVER, branches__isnull=False)


def _in_order(rows: Iterable[tuple[int, str | None, object]]) -> list[Finding]:
    """Of (key, priority, known state): the surely open first, by priority, then the newest."""
    ranked = sorted((not state, priority_group(priority), -key) for key, priority, state in rows)
    return [Finding(-negated) for _, _, negated in ranked]


def _still_p3(tracker: str) -> list[Finding]:
    spans = _regressions(tracker).filter(priority="P3")
    return _in_order(spans.values_list("bug", "priority", "status"))


def _without_culprit(tracker: str) -> list[Finding]:
    spans = _regressions(tracker).filter(culprits="", lacks_comments=False)
    return _in_order(spans.values_list("bug", "priority", "status"))


def _culprit_unknown(tracker: str) -> list[Finding]:
    spans = _regressions(tracker).filter(culprits="", lacks_comments=True)
    return _in_order(spans.values_list("bug", "priority", "status"))


@until_archive_changes
def _without_marker(tracker: str) -> list[Finding]:
    blames = Exists(Mention.objects.filter(bug=OuterRef("key"), role=Role.CAUSED))
    bugs = unclosed_bugs(tracker).filter(blames, is_regression__in=[False])
    return _in_order(bugs.values_list("key", "priority", "is_open"))


def _committed_and_owing(tracker: str) -> tuple[list[int], list[int]]:
    bugs = committed_bugs(tracker)
    closable_first = sorted(bugs, key=lambda bug: bool(bug.unfixed))
    return [bug.key for bug in closable_first], [bug.key for bug in bugs if bug.owed_by]


def _committed(tracker: str) -> list[Finding]:
    return list(map(Finding, _committed_and_owing(tracker)[0]))


def _backport_missing(tracker: str) -> list[Finding]:
    return list(map(Finding, _committed_and_owing(tracker)[1]))


def _long_waiting(tracker: str) -> list[Finding]:
    waiting = not_closed(tracker).filter(until=FOREVER, status="WAITING").values("bug")
    dated = Span.objects.filter(bug__in=waiting, since__lt=PRESENT).values_list("bug")
    otherwise = Q(status__isnull=True) | ~Q(status="WAITING")
    runs = dated.annotate(first=Min("since"), last_otherwise=Max("until", filter=otherwise))
    cutoff = second_of(end_of(timezone.now().date()) - THREE_MONTHS)
    starts = sorted((last_otherwise or first, key) for key, first, last_otherwise in runs)
    return [Finding(key, waiting_since=moment_of(start)) for start, key in starts if start < cutoff]


def _likely_duplicates(tracker: str) -> list[Finding]:
    findings = []
    for group in likely_duplicates(limit=EVERY_GROUP).groups:
        keys = [bug.key for bug in group.bugs if bug.tracker == tracker]
        if len(keys) > 1:
            findings.append(Finding(keys[0], twins=tuple(keys[1:]), reason=group.reason))
    by_text = [
        Finding(twin.older, twins=(twin.newer,), reason=twin.reason, is_by_text=True)
        for twin in text_twins(tracker)
    ]
    return sorted(findings + by_text, key=lambda finding: finding.twins[-1], reverse=True)


TRIAGE_LISTS = (
    TriageList(
        "p3",
        "Regressions still at P3",
        "P3 is the default: no release manager has set their priority.",
        _still_p3,
    ),
    TriageList(
        "no-culprit",
        "Regressions with no culprit",
        "Neither the summary nor a comment blames a revision. They need bisecting.",
        _without_culprit,
    ),
    TriageList(
        "culprit-unknown",
        "Regressions whose culprit is unknown here",
        "The archive lacks some of their comments, and one of those may blame a revision.",
        _culprit_unknown,
    ),
    TriageList(
        "no-marker",
        "A culprit but no marker",
        "A revision is blamed, but with no regression marker, no release counts them.",
        _without_marker,
    ),
    TriageList(
        "committed",
        "Committed but still open",
        "A fix was committed and not reverted. Those with no marked branch left come first.",
        _committed,
    ),
    TriageList(
        "backports",
        "Backport missing",
        "Fixed on trunk, while the marker names an older branch that has had no commit.",
        _backport_missing,
    ),
    TriageList(
        "waiting",
        "WAITING for over three months",
        "They may be closed if the reporter has not answered. The longest wait comes first.",
        _long_waiting,
    ),
    TriageList(
        "duplicates",
        "Likely duplicates",
        "Each crashes as a newer bug does, or reads like it, and nothing links the two.",
        _likely_duplicates,
    ),
)
