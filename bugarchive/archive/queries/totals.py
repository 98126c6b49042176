"""Bugs counted by branch and by component, over all trackers, as a search would count them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count

from bugarchive.archive.models import Bug, BugBranch
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.storage import fixed_sql
from bugarchive.gcc.markers import branch_order
from bugarchive.gcc.priorities import PRIORITIES


@dataclass(frozen=True, slots=True)
class BranchTotals:
    """The counts of one branch's regressions."""

    branch: str
    open_by_priority: tuple[tuple[str, int], ...]
    open: int
    unknown_state: int
    all: int


@dataclass(frozen=True, slots=True)
class ComponentTotals:
    """The counts of one component's bugs."""

    component: str
    open: int
    open_regressions: int
    regressions: int
    all: int


@until_archive_changes
def regressions_by_branch(component: str | None = None) -> list[BranchTotals]:
    """Newest first, but branches on which every bug is closed come last."""
    marked = BugBranch.objects.all()
    if component:
        marked = marked.filter(bug__in=Bug.objects.filter(component=component, is_regression=True))
    by_state: dict[str, Counter[bool | None]] = defaultdict(Counter)
    by_priority: Counter[tuple[str, str | None]] = Counter()
    groups = marked.values_list("branch", "is_open", "priority").annotate(bugs=Count("*"))
    for branch, is_open, priority, count in groups:
        by_state[branch][is_open] += count
        by_priority[branch, priority] += count if is_open else 0
    totals = [
        BranchTotals(
            branch,
            open_by_priority=tuple((p, by_priority[branch, p]) for p in PRIORITIES),
            open=by_state[branch][True],
            unknown_state=by_state[branch][None],
            all=by_state[branch].total(),
        )
        for branch in sorted(by_state, key=branch_order, reverse=True)
    ]
    return sorted(totals, key=lambda row: not (row.open or row.unknown_state))


@until_archive_changes
def bugs_by_component() -> list[ComponentTotals]:
    """Largest first."""
    counts: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    groups = Bug.objects.values_list("component", "is_open", "is_regression")
    for component, is_open, is_regression, count in groups.annotate(bugs=Count("*")):
        if component:
            counts[component][bool(is_open), is_regression] += count
    totals = [
        ComponentTotals(
            component,
            open=count[True, True] + count[True, False],
            open_regressions=count[True, True],
            regressions=count[True, True] + count[False, True],
            all=count.total(),
        )
        for component, count in counts.items()
    ]
    return sorted(totals, key=lambda row: (-row.all, row.component))


def latest_bugs(limit: int, component: str | None = None) -> list[Bug]:
    """By their last mail. Bugs with no dated mail follow, highest number first."""
    narrowed, values = ("component = ? AND", [component]) if component else ("", [])
    dated = f'{narrowed} changed IS NOT NULL ORDER BY changed DESC, "key" DESC LIMIT ?'
    bugs = fixed_sql.instances(Bug, dated, *values, limit)
    if len(bugs) < limit:
        undated = f"{narrowed} changed IS NULL ORDER BY number DESC LIMIT ?"
        bugs += fixed_sql.instances(Bug, undated, *values, limit - len(bugs))
    return bugs
