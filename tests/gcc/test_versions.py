from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bugarchive.errors import UserError
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions import read_version, users_version
from bugarchive.gcc.versions.calendar import (
    BUILT_IN,
    DAY,
    Calendar,
    CalendarEntry,
    Occasion,
    Window,
    seconds_of,
)
from bugarchive.gcc.versions.points import contains, point_of_commit, points_of

SPELLINGS = {
    " 13.2.0 ": "13.2",
    "v13.2": "13.2",
    "gcc-13": "13",
    "gcc13": "13",
    "GCC 4.9.2": "4.9.2",
    "x86_64-linux-gnu-gcc-11": "11",
    "aarch64-linux-gnu-g++-12 (Debian 12.2.0-14) 12.2.0": "12.2 (Debian)",
    "gcc version 11.4.0 (Ubuntu 11.4.0-1ubuntu1~22.04)": "11.4 (Debian)",
    "4:12.2.0-3": "12.2 (Debian)",
    "Ubuntu 24.04 gcc 13.3": "13.3 (Debian)",
    "gcc 12.2 on Debian 12": "12.2 (Debian)",
    "Debian GNU/Linux 12.5, gcc 12.2": "12.2 (Debian)",
    "CUDA 12.4 with gcc 12.3": "12.3",
    "Xcode 15.2 gcc-12 12.3.0": "12.3",
    "xtensa-esp-elf-gcc (crosstool-NG esp-13.2.0_20240530) 13.2.0": "13.2",
    "13.2.1 2024-03-16": "13.2.1 20240316",
    "Fedora 39, gcc 13.2.1": "13.2.1",
    "gcc (GCC) 8.5.0 20210514 (Red Hat 8.5.0-20)": "8.5 20210514 (Red Hat)",
    "gcc-13.2.1-4.fc39.x86_64": "13.2.1",
    "gcc (SUSE Linux) 14.2.1 20250220 [revision 9ffecde]": "14.2.1 20250220 [revision 9ffecde]",
    "gcc (Gentoo 15.2.1_p20260214 p5) 15.2.1 20260214": "15.2.1 20260214",
    "sys-devel/gcc-13.2.1_p20240113-r1": "13.2.1 20240113",
    "gcc (Alpine 13.2.1_git20231014) 13.2.1 20231014": "13.2.1 20231014",
    "13.2.1+r1+g1a2b3c4d5e-1": "13.2.1",
    "(Arm GNU Toolchain 14.2.Rel1 (Build arm-14.52)) 14.2.1 20241119": "14.2.1 20241119",
    "15:12.2.rel1-1": "12.2.1",
    "xtensa-esp32-elf-gcc (crosstool-NG esp-2021r2-patch5) 8.4.0": "8.4",
    "x86_64-w64-mingw32-gcc (GCC) 10-win32 20220113": "10.3.1 20220113",
    "g++.exe (Rev2, Built by MSYS2 project) 14.2.0": "14.2",
    "GNU C++17 (GCC) version 13.2.0 (x86_64-pc-linux-gnu)": "13.2",
    "14.0.0 20231001 (experimental) [master r14-4400-g1a2b3c4d5e6]": "14.0 20231001 [r14-4400]",
    "9.0.0 20181023 (experimental) [trunk revision 265404]": "9.0 20181023 [revision 265404]",
    "4.8.3 20140401 (prerelease)": "4.8.3 20140401 (prerelease)",
    "gcc-14-20240302": "14.0 20240302",
    "13.3.0-RC": "13.3 (prerelease)",
    "releases/gcc-9.3.0-2-g716cc43745": "9.3.1 [revision 716cc43745]",
    "releases/gcc-9.3.0": "9.3",
    "basepoints/gcc-14-3001-g1a2b3c4": "r14-3001",
    "r14-3001": "r14-3001",
}


def day(text):
    start = seconds_of(date.fromisoformat(text))
    return Window(start + DAY // 2, start + DAY // 2)


def has(version, name, branch, when, calendar=BUILT_IN):
    commit = point_of_commit(Revision(name), branch, day(when), calendar)
    verdicts = {contains(point, commit) for point in points_of(read_version(version), calendar)}
    return verdicts.pop() if len(verdicts) == 1 else None


@pytest.mark.parametrize(("typed", "label"), SPELLINGS.items())
def test_versions_as_people_have_them(typed, label):
    assert users_version(typed).label == label
    assert read_version(label).label == label


@pytest.mark.parametrize("typed", ["latest", "132", "0.1", "99", "Apple clang version 15.0.0"])
def test_what_is_no_version_of_gcc_is_refused(typed):
    with pytest.raises(UserError, match=r"such as 13\.2\.0"):
        users_version(typed)


@given(st.text("0123456789.-_ rgcp()[]", max_size=24))
def test_any_text_is_refused_or_has_a_place(text):
    if version := read_version(text):
        assert points_of(version, BUILT_IN)
        assert read_version(version.label).plain == version.plain


@pytest.mark.parametrize(
    ("version", "name", "branch", "when", "verdict"),
    [
        ("13.3", "r13-8700", "13", "2024-05-20", True),
        ("13.3", "r13-8790", "13", "2024-05-21", None),
        ("13.3", "r13-8800", "13", "2024-05-22", False),
        ("14.1", "r13-8700", "13", "2024-05-20", False),
        ("13.2.1", "r13-8000", "13", "2023-11-01", None),
        ("13.2.1 20231102", "r13-8000", "13", "2023-11-01", True),
        ("13.2.1 20231101", "r13-8000", "13", "2023-11-01", None),
        ("r13-7999", "r13-8000", "13", "2023-11-01", False),
        ("9.1", None, "trunk", "2019-04-24", True),
        ("9.1", None, "trunk", "2019-04-25", None),
        ("9.5", None, "trunk", "2019-04-26", False),
        ("4.0.0", None, "trunk", "2003-06-01", True),
        # Upstream was 15.3.1 by then, so the banner is trusted for no more than 15.2.
        ("15.2.1 20261220", "r15-11000", "15", "2026-03-02", None),
        ("13.5", "r13-10000", "13", "2026-09-15", None),
    ],
)
def test_which_versions_contain_a_commit(version, name, branch, when, verdict):
    assert has(version, name, branch, when) is verdict


def test_a_notice_extends_the_calendar_but_cannot_rewrite_it():
    notices = [
        CalendarEntry(Occasion.RELEASED, "15", 4, *day("2027-06-11")),
        CalendarEntry(Occasion.RELEASED, "13", 3, *day("2023-01-02")),
    ]
    learned = Calendar(notices)
    assert learned.notices == (notices[0],)
    assert has("15.4", "r15-12000", "15", "2027-03-01") is None
    assert has("15.4", "r15-12000", "15", "2027-03-01", learned) is True


def test_a_packagers_days_fit_the_names_that_git_describe_gave(corpus):
    rows = [
        line.split("\t") for line in (corpus / "release-branch-points.tsv").read_text().splitlines()
    ]
    assert len(rows) > 900
    for taken, name in rows:
        [point] = points_of(read_version(name), BUILT_IN)
        assert point.low % 2 == 1, name
        assert (
            BUILT_IN.release(point.series, point.low - 1).earliest <= day(taken).latest + 2 * DAY
        ), name
