"""Edits that a release manager's script makes on every open bug, known by what they change."""

import re
from dataclasses import dataclass
from enum import StrEnum

from bugarchive.bugmail.notification import Change, Field
from bugarchive.fold.thread import ThreadEntry
from bugarchive.gcc.markers import branch_of_version, branch_order, find_marker

SCRIPTED_FIELDS = frozenset({Field.MILESTONE, Field.SUMMARY, Field.KNOWN_TO_FAIL, Field.CC})
# The script's comment is typed afresh for each release, and is never more than a sentence or two.
LONGEST_NOTICE = 240
RELEASE_NOTICE = re.compile(
    r"""\b\d{1,2}\.\d[\d.]{0,4} \s (?:is\s|was\s|has\s|been\s|being\s|now\s){0,3} (?:released|out)\b
      | \bre-?targett?ing\b
      | \b(?:adjust|mov|remov|updat|bump)ing \s (?:the\s)? (?:target\s)? milestones?\b""",
    re.VERBOSE | re.IGNORECASE,
)
CLOSING_NOTICE = re.compile(
    r"""\b(\d{1,2}(?:\.\d{1,2})?) \s branch \s (?:is\s|was\s|has\s|been\s|being\s|now\s){0,3} closed
      | \bclosing \s (?:the\s)? (?:gcc[\s-])? (\d{1,2}(?:\.\d{1,2})?) \s branch""",
    re.VERBOSE | re.IGNORECASE,
)
# The first branch of each series of numbers, and the one before it.
SERIES_STARTS = {"3.0": "2.95", "4.0": "3.4", "5": "4.9"}


class ScriptedEditKind(StrEnum):
    """Which of the release managers' mass edits a mail is part of."""

    RETARGETED = "retargeted"
    BRANCH_OPENED = "branch-opened"
    BRANCH_CLOSED = "branch-closed"


@dataclass(frozen=True, slots=True)
class ScriptedEdit:
    """A release manager's mass edit, as one bug got it.

    `subject` is the new milestone, or the branch. It is "" where the mail does not tell.
    """

    kind: ScriptedEditKind
    subject: str


def is_housekeeping(entry: ThreadEntry) -> bool:
    """A retargeting, or a branch opened or closed, with nothing said of the bug itself."""
    return scripted_edit_of(entry) is not None


def scripted_edit_of(entry: ThreadEntry) -> ScriptedEdit | None:
    changes = {change.field: change for change in entry.changes}
    if entry.is_filing or len(entry.comments) > 1 or not changes.keys() <= SCRIPTED_FIELDS:
        return None
    said = entry.comments[0].text if entry.comments else ""
    if len(said) > LONGEST_NOTICE:
        return None
    closed = branch_said_closed(said)
    if summary := changes.get(Field.SUMMARY):
        return _renaming(summary.removed, summary.added) if closed or not said else None
    if closed and (changes.keys() - {Field.CC} or said.rstrip(". \n").lower().endswith("closed")):
        return ScriptedEdit(ScriptedEditKind.BRANCH_CLOSED, closed)
    milestone = changes.get(Field.MILESTONE)
    if milestone and milestone.removed and _retargets(milestone, said):
        return ScriptedEdit(ScriptedEditKind.RETARGETED, milestone.added[:LONGEST_NOTICE])
    return None


def branch_said_closed(comment: str) -> str | None:
    found = CLOSING_NOTICE.search(comment) if len(comment) <= LONGEST_NOTICE else None
    return found[1] or found[2] if found else None


def previous_branch(branch: str) -> str | None:
    """The branch whose making gave trunk this number."""
    series, dot, last = branch.rpartition(".")
    counted_back = f"{series}{dot}{int(last) - 1}" if last.isdecimal() else None
    return SERIES_STARTS.get(branch, counted_back)


def _retargets(milestone: Change, said: str) -> bool:
    if said:
        return RELEASE_NOTICE.search(said) is not None
    is_version = branch_of_version(milestone.removed) and branch_of_version(milestone.added)
    return bool(is_version) and branch_order(milestone.added) > branch_order(milestone.removed)


def _renaming(old_summary: str, new_summary: str) -> ScriptedEdit | None:
    """A new branch joins the marker at its end, and a closed one leaves from its start."""
    old, new = find_marker(old_summary), find_marker(new_summary)
    if not (old and new and old.branches and new.branches):
        return None
    # A table's cells are wrapped, so blanks cannot be trusted.
    if "".join(old_summary[old.end :].split()) != "".join(new_summary[new.end :].split()):
        return None
    if new.branches[:-1] == old.branches and previous_branch(new.branches[-1]) == old.branches[-1]:
        return ScriptedEdit(ScriptedEditKind.BRANCH_OPENED, new.branches[-1])
    if new.branches == old.branches[1:]:
        return ScriptedEdit(ScriptedEditKind.BRANCH_CLOSED, old.branches[0])
    return None
