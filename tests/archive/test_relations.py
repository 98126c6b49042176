import pytest

from bugarchive.archive.queries.bug_report import report_on_bug
from bugarchive.archive.queries.culprits import top_culprits
from bugarchive.archive.queries.revision_report import report_on_revision
from tests.support.bugzilla import Thread, as_extract
from tests.support.lives import BACKPORT_HASH, CULPRIT_HASH, FIX_HASH, family, regression

DAY = "2026-04-01 09:00"


def labels(links):
    return [link.revision.label for link in links]


def reasons(archive, number):
    related = report_on_bug(archive.bug(number)).related
    return {other.number: [str(reason) for reason in other.reasons] for other in related}


def branches(archive, number):
    rows = report_on_bug(archive.bug(number)).branches
    return [(r.branch, r.state, [each.label for each in r.revisions]) for r in rows]


def saying(number, text):
    return Thread(number, "Melts").file(DAY, text)


def test_a_hash_gets_its_name_once_any_mail_shows_them_together(archive):
    first, sibling, *_ = family()
    archive.add(sibling)
    assert labels(report_on_bug(archive.bug(101)).links.caused) == [f"g:{CULPRIT_HASH}"]
    archive.add(first)
    assert labels(report_on_bug(archive.bug(101)).links.caused) == ["r12-500"]
    for spelling in ("r12-500", f"g:{CULPRIT_HASH[:8]}", f"r12-500-g{CULPRIT_HASH}"):
        report = report_on_revision(spelling)
        assert [link.bug_key for link in report.links.caused] == [100, 101]
        assert (report.revision.name, report.revision.hash) == ("r12-500", CULPRIT_HASH)


def test_a_subversion_number_reaches_a_hash_through_the_name(archive):
    archive.add(
        saying(1, "Started with r256989."),
        saying(2, "Started with r8-6300 (r256989)."),
        saying(3, f"Started with r8-6300-g{FIX_HASH}."),
        saying(4, f"Started with g:{FIX_HASH[:10]}."),
    )
    for spelling in ("r256989", "r8-6300", f"g:{FIX_HASH}"):
        assert [link.bug_key for link in report_on_revision(spelling).links.caused] == [1, 2, 3, 4]
    assert [(c.revision.label, c.bugs) for c in top_culprits()] == [("r8-6300", 4)]


def test_hashes_that_share_only_a_prefix_are_two_revisions(archive):
    archive.add(
        saying(1, "Started with r14-1-gabcdef01111111."),
        saying(2, "Started with g:abcdef02222222."),
    )
    assert [link.bug_key for link in report_on_revision("r14-1").links.caused] == [1]


def test_a_commit_comment_corrects_a_mistyped_name(archive):
    archive.add(regression(), saying(1, f"Started with r14-90-g{FIX_HASH[:12]}."))
    assert labels(report_on_bug(archive.bug(1)).links.caused) == ["r14-900"]


def test_each_related_bug_has_its_reasons(archive):
    archive.add(*family())
    assert reasons(archive, 100) == {
        103: ["duplicate of this bug"],
        102: ["caused by this bug's fix r14-900"],
        101: ["same culprit r12-500", "refers to this bug"],
    }
    assert reasons(archive, 102) == {100: ["this bug was caused by its fix r14-900"]}


def test_same_fix_dependencies_and_bugs_that_the_archive_lacks(archive):
    other = Thread(7, "Melts", blocks="100", see_also="https://b.example.org/show_bug.cgi?id=9")
    other.file(DAY, "Hot.")
    other.update("2026-04-02 09:00", "This was fixed by r14-900.")
    archive.add(regression(), other)
    assert reasons(archive, 100) == {7: ["same fix r14-900", "this bug depends on it"]}
    foreign = report_on_bug(archive.bug(7)).related[-1]
    assert (foreign.tracker, foreign.number, foreign.bug) == ("b.example.org", 9, None)


def test_duplicate_chains_are_followed_and_cycles_survived(archive):
    a, b, c = (Thread(number, "Melts") for number in (1, 2, 3))
    a.mark_duplicate("2026-04-01", b)
    b.mark_duplicate("2026-04-02", c)
    archive.add(a, b, c)
    assert archive.bug(1).duplicate_of == 2
    assert reasons(archive, 1)[3] == ["this bug is a duplicate of it, through 2"]
    assert reasons(archive, 3)[1] == ["duplicate of this bug, through 2"]
    c.mark_duplicate("2026-04-03", a)
    archive.add(a, c)
    assert set(reasons(archive, 1)) == {2, 3}


