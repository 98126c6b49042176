"""Whether a bug had ended by some point in GCC's history."""

import re
from typing import NamedTuple

from bugarchive.gcc.answer.commits import FixCommits
from bugarchive.gcc.answer.record import BugRecord, Conclusion, Ground, Premise, Sighting, conclude
from bugarchive.gcc.answer.testimony import EVERY_BRANCH, Medium, Said, Statement
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.versions import Version, read_version
from bugarchive.gcc.versions.calendar import DAY, NEVER, Window
from bugarchive.gcc.versions.points import (
    TIP_OF_TRUNK,
    Point,
    contains,
    series_during,
    trunk_during,
)
from bugarchive.gcc.versions.series import (
    FIRST_RELEASE,
    LAST_SERIES,
    ON_TRUNK,
    ORDINALS,
    step_of_release,
)

# People go on typing the old marker for a while after a branch is made.
BRANCHING_SLACK = 30 * DAY
OPEN_BRANCHES = 5
LONGEST_SILENCE = 14 * DAY
BY_ITS_COMMITTER = re.compile(
    r"(?:(?:now|also) )?(?:fixed|backported) (?:on|for|to)\b(?!.* by )", re.I
)


class ToldEnd(NamedTuple):
    """An end that a statement tells of, with no commit.

    If `is_exact`, the bug ended at `point`, and otherwise at some time up to it. Fixes go to trunk
    first, so trunk was mended by `on_trunk`.
    """

    point: Point
    statement: Statement
    is_exact: bool
    on_trunk: Point


