"""A bug's thread as the passages of its page."""

from dataclasses import dataclass
from itertools import groupby, islice

from django.core.paginator import Paginator
from django.utils.safestring import SafeString
from msgspec import Struct
from msgspec.structs import replace

from bugarchive.archive.queries.bug_report import BugReport
from bugarchive.bugmail.notification import Change, Field, Person
from bugarchive.fold.scripted_edits import is_housekeeping
from bugarchive.fold.state import LIST_FIELDS
from bugarchive.fold.thread import BugThread, ThreadComment, ThreadEntry
from bugarchive.web.comments import render_comments

ENTRIES_A_PAGE = 250
OUR_FIELDS = frozenset(Field)
LABELS = {Field.CC.value: "CC"}
# Shown only when nothing else happened.
BOOKKEEPING = frozenset({Field.CC.value, "Ever confirmed", "Ever Confirmed", "Last reconfirmed"})


class ShownChange(Struct, frozen=True):
    """One change of a field, worded for a bug's page."""

    label: str
    removed: str
    added: str
    is_list: bool


class ShownEntry(Struct, frozen=True):
    """One entry of a thread, ready for a bug's page.

    `comments` pairs each comment with its HTML.
    """

    entry: ThreadEntry
    changes: list[ShownChange]
    comments: list[tuple[ThreadComment, SafeString]]


@dataclass(frozen=True, slots=True)
class Passage:
    """Entries in a row that are all mass edits, or of which none is."""

    is_housekeeping: bool
    entries: list[ShownEntry]


@dataclass(frozen=True, slots=True)
class OtherPage:
    """A page of a long thread that is not shown. Links to its comments arrive at its line."""

    number: int
    first: ThreadEntry
    last: ThreadEntry
    anchors: list[str]


@dataclass(frozen=True, slots=True)
class ThreadPage:
    """The part of a thread that is shown, between the pages that are not."""

    earlier: list[OtherPage]
    passages: list[Passage]
    later: list[OtherPage]


def thread_page(report: BugReport, number: str | None) -> ThreadPage:
    pages = Paginator(report.thread.entries, ENTRIES_A_PAGE, orphans=ENTRIES_A_PAGE // 5)
    shown = pages.get_page(number)
    others = [
        OtherPage(page.number, page[0], page[-1], [c.anchor for e in page for c in e.comments])
        for page in pages
        if page.number != shown.number
    ]
    at = shown.number - 1
    return ThreadPage(others[:at], _passages(report, list(shown)), others[at:])


def _passages(report: BugReport, entries: list[ThreadEntry]) -> list[Passage]:
    people = people_in(report.thread)
    comments = [
        replace(c, author=people.get(c.author.address, c.author))
        if c.author and not c.author.name
        else c
        for entry in entries
        for c in entry.comments
    ]
    anchors = {comment.anchor for comment in report.thread.comments}
    told = zip(comments, render_comments(comments, bug=report.bug, anchors=anchors), strict=True)
    shown = [
        ShownEntry(entry, _changes(entry), list(islice(told, len(entry.comments))))
        for entry in entries
    ]
    runs = groupby(shown, lambda each: is_housekeeping(each.entry))
    return [Passage(is_mass_edit, list(run)) for is_mass_edit, run in runs]


def people_in(thread: BugThread) -> dict[str, Person]:
    """By address. A filing mail and the fields give no names, but a later comment may."""
    seen = [*(entry.who for entry in thread.entries), *(c.author for c in thread.comments)]
    return {person.address: person for person in seen if person and person.name}


def _changes(entry: ThreadEntry) -> list[ShownChange]:
    telling = [change for change in entry.changes if change.field not in BOOKKEEPING]
    return [_shown(change) for change in (telling if telling or entry.comments else entry.changes)]


def _shown(change: Change) -> ShownChange:
    is_ours = change.field in OUR_FIELDS
    label = change.field.replace("_", " ").capitalize() if is_ours else change.field
    is_list = change.field in LIST_FIELDS or change.field == Field.CC
    return ShownChange(LABELS.get(change.field, label), change.removed, change.added, is_list)
