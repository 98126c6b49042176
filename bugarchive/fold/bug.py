"""The fold: all of one bug's mail in, its facts out. Order and repetition make no difference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from textwrap import shorten

from bugarchive.bugmail.notification import GCC_TRACKER, Field
from bugarchive.fold.claims import Claim, NamedFix, PostedCommit, fold_revisions
from bugarchive.fold.copies import ParsedMail
from bugarchive.fold.crashes import CrashFact, fold_crashes
from bugarchive.fold.failures import FailureFact, fold_failures, fold_terms
from bugarchive.fold.history import History, fold_history
from bugarchive.fold.links import LinkClaim, duplicate_of, fold_links
from bugarchive.fold.pushes import Push
from bugarchive.fold.state import is_open, items_of, resolution_of
from bugarchive.fold.statements import fold_notices
from bugarchive.fold.testimony import fold_testimony, without_failed_fixes
from bugarchive.fold.thread import BugThread, MarkerState
from bugarchive.fold.timeline import Timeline, build_timeline
from bugarchive.fold.workarounds import WorkaroundFact, fold_workarounds
from bugarchive.gcc.answer.testimony import Testimony
from bugarchive.gcc.blocks import Kind
from bugarchive.gcc.markers import find_marker
from bugarchive.gcc.versions.calendar import BUILT_IN, CalendarEntry

MAX_TITLE_LENGTH = 120


@dataclass(frozen=True, slots=True)
class BugFields:
    """The bug as it stands. None is unknown, or known to be empty."""

    tracker: str
    number: int
    tracker_url: str | None
    title: str
    summary: str | None
    product: str | None
    component: str | None
    version: str | None
    status: str | None
    status_is_from_filing: bool
    is_open: bool | None
    resolution: str | None
    priority: str | None
    severity: str | None
    milestone: str | None
    assignee: str | None
    reporter: str | None
    host: str | None
    target: str | None
    build: str | None
    keywords: list[str]
    known_to_work: list[str]
    known_to_fail: list[str]
    see_also: list[str]
    is_regression: bool
    branches: tuple[str, ...]
    duplicate_of: int | None
    opened: datetime | None
    first_mail: datetime | None
    changed: datetime | None
    comment_count: int


@dataclass(frozen=True, slots=True)
class MarkedBranch:
    """A branch that a bug's regression marker names now."""

    branch: str
    is_open: bool | None
    priority: str | None


@dataclass(frozen=True, slots=True)
class UnfoldedBug:
    """All that the fold is given of one bug."""

    tracker: str
    number: int
    mails: Sequence[ParsedMail]
    pushes: Sequence[Push] = ()

    @property
    def is_gcc(self) -> bool:
        return self.tracker == GCC_TRACKER


@dataclass(frozen=True, slots=True)
class FoldedBug:
    """All that the fold derives from one bug's mail."""

    present: BugFields
    thread: BugThread
    marked_branches: tuple[MarkedBranch, ...]
    claims: tuple[Claim, ...]
    commits: tuple[PostedCommit, ...]
    named_fixes: tuple[NamedFix, ...]
    links: tuple[LinkClaim, ...]
    crashes: tuple[CrashFact, ...]
    failures: tuple[FailureFact, ...]
    failure_terms: tuple[str, ...]
    workarounds: tuple[WorkaroundFact, ...]
    history: History
    testimony: Testimony
    notices: tuple[CalendarEntry, ...]


