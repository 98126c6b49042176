"""With the repository, the answer goes by containment. Real git is the oracle."""

from collections import Counter

from bugarchive.archive.ingest.rebuild import mark_everything
from bugarchive.archive.queries.answers import Assessor
from bugarchive.gcc.versions import read_version
from tests.support.bugzilla import Thread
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
