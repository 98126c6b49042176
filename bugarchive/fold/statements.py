"""What a bug's thread states of GCC's versions, by its fields and in its comments."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from bugarchive.bugmail.notification import Field, Person
from bugarchive.fold.scripted_edits import (
    LONGEST_NOTICE,
    ScriptedEditKind,
    branch_said_closed,
    scripted_edit_of,
)
from bugarchive.fold.state import State, is_open, items_of, resolution_of
from bugarchive.fold.thread import ThreadComment
from bugarchive.fold.timeline import Step, Timeline
from bugarchive.gcc.answer.sayings import read_sayings, says_it_is_another_bug, versions_meant
from bugarchive.gcc.answer.testimony import Medium, Said, Statement
from bugarchive.gcc.markers import branch_order, find_marker
from bugarchive.gcc.retractions import read_retraction
from bugarchive.gcc.versions import read_version
from bugarchive.gcc.versions.calendar import DAY, CalendarEntry, Occasion

# Steps of one second keep their order by these fractions, and so do the parts of one step.
STEP, WORDS, DOUBTS, FIELDS = 1e-4, 2e-5, 4e-5, 6e-5
# "That is another bug" answers what was said in the last few comments.
COMMENTS_ANSWERED = 3
COMMENTS_DISOWNED = 8
# A thread of any length has far fewer that differ.
MOST_STATEMENTS = 400
# A bug is also reopened to ask for a backport, or because its fix was reverted.
NO_DENIAL = re.compile(r"back-?port|branch|revert|backed out|test ?case (?:to|is missing)", re.I)
# "GCC 15.4 is being released, retargeting bugs to GCC 15.5."
ANNOUNCEMENT = re.compile(
    r"""(?:^|[.!]\s+) (?:the\s)? GCC\s(\d\d?\.\d\d?(?:\.\d)?)\s(?:release\s)?
        (?: (?P<today>is\s(?:now\s)?being) | has\s(?:now\s|just\s)?been | was | is(?:\snow)? )
        \sreleased\b""",
    re.VERBOSE | re.IGNORECASE,
)
# The script that retargets bugs is run within days of the release.
LONGEST_DELAY = 3 * DAY


def orders_of(steps: Sequence[Step]) -> list[float]:
    """For each step a time that grows along the thread, whatever its mail is dated."""
    orders, reached = [], 0.0
    for step in steps:
        reached = max(reached + STEP, step.entry.date.timestamp() if step.entry.date else 0)
        orders.append(reached)
    return orders


def fold_statements(
    timeline: Timeline, orders: Sequence[float], reverts: Sequence[float]
) -> list[Statement]:
    """In order. `reverts` are the orders at which fixes of the bug were reverted."""
    reader = _StatementReader(reverts)
    has_dates = bool(timeline.dated_steps)
    for step, order in zip(timeline.steps, orders, strict=True):
        reader.begin(step, order)
        for comment in step.entry.comments:
            reader.read_comment(comment)
        # An extract's fields may be of any time, so they only fill in what dated mail leaves out.
        if step.entry.date or not has_dates:
            reader.read_step(step)
    reader.read_last_state(timeline)
    kept = sorted(reader.statements, key=lambda statement: statement.order)
    half = MOST_STATEMENTS // 2
    return kept if len(kept) <= MOST_STATEMENTS else kept[:half] + kept[-half:]


def fold_notices(timeline: Timeline) -> Iterator[CalendarEntry]:
    """The releases and the closings of branches that the release managers' comments announce."""
    for step in timeline.dated_steps:
        for comment in step.entry.comments:
            is_notice = "released" in comment.text or "branch" in comment.text
            if len(comment.text) > LONGEST_NOTICE or not (comment.date and is_notice):
                continue
            time = int(comment.date.timestamp())
            text = " ".join(comment.own_text().split())
            if (closed := branch_said_closed(text)) and scripted_edit_of(step.entry):
                yield CalendarEntry(Occasion.CLOSED, closed, 0, time, time)
            found = ANNOUNCEMENT.search(text)
            version = read_version(found[1]) if found else None
            if found and version and version.release is not None and not version.is_snapshot:
                start = time - time % DAY
                is_scripted = any(c.field == Field.MILESTONE for c in step.entry.changes)
                earliest = start if found["today"] else start - LONGEST_DELAY if is_scripted else 0
                when = (earliest, start + DAY - 1)
                yield CalendarEntry(Occasion.RELEASED, version.branch, version.release, *when)


