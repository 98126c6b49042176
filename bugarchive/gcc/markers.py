"""Regression markers in summaries, such as `[13/14 Regression]`, and the branches they name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

TRUNK = "trunk"
# From GCC 5 on, a branch is named by the major version alone.
FIRST_ONE_PART_BRANCH = 5
# Markers are typed by hand: "Regreession" and "Regregression" pass, "recursion" does not.
LEAST_LIKENESS = 0.8

TAG = re.compile(r"\[[^\[\]]{1,120}\]")
# Nearly every marker. Its numbers can mean nothing else, so they are taken as they are written.
PLAIN_TAG = re.compile(r"\[([1-9]\d?(?:/[1-9]\d?)*) regression\]")
# "[12/13] Regression", "[Regression] [13]", "4.4 Regression]", "(13 Regression)", "13 Regression:"
BROKEN_TAG = re.compile(
    r"""  \[ [\d./, ]{1,60} \] [ ]? \[? regression\b [\]:]?
        | \[ regression \] [ ]? \[ [\d./, ]{1,60} \]
        | [\[({] [ ]? \d[\d./, ]{0,60} regression [\])}\[]?
        | \d[\d./, ]{0,60} regression [ ]? [\]:]""",
    re.VERBOSE | re.IGNORECASE,
)
WORD = re.compile(r"(?<![a-z])r[a-z]{5,14}")
DENIAL = re.compile(r"\b(?:not?|non)\b")
# Not the numbers in "g77", "C++11", "x86-64", "-O2" or "5%".
BRANCH = re.compile(
    r"""(?: gcc-? | g\+\+- | (?<![\w.+-]) | (?<=\d-) | (?<=\d\.\d) )
        (?: (?P<version> [2-4]\.(?:9[5-7]|10|\d) | [1-3]\d(?!\d) | [5-9](?!\d) )
            (?:\.[\dx]+)* (?!%|-?bit)
          | (?P<trunk> trunk | mainline | master ) )""",
    re.VERBOSE,
)
BRANCH_SPAN = re.compile(r"(?<![\w.-])([5-9]|[1-3]\d) ?(?:-|\.\.|to) ?([6-9]|[1-3]\d)\b")
# Automatic testers file "[r14-1234 Regression]".
REVISION_NAME = re.compile(r"\br(\d\d?)-\d[\w-]*")
VERSION = re.compile(r"(?:gcc[- ]?|v)?([1-9]\d?)(?:\.(\d{1,2}))?(?!\w)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Marker:
    """The branches that still need a fix, oldest first, and where the summary says so."""

    branches: tuple[str, ...]
    start: int
    end: int


@lru_cache(maxsize=2048)
def find_marker(summary: str) -> Marker | None:
    """A tag without the word, such as `[14]` or `[4.1 only]`, does not claim a regression."""
    markers = [Marker(_branches(tag[0].lower()), *tag.span()) for tag in _marker_tags(summary)]
    return max(markers, key=lambda marker: bool(marker.branches), default=None)


def branch_order(branch: str) -> tuple[int, ...]:
    """A sort key: 4.9 before 4.10 before 5, then vendors' branches, then trunk."""
    parts = branch.split(".")
    if all(part.isdecimal() and len(part) < 4 for part in parts):
        return tuple(int(part) for part in parts)
    return (1001,) if branch == TRUNK else (1000,)


def branch_of_version(version: str) -> str | None:
    """The branch that a release came from: 13.2.0 is of "13" and 4.9.4 of "4.9"."""
    found = VERSION.match(version.strip())
    if not found:
        return None
    major, minor = int(found[1]), found[2]
    if major >= FIRST_ONE_PART_BRANCH:
        return str(major)
    return f"{major}.{int(minor)}" if major >= 2 and minor else None


def _marker_tags(summary: str) -> Iterator[re.Match[str]]:
    yield from (tag for tag in TAG.finditer(summary) if _says_regression(tag[0].lower()))
    if broken := BROKEN_TAG.match(summary):
        yield broken


def _says_regression(tag: str) -> bool:
    return not DENIAL.search(tag) and (
        "regression" in tag
        or any(
            SequenceMatcher(None, word, "regression").ratio() >= LEAST_LIKENESS
            for word in WORD.findall(tag)
        )
    )


def _branches(tag: str) -> tuple[str, ...]:
    if plain := PLAIN_TAG.fullmatch(tag):
        return tuple(sorted(set(plain[1].split("/")), key=branch_order))
    tag = REVISION_NAME.sub(r"\1", tag)
    named = {branch_of_version(found["version"] or "") or TRUNK for found in BRANCH.finditer(tag)}
    for first, last in BRANCH_SPAN.findall(tag):
        named.update(str(major) for major in range(int(first), int(last)))
    return tuple(sorted(named, key=branch_order))
