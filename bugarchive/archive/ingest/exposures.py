"""The third pass of ingest: place each stale testimony, and store the exposure that follows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from itertools import chain

from django.db import connection
from django.db.models import Q

from bugarchive.archive.models import (
    Bug,
    Commit,
    Dependence,
    Link,
    Mention,
    PrecomputedBug,
    Repository,
    RepositoryCommit,
    StoredCalendar,
    StoredTestimony,
)
from bugarchive.archive.queries.commit_records import (
    Neighbours,
    bug_topic,
    neighbour_topics,
    revision_topics,
)
from bugarchive.archive.queries.placement import (
    Folder,
    packed_calendar,
    place,
)
from bugarchive.archive.queries.repository_commits import in_chunks, sources_of
from bugarchive.archive.storage.testimonies import (
    Packed,
    Reach,
    pack,
    unpack_calendar,
    unpack_testimony,
)
from bugarchive.archive.storage.writing import insert, writing
from bugarchive.archive.workers import keeping_workers, map_in_workers
from bugarchive.fold.links import LinkKind
from bugarchive.gcc.answer.branches import fixing_releases
from bugarchive.gcc.answer.exposure import Exposure
from bugarchive.gcc.answer.extents import ExtentKind, extents_of
from bugarchive.gcc.revisions import Revision

# Workers rule on one share while the next is placed. A whole batch is one transaction.
BATCH_BUGS, SHARE_BUGS = 3000, 250
# After an import of more commits, placing every bug again is quicker than finding those concerned.
MANY_COMMITS = 5000

StaleRow = tuple[int, Packed, Packed | None]
"""A bug's key, its own testimony and its last extents."""

PLACE = "UPDATE archive_storedtestimony SET placed = %s, extents = %s WHERE bug_id = %s"


@contextmanager
def marking_dependents(keys: Sequence[int]) -> Iterator[None]:
    """Around the replacing of some bugs' rows: makes stale what had read the old ones."""
    if not StoredTestimony.objects.exclude(placed=None).exists():
        yield
        return
    before = _news_in(keys)
    yield
    news = before ^ _news_in(keys)
    _mark_stale([*map(bug_topic, keys), *(topic for topic, _ in news)])
    # A duplicate may be known as one only from a notice on its original.
    copies = {int(topic[1:]) for topic, _ in news if topic.startswith("#")}
    StoredTestimony.objects.filter(bug__in=copies).update(placed=None)


@keeping_workers()
def place_stale_bugs(from_mail: Folder) -> None:
    """Work out each exposure that is missing or out of date."""
    _follow_calendar_and_repository()
    stale = StoredTestimony.objects.filter(placed=None).order_by("bug")
    neighbours, last = Neighbours(), None
    while stale.exists():
        with writing() as stamp:
            # Another writer may have posted commits since the last batch.
            is_undisturbed = last is not None and not Bug.objects.filter(stamp__gt=last).exists()
            neighbours, last = neighbours if is_undisturbed else Neighbours(), stamp
            rows = list(stale.values_list("bug", "told", "extents")[:BATCH_BUGS])
            _place_and_store(rows, from_mail, neighbours, stamp)


def _place_and_store(
    rows: Sequence[StaleRow], from_mail: Folder, neighbours: Neighbours, stamp: int
) -> None:
    calendar = bytes(StoredCalendar.objects.values_list("packed", flat=True).get())
    testimonies: dict[int, bytes] = {}
    dependences: list[tuple[int, str]] = []

    def shares() -> Iterator[tuple[bytes, list[bytes]]]:
        for start in range(0, len(rows), SHARE_BUGS):
            told = {
                key: unpack_testimony(each) for key, each, _ in rows[start : start + SHARE_BUGS]
            }
            placed = place(told, unpack_calendar(calendar), from_mail, neighbours)
            testimonies.update((key, pack(each.testimony)) for key, each in placed.items())
            dependences.extend((k, t) for k, each in placed.items() for t in sorted(each.topics))
            yield calendar, [testimonies[key] for key in placed]

    reached = list(chain.from_iterable(map_in_workers(_packed_reaches, shares())))
    reaches = dict(zip(testimonies, reached, strict=True))
    with connection.cursor() as cursor:
        cursor.executemany(PLACE, [(testimonies[key], reaches[key], key) for key in reaches])
    Dependence.objects.filter(bug__in=list(reaches)).delete()
    insert(Dependence, dependences)
    PrecomputedBug.objects.filter(bug__in=list(reaches)).delete()
    changed = [key for key, _, old in rows if bytes(old or b"") != reaches[key]]
    Bug.objects.filter(key__in=changed).update(stamp=stamp)


