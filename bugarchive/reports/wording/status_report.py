"""A release's counts in the form of the release managers' status report."""

from dataclasses import dataclass

from bugarchive.gcc.priorities import PRIORITIES, SERIOUS_PRIORITIES
from bugarchive.reports.past import OTHER_PRIORITY
from bugarchive.reports.release import Release, Subset

RULE = "--------        ---   -----------------------"


@dataclass(frozen=True, slots=True)
class StatusRow:
    """One line of a status report. A total has no `priority`."""

    label: str
    count: int
    change: int
    subset: Subset
    priority: str | None = None


def status_rows(release: Release) -> list[StatusRow]:
    counts, change = release.counts(), release.change
    rows = [StatusRow(p, counts[p], change[p], Subset.OPEN, p) for p in PRIORITIES]
    if counts[other := OTHER_PRIORITY] or change[other]:
        rows.append(StatusRow("Unknown", counts[other], change[other], Subset.OPEN, other))
    weighty = [row for row in rows if row.priority in SERIOUS_PRIORITIES]
    totals = [
        StatusRow(label, sum(r.count for r in some), sum(r.change for r in some), subset)
        for label, some, subset in (
            ("Total P1-P3", weighty, Subset.P1_TO_P3),
            ("Total", rows, Subset.OPEN),
        )
    ]
    return rows + totals


def status_text(release: Release) -> str:
    def line(row: StatusRow) -> str:
        change = f"{'+' if row.change > 0 else '-'}{abs(row.change):>4}" if row.change else ""
        return f"{row.label:<12}{row.count:>7}   {change}".rstrip()

    rows = status_rows(release)
    lines = ["Quality Data", "============", "", "Priority          #   Change from last report"]
    lines += [RULE, *(line(row) for row in rows if row.priority)]
    lines += [RULE, *(line(row) for row in rows if not row.priority)]
    return "\n".join(lines) + "\n"
