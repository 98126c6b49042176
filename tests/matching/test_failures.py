"""Ranking bugs for a warning or an error."""

import pytest

from bugarchive.matching import match_log
from tests.matching.failing import false_overlap, reporting, through_string

RETURN = "a.c:9:1: error: control reaches end of non-void function [-Werror=return-type]\n"
SUMMARY = "Bogus -Wreturn-type after a switch"


def matched(log, gcc="13.2"):
    (failure,) = match_log(log, gcc=gcc).failures
    return failure.verdict, [result.bug.number for result in failure.results]


def test_a_message_that_any_mistake_gives_is_only_similar(archive):
    archive.add(reporting(1, SUMMARY, RETURN))
    (failure,) = match_log(RETURN, gcc="13.2").failures
    assert (failure.verdict, "may be at fault" in failure.advice[0]) == ("similar", True)


def test_a_missing_semicolon_gets_no_bugs(archive):
    log = "a.c:3:1: error: expected ';' before 'return'\n"
    archive.add(reporting(1, "Rejects valid code: expected ';' before return", log))
    assert matched(log) == ("no-match", [])


@pytest.mark.parametrize(
    "rival",
    [
        {"summary": f"{SUMMARY} with -fsanitize=address"},
        {"summary": f"{SUMMARY} in a lambda"},
        {"filed": "2012-01-01 09:00"},
        {"component": "fortran"},
    ],
    ids=["option", "setting", "years", "language"],
)
def test_what_the_log_does_not_fit_ranks_lower(archive, rival):
    archive.add(
        reporting(1, SUMMARY, RETURN), reporting(2, **{"summary": SUMMARY} | rival, log=RETURN)
    )
    assert matched(RETURN)[1] == [1, 2]


def test_an_invalid_report_is_shown_last_and_as_such(archive):
    invalid = reporting(2, SUMMARY, RETURN)
    invalid.update(
        "2023-09-02 09:00", "The warning is right.", status="RESOLVED", resolution="INVALID"
    )
    archive.add(reporting(1, SUMMARY, RETURN), invalid)
    results = match_log(RETURN, gcc="13.2").failures[0].results
    assert (results[1].bug.number, results[1].reasons[0]) == (2, "reported before, and not a bug")


def test_a_compiler_that_has_the_fix_matches_nothing(archive):
    archive.add(false_overlap(300))
    assert matched(through_string(), "13.2") == ("matches", [300])
    assert matched(through_string(), "14.1") == ("similar", [300])
