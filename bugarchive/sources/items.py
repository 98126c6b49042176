"""What every source of mail yields."""

from dataclasses import dataclass, field
from datetime import datetime

from .unpacking import Unreadable as Unreadable


@dataclass(frozen=True, slots=True)
class RawMessage:
    """One mail or text extract. Only an export knows the envelope: `tracker` and `received`.

    `origin` is where it was found, for telling people, and is not stored.
    """

    content: bytes
    tracker: str | None = None
    received: datetime | None = None
    origin: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Deletion:
    """A list's withdrawal of the message that has this content."""

    content: bytes


@dataclass(frozen=True, slots=True)
class TombstoneRecord:
    """An export's note that mail with this fingerprint must stay out of the archive."""

    fingerprint: str


Item = RawMessage | Deletion | TombstoneRecord | Unreadable