def fold_bugs(bugs: Sequence[UnfoldedBug]) -> list[FoldedBug]:
    """Each bug by itself, but one stage for all of them before the next.

    A stage's code and patterns fit the processor's cache, and those of the whole fold do not.
    """
    timelines = [build_timeline(bug.mails) for bug in bugs]
    each = list(enumerate(zip(bugs, timelines, strict=True)))
    presents = [_present(bug.tracker, bug.number, line) for _, (bug, line) in each]
    threads = list(map(_thread, timelines))
    revisions = [
        fold_revisions(line, bug.number, is_gcc=bug.is_gcc, pushes=bug.pushes)
        for _, (bug, line) in each
    ]
    crashes = list(map(fold_crashes, timelines))
    failures = [fold_failures(line, has_crash=bool(crashes[at])) for at, (_, line) in each]
    terms = [fold_terms(line, failures[at], has_crash=bool(crashes[at])) for at, (_, line) in each]
    told = [fold_testimony(line, revisions[at], is_gcc=bug.is_gcc) for at, (bug, line) in each]
    links = [fold_links(line, bug.tracker, bug.number) for _, (bug, line) in each]
    workarounds = list(map(fold_workarounds, timelines))
    histories = list(map(fold_history, timelines, revisions))
    return [
        FoldedBug(
            present=presents[at],
            thread=threads[at],
            marked_branches=_marked_branches(presents[at]),
            claims=without_failed_fixes(revisions[at].claims, told[at]),
            commits=revisions[at].commits,
            named_fixes=revisions[at].named_fixes,
            links=links[at],
            crashes=crashes[at],
            failures=failures[at],
            failure_terms=terms[at],
            workarounds=workarounds[at],
            history=histories[at],
            testimony=told[at],
            notices=tuple(filter(BUILT_IN.is_news, fold_notices(line))) if bug.is_gcc else (),
        )
        for at, (bug, line) in each
    ]


def _thread(timeline: Timeline) -> BugThread:
    return BugThread(tuple(step.entry for step in timeline.steps), tuple(_markers(timeline)))


def _marked_branches(present: BugFields) -> tuple[MarkedBranch, ...]:
    return tuple(MarkedBranch(each, present.is_open, present.priority) for each in present.branches)


def _present(tracker: str, number: int, timeline: Timeline) -> BugFields:
    state = timeline.state
    known = {field: value for field, value in state.items() if value}
    marker = find_marker(state.get(Field.SUMMARY, ""))
    dated = [step.entry for step in timeline.dated_steps]
    # A dependency notice is news of another bug.
    own = [entry for entry in dated if entry.changes or entry.comments or entry.is_filing] or dated
    urls = [step.notification.tracker_url for step in reversed(timeline.steps)]
    return BugFields(
        tracker=tracker,
        number=number,
        tracker_url=next(filter(None, urls), None),
        title=known.get(Field.SUMMARY) or _first_prose_line(timeline) or f"Bug {number}",
        summary=known.get(Field.SUMMARY),
        product=known.get(Field.PRODUCT),
        component=known.get(Field.COMPONENT),
        version=known.get(Field.VERSION),
        status=known.get(Field.STATUS),
        status_is_from_filing=timeline.status_is_from_filing,
        is_open=None if timeline.status_is_from_filing else is_open(state),
        resolution=resolution_of(state),
        priority=known.get(Field.PRIORITY),
        severity=known.get(Field.SEVERITY),
        milestone=known.get(Field.MILESTONE),
        assignee=known.get(Field.ASSIGNEE),
        reporter=known.get(Field.REPORTER),
        host=known.get(Field.HOST),
        target=known.get(Field.TARGET),
        build=known.get(Field.BUILD),
        keywords=items_of(state, Field.KEYWORDS),
        known_to_work=items_of(state, Field.KNOWN_TO_WORK),
        known_to_fail=items_of(state, Field.KNOWN_TO_FAIL),
        see_also=items_of(state, Field.SEE_ALSO),
        is_regression=marker is not None,
        branches=marker.branches if marker else (),
        duplicate_of=duplicate_of(timeline),
        opened=next((entry.date for entry in dated if entry.is_filing), None),
        first_mail=dated[0].date if dated else None,
        changed=own[-1].date if own else None,
        comment_count=len(timeline.comments),
    )


def _first_prose_line(timeline: Timeline) -> str | None:
    for comment in timeline.comments:
        for kind, text in comment.block_texts():
            if kind == Kind.PROSE:
                line = text.partition("\n")[0][: MAX_TITLE_LENGTH * 2]
                return shorten(line, MAX_TITLE_LENGTH, placeholder="…")
    return None


def _markers(timeline: Timeline) -> Iterator[MarkerState]:
    """A marker can change with no row to report it, so subjects count as well as tables."""
    summary, last = None, None
    for step in timeline.dated_steps or timeline.steps:
        for state, since in ((step.before, None), (step.after, step.entry.date)):
            if state.get(Field.SUMMARY, summary) == summary:
                continue
            summary = state[Field.SUMMARY]
            marker = find_marker(summary)
            branches = marker.branches if marker else None
            if last is None or branches != last.branches:
                yield (last := MarkerState(since, branches))
