import textwrap

import pytest

from bugarchive.gcc.commits import read_commit
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role
from tests.support.bugzilla import wrap_comment

HASH = "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567"
OTHER = "89abcdef0123456789abcdef0123456789abcdef"
ENTRY = "\n\n\tPR c++/4242\n\t* frob.cc (frob_widget): Return early."
TEST_ENTRY = "\n\n\tPR c++/4242\n\t* g++.dg/frob1.C: New test."


def git(message, branch="master", name="r14-100-g"):
    return wrap_comment(
        f"The {branch} branch has been updated by Adalberta Quillfeather-Montmorency"
        f" <ada@example.org>:\n\nhttps://gcc.gnu.org/g:{HASH}\n\ncommit {name}{HASH}\n"
        "Author: Bo Tern <Bo@Example.org>\nDate:   Tue Jun 6 09:15:07 2023 +0200\n\n"
        + textwrap.indent(message, "    ")
    )


def subversion(log, path="trunk/gcc/frob.c"):
    return (
        "Subject: Bug 4242\n\nAuthor: ada\nDate: Tue Jun  2 09:15:07 2009\nNew Revision: 123456\n\n"
        "URL: http://gcc.gnu.org/viewcvs?root=gcc&view=rev&rev=123456\n"
        f"Log:\n{log}\n\nModified:\n    {path}\n"
    )


def test_git():
    subject = "c++: Stop frobbing the same widget twice when the afternoon is warm enough [PR4242]"
    commit = read_commit(git(f"{subject}{ENTRY}\n\n(cherry picked from commit {OTHER})"))
    assert commit.revision == Revision("r14-100", HASH)
    assert (commit.author_name, commit.author_address) == ("Bo Tern", "bo@example.org")
    assert commit.subject == subject
    assert commit.message.startswith(f"{subject}\n\n    PR c++/4242\n")
    assert (commit.picked_from, commit.mentions_for(4242)) == ((Revision(hash=OTHER),), [])


@pytest.mark.parametrize(
    ("pushed_to", "branch"),
    [
        ("master", "trunk"),
        ("trunk", "trunk"),
        ("releases/gcc-13", "13"),
        ("devel/omp/gcc-12", "devel/omp/gcc-12"),
    ],
)
def test_git_branches(pushed_to, branch):
    assert read_commit(git("Mend", pushed_to)).branch == branch


def test_early_git_comments_have_no_name():
    commit = read_commit(git("Mend\n\nFrom-SVN: r280001", name=""))
    assert (commit.revision, commit.mentions_for(4242)) == (Revision(None, HASH, 280001), [])


@pytest.mark.parametrize(
    ("path", "branch"),
    [
        ("trunk/gcc/frob.c", "trunk"),
        ("branches/gcc-4_4-branch/gcc/frob.c", "4.4"),
        ("branches/gcc-8-branch/gcc/frob.c", "8"),
        ("branches/ibm/gcc-4_4-branch/gcc/frob.c", "ibm/gcc-4_4-branch"),
        ("branches/fortran-dev/gcc/frob.c", "fortran-dev"),
    ],
)
def test_subversion(path, branch):
    log = f"2009-06-02  Ada Quill  <ada@example.org>\n\n\tBackported from mainline r123000{ENTRY}"
    commit = read_commit(subversion(log, path))
    assert (commit.revision, commit.branch) == (Revision(svn=123456), branch)
    assert (commit.author_name, commit.author_address) == ("Ada Quill", "ada@gcc.gnu.org")
    assert commit.subject == "frob.cc (frob_widget): Return early."
    assert commit.message == log
    assert commit.picked_from == (Revision(svn=123000),)
    assert commit.fixes(4242)


