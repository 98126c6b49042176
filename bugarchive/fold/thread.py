"""A bug's history as it is told on its page."""

from collections.abc import Container, Iterator
from datetime import datetime

from msgspec import Struct

from bugarchive.bugmail.notification import Attachment, Change, DependencyNotice, Person
from bugarchive.gcc.blocks import Block, Kind

_PROSE = frozenset({Kind.PROSE})
_OWN = frozenset(Kind) - {Kind.QUOTE}


class ThreadComment(Struct, frozen=True):
    """One comment of a bug.

    `anchor` is "c7" for comment 7, and "u2" for the second comment that has no number.
    """

    number: int | None
    anchor: str
    author: Person | None
    date: datetime | None
    text: str
    blocks: tuple[Block, ...]
    attachment: Attachment | None = None

    def block_texts(self) -> Iterator[tuple[Kind, str]]:
        lines = self.text.split("\n")
        for kind, start, end in self.blocks:
            yield kind, "\n".join(lines[start:end])

    def prose(self) -> str:
        """Its author's own sentences, without what is quoted or pasted."""
        return self.text_of(_PROSE)

    def text_of(self, kinds: Container[Kind]) -> str:
        """Its blocks of these kinds, with a blank line between them."""
        lines = self.text.split("\n")
        wanted = [lines[start:end] for kind, start, end in self.blocks if kind in kinds]
        return "\n\n".join(map("\n".join, wanted))

    def own_text(self) -> str:
        """The text without what it quotes."""
        for block in self.blocks:
            if block.kind not in _OWN:
                return self.text_of(_OWN)
        return self.text


class ThreadEntry(Struct, frozen=True):
    """One event. `messages` holds the content hash of each copy of its mail, the best first."""

    date: datetime | None
    who: Person | None
    is_filing: bool
    changes: tuple[Change, ...]
    comments: tuple[ThreadComment, ...]
    dependency_notices: tuple[DependencyNotice, ...]
    messages: tuple[str, ...]


class MarkerState(Struct, frozen=True):
    """The regression marker from `since` on. `branches` is None while there is no marker."""

    since: datetime | None
    branches: tuple[str, ...] | None


class BugThread(Struct, frozen=True):
    """A bug's comments and changes in order, and the markers it has had."""

    entries: tuple[ThreadEntry, ...]
    markers: tuple[MarkerState, ...]

    @property
    def comments(self) -> list[ThreadComment]:
        return [comment for entry in self.entries for comment in entry.comments]

    def comment_at(self, anchor: str) -> ThreadComment | None:
        return next((comment for comment in self.comments if comment.anchor == anchor), None)

    def missing_comments(self) -> list[tuple[int, int]]:
        """Inclusive ranges of numbers, below the highest one seen, that the archive lacks."""
        numbers = {comment.number for comment in self.comments if comment.number is not None}
        if any(entry.is_filing for entry in self.entries):
            numbers.add(0)  # A bug may be filed with no description.
        gaps, expected = [], 0
        for number in sorted(numbers):
            if number > expected:
                gaps.append((expected, number - 1))
            expected = number + 1
        return gaps
