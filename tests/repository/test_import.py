"""What `sync-git` stores, with real git as the judge."""

import pytest

from bugarchive.archive.ingest import git_sync, kinship
from bugarchive.archive.models import Kinship, NamedBug, Repository, RepositoryCommit
from bugarchive.archive.queries.repository_commits import find_commits, stored_topology
from bugarchive.errors import UserError
from bugarchive.gcc.revisions import Revision
from tests.repository.conftest import stored_names
from tests.sources.servers import web_server
from tests.support.bugzilla import BO
from tests.support.gcc_repository import GccRepository, git


def kinships():
    rows = Kinship.objects.values_list("commit__hash", "source__hash", "is_revert")
    return set(rows)


def files_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_names_are_those_of_git_describe(years, sync):
    counts = sync(years.repository.folder)
    expected = years.repository.described()
    assert stored_names() == expected
    assert list(expected.values()).count(None) == 4  # One commit after each fork.
    assert (counts.new, counts.branches, counts.warnings) == (len(expected), 4, ())
    assert sync(years.repository.folder).new == 0


def test_backports_and_reverts_are_found_with_or_without_a_trailer(years, sync):
    sync(years.repository.folder)
    picks = {(c.hash, bug.fixes[0].hash, False) for bug in years.bugs for c in bug.fixes[1:]}
    reverts = {(c.hash, c.message[-41:-1], True) for bug in years.bugs for c in bug.undone}
    assert reverts and kinships() == picks | reverts


def test_the_same_subject_alone_makes_no_backport(gcc, sync):
    gcc.commit("2023-05-02", "Fix a typo [PR1000]")
    gcc.commit("2023-05-03", "Fix a typo [PR1001]", "13")
    gcc.commit("2023-05-04", "Fix a typo [PR1000]", "13", BO)
    gcc.bump("2023-05-05")
    gcc.bump("2023-05-05", "13")
    retyped = gcc.commit("2023-05-06", "Mend it [PR1002]", "13")
    sync(gcc)
    assert kinships() == set()
    original = gcc.commit("2023-05-07", "Mend it [PR1002]")
    sync(gcc)
    assert kinships() == {(retyped.hash, original.hash, False)}


def test_a_revert_that_names_trunks_commit_undoes_the_backport(gcc, sync):
    backport = gcc.pick("2023-05-02", gcc.late, "13")
    revert = gcc.revert("2023-05-03", gcc.late, "13")
    sync(gcc)
    assert (revert.hash, backport.hash, True) in kinships()


def test_old_history_has_subversion_numbers_merges_and_tags_beside_the_branch(tmp_path, sync):
    old = GccRepository(tmp_path / "old.git")
    first = old.commit("2013-01-01", "Initial revision\n\nFrom-SVN: r190000")
    old.branch("4.9")
    old.branch("devel/side")
    on_branch = old.commit("2014-04-20", "Mend it\n\nFrom-SVN: 209000", "4.9")
    old.branch("tagging", on_branch)
    old.tag("releases/gcc-4.9.0", old.commit("2014-04-22", "Tag it", "tagging"))
    old.basepoint("2014-04-12", 5)
    old.commit("2014-05-01", "Aside", "devel/side")
    merge = old.commit(
        "2014-06-01", "Merge", merging=old.commit("2014-05-02", "More", "devel/side")
    )
    sync(old)
    assert stored_names() == old.described()
    assert stored_names()[merge.hash] == "r5-3"
    found = find_commits([Revision(svn=190000), Revision(svn=209000)])
    assert [commit.hash for commit in found.values()] == [first.hash, on_branch.hash]
    assert stored_topology().tag_of("4.9.0").seat == found[Revision(svn=209000)].seat


def test_a_clone_is_read_by_its_remote_branches_and_left_untouched(gcc, sync, tmp_path):
    clone = tmp_path / "my gcc"
    git(tmp_path, "clone", "--quiet", gcc.folder, clone)
    identity = ("-c", "user.name=Me", "-c", "user.email=me@example.org")
    git(clone, *identity, "commit", "--allow-empty", "--message=Not pushed")
    before = files_of(clone)
    sync(clone)
    assert stored_names() == gcc.described()
    assert files_of(clone) == before


def test_a_branch_made_from_an_earlier_commit_takes_back_the_later_names(gcc, sync):
    after_fork = gcc.commit("2024-04-01", "Too late for GCC 14")
    sync(gcc)
    assert stored_names()[after_fork.hash] == "r14-2"
    gcc.branch("14", gcc.late)
    on_branch = gcc.commit("2024-04-02", "Mark as a prerelease", "14")
    assert "basepoints/gcc-15 is missing" in sync(gcc).warnings[0]
    assert (stored_names()[after_fork.hash], stored_names()[on_branch.hash]) == (None, "r14-2")
    gcc.tag("basepoints/gcc-15", after_fork)
    assert sync(gcc).warnings == ()
    assert stored_names() == gcc.described()


