"""The premises of a ruling as sentences, each with the comment that shows it."""

from dataclasses import dataclass

from bugarchive.gcc.answer.record import Ground, Premise
from bugarchive.gcc.answer.testimony import Landing, Medium, Said, Statement
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions.calendar import day_of
from bugarchive.gcc.versions.series import SERIES


@dataclass(frozen=True, slots=True)
class Citation:
    """One reason for an answer.

    It is shown by the comment at `anchor` of the bug with the key `bug`, which is 0 for the bug
    that was asked about. With no anchor it is that bug's fields.
    """

    text: str
    anchor: str = ""
    bug: int = 0


def cite(premise: Premise) -> Citation | None:
    source = premise.source
    if isinstance(source, Landing):
        return Citation(_of_commit(premise.ground, source), source.anchor, source.bug)
    return Citation(_of_statement(premise.ground, source), source.anchor) if source else None


def commit_words(landing: Landing) -> str:
    """As in "r13-7701, on the GCC 13 branch since 2023-08-10"."""
    name = landing.revision.label if landing.revision != Revision() else "a commit"
    point = landing.point
    if point is None:
        return name
    is_placed = point.series == point.last_series
    if point.low:
        place = f"on the GCC {SERIES[point.series]} branch"
    elif point.is_on_trunk and (is_placed or landing.branch == TRUNK):
        place = f"on trunk for GCC {SERIES[point.series]}" if is_placed else "on trunk"
    else:
        return name
    is_timed = point.earliest == point.latest
    return f"{name} ({place}, {day_of(point.latest)})" if is_timed else f"{name} ({place})"


def _of_commit(ground: Ground, landing: Landing) -> str:
    commit = commit_words(landing)
    match ground:
        case Ground.CULPRIT:
            return f"It is blamed on {landing.revision.label}."
        case Ground.CULPRIT_BACKPORT:
            return f"The culprit came to this branch as {commit}."
        case Ground.NEEDED_BACKPORT:
            return f"The branch had the bug, since it was given {commit}."
        case Ground.UNFINISHED:
            return f"The fix is in parts, and {commit} is one of them."
        case Ground.REVERTED:
            return f"The fix was reverted by {commit}."
        case Ground.NO_BACKPORT:
            return f"The fix is {commit}, and no backport of it to this branch was seen."
    return f"{commit} is {'a commit for it' if landing.is_dated else 'named as its fix'}."


def _of_statement(ground: Ground, statement: Statement) -> str:
    when = f" on {day_of(statement.time)}" if statement.time else ""
    if statement.medium is Medium.COMMIT:
        return f"A later commit{when} says that the first was not enough."
    if statement.quote:
        return f"Said{when}: “{statement.quote}”"
    version = statement.version
    series = version if version == TRUNK else f"GCC {version}"
    match statement.said:
        case Said.FAILS if statement.medium is Medium.VERSION_FIELD:
            return f"It was reported against {version}."
        case Said.FAILS | Said.WORKS:
            field = "Known to fail" if statement.said is Said.FAILS else "Known to work"
            return f"{version} was added to {field}{when}."
        case Said.STILL_FAILS:
            return f"It was reopened{when}."
        case Said.MARKED if ground is Ground.NOT_MARKED:
            return f"Its marker names {series}, and says nothing of this branch."
        case Said.MARKED:
            return f"It was marked as a regression in {series}{when}."
        case Said.UNMARKED | Said.OLDEST_UNMARKED:
            return f"{series[0].upper()}{series[1:]} was taken out of its marker{when}."
        case Said.MILESTONE:
            return f"It was closed as FIXED{when} with the milestone {version}."
    return f"It was closed{f' as {version}' if version else ''}{when}."
