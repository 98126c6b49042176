"""How a bug's fields are spelled in the index. Documents are written and asked for through this."""

from datetime import datetime

from bugarchive.gcc.crashes import architectures_in
from bugarchive.search.tokens import fold

# Counting takes time for each facet token of each match, so these two mark the rarer case.
UNDATED = "undated"
"""A facet of the bugs that have no dated mail."""
TARGETED = "targeted"
"""A facet of the bugs that are tied to some target. Only those have facets of ARCHITECTURE."""
DUPLICATE = "duplicate"
"""A filter token of the bugs that are marked as a duplicate."""
ARCHITECTURE = "architecture"
"""A field that no query has: what `targets_of` makes of a bug's target."""
ANY_TARGET, OTHER_TARGET = "any target", "other target"

_BLANK = "␣"  # Tokens are separated by blanks, and a component can be "User Interface".
_NUMBER_BITS = 30
_LAST_SECOND = (1 << 32) - 1


def facet_token(field: str, value: str) -> str:
    """A field's value as a token to count. It keeps its case, since it is shown."""
    return f"{field}={_BLANK.join(value.split())}"


def filter_token(field: str, value: str) -> str:
    """A field's value as a token to filter by, in lower case."""
    return facet_token(field, value.replace('"', "")).lower()


def read_token(token: str) -> tuple[str, str]:
    """The field and the value of a facet or filter token."""
    field, _, value = token.partition("=")
    return field, value.replace(_BLANK, " ")


def targets_of(target: str | None) -> list[str]:
    """The architectures that a bug's Target field names, or else ANY_TARGET or OTHER_TARGET."""
    is_special = target and target.lower().strip("*- ") not in ("", "all", "any")
    return sorted(architectures_in(target)) or [OTHER_TARGET if is_special else ANY_TARGET]


def name_token(name: str, address: str = "") -> str:
    """The token that says that `address` goes by `name`; without an address, their prefix."""
    return filter_token("name", f"{fold(name).strip()}={address}")


def ranked(rank: int, number: int = 0) -> int:
    """A column value that sorts by `rank` and then by bug number, so that both engines agree."""
    return rank << _NUMBER_BITS | min(number, (1 << _NUMBER_BITS) - 1)


def date_rank(date: datetime | None) -> int:
    """A date as a number to sort by. An undated bug ranks below every date."""
    return 0 if date is None else max(1, min(int(date.timestamp()), _LAST_SECOND))
