"""Whether a bug was alive in the user's compiler, and where its line would be there."""

from collections.abc import Iterator
from datetime import date
from math import exp, log

from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.gcc.crashes import file_stem
from bugarchive.gcc.versions import Version, branch_year, read_version
from bugarchive.gcc.years import year_of, year_of_bug
from bugarchive.matching.candidates import Candidate
from bugarchive.matching.crash_query import CrashQuery, Evidence
from bugarchive.matching.present import weight_of_age

# GCC's files grow, so an assertion moves down by about this share of its line number a year.
LINE_GROWTH = 0.035
LINE_SCATTER = 0.02
# How far apart two assertions of one function tend to be.
FUNCTION_LINES = 60
# A release's bugs are mostly found in its first years, and a reported ICE is mostly fixed soon.
YEARS_TO_FIND = 3.0
YEARS_TO_FIX = 1.0
YEARS_SOON = 1.5
YEARS_OF_SUPPORT = 2.4
# Weights. A marker adds little, since a bug without one is no regression and so is old too.
KNOWN_TO_FAIL = 1.8
KNOWN_TO_WORK = -2.0
SEEN_ON_BRANCH = 0.8
# Many bugs come and go on trunk; this one reached a release.
SEEN_IN_A_RELEASE = 0.5
MARKED = 0.4
MARKED_LATER = -0.7
MARKED_EARLIER = -1.0
SAME_LINE = 1.5
# GCC's own files were renamed from .c to .cc at the start of 2022.
RENAMING_YEAR = 2022.05


def lifetime_evidence(question: CrashQuery, row: Candidate) -> Iterator[Evidence]:
    filed = _filed(row)
    if question.version is None:
        yield _era(question, row, filed)
    elif filed is not None:
        yield _timing(question.version, row, filed)
        yield _stated(question.version, row, _reported(row), filed)


def _reported(row: Candidate) -> Version | None:
    """Another tracker's Version field is that of its own product."""
    return read_version(row.version or (row.bug_version if row.tracker == GCC_TRACKER else None))


def _filed(row: Candidate) -> float | None:
    if row.opened:
        return year_of(row.opened)
    if row.tracker == GCC_TRACKER:
        return min(year_of_bug(row.number), year_of(row.changed or date.max))
    return year_of(row.changed) if row.changed else None


def _code_year(reported: Version | None, filed: float | None) -> tuple[float, float] | None:
    """When the reporter's compiler left trunk, give or take."""
    if reported and not reported.is_trunk:
        return reported.branched, 0.0
    if filed is None:
        return None
    return (filed, 0.1) if reported else (filed - 0.3, 0.6)


def line_evidence(question: CrashQuery, row: Candidate) -> Evidence:
    ours, theirs = question.crash.line, row.line
    if not (ours and theirs) or file_stem(question.crash.file) != file_stem(row.file):
        return Evidence(0)
    if ours == theirs:
        # Lines move with almost every release, so the reporter's compiler was much like the user's.
        return Evidence(
            SAME_LINE / 2 if question.is_checkpoint else SAME_LINE, f"at the same line, {theirs}"
        )
    gap, doubt = 0.0, 2.0
    if question.version and (code_year := _code_year(_reported(row), _filed(row))):
        gap, doubt = code_year[0] - question.version.branched, code_year[1]
    miss = theirs - ours * exp(LINE_GROWTH * max(min(gap, 15), -15))
    scatter = 3 + ours * (0.004 + LINE_SCATTER * (abs(gap) + doubt))
    same, other = _cauchy(miss, scatter), _cauchy(miss, 2 * scatter + FUNCTION_LINES)
    weight = log(2 * same / (same + other))
    if abs(ours - theirs) <= 3 + ours * 0.01:
        return Evidence(weight, f"at nearly the same line, {theirs}")
    return Evidence(
        weight, f"at line {theirs}, which fits the drift between versions" * (weight > 0)
    )


