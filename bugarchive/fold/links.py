"""What one bug's mail claims about other bugs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from bugarchive.bugmail.notification import GCC_TRACKER, MAX_BUG_NUMBER, Field
from bugarchive.fold.state import is_open, items_of, resolution_of, rules_out_duplicate
from bugarchive.fold.timeline import Timeline
from bugarchive.gcc.blocks import Kind
from bugarchive.gcc.references import find_bug_references

# https://bugs.example.org/bugzilla/show_bug.cgi?id=4242
BUG_URL = re.compile(r"https?://([\w.-]{1,253})(?::\d+)?/(?:\S*/)?show_bug\.cgi\?id=(\d{1,10})")
BUG_NUMBER = re.compile(r"[0-9]{1,10}")
WRITTEN_BY_PEOPLE = (Kind.PROSE, Kind.COMMIT)


class LinkKind(StrEnum):
    """How one bug refers to another."""

    DUPLICATE_OF = "duplicate_of"
    HAS_DUPLICATE = "has_duplicate"
    DEPENDS_ON = "depends_on"
    BLOCKS = "blocks"
    SEE_ALSO = "see_also"
    REFERS_TO = "refers_to"


@dataclass(frozen=True, slots=True)
class LinkClaim:
    """A bug's reference to another bug, and the comment that makes it."""

    kind: LinkKind
    target_tracker: str
    target_number: int
    anchor: str = ""


def duplicate_of(timeline: Timeline) -> int | None:
    """The bug that the last notice names, unless this one has since been reopened."""
    if not timeline.status_is_from_filing and (
        is_open(timeline.state) or rules_out_duplicate(resolution_of(timeline.state))
    ):
        return None
    named = [c.duplicate_of for step in timeline.steps for c in step.notification.comments]
    return next(filter(None, reversed(named)), None)


def fold_links(timeline: Timeline, tracker: str, number: int) -> tuple[LinkClaim, ...]:
    links: dict[tuple[object, ...], LinkClaim] = {}
    for link in (*_from_bugzilla(timeline, tracker), *_from_text(timeline, tracker)):
        target = (link.target_tracker, link.target_number)
        if target != (tracker, number) and 0 < link.target_number <= MAX_BUG_NUMBER:
            links.setdefault((link.kind, target), link)
    return tuple(links.values())


def _from_bugzilla(timeline: Timeline, tracker: str) -> Iterator[LinkClaim]:
    if original := duplicate_of(timeline):
        yield LinkClaim(LinkKind.DUPLICATE_OF, tracker, original)
    for step in timeline.steps:
        for comment in step.notification.comments:
            if comment.has_duplicate:
                yield LinkClaim(LinkKind.HAS_DUPLICATE, tracker, comment.has_duplicate)
    for field, kind in ((Field.DEPENDS_ON, LinkKind.DEPENDS_ON), (Field.BLOCKS, LinkKind.BLOCKS)):
        for item in filter(BUG_NUMBER.fullmatch, items_of(timeline.state, field)):
            yield LinkClaim(kind, tracker, int(item))
    for url in items_of(timeline.state, Field.SEE_ALSO):
        if match := BUG_URL.fullmatch(url):
            yield LinkClaim(LinkKind.SEE_ALSO, match[1].lower(), int(match[2]))


def _from_text(timeline: Timeline, tracker: str) -> Iterator[LinkClaim]:
    if tracker != GCC_TRACKER:
        return  # Elsewhere "PR 123" is as likely a pull request, or one of GCC's bugs.
    for reference in find_bug_references(timeline.state.get(Field.SUMMARY, "")):
        yield LinkClaim(LinkKind.REFERS_TO, tracker, reference.number)
    for comment in timeline.comments:
        for reference in find_bug_references(comment.text_of(WRITTEN_BY_PEOPLE)):
            yield LinkClaim(LinkKind.REFERS_TO, tracker, reference.number, comment.anchor)
