from datetime import date

import pytest

from bugarchive.errors import UserError
from bugarchive.gcc.versions import RELEASE_DAYS, release_after, release_days, users_version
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
        ("13.2.1", "unknown", "only if its sources are newer than 2023-11-20", ["r13-8100"]),
        ("13.3.0", "has-fix", "your 13.3 has the fix", []),
        ("13", "unknown", "earlier releases lack it", ["r13-8100"]),
        ("14.0.1", "unknown", "newer than 2023-10-02", ["r14-4400"]),
        ("14", "has-fix", "every release of GCC 14", []),
        ("15.1", "has-fix", "fixed in 14.1, so your 15.1", []),
        ("12.3", "lacks-fix", "no backport to GCC 12 was seen", ["r13-8100"]),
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
    assert answer("14.9")[0] == "unknown"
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


def test_a_commit_on_release_day_may_be_in_either_release():
    assert str(release_after("13", date(2024, 5, 20))) == "13.3"
    assert release_after("13", date(2024, 5, 21)) is None


def test_release_days_ascend():
    assert all(release_days(branch) == sorted(release_days(branch)) for branch in RELEASE_DAYS)


@pytest.mark.parametrize(
    ("typed", "version"),
    [
        (" 13.2.0 ", "13.2"),
        ("gcc-13", "13"),
        ("GCC 4.9.2", "4.9.2"),
        ("13.2.1 20230801", "13.2.1"),
        ("g++ (Debian 12.2.0-14) 12.2.0", "12.2"),
        ("x86_64-linux-gnu-gcc-11", "11"),
    ],
)
def test_versions_as_people_type_them(typed, version):
    assert str(users_version(typed)) == version


@pytest.mark.parametrize("typed", ["latest", "132", "0.1", "99"])
def test_a_bad_version_is_refused(typed):
    with pytest.raises(UserError, match=r"such as 13\.2\.0"):
        users_version(typed)
