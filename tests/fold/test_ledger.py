"""Which posted commits are fixes, and what becomes of them. The bug is PR4242."""

from hashlib import sha1

import pytest

from bugarchive.gcc.revisions import Revision
from tests.fold.folding import fold, roles
from tests.support.bugzilla import Thread

ENTRY = "gcc/cp/ChangeLog:\n\n\tPR c++/4242\n\t* frob.cc (frob_widget): Adjust."
TITLE = "c++: Mend the frobber [PR4242]"
CLOSED = {"status": "RESOLVED", "resolution": "FIXED"}
BRANCH = "releases/gcc-13"


def sha(name):
    return sha1(name.encode()).hexdigest()


def push(bug, day, name, message=f"{TITLE}\n\n{ENTRY}", branch="master", pick=None):
    subject, _, body = message.partition("\n\n")
    picked = pick and sha(pick)
    bug.commit(f"2024-{day}", name, sha(name), branch, subject, body, picked_from=picked)


def fixed_bug(*, backported=False):
    bug = Thread(4242, "ICE in frob_widget", status="NEW")
    push(bug, "01-10", "r14-100")
    if backported:
        push(bug, "01-12", "r13-8000", branch=BRANCH, pick="r14-100")
    return bug


def only_commit(message, summary="ICE in frob_widget", **fields):
    bug = Thread(4242, summary, **fields)
    push(bug, "01-10", "r14-100", message)
    return fold(bug.mails).commits[0]


@pytest.mark.parametrize(
    "message",
    [
        "c++: Add test [PR4242]\n\n\t* g++.dg/frob1.C: New test.",
        "c++: new test for an old bug\n\n\tPR c++/4242\n\t* g++.dg/a.C: New.\n\t* g++.dg/a.h: New.",
        "testsuite: Adjust a pattern [PR4242]\n\n\t* gcc.dg/frob.c: Allow two moves.",
        "Fix the test on ILP32 [PR4242]\n\n\t* g++.dg/frob1.C: Use size_t.",
        "libstdc++: Cover it [PR4242]\n\n\t* testsuite/20_util/pair/4242.cc: New test.",
        "Skip it [PR4242]\n\ngcc/testsuite/\n\t* lib/target-supports.exp (check_frob): New.",
        "Move test [PR4242]\n\n\t* g++.dg/a.C: Moved to...\n\t* g++.dg/cpp0x/a.C: ...here.",
        "c++: Remove an xfail [PR4242]\n\n\t* g++.dg/frob1.C: Remove dg-ice.",
        "doc: Say so [PR4242]\n\n\t* doc/invoke.texi (-ffrob): Add a note.",
        "Fortran: Say so [PR4242]\n\n\t* gfortran.texi: Add a note.",
        "libstdc++: Say so [PR4242]\n\n\t* doc/xml/a.xml: Add.\n\t* doc/html/*: Regenerate.",
        "c++: Explain [PR4242]\n\n\t* frob.cc (frob_widget): Add comment.",
        "Fix ChangeLog entry for PR4242",
        "ChangeLog: Add missing PR c++/4242 marker",
        "libstdc++: Remove workaround for PR c++/4242\n\n\t* include/std/frob: Simplify.",
        "libstdc++: Use it\n\nNow that PR c++/4242 is fixed we can.\n\n\t* include/frob: Use it.",
        "libstdc++: Cast\n\nThis works around PR c++/4242.\n\n\t* include/std/frob: Add a cast.",
        "libstdc++: Cast\n\nThe cast is needed because of PR4242.\n\n\t* include/std/frob: Cast.",
        "c++: Cool\n\nI noticed this while working on PR4242.\n\n\t* frob.cc: Cool.",
        "c++: Cool\n\nThis doesn't fix PR4242, but is right anyway.\n\n\t* frob.cc: Cool.",
        "c++: Cool\n\nI filed PR4242 for the rest.\n\n\t* frob.cc: Cool.",
        "c++: Cool [PR4000]\n\nI had to relax it in r9-100 to fix PR c++/4242.\n\n\t* a.cc: Cool.",
        "c++: Cool [PR4000]\n\nr13-100 fixed PR4242 by frobbing.\n\n\t* frob.cc: Cool.",
        "c++: Cool [PR4000]\n\nThis fixes a regression from the PR4242 patch.\n\n\t* a.cc: Cool.",
    ],
)
def test_no_fix(message):
    assert not only_commit(message).is_fix


