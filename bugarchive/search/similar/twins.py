"""New reports that are probably an older bug again, though neither shows a crash. For triage."""

from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Q

from bugarchive.archive.models import Archive, Bug, Crash, Link
from bugarchive.gcc.years import year_filed
from bugarchive.matching.duplicates import MOST_YEARS_APART
from bugarchive.search.index import IndexUnavailable
from bugarchive.search.similar.nearest import SimilarBug, similar_bugs

# About three days of GCC's reports. Each costs a search, once.
NEWEST_REPORTS = 40
LEAST_SUBSTANCE = 1.15
# Reports by one author share much text, so the summaries must agree as well.
LEAST_OF_SUMMARY = 0.55
CANDIDATES = 5
SECONDS_REMEMBERED = 3600


@dataclass(frozen=True, slots=True)
class TextTwin:
    """A new report and the older bug that it reads like, by their keys."""

    newer: int
    older: int
    reason: str


def text_twins(tracker: str) -> list[TextTwin]:
    """For the newest unconfirmed reports, newest first. None while the index is being built."""
    waiting = Bug.objects.filter(tracker=tracker, status="UNCONFIRMED", duplicate_of=None)
    newest = list(waiting.exclude(is_open=False).order_by("-key")[:NEWEST_REPORTS])
    crashing = set(Crash.objects.filter(bug__in=newest).values_list("bug", flat=True))
    name = f"text-twins:{Archive.current().uuid}:{tracker}"
    known: dict[tuple[int, int], TextTwin | None] = cache.get(name, {})
    states = {(bug.key, bug.stamp): bug for bug in newest if bug.key not in crashing}
    try:
        twins = {each: known[each] if each in known else _twin_of(states[each]) for each in states}
    except IndexUnavailable:
        return []
    if twins != known:
        cache.set(name, twins, SECONDS_REMEMBERED)
    return [twin for twin in twins.values() if twin and not _are_linked(twin)]


def _twin_of(bug: Bug) -> TextTwin | None:
    older = next((each for each in similar_bugs(bug, CANDIDATES) if _is_twin(bug, each)), None)
    return TextTwin(bug.key, older.bug.key, "; ".join(older.reasons)) if older else None


def _is_twin(bug: Bug, similar: SimilarBug) -> bool:
    other, resemblance = similar.bug, similar.resemblance
    years = year_filed(bug.opened, bug.number) - year_filed(other.opened, other.number)
    return (
        other.key < bug.key
        and (other.is_open is not False or years <= MOST_YEARS_APART)
        and resemblance.substance >= LEAST_SUBSTANCE
        and resemblance.measures["summary"] >= LEAST_OF_SUMMARY
        and not Crash.objects.filter(bug=other).exists()
    )


def _are_linked(twin: TextTwin) -> bool:
    either_way = Q(bug=twin.newer, target_key=twin.older) | Q(bug=twin.older, target_key=twin.newer)
    return Link.objects.filter(either_way).exists()
