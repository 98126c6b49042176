"""A version of GCC, read from a banner, a package's version or what somebody types."""

import re
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import lru_cache

from bugarchive.errors import UserError
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions.calendar import BUILT_IN, day_of
from bugarchive.gcc.versions.series import (
    EARLY_BRANCH_YEARS,
    ORDINALS,
    SERIES,
    YEAR_OF_BRANCH_ZERO,
    branch_year,
    first_release,
)
from bugarchive.gcc.years import year_of

LONGEST_VERSION = 300

OTHER_COMPILER = re.compile(r"clang|llvm|rustc|\bicc\b|\bicx\b|msvc|nvcc")
# releases/gcc-9.3.0-2-g716cc43745
DESCRIBED = re.compile(r"gcc-(\d\d?\.\d\d?\.\d)-(\d{1,5})-g([0-9a-f]{7,40})\b")
# r14-3001-g1a2b3c4      basepoints/gcc-14-3001-g1a2b3c4
COUNTED = re.compile(r"(?:(?<![\w.-])r|basepoints/gcc-)(\d\d?)-(\d{1,6})(?:-g([0-9a-f]{7,40}))?\b")
# SUSE's [revision 1a2b3c4], and [trunk revision 265404]
BUILT_FROM = re.compile(r"\brevision (?:(\d{5,6})|([0-9a-f]{7,40}))\b")
# 13.2.1 20230801      13.2.1_p20240113      13.2.1_git20231014      gcc-14-20240302
SNAPSHOT_DAY = re.compile(r"(?<![\d])(?<![\d][a-f])(199\d|20\d\d)-?([01]\d)-?([0-3]\d)(?![\da-f])")
# What holds other numbers: a target, a package's epoch, the system's or a toolchain's own version.
OTHER_NUMBERS = re.compile(
    r"""  \b(?: x86.64 | i[3-6]86 | amd64 | w64 | s390x?
              | (?:aarch|arm|riscv|mips|powerpc|ppc|sparc|mingw-?w?)\d\d\w*
              | (?:darwin|freebsd|solaris|aix)[\d.]+ )
        | (?<![\w.])\d{1,2}:(?=\d)
        | \b(?: ubuntu\ \d\d\.(?:04|10)(?:\.\d)? | (?:crosstool-ng|buildroot|binutils|glibc)\ \S+
              | (?: debian | fedora | rhel | centos | alpine | macos | freebsd | (?:open)?suse\w*
                  | leap | rocky | windows )\ [\d.]+(?=[\s,:/]+\(?(?:with\ )?g(?:cc|\+\+|fortran)) )
        | \bgnu\ (?:c|c\+\+|fortran|objective-c)\d\d\b | \b(?:c|gnu)\+\+\d\d\b
        | \b(?:devtoolset|gcc-toolset)-\d+-(?=gcc)""",
    re.VERBOSE,
)
COMPILER = re.compile(r"gcc|g\+\+|gfortran")
BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# 13.2.0      gcc-13      gcc13      v13.2      13.2.rel1
NUMBER = re.compile(
    r"""(?: (?<=gcc) | (?<=g\+\+) | (?<=gfortran) | (?<![\w.]) v? )
        (\d\d?) (?:\.(\d\d?))? (?:\.(\d\d?))? (?![\d]|\.\d|[a-z])""",
    re.VERBOSE | re.ASCII,
)
# Debian's own part of a package's version: 12.2.0-14, 12.2.0-14+deb12u1
PACKAGE_REVISION = re.compile(r"\d\.\d+\.\d-\d+(?![\d.]*\.(?:el|fc))")
RED_HAT = re.compile(r"red ?hat|\.el\d|\.fc\d\d|\brhel\b|centos")
DEBIAN = re.compile(r"debian|ubuntu|raspbian|\+deb\d|\+rpi")
ARM_RELEASE = re.compile(r"\d\.rel\d|\d-20\d\d[.-]q?\d")
UNRELEASED = re.compile(r"experimental|prerelease|-rc\d?\b|_rc\d|_pre\d|snapshot")


class Vendor(StrEnum):
    """A maker of builds whose sources are not those that the number names."""

    DEBIAN = "Debian"
    """Debian and Ubuntu go on printing X.Y.0 while they follow the branch."""
    RED_HAT = "Red Hat"
    """Red Hat keeps the number and date of a last release, and adds backports of its own."""


