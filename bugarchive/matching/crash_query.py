"""What is asked, and what one piece of evidence adds to an answer."""

from dataclasses import dataclass

from msgspec import Struct

from bugarchive.fold.crashes import CrashFact
from bugarchive.gcc.versions import Version


@dataclass(frozen=True, slots=True)
class CrashQuery:
    """A crash that is asked about, and what is known of the compiler."""

    crash: CrashFact
    is_checkpoint: bool
    version: Version | None = None
    architectures: frozenset[str] = frozenset()
    tracker: str | None = None
    """None asks all trackers."""
    present: float | None = None
    """The year whose maintained releases stand in for a missing version."""


class Evidence(Struct, frozen=True):
    """One thing that a pasted crash and a bug's crash share, or differ in.

    `weight` is the log of how much likelier this is of the true bug than of another.
    """

    weight: float
    reason: str = ""
    singles_out: bool = False
    """Whether it supports the bug by more than a shared site."""