@pytest.mark.parametrize(
    "message",
    [
        "c++: Mend [4242]\n\n\t* frob.cc (frob_widget): Adjust.",
        "c++: Mend [PR4000, 4242]\n\n\t* frob.cc (frob_widget): Adjust.",
        "c++: Mend [PR4000]\n\nIncidentally, this also fixes PR4242.\n\n\t* frob.cc: Adjust.",
        "c++: Mend [PR4000]\n\nPR4242 is fixed too.\n\n\t* frob.cc: Adjust.",
        f"c++: Mend [PR4000]\n\nWe crash here, like in PR4242.\n\n{ENTRY}",
        "c++: Mend [PR4242]\n\n\t* frob.cc (frob): Back out of the struct if nothing matches.",
        "c++: Mend [PR4242]\n\n\t* frob.cc (frob): Revert to the old type on failure.",
        "c++: Mend [PR4242]\n\n\t* frob.cc (frob): Undo the adjustment of this.",
        "c++: Mend [PR4242]\n\n\t* frob.cc (frob): Revert 2019-03-04 change.",
        "c++: Mend [PR4242]\n\n\t* frob.cc (frob): Adjust.\n\t* doc/invoke.texi: Say so.",
        "c++: Mend [PR4242]\n\ngcc/testsuite/\n\t* g++.dg/a.C: New.\n\ngcc/cp/\n\t* a.cc: Mend.",
        "Mend [PR4242]\n\n\tgcc/testsuite/\n\t* g++.dg/a.C: New.\n\n\tgcc/cp\n\t* a.cc (f): Mend.",
        "Mend [PR4242]\n\n\ttestsuite/\n\t* g++.dg/a.C: New.\n\n\t* config/arm/arm.md (f): Mend.",
        "Mend [PR4242]\n\n\t* frob.cc (frob): Fix comment.\n\t(frob_widget): Return early.",
        "Mend [PR4242]\n\n\tfrob.cc (frob): Return early.\n\n\t* g++.dg/a.C: New test.",
        "c++: Work around a cycle in lookup [PR4242]\n\n\t* frob.cc (frob): Adjust.",
        "c++: Add missing test for null [PR4242]\n\n\t* frob.cc (frob): Check it.",
        "c++: Simplify the frobber [PR4242]\n\n\t* frob.cc (frob): Simplify.",
    ],
)
def test_fix(message):
    assert only_commit(message).is_fix


def test_tests_and_the_manual_fix_their_own_bugs():
    mended = "testsuite: Adjust a pattern [PR4242]\n\n\t* gcc.dg/frob.c: Allow two moves."
    assert only_commit(mended, "FAIL: gcc.dg/frob.c scan-assembler").is_fix
    assert only_commit(mended, component="testsuite").is_fix
    manual = "doc: Say so [PR4242]\n\n\t* doc/invoke.texi (-ffrob): Add."
    assert only_commit(manual, "-ffrob is undocumented").is_fix


