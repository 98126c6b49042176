"""Complete bugs' testimony with the calendar, other bugs and the repository."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Q

from bugarchive.archive.keys import number_of
from bugarchive.archive.models import (
    CalendarNotice,
    RepositoryCommit,
    StoredTestimony,
)
from bugarchive.archive.queries.commit_records import CommitRecords, Neighbours, bug_topic
from bugarchive.archive.queries.duplicates import chains_from
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.testimonies import pack, unpack_calendar, unpack_testimony
from bugarchive.gcc.answer.placing import placed
from bugarchive.gcc.answer.testimony import Testimony
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.topology import Seat, Topology
from bugarchive.gcc.versions import read_version
from bugarchive.gcc.versions.calendar import BUILT_IN, DAY, Calendar, CalendarEntry, Occasion

Folder = Callable[[Sequence[int]], dict[int, Testimony]]
"""Gives bugs' testimony from their mail: an earlier release stored none."""


class Placed(NamedTuple):
    """A placed testimony, and the topics on which news may change it."""

    testimony: Testimony
    topics: set[str]


def stored_calendar() -> Calendar:
    """The calendar by which the stored testimony was placed."""
    packed = fixed_sql.value("SELECT packed FROM archive_storedcalendar")
    return unpack_calendar(bytes(packed)) if packed else BUILT_IN


def packed_calendar(topology: Topology | None) -> bytes:
    """The calendar that the mail and the repository now give. Equal calendars are equal bytes."""
    columns = CalendarEntry._fields
    rows = CalendarNotice.objects.values_list(*columns).distinct()
    notices = [CalendarEntry(Occasion(occasion), *rest) for occasion, *rest in rows]
    tagged = sorted(_tagged(topology)) if topology else []
    return pack((Calendar(notices, tagged).notices, tagged))


def place(
    told: Mapping[int, Testimony], calendar: Calendar, from_mail: Folder, neighbours: Neighbours
) -> dict[int, Placed]:
    """By key. A duplicate gets the testimony of its original."""
    chains = chains_from(told)
    others = {key for chain in chains.values() for key in chain}.difference(told)
    rows = (
        StoredTestimony.objects.filter(bug__in=others).values_list("bug", "told") if others else ()
    )
    known = {**told, **{key: unpack_testimony(packed) for key, packed in rows}}
    known |= from_mail(sorted(others - known.keys()))
    speaking = {key: _speaking_for(key, chain, known) for key, chain in chains.items()}
    commits = CommitRecords(
        (revision for each in speaking.values() for revision in _revisions(each)), neighbours
    )
    found = {}
    for key, testimony in speaking.items():
        topics = {bug_topic(other) for other in chains[key]}
        topics.update(*(commits.topics.get(each, ()) for each in _revisions(testimony)))
        testimony = placed(testimony, calendar, commits.records)
        found[key] = Placed(testimony, topics - {bug_topic(key)})
    return found


def _speaking_for(key: int, chain: list[int], known: Mapping[int, Testimony]) -> Testimony:
    if not chain:
        return known[key]
    if chain[-1] not in known:
        return Testimony(missing_original=number_of(chain[-1]))
    return known[chain[-1]]._replace(original=chain[-1])


def _revisions(testimony: Testimony) -> Iterable[Revision]:
    patches = (*testimony.fixes, *testimony.culprits) if testimony.is_gcc else ()
    return (landing.revision for patch in patches for landing in patch.landings)


def _tagged(topology: Topology) -> Iterable[CalendarEntry]:
    forks = {series: Seat(TRUNK, depth) for series, depth in topology.forks.items()}
    # Trunk went on to the next series with the commit after the fork.
    after_forks = {series: Seat(TRUNK, seat.depth + 1) for series, seat in forks.items()}
    seats = {*forks.values(), *after_forks.values(), *(tag.seat for tag in topology.tags)}
    at_seats = Q(*(Q(branch=branch, depth=depth) for branch, depth in seats), _connector=Q.OR)
    rows = RepositoryCommit.objects.filter(at_seats).values_list("branch", "depth", "date")
    times = {Seat(branch, depth): int(date.timestamp()) for branch, depth, date in rows if seats}
    for series, seat in forks.items():
        if (time := times.get(seat)) is not None:
            latest = max(times.get(after_forks[series], time + DAY), time)
            yield CalendarEntry(Occasion.BRANCHED, series, 0, time, latest)
    for tag in topology.tags:
        version, time = read_version(tag.release), times.get(tag.seat)
        if version and version.release is not None and time is not None:
            yield CalendarEntry(Occasion.RELEASED, version.branch, version.release, time, time)
