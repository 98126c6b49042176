"""A bug's branch table. A series that nothing speaks of is left out, and never called fine."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import lru_cache

from bugarchive.gcc.answer.exposure import Condition, Exposure
from bugarchive.gcc.answer.record import Ground
from bugarchive.gcc.answer.testimony import Landing, Medium, Said, Statement
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions import Version, read_version
from bugarchive.gcc.versions.calendar import NEVER, day_of
from bugarchive.gcc.versions.points import tip_of
from bugarchive.gcc.versions.series import (
    FIRST_RELEASE,
    LAST_STEP,
    ORDINALS,
    SERIES,
    release_name,
)

TABLES_REMEMBERED = 500


class BranchState(StrEnum):
    """How a bug stands on one branch."""

    FIXED = "fixed"
    COMMITTED = "committed"  # There is a commit, but nobody has said that it did the job.
    AFFECTED = "affected"
    LISTED = "listed"  # The marker names it, and nothing shows whether it was fixed.
    DROPPED = "dropped"  # It left the marker with no fix seen: closed, or never affected.
    FAILS = "fails"  # Nothing but the known-to-fail and known-to-work fields speak of it.
    WORKS = "works"
    MIXED = "mixed"

    @property
    def words(self) -> str:
        return {
            BranchState.COMMITTED: "committed, not confirmed",
            BranchState.AFFECTED: "still affected",
            BranchState.LISTED: "marked, no fix seen",
            BranchState.DROPPED: "no longer marked, no fix seen",
            BranchState.FAILS: "known to fail",
            BranchState.WORKS: "known to work",
            BranchState.MIXED: "depends on the release",
        }.get(self, self.value)


@dataclass(frozen=True, slots=True)
class BranchFix:
    """One row of a bug's branch table: its state on one series, with what shows it.

    A commit to trunk is in the row of the series that trunk then was.
    """

    branch: str
    state: BranchState
    revisions: tuple[Revision, ...] = ()
    release: Version | None = None
    """The first release that is known to have the fix."""
    committed: date | None = None
    is_on_trunk: bool = False
    """Whether every later series inherits the fix."""
    landings: tuple[Landing, ...] = ()
    known_to_work: tuple[str, ...] = ()
    known_to_fail: tuple[str, ...] = ()
    is_released: bool = True
    is_lost_again: bool = False
    """A release had the fix, and the branch's end no longer has."""

    @property
    def is_fixed(self) -> bool:
        return self.state is BranchState.FIXED

    @property
    def words(self) -> str:
        if not (self.release and self.is_fixed):
            return self.state.words
        words = f"fixed {'in' if self.is_released else 'for'} {self.release}"
        return f"{words}, but not after it" if self.is_lost_again else words


@lru_cache(maxsize=TABLES_REMEMBERED)
def branch_table(exposure: Exposure) -> tuple[BranchFix, ...]:
    """Newest series first."""
    landings = _by_series(exposure)
    works, fails = (_known(exposure.record.said[said]) for said in (Said.WORKS, Said.FAILS))
    named = {*exposure.record.ever_marked, *works, *fails, *_with_an_end(exposure, landings)}
    rows = [
        _row(
            exposure, series, landings.get(series, []), works.get(series, ()), fails.get(series, ())
        )
        for series in sorted(named, reverse=True)
    ]
    if unplaced := landings.get(None):
        state = BranchState.FIXED if exposure.has_fix_somewhere else BranchState.COMMITTED
        revisions = _revisions(unplaced)
        rows.insert(
            0, BranchFix(TRUNK, state, revisions, is_on_trunk=True, landings=tuple(unplaced))
        )
    return tuple(rows)


def fixing_releases(exposure: Exposure) -> list[str]:
    """The first fixed release of each series that the marker, a commit or words speak of."""
    named = {*exposure.record.ever_marked, *_with_an_end(exposure, _by_series(exposure))}
    steps = ((series, _first_fixed_release(exposure, series)) for series in sorted(named))
    return [release_name(series, step) for series, step in steps if step]


