"""GCC's release series in order, and the steps that each goes through.

A series is "13" or "4.9". Its `ordinal` counts series from 2.95, so that they compare as numbers.
A `step` is a stretch of its life: 0 while it is trunk, 1 on its branch before the first release,
2 for that release, 3 for the branch after it, 4 for the second release, and so on.
"""

from functools import lru_cache

EARLY_BRANCH_YEARS = {
    "2.95": 1999.6, "3.0": 2001.5, "3.1": 2002.4, "3.2": 2002.6, "3.3": 2003.4, "3.4": 2004.3,
    "4.0": 2005.3, "4.1": 2006.2, "4.2": 2007.4, "4.3": 2008.2, "4.4": 2009.3, "4.5": 2010.3,
    "4.6": 2011.2, "4.7": 2012.2, "4.8": 2013.2, "4.9": 2014.3,
}  # fmt: skip
# Since GCC 5, GCC N branches in April of the year 2010 + N.
YEAR_OF_BRANCH_ZERO = 2010.3
NEWEST_PLAUSIBLE_MAJOR = 40
SERIES = (*EARLY_BRANCH_YEARS, *map(str, range(5, NEWEST_PLAUSIBLE_MAJOR + 1)))
# Trunk was called 4.10 until the numbering changed.
ORDINALS = {name: ordinal for ordinal, name in enumerate(SERIES)} | {"4.10": SERIES.index("5")}
LAST_SERIES = len(SERIES) - 1

ON_TRUNK, BEFORE_FIRST_RELEASE, FIRST_RELEASE = 0, 1, 2
LAST_STEP = 31
MOST_RELEASES = LAST_STEP // 2


def branch_year(branch: str) -> float:
    """About when a series branched. Trunk, and any branch of no release, comes after all others."""
    if branch.isdecimal():
        return YEAR_OF_BRANCH_ZERO + int(branch)
    return EARLY_BRANCH_YEARS.get(branch, 2015.3 if branch == "4.10" else 9999.0)


def first_release(branch: str) -> int:
    """The last number of a series' first release: 4.9.0, but 5.1."""
    return 0 if "." in branch else 1


def step_of_release(branch: str, release: int) -> int:
    return min(2 * (release - first_release(branch) + 1), LAST_STEP - 1)


def is_release(step: int) -> bool:
    return step >= FIRST_RELEASE and step % 2 == 0


@lru_cache(maxsize=1024)
def release_name(series: int, step: int) -> str:
    """The name of the first release that is at or after a step: "13.3" or "4.9.2"."""
    branch = SERIES[series]
    return f"{branch}.{max((step + 1) // 2, 1) - 1 + first_release(branch)}"
