"""What the sources that `sync` follows have in common."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Protocol

from bugarchive.errors import UserError

from .items import Item

TIMEOUT_SECONDS = 60

Status = Callable[[str], None]


class ServerBusyError(UserError):
    """The server asked, by Retry-After, to be left alone for `seconds`."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass(frozen=True, slots=True)
class Marks:
    """How far one epoch or folder has been read. A place is a commit or a UID.

    All mail up to `whole` is stored, and so is the mail up to `recent` that arrived from `since`
    on. A run that is limited to recent mail never moves `whole`, so it hides nothing for good.
    """

    whole: str | None = None
    recent: str | None = None
    since: float = 0

    def start(self, since: datetime | None) -> str | None:
        """The place after which a run has to read."""
        if since and self.recent and self.since <= since.timestamp():
            return self.recent
        return self.whole

    def moved(self, place: str, since: datetime | None) -> "Marks":
        """These marks after a run has read up to `place`."""
        if since is None:
            return Marks(whole=place)
        return replace(self, recent=place, since=since.timestamp())


@dataclass(frozen=True, slots=True)
class Batch:
    """Some mail, and the position to save once that mail is stored."""

    items: Iterator[Item]
    position: str


class Source(Protocol):
    """A list or folder that `sync` can follow."""

    @property
    def url(self) -> str:
        """The address in its one spelling. It holds no secret."""

    def batches(self, position: str, since: datetime | None, on_status: Status) -> Iterator[Batch]:
        """What is new after `position` ("" at first). Store each batch before taking the next."""


def load_position(position: str) -> dict[str, Marks]:
    """The marks of each epoch or folder, from a saved position."""
    return {part: Marks(**marks) for part, marks in json.loads(position or "{}").items()}


def dump_position(parts: dict[str, Marks]) -> str:
    """The marks of each epoch or folder, as a position to save."""
    return json.dumps({part: asdict(marks) for part, marks in parts.items()})


def printable(text: object) -> str:
    """A server's words, made fit for one line of a terminal."""
    return "".join(filter(str.isprintable, str(text)))[:300]
