"""Whether the commits that some sources have did the job of fixing a bug."""

import re
from collections.abc import Iterator

from msgspec import Struct

from bugarchive.gcc.answer.record import BugRecord, Conclusion, Ground, Premise, Sighting, conclude
from bugarchive.gcc.answer.testimony import EVERY_BRANCH, Landing, Medium, Patch, Said, Statement
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.versions.calendar import DAY
from bugarchive.gcc.versions.points import TIP_OF_TRUNK, Point, contains, tip_of

# "Fixed" long after "it still fails", with no commit between, is the work of some other commit.
LONGEST_DISPUTE = 90 * DAY
# A closed branch leaves the marker whether or not its commit worked.
CLOSING_SLACK = 30 * DAY
COMES_BACK = re.compile(r"\b(?:(?:is|came|come) back|again|reappeared|regressed)\b", re.IGNORECASE)


class Held(Struct, frozen=True):
    """A patch, by its place among the bug's fixes, and the commit by which some sources have it."""

    patch: int
    landing: Landing


class Confirmation(Struct, frozen=True):
    """A word that the commits so far did the job. With no `series` it speaks of every branch."""

    statement: Statement
    series: int | None = None
    is_of_trunk: bool = False
    run: Point | None = None


class FixCommits:
    """A bug's fixes, weighed against what was said after each of them."""

    def __init__(self, record: BugRecord) -> None:
        self._record = record
        self.patches: list[Patch] = [p for p in record.testimony.fixes if not p.is_follow_up]
        self._reverted = [p for p in self.patches if any(each.is_revert for each in p.landings)]
        self._confirmations = self._find_confirmations() if self.patches else []
        self._on_trunk = self.held_at(TIP_OF_TRUNK)[0]
        self._failing = self._with_patches(record.failing)
        self._working = self._with_patches(record.working)
        self._judged: dict[tuple[int, tuple[Held, ...]], Conclusion] = {}
        self._lines: dict[int, tuple[Held, ...]] = {}

    def held_at(self, point: Point) -> tuple[tuple[Held, ...], tuple[Held, ...]]:
        """The patches that the sources at a point surely have, and those that they may have."""
        if not self.patches:
            return (), ()
        sure: list[Held] = []
        doubtful: list[Held] = []
        for index, patch in enumerate(self.patches):
            holds, landing = patch.landing_in(point)
            if landing and holds is not False:
                (sure if holds else doubtful).append(Held(index, landing))
        return _in_order(sure), _in_order(doubtful)

    def on_line(self, series: int) -> tuple[Held, ...]:
        """The patches that stand at the end of a series' branch."""
        if series not in self._lines:
            self._lines[series] = self.held_at(tip_of(series))[0]
        return self._lines[series]

    def branches(self) -> set[int]:
        """The series whose release branch may have had a commit of its own."""
        landings = (each for patch in self.patches for each in patch.landings)
        return {each.point.series for each in landings if each.point and not each.point.is_on_trunk}

    def revert_in(self, point: Point) -> Landing | None:
        """The last revert by which the sources at a point lost a patch."""
        if not self._reverted:
            return None
        found = (patch.landing_in(point) for patch in self._reverted)
        reverts = [landing for holds, landing in found if holds is False and landing]
        return max(reverts, key=lambda landing: landing.order, default=None)

    def judge(self, held: tuple[Held, ...], series: int) -> Conclusion:
        """Whether these patches end the bug. A commit after those that did changes nothing."""
        if (series, held) not in self._judged:
            tries = (self._judge_exactly(held[:n], series) for n in range(len(held), 0, -1))
            whole = next(tries)
            done = whole if whole.holds else next((each for each in tries if each.holds), whole)
            self._judged[series, held] = done
        return self._judged[series, held]

    def after_reverts(self, done: Conclusion, held: tuple[Held, ...], point: Point) -> Conclusion:
        """What remains of a fix that did the job, where a part of it has since been reverted."""
        if not self._reverted:
            return done
        confirmed = done.premises[-1].source
        for index, patch in enumerate(self.patches):
            holds = patch.landing_in(point)[0]
            reverts = (e for e in reversed(patch.landings) if e.is_revert and e.point)
            revert = next(
                (e for e in reverts if e.point and contains(point, e.point) is not False), None
            )
            if holds or not revert or revert.order < held[-1].landing.order:
                continue
            is_needed = any(each.patch == index for each in self._on_trunk)
            is_since = confirmed is not None and confirmed.order < revert.order
            if is_needed or is_since:
                is_lost = is_needed and is_since and holds is False
                return conclude(False if is_lost else None, Ground.REVERTED, revert)
        return done

    def _judge_exactly(self, held: tuple[Held, ...], series: int) -> Conclusion:
        record, patches = self._record, {each.patch for each in held}
        commits = tuple(Premise(Ground.FIX, each.landing) for each in held)
        is_spared = series < self._broken_again_in(held)
        failing = (run for run, had in reversed(self._failing) if patches <= had)
        failed = next((run for run in failing if not is_spared or run.point.series <= series), None)
        worked = max((run.point.series for run, had in self._working if had <= patches), default=-1)
        if failed and series <= worked < failed.point.series:
            failed = None
        if failed is None:
            verdict = self._confirmed(held, series, [] if is_spared else record.doubts)
            point = held[-1].landing.point
            if verdict.holds is None and point and point.low:
                verdict = self._as_on_trunk(patches) or verdict
            if verdict.holds is not False or verdict.premises[0].ground is not Ground.DENIED:
                return Conclusion(verdict.holds, commits + verdict.premises)
        denial = failed.statement if failed else record.doubts[-1]
        seen_in = failed.point.series if failed else self._trunk_series_at(denial)
        # The commits worked for a while, and nobody has said for how long.
        came_back = series < seen_in and (0 <= worked < seen_in or COMES_BACK.search(denial.quote))
        # One voice against a bug that stays closed casts doubt, and proves nothing.
        closure = record.closure if record.resolution == "FIXED" else None
        is_weak = closure and denial.medium is Medium.COMMENT and denial.order > closure.order
        holds = None if is_weak or came_back else False
        return Conclusion(holds, (*commits, Premise(Ground.DENIED, denial)))

    def _broken_again_in(self, held: tuple[Held, ...]) -> int:
        """The series of a culprit that is newer than these commits and was blamed after them."""
        last = held[-1].landing
        fix = self.patches[held[-1].patch].landings[0].point
        for culprit in self._record.testimony.culprits:
            blamed, point = culprit.blamed_at, culprit.landings[0].point
            if blamed and point and fix and blamed.order > last.order and contains(point, fix):
                return point.series
        return 0

    def _trunk_series_at(self, said: Statement) -> int:
        return self._record.calendar.trunk_series(said.time or 0, said.time or 0)[0]

    def _with_patches(self, runs: list[Sighting]) -> list[tuple[Sighting, set[int]]]:
        """The runs of sources that had some of the patches, with those."""
        held = ((run, self.held_at(run.point)[0]) for run in (runs if self.patches else ()))
        return [(run, {each.patch for each in some}) for run, some in held if some]

    def _confirmed(
        self, held: tuple[Held, ...], series: int, doubts: list[Statement]
    ) -> Conclusion:
        last = held[-1]
        doubt = next((d for d in reversed(doubts) if d.order > last.landing.order), None)
        is_partial = self.patches[last.patch].is_partial
        verdict = conclude(
            False if doubt else None, Ground.DENIED if doubt else Ground.UNCONFIRMED, doubt
        )
        if is_partial and not doubt:
            verdict = conclude(False, Ground.UNFINISHED, last.landing)
        since = doubt.order if doubt else last.landing.order
        for confirmation in self._confirmations:
            said = confirmation.statement
            is_standing_closure = said is self._record.closure and not doubt
            if (said.order <= since and not is_standing_closure) or not _covers(
                confirmation, last, series
            ):
                continue
            if (doubt or is_partial) and said.order - since > LONGEST_DISPUTE:
                break
            if lacking := self._lacking(held, series, confirmation):
                verdict = verdict if verdict.holds is False else lacking
                continue
            return conclude(True, Ground.CONFIRMED, said)
        return verdict

    def _lacking(
        self, held: tuple[Held, ...], series: int, said: Confirmation
    ) -> Conclusion | None:
        """Whether a confirmation may have been meant for commits that these sources lack."""
        last, patches = held[-1], {each.patch for each in held}
        until = said.statement.order
        # A patch that was taken back and done anew may have worked, and broken something else.
        is_replaced = any(
            e.is_revert and e.order < until for e in self.patches[last.patch].landings
        )
        for later in self._landed_by(until, series):
            if later.patch not in patches and last.landing.order < later.landing.order:
                return conclude(None if is_replaced else False, Ground.UNFINISHED, later.landing)
        if said.series == series or said.run:
            return None
        first_landed = self.patches[last.patch].landings[0].order
        for later in self._on_trunk:
            order = later.landing.order
            if later.patch in patches or not first_landed < order < until:
                continue
            was_denied = any(first_landed < each.order < order for each in self._record.doubts)
            is_inherited = bool(last.landing.point and last.landing.point.is_on_trunk)
            if is_replaced and not was_denied:
                return conclude(None, Ground.UNFINISHED, later.landing)
            if was_denied or is_inherited or self.patches[last.patch].is_partial:
                return conclude(False, Ground.UNFINISHED, later.landing)
            if order > last.landing.order:
                return conclude(None, Ground.UNFINISHED, later.landing)
        return None

    def _landed_by(self, order: float, series: int) -> Iterator[Held]:
        """The patches that stood on a series' line at some place in the thread."""
        for index, patch in enumerate(self.patches):
            so_far = Patch(tuple([each for each in patch.landings if each.order < order]))
            holds, landing = so_far.landing_in(tip_of(series))
            if holds and landing:
                yield Held(index, landing)

    def _as_on_trunk(self, patches: set[int]) -> Conclusion | None:
        """A backport of all that did the job on trunk does it too."""
        same = tuple(each for each in self._on_trunk if each.patch in patches)
        point = same[-1].landing.point if same else None
        if point and (verdict := self.judge(same, point.last_series)).holds:
            return Conclusion(True, verdict.premises[-1:])
        return None

    def _find_confirmations(self) -> list[Confirmation]:
        record = self._record
        found = [Confirmation(closure) for closure in record.closures]
        for said in (
            *record.said[Said.FIXED],
            *record.said[Said.UNMARKED],
            *record.said[Said.OLDEST_UNMARKED],
        ):
            if said.version in ("", EVERY_BRANCH):
                found.append(Confirmation(said))
            elif said.version == TRUNK:
                found.append(Confirmation(said, is_of_trunk=True))
            elif point := record.series_then(said):
                is_open = record.calendar.was_open(point.series, (said.time or 0) + CLOSING_SLACK)
                if is_open or said.said is not Said.OLDEST_UNMARKED:
                    found.append(Confirmation(said, point.series))
        for run in record.working:
            # A snapshot that is said to work is taken to be a fresh one.
            fresh = run.point if run.point.is_release else record.series_then(run.statement)
            found.append(Confirmation(run.statement, run=fresh or run.point))
        return sorted(found, key=lambda confirmation: confirmation.statement.order)


def _in_order(held: list[Held]) -> tuple[Held, ...]:
    if len(held) > 1:
        held.sort(key=lambda each: (each.landing.order, each.patch))
    return tuple(held)


def _covers(confirmation: Confirmation, last: Held, series: int) -> bool:
    """Whether a confirmation speaks of the branch that a commit is on."""
    point = last.landing.point
    if point is None:
        return False
    if confirmation.run:
        return bool(contains(confirmation.run, point))
    if confirmation.is_of_trunk:
        return not point.low
    if confirmation.series is None or confirmation.series == series:
        return True
    return not point.low and confirmation.series >= point.series