def _cauchy(miss: float, scatter: float) -> float:
    return scatter / (scatter * scatter + miss * miss)


def _era(question: CrashQuery, row: Candidate, filed: float | None) -> Evidence:
    """With no version to go by, a maintained one, unless the file's name shows an old compiler."""
    if filed is None or question.present is None:
        return Evidence(0)
    open_in = (year_of(row.changed) if row.changed else filed) if row.is_open else None
    if (question.crash.file or "").endswith(".c"):
        return Evidence(weight_of_age(min(question.present, RENAMING_YEAR), filed, open_in) / 2)
    return Evidence(weight_of_age(question.present, filed, open_in))


def _timing(version: Version, row: Candidate, filed: float) -> Evidence:
    late = filed - version.year
    if late >= 0:
        when = "soon after" if late < YEARS_SOON else "after"
        words = "" if version.is_trunk else f"filed in {int(filed)}, {when} GCC {version} came out"
        return Evidence(max(-late / YEARS_TO_FIND, -3.0), words, singles_out=True)
    last_mail = year_of(row.changed) if row.changed else filed
    if row.is_open and last_mail >= version.year:
        return Evidence(max(late / 8, -1.0), f"still open after GCC {version} came out", True)
    # A fix made after the branch was cut reaches the branch only by a backport.
    since = max(filed, last_mail) if row.is_open else filed
    exposed = (
        max(version.branched - since, 0) + max(version.year - max(since, version.branched), 0) / 3
    )
    # An open bug that nobody has touched for years is often fixed, and in any case seldom met.
    weight = max(-exposed / YEARS_TO_FIX, -1.5 if row.is_open else -2.0) - 0.15 * exposed
    if row.is_open is False and row.changed and last_mail < version.branched - 0.1:
        return Evidence(weight - 1.5, f"but it was closed before GCC {version.branch} came out")
    return Evidence(weight)


def _stated(version: Version, row: Candidate, reported: Version | None, filed: float) -> Evidence:
    """What the bug's own fields say of the user's branch."""
    fails = [each.plain for each in map(read_version, row.known_to_fail) if each]
    works = [each.plain for each in map(read_version, row.known_to_work) if each]
    if version.plain in fails:
        return Evidence(KNOWN_TO_FAIL, f"known to fail with GCC {version}", singles_out=True)
    if version.plain in works:
        return Evidence(KNOWN_TO_WORK, f"but it is known to work with GCC {version}")
    if version.branch in {each.branch for each in (*fails, reported) if each and not each.is_trunk}:
        return Evidence(SEEN_ON_BRANCH, f"seen with GCC {version.branch}", singles_out=True)
    if row.branches:
        return _marked(version, row, filed)
    return Evidence(SEEN_IN_A_RELEASE if reported and not reported.is_trunk else 0)


def _marked(version: Version, row: Candidate, filed: float) -> Evidence:
    """A regression runs from its oldest branch to trunk, and fixed branches leave the marker."""
    oldest, newest = row.branches[0], row.branches[-1]
    if branch_year(oldest) > version.branched:
        # Closed branches leave the marker too, so only a branch then maintained is ruled out.
        if filed < version.branched + YEARS_OF_SUPPORT:
            return Evidence(MARKED_LATER, f"but it is marked as a regression in GCC {oldest}")
        return Evidence(0)
    if filed >= version.year:
        return Evidence(MARKED, f"a regression that reaches back to GCC {oldest}", singles_out=True)
    if branch_year(newest) < version.branched:
        return Evidence(MARKED_EARLIER, f"but its marker ends at GCC {newest}")
    # Trunk's own regressions are mostly mended before it is released.
    is_telling = filed >= version.branched or oldest != version.branch or version.is_trunk
    words = f"marked as a regression in GCC {version.branch}"
    return Evidence(
        MARKED * is_telling, words if version.branch in row.branches else "", is_telling
    )
