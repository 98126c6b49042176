"""What one version of GCC fixes and breaks against another."""

from dataclasses import dataclass
from datetime import date

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.queries.placement import stored_calendar
from bugarchive.archive.queries.repository_commits import in_chunks
from bugarchive.errors import UserError
from bugarchive.gcc.answer.exposure import Condition
from bugarchive.gcc.crashes import architectures_in
from bugarchive.gcc.priorities import KIND_NAMES, kind_rank
from bugarchive.gcc.versions import Version, read_version, users_version
from bugarchive.gcc.versions.calendar import NEVER, ROUGHLY, Calendar, day_of
from bugarchive.gcc.versions.series import FIRST_RELEASE, ORDINALS, release_name, step_of_release
from bugarchive.reports.past import priority_group
from bugarchive.search.engines.interface import Either, Every, Plan, Reader
from bugarchive.search.exposure_filters import condition_plan, require_exposures
from bugarchive.search.index import consult
from bugarchive.search.plans import plan_of
from bugarchive.search.query import Filter, parse_query

ANY_TARGET = "any target"
SHOWN_COLUMNS = (
    *("tracker", "number", "title", "component", "target", "keywords", "priority", "status"),
    *("resolution", "is_open", "status_is_from_filing", "changed"),
)
LIST_TITLES = {
    "fixed": "Gone in {new}",
    "broke": "New in {new}",
    "only_known_after": "In {new}, and unknown for {old}",
    "only_known_before": "In {old}, and unknown for {new}",
    "fixed_if_present": "Fixed in {new}, and unknown for {old}",
}


@dataclass(frozen=True, slots=True)
class Narrowing:
    """Which bugs a comparison keeps: those of a search, of one component, of one architecture."""

    q: str = ""
    component: str = ""
    target: str = ""

    def keeps(self, bug: Bug) -> bool:
        wanted = architectures_in(self.target) or {self.target}
        is_on_target = not self.target or not wanted.isdisjoint(targets_of(bug))
        return is_on_target and self.component in ("", bug.component or "unknown")


EVERY_BUG = Narrowing()


@dataclass(frozen=True, slots=True)
class Comparison:
    """The bugs whose answers differ between two versions, wrong-code first, without duplicates.

    `only_known_after` affect `new`, and nothing is known of `old`. `only_known_before` affect
    `old`, and nothing is known of `new`. `day` is that of `new`, if it is a release that was made.
    """

    old: Version
    new: Version
    narrowing: Narrowing
    fixed: list[Bug]
    broke: list[Bug]
    only_known_before: list[Bug]
    only_known_after: list[Bug]
    fixed_if_present: list[Bug]
    day: date | None = None

    def lists(self) -> dict[str, list[Bug]]:
        return {name: getattr(self, name) for name in LIST_TITLES}


def compare_versions(
    old: str | None, new: str | None, narrowing: Narrowing = EVERY_BUG
) -> Comparison:
    """The versions are as typed."""
    before, after = users_version(old), users_version(new)
    if before is None or after is None:
        raise UserError("give two versions of GCC to compare, such as 13.2 and 14.2")
    return _compare(before, after, narrowing, None)


def release_changes(name: str, narrowing: Narrowing = EVERY_BUG) -> Comparison:
    """What a release, made or next to come, changed against the release before it."""
    version, calendar = read_version(name), stored_calendar()
    if version is None or version.release is None:
        raise NotFound(f"{name[:40]} is no release of GCC")
    series, step = ORDINALS[version.branch], step_of_release(version.branch, version.release)
    is_open = calendar.days[series].closed == NEVER and calendar.last_release(series - 1) > 0
    if step > calendar.last_release(series) + 2 * is_open or (
        series == 0 and step == FIRST_RELEASE
    ):
        raise NotFound(f"the archive knows of no release {version} of GCC with one before it")
    window = calendar.release(series, step)
    day = day_of(window.latest) if window.latest - window.earliest < ROUGHLY else None
    return _compare(_release_before(series, step, calendar), version.plain, narrowing, day)


def releases_of(branch: str) -> list[str]:
    """The releases that a series has made."""
    series = ORDINALS.get(branch)
    last = stored_calendar().last_release(series) if series else 0
    return [release_name(series or 0, step) for step in range(FIRST_RELEASE, last + 1, 2)]


def kind_of(bug: Bug) -> str | None:
    return KIND_NAMES[kind_rank(bug.keywords, bug.title)]


def targets_of(bug: Bug) -> list[str]:
    return sorted(architectures_in(bug.target or "")) or [ANY_TARGET]


def _release_before(series: int, step: int, calendar: Calendar) -> Version:
    """Before a series' first release comes the newest that the series before it had made."""
    if step > FIRST_RELEASE:
        name = release_name(series, step - 2)
    else:
        first = calendar.release(series, step).earliest
        made = sum(window.latest < first for window in calendar.days[series - 1].releases)
        name = release_name(series - 1, 2 * made)
    return read_version(name) or Version(name)


def _compare(old: Version, new: Version, narrowing: Narrowing, day: date | None) -> Comparison:
    require_exposures()
    node = parse_query(narrowing.q)

    def find(reader: Reader) -> list[list[int]]:
        narrowed = plan_of(node, reader)
        had, has = (condition_plan(each, Condition.AFFECTED, reader) for each in (old, new))
        lacked, lacks = _clear_plan(old, reader), _clear_plan(new, reader)
        plans = (
            Every((narrowed, had, lacks)),
            Every((narrowed, has, lacked)),
            Every((narrowed, had), (has, lacks)),
            Every((narrowed, has), (had, lacked)),
            Every(
                (narrowed, lacks, plan_of(Filter("fixed-in", (str(new),)), reader)), (had, lacked)
            ),
        )
        return [[key for (key,) in reader.values(plan, ["key"])] for plan in plans]

    fixed, broke, before, after, unsure = (
        list(filter(narrowing.keeps, _most_serious_first(keys))) for keys in consult(find)
    )
    return Comparison(old, new, narrowing, fixed, broke, before, after, unsure, day)


def _clear_plan(version: Version, reader: Reader) -> Plan:
    conditions = (Condition.FIXED, Condition.PREDATES)
    return Either(tuple(condition_plan(version, each, reader) for each in conditions))


def _most_serious_first(keys: list[int]) -> list[Bug]:
    bugs = (
        Bug.objects.only(*SHOWN_COLUMNS).filter(duplicate_of=None).exclude(resolution="DUPLICATE")
    )
    return sorted(
        (bug for some in in_chunks(keys) for bug in bugs.filter(key__in=some)),
        key=lambda bug: (
            kind_rank(bug.keywords, bug.title),
            priority_group(bug.priority),
            bug.component or "",
            -bug.number,
        ),
    )