@pytest.mark.parametrize(
    "message",
    [
        f'Revert "{TITLE}"\n\nThis reverts commit {sha("r14-100")}.',
        f'Revert "{TITLE}"',
        "Revert r14-100 [PR4242]",
        "c++: Revert the fix for PR4242",
        "c++: Revert my previous change [PR4242]",
        "c++: Back out the frobber change [PR4242]",
        "c++: back out r14-100\n\nIt broke bootstrap.",
        "c++: Undo r14-100 for now [PR4242]",
        "c++: undo the frobber patch [PR4242]",
        "c++: Roll back yesterday's patch [PR4242]",
        "c++: Withdraw the PR4242 fix",
        "c++: Take the frobber fix out again [PR4242]",
        "c++: Drop the fix for PR4242 until stage 1",
        "c++: frobber fix reverted [PR4242]",
        "c++: Unbreak bootstrap\n\nThis reverts r14-100, which miscompiled the library.",
        "c++: Unbreak bootstrap\n\nThe fix for PR4242 broke Ada, so I'm reverting it for now.",
        "c++: Unbreak bootstrap\n\nr14-100 broke Ada.  Revert it.",
        "c++: Restore the old frobbing [PR4242]\n\nThis backs out r14-100.",
        "c++: Restore the behaviour before r14-100 [PR4242]\n\nThe fix broke too much code.",
        "c++: Go back to the code before r14-100 [PR4242]",
        "c++: Temporarily revert the frobber change [PR4242]\n\nI will fix it properly later.",
        "Reverting the last commit, which broke the build [PR4242]",
        "c++: Reverse r14-100 [PR4242]",
        "c++: Remove r14-100 again [PR4242]",
        "c++: Disable the PR4242 fix for now",
        "Revert:\n\n2024-01-10  Ada Quill  <ada@example.org>",
        "c++: Unbreak it [PR4242]\n\nThe previous patch is reverted, as it broke bootstrap.",
    ],
)
def test_a_revert_in_any_words(message):
    bug = fixed_bug()
    push(bug, "01-11", "r14-200", f"{message}\n\n{ENTRY}")
    folded = fold(bug.mails)
    fix, revert = folded.commits
    assert (fix.is_fix, revert.is_fix, roles(folded, "fixed")) == (True, False, [])
    assert (fix.undone.by, fix.undone.date, fix.undone.anchor) == (
        revert.revision,
        revert.date,
        "c2",
    )
    assert fix.revision in revert.reverts


@pytest.mark.parametrize(
    "words",
    [
        "I reverted it.",
        "I've reverted the patch, it broke bootstrap on arm.",
        "Reverted.",
        "Reverted in r14-200.",
        "Patch reverted for now.",
        "The fix was reverted in r14-200 because of PR5000.",
        "r14-100 has been reverted.",
        "r14-100 was reverted by r14-200.",
        "I had to back this out.",
        "Backed out again, sorry.",
        "The commit broke Ada and has been reverted.",
        "The patch caused PR5000, so I reverted it.",
        "Reopening, since the fix got reverted.",
        "Unfortunately we had to revert the fix.",
        "I took the patch out again.",
        "Jakub reverted this yesterday.",
        "Fix reverted, so this is not fixed any more.",
        "The change is reverted on trunk.",
        "I have reverted the fix; will try again in stage 1.",
    ],
)
def test_a_person_tells_of_a_revert(words):
    bug = fixed_bug()
    bug.update("2024-01-20", words)
    folded = fold(bug.mails)
    assert (folded.commits[0].undone.anchor, roles(folded, "fixed")) == ("c2", [])


@pytest.mark.parametrize(
    "words",
    [
        "Should we revert it?",
        "I will revert it if nobody objects.",
        "I reverted it locally and the test passes.",
        "I reverted the patch and the ICE came back, so the test is good.",
        "If this is reverted, the ICE returns.",
        "The patch was not reverted.",
        "I haven't reverted it.",
        "We reverted this in our distribution.",
        "The offending commit has been reverted.",
        "The fix for PR4000 was reverted.",
        "Reverted to P3.",
        "I reverted the summary change.",
        "> I reverted it.\n\nNo, you did not.",
    ],
)
def test_words_that_revert_nothing(words):
    bug = fixed_bug()
    bug.update("2024-01-20", words)
    assert roles(fold(bug.mails), "fixed") == ["r14-100"]


@pytest.mark.parametrize(
    "words",
    [
        "I reverted the backport.",
        "Reverted on the 13 branch.",
        "The GCC 13 backport was reverted, trunk is fine.",
        "I have backed it out of gcc-13; it stays on trunk.",
        "r13-8000 was reverted.",
    ],
)
def test_a_backport_alone_is_reverted(words):
    bug = fixed_bug(backported=True)
    bug.update("2024-01-20", words)
    assert roles(fold(bug.mails), "fixed") == ["r14-100"]


def test_a_branch_reverts_its_backport_by_the_name_of_the_original():
    bug = fixed_bug(backported=True)
    push(bug, "01-20", "r13-8100", "Revert r14-100 [PR4242]", BRANCH)
    trunk, backport, revert = fold(bug.mails).commits
    assert (trunk.undone, backport.undone.by) == (None, revert.revision)
    assert backport.picked_from == (Revision(hash=sha("r14-100")),)
    assert revert.reverts == (backport.revision,)


