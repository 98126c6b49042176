"""Where a revision landed, with its backports and reverts, by any bug or the repository."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cached_property

from bugarchive.archive.models import Commit, Mention, RepositoryCommit
from bugarchive.archive.queries.repository_commits import (
    descendants_of,
    find_commits,
    in_chunks,
    sources_of,
    spelled_like,
    stored_topology,
)
from bugarchive.archive.queries.revision_identity import RevisionIdentities
from bugarchive.fold.claims import CommitRelation, hash_prefix
from bugarchive.fold.ledger import comparable_title
from bugarchive.fold.pushes import PUSH_ANCHOR
from bugarchive.gcc.answer.placing import MOST_LANDINGS, CommitRecord
from bugarchive.gcc.answer.testimony import Landing
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision, RevisionMap
from bugarchive.gcc.topology import Topology
from bugarchive.gcc.versions.calendar import NEVER, Window
from bugarchive.gcc.versions.points import is_surely_on_trunk, point_of_seat
from bugarchive.gcc.versions.series import ORDINALS

# The revert of a backport of an original may each be posted on another bug.
MOST_HOPS = 3
SUBVERSION = "svn"
# A revision waits for news of the stretches of so many commits that lie between its neighbours.
# Where those are more than a few, it waits for any news of its series.
STRETCH, MOST_STRETCHES = 128, 4


def revision_topics(revision: Revision) -> list[str]:
    """The topics under which news of a revision comes."""
    parts = (revision.name, hash_prefix(revision), revision.svn and f"r{revision.svn}")
    return [part for part in parts if part]


def bug_topic(key: int) -> str:
    return f"#{key}"


def neighbour_topics(revision: Revision) -> list[str]:
    """The topics under which news of a commit comes to the revisions that it may help to date."""
    counts = {SUBVERSION: revision.svn} if revision.svn else {}
    if series := revision.series:
        counts[series] = revision.age[1]
    return [
        topic
        for counted, count in counts.items()
        for topic in (f"~{counted}", f"~{counted}/{count // STRETCH}")
    ]


class CommitRecords:
    """The records of some revisions, read in a fixed number of queries.

    `topics` has, for each revision, all news that could change its record.
    """

    def __init__(
        self, revisions: Iterable[Revision], neighbours: "Neighbours | None" = None
    ) -> None:
        wanted = [each for each in dict.fromkeys(revisions) if each != Revision()]
        self.records: dict[Revision, CommitRecord] = {}
        self.topics: dict[Revision, set[str]] = {}
        self._neighbours = neighbours or Neighbours()
        self._landings = RevisionMap[Landing]()
        self._in_repository: dict[Revision, Landing] = {}
        self._copies = RevisionMap[Revision]()
        self._originals = RevisionMap[Revision]()
        self._reverts = RevisionMap[Revision]()
        self._bugs_read: set[int] = set()
        self._posted_on = RevisionMap[int]()
        if not wanted:
            return
        identities = RevisionIdentities(wanted)
        fullest = {each: identities.fullest(each) for each in wanted}
        known = self._read_mail(set(fullest.values()))
        if topology := stored_topology():
            self._read_repository(known, topology)
        for spelling, revision in fullest.items():
            self.records[spelling] = self._record(spelling, revision)

    def _read_mail(self, revisions: set[Revision]) -> set[Revision]:
        """Reads each bug on which one of them, or of their kin, is posted. Returns all of those."""
        known, fresh = set(revisions), list(revisions)
        tied = Mention.objects.filter(tie__isnull=False).values_list("bug", flat=True)
        for _ in range(MOST_HOPS):
            bugs = {bug for some in in_chunks(fresh) for bug in tied.filter(spelled_like(some))}
            if not (unread := sorted(bugs - self._bugs_read)):
                break
            for some in in_chunks(unread):
                self._read_bugs(list(some))
            self._bugs_read |= bugs
            kin = {each for revision in known for each, _ in self._family(revision)}
            fresh = list(kin - known)
            known |= kin
        return known

    def _read_bugs(self, bugs: list[int]) -> None:
        columns = ("bug", "anchor", "name", "hash", "svn")
        commits = Commit.objects.filter(bug__in=bugs).order_by("bug", "pk")
        at_anchor: dict[tuple[int, str], Revision] = {}
        on_trunk: dict[tuple[int, str], Revision] = {}
        for bug, anchor, name, hash_, svn, branch, date, author, subject in commits.values_list(
            *columns, "branch", "date", "author_address", "subject"
        ):
            revision = at_anchor[bug, anchor] = Revision(name, hash_, svn)
            time = _seconds(date)
            landing = Landing(revision, branch, time or 0, time, True, anchor, False, author, bug)
            self._landings.add(revision, landing)
            self._posted_on.add(revision, bug)
            # The trailer that names a backport's original is optional.
            title = (bug, comparable_title(subject))
            if branch == TRUNK:
                on_trunk[title] = revision
            elif title in on_trunk and branch in ORDINALS:
                self._add_kinship(revision, on_trunk[title], is_revert=False)
        ties = Mention.objects.filter(bug__in=bugs, tie__isnull=False).exclude(
            tie=CommitRelation.POSTED
        )
        for bug, anchor, name, hash_, svn, tie in ties.values_list(*columns, "tie"):
            if commit := at_anchor.get((bug, anchor)):
                is_revert = tie == CommitRelation.REVERTED
                self._add_kinship(commit, Revision(name, hash_, svn), is_revert=is_revert)

    def _read_repository(self, revisions: set[Revision], topology: Topology) -> None:
        found = find_commits(revisions)
        keys = {commit.key for commit in found.values()}
        edges = sources_of(keys, with_reverts=False)
        edges += descendants_of(keys | {source for _, source, _ in edges}, with_reverts=True)
        unread = {key for commit, source, _ in edges for key in (commit, source)} - keys
        commits = {commit.key: commit for commit in found.values()}
        commits |= RepositoryCommit.objects.defer("message").in_bulk(unread)
        landings = {key: _landing_of(commit, topology) for key, commit in commits.items()}
        self._in_repository = {each.revision: each for each in landings.values()}
        self._in_repository |= {each: landings[commit.key] for each, commit in found.items()}
        for commit, source, is_revert in edges:
            self._add_kinship(
                commits[commit].revision, commits[source].revision, is_revert=is_revert
            )

    def _add_kinship(self, commit: Revision, source: Revision, *, is_revert: bool) -> None:
        (self._reverts if is_revert else self._copies).add(source, commit)
        if not is_revert:
            self._originals.add(commit, source)

    def _landing(self, revision: Revision) -> Landing | None:
        posted = min(self._landings.get(revision), key=lambda each: each.bug, default=None)
        exact = self._in_repository.get(revision)
        return exact or (posted and self._in_repository.get(posted.revision, posted))

    def _named(self, revisions: Iterable[Revision]) -> list[Revision]:
        """Each once, by its fullest name, in an order that does not depend on that of the mail."""
        known = ((self._landing(each), each) for each in revisions)
        return sorted({landing.revision if landing else each for landing, each in known}, key=repr)

    def _family(self, revision: Revision) -> Iterator[tuple[Revision, bool]]:
        """Its original, the copies and reverts of both, and whether each takes the change out."""
        originals = self._named(self._originals.get(revision))
        # A backport that squashes several commits is a copy of no single one.
        waiting = [
            (each, False) for each in (revision, *(originals if len(originals) == 1 else ()))
        ]
        seen = {each for each, _ in waiting}
        while waiting and len(seen) <= MOST_LANDINGS:
            member, is_revert = waiting.pop(0)
            yield member, is_revert
            following = [(each, not is_revert) for each in self._named(self._reverts.get(member))]
            following += [(each, is_revert) for each in self._named(self._copies.get(member))]
            for each, takes_out in following:
                if each not in seen:
                    seen.add(each)
                    waiting.append((each, takes_out))

    def _record(self, spelling: Revision, revision: Revision) -> CommitRecord:
        own = self._landing(revision)
        revision = own.revision if own else revision
        (_, _), *family = self._family(revision)
        topics = self.topics[spelling] = set(revision_topics(spelling))
        for member in (revision, *(each for each, _ in family)):
            topics.update(revision_topics(member), map(bug_topic, self._posted_on.get(member)))
        kin = tuple(
            landing._replace(is_revert=is_revert)
            for member, is_revert in family
            if (landing := self._landing(member))
        )
        kin += tuple(self._reverts_from_trunk([revision, *(each for each, _ in family)]))
        if own or not (revision.series or revision.svn) or is_surely_on_trunk(revision):
            return CommitRecord(revision, own, kin)
        window, awaited = self._neighbours.around(revision)
        topics.update(awaited)
        return CommitRecord(revision, None, kin, window)

    def _reverts_from_trunk(self, revisions: list[Revision]) -> Iterator[Landing]:
        """A revert on trunk that names a branch's commit was first made on that branch."""
        for undone in filter(None, map(self._landing, revisions)):
            reverts = map(self._landing, self._named(self._reverts.get(undone.revision)))
            for revert in filter(None, reverts) if undone.branch in ORDINALS else ():
                if revert.branch == TRUNK and revert.point is None:
                    yield revert._replace(branch=undone.branch, is_revert=True)


