"""What each dated mail on a bug means to a release manager."""

import re
from collections import deque
from collections.abc import Mapping
from enum import IntFlag, auto
from hashlib import blake2b
from typing import NamedTuple

from bugarchive.bugmail.notification import Field
from bugarchive.fold.claims import RevisionFacts
from bugarchive.fold.pushes import PUSH_ANCHOR
from bugarchive.fold.scripted_edits import LONGEST_NOTICE, branch_said_closed, scripted_edit_of
from bugarchive.fold.state import State, is_open, resolution_of
from bugarchive.fold.thread import ThreadEntry
from bugarchive.fold.timeline import Step, Timeline
from bugarchive.gcc.markers import branch_order
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role, mentions_in_summary

Marks = Mapping[str, tuple[str, ...] | None]
"""Each summary that a bug has had, with its marker's branches, or None if it has no marker."""

SAYS_FIXED = re.compile(r"\b(?:fixed|backported)\b", re.IGNORECASE)
# Each bug has its own summary, and an edit adds its author to the CC list where they are not on it.
UNSHARED_FIELDS = frozenset({Field.SUMMARY, Field.CC})


class News(IntFlag):
    """What a mail did to a regression, as a digest reports it."""

    FILED = auto()  # With a regression marker.
    MARKED = auto()  # Given its first marker, after it was filed.
    FIXED = auto()
    CLOSED = auto()  # With another resolution.
    REOPENED = auto()
    NARROWED = auto()  # A fixed branch left the marker.
    COMMITTED = auto()
    BISECTED = auto()
    RAISED = auto()  # To P1.
    WITH_BRANCH = auto()  # Closed because its last affected branch was.
    RENAMED_UNSEEN = auto()  # The marker differs from the previous mail's, and no mail told of it.


NO_NEWS = News(0)


class EventFact(NamedTuple):
    """Something that happened to a regression.

    `chore` is a ChoreKind. `edit` is the same for one person's like edits on one day.

    `detail` is a chore's subject, the branches that were dropped as fixed, or an edit's fields.
    """

    date: int
    news: int
    is_activity: bool
    chore: str | None
    edit: int | None
    detail: str