def test_cvs():
    commit = read_commit(
        "Subject: Bug 4242\n\nCVSROOT:\t/cvs/gcc\nModule name:\tgcc\nBranch: \tgcc-3_4-branch\n"
        "Changes by:\tada@gcc.gnu.org\t2004-06-02 09:15:07\n\nModified files:\n\tgcc : frob.c\n\n"
        "Log message:\n\tPR c++/4242\n\t* frob.c: Return early.\n\nPatches:\nhttp://example.org/"
    )
    assert (commit.revision, commit.branch, commit.author_name) == (None, "3.4", "ada")
    assert commit.message == "PR c++/4242\n* frob.c: Return early."


@pytest.mark.parametrize(
    "comment",
    [
        textwrap.indent(git("Mend"), "> "),
        "Caused by this:\n\n" + subversion("Mend"),
        git("Mend")[git("Mend").index("commit r14") :],
        "The master branch has been updated, so please try again.",
    ],
)
def test_what_a_person_pasted_is_no_commit(comment):
    assert read_commit(comment) is None


@pytest.mark.parametrize(
    "message",
    [
        "Mend the frobber [PR4242]",
        f"Mend the frobber{ENTRY}{TEST_ENTRY}",
        "Mend the frobber [PR4000,PR4242]",
        "Mend the frobber [PR4000]\n\nThis also fixes PR4242.",
        "Mend the frobber\n\nAs PR4242 shows, it melts.",
        f"Mend the frobber and add a test [PR4242]{ENTRY}",
        "testsuite: Xfail on arm\n\n\tPR testsuite/4242\n\t* gcc.dg/frob.c: Xfail.",
        f'Revert "Frob faster [PR4000]"\n\nThis reverts commit {OTHER}.\n\n\tPR c++/4242',
        f'Revert "Frob faster"\n\nThis reverts commit {OTHER}, which caused PR4242.',
        f'Revert "Revert "Mend the frobber [PR4242]""\n\nThis reverts commit {OTHER}.',
        "PR c++/4242\nRevert:\n2009-06-01  Bo Tern  <bo@example.org>\n\nPR c++/4000\n* a.c: Frob.",
    ],
)
def test_fixes(message):
    assert read_commit(git(message)).fixes(4242)


@pytest.mark.parametrize(
    "message",
    [
        "Mend the frobber [PR4000]\n\nThe fix for PR4242 missed a case.",
        "Mend the frobber\n\nLike PR4242, but warmer.\n\n\tPR c++/4000\n\t* frob.cc: Mend.",
        "c++: Add testcase for already fixed PR [PR4242]",
        f"c++: Cover a warm frobber [PR4242]{TEST_ENTRY}",
        "testsuite: XFAIL frob.c for PR4242",
        f'Revert "Mend the frobber [PR4242]"\n\nThis reverts commit {OTHER}.',
        "Revert the fix for PR4242",
        "PR c++/4000\nRevert:\n2009-06-01  Bo Tern  <bo@example.org>\n\nPR c++/4242\n* a.c: Frob.",
    ],
)
def test_does_not_fix(message):
    assert not read_commit(git(message)).fixes(4242)


def test_reverts():
    commit = read_commit(git(f'Revert "Frob faster"\n\nThis reverts commit {OTHER}.'))
    assert (commit.reverts, commit.mentions_for(4242)) == ((Revision(hash=OTHER),), [])
    assert read_commit(git("This partially reverts r13-500.")).reverts == ()
    assert len(read_commit(subversion("Revert r123000 and r123001.")).reverts) == 2


def test_the_message_may_blame():
    commit = read_commit(
        git(f"Mend\n\nThis regressed in r13-500.  Half was fixed by r13-600.{ENTRY}")
    )
    assert [mention.role for mention in commit.mentions_for(4242)] == [Role.CAUSED, Role.MENTIONED]


def test_a_test_commit_may_credit_the_fix():
    commit = read_commit(git(f"Add a test [PR4242]\n\nFixed by r13-600.{TEST_ENTRY}"))
    assert [mention.role for mention in commit.mentions_for(4242)] == [Role.FIXED]
