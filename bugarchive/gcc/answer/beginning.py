"""Whether a bug had begun by some point in GCC's history."""

from bugarchive.gcc.answer.record import BugRecord, Conclusion, Ground, Premise, Sighting, conclude
from bugarchive.gcc.answer.testimony import Landing, Said, Statement
from bugarchive.gcc.versions.calendar import DAY
from bugarchive.gcc.versions.points import Point, contains
from bugarchive.gcc.versions.series import FIRST_RELEASE

NOTHING_SAID = conclude(None, Ground.SILENCE, None)
# A closed branch is taken out of the markers on its last release's day, give or take.
CLOSING_SLACK = 30 * DAY


class Beginning:
    """Runs outrank the culprit, which outranks words, which outrank the marker."""

    def __init__(self, record: BugRecord, before_the_bug: list[Sighting]) -> None:
        self._record = record
        self._culprits = record.testimony.culprits
        self._works = before_the_bug
        self._began = record.sightings(Said.BEGAN)
        self._is_latent = any(culprit.only_exposed for culprit in self._culprits)
        self._backports = [
            (landing.point.series, landing)
            for patch in record.testimony.fixes
            for landing in patch.landings
            if landing.point and landing.point.low and not landing.is_revert
        ]
        self._oldest_mark = min(record.marked, key=lambda mark: mark.point.series, default=None)
        self._disputed = {
            point.series
            for dropped in record.said[Said.OLDEST_UNMARKED]
            if (point := record.series_then(dropped)) and not self._is_closed(point.series, dropped)
        }
        seen_in = [run.point.series for run in record.failing if self._lacks_culprit(run.point)]
        seen_in += (series for series, _ in self._backports)
        seen_in += (m.point.series for m in record.marked if m.point.series not in self._disputed)
        # The bug is there without its culprit: by a backport that nobody told of, or latent.
        self._culprit_misses = min(filter(self._is_without_culprit, seen_in), default=None)

    def at(self, point: Point) -> Conclusion:
        for run in reversed(self._record.failing):
            if contains(point, run.point):
                return conclude(True, Ground.RUN, run.statement)
        blamed = self._by_culprit(point)
        if blamed and blamed.holds is not None:
            return blamed
        if earlier := self._by_earlier_release(point):
            return earlier
        if blamed and not self._is_marked_since(point):
            return blamed
        return self._by_words(point) or self._by_marker(point) or NOTHING_SAID

    def _by_culprit(self, point: Point) -> Conclusion | None:
        """An unknown is returned only where lower ranks must not overrule it."""
        if not self._culprits:
            return None
        found = [culprit.landing_in(point) for culprit in self._culprits]
        premises = tuple(Premise(Ground.CULPRIT, each.blamed_at) for each in self._culprits)
        # A culprit that came and was reverted had begun the bug all the same.
        if all(holds or (holds is False and landing) for holds, landing in found):
            copies = (e for _, e in found if e and e.point and e.point.low and not e.is_revert)
            return Conclusion(
                True, premises + tuple(Premise(Ground.CULPRIT_BACKPORT, e) for e in copies)
            )
        if self._is_latent:
            return None
        if any(holds is not False or landing for holds, landing in found):
            is_placed = all(_is_of_series(landing, point.series) for _, landing in found if landing)
            return Conclusion(None, premises) if is_placed else None
        if self._culprit_misses is not None:
            return Conclusion(None, premises) if point.series >= self._culprit_misses else None
        oldest = min((p.series for p in self._culprit_points()), default=None)
        is_on_trunk = any(not p.low for p in self._culprit_points())
        if not oldest or not (is_on_trunk or point.series <= oldest):
            return None
        later = (
            Premise(Ground.CULPRIT_BACKPORT, each)
            for culprit in self._culprits
            for each in culprit.landings
            if each.point and each.point.low and each.point.series == point.series
            if not each.is_revert and each is not culprit.landings[0]
        )
        return Conclusion(False, (*premises, *later))

    def _by_earlier_release(self, point: Point) -> Conclusion | None:
        """A version that worked before the bug was seen clears all that came before it."""
        for run in reversed(self._works):
            series = run.point.series
            is_its_series = run.is_whole_series and series not in self._record.ever_marked
            if point.series < series or contains(run.point, point):
                return conclude(False, Ground.LATER_RUN, run.statement)
            if point.series == series and is_its_series:
                return conclude(False, Ground.RUN, run.statement)
        return None

    def _by_words(self, point: Point) -> Conclusion | None:
        for run in reversed(self._record.failing):
            series = run.point.last_series
            is_in_series = run.is_whole_series and point.low >= FIRST_RELEASE
            if point.series > series or (point.series == series and is_in_series):
                return conclude(True, Ground.RUN, run.statement)
        if self._began:
            said = self._began[-1]
            first = said.point
            if point.series > first.series or (
                point.series == first.series and point.low >= first.low
            ):
                return conclude(True, Ground.WORDS, said.statement)
            is_older = point.series < first.series or point.is_release
            seen = (each.point.series for each in (*self._record.failing, *self._record.marked))
            if is_older and all(series >= first.series for series in seen) and not self._is_latent:
                return conclude(False, Ground.WORDS, said.statement)
        for series, landing in self._backports:
            if point.series > series or (point.series == series and point.low):
                return conclude(True, Ground.NEEDED_BACKPORT, landing)
        return None

    def _by_marker(self, point: Point) -> Conclusion | None:
        oldest = self._oldest_mark
        if oldest is None:
            return None
        if point.series < oldest.point.series:
            return self._before_the_marker(oldest)
        for mark in self._record.marked:
            series = mark.point.last_series
            is_reached = point.series > series or (point.series == series and point.low)
            if series not in self._disputed and (is_reached or contains(point, mark.point)):
                return conclude(True, Ground.MARKER, mark.statement)
        return None

    def _before_the_marker(self, oldest: Sighting) -> Conclusion | None:
        """A marker names only maintained branches, so it is silent on those that were closed."""
        series, time = oldest.point.series, oldest.statement.time
        is_seen_earlier = any(run.point.last_series < series for run in self._record.failing)
        if self._is_latent or is_seen_earlier or time is None or series == 0:
            return None
        if self._record.calendar.was_open(series - 1, time):
            return conclude(False, Ground.MARKER, oldest.statement)
        return conclude(None, Ground.NOT_MARKED, oldest.statement)

    def _is_marked_since(self, point: Point) -> bool:
        """Whether the marker or a run puts the bug on a series whose own culprit is unknown."""
        later_than = (run.point.last_series < point.series for run in self._record.failing)
        is_older_series = self._is_without_culprit(point.series)
        return any(contains(point, mark.point) for mark in self._record.marked) or (
            is_older_series and any(later_than)
        )

    def _culprit_points(self) -> list[Point]:
        landings = (each for culprit in self._culprits for each in culprit.landings)
        return [each.point for each in landings if each.point and not each.is_revert]

    def _lacks_culprit(self, point: Point) -> bool:
        return all(culprit.landing_in(point) == (False, None) for culprit in self._culprits)

    def _is_without_culprit(self, series: int) -> bool:
        """Whether no commit of a culprit is known anywhere in a series' history."""
        return all(
            p.series > series or (p.low and p.series < series) for p in self._culprit_points()
        )

    def _is_closed(self, series: int, dropped: Statement) -> bool:
        return not self._record.calendar.was_open(series, (dropped.time or 0) + CLOSING_SLACK)


def _is_of_series(landing: Landing, series: int) -> bool:
    return landing.point is not None and landing.point.series == landing.point.last_series == series
