"""Groups of open bugs that are probably one bug, for triage."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count

from bugarchive.archive.models import Bug, Crash, Link
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.gcc.crashes import architectures_in
from bugarchive.gcc.years import year_filed

MOST_IN_A_GROUP = 12
MOST_YEARS_APART = 3


@dataclass(frozen=True, slots=True)
class DuplicateGroup:
    """Oldest bug first."""

    bugs: tuple[Bug, ...]
    reason: str


@dataclass(frozen=True, slots=True)
class LikelyDuplicates:
    """One page of the groups of bugs that may be one, and how many groups there are."""

    total: int
    groups: tuple[DuplicateGroup, ...]


def likely_duplicates(limit: int = 50, offset: int = 0) -> LikelyDuplicates:
    """Groups of bugs, none known to be closed, with one strong crash and no link. Newest first."""
    groups = _unlinked_groups()
    page = groups[offset : offset + limit]
    bugs = Bug.objects.in_bulk({key for keys, _ in page for key in keys})
    return LikelyDuplicates(
        len(groups),
        tuple(
            DuplicateGroup(tuple(bugs[key] for key in keys if key in bugs), reason)
            for keys, reason in page
        ),
    )


@until_archive_changes
def _unlinked_groups() -> list[tuple[tuple[int, ...], str]]:
    live = Crash.objects.filter(fingerprint__isnull=False, bug__duplicate_of=None)
    live = live.exclude(bug__is_open=False)
    shared = live.values("fingerprint").annotate(bugs=Count("bug", distinct=True))
    rows = live.filter(fingerprint__in=shared.filter(bugs__gt=1).values("fingerprint"))
    alike: dict[object, dict[int, Crash]] = defaultdict(dict)
    for row in rows.select_related("bug").order_by("bug_id"):
        # Each target has its own instruction patterns, and so its own gaps in them.
        targets = architectures_in(row.bug.target or row.bug.title) if row.insn else None
        alike[row.fingerprint, targets].setdefault(row.bug_id, row)
    links = Link.objects.filter(bug__in=rows.values("bug")).values_list("bug", "target_key")
    linked = {frozenset(pair) for pair in links}
    groups: dict[tuple[int, ...], str] = {}
    for crashes in alike.values():
        for run in _contemporaries(list(crashes.values())):
            keys = _unlinked([row.bug_id for row in run[-MOST_IN_A_GROUP:]], linked)
            if len(keys) > 1:
                groups.setdefault(keys, _common_ground(run[-1]))
    return sorted(groups.items(), key=lambda group: group[0][::-1], reverse=True)


def _contemporaries(rows: list[Crash]) -> Iterator[list[Crash]]:
    """Runs of crashes whose bugs follow one another within a few years."""
    years = [year_filed(row.bug.opened, row.bug.number) for row in rows]
    start = 0
    for end in range(1, len(rows) + 1):
        if end == len(rows) or abs(years[end] - years[end - 1]) > MOST_YEARS_APART:
            yield rows[start:end]
            start = end


def _unlinked(keys: list[int], linked: set[frozenset[int]]) -> tuple[int, ...]:
    """Less each bug that someone has already tied to an older one of them."""
    return tuple(
        key
        for index, key in enumerate(keys)
        if not any(frozenset((key, older)) in linked for older in keys[:index])
    )


def _common_ground(row: Crash) -> str:
    if row.error and (detail := row.insn or row.pass_name):
        return f"a crash in {row.site} after the same error, “{row.error}” ({detail})"
    return f"the same backtrace: {', '.join(row.frames[:3])}"