def _packed_reaches(share: tuple[bytes, list[bytes]]) -> list[bytes]:
    calendar = unpack_calendar(share[0])
    exposures = [Exposure(unpack_testimony(each), calendar) for each in share[1]]
    return [pack(_reach(each)) for each in exposures]


def _reach(exposure: Exposure) -> Reach:
    if not exposure.is_answerable:
        return Reach([], [], False)
    extents = extents_of(exposure)
    if all(extent.kind is not ExtentKind.FIXED for extent in extents):
        return Reach(extents, [], exposure.has_fix_somewhere)
    return Reach(extents, fixing_releases(exposure), exposure.has_fix_somewhere)


def _news_in(keys: Sequence[int]) -> set[tuple[str, object]]:
    """All that these bugs' rows tell other bugs, each piece with its topic first."""
    news: set[tuple[str, object]] = set()
    names = ("name", "hash", "svn")
    is_telling = (
        Q(tie__isnull=False) | Q(name__isnull=False, hash__isnull=False) | Q(svn__isnull=False)
    )
    for row in Mention.objects.filter(is_telling, bug__in=keys).values_list(
        *names, "bug", "anchor", "tie"
    ):
        news.update((topic, row) for topic in revision_topics(Revision(*row[:3])))
    for commit in Commit.objects.filter(bug__in=keys).values_list(*names, "bug", "date", "branch"):
        revision = Revision(*commit[:3])
        topics = (*revision_topics(revision), *neighbour_topics(revision))
        news.update((topic, commit) for topic in topics)
    links = Link.objects.filter(bug__in=keys, kind=LinkKind.HAS_DUPLICATE)
    return news | {(bug_topic(copy), bug) for copy, bug in links.values_list("target_key", "bug")}


def _mark_stale(topics: Iterable[str]) -> None:
    for some in in_chunks(sorted(set(topics))):
        dependents = Dependence.objects.filter(topic__in=some).values("bug")
        StoredTestimony.objects.filter(bug__in=dependents).update(placed=None)


def _follow_calendar_and_repository() -> None:
    """A new release concerns every bug, and a new commit those that name it or its original."""
    if _surroundings() == _stored_surroundings():
        return
    with writing():
        (packed, shape, read), old = _surroundings(), _stored_surroundings()
        start = old[2][0] if old else 0
        is_only_longer = old and old[:2] == (packed, shape) and _commits_read(start) == old[2]
        if is_only_longer and 0 <= read[0] - start <= MANY_COMMITS:
            new = range(start + 1, read[0] + 1)
            keys = {*new, *(source for _, source, _ in sources_of(new, with_reverts=True))}
            for some in in_chunks(sorted(keys)):
                names = RepositoryCommit.objects.filter(key__in=some).values_list(
                    "name", "hash", "svn"
                )
                _mark_stale(topic for each in names for topic in revision_topics(Revision(*each)))
        else:
            StoredTestimony.objects.exclude(placed=None).update(placed=None)
        stored = {"packed": packed, "repository_shape": shape, "commits_read": read}
        StoredCalendar.objects.update_or_create(pk=1, defaults=stored)


def _surroundings() -> tuple[bytes, str, list[int]]:
    repository = Repository.objects.first()
    if repository is None:
        return packed_calendar(None), "", _commits_read(0)
    topology = repository.topology
    shape = (
        sorted(topology.basepoints.items()),
        sorted(topology.forks.items()),
        sorted(topology.tags),
    )
    digest = sha256(repr(shape).encode()).hexdigest()
    return packed_calendar(topology), digest, _commits_read(repository.read_up_to)


def _stored_surroundings() -> tuple[bytes, str, list[int]] | None:
    row = StoredCalendar.objects.first()
    return (bytes(row.packed), row.repository_shape, row.commits_read) if row else None


def _commits_read(up_to: int) -> list[int]:
    """The key of the last commit read, with what changes if one up to it is rewritten."""
    commits = RepositoryCommit.objects.filter(key__lte=up_to)
    last = (
        commits.filter(key=up_to).values_list("hash_prefix", flat=True).first() if up_to else None
    )
    return [up_to, commits.count() if up_to else 0, int(last or "0", 16)]
