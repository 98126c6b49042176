"""What a comment's text points at: pages, bugs, comments, revisions, attachments and frames."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bugarchive import links
from bugarchive.archive.models import Bug
from bugarchive.bugmail.links import BUG_URL, bug_number
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.gcc.blocks import Kind
from bugarchive.gcc.crashes.backtrace import GCC_FRAME, GDB_FRAME, function_name, telling_frames
from bugarchive.gcc.references import find_bug_references
from bugarchive.gcc.revisions import Revision, find_revisions
from bugarchive.search.query import write_term

MOST_BACKTRACE_LINES = 80
LONGEST_LINKED_OUTPUT = 4000

URL = re.compile(r"https?://[^\W_][^\s<>\"`‘’“”\\]{0,2000}")
_BUG_ELSEWHERE = re.compile(r"\b[Bb]ug\s#?([0-9]{1,9})\b")
_COMMENT = re.compile(r"(?:[Cc]omment\s?#?\s?|#c|c#)([0-9]{1,4})(?!\w|\.\d)")
_COMMENT_AFTER_BUG = re.compile(rf",?\s?{_COMMENT.pattern}")
_COMMENT_BEFORE_BUG = re.compile(rf"{_COMMENT.pattern}\s(?:of|in|on|from)\s$")
_ATTACHMENT = re.compile(r"[Aa]ttachment\s(?:#?([0-9]{1,9})\b|\(id=([0-9]{1,9})\))")
_DIGIT = re.compile(r"[0-9]")
_CALLED_NAME = re.compile(r"(?:\(anonymous namespace\)|[^(\s]|\s(?=[\w*&:<>]+[(<:,>]))+")


@dataclass(frozen=True, slots=True)
class BugTarget:
    """A bug or one of its comments. Where that leads depends on what the archive holds."""

    tracker: str
    number: int
    anchor: str = ""
    url: str | None = None


class LinkSpan(NamedTuple):
    """A stretch of a comment's text that becomes a link."""

    start: int
    end: int
    target: BugTarget | Revision | str


def find_link_spans(kind: Kind, text: str, bug: Bug) -> list[LinkSpan]:
    """In order and without overlap. A str target is an address."""
    if kind is Kind.BACKTRACE:
        return list(_frames(text))
    if kind is Kind.OUTPUT and len(text) > LONGEST_LINKED_OUTPUT:
        text = text[:LONGEST_LINKED_OUTPUT].rpartition("\n")[0]
    found = list(_urls(kind, text, bug))
    if found:
        text = URL.sub(lambda url: "\0" * len(url[0]), text)
    if _DIGIT.search(text):
        need_hash = bug.tracker != GCC_TRACKER
        found += (
            LinkSpan(spelling.start, spelling.end, spelling.revision)
            for spelling in find_revisions(text, need_hash=need_hash)
        )
        found += _bugs(text, bug)
        found += _comments(text, bug)
        found += _attachments(text, bug)
    return list(_without_overlap(found))


def _without_overlap(mentions: list[LinkSpan]) -> Iterator[LinkSpan]:
    end = 0
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if mention.start >= end:
            end = mention.end
            yield mention


def _urls(kind: Kind, text: str, bug: Bug) -> Iterator[LinkSpan]:
    for found in URL.finditer(text):
        url = _without_punctuation(found[0])
        target = _bug_at(url) or (kind is not Kind.COMMIT and _revision_at(url, bug)) or url
        yield LinkSpan(found.start(), found.start() + len(url), target)


def _without_punctuation(url: str) -> str:
    """Less what belongs to the sentence, as in "(see https://example.org/a_(b))." """
    url = url.rstrip(".,;:!?'*")
    for opening, closing in ("()", "[]", "{}"):
        surplus = url.count(closing) - url.count(opening)
        if surplus > 0:
            url = url.rsplit(closing, surplus)[0].rstrip(".,;:!?'*")
    return url


def _bug_at(url: str) -> BugTarget | None:
    address, _, fragment = url.partition("#")
    anchor = fragment if _COMMENT.fullmatch(f"#{fragment}") else ""
    if link := BUG_URL.fullmatch(address):
        number = bug_number(link["number"])
        return BugTarget(link["host"].lower(), number, anchor, url) if number else None
    for reference in find_bug_references(address):
        if (reference.start, reference.end) == (0, len(address)):
            return BugTarget(GCC_TRACKER, reference.number, anchor, url)
    return None


def _revision_at(url: str, bug: Bug) -> Revision | None:
    spellings = find_revisions(url, need_hash=bug.tracker != GCC_TRACKER)
    is_whole = spellings and (spellings[0].start, spellings[0].end) == (0, len(url))
    return spellings[0].revision if is_whole else None


def _bugs(text: str, bug: Bug) -> Iterator[LinkSpan]:
    if bug.tracker == GCC_TRACKER:
        named = [(found.start, found.end, found.number) for found in find_bug_references(text)]
    else:  # Elsewhere "PR 123" is as likely a pull request.
        named = [(*found.span(), int(found[1])) for found in _BUG_ELSEWHERE.finditer(text)]
    for start, end, number in named:
        anchor = ""
        if comment := _COMMENT_AFTER_BUG.match(text, end):
            end, anchor = comment.end(), f"c{int(comment[1])}"
        elif comment := _COMMENT_BEFORE_BUG.search(text, max(0, start - 24), start):
            start, anchor = comment.start(), f"c{int(comment[1])}"
        yield LinkSpan(start, end, BugTarget(bug.tracker, number, anchor))


def _comments(text: str, bug: Bug) -> Iterator[LinkSpan]:
    if "omment" in text or "#" in text:
        for found in _COMMENT.finditer(text):
            if not text[found.start() - 1 : found.start()].isalnum():
                yield LinkSpan(
                    *found.span(), BugTarget(bug.tracker, bug.number, f"c{int(found[1])}")
                )


def _attachments(text: str, bug: Bug) -> Iterator[LinkSpan]:
    if "ttachment" in text and (base := links.tracker_base(bug.tracker, bug.tracker_url)):
        for found in _ATTACHMENT.finditer(text):
            yield LinkSpan(*found.span(), f"{base}attachment.cgi?id={found[1] or found[2]}")


def _frames(text: str) -> Iterator[LinkSpan]:
    """Frames that every crash has are not indexed, so a search for them would find nothing."""
    offset = 0
    for line in text.split("\n")[:MOST_BACKTRACE_LINES]:
        frame = GCC_FRAME.match(line[:400]) or GDB_FRAME.match(line[:400])
        call = (frame["call"] or "").removeprefix("in ") if frame else ""
        if frame and (name := call and function_name(call)) and telling_frames([name]):
            start = offset + frame.end("call") - len(call)
            shown = _CALLED_NAME.match(call)
            path = links.search_path(write_term("frame", name))
            yield LinkSpan(start, start + len(shown[0] if shown else name), path)
        offset += len(line) + 1