def test_a_reopened_duplicate_overrules_the_originals_notice(archive):
    copy, original = Thread(1, "Melts"), Thread(2, "Melts")
    copy.mark_duplicate("2026-04-01", original)
    archive.add(original)
    assert reasons(archive, 2) == {1: ["duplicate of this bug"]}
    copy.update("2026-04-02", status="REOPENED", resolution="")
    archive.add(copy)
    assert reasons(archive, 2) == {}


def test_the_branch_table(archive):
    archive.add(regression())
    assert branches(archive, 100) == [
        ("14", "fixed", ["r14-900"]),
        ("13", "fixed", ["r13-8000"]),
        ("12", "affected", []),
        ("11", "works", []),
    ]


def test_a_commit_alone_does_not_call_a_branch_fixed(archive):
    archive.add(*regression().mails[:4])
    assert branches(archive, 100)[:2] == [("14", "committed", ["r14-900"]), ("13", "affected", [])]


@pytest.mark.parametrize("posted_on", [100, 102])
def test_a_revert_on_any_bug_takes_the_fix_away(archive, posted_on):
    bugs = {bug.number: bug for bug in family()}
    subject = 'Revert "vrp: Clamp shifts [PR100]"'
    body = f"This reverts commit {FIX_HASH}."
    bugs[posted_on].commit(DAY, "r14-990", "e" * 39 + "1", subject=subject, body=body)
    archive.add(*bugs.values())
    report = report_on_bug(archive.bug(100))
    assert (labels(report.links.fixed), labels(report.reverted)) == (["r13-8000"], ["r14-900"])
    undone = report_on_revision("r14-900")
    assert (undone.links.fixed, [c.name for c in undone.kin.reverted_by]) == ([], ["r14-990"])


def test_a_revision_knows_its_message_and_backports(archive):
    archive.add(*family())
    fix, backport = report_on_revision("r14-900"), report_on_revision(BACKPORT_HASH)
    assert fix.message == "vrp: Clamp shifts [PR100]"
    assert [(each.name, fix.commits[each].branch) for each in fix.kin.backports] == [
        ("r13-8000", "13")
    ]
    assert [revision.label for revision in backport.kin.picked_from] == ["r14-900"]


def test_a_suspected_range_stands_until_a_culprit_is_named(archive):
    bug = Thread(1, "[14 Regression] Melts")
    bug.file(DAY, "It started between r14-10 and r14-90.")
    archive.add(bug)
    suspected = report_on_bug(archive.bug(1)).suspected_range
    assert labels([suspected.good, suspected.bad]) == ["r14-10", "r14-90"]
    archive.add(bug.update("2026-04-02", "Started with r14-44."))
    assert report_on_bug(archive.bug(1)).suspected_range is None


def test_culprits_rank_by_open_regressions_and_follow_new_mail(archive):
    bugs = family()
    archive.add(*bugs)
    assert [(c.revision.label, c.open_regressions) for c in top_culprits()] == [
        ("r12-500", 2),
        ("r14-900", 1),
    ]
    archive.add(*(bug.update(DAY, status="RESOLVED", resolution="FIXED") for bug in bugs[:2]))
    assert [(c.revision.label, c.open_regressions, c.bugs) for c in top_culprits()] == [
        ("r14-900", 1, 1),
        ("r12-500", 0, 2),
    ]


def test_where_few_states_are_known_culprits_rank_by_all_their_bugs(archive):
    blames = {1: "r14-100", 2: "r14-100", 3: "r14-200"}
    bugs = [Thread(n, f"[14 Regression] Melts since {name}") for n, name in blames.items()]
    mails = [bug.update(DAY, "Yes.") for bug in bugs[:2]] + [bugs[2].update(DAY, status="NEW")]
    archive.add(*map(as_extract, mails))
    ranking = [(c.revision.label, c.open_regressions, c.bugs) for c in top_culprits()]
    assert ranking == [("r14-100", 0, 2), ("r14-200", 1, 1)]


def test_a_vendor_branch_has_no_row_in_the_branch_table(archive):
    bug = Thread(1, "Melts")
    bug.commit(DAY, "r13-8000", BACKPORT_HASH, branch="devel/omp/gcc-13")
    archive.add(bug)
    assert branches(archive, 1) == []


def test_a_duplicate_that_was_pointed_elsewhere_leaves_its_first_original(archive):
    bug, first, second = (Thread(number, "Melts") for number in (1, 2, 3))
    bug.mark_duplicate(DAY, first)
    bug.mark_duplicate("2026-04-02 09:00", second)
    archive.add(bug, first, second)
    assert (reasons(archive, 2), reasons(archive, 3)) == ({}, {1: ["duplicate of this bug"]})
