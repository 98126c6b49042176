"""All spellings of one commit are one revision, once any mail has shown them together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from django.db.models import Count, Q, QuerySet

from bugarchive.archive.models import Commit, Mention
from bugarchive.fold.claims import CommitRelation, hash_prefix
from bugarchive.gcc.revisions import Revision

# A commit has three kinds of spelling, and each look-up may bring one more.
MAX_HOPS = 3
CHUNK = 2000


def _spelled_like(revisions: Iterable[Revision]) -> Q:
    """Rows that may name one of `revisions`. `Spellings.fullest` tells which really do."""
    revisions = list(revisions)
    return (
        Q(name__in={revision.name for revision in revisions} - {None})
        | Q(hash_prefix__in={hash_prefix(revision) for revision in revisions} - {None})
        | Q(svn__in={revision.svn for revision in revisions} - {None})
    )


class RevisionIdentities:
    """What the archive knows of how some revisions are spelled, or knew `before` some time."""

    def __init__(self, revisions: Iterable[Revision], before: datetime | None = None) -> None:
        self._known = Mention.objects.filter(date__lt=before) if before else Mention.objects.all()
        self._trust: dict[Revision, tuple[bool, int]] = {}
        self._by_part: dict[str | int, set[Revision]] = defaultdict(set)
        asked: set[str | int] = set()
        wanted = set(revisions)
        for _ in range(MAX_HOPS):
            unasked = [revision for revision in wanted if not asked.issuperset(_parts(revision))]
            asked.update(part for revision in unasked for part in _parts(revision))
            for some in _in_chunks(unasked):
                self._learn(some)
            wanted = set(self._trust)

    def _learn(self, revisions: list[Revision]) -> None:
        rows = self._known.filter(_spelled_like(revisions)).values_list("name", "hash", "svn")
        counted = rows.annotate(
            posted=Count("pk", filter=Q(tie=CommitRelation.POSTED)), seen=Count("pk")
        )
        for name, hash_, svn, posted, seen in counted:
            spelling = Revision(name, hash_, svn)
            self._trust[spelling] = (posted > 0, seen)
            for part in _parts(spelling):
                self._by_part[part].add(spelling)

    def fullest(self, revision: Revision) -> Revision:
        """The same value for every spelling of one commit."""
        for _ in range(MAX_HOPS):
            before = revision
            for other in self._shown_with(revision):
                revision = self._completed(revision, other)
            if revision == before:
                break
        return revision

    def all_of(self, revision: Revision) -> list[Revision]:
        """Every stored spelling of `revision`."""
        fullest = self.fullest(revision)
        return [s for s in self._shown_with(fullest) if self.fullest(s).label == fullest.label]

    def mentions_of(
        self, revisions: Iterable[Revision], among: QuerySet[Mention] | None = None
    ) -> list[Mention]:
        """The rows that name one of `revisions` in any spelling, by bug."""
        spellings = {spelling for each in revisions for spelling in self.all_of(each)}
        rows = self._known if among is None else among
        found = {
            mention.pk: mention
            for some in _in_chunks(list(spellings))
            for mention in rows.filter(_spelled_like(some))
            if mention.revision in spellings
        }
        return sorted(found.values(), key=lambda mention: (mention.bug_id, mention.pk))

    def reverted_among(self, revisions: Iterable[Revision]) -> set[str]:
        """The labels of those that a commit on any bug reverts."""
        reverts = self.mentions_of(revisions, self._known.filter(tie=CommitRelation.REVERTED))
        return {self.fullest(mention.revision).label for mention in reverts}

    def _shown_with(self, revision: Revision) -> list[Revision]:
        """People mistype names and hashes, so a commit comment comes first, then the majority."""
        near = {other for part in _parts(revision) for other in self._by_part.get(part, ())}
        alike = [other for other in near if revision.is_same(other) or _same_hash(revision, other)]
        return sorted(alike, key=lambda other: (self._trust[other], repr(other)), reverse=True)

    def _completed(self, revision: Revision, other: Revision) -> Revision:
        is_posted = self._trust[other][0]
        same_hash = _same_hash(revision, other)
        if is_posted and same_hash and other.name:
            revision = replace(revision, name=other.name)
        if revision.name and other.name and revision.name != other.name:
            return revision
        is_longer = len(other.hash or "") > len(revision.hash or "")
        takes_hash = is_longer and (same_hash or is_posted or not hash_prefix(revision))
        hash_ = other.hash if takes_hash else revision.hash
        return Revision(revision.name or other.name, hash_, revision.svn or other.svn)


def commits_of(revisions: Iterable[Revision]) -> dict[Revision, Commit]:
    """The commit notice of each revision that was posted on some bug.

    A notice shows all of its commit's spellings, so no other mail needs to be asked.
    """
    wanted = list(dict.fromkeys(revisions))
    by_part: dict[str | int, list[Commit]] = defaultdict(list)
    for some in _in_chunks(wanted):
        for commit in Commit.objects.filter(_spelled_like(some)).order_by("bug_id", "pk"):
            for part in _parts(commit.revision):
                by_part[part].append(commit)
    found: dict[Revision, Commit] = {}
    for revision in wanted:
        for commit in (commit for part in _parts(revision) for commit in by_part[part]):
            if revision.is_same(commit.revision):
                found.setdefault(revision, commit)
    return found


def _in_chunks(revisions: list[Revision]) -> Iterator[list[Revision]]:
    return (revisions[start : start + CHUNK] for start in range(0, len(revisions), CHUNK))


def _same_hash(first: Revision, second: Revision) -> bool:
    both_are_long = bool(hash_prefix(first) and hash_prefix(second))
    return both_are_long and Revision(hash=first.hash).is_same(Revision(hash=second.hash))


def _parts(revision: Revision) -> Iterator[str | int]:
    return (part for part in (revision.name, hash_prefix(revision), revision.svn) if part)
