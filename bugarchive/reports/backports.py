"""Bugs' fixes as reports show them, and the branches that still wait for a backport."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from bugarchive.archive.models import Bug, Commit, Mention
from bugarchive.archive.queries.answers import Assessor
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.gcc.answer.exposure import Exposure
from bugarchive.gcc.answer.testimony import Landing
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role
from bugarchive.gcc.versions.points import tip_of
from bugarchive.gcc.versions.series import LAST_SERIES, ORDINALS, SERIES


class CommittedFix(NamedTuple):
    """One commit of a fix that stands. `branch` is its series, "trunk", or None if unknown.

    `revision` is None for CVS, and `author` is "" for a commit that is only named.
    """

    revision: Revision | None
    branch: str | None
    is_on_trunk: bool = False
    author: str = ""
    is_confirmed: bool = True


class FixProgress:
    """How far one bug's fix had got by `end`. It is worked out when asked: few lines say it."""

    def __init__(self, exposure: Exposure, end: datetime | None) -> None:
        self._today, self._end = exposure, end

    @cached_property
    def exposure(self) -> Exposure:
        return self._today.before(int(self._end.timestamp())) if self._end else self._today

    @cached_property
    def fixes(self) -> tuple[CommittedFix, ...]:
        return _fixes(self.exposure)

    def unfixed(self, marked: Sequence[str]) -> tuple[str, ...]:
        """Those of these branches that have had no commit, and are not known to be fixed."""
        exposure = self.exposure
        if not exposure.may_have_ended:
            return tuple(marked)
        committed = set(exposure.standing_landings)

        def is_waiting(series: int) -> bool:
            held = (each.landing for each in exposure.commits.on_line(series))
            return committed.isdisjoint(held) and not exposure.ending.at(tip_of(series)).holds

        return tuple(b for b in marked if is_waiting(ORDINALS.get(b, LAST_SERIES)))


class Committed(NamedTuple):
    """A bug that has a fix and is not closed, with the marked branches that lack it."""

    key: int
    fixes: tuple[CommittedFix, ...]
    unfixed: tuple[str, ...]

    @property
    def owed_by(self) -> set[str]:
        """The authors of the fixes on trunk, while a marked branch has had none."""
        return {fix.author for fix in self.fixes if fix.is_on_trunk and self.unfixed}


def fix_progress(keys: Iterable[int], end: datetime | None = None) -> dict[int, FixProgress]:
    """By bug, as mail before `end` told it. With no `end`, undated mail counts too."""
    return {key: FixProgress(each, end) for key, each in Assessor(None).exposures(keys).items()}


def unclosed_bugs(tracker: str | None) -> QuerySet[Bug]:
    """Open, or of unknown state, as is most undated mail."""
    bugs = Bug.objects.filter(Q(is_open=True) | Q(is_open=None))
    return bugs.filter(tracker=tracker) if tracker else bugs


@until_archive_changes
def committed_bugs(tracker: str | None) -> list[Committed]:
    """The unclosed bugs that have a fix, the newest first."""
    is_posted = Exists(Commit.objects.filter(bug=OuterRef("key"), is_fix=True))
    is_named = Exists(Mention.objects.filter(bug=OuterRef("key"), role=Role.FIXED))
    marked = dict(
        unclosed_bugs(tracker).filter(is_posted | is_named).values_list("key", "branches")
    )
    progress = fix_progress(marked)
    return [
        Committed(key, progress[key].fixes, progress[key].unfixed(marked[key]))
        for key in sorted(progress, reverse=True)
        if progress[key].fixes
    ]


def _fixes(exposure: Exposure) -> tuple[CommittedFix, ...]:
    if exposure.testimony.original or not exposure.testimony.fixes:
        return ()
    return tuple(_fix(landing, exposure) for landing in exposure.standing_landings)


def _fix(landing: Landing, exposure: Exposure) -> CommittedFix:
    revision, point = None if landing.revision == Revision() else landing.revision, landing.point
    if point is None or (point.series != point.last_series and not landing.is_dated):
        return CommittedFix(revision, None, author=landing.author)
    branch = SERIES[point.series] if point.series == point.last_series else TRUNK
    is_confirmed = bool(exposure.ending.at(tip_of(point.last_series)).holds)
    return CommittedFix(revision, branch, not point.low, landing.author, is_confirmed)
