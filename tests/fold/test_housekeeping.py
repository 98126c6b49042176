import pytest

from bugarchive.bugmail.notification import Change
from bugarchive.fold.scripted_edits import is_housekeeping, previous_branch, scripted_edit_of
from bugarchive.fold.thread import ThreadComment, ThreadEntry

MOVED = {"milestone": ("12.2", "12.3")}


def entry(comment, changes):
    comments = (ThreadComment(3, "c3", None, None, comment, ()),) if comment else ()
    rows = tuple(Change(field, *values) for field, values in changes.items())
    return ThreadEntry(None, None, False, rows, comments, (), ())


def renamed(old, new):
    return {"summary": (f"[{old} Regression] ICE in frob", f"[{new} Regression] ICE in frob")}


@pytest.mark.parametrize(
    ("comment", "changes", "kind", "subject"),
    [
        ("GCC 12.2 is being released, retargeting bugs to GCC 12.3.", MOVED, "retargeted", "12.3"),
        (
            "GCC 12.2 has been released",
            MOVED | {"known_to_fail": ("", "12.2.0")},
            "retargeted",
            "12.3",
        ),
        ("Adjusting target milestone.", MOVED, "retargeted", "12.3"),
        ("", MOVED, "retargeted", "12.3"),
        ("GCC 10 branch is being closed.", {"milestone": ("10.5", "11.5")}, "branch-closed", "10"),
        ("GCC 10 branch is being closed", {}, "branch-closed", "10"),
        ("Closing 4.8 branch.", renamed("4.8/4.9/5", "4.9/5"), "branch-closed", "4.8"),
        ("", renamed("10/11/12", "11/12"), "branch-closed", "10"),
        ("", renamed("13", "13/14"), "branch-opened", "14"),
        ("", renamed("4.9", "4.9/5"), "branch-opened", "5"),
    ],
)
def test_chores(comment, changes, kind, subject):
    chore = scripted_edit_of(entry(comment, changes))
    assert (chore.kind, chore.subject) == (kind, subject)


@pytest.mark.parametrize(
    ("comment", "changes"),
    [
        ("", {"milestone": ("", "12.3")}),
        ("", {"milestone": ("13.0", "12.3")}),
        ("Too risky now; the patch needs a rewrite.", MOVED),
        ("", MOVED | {"priority": ("P3", "P1")}),
        ("GCC 10 branch is being closed.", {"status": ("NEW", "RESOLVED")}),
        ("The 10 branch is closed, but can anyone test my patch on 11?", {}),
        ("", renamed("13/14", "13")),
        ("", renamed("14", "13/14")),
        ("Fails on trunk again.", renamed("13", "13/14")),
        ("", {"summary": ("[13 Regression] ICE", "[13/14 Regression] ICE since r13-1")}),
        ("", {}),
    ],
)
def test_work_on_the_bug_itself(comment, changes):
    assert not is_housekeeping(entry(comment, changes))


def test_previous_branch():
    branches = ["16", "10", "5", "4.9", "4.0", "trunk"]
    assert list(map(previous_branch, branches)) == ["15", "9", "4.9", "4.8", "3.4", None]
