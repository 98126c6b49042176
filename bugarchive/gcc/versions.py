"""GCC's versions, and when each was released."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from datetime import date

from bugarchive.errors import UserError
from bugarchive.gcc.years import year_of

# Each branch's releases in order: 13.1, 13.2, ... and, before GCC 5, 4.9.0, 4.9.1, ...
# Add new ones as they come. For a later release, only the bug's own fields are believed.
RELEASE_DAYS = {
    "4.8": "2013-03-22 2013-05-31 2013-10-16 2014-05-22 2014-12-19 2015-06-23",
    "4.9": "2014-04-22 2014-07-16 2014-10-30 2015-06-26 2016-08-03",
    "5": "2015-04-22 2015-07-16 2015-12-04 2016-06-03 2017-10-10",
    "6": "2016-04-27 2016-08-22 2016-12-21 2017-07-04 2018-10-26",
    "7": "2017-05-02 2017-08-14 2018-01-25 2018-12-06 2019-11-14",
    "8": "2018-05-02 2018-07-26 2019-02-22 2020-03-04 2021-05-14",
    "9": "2019-05-03 2019-08-12 2020-03-12 2021-06-01 2022-05-27",
    "10": "2020-05-07 2020-07-23 2021-04-08 2022-06-28 2023-07-07",
    "11": "2021-04-27 2021-07-28 2022-04-21 2023-05-29 2024-07-19",
    "12": "2022-05-06 2022-08-19 2023-05-08 2024-06-20 2025-07-11",
    "13": "2023-04-26 2023-07-27 2024-05-21 2025-06-05",
    "14": "2024-05-07 2024-08-01 2025-05-23",
    "15": "2025-04-25 2025-08-08",
    "16": "2026-04-30 2026-08-07",
}
EARLY_BRANCH_YEARS = {
    "2.95": 1999.6, "3.0": 2001.5, "3.1": 2002.4, "3.2": 2002.6, "3.3": 2003.4, "3.4": 2004.3,
    "4.0": 2005.3, "4.1": 2006.2, "4.2": 2007.4, "4.3": 2008.2, "4.4": 2009.3, "4.5": 2010.3,
    "4.6": 2011.2, "4.7": 2012.2, "4.8": 2013.2, "4.9": 2014.3,
}  # fmt: skip
# Since GCC 5, GCC N branches in April of the year 2010 + N.
YEAR_OF_BRANCH_ZERO = 2010.3

# 13.2.0          gcc-13          g++ (Debian 12.2.0-14) 12.2.0
VERSION = re.compile(r"(?<![\w.])v?(\d\d?)(?:\.(\d\d?))?(?:\.(\d\d?))?(?![\d_])", re.ASCII)
PACKAGE_NOTE = re.compile(r"\([^()]*\)|\S*-linux-\w+|x86.64")
NEWEST_PLAUSIBLE_MAJOR = 40


@dataclass(frozen=True, slots=True)
class Version:
    """`release` is 2 for 13.2 and for 4.9.2, and None where only the branch is known."""

    branch: str
    release: int | None = None
    is_snapshot: bool = False
    """13.2.1 is the branch at some time between 13.2 and 13.3; 14.0 is trunk before 14.1."""

    def __str__(self) -> str:
        if self.release is None:
            return self.branch
        return f"{self.branch}.{self.release}" + ".1" * (self.is_snapshot and self.release > 0)

    @property
    def branched(self) -> float:
        """The year in which its code stopped following trunk."""
        return branch_year(self.branch)

    @property
    def is_trunk(self) -> bool:
        return self.is_snapshot and self.release == 0

    @property
    def year(self) -> float:
        """About when it was released; the branch's first release where no more is known."""
        if self.is_trunk:
            return self.branched - 0.5
        later = (self.release or 0) - first_release(self.branch)
        days = release_days(self.branch)
        if 0 <= later < len(days):
            return year_of(days[later])
        return self.branched + 0.6 * max(later, 0)


def read_version(text: str | None) -> Version | None:
    found = VERSION.search(PACKAGE_NOTE.sub(" ", (text or "")[:200]))
    if not found:
        return None
    major, minor, patch = (None if part is None else int(part) for part in found.groups())
    if major is not None and 5 <= major <= NEWEST_PLAUSIBLE_MAJOR:
        return Version(str(major), minor, is_snapshot=minor == 0 or bool(patch))
    branch = f"{major}.{minor}"
    return Version(branch, patch) if branch in EARLY_BRANCH_YEARS else None


def users_version(text: str | None) -> Version | None:
    if not (text and text.strip()):
        return None
    if version := read_version(text):
        return version
    raise UserError(f"{text[:40]!r} is no version of GCC: give one such as 13.2.0, 13.2 or 13")


def branch_year(branch: str) -> float:
    """Trunk, and any branch that is not a release's, comes after all others."""
    if branch.isdecimal():
        return YEAR_OF_BRANCH_ZERO + int(branch)
    return EARLY_BRANCH_YEARS.get(branch, 2015.3 if branch == "4.10" else 9999.0)


def trunk_in(year: float) -> Version:
    """What trunk was called at that time."""
    early = (branch for branch, cut in EARLY_BRANCH_YEARS.items() if cut > year)
    branch = next(early, str(max(int(year - YEAR_OF_BRANCH_ZERO) + 1, 5)))
    return Version(branch, 0, is_snapshot=True)


def first_release(branch: str) -> int:
    return 0 if "." in branch else 1


def release_days(branch: str) -> list[date]:
    return [date.fromisoformat(day) for day in RELEASE_DAYS.get(branch, "").split()]


def release_after(branch: str, day: date) -> Version | None:
    """The first release of `branch` with a commit of that day; None if that is not known."""
    days = release_days(branch)
    index = bisect_right(days, day)
    if index == len(days) or day in days:
        return None
    return Version(branch, first_release(branch) + index)


def last_release_before(branch: str, day: date) -> Version | None:
    count = sum(released < day for released in release_days(branch))
    return Version(branch, first_release(branch) + count - 1) if count else None
