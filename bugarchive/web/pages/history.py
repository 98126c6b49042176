"""The History of a bug's page: its thread, as passages of HTML."""

from dataclasses import dataclass
from itertools import groupby, islice

from django.core.paginator import Page, Paginator
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from msgspec import Struct, msgpack
from msgspec.structs import replace

from bugarchive.archive.models import Bug
from bugarchive.archive.storage.precomputed import precomputed_parts
from bugarchive.bugmail.notification import Change, Field, Person
from bugarchive.fold.scripted_edits import is_housekeeping
from bugarchive.fold.state import LIST_FIELDS
from bugarchive.fold.thread import BugThread, ThreadComment, ThreadEntry
from bugarchive.web.comments.render import comment_bodies
from bugarchive.web.comments.stencils import Stencil, StencilCutter

ENTRIES_A_PAGE = 250
OUR_FIELDS = frozenset(Field)
LABELS = {Field.CC.value: "CC"}
# Shown only when nothing else happened.
BOOKKEEPING = frozenset({Field.CC.value, "Ever confirmed", "Ever Confirmed", "Last reconfirmed"})

_STENCILS = msgpack.Decoder(Stencil)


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
class History:
    """The part of a thread that is shown, between the pages that are not.

    `gaps` are the ranges of comments that the archive lacks.
    """

    gaps: list[tuple[int, int]]
    earlier: list[OtherPage]
    passages: SafeString
    later: list[OtherPage]


def history_of(bug: Bug, thread: BugThread, page_number: str | None) -> History:
    pages = _pages(thread)
    shown = pages.get_page(page_number).number
    precomputed = precomputed_parts("history", [bug.key], _STENCILS) if shown == 1 else {}
    stencil = precomputed.get(bug.key) or history_stencil(bug, thread, shown)
    others = [_other_page(pages.page(number)) for number in pages.page_range if number != shown]
    passages = stencil.filled(bug)
    return History(thread.missing_comments(), others[: shown - 1], passages, others[shown - 1 :])


def history_stencil(bug: Bug, thread: BugThread, page_number: int = 1) -> Stencil:
    """One page's passages. They rest on the bug's own rows alone, so they can be precomputed."""
    cutter = StencilCutter(bug, {comment.anchor for comment in thread.comments})
    passages = _passages(bug, thread, list(_pages(thread).page(page_number)), cutter)
    html = render_to_string("pages/bug/passages.html", {"passages": passages, "cutter": cutter})
    return Stencil(html, cutter.blanks)


def _pages(thread: BugThread) -> "Paginator[ThreadEntry]":
    return Paginator(thread.entries, ENTRIES_A_PAGE, orphans=ENTRIES_A_PAGE // 5)


def _other_page(page: "Page[ThreadEntry]") -> OtherPage:
    anchors = [comment.anchor for entry in page for comment in entry.comments]
    return OtherPage(page.number, page[0], page[-1], anchors)


def _passages(
    bug: Bug, thread: BugThread, entries: list[ThreadEntry], cutter: StencilCutter
) -> list[Passage]:
    people = people_in(thread)
    comments = [
        replace(c, author=people.get(c.author.address, c.author))
        if c.author and not c.author.name
        else c
        for entry in entries
        for c in entry.comments
    ]
    told = zip(comments, comment_bodies(comments, bug, cutter), strict=True)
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
