import pytest

from bugarchive.matching import match_log
from tests.matching.bugs import backported, crashing, ice


def answer(gcc):
    found = match_log(ice(), gcc=gcc).results[0].answer
    text = found.text.removeprefix("only if this is your bug: ")
    return found.standing, text, [revision.label for revision in found.cherry_pick]


def close(bug, **fields):
    bug.update("2027-01-01 09:00", "Fixed.", status="RESOLVED", resolution="FIXED", **fields)
    return bug


@pytest.mark.parametrize(
    ("gcc", "standing", "words", "picks"),
    [
        ("13.1.0", "lacks-fix", "fixed in 13.3; your 13.1 lacks it", ["r13-8100"]),
        ("13.2.1", "unknown", "only if its sources are newer than 2023-11-20", []),
        ("13.3.0", "has-fix", "your 13.3 has the fix", []),
        ("13", "unknown", "earlier releases lack it", []),
        ("14.0.1", "unknown", "newer than 2023-10-02", []),
        ("14", "has-fix", "every release of GCC 14", []),
        ("15.1", "has-fix", "fixed in 14.1, so your 15.1", []),
        ("12.3", "predates-bug", "your 12.3 is older than this bug", []),
        (None, "unknown", "fixed in 13.3 and 14.1", []),
    ],
)
def test_answer_by_release(archive, gcc, standing, words, picks):
    archive.add(backported())
    got = answer(gcc)
    assert (got[0], got[2]) == (standing, picks)
    assert words in got[1]


def test_a_commit_after_the_last_known_release_names_no_release(archive):
    bug = crashing(1)
    bug.commit("2026-12-01 09:00", "r14-12900", "c" * 40, "releases/gcc-14")
    archive.add(close(bug))
    text = "fixed on the GCC 14 branch; your 14.2 lacks it"
    assert answer("14.2") == ("lacks-fix", text, ["r14-12900"])
    assert answer("14.9")[0] == "has-fix"
    assert answer("15.1")[0] == "unknown"


def test_the_milestone_of_a_fixed_bug_gives_the_release(archive):
    archive.add(close(crashing(1), milestone="14.7"))
    assert answer("14.6") == ("lacks-fix", "fixed in 14.7; your 14.6 lacks it", [])


def test_the_milestone_of_an_open_bug_gives_none(archive):
    archive.add(crashing(1, milestone="13.3"))
    assert answer("13.2") == ("not-fixed", "no fix seen; open at its last mail (2023-09-01)", [])


def test_a_fixed_bug_with_no_commit_or_milestone(archive):
    archive.add(close(crashing(1)))
    assert answer("13.2")[1] == "fixed, but the archive does not show in which release"


def test_a_reverted_commit_is_no_fix(archive):
    bug = crashing(1)
    bug.commit("2023-10-02 09:00", "r14-4400", "a1" * 20)
    reverts = f"This reverts commit {'a1' * 20}."
    bug.commit("2023-10-03 09:00", "r14-4410", "d" * 40, subject='Revert "Mend it"', body=reverts)
    archive.add(bug)
    assert answer("13.2") == ("not-fixed", "no fix seen; open at its last mail (2023-10-03)", [])
