"""Culprits and fixes that people name, and take back."""

import pytest

from bugarchive.gcc.revisions import Revision
from tests.fold.folding import fold, roles
from tests.support.bugzilla import Thread


def after(*comments):
    bug = Thread(4242, "ICE in frob_widget", status="NEW")
    for day, comment in enumerate(comments, 1):
        bug.update(f"2024-03-{day:02}", comment)
    return fold(bug.mails)


@pytest.mark.parametrize(
    "words",
    [
        "Sorry, my bisection was wrong.",
        "Ignore that, the bisect went astray.",
        "Please disregard comment 1.",
        "Scratch that.",
        "Oops, wrong bug.",
        "That commit is innocent.",
        "It also fails before that commit.",
        "r14-500 is not the culprit after all.",
        "I was wrong about r14-500.",
        "I mis-bisected.",
        "Hmm, no: it already crashes with r14-499.",
        "The revision before it crashes too.",
        "That can't be right, the commit only touches the Ada front end.",
        "I take that back, my script was broken.",
        "I made a mistake in the bisection.",
        "Forget r14-500, I had a dirty tree.",
    ],
)
def test_a_bisection_is_taken_back(words):
    assert roles(after("Started with r14-500.", words), "caused") == []


@pytest.mark.parametrize(
    "words",
    [
        "Actually it started with r13-100.",
        "Sorry, I meant r13-100.",
        "Correction: the first bad commit is r13-100.",
        "I redid the bisection, and it points to r13-100.",
        "The real culprit is r13-100.",
        "No, this started earlier, with r13-100.",
        "It started with r13-100, not r14-500.",
        "Not r14-500 but r13-100 caused it.",
        "My bisection was off.  It began with r13-100.",
    ],
)
def test_a_bisection_is_corrected(words):
    assert roles(after("Started with r14-500.", words), "caused") == ["r13-100"]


@pytest.mark.parametrize(
    "words",
    [
        "Was the bisection wrong?",
        "Never mind the warning, the ICE is what matters.",
        "We ignore that.",
        "Sorry, mine.",
        "The bisection was not wrong.",
        "It still fails.",
        "We used the wrong mode here.",
        "Actually, the assert is right.",
        "It already crashes with r14-600.",
    ],
)
def test_a_bisection_stands(words):
    assert roles(after("Started with r14-500.", words), "caused") == ["r14-500"]


@pytest.mark.parametrize(
    "words",
    [
        "Ignore my last comment, I tested the wrong file.",
        "No, it still crashes on trunk.",
        "I spoke too soon.",
        "It is not fixed, I had checking disabled.",
        "r14-500 did not fix it.",
        "That only made it latent.",
        "Not really, the ICE is still there with -O2.",
        "I can still reproduce this with today's trunk.",
        "Sorry, that was a release build.  With checking it ICEs as before.",
        "Still fails with GCC 15.",
        "I was mistaken; r14-500 merely hides the problem.",
    ],
)
def test_a_fix_is_taken_back(words):
    folded = after("Fixed by r14-500.", words)
    assert (roles(folded, "fixed"), roles(folded, "caused"), folded.named_fixes) == ([], [], ())


@pytest.mark.parametrize(
    "words",
    [
        "It still fails on the 13 branch.",
        "Still crashes with 13.2, can it be backported?",
        "Does it still fail?",
        "PR5000 is still there.",
        "A similar testcase still crashes.",
        "The testcase is still not in the testsuite.",
    ],
)
def test_a_fix_stands(words):
    assert roles(after("Fixed by r14-500.", words), "fixed") == ["r14-500"]


@pytest.mark.parametrize(
    "words",
    [
        "Gone since r14-500.",
        "The ICE is gone since r14-500.",
        "I can't trigger this since r14-500.",
        "Doesn't ICE any more since r14-500.",
        "No longer reproducible after r14-500.",
        "It has worked since r14-500.",
        "This compiles cleanly since r14-500.",
        "Since r14-500 the crash is gone.",
        "Since r14-500 I don't see it any more.",
        "The crash stopped with r14-500.",
        "We stopped ICEing with r14-500.",
        "It hasn't crashed since r14-500.",
        "Not an issue since r14-500.",
        "The testcase is accepted again since r14-500.",
        "r14-500 made the crash go away, and is the right fix.",
        "All good since r14-500.",
        "Works for me since r14-500.",
    ],
)
def test_gone_since_names_a_fix(words):
    folded = after(words)
    assert (roles(folded, "fixed"), roles(folded, "caused")) == (["r14-500"], [])


@pytest.mark.parametrize(
    ("words", "branch"),
    [
        ("Fixed on trunk by r265415.", "trunk"),
        ("Fixed on the 8 branch by r265415.", "8"),
        ("Fixed for GCC 9 by r265415.", ""),
    ],
)
def test_a_named_fix(words, branch):
    (fix,) = after(words, "Yes, fixed by r265415.").named_fixes
    assert (fix.revision, fix.anchor, fix.branch) == (Revision(svn=265415), "c1", branch)


def test_a_named_fix_that_was_reverted_is_undone():
    folded = after("Fixed by r14-500.", "r14-500 was reverted.")
    assert (roles(folded, "fixed"), folded.named_fixes[0].undone.anchor) == ([], "c2")


@pytest.mark.parametrize(
    ("comments", "only_exposed"),
    [
        (["Started with r14-500, but that only exposed a latent bug."], True),
        (["Exposed by r14-500."], True),
        (["Started with r14-500.", "My change merely uncovered it."], True),
        (["Started with r14-500.", "Surely a latent issue in the allocator."], True),
        (
            ["Started with r14-500.", "The bug was there before, my patch just made it visible."],
            True,
        ),
        (["Started with r14-500.", "The underlying problem is much older."], True),
        (["Started with r14-500.", "This is not a latent bug."], False),
        (["Started with r14-500.", "It went latent on trunk."], False),
        (["Started with r14-500.", "It only triggers with -O2."], False),
        (["Started with r14-500."], False),
    ],
)
def test_a_culprit_that_only_exposed_it(comments, only_exposed):
    (culprit,) = [claim for claim in after(*comments).claims if claim.role == "caused"]
    assert culprit.only_exposed is only_exposed
