"""A comparison as a CSV file, for its page and for the command."""

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.links import bug_path
from bugarchive.reports.comparison import Comparison, kind_of
from bugarchive.search.vocabulary import targets_of
from bugarchive.web.spreadsheets import csv_text

COLUMNS = ("change", "id", "kind", "summary", "component", "targets", "priority", "state", "url")


def comparison_csv(comparison: Comparison, site: str) -> str:
    rows = [
        (
            *(change, str(bug.number), kind_of(bug) or "", hide_addresses(bug.title)),
            *(bug.component or "", " ".join(targets_of(bug.target)), bug.priority or ""),
            *(bug.state_words, site + bug_path(bug.tracker, bug.number)),
        )
        for change, listed in comparison.lists.items()
        for bug in listed.bugs
    ]
    return csv_text([COLUMNS, *rows])
