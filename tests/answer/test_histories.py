"""The answer may be unknown but is never wrong, in any order of arrival."""

import random
from collections import Counter
from datetime import timedelta

from django.core.management import call_command

from bugarchive.archive.ingest.rebuild import mark_everything
from bugarchive.archive.models import Commit, Dependence, StoredTestimony
from bugarchive.archive.queries.answers import Assessor
from bugarchive.gcc.answer.exposure import Condition
from bugarchive.gcc.answer.extents import KINDS, extents_of, position_of
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions import read_version
from bugarchive.gcc.versions.series import ORDINALS
from tests.answer.histories import CALENDAR, RELEASES, lives
from tests.answer.stories import STORIES, thread_of, told
from tests.support.snapshot import snapshot

TRUTHS = {Condition.AFFECTED: "affected", Condition.FIXED: "fixed", Condition.PREDATES: "predates"}


def versions():
    """Each release, and snapshots of trunk and of the branches, with their series and days."""
    for series, minor, day in RELEASES:
        yield f"{series}.{minor}", series, day
        later = day + timedelta(40)
        yield f"{series}.{minor}.1 {later:%Y%m%d}", series, later
    for series, (branched, *_) in CALENDAR.items():
        earlier = branched - timedelta(150)
        yield f"{series}.0.0 {earlier:%Y%m%d}", series, earlier


def test_no_answer_is_wrong_and_few_are_unknown(archive):
    played = lives(120, seed=1)
    archive.add(*(thread for life in played for thread in life.threads))
    exposures = Assessor(None).exposures(life.number for life in played)
    tally, wrong = Counter(), []
    for typed, series, day in versions():
        assessor = Assessor(read_version(typed))
        for life in played:
            said = TRUTHS.get(assessor.condition_of(exposures[life.number]), "unknown")
            tally[said] += 1
            if said not in ("unknown", truth := life.truth(series, day)):
                wrong.append(f"{life.number}: {typed} is {truth}, not {said}")
    assert not wrong, f"{len(wrong)} wrong:\n" + "\n".join(wrong[:20])
    assert tally["unknown"] < 0.15 * tally.total(), tally
    assert min(tally.values()) > 100, tally


def test_any_order_of_arrival_equals_a_rebuild(archive):
    mails = [mail for life in lives(15, seed=2) for thread in life.threads for mail in thread.mails]
    mails += [mail for thread in told() for mail in thread.mails]
    random.Random(3).shuffle(mails)
    for part in range(12):
        archive.add(*mails[part::12])
    piecemeal = snapshot()
    mark_everything()
    archive.add()
    assert snapshot() == piecemeal


def test_the_stored_extents_are_the_rule_at_every_step(archive):
    played = lives(30, seed=4)
    archive.add(*told(), *(thread for life in played for thread in life.threads))
    keys = [*(story["bug"] for story in STORIES), *(life.number for life in played)]
    for key, exposure in Assessor(None).exposures(keys).items():
        extents = extents_of(exposure)
        for series in range(ORDINALS["4.6"], ORDINALS["20"]):
            for step in range(14):
                at = position_of(series, step)
                stored = {each.kind for each in extents if each.start <= at < each.end}
                ruled = KINDS.get(exposure.at_step(series, step).condition)
                assert stored & set(KINDS.values()) == {ruled} - {None}, (key, series, step)


def test_a_new_commit_dates_a_named_fix_beside_it_and_disturbs_no_other(archive):
    def posted(number, day, count):
        story = "2023-08-01 file Summary=[13 Regression] Frobs\n"
        return thread_of(number, f"{story}{day} git r13-{count} releases/gcc-13 Fix it.")

    def named(number, count):
        story = "2023-08-01 file Summary=[13 Regression] Frobs; Version=13.2.0\n"
        return thread_of(number, f"{story}2024-09-01 say Fixed by r13-{count}.")

    def placed():
        return {k: bytes(p) for k, p in StoredTestimony.objects.values_list("bug", "placed")}

    archive.add(
        *(posted(1, "2023-09-01", 7700), posted(2, "2023-12-01", 7900), named(10, 7800)),
        *(posted(3, "2024-05-01", 8700), posted(4, "2024-06-01", 8900), named(11, 8800)),
    )
    before, rows = placed(), set(Dependence.objects.filter(bug=10).values_list("pk"))
    archive.add(posted(5, "2024-05-28", 8750))
    assert [placed()[key] == before[key] for key in (10, 11)] == [True, False]
    assert set(Dependence.objects.filter(bug=10).values_list("pk")) == rows
    kept = snapshot()
    call_command("rebuild")
    assert snapshot() == kept


def test_more_mail_on_a_bug_whose_commit_has_no_number(archive):
    bug = thread_of(1, "2004-03-01 file Summary=[3.4 Regression] Frobs")
    notice = "CVSROOT:\t/cvs/gcc\nModule name:\tgcc\n"
    notice += "Changes by:\tada@example.org\t2004-03-02 09:00:00\n\n"
    bug.update("2004-03-02 09:00", f"{notice}Modified files:\n\tgcc: a.c\n\nLog message:\n\tPR 1")
    archive.add(bug)
    assert Commit.objects.get().revision == Revision()
    bug.update("2004-03-03 09:00", "Fixed.", status="RESOLVED", resolution="FIXED")
    archive.add(bug)
    assert archive.bug(1).resolution == "FIXED"