def test_a_branch_gives_up_what_it_inherited():
    bug = fixed_bug()
    push(bug, "06-01", "r14-9999", f'Revert "{TITLE}"', "releases/gcc-14")
    fix = fold(bug.mails).commits[0]
    assert (fix.undone, [each.branch for each in fix.undone_elsewhere]) == (None, ["14"])


@pytest.mark.parametrize(
    "message",
    [
        f'Reapply "{TITLE}"\n\nThis reverts commit {sha("r14-200")}.',
        f'Revert "Revert "{TITLE}""\n\nThis reverts commit {sha("r14-200")}.',
        TITLE,
        "c++: Re-land the frobber fix [PR4242]\n\nr14-100 was reverted in r14-200.",
        "c++: Mend the frobber, take 2 [PR4242]\n\nThe first attempt was reverted.",
        "c++: Restore r14-100 [PR4242]\n\nI reverted it by mistake.",
        "c++: Reinstate the fix for PR4242",
        "Revert r14-200 [PR4242]",
    ],
)
def test_a_relanding_restores_the_fix(message):
    bug = fixed_bug()
    push(bug, "01-11", "r14-200", f'Revert "{TITLE}"\n\nThis reverts commit {sha("r14-100")}.')
    push(bug, "02-01", "r14-300", f"{message}\n\n{ENTRY}")
    folded = fold(bug.mails)
    assert (roles(folded, "fixed"), roles(folded, "caused")) == (["r14-300"], [])


def test_a_revert_that_brings_a_better_fix():
    bug = fixed_bug()
    message = (
        f"c++: Mend it [PR4242]\n\nThis reverts r14-100 and fixes it in the parser.\n\n{ENTRY}"
    )
    push(bug, "01-11", "r14-200", message)
    assert roles(fold(bug.mails), "fixed") == ["r14-200"]


def test_reverting_the_culprit_is_the_fix():
    commit = only_commit("Revert r14-50, which caused PR4242")
    assert (commit.is_fix, commit.reverts) == (True, (Revision("r14-50"),))


@pytest.mark.parametrize(
    ("subject", "is_fix"),
    [
        ("c++: Simplify the frobber [PR4242]", False),
        ("c++: Remove an unused variable [PR4242]", False),
        ("c++: Mend the frobber for packs [PR5000]", True),
    ],
)
def test_what_comes_after_closing_is_a_follow_up(subject, is_fix):
    bug = fixed_bug()
    bug.update("2024-01-11", "Fixed.", **CLOSED)
    push(bug, "01-12", "r13-8000", branch=BRANCH, pick="r14-100")
    push(bug, "09-01", "r15-100", f"{subject}\n\n{ENTRY}")
    push(bug, "09-02", "r14-9999", f"{subject} too\n\n{ENTRY}", "releases/gcc-14")
    commits = fold(bug.mails).commits
    assert [commit.is_follow_up for commit in commits] == [False, False, True, True]
    assert commits[2].is_fix is is_fix


def test_what_comes_after_a_reopening_is_no_follow_up():
    bug = fixed_bug()
    bug.update("2024-01-11", "Fixed.", **CLOSED)
    bug.update("2024-02-01", "Still crashes.", status="REOPENED", resolution="")
    push(bug, "09-01", "r15-100", f"c++: Mend it again [PR4242]\n\n{ENTRY}")
    assert [(c.is_fix, c.is_follow_up) for c in fold(bug.mails).commits] == [(True, False)] * 2


@pytest.mark.parametrize(
    ("message", "is_partial"),
    [
        ("c++: Mend it, part 1 [PR4242]", True),
        ("c++: Mend it [1/3] [PR4242]", True),
        ("c++: Partial fix for PR4242", True),
        ("c++: Prepare for mending it [PR4242]", True),
        (f"{TITLE}\n\nThis doesn't fix the original testcase yet.", True),
        (f"{TITLE}\n\nThis only fixes the first testcase.", True),
        (f"{TITLE}\n\nThis is not a complete fix.", True),
        ("c++: Mend it [3/3] [PR4242]", False),
        ("c++: partial specialization of a frobber [PR4242]", False),
        (f"{TITLE}\n\nThe first step in deduction drops the qualifiers.", False),
    ],
)
def test_a_partial_fix(message, is_partial):
    assert only_commit(f"{message}\n\n{ENTRY}").is_partial is is_partial
