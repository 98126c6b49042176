"""What one version of GCC fixes and breaks against another."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import LISTED_FIELDS, NotFound
from bugarchive.archive.queries.placement import stored_calendar
from bugarchive.errors import UserError
from bugarchive.gcc.answer.exposure import Condition
from bugarchive.gcc.crashes import architectures_in
from bugarchive.gcc.priorities import KIND_NAMES, kind_rank
from bugarchive.gcc.versions import Version, read_version, users_version
from bugarchive.gcc.versions.calendar import NEVER, ROUGHLY, Calendar, day_of
from bugarchive.gcc.versions.series import FIRST_RELEASE, ORDINALS, release_name, step_of_release
from bugarchive.reports.known_values import check_query, check_value
from bugarchive.search.engines.interface import AnyToken, Either, Every, Order, Plan, Reader
from bugarchive.search.exposure_filters import condition_plan, require_exposures
from bugarchive.search.facets import counts_by, total_of
from bugarchive.search.finding import bugs_of
from bugarchive.search.index import consult
from bugarchive.search.plans import plan_of
from bugarchive.search.query import UNKNOWN, Filter, parse_query
from bugarchive.search.vocabulary import (
    ANY_TARGET,
    ARCHITECTURE,
    DUPLICATE,
    OTHER_TARGET,
    TARGETED,
    filter_token,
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

    def plan(self, reader: Reader) -> Plan:
        """The plan for the bugs that it keeps. A duplicate would count its original twice."""
        required = [plan_of(parse_query(self.q), reader)] if self.q else []
        if self.component:
            required.append(plan_of(Filter("component", (self.component.lower(),)), reader))
        if self.target:
            required.append(self._target_plan(reader))
        return Every(tuple(required), (AnyToken("filters", (DUPLICATE,)),))

    def _target_plan(self, reader: Reader) -> Plan:
        """What is no architecture, such as mingw32, is looked for in the field's text."""
        named = architectures_in(self.target) or {self.target} & {ANY_TARGET, OTHER_TARGET}
        if named:
            return AnyToken("filters", tuple(filter_token(ARCHITECTURE, e) for e in sorted(named)))
        plan = plan_of(Filter("target", (self.target.lower(),)), reader)
        if not reader.top(plan, None, 0, 1):
            raise UserError(f"no bug in the archive has the target {self.target[:80]}")
        return plan


NOT_NARROWED = Narrowing()

Stretches = Mapping[str, range]
"""Which places are wanted of each list, by its name. A list that is left out is only counted."""


@dataclass(frozen=True, slots=True)
class ComparedList:
    """One list of a comparison: the bugs that were asked for, and the counts of all."""

    title: str
    bugs: list[Bug]
    total: int
    by_component: Counter[str]
    by_target: Counter[str]


@dataclass(frozen=True, slots=True)
class Comparison:
    """The bugs whose answers differ between two versions, in the lists of LIST_TITLES.

    Each is by kind, wrong-code first, and then by priority. `day` is that of `new`, if it is a
    release that was made.
    """

    old: Version
    new: Version
    narrowing: Narrowing
    lists: dict[str, ComparedList]
    day: date | None = None


def compare_versions(
    old: str | None,
    new: str | None,
    narrowing: Narrowing = NOT_NARROWED,
    stretches: Stretches | None = None,
) -> Comparison:
    """The versions are as typed. With no `stretches`, each list is whole."""
    before, after = users_version(old), users_version(new)
    if before is None or after is None:
        raise UserError("give two versions of GCC to compare, such as 13.2 and 14.2")
    return Comparison(before, after, narrowing, _lists(before, after, narrowing, stretches))


def release_changes(
    name: str, narrowing: Narrowing = NOT_NARROWED, stretches: Stretches | None = None
) -> Comparison:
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
    old, new = _release_before(series, step, calendar), version.plain
    return Comparison(old, new, narrowing, _lists(old, new, narrowing, stretches), day)


def releases_of(branch: str) -> list[str]:
    """The releases that a series has made."""
    series = ORDINALS.get(branch)
    last = stored_calendar().last_release(series) if series else 0
    return [release_name(series or 0, step) for step in range(FIRST_RELEASE, last + 1, 2)]


def kind_of(bug: Bug) -> str | None:
    return KIND_NAMES[kind_rank(bug.keywords, bug.title)]


def _release_before(series: int, step: int, calendar: Calendar) -> Version:
    """Before a series' first release comes the newest that the series before it had made."""
    if step > FIRST_RELEASE:
        name = release_name(series, step - 2)
    else:
        first = calendar.release(series, step).earliest
        made = sum(window.latest < first for window in calendar.days[series - 1].releases)
        name = release_name(series - 1, 2 * made)
    return read_version(name) or Version(name)


def _lists(
    old: Version, new: Version, narrowing: Narrowing, stretches: Stretches | None
) -> dict[str, ComparedList]:
    """The index counts and orders them, since a list may have thousands of bugs."""
    require_exposures()
    # The empty lists of a mistyped value would read as good news.
    check_query(narrowing.q)
    if narrowing.component and narrowing.component != UNKNOWN:
        check_value("component", narrowing.component.lower())

    def find(reader: Reader) -> dict[str, ComparedList]:
        kept, lists = narrowing.plan(reader), {}
        plans = {name: Every((each, kept)) for name, each in _plans(old, new, reader).items()}
        counting = {name: reader.facets_soon(plan) for name, plan in plans.items()}
        for name, plan in plans.items():
            places = range(reader.size()) if stretches is None else stretches.get(name, range(0))
            keys = reader.top(plan, Order("gravity"), places.start, len(places))
            total = total_of(counts := counting[name]())
            untargeted = total - counts.get(TARGETED, 0)
            lists[name] = ComparedList(
                LIST_TITLES[name].format(old=old, new=new),
                list(bugs_of(keys, LISTED_FIELDS)),
                total,
                counts_by("component", counts),
                counts_by(ARCHITECTURE, counts) + Counter({ANY_TARGET: untargeted}),
            )
        return lists

    return consult(find)


def _plans(old: Version, new: Version, reader: Reader) -> dict[str, Plan]:
    had, has = (condition_plan(each, Condition.AFFECTED, reader) for each in (old, new))
    lacked, lacks = _clear_plan(old, reader), _clear_plan(new, reader)
    fixed_in_it = plan_of(Filter("fixed-in", (str(new),)), reader)
    return {
        "fixed": Every((had, lacks)),
        "broke": Every((has, lacked)),
        "only_known_after": Every((has,), (had, lacked)),
        "only_known_before": Every((had,), (has, lacks)),
        "fixed_if_present": Every((lacks, fixed_in_it), (had, lacked)),
    }


def _clear_plan(version: Version, reader: Reader) -> Plan:
    conditions = (Condition.FIXED, Condition.PREDATES)
    return Either(tuple(condition_plan(version, each, reader) for each in conditions))