@dataclass(frozen=True, slots=True)
class Version:
    """One build of GCC, or a whole series.

    `release` is 2 for 13.2 and for 4.9.2, and None where only the series is known. `day` is a
    snapshot's date, and `revision` the commit that it was built from.
    """

    branch: str
    release: int | None = None
    is_snapshot: bool = False
    """13.2.1 is the branch at some time between 13.2 and 13.3; 14.0 is trunk before 14.1."""
    day: date | None = None
    revision: Revision | None = None
    vendor: Vendor | None = None
    is_unreleased: bool = False
    """It says "prerelease" or "experimental": before GCC 5, it is older than its number."""

    def __str__(self) -> str:
        if self.release is None:
            return self.branch
        if "." in self.branch:
            return f"{self.branch}.{self.release}"
        return f"{self.branch}.{self.release}" + ".1" * (self.is_snapshot and self.release > 0)

    @property
    def plain(self) -> "Version":
        """Its number alone."""
        return Version(self.branch, self.release, self.is_snapshot)

    @property
    def label(self) -> str:
        """All that is known of it, in a spelling that `read_version` reads back."""
        if self.release is None:
            return self.revision.label if self.revision and self.revision.name else self.branch
        words = [str(self), f"{self.day:%Y%m%d}" if self.day else ""]
        words.append("(prerelease)" if self.is_unreleased else "")
        if (built := self.revision) and built.name:
            words.append(f"[{built.name}]")
        elif built:
            words.append(f"[revision {built.svn or str(built.hash)[:12]}]")
        words.append(f"({self.vendor})" if self.vendor else "")
        return " ".join(filter(None, words))

    @property
    def branched(self) -> float:
        """The year in which its code stopped following trunk."""
        return branch_year(self.branch)

    @property
    def is_trunk(self) -> bool:
        return self.is_snapshot and self.release == 0

    @property
    def year(self) -> float:
        """About when it was released; the series' first release where no more is known."""
        if self.is_trunk:
            return self.branched - 0.5
        later = (self.release or 0) - first_release(self.branch)
        made = BUILT_IN.days[ORDINALS[self.branch]].releases
        if 0 <= later < len(made):
            return year_of(day_of((made[later].earliest + made[later].latest) // 2))
        return self.branched + 0.6 * max(later, 0)


@lru_cache(maxsize=4096)
def read_version(text: str | None) -> Version | None:
    """The version of GCC that a text gives, or None if it gives none or another compiler's."""
    return _read(" ".join((text or "")[:LONGEST_VERSION].lower().split()))


def users_version(text: str | None) -> Version | None:
    """As `read_version`, but a text that is neither empty nor a version is refused."""
    if not (text and text.strip()):
        return None
    if version := read_version(text):
        return version
    raise UserError(f"{text[:40]!r} is no version of GCC: give one such as 13.2.0, 13.2 or 13")


def trunk_in(year: float) -> Version:
    """What trunk was called at that time."""
    early = (branch for branch, cut in EARLY_BRANCH_YEARS.items() if cut > year)
    branch = next(early, str(max(int(year - YEAR_OF_BRANCH_ZERO) + 1, 5)))
    return Version(branch if branch in ORDINALS else SERIES[-1], 0, is_snapshot=True)


def _read(text: str) -> Version | None:
    if OTHER_COMPILER.search(text):
        return None
    if (described := DESCRIBED.search(text)) and (tag := _number(described[1])):
        is_later = int(described[2]) > 0
        return (
            replace(tag, is_snapshot=True, revision=Revision(hash=described[3]))
            if is_later
            else tag
        )
    revision = _revision(text)
    version = _number(COUNTED.sub(" ", text))
    if version is None:
        series = revision.series if revision else None
        return Version(series, revision=revision) if series and series in ORDINALS else None
    if revision and revision.series not in (None, version.branch):
        revision = None
    return _with_origin(replace(version, day=_day(text, version), revision=revision), text)


def _number(text: str) -> Version | None:
    """The compiler's own number is outside the brackets, and longer than that in `gcc-13`."""
    text = OTHER_NUMBERS.sub(" ", text)
    outside = BRACKETS.sub(" ", BRACKETS.sub(" ", text))
    # Whatever is numbered before the compiler is named, such as CUDA 12.4, is something else.
    named = COMPILER.search(outside)
    after = named.start() if named and NUMBER.search(outside, named.start()) else 0
    numbers = [found.groups() for found in NUMBER.finditer(outside, after)]
    numbers += [found.groups() for found in NUMBER.finditer(text) if found[2]]
    if not numbers:
        return None
    major, minor, patch = next((each for each in numbers if each[1]), numbers[0])
    if int(major) >= 5:
        branch, release = str(int(major)), None if minor is None else int(minor)
        is_snapshot = release == 0 or bool(patch and int(patch))
    else:
        branch, release = f"{major}.{minor}", None if patch is None else int(patch)
        is_snapshot = False
        if branch == "4.10":
            branch, release, is_snapshot = "5", 0, True
    return Version(branch, release, is_snapshot) if branch in ORDINALS else None


def _revision(text: str) -> Revision | None:
    if counted := COUNTED.search(text):
        return Revision(f"r{int(counted[1])}-{int(counted[2])}", counted[3])
    if built := BUILT_FROM.search(text):
        return Revision(svn=int(built[1])) if built[1] else Revision(hash=built[2])
    return None


def _day(text: str, version: Version) -> date | None:
    """The compiler's own date, outside the brackets, comes before its package's."""
    outside = BRACKETS.sub(" ", BRACKETS.sub(" ", text))
    found = SNAPSHOT_DAY.search(outside) or (version.is_snapshot and SNAPSHOT_DAY.search(text))
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None


def _with_origin(version: Version, text: str) -> Version:
    """Adds what the words around a number say of the sources."""
    is_old = "." in version.branch
    if version.release is None:
        return version if version.day is None else _of_day(version, version.day)
    if UNRELEASED.search(text) and (is_old or not version.is_snapshot):
        return replace(version, is_unreleased=True)
    if version.is_snapshot:
        return version
    if RED_HAT.search(text):
        return replace(version, vendor=Vendor.RED_HAT)
    if ARM_RELEASE.search(text) and not is_old:
        return replace(version, is_snapshot=True)
    if DEBIAN.search(text) or ("(" not in text and PACKAGE_REVISION.search(text)):
        return replace(version, vendor=Vendor.DEBIAN)
    return version


def _of_day(series: Version, day: date) -> Version:
    """A weekly snapshot, gcc-14-20240302, names only its series and its day."""
    made = BUILT_IN.days[ORDINALS[series.branch]].releases
    count = sum(day_of(window.latest) < day for window in made)
    if "." in series.branch:
        return replace(series, release=count, is_unreleased=True)
    return replace(series, release=count, is_snapshot=True)