def _by_series(exposure: Exposure) -> dict[int | None, list[Landing]]:
    """The commits that stand. Those to trunk at a time when its series is in doubt have None."""
    landings: dict[int | None, list[Landing]] = {}
    for landing in exposure.standing_landings:
        if point := landing.point:
            is_placed = point.series == point.last_series
            if is_placed or landing.is_dated:
                landings.setdefault(point.series if is_placed else None, []).append(landing)
    return landings


def _with_an_end(exposure: Exposure, landings: dict[int | None, list[Landing]]) -> set[int]:
    told = (end for end in exposure.ending.told if end.statement.said is not Said.CLOSED)
    said = {end.point.series for end in told if end.point.series == end.point.last_series}
    return said | {series for series in landings if series is not None}


def _first_fixed_release(exposure: Exposure, series: int) -> int | None:
    """The step of a series' first release that is known to have the fix, made or still to come."""
    if not (exposure.commits.patches or exposure.ending.told or exposure.record.working):
        return None
    days = exposure.calendar.days[series]
    made = exposure.calendar.last_release(series)
    told = (end.point.high + 1 for end in exposure.ending.told if end.point.series == series)
    last = max(made + 2 * (days.closed == NEVER), *told, FIRST_RELEASE)
    steps = range(FIRST_RELEASE, min(last, LAST_STEP) + 1, 2)
    return next(
        (s for s in steps if exposure.at_step(series, s).condition is Condition.FIXED), None
    )


def _row(
    exposure: Exposure,
    series: int,
    landings: list[Landing],
    works: tuple[str, ...],
    fails: tuple[str, ...],
) -> BranchFix:
    step = _first_fixed_release(exposure, series)
    at_tip = exposure.at_step(series, LAST_STEP)
    is_fixed = step is not None or at_tip.condition is Condition.FIXED
    times = [each.point.latest for each in landings if each.is_dated and each.point and each.time]
    state = (
        BranchState.FIXED if is_fixed else _state(exposure, series, bool(landings), works, fails)
    )
    if is_fixed and works and not landings and all(p.ground is Ground.RUN for p in at_tip.premises):
        state = BranchState.WORKS
    return BranchFix(
        branch=SERIES[series],
        state=state,
        revisions=_revisions(landings),
        release=read_version(release_name(series, step)) if step else None,
        committed=day_of(max(times)) if times else None,
        is_on_trunk=step == FIRST_RELEASE
        and exposure.ending.at(tip_of(min(series + 1, len(SERIES) - 1))).holds is True
        and all(each.point and each.point.is_on_trunk for each in landings),
        landings=tuple(landings),
        known_to_work=works,
        known_to_fail=fails,
        is_released=step is None or step <= exposure.calendar.last_release(series),
        is_lost_again=is_fixed and at_tip.condition is Condition.AFFECTED,
    )


def _state(
    exposure: Exposure,
    series: int,
    has_commit: bool,
    works: tuple[str, ...],
    fails: tuple[str, ...],
) -> BranchState:
    record = exposure.record
    condition = exposure.at_step(series, LAST_STEP).condition
    if has_commit and condition is not Condition.AFFECTED:
        return BranchState.COMMITTED
    if series in record.still_marked or has_commit:
        return BranchState.AFFECTED if condition is Condition.AFFECTED else BranchState.LISTED
    if series in record.ever_marked:
        return BranchState.DROPPED
    if works:
        return BranchState.MIXED if fails else BranchState.WORKS
    if fails:
        return BranchState.FAILS
    return BranchState.AFFECTED if condition is Condition.AFFECTED else BranchState.LISTED


def _revisions(landings: list[Landing]) -> tuple[Revision, ...]:
    """A commit in CVS has none."""
    return tuple(dict.fromkeys(each.revision for each in landings if each.revision != Revision()))


def _known(statements: list[Statement]) -> dict[int, tuple[str, ...]]:
    by_series: dict[int, tuple[str, ...]] = {}
    for statement in statements:
        if statement.medium is Medium.KNOWN_FIELD and (version := read_version(statement.version)):
            series = ORDINALS[version.branch]
            by_series[series] = (*by_series.get(series, ()), statement.version)
    return by_series