class Ending:
    """Runs outrank commits, which outrank words, the marker and last the milestone."""

    def __init__(
        self, record: BugRecord, commits: FixCommits, after_the_bug: list[Sighting]
    ) -> None:
        self._record = record
        self._commits = commits
        self._is_fixed = record.resolution == "FIXED"
        self._seen = [*record.failing, *record.marked]
        on_trunk = commits.held_at(TIP_OF_TRUNK)[0]
        self._trunk_fix = on_trunk[-1].landing if on_trunk else None
        self.doubtful_milestone: ToldEnd | None = None
        told = [self._end(run.point, run.statement) for run in after_the_bug]
        told += (end for said in reversed(record.said[Said.FIXED]) for end in self._in_words(said))
        told += self._by_marker() + self._by_status()
        last_doubt = record.doubts[-1].order if record.doubts else 0
        self.told = [end for end in told if end.statement.order > last_doubt and self._stands(end)]
        self.unmarked_from = self._first_series_never_marked()

    def at(self, point: Point) -> Conclusion:
        committed = self._by_commits(point) if self._commits.patches else None
        if committed and committed.holds:
            return committed
        if run := self._record.run_since(point):
            own = committed.premises if committed and committed.holds is False else ()
            return Conclusion(False, (Premise(Ground.LATER_RUN, run.statement), *own))
        if committed and committed.premises[0].ground in (Ground.LATER_FIX, Ground.REVERTED):
            return committed
        revert = self._commits.revert_in(point)
        told = [end for end in self.told if not revert or end.statement.order > revert.order]
        if said := self._by_told_ends(point, told):
            return said if said.holds or not committed else committed
        if revert and not (committed and committed.holds is None):
            return conclude(False, Ground.REVERTED, revert)
        if committed and not (committed.holds is False and self._is_mended_unseen(point)):
            return committed
        return self._by_default(point, told)

    def _by_commits(self, point: Point) -> Conclusion | None:
        """None if no commit on its line speaks. A later fix or a revert overrules lower ranks."""
        commits, series = self._commits, point.series
        sure, doubtful = commits.held_at(point)
        verdict = commits.judge(sure, series) if sure else None
        if verdict and verdict.holds:
            return commits.after_reverts(verdict, sure, point)
        if doubtful:
            everything = tuple(sorted((*sure, *doubtful), key=lambda each: each.landing.order))
            if commits.judge(everything, series).holds is not False:
                landing = doubtful[-1].landing
                is_exact = landing.is_dated and landing.time is not None
                return conclude(None, Ground.LATER_FIX if is_exact else Ground.FIX, landing)
        line = commits.on_line(series)
        to_come = [each for each in line if each not in sure]
        is_other_attempt = verdict and verdict.holds is None and not set(sure) <= set(line)
        if to_come and not is_other_attempt and commits.judge(line, series).holds:
            denials = (p for p in verdict.premises if p.ground is Ground.DENIED) if verdict else ()
            later = (Premise(Ground.LATER_FIX, each.landing) for each in to_come)
            return Conclusion(False, (*later, *denials))
        return verdict

    def _by_told_ends(self, point: Point, told: list[ToldEnd]) -> Conclusion | None:
        """The highest that speaks of the point's series decides, though a lower may narrow it."""
        undecided = None
        for end in told:
            is_in = contains(point, end.on_trunk) or contains(point, end.point)
            if is_in:
                return conclude(True, Ground.WORDS, end.statement)
            if end.is_exact and end.point.series <= point.series <= end.point.last_series:
                return conclude(is_in, Ground.WORDS, end.statement)
            if not end.is_exact and self._may_have_come_before(point, end):
                undecided = undecided or conclude(None, Ground.WORDS, end.statement)
        return undecided

    def _may_have_come_before(self, point: Point, end: ToldEnd) -> bool:
        """Whether an end of unknown time may be in a point that is not known to have it."""
        if point.series > end.point.last_series or self._seen_since(point):
            return False
        if point.series == end.point.series and end.point.low:
            return True
        is_placed = any(each.is_exact and each.point.is_on_trunk for each in self.told)
        if is_placed or (self._trunk_fix and self._trunk_fix.is_dated):
            return False
        # Trunk still had the bug when this series branched, so it would have needed a backport.
        return not any(
            seen.point.series > point.series
            or (seen.point.series == point.series and seen.point.low)
            for seen in self._seen
        )

    def _by_default(self, point: Point, told: list[ToldEnd]) -> Conclusion:
        record, fix = self._record, self._trunk_fix
        milestone = self.doubtful_milestone
        is_its_series = milestone and milestone.point.series == point.series
        if milestone and is_its_series and contains(point, milestone.point) is not False:
            return conclude(None, Ground.WORDS, milestone.statement)
        if self._is_left_out_of_marker(point) and not fix:
            return conclude(None, Ground.NOT_MARKED, record.marked[-1].statement)
        if not fix and (earlier := self._mended_on_older_branch(point, told)):
            return Conclusion(None, (earlier,))
        for said in record.said[Said.FIXED]:
            if said.version == EVERY_BRANCH and record.calendar.was_open(
                point.series, said.time or 0
            ):
                return conclude(None, Ground.WORDS, said)
        refusals = record.said[Said.NO_BACKPORT]
        later = [e for e in told if e.point.series > point.series or e.point.is_on_trunk]
        located = [end for end in later if end.statement.said is not Said.CLOSED]
        has_backport = any(
            e.point and e.point.series > point.series
            for p in self._commits.patches
            for e in p.landings
        )
        if fix or located or has_backport:
            sources = (fix, located[0].statement if located and not fix else None, *refusals[-1:])
            return Conclusion(False, tuple(Premise(Ground.NO_BACKPORT, s) for s in sources if s))
        if record.is_open or record.resolution == "WONTFIX":
            return conclude(False, Ground.STATUS, record.closure)
        if seen := self._seen_since(point):
            return conclude(False, Ground.MARKER, seen.statement)
        return conclude(None, Ground.STATUS, record.closure)

    def _mended_on_older_branch(self, point: Point, told: list[ToldEnd]) -> Premise | None:
        """An older branch seldom gets a fix that a newer one does not, posted or not."""
        if self._seen_since(point):
            return None
        for end in told:
            if end.point.last_series < point.series:
                return Premise(Ground.WORDS, end.statement)
        commits = self._commits
        for series in sorted(commits.branches()):
            line = commits.on_line(series)
            if series < point.series and line and commits.judge(line, series).holds:
                return Premise(Ground.FIX, line[-1].landing)
        return None

    def _is_mended_unseen(self, point: Point) -> bool:
        """A bug that is FIXED though its commits failed was fixed by one that nobody posted."""
        closure, commits = self._record.closure, self._commits
        on_trunk = commits.held_at(TIP_OF_TRUNK)[0]
        is_explained = on_trunk and commits.judge(on_trunk, LAST_SERIES).holds
        return (
            self._is_fixed
            and closure is not None
            and not is_explained
            and not any(end.is_exact for end in self.told)
        )

    def _seen_since(self, point: Point) -> Sighting | None:
        return next((seen for seen in self._seen if contains(seen.point, point)), None)

    def _is_left_out_of_marker(self, point: Point) -> bool:
        marked = self._record.ever_marked
        if not marked or point.series in marked or point.series < min(marked):
            return False
        if any(run.point.series == point.series for run in self._record.failing):
            return False
        return point.series < max(marked) or point.series >= self.unmarked_from

    def _first_series_never_marked(self) -> int:
        """A marker that stops short of trunk says that only release branches have the bug."""
        record = self._record
        if not record.marked or not (time := record.marked[-1].statement.time):
            return LAST_SERIES + 1
        trunk = record.calendar.trunk_series(time - BRANCHING_SLACK, time - BRANCHING_SLACK)[0]
        newest = max(*record.ever_marked, *(run.point.series for run in record.failing), 0)
        return newest + 1 if newest < trunk else LAST_SERIES + 1

    def _end(self, point: Point, statement: Statement, *, is_exact: bool = False) -> ToldEnd:
        by = min(point.latest, statement.time or NEVER)
        on_trunk = trunk_during(Window(by, by), self._record.calendar)
        if point.high <= FIRST_RELEASE and not point.is_on_trunk:
            # Hardly a week lies between a branching and the first release.
            on_trunk = Point(point.series + 1, point.series + 1, ON_TRUNK, ON_TRUNK, 0, by)
        return ToldEnd(point, statement, is_exact, point if point.is_on_trunk else on_trunk)

    def _stands(self, end: ToldEnd) -> bool:
        return not any(contains(run.point, end.point) for run in self._record.failing)

    def _in_words(self, said: Statement) -> list[ToldEnd]:
        record = self._record
        if said.version == EVERY_BRANCH and self._trunk_fix and self._trunk_fix.is_dated:
            return []  # It speaks of the branches that were given the commit.
        if said.version == EVERY_BRANCH and (time := said.time):
            trunk = record.calendar.trunk_series(time, time)[1]
            maintained = range(max(trunk - OPEN_BRANCHES, 0), trunk + 1)
            return [
                self._end(series_during(series, Window(time, time), record.calendar), said)
                for series in maintained
                if record.calendar.was_open(series, time) and series in self._series_seen(trunk)
            ]
        then = record.series_then(said) if said.version else None
        version = read_version(said.version) if said.version != TRUNK else None
        if then is None:
            return []
        if version is None or said.is_of_tip or (version.is_snapshot and not version.is_trunk):
            return [self._just_now(then, said)]
        is_seen_on_branch = any(s.point.series == then.series and s.point.low for s in self._seen)
        if version.release is None and then.high and is_seen_on_branch:
            return [self._just_now(then, said)]
        return [self._end(self._just_before(version, said), said, is_exact=True)]

    def _just_now(self, then: Point, said: Statement) -> ToldEnd:
        """A bare "Fixed on the branch" is its committer's. "Seems fixed" may come years on."""
        if not (said.time and BY_ITS_COMMITTER.match(said.quote)):
            return self._end(then, said)
        lately, calendar = Window(said.time - LONGEST_SILENCE, said.time), self._record.calendar
        point = series_during(then.series, lately, calendar)
        if then.is_on_trunk:
            return self._end(trunk_during(lately, calendar), said, is_exact=True)
        return self._end(point, said, is_exact=point.low > ON_TRUNK)

    def _series_seen(self, trunk: int) -> range:
        return range(min((seen.point.series for seen in self._seen), default=trunk), trunk + 1)

    def _just_before(self, version: Version, said: Statement) -> Point:
        """The time between a release and the one before it."""
        series = ORDINALS[version.branch]
        step = step_of_release(version.branch, version.release) if version.release else 0
        if step <= FIRST_RELEASE:
            return Point(series, series, ON_TRUNK, ON_TRUNK, 0, said.time or NEVER)
        return Point(series, series, step - 1, step - 1, 0, said.time or NEVER)

    def _by_marker(self) -> list[ToldEnd]:
        record, ends = self._record, []
        for said in record.said[Said.UNMARKED]:
            again = (mark.statement for mark in record.marked if mark.statement.order > said.order)
            point = record.series_then(said)
            if point and all(mark.version != said.version for mark in again):
                ends.append(self._end(point, said))
        return ends

    def _by_status(self) -> list[ToldEnd]:
        record, closure = self._record, self._record.closure
        if not self._is_fixed or closure is None:
            return []
        ends = []
        milestone = next(iter(record.said[Said.MILESTONE]), None)
        if (
            milestone
            and (version := read_version(milestone.version))
            and version.release is not None
        ):
            # It counts from the closing: until then it was only a hope.
            said = milestone._replace(order=max(milestone.order, closure.order), time=closure.time)
            end = self._end(self._just_before(version, said), said, is_exact=True)
            match self._trust_in(milestone, end.point, closure):
                case True:
                    ends.append(end)
                case None:
                    self.doubtful_milestone = end
        trunk = record.series_then(closure._replace(version=TRUNK))
        return [*ends, self._end(trunk, closure)] if trunk else ends

    def _trust_in(self, milestone: Statement, point: Point, closure: Statement) -> bool | None:
        """A regression gets its milestone when it is filed, and many are closed with that one."""
        record = self._record
        is_chosen = milestone.order > closure.order - DAY
        told = (s for s in record.said[Said.FIXED] if s.medium is Medium.COMMENT and s.version)
        named = {
            then.last_series
            for s in told
            if s.version != EVERY_BRANCH and (then := record.series_then(s))
        }
        fix = self._trunk_fix.point if self._trunk_fix else None
        is_passed_over = bool(record.said[Said.NO_BACKPORT]) or (
            bool(named) and min(named) > point.series
        )
        if point.is_on_trunk:
            is_too_early = bool(fix and fix.series > point.series) or (
                is_passed_over and bool(named)
            )
            return not is_too_early and (is_chosen or not self._was_out(point, closure))
        if is_passed_over and not is_chosen:
            return False
        if self._was_out(point, closure) and not is_chosen:
            return False
        # Commits to branches are posted as those to trunk are.
        is_posted = self._trunk_fix is not None and self._trunk_fix.is_dated
        return (
            True
            if is_chosen and not is_passed_over
            else None
            if is_posted or is_passed_over
            else True
        )

    def _was_out(self, point: Point, closure: Statement) -> bool:
        """Whether the milestone's release had been made before the bug was closed."""
        step = max(point.high + 1, FIRST_RELEASE)
        return self._record.calendar.release(point.series, step).earliest <= (closure.time or 0)
