"""A bug's past as spans of constant state and dated events, which the reports count over.

Only bugs that a report can ask about have a history: those that were ever a regression or P1,
and those now WAITING. Times are seconds since 1970, which keeps the rows and their indexes small.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from bugarchive.bugmail.notification import Field
from bugarchive.fold.claims import RevisionFacts
from bugarchive.fold.news import EventFact, Marks, NewsReader
from bugarchive.fold.state import State, is_open, items_of, resolution_of
from bugarchive.fold.timeline import Timeline
from bugarchive.gcc.markers import find_marker
from bugarchive.gcc.priorities import kind_rank
from bugarchive.gcc.revisions import Revision

# Later than any date. What only undated mail tells holds from here on: it is in no week.
PRESENT = 2**40
FOREVER = PRESENT + 1


class SpanFact(NamedTuple):
    """A bug's state. A span of no length is that just before the first mail, seen in mid-life.

    `branches` is "/13/14/", or "/" for a marker that names none. `is_inherited` says that a
    branch older than those was affected too. `kind` is a place in KIND_NAMES.
    `lacks_comments` says that the mail up to here is without the description or a later comment.
    """

    title: str
    status: str | None
    resolution: str | None
    is_closed: bool
    priority: str | None
    severity: str | None
    component: str | None
    milestone: str | None
    assignee: str | None
    keywords: str
    kind: int
    branches: str | None
    is_inherited: bool
    culprits: str
    lacks_comments: bool = True
    since: int = 0
    until: int = 0


@dataclass(frozen=True, slots=True)
class History:
    """A regression's past: its spans of one state, and the events between them."""

    spans: tuple[SpanFact, ...] = ()
    events: tuple[EventFact, ...] = ()


def fold_history(timeline: Timeline, revisions: RevisionFacts) -> History:
    states = [timeline.state, *(s for step in timeline.steps for s in (step.before, step.after))]
    marks: Marks = {
        summary: marker.branches if (marker := find_marker(summary)) else None
        for summary in {state.get(Field.SUMMARY, "") for state in states}
    }
    if (
        all(branches is None for branches in marks.values())
        and all(state.get(Field.PRIORITY) != "P1" for state in states)
        and timeline.state.get(Field.STATUS) != "WAITING"
    ):
        return History()
    return _history(timeline, revisions, marks)


def pack_branches(branches: tuple[str, ...] | None) -> str | None:
    return None if branches is None else "/".join(("", *branches, ""))


def unpack_branches(packed: str | None) -> tuple[str, ...]:
    return tuple(packed.split("/")[1:-1]) if packed else ()


def _history(timeline: Timeline, revisions: RevisionFacts, marks: Marks) -> History:
    reader = NewsReader(timeline, revisions, marks)
    prior: list[SpanFact] = []
    # Of several states within one second, the last stands.
    states: dict[int, SpanFact] = {}
    spanned = None
    lacking = list(_lacks_comments(timeline))
    for step, culprits, lacks in zip(timeline.steps, revisions.culprits, lacking, strict=True):
        if step.entry.date:
            second = int(step.entry.date.timestamp())
            if reader.meets_in_mid_life:
                before = _span(step.before, marks, (), is_inherited=False)
                prior.append(before._replace(since=second, until=second))
            reader.read(step, culprits, second)
            # Most mail is a comment, and changes none of this.
            if (grounds := (step.after, culprits, reader.is_inherited, lacks)) != spanned:
                spanned = grounds
                after = _span(step.after, marks, culprits, is_inherited=reader.is_inherited)
                after = after._replace(lacks_comments=lacks)
            states[second] = after
    reader.read_pushes(PRESENT)
    now = {**timeline.state, Field.STATUS: ""} if timeline.status_is_from_filing else timeline.state
    last = _span(now, marks, revisions.culprits[-1], is_inherited=reader.is_inherited)
    states[PRESENT] = last._replace(lacks_comments=lacking[-1])
    starts = [next(run) for _, run in groupby(states, states.get)]
    spans = [states[a]._replace(since=a, until=b) for a, b in pairwise([*starts, FOREVER])]
    return History((*prior, *spans), tuple(reader.events))


def _lacks_comments(timeline: Timeline) -> Iterator[bool]:
    """For each step, whether a number is missing among the comments up to it."""
    seen: set[int] = set()
    highest = 0
    for step in timeline.steps:
        numbers = [each.number for each in step.entry.comments if each.number is not None]
        seen.update(numbers, [0] * step.entry.is_filing)
        highest = max([highest, *numbers])
        yield len(seen) <= highest


def _span(
    state: State, marks: Marks, culprits: tuple[Revision, ...], *, is_inherited: bool
) -> SpanFact:
    summary, keywords = state.get(Field.SUMMARY, ""), items_of(state, Field.KEYWORDS)
    return SpanFact(
        title=summary,
        status=state.get(Field.STATUS) or None,
        resolution=resolution_of(state),
        is_closed=is_open(state) is False,
        priority=state.get(Field.PRIORITY) or None,
        severity=state.get(Field.SEVERITY) or None,
        component=state.get(Field.COMPONENT) or None,
        milestone=state.get(Field.MILESTONE) or None,
        assignee=state.get(Field.ASSIGNEE) or None,
        keywords=" ".join(keywords),
        kind=kind_rank(keywords, summary),
        branches=pack_branches(marks[summary]),
        is_inherited=is_inherited,
        culprits=" ".join(revision.label for revision in culprits),
    )
