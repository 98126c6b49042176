"""A bug's exposure: which of GCC's versions have it."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property

from msgspec import Struct

from bugarchive.gcc.answer.beginning import Beginning
from bugarchive.gcc.answer.commits import FixCommits, Held
from bugarchive.gcc.answer.ending import Ending
from bugarchive.gcc.answer.record import BugRecord, Ground, Premise, Sighting
from bugarchive.gcc.answer.testimony import Landing, Said, Testimony
from bugarchive.gcc.versions.calendar import Calendar
from bugarchive.gcc.versions.points import TIP_OF_TRUNK, Point, contains, tip_of, whole_step
from bugarchive.gcc.versions.series import LAST_SERIES

# Any other resolution says that there is no bug of GCC's, or none that the mail describes.
RESOLUTIONS_OF_REAL_BUGS = (None, "", "FIXED", "WONTFIX", "WORKSFORME")


class Condition(Enum):
    """What some sources are with regard to a bug."""

    AFFECTED = auto()
    FIXED = auto()
    PREDATES = auto()
    UNKNOWN = auto()


class Ruling(Struct, frozen=True):
    """The condition of the sources at one point, with the reasons."""

    condition: Condition
    premises: tuple[Premise, ...] = ()


class Exposure:
    """Where a bug began and ended on each series. It takes a placed testimony."""

    def __init__(self, testimony: Testimony, calendar: Calendar) -> None:
        self.testimony = testimony
        self.calendar = calendar
        self._by_step: dict[tuple[int, int], Ruling] = {}

    def before(self, end: int) -> "Exposure":
        """The exposure by what dated mail had told by that second."""
        return Exposure(self.testimony.before(end), self.calendar)

    # Each part is worked out when it is first asked for: a report often needs none.
    @cached_property
    def record(self) -> BugRecord:
        return BugRecord(self.testimony, self.calendar)

    @cached_property
    def commits(self) -> FixCommits:
        return FixCommits(self.record)

    @cached_property
    def ending(self) -> Ending:
        return Ending(self.record, self.commits, self._after)

    @cached_property
    def _after(self) -> list[Sighting]:
        return [run for run in self.record.working if self._is_after_the_bug(run)]

    @cached_property
    def _beginning(self) -> Beginning:
        before = [run for run in self.record.working if self._is_before_the_bug(run)]
        return Beginning(self.record, before)

    @cached_property
    def _runs(self) -> list[Sighting]:
        runs = (*self.record.failing, *self.record.working)
        return sorted((r for r in runs if not r.is_whole_series), key=lambda r: -r.statement.order)

    @property
    def may_have_ended(self) -> bool:
        """False where nothing at all speaks of an end, which is quick to see."""
        ends = (Said.FIXED, Said.WORKS, Said.UNMARKED, Said.CLOSED)
        return bool(self.testimony.fixes) or any(s.said in ends for s in self.testimony.statements)

    @cached_property
    def is_answerable(self) -> bool:
        """False for what is no bug of GCC's, and for a duplicate whose original is not known."""
        is_told = self.testimony.is_gcc and not self.testimony.missing_original
        return is_told and self.record.resolution in RESOLUTIONS_OF_REAL_BUGS

    def at(self, point: Point) -> Ruling:
        """The ruling for sources within one step. A date only decides what the step leaves open."""
        ruling = self.at_step(point.series, point.low)
        return self._rule(point) if ruling.condition is Condition.UNKNOWN else ruling

    def at_step(self, series: int, step: int) -> Ruling:
        """The ruling for a release, or for every snapshot between two releases."""
        if (ruling := self._by_step.get((series, step))) is None:
            ruling = self._rule(whole_step(series, step, self.calendar))
            self._by_step[series, step] = ruling
        return ruling

    def _rule(self, point: Point) -> Ruling:
        if not self.is_answerable:
            return Ruling(Condition.UNKNOWN, (Premise(Ground.STATUS, self.record.closure),))
        for run in self._runs:
            if _is_run_of(run.point, point):
                return self._by_its_own_run(run, point)
        if self.record.resolution == "WORKSFORME":
            return Ruling(Condition.UNKNOWN, (Premise(Ground.STATUS, self.record.closure),))
        ended = self.ending.at(point)
        if ended.holds:
            return Ruling(Condition.FIXED, ended.premises)
        began = self._beginning.at(point)
        if began.holds is False:
            return Ruling(Condition.PREDATES, began.premises)
        if began.holds and ended.holds is False:
            return Ruling(Condition.AFFECTED, began.premises + ended.premises)
        open_questions = [each for each in (ended, began) if each.holds is None]
        return Ruling(Condition.UNKNOWN, tuple(p for each in open_questions for p in each.premises))

    def _by_its_own_run(self, run: Sighting, point: Point) -> Ruling:
        ran, ended = Premise(Ground.RUN, run.statement), self.ending.at(point)
        if run.statement.said is Said.FAILS:
            others = (each for each in ended.premises if each.ground is not Ground.LATER_RUN)
            return Ruling(Condition.AFFECTED, (ran, *(others if ended.holds is False else ())))
        if ended.holds:
            return Ruling(Condition.FIXED, (ran, *ended.premises))
        was_there = any(each.point.series < point.series for each in self.record.failing)
        return Ruling(
            Condition.FIXED if was_there or run in self._after else Condition.PREDATES, (ran,)
        )

    def _is_after_the_bug(self, run: Sighting) -> bool:
        """Whether a version works because the bug was over, and not because it was yet to come."""
        point, failing = run.point, [each.point for each in self.record.failing]
        if any(contains(later, point) for later in failing):
            return False
        if any(p.series == point.series and p.low < point.high for p in failing):
            return True
        if any(p.series > point.series for p in failing):
            return False
        marked = self.record.ever_marked
        is_marked_later = bool(marked) and min(marked) > point.series
        has_culprit = any(each.landing_in(point)[0] for each in self.testimony.culprits)
        is_same_trunk = any(
            each.point.series == point.series and each.statement.order < run.statement.order - 1
            for each in self.record.failing
            if not each.point.low
        )
        is_later = any(p.series < point.series for p in failing)
        return not is_marked_later and (has_culprit or is_later or is_same_trunk)

    def _is_before_the_bug(self, run: Sighting) -> bool:
        point, record = run.point, self.record
        if run in self._after or self.commits.held_at(point) != ((), ()):
            return False
        failing = [each.point for each in record.failing]
        if any(p.series < point.series for p in failing):
            return False
        if any(p.series == point.series for p in failing):
            return all(contains(p, point) for p in failing if p.series == point.series)
        # A marked branch that works has had the fix, though nobody posted it.
        return bool(failing or record.marked) and all(s > point.series for s in record.ever_marked)

    @cached_property
    def series_told_of(self) -> list[int]:
        """The series on which a commit or a statement puts an end, the oldest first."""
        landings = (each for patch in self.commits.patches for each in patch.landings)
        committed = {each.point.last_series for each in landings if each.point}
        return sorted(committed | {end.point.last_series for end in self.ending.told})

    @cached_property
    def has_fix_somewhere(self) -> bool:
        if not (self.commits.patches or self.ending.told):
            return False
        ends = (tip_of(series) for series in self.series_told_of)
        return any(self.ending.at(point).holds for point in (*ends, TIP_OF_TRUNK))

    def picks_for(self, point: Point) -> list[Landing]:
        """What to cherry-pick: its own series' commits, or else the nearest later series'."""
        had = {each.patch for each in self.commits.held_at(point)[0]}
        for series in sorted(
            {point.series, LAST_SERIES, *(s for s in self.series_told_of if s > point.series)}
        ):
            line = self.commits.on_line(series)
            if (
                line
                and self.commits.judge(line, series).holds
                and self.ending.at(tip_of(series)).holds
            ):
                landings = {
                    each.landing.revision: each.landing for each in line if each.patch not in had
                }
                return list(landings.values())
        return []

    @cached_property
    def standing_landings(self) -> list[Landing]:
        """Each commit of a fix that has been neither reverted on its branch nor found to fail."""
        failed = self.failed_landings()
        held = {each.landing: None for line, _ in self._lines() for each in line}
        return sorted((each for each in held if each not in failed), key=lambda each: each.order)

    def failed_landings(self) -> list[Landing]:
        """The commits after which the bug was seen again, and that no later one completed."""
        denied: dict[Held, None] = {}
        good: set[int] = set()
        for line, series in self._lines():
            verdict = self.commits.judge(line, series)
            if verdict.holds is False and verdict.premises[-1].ground is Ground.DENIED:
                denied |= dict.fromkeys(line)
            else:
                good.update(each.patch for each in line)
        return [each.landing for each in denied if each.patch not in good]

    def _lines(self) -> Iterator[tuple[tuple[Held, ...], int]]:
        for series in (LAST_SERIES, *sorted(self.commits.branches())):
            if line := self.commits.on_line(series):
                yield line, series


def _is_run_of(run: Point, point: Point) -> bool:
    """Whether somebody ran these very sources: a release, or a snapshot of one day."""
    if run.series != point.series or (run.low, run.high) != (point.low, point.high):
        return False
    return run.is_release or (run.earliest == point.earliest != 0 and run.latest <= point.latest)
