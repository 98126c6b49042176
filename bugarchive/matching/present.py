"""Which bugs are of the present, for a user who names no version of GCC."""

from django.utils import timezone

from bugarchive.archive.queries.freshness import newest_mail
from bugarchive.gcc.years import year_of

# A series is maintained for about three years, and its bugs date from the year before as well.
YEARS_MAINTAINED = 4.0
EACH_YEAR_BEFORE = -0.5
STEEP_YEARS = 6
EACH_FURTHER_YEAR = -0.15
ASSUMES_MAINTAINED = (
    "No version of GCC was given, and the log names none or several, "
    "so a maintained release is assumed. "
    "Give yours: it tells like bugs apart, and whether you have the fix."
)


def archives_year() -> float:
    """When the archive's mail ends. One that stopped years ago still ranks its own newest first."""
    return year_of(newest_mail() or timezone.now())


def weight_of_age(present: float, filed: float, open_in: float | None) -> float:
    """How much less a maintained release meets a bug. `open_in` is an open bug's last mail."""
    # An old bug that nobody has closed is often mended unnoticed, unless people still write of it.
    alive = filed if open_in is None else (filed + 2 * open_in) / 3
    years = max(present - YEARS_MAINTAINED - alive, 0) * (1 if open_in is None else 0.7)
    steep = min(years, STEEP_YEARS)
    return EACH_YEAR_BEFORE * steep + EACH_FURTHER_YEAR * (years - steep)