class NewsReader:
    """Reads a bug's dated steps in order, and gathers their `events`."""

    def __init__(self, timeline: Timeline, revisions: RevisionFacts, marks: Marks) -> None:
        self.events: list[EventFact] = []
        self.is_inherited = False
        self.meets_in_mid_life = not any(step.entry.is_filing for step in timeline.dated_steps)
        self._marks = marks
        self._commits = {commit.anchor: commit for commit in revisions.commits}
        self._unposted_fixes = deque(
            (int(commit.date.timestamp()), commit.branch)
            for commit in revisions.commits
            if commit.date and commit.is_fix and commit.anchor.startswith(PUSH_ANCHOR)
        )
        self._committed_to: set[str] = set()
        self._marker: tuple[str, ...] | None = None
        self._was_marked = False
        self._was_bisected = False

    def read(self, step: Step, culprits: tuple[Revision, ...], second: int) -> None:
        self.read_pushes(second)
        entry = step.entry
        before, after = self._branches(step.before), self._branches(step.after)
        if self.meets_in_mid_life:
            self.meets_in_mid_life = False
            self._was_marked = before is not None
            self._was_bisected = _names_a_culprit(step.before)
        news = self._commit_news(entry) | self._first_times(step, after, culprits)
        if before is not None or after is not None:
            news |= _change_of_state(step.before, step.after)
        if step.after.get(Field.PRIORITY) == "P1" != step.before.get(Field.PRIORITY, "P1"):
            news |= News.RAISED
        if news & (News.FIXED | News.CLOSED) and branch_said_closed(_said(entry)):
            news |= News.WITH_BRANCH
        if fixed := self._dropped_as_fixed(entry, before or (), after or ()):
            news |= News.NARROWED
        event = _event(entry, second, news, "/".join(fixed))
        if self._marker and before and self._marker != before:
            event = event._replace(news=event.news | News.RENAMED_UNSEEN.value)
        self._follow_marker(before, after, is_correction=event.is_activity and not fixed)
        if event.is_activity or event.chore or event.news:
            self.events.append(event)

    def read_pushes(self, until: int) -> None:
        """Fixes that only the repository shows are news as well, once the bug has mail."""
        while self._unposted_fixes and self._unposted_fixes[0][0] <= until:
            second, branch = self._unposted_fixes.popleft()
            self._committed_to.add(branch)
            if self.events:
                self.events.append(EventFact(second, News.COMMITTED.value, True, None, None, ""))

    def _branches(self, state: State) -> tuple[str, ...] | None:
        return self._marks[state.get(Field.SUMMARY, "")]

    def _commit_news(self, entry: ThreadEntry) -> News:
        posted = (self._commits.get(comment.anchor) for comment in entry.comments)
        fixes = {commit.branch for commit in posted if commit and commit.is_fix}
        self._committed_to |= fixes
        return News.COMMITTED if fixes else NO_NEWS

    def _first_times(
        self, step: Step, marker: tuple[str, ...] | None, culprits: tuple[Revision, ...]
    ) -> News:
        news = NO_NEWS
        if marker is not None and not self._was_marked:
            self._was_marked = True
            news |= News.FILED if step.entry.is_filing else News.MARKED
        if culprits and not self._was_bisected:
            self._was_bisected = True
            news |= News.BISECTED
        return news

    def _dropped_as_fixed(
        self, entry: ThreadEntry, before: tuple[str, ...], after: tuple[str, ...]
    ) -> list[str]:
        """Fixes reach the newest branch first, while it is the oldest that gets closed."""
        dropped = [branch for branch in before if branch not in after] if after else []
        if not dropped or branch_said_closed(_said(entry)):
            return []
        if SAYS_FIXED.search(_said(entry)):
            return dropped
        # "[15]" becoming "[14]" or "[16]" corrects the marker.
        is_narrower = set(after) < set(before)
        return [
            branch
            for branch in dropped
            if branch in self._committed_to
            or (is_narrower and branch_order(branch) > branch_order(after[0]))
        ]

    def _follow_marker(
        self, before: tuple[str, ...] | None, after: tuple[str, ...] | None, *, is_correction: bool
    ) -> None:
        """A branch that was closed or fixed leaves the marker, but had the bug all the same."""
        moves = [(self._marker, before)] + ([] if is_correction else [(before, after)])
        self.is_inherited |= any(
            old and new and branch_order(old[0]) < branch_order(new[0]) for old, new in moves
        )
        self._marker = after


def _names_a_culprit(state: State) -> bool:
    mentions = mentions_in_summary(state.get(Field.SUMMARY, ""))
    return any(mention.role == Role.CAUSED for mention in mentions)


def _change_of_state(before: State, after: State) -> News:
    if resolution_of(after) == "FIXED" != resolution_of(before):
        return News.FIXED
    if is_open(before) and is_open(after) is False:
        return News.CLOSED
    return News.REOPENED if is_open(before) is False and is_open(after) else NO_NEWS


def _said(entry: ThreadEntry) -> str:
    return "\n".join(comment.text for comment in entry.comments)


def _event(entry: ThreadEntry, second: int, news: News, detail: str) -> EventFact:
    # A dependency notice is news of another bug.
    is_own = bool(entry.is_filing or entry.changes or entry.comments)
    if news or not is_own:
        return EventFact(second, news.value, is_own, None, None, detail)
    if chore := scripted_edit_of(entry):
        return EventFact(second, 0, False, chore.kind.value, None, chore.subject)
    if entry.is_filing or not entry.who or len(said := _said(entry)) > LONGEST_NOTICE:
        return EventFact(second, 0, True, None, None, "")
    fields = sorted({change.field for change in entry.changes} - {Field.CC})
    added = sorted((c.field, c.added) for c in entry.changes if c.field not in UNSHARED_FIELDS)
    likeness = repr((entry.who.address, second // 86_400, fields, added, said))
    edit = int.from_bytes(blake2b(likeness.encode(), digest_size=5).digest())
    detail = ", ".join(fields) or ("comment" if said else "CC")
    return EventFact(second, 0, True, None, edit, detail[:LONGEST_NOTICE])