class Neighbours:
    """The dated commits on either side of a revision, which tell about when it was made."""

    def __init__(self) -> None:
        self._by_series: dict[str, list[tuple[int, int]]] = defaultdict(list)

    def around(self, revision: Revision) -> tuple[Window, list[str]]:
        """When it was made, and the topics of the commits that could tell otherwise."""
        if series := revision.series:
            dated, count = self._of_series(series), revision.age[1]
        else:
            dated, count = self._in_subversion, revision.svn or 0
        index = bisect_left(dated, (count, 0))
        low, earliest = dated[index - 1] if index else (0, 0)
        high, latest = dated[index] if index < len(dated) else (NEVER, NEVER)
        whole, stretches = f"~{series or SUBVERSION}", range(low // STRETCH, high // STRETCH + 1)
        topics = (
            [f"{whole}/{n}" for n in stretches] if len(stretches) <= MOST_STRETCHES else [whole]
        )
        return Window(earliest, latest) if earliest <= latest else Window(0, NEVER), topics

    def _of_series(self, series: str) -> list[tuple[int, int]]:
        if series not in self._by_series:
            posted = Commit.objects.filter(
                name__startswith=f"r{series}-", branch__in=[TRUNK, series]
            )
            rows = posted.exclude(date=None).values_list("name", "date")
            self._by_series[series] = sorted(
                (Revision(name).age[1], _seconds(date) or 0) for name, date in rows
            )
        return self._by_series[series]

    @cached_property
    def _in_subversion(self) -> list[tuple[int, int]]:
        rows = Commit.objects.exclude(svn=None).exclude(date=None).values_list("svn", "date")
        return sorted((svn or 0, _seconds(date) or 0) for svn, date in rows)


def _landing_of(commit: RepositoryCommit, topology: Topology) -> Landing:
    time = int(commit.date.timestamp())
    point = point_of_seat(commit.seat, commit.revision, time, topology)
    anchor = f"{PUSH_ANCHOR}{commit.hash}"
    author = commit.author_address.lower()
    return Landing(
        commit.revision, commit.branch, time, time, True, anchor, False, author, 0, point
    )


def _seconds(moment: datetime | None) -> int | None:
    return int(moment.timestamp()) if moment else None