class _StatementReader:
    def __init__(self, reverts: Sequence[float]) -> None:
        self.statements: list[Statement] = []
        self._reverts = reverts
        self._order = 0.0
        self._time: int | None = None
        self._anchor = ""
        self._step_began = 0
        # The place in `statements` of each field's value that stands.
        self._standing: dict[tuple[str, str], int] = {}
        self._seen: dict[str, str] = {}
        self._last_state: State = {}
        self._marked: tuple[str, ...] = ()
        self._closed_at: float | None = None
        self._by_comment: dict[str, range] = {}
        self._last_by: dict[Person | None, str] = {}

    def begin(self, step: Step, order: float) -> None:
        entry = step.entry
        self._order, self._step_began = order, len(self.statements)
        self._time = int(entry.date.timestamp()) if entry.date else None
        self._anchor = entry.comments[0].anchor if entry.comments else ""

    def read_comment(self, comment: ThreadComment) -> None:
        prose = comment.prose()
        if prose and self._is_worth_taking_back():
            self._take_back(comment, prose)
        start = len(self.statements)
        if self._by_comment and (meant := versions_meant(prose)):
            self._correct(meant, comment)
        for said, version, quote, is_of_tip in read_sayings(prose):
            # A description that says "fixed" or "still" speaks of some other bug.
            if comment.number != 0 or said in (Said.FAILS, Said.WORKS, Said.BEGAN):
                order = self._order + (DOUBTS if said in (Said.FAILS, Said.STILL_FAILS) else WORDS)
                where = (order, self._time, comment.anchor, quote, is_of_tip)
                self.statements.append(Statement(said, version, Medium.COMMENT, *where))
        if len(self.statements) > start or self._by_comment:
            self._by_comment[comment.anchor] = range(start, len(self.statements))
            self._last_by[comment.author] = comment.anchor

    def read_step(self, step: Step) -> None:
        if not self._seen and not step.entry.is_filing:
            self._order -= STEP / 2
            self._read_fields(step.before, None)
            self._order += STEP / 2
        self._read_fields(step.after, step)

    def read_last_state(self, timeline: Timeline) -> None:
        self._order, self._time, self._anchor = self._order + STEP, None, ""
        self._read_fields(timeline.state, None)
        if timeline.status_is_from_filing:
            self._set(Field.STATUS, Said.OPEN, Medium.OTHER_FIELD, [])

    def _correct(self, meant: list[str], comment: ThreadComment) -> None:
        indexes = self._by_comment.get(self._last_by.get(comment.author, ""))
        indexes = indexes or next(reversed(self._by_comment.values()))
        for index in [each for each in indexes if self.statements[each].version][-1:]:
            wrong = self.statements[index]
            self._withdraw(index)
            told = wrong._replace(order=self._order + WORDS, time=self._time, anchor=comment.anchor)
            self.statements += (told._replace(version=each, quote=comment.text) for each in meant)

    def _is_worth_taking_back(self) -> bool:
        """Most threads have said nothing in words. Old words are seldom what is withdrawn."""
        return any(islice(reversed(self._by_comment.values()), COMMENTS_DISOWNED))

    def _take_back(self, comment: ThreadComment, prose: str) -> None:
        retraction = read_retraction(prose)
        if retraction.disowns:
            number = retraction.disowned_number
            anchor = self._last_by.get(comment.author) if number is None else f"c{number}"
            for index in self._by_comment.get(anchor or "", ()):
                self._withdraw(index)
        if says_it_is_another_bug(prose):
            for anchor, indexes in islice(reversed(self._by_comment.items()), COMMENTS_ANSWERED):
                for index in indexes if anchor != "c0" else ():
                    if self.statements[index].said in (Said.FAILS, Said.STILL_FAILS):
                        self._withdraw(index)

    def _read_fields(self, state: State, step: Step | None) -> None:
        if state == self._last_state:  # Most mail is a comment.
            return
        self._last_state = state
        if self._is_new(state, Field.VERSION):
            self._set(Field.VERSION, Said.FAILS, Medium.VERSION_FIELD, [state[Field.VERSION]])
        for field, said in ((Field.KNOWN_TO_WORK, Said.WORKS), (Field.KNOWN_TO_FAIL, Said.FAILS)):
            if self._is_new(state, field):
                self._set(field, said, Medium.KNOWN_FIELD, items_of(state, field))
        if self._is_new(state, Field.MILESTONE):
            self._set(Field.MILESTONE, Said.MILESTONE, Medium.OTHER_FIELD, [state[Field.MILESTONE]])
        if self._is_new(state, Field.SUMMARY):
            self._read_marker(state[Field.SUMMARY], step)
        if self._is_new(state, Field.STATUS) | self._is_new(state, Field.RESOLUTION):
            self._read_status(state, step)

    def _is_new(self, state: State, field: str) -> bool:
        value = state.get(field)
        if value is None or value == self._seen.get(field):
            return False
        self._seen[field] = value
        return True

    def _read_status(self, state: State, step: Step | None) -> None:
        if is_open(state) is False:
            resolution = (resolution_of(state) or "").upper()
            self._set(Field.STATUS, Said.CLOSED, Medium.OTHER_FIELD, [resolution])
            self._closed_at = (self._closed_at or self._order) if resolution == "FIXED" else None
        elif is_open(state):
            if self._closed_at and not self._is_explained(self._closed_at, step):
                self._add(Said.STILL_FAILS, "", Medium.OTHER_FIELD)
            self._set(Field.STATUS, Said.OPEN, Medium.OTHER_FIELD, ["open"])
            self._closed_at = None

    def _is_explained(self, closed_at: float, step: Step | None) -> bool:
        """Whether a reopening has a reason that leaves the fix's success unchallenged."""
        told = self.statements[self._step_began :]
        prose = " ".join(comment.prose() for comment in step.entry.comments) if step else ""
        return (
            any(each.said in (Said.FAILS, Said.UNMARKED, Said.FIXED) for each in told)
            or any(closed_at < revert <= self._order + DAY for revert in self._reverts)
            or bool(NO_DENIAL.search(prose))
        )

    def _read_marker(self, summary: str, step: Step | None) -> None:
        marker = find_marker(summary)
        old, new = self._marked, marker.branches if marker else ()
        self._marked = new
        if not new:
            return self._set(Field.SUMMARY, Said.MARKED, Medium.MARKER, [])
        edit = scripted_edit_of(step.entry) if step and old else None
        is_carried = bool(edit and edit.kind is ScriptedEditKind.BRANCH_OPENED)
        for branch in new:
            if branch not in old:
                self._add(Said.CARRIED if is_carried else Said.MARKED, branch, Medium.MARKER)
                self._standing[Field.SUMMARY, branch] = len(self.statements) - 1
        comments = step.entry.comments if step else ()
        closed = {branch_said_closed(comment.text) for comment in comments}
        for branch in old:
            if branch in closed and branch not in new:
                self._add(Said.CLOSED_OUT, branch, Medium.MARKER)
            elif branch not in new:
                is_oldest = branch_order(branch) < branch_order(new[0])
                self._add(
                    Said.OLDEST_UNMARKED if is_oldest else Said.UNMARKED, branch, Medium.MARKER
                )
        return None

    def _set(self, field: str, said: Said, medium: Medium, values: list[str]) -> None:
        """States a field's new values, and withdraws those that it no longer has."""
        for key in [key for key in self._standing if key[0] == field and key[1] not in values]:
            self._withdraw(self._standing.pop(key))
        for value in values:
            is_telling = said in (Said.OPEN, Said.CLOSED) or read_version(value)
            if is_telling and (field, value) not in self._standing:
                self._standing[field, value] = len(self.statements)
                self._add(said, value, medium)

    def _add(self, said: Said, version: str, medium: Medium) -> None:
        where = (self._order + FIELDS, self._time, self._anchor)
        self.statements.append(Statement(said, version[:LONGEST_NOTICE], medium, *where))

    def _withdraw(self, index: int) -> None:
        statement = self.statements[index]
        if statement.withdrawn is None:
            self.statements[index] = statement._replace(withdrawn=self._order)
