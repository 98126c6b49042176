"""A digest laid out once, for the page, the feed, the text, the Markdown and the mail to share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bugarchive.archive.keys import number_of
from bugarchive.gcc.priorities import PRIORITIES
from bugarchive.reports.digest.backlog import Blockers
from bugarchive.reports.digest.lines import Line
from bugarchive.reports.digest.weekly import Part
from bugarchive.reports.open_regressions import ALL_BRANCHES, NO_BRANCH, BranchCount
from bugarchive.reports.past import OTHER_PRIORITY, BugState
from bugarchive.reports.paths import Paths
from bugarchive.reports.wording.phrases import (
    Remark,
    branch_name,
    facts_of,
    remark_on,
    short_title,
    signed,
)

UNKNOWN_STATE = "unknown"
# Open P1s are no news, and where a tracker has thousands, their numbers would bury the rest.
MOST_BLOCKERS_NAMED = 500


@dataclass(frozen=True, slots=True)
class DigestEntry:
    """One bug's line in words."""

    bug: BugState
    title: str
    facts: str
    remark: Remark


class OpenNumber(NamedTuple):
    """An open bug of which nothing but the number was read."""

    tracker: str
    number: int
    title: str = ""
    is_open: bool = True


@dataclass(frozen=True, slots=True)
class Section:
    """One headed list of a digest.

    `numbered` follow the `entries` by number alone. `path` leads to all `total` bugs.
    """

    title: str
    total: int
    entries: Sequence[DigestEntry]
    numbered: Sequence[BugState | OpenNumber]
    path: str

    @property
    def unnamed(self) -> int:
        return self.total - len(self.entries) - len(self.numbered)


@dataclass(frozen=True, slots=True)
class Count:
    """A number of bugs, and the address of their list.

    `label` names it in a tally, and `change` is written out, or "" for none.
    """

    number: int
    path: str
    label: str = ""
    change: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a table of counts. `path` leads to the branch's release page."""

    label: str
    path: str | None
    counts: Sequence[Count]


@dataclass(frozen=True, slots=True)
class Table:
    """A table in a worded report."""

    heads: Sequence[str]
    rows: Sequence[Row]


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts by one field, with how many more groups there are."""

    title: str
    counts: Sequence[Count]
    rest: int = 0


@dataclass(frozen=True, slots=True)
class Document:
    """A digest in words, ready to be written in any form.

    `notes` are warnings for the top, and `footnotes` qualify the table. `opening` and its sections
    are for the reader's own version, and come before all else.
    """

    title: str
    period: str
    path: str
    headline: str
    notes: Sequence[str]
    opening: str = ""
    opening_sections: Sequence[Section] = ()
    table_title: str = ""
    table: Table | None = None
    footnotes: Sequence[str] = ()
    tallies: Sequence[Tally] = ()
    sections: Sequence[Section] = ()
    mass_edits: Sequence[Count] = ()


def entries_of(lines: Iterable[Line], part: Part | None) -> list[DigestEntry]:
    return [
        DigestEntry(line.bug, short_title(line), facts_of(line.bug), remark_on(line, part))
        for line in lines
    ]


def section_of(
    title: str,
    lines: Sequence[Line],
    part: Part | None,
    path: str,
    room: int | None,
    most_named: int | None = None,
) -> Section:
    """A section whose first `room` bugs get a line, and the rest their number.

    None sets no limit.
    """
    entries = entries_of(lines[:room], part)
    numbered: Sequence[BugState | OpenNumber]
    if isinstance(lines, Blockers):
        rest = lines.rows[len(entries) : None if room is None else MOST_BLOCKERS_NAMED]
        numbered = [OpenNumber(lines.tracker, number_of(row.bug_id)) for row in rest]
    else:
        numbered = [line.bug for line in lines[len(entries) : most_named]]
    return Section(title, len(lines), entries, numbered, path)


def has_other_priority(counts: Iterable[BranchCount]) -> bool:
    return any(count.open[OTHER_PRIORITY] or count.change[OTHER_PRIORITY] for count in counts)


def branch_table(
    counts: Sequence[BranchCount], tracker: str, listing: tuple[str, ...], paths: Paths, day: object
) -> Table:
    """The table of open regressions by branch and priority.

    Each count leads to the list at `listing`, and each branch to its release page on `day`.
    """
    groups = [*PRIORITIES]
    groups += [OTHER_PRIORITY] * has_other_priority(counts)
    has_unknown = any(count.unknown_state for count in counts)
    rows = []
    for count in counts:
        branch = count.branch
        cells = [
            Count(count.open[g], paths(*listing, branch=branch, priority=g), g, signed(change))
            for g in groups
            for change in [count.change[g]]
        ]
        total = paths(*listing, branch=branch)
        cells.append(Count(count.total, total, "Total", signed(count.total_change)))
        unknown = paths(*listing, branch=branch, state=UNKNOWN_STATE)
        cells += [Count(count.unknown_state, unknown)] * has_unknown
        is_release = branch not in (ALL_BRANCHES, NO_BRANCH)
        release = paths("release", branch, date=day, q=None, gcc=None) if is_release else None
        rows.append(Row(branch_name(branch, tracker), release, cells))
    heads = [*(group.capitalize() for group in groups), "Total", *["State unknown"] * has_unknown]
    return Table(heads, rows)