def test_a_rewritten_branch_is_followed_and_an_older_clone_loses_nothing(gcc, sync):
    fix = gcc.commit("2023-05-02", "Mend it [PR1000]")
    backport = gcc.pick("2023-05-03", fix, "13", trailer=False)
    sync(gcc)
    gcc.branch("master", gcc.late)
    assert sync(gcc).warnings == ("master is older there than in the archive",)
    assert fix.hash in stored_names()
    again = gcc.commit("2023-05-02", "Mend it [PR1000]\n\nAmended.")
    assert sync(gcc).dropped == 1
    assert stored_names() == gcc.described()
    assert kinships() == {(backport.hash, again.hash, False)}


@pytest.mark.parametrize(
    ("ref", "words"),
    [
        ("refs/heads/releases/gcc-13", "branch releases/gcc-13 is missing"),
        ("refs/tags/basepoints/gcc-13", "tag basepoints/gcc-13 is missing"),
        ("refs/heads/master", "no branch master"),
    ],
)
def test_a_missing_ref_is_named_and_nothing_is_stored(gcc, sync, ref, words):
    gcc.git("update-ref", "-d", ref)
    with pytest.raises(UserError, match=words):
        sync(gcc.folder)
    assert not RepositoryCommit.objects.exists() and not Repository.objects.exists()


def test_what_is_no_whole_clone_of_gcc_is_refused_and_loses_nothing(gcc, sync, tmp_path):
    sync(gcc)
    git(tmp_path, "clone", "--quiet", "--depth=1", f"file://{gcc.folder}", "shallow")
    other = GccRepository(tmp_path / "other.git")
    other.commit("2020-01-01", "Another project")
    lookalike = GccRepository(tmp_path / "lookalike.git")
    lookalike.basepoint("2020-01-01", 13)
    lookalike.branch("13")
    lookalike.basepoint("2020-01-02", 14)
    refusals = {
        tmp_path / "shallow": "shallow clone",
        tmp_path / "nowhere": "does not exist",
        tmp_path: "not the top folder of a git clone",
        other: "not GCC's repository",
        lookalike: "another repository's commits",
        "git@example.org:gcc.git": "give an https",
        "https://me:secret@example.org/gcc.git": "no user name, password",
    }
    for source, words in refusals.items():
        with pytest.raises(UserError, match=words):
            sync(source)
    assert stored_names() == gcc.described()
    assert git_sync.followed_repository() == str(gcc.folder)


def test_a_web_page_is_no_repository_and_leaves_no_mirror(gcc, sync, settings):
    sync(gcc)
    with (
        web_server(
            lambda path: (200, {"Content-Type": "text/html"}, b"<html>Are you a robot?")
        ) as url,
        pytest.raises(UserError, match="answered with a web page"),
    ):
        sync(f"{url}gcc.git")
    assert stored_names() == gcc.described()
    assert not list(settings.DATA_DIR.rglob("*.git"))


def test_an_address_is_mirrored_without_files_and_kept_fresh(gcc, sync, settings):
    gcc.git("config", "uploadpack.allowFilter", "true")
    sync(f"file://{gcc.folder}")
    gcc.commit("2023-05-02", "One more", "13")
    gcc.write()
    assert git_sync.sync_repository(None).new == 1
    assert stored_names() == gcc.described()
    (mirror,) = settings.DATA_DIR.rglob("*.git")
    kinds = git(mirror, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
    assert set(kinds.split()) == {"commit", "tag"}


@pytest.mark.parametrize("module", [git_sync, kinship], ids=["storing", "reading"])
def test_a_run_that_is_cut_short_leaves_true_names_and_is_resumed(years, sync, monkeypatch, module):
    def stop(text):
        if text.startswith("Storing" if module is git_sync else "Reading"):
            raise KeyboardInterrupt

    monkeypatch.setattr(module, "BATCH_COMMITS", 150)
    with pytest.raises(KeyboardInterrupt):
        git_sync.sync_repository(str(years.repository.folder), stop)
    assert stored_names() and stored_names().items() <= years.repository.described().items()
    assert not Repository.objects.get().is_whole
    sync(years.repository.folder)
    resumed = kinships(), NamedBug.objects.count(), stored_names()
    git_sync.forget_repository()
    sync(years.repository.folder)
    assert (kinships(), NamedBug.objects.count(), stored_names()) == resumed


def test_odd_bytes_in_a_message_are_stored_as_text(gcc, sync):
    odd = gcc.commit(
        "2023-05-02", b"Caf\xe9 \0%x00\r\n\r\n" + b"x" * 10**5 + b"\n\nFrom-SVN: r20000\n"
    )
    empty = gcc.commit("2023-05-03", b"")
    sync(gcc)
    stored = RepositoryCommit.objects.get(hash=odd.hash)
    assert (stored.subject, stored.svn) == ("Caf\ufffd %x00", 20000)
    assert RepositoryCommit.objects.get(hash=empty.hash).name == "r14-3"
