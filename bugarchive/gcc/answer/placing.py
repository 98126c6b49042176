"""Put a bug's commits on GCC's history, and add the backports and reverts told of elsewhere."""

from collections.abc import Mapping
from typing import NamedTuple

from bugarchive.gcc.answer.testimony import Landing, Patch, Testimony
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions.calendar import NEVER, Calendar, Window
from bugarchive.gcc.versions.points import Point, past_missing_tags, point_of_commit

# More landings than a patch can have on all open branches, with a revert on each.
MOST_LANDINGS = 40


class CommitRecord(NamedTuple):
    """What other bugs and the repository know of one revision.

    `own` is its own landing. `kin` are its original, the backports of both, and their reverts.
    Where its landing is not known, `window` is what the commits around it say of its time.
    """

    revision: Revision
    own: Landing | None = None
    kin: tuple[Landing, ...] = ()
    window: Window = Window(0, NEVER)


def placed(
    testimony: Testimony, calendar: Calendar, records: Mapping[Revision, CommitRecord] | None = None
) -> Testimony:
    """The testimony with a point for each landing."""
    if not (testimony.fixes or testimony.culprits):
        return testimony
    fixes = _joined([_placed(patch, calendar, records or {}) for patch in testimony.fixes])
    culprits = [_placed(patch, calendar, records or {}) for patch in testimony.culprits]
    fixes += _reverts_as_fixes(culprits, fixes)
    return testimony._replace(fixes=tuple(fixes), culprits=tuple(culprits))


def placed_alone(record: CommitRecord, calendar: Calendar) -> Point | None:
    """Where a revision is that no bug speaks of, such as the one that a compiler was built from."""
    if record.own is None and not record.revision.series:
        return None
    return _with_point(Landing(record.revision, "", 0, None, False, ""), record, calendar).point


def _placed(patch: Patch, calendar: Calendar, records: Mapping[Revision, CommitRecord]) -> Patch:
    landings: list[Landing] = []
    kin: list[Landing] = []
    for landing in patch.landings:
        record = records.get(landing.revision) or CommitRecord(landing.revision)
        landings.append(_with_point(landing, record, calendar))
        if not landing.is_revert:
            kin += (_heard_of(each, patch.landings[0], calendar) for each in record.kin)
    for other in kin:
        told = next((each for each in landings if _is_same(each, other)), None)
        if told is None:
            landings.append(other)
    landings = sorted((each for each in landings if each.point), key=_in_time)[:MOST_LANDINGS]
    return patch._replace(landings=tuple(_after_its_backports(each, landings) for each in landings))


def _with_point(landing: Landing, record: CommitRecord, calendar: Calendar) -> Landing:
    if (own := record.own) and (own.point or not landing.is_dated):
        point = _recorded_point(own, calendar)
        author = own.author or landing.author
        return landing._replace(
            revision=own.revision, branch=own.branch, author=author, is_dated=True, point=point
        )
    if landing.is_dated:
        window = _exactly(landing)
    else:
        latest = min(landing.time or NEVER, record.window.latest)
        window = Window(record.window.earliest if record.window.earliest <= latest else 0, latest)
    point = _point(landing, record.revision, window, calendar)
    return landing._replace(revision=record.revision, point=point)


def _heard_of(other: Landing, first: Landing, calendar: Calendar) -> Landing:
    """A commit of another bug concerns this one only from when this one names the patch."""
    return other._replace(
        point=_recorded_point(other, calendar),
        order=max(other.order, first.order),
        time=other.time and first.time and max(other.time, first.time),
    )


def _recorded_point(landing: Landing, calendar: Calendar) -> Point | None:
    """Only a commit of the repository comes with a point."""
    if landing.point:
        return past_missing_tags(landing.point, calendar)
    return _point(landing, landing.revision, _exactly(landing), calendar)


def _point(
    landing: Landing, revision: Revision, window: Window, calendar: Calendar
) -> Point | None:
    return point_of_commit(revision, landing.branch, window, calendar)


def _exactly(landing: Landing) -> Window:
    return Window(landing.time, landing.time) if landing.time else Window(0, NEVER)


def _is_same(one: Landing, other: Landing) -> bool:
    if one.is_revert and other.is_revert:
        is_named = one.revision != Revision()
        return one.branch == other.branch and (not is_named or one.revision.is_same(other.revision))
    return one.revision.is_same(other.revision)


def _in_time(landing: Landing) -> tuple[float, bool]:
    """A commit that is only named is older than all that copy or revert it."""
    point = landing.point
    made = point.earliest if point and landing.is_dated else 0
    return made or (landing.order if landing.is_dated else 0), landing.is_revert


def _after_its_backports(landing: Landing, landings: list[Landing]) -> Landing:
    """An original that is known only by its hash came after the branches that needed a copy."""
    point = landing.point
    if point is None or point.series == point.last_series or landing.is_revert:
        return landing
    copies = (e.point for e in landings if e.point and e.point.low and not e.is_revert)
    first = max((copy.series + 1 for copy in copies), default=0)
    first = min(max(point.series, first), point.last_series)
    return landing._replace(point=point._replace(series=first))


def _joined(patches: list[Patch]) -> list[Patch]:
    """Two spellings of one commit, or a commit and its backport, may each have begun a patch."""
    kept: list[Patch] = []
    for patch in patches:
        mine = {landing.revision for landing in patch.landings} - {Revision()}
        is_known = mine and any(mine <= {each.revision for each in k.landings} for k in kept)
        if patch.landings and not is_known:
            kept.append(patch)
    return kept


def _reverts_as_fixes(culprits: list[Patch], fixes: list[Patch]) -> list[Patch]:
    """Where a bug has no fix of its own, the revert of its culprit may be one."""
    mended = {each.branch for patch in fixes for each in patch.landings}
    reverts = (
        tuple(
            each._replace(is_revert=False)
            for each in culprit.landings
            if each.is_revert and each.branch not in mended
        )
        for culprit in culprits
        if not culprit.only_exposed
    )
    return [Patch(landings) for landings in reverts if landings]
