"""The counts that are kept by the day say what the bugs of that day say."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from bugarchive.archive.ingest.derive import fold_dirty_bugs
from bugarchive.archive.ingest.forget import forget
from bugarchive.archive.models import ChartDay, Message
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.reports.release import Subset, release_status
from tests.reports.bugs import FIXED, marked, regression, run
from tests.support.snapshot import snapshot

START = datetime(2026, 2, 1, tzinfo=UTC)


def lives(seed):
    """Mail of bugs that change on and around midnights. Some lack their first mails."""
    rng, mails = random.Random(seed), []
    for number in range(10, 26):
        when = START + timedelta(hours=12 * rng.randrange(12), seconds=rng.choice([0, -1]))
        bug = regression(number, rng.choice(["15/16", "16"]), when)
        for _ in range(5):
            when += timedelta(hours=12 * rng.randint(1, 4))
            changes = [FIXED, {"status": "REOPENED", "resolution": ""}]
            changes += [{"priority": rng.choice(["P1", "P2"])}, {"component": "tree-optimization"}]
            changes += [{"summary": marked(rng.choice(["15", "15/16", "16"]))}]
            bug.update(when, "More.", **rng.choice(changes))
        mails += bug.mails[rng.choice([0, 0, 2]) :]
    rng.shuffle(mails)
    return mails


@pytest.mark.parametrize("narrowed", [{}, {"priority": "P1"}, {"component": "tree-optimization"}])
def test_each_point_of_the_chart_is_that_days_page(archive, narrowed):
    mails = lives(1)
    for start in range(0, len(mails), 25):
        archive.add(*mails[start : start + 25])
    history = release_status("16", GCC_TRACKER, **narrowed).history
    assert len({tuple(sample.open.values()) for sample in history}) > 3
    for sample in history:
        then = release_status("16", GCC_TRACKER, sample.moment.date(), **narrowed)
        assert sample.open == then.counts()
        assert sample.not_yet_seen == len(then.members[Subset.NOT_YET_SEEN])


def test_mail_in_any_order_and_forgetting_equal_a_rebuild(archive):
    mails = lives(2)
    for start in range(0, len(mails), 10):
        archive.add(*mails[start : start + 10])
    forget(
        [each.content_hash for each in Message.objects.filter(bug_key__in=[12, 13])],
        lambda *_: None,
    )
    fold_dirty_bugs()
    kept = snapshot()
    assert kept["ChartDay"]
    ChartDay.objects.update(began=7)
    run("rebuild")
    assert snapshot() == kept
