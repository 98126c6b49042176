"""With the repository, the answer goes by containment. Real git is the oracle."""

from collections import Counter

import pytest

from bugarchive.archive.ingest.rebuild import mark_everything
from bugarchive.archive.queries.answers import Assessor
from bugarchive.cli.following_git import pull_commits
from bugarchive.gcc.versions import read_version
from tests.support.bugzilla import Person, Thread
from tests.support.gcc_repository import GccRepository
from tests.support.snapshot import snapshot


def standing_by_git(bug, ancestors):
    def count(commits):
        return sum(commit.hash in ancestors for commit in commits)

    if count(bug.fixes) > count(bug.undone):
        return "has-fix"
    return "lacks-fix" if count(bug.culprits) else "predates-bug"


def test_each_release_and_commit_gets_what_git_says(years, archive, sync):
    archive.add(*(bug.thread for bug in years.bugs))
    sync(years.repository)
    git = years.repository.git
    tags = {
        tag.removeprefix("releases/gcc-"): tag for tag in git("tag", "-l", "releases/*").split()
    }
    commits = {bug.fixes[-1].name: bug.fixes[-1].hash for bug in years.bugs[::9]}
    said, wrong = Counter(), []
    for typed, ref in (tags | commits).items():
        ancestors = set(git("rev-list", ref).split())
        assessed = Assessor(read_version(typed)).assess(bug.thread.number for bug in years.bugs)
        for bug in years.bugs:
            answer = assessed[bug.thread.number].answer
            said[answer.standing] += 1
            if answer.standing != (truth := standing_by_git(bug, ancestors)):
                wrong.append(f"{bug.thread.number}: {typed} is {truth}: {answer.text}")
    assert not wrong, f"{len(wrong)} of {said.total()}:\n" + "\n".join(wrong[:20])
    assert min(said.values()) > 50


def test_a_later_backport_that_names_no_bug_changes_the_answer(gcc, archive, sync, client):
    bug = Thread(7, "ICE in frob", version="13.1.0")
    bug.file("2023-04-20", "It crashes.")
    bug.update("2023-05-02", f"Fixed by {gcc.late.name}.", status="RESOLVED", resolution="FIXED")
    archive.add(bug)
    sync(gcc)
    assert client.get("/api/bugs/7?gcc=13.1").json()["answer"]["cherry_pick"] == [gcc.late.name]
    picked = gcc.pick("2023-06-01", gcc.late, "13")
    sync(gcc)
    assert client.get("/api/bugs/7?gcc=13.1").json()["answer"]["cherry_pick"] == [picked.name]
    for built, standing in ((picked.hash, "has-fix"), (gcc.early.hash, "unknown")):
        answer = client.get("/api/bugs/7", {"gcc": f"13.1.1 [revision {built}]"}).json()["answer"]
        assert answer["standing"] == standing
    in_steps = snapshot()
    mark_everything()
    archive.add()
    assert snapshot() == in_steps


def standings(*versions):
    return [
        Assessor(read_version(each)).assess([109007])[109007].answer.standing for each in versions
    ]


def real_days(folder):
    """GCC 13 up to its first release, on the days that it really had."""
    gcc = GccRepository(folder / "gcc.git")
    gcc.basepoint("2022-04-28", 13)
    gcc.commit("2023-04-17", "c++: rework the frobber")
    gcc.branch("13")
    gcc.basepoint("2023-04-17 12:00", 14)
    gcc.commit("2023-04-26", "Update for GCC 13.1", "13")
    return gcc


@pytest.mark.parametrize(
    ("tags", "missing"),
    [({1}, "13.2, 13.3, 13.4"), ({1, 3}, "13.2, 13.4"), ((), "13.1, 13.2, 13.3, 13.4")],
)
def test_a_release_whose_tag_was_not_fetched_gets_no_later_fix(tmp_path, archive, tags, missing):
    gcc = real_days(tmp_path)
    made = {1: gcc.tips["13"], 2: gcc.commit("2023-07-27", "Update for GCC 13.2", "13")}
    gcc.pick("2023-09-02", gcc.commit("2023-09-01", "Mend it [PR109007]\n\n\tPR c++/109007"), "13")
    made[3] = gcc.commit("2024-05-21", "Update for GCC 13.3", "13")
    for release in tags:
        gcc.tag(f"releases/gcc-13.{release}.0", made[release])
    bug = Thread(109007, "ICE in frob", version="13.1.0")
    bug.file("2023-05-20", "It crashes.")
    bug.update("2023-09-03", "Done.", status="RESOLVED", resolution="FIXED")
    archive.add(bug)
    assert f"no tag for {missing}" in pull_commits(str(gcc.write())).warnings[-1]
    assert standings("13.1", "13.2", "13.3") == ["lacks-fix", "lacks-fix", "has-fix"]


def test_an_old_clone_does_not_undo_the_releases_since(tmp_path, archive, sync):
    gcc = real_days(tmp_path)
    gcc.release("13.1.0")
    bug = Thread(109007, "ICE in frob", version="13.1.0")
    bug.file("2023-05-20", "It crashes.")
    bug.commit("2023-09-02", "r13-7777", "ab" * 20, branch="releases/gcc-13")
    bug.update("2023-09-03", "Done.", status="RESOLVED", resolution="FIXED")
    archive.add(bug)
    sync(gcc)
    assert standings("13.2", "13.3") == ["lacks-fix", "has-fix"]


def test_a_commit_is_no_mail_of_its_week(gcc, archive, sync, client):
    bug = Thread(109007, "[13/14 Regression] ICE in frob")
    bug.file("2023-04-20", "It crashes.")
    bug.update("2023-07-01", "Any news?")
    archive.add(bug)
    gcc.commit("2023-06-07", "Mend it [PR109007]\n\n\tPR c++/109007")
    sync(gcc)
    digest = client.get("/api/digests/2023-W23").json()
    assert (digest["coverage"], len(digest["partly_fixed"])) == ("none", 1)


def test_an_author_with_a_slash_in_the_address_has_a_page(gcc, sync, client):
    gcc.commit("2023-06-07", "Mend it", author=Person("Zo", "z/o@example.org"))
    sync(gcc)
    for prefix in ("", "/api"):
        assert client.get(f"{prefix}/people/z/o@example.org").status_code == 200
