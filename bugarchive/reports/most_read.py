"""The reports that most visitors open, worked out when mail arrives and not when somebody looks."""

from bugarchive.archive.models import Archive
from bugarchive.archive.queries.lookup import default_tracker
from bugarchive.archive.storage.isolation import consistent_reads
from bugarchive.archive.storage.stored_reports import replace_stored_reports, stored_report
from bugarchive.reports.digest.backlog import backlog_name, backlog_of
from bugarchive.reports.digest.weekly import latest_period
from bugarchive.reports.overview import OVERVIEW_NAME, Overview, overview
from bugarchive.reports.past import mail_dates
from bugarchive.reports.past_filter import PastFilter
from bugarchive.reports.release import is_branch, release_status, stored_name

# Trunk and the two releases before it.
BRANCHES_STORED = 3


def store_most_read() -> None:
    """For a command that has finished writing: the overview, the last week, the newest branches."""
    with consistent_reads():
        if stored_report(OVERVIEW_NAME, Overview):
            return
        counter, tracker, totals = Archive.current().counter, default_tracker(), overview()
        reports: dict[str, object] = {OVERVIEW_NAME: totals}
        if mail := mail_dates(tracker):
            week = latest_period(mail)
            reports[backlog_name(week, tracker)] = backlog_of(week, tracker, PastFilter(""))
        branches = [each.branch for each in totals.branches if is_branch(each.branch)]
        for branch in branches[:BRANCHES_STORED]:
            release = release_status(branch, tracker)
            reports[stored_name(branch, tracker, release.since)] = release
    replace_stored_reports(reports, counter)
