"""What is on record about where a bug is: people's statements, its culprits and its fixes.

These are stored, as tuples: adding or moving a field needs a new DERIVED_VERSION.
"""

from enum import IntEnum
from typing import NamedTuple

from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions.points import Point, contains

EVERY_BRANCH = "all"


class Said(IntEnum):
    """What a statement says, of its version if it has one."""

    FAILS = 1
    WORKS = 2
    FIXED = 3
    STILL_FAILS = 4
    """With no version named, so it denies whatever was done before."""
    NO_BACKPORT = 5
    BEGAN = 6
    MARKED = 7
    CARRIED = 8
    """A mass edit added the new trunk to the marker."""
    UNMARKED = 9
    """A series left the marker while an older one stayed."""
    OLDEST_UNMARKED = 10
    """The oldest left it: fixed, closed, or never affected."""
    MILESTONE = 11
    OPEN = 12
    CLOSED = 13
    """`version` is the resolution."""
    CLOSED_OUT = 14
    """A series left the marker because its branch was closed."""


class Medium(IntEnum):
    """Where on the bug a statement was made."""

    COMMENT = 1
    VERSION_FIELD = 2
    KNOWN_FIELD = 3
    MARKER = 4
    OTHER_FIELD = 5
    COMMIT = 6


class Statement(NamedTuple):
    """One thing that was said of a bug, in a comment or by setting a field.

    `order` is its time, made to follow the thread where dates are missing or wrong. `is_of_tip`
    says that `version` means its branch at that time. `withdrawn` is when it was taken back.
    """

    said: Said
    version: str
    medium: Medium
    order: float
    time: int | None
    anchor: str
    quote: str = ""
    is_of_tip: bool = False
    withdrawn: float | None = None


class Landing(NamedTuple):
    """A patch's arrival on one branch or, if `is_revert`, its removal from it.

    `time` is when the archive heard of it, which is when it was made if `is_dated`. `bug` is the
    key of the bug whose comment is at `anchor`, or 0 for this bug. `point` is None until placed.
    """

    revision: Revision
    branch: str
    order: float
    time: int | None
    is_dated: bool
    anchor: str
    is_revert: bool = False
    author: str = ""
    bug: int = 0
    point: Point | None = None


class Patch(NamedTuple):
    """One change to the compiler, with its backports and reverts in order.

    For a fix, `is_partial` says that it does not finish the job by its own account, and
    `is_follow_up` that it came after the bug was done with. For a culprit, `only_exposed` says
    that it woke a latent bug, and `blamed_at` is the statement that names it.
    """

    landings: tuple[Landing, ...]
    is_partial: bool = False
    is_follow_up: bool = False
    only_exposed: bool = False
    blamed_at: Landing | None = None

    def landing_in(self, point: Point) -> tuple[bool | None, Landing | None]:
        """Whether the sources at a point have this patch, and the commit that decides it."""
        doubtful = None
        for landing in reversed(self.landings):
            is_in = contains(point, landing.point) if landing.point else False
            if is_in:
                if doubtful and doubtful.is_revert != landing.is_revert:
                    return None, landing if doubtful.is_revert else doubtful
                return not landing.is_revert, landing
            if is_in is None and (doubtful is None or doubtful.is_revert):
                doubtful = landing
        return (None, doubtful) if doubtful and not doubtful.is_revert else (False, None)


class Testimony(NamedTuple):
    """All that the answer for one bug rests on.

    A duplicate has its original's, and then `original` is that bug's key. `missing_original` is
    the number of an original on which the archive has no mail.
    """

    statements: tuple[Statement, ...] = ()
    fixes: tuple[Patch, ...] = ()
    culprits: tuple[Patch, ...] = ()
    last_mail: int | None = None
    is_gcc: bool = True
    original: int | None = None
    missing_original: int | None = None

    def before(self, end: int) -> "Testimony":
        """What dated mail had told by then."""

        def earlier(patches: tuple[Patch, ...]) -> tuple[Patch, ...]:
            kept = (
                patch._replace(landings=tuple(e for e in patch.landings if _is_before(e.time, end)))
                for patch in patches
                if patch.blamed_at is None or _is_before(patch.blamed_at.time, end)
            )
            return tuple(patch for patch in kept if patch.landings)

        statements = tuple(
            each if (each.withdrawn or 0) < end else each._replace(withdrawn=None)
            for each in self.statements
            if _is_before(each.time, end)
        )
        return self._replace(
            statements=statements,
            fixes=earlier(self.fixes),
            culprits=earlier(self.culprits),
            last_mail=self.last_mail and min(self.last_mail, end - 1),
        )


def _is_before(time: int | None, end: int) -> bool:
    return time is not None and time < end
