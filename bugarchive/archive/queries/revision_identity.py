"""All spellings of one commit are one revision, once the repository or any mail has joined them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any

from bugarchive.archive.models import Mention
from bugarchive.archive.queries.repository_commits import (
    SPELLED_LIKE,
    CommitFinder,
    in_chunks,
    parts_of,
)
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.writing import database_time
from bugarchive.bugmail.notification import Person
from bugarchive.fold.claims import CommitRelation, hash_prefix
from bugarchive.gcc.revisions import Revision, RevisionMap
from bugarchive.gcc.roles import Role

# A commit has three kinds of spelling, and each look-up may bring one more.
MAX_HOPS = 3

# The spellings that mail uses, with how often, and the repository's. Every page asks this.
SPELLINGS = f"""
    SELECT name, hash, svn, COUNT(CASE WHEN tie = 'posted' THEN 1 END), COUNT(*), NULL
    FROM archive_mention WHERE ({SPELLED_LIKE}) {{dated}} GROUP BY name, hash, svn
    UNION ALL
    SELECT name, hash, svn, 0, "key", branch FROM archive_repositorycommit WHERE {SPELLED_LIKE}"""
COMMIT_COLUMNS = "name, hash, svn, branch, date, author_name, author_address, subject"
KNOWN_COMMITS = f"""
    SELECT bug_id, {COMMIT_COLUMNS} FROM archive_commit WHERE {SPELLED_LIKE}
    UNION ALL SELECT 0, {COMMIT_COLUMNS} FROM archive_repositorycommit WHERE {SPELLED_LIKE}"""
REVERTED_ON_OWN_BRANCH = """
    SELECT source_id FROM archive_kinship
    JOIN archive_repositorycommit AS revert ON revert."key" = commit_id
    JOIN archive_repositorycommit AS source ON source."key" = source_id
    WHERE is_revert AND revert.branch = source.branch AND source_id IN ?"""


@dataclass(frozen=True, slots=True)
class KnownCommit:
    """A commit's author and subject, from the repository or from its notice on some bug."""

    revision: Revision
    branch: str
    date: datetime | None
    author_name: str
    author_address: str
    subject: str

    @property
    def author(self) -> Person:
        return Person(self.author_address, self.author_name)


class RevisionIdentities:
    """What the archive knows of how some revisions are spelled, or knew `before` some time."""

    def __init__(self, revisions: Iterable[Revision], before: datetime | None = None) -> None:
        self._trust: dict[Revision, tuple[bool, int]] = {}
        self._by_part: dict[str | int, set[Revision]] = defaultdict(set)
        self._fullest: dict[Revision, Revision] = {}
        self._all: dict[Revision, list[Revision]] = {}
        self._before = before
        self._repository = CommitFinder[int]()
        asked: set[str | int] = set()
        wanted = set(revisions)
        for _ in range(MAX_HOPS):
            unasked = [revision for revision in wanted if not asked.issuperset(_parts(revision))]
            asked.update(part for revision in unasked for part in _parts(revision))
            for some in in_chunks(unasked):
                self._learn(some)
            wanted = {*self._trust, *self._repository.filed}

    def _learn(self, revisions: Sequence[Revision]) -> None:
        for name, hash_, svn, posted, count_or_key, branch in _spellings(revisions, self._before):
            spelling = Revision(name, hash_, svn)
            if branch:
                self._repository.add(spelling, branch, count_or_key)
                continue
            self._trust[spelling] = (posted > 0, count_or_key)
            for part in _parts(spelling):
                self._by_part[part].add(spelling)

    def fullest(self, revision: Revision) -> Revision:
        """The same value for every spelling of one commit. The repository's word is final."""
        if (known := self._fullest.get(revision)) is None:
            known = self._fullest[revision] = self._work_out_fullest(revision)
        return known

    def _work_out_fullest(self, revision: Revision) -> Revision:
        if exact := self._repository.filed and self._repository.commit_of(revision):
            return exact
        in_mail = self._fullest_in_mail(revision)
        return (self._repository.filed and self._repository.commit_of(in_mail)) or in_mail

    def key_of(self, revision: Revision) -> int | None:
        """The key of its RepositoryCommit, if it has one."""
        filed = self._repository.filed
        return filed.get(self.fullest(revision)) if filed else None

    def is_ambiguous(self, revision: Revision) -> bool:
        """Whether it spells several commits of the repository."""
        return self._repository.is_ambiguous(revision)

    def _fullest_in_mail(self, revision: Revision) -> Revision:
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
        if (known := self._all.get(fullest)) is None:
            known = self._all[fullest] = self._work_out_all(fullest)
        return known

    def _work_out_all(self, fullest: Revision) -> list[Revision]:
        near = (
            s for each in {fullest, self._fullest_in_mail(fullest)} for s in self._shown_with(each)
        )
        return [s for s in dict.fromkeys(near) if self.fullest(s).label == fullest.label]

    def mentions_of(self, revisions: Iterable[Revision], role: Role | None = None) -> list[Mention]:
        """The rows that name one of `revisions` in any spelling, by bug."""
        return self._mentions(revisions, "role = ?" if role else "", role and role.value)

    def reverted_among(self, revisions: Iterable[Revision]) -> set[str]:
        """The labels of those that a commit reverts, on any bug or in the repository."""
        revisions = list(revisions)
        reverts = self._mentions(revisions, "tie = ?", CommitRelation.REVERTED.value)
        posted = {self.fullest(mention.revision).label for mention in reverts}
        return posted | self.reverted_in_repository(revisions)

    def _mentions(
        self, revisions: Iterable[Revision], also: str, value: str | None
    ) -> list[Mention]:
        spellings = {spelling for each in revisions for spelling in self.all_of(each)}
        condition = f"({SPELLED_LIKE}) AND {also}" if also else SPELLED_LIKE
        found = {
            mention.pk: mention
            for some in in_chunks(list(spellings))
            for mention in fixed_sql.instances(
                Mention, condition, *parts_of(some), *filter(None, [value])
            )
            if mention.revision in spellings
            if not self._before or (mention.date and mention.date < self._before)
        }
        return sorted(found.values(), key=lambda mention: (mention.bug_id, mention.pk))

    def reverted_in_repository(self, revisions: Iterable[Revision]) -> set[str]:
        """The labels of those that were reverted on their own branch."""
        commits = {key: each for each in revisions if (key := self.key_of(each))}
        return {
            self.fullest(commits[key]).label
            for some in in_chunks(list(commits))
            for (key,) in fixed_sql.rows(REVERTED_ON_OWN_BRANCH, list(some))
        }

    def _shown_with(self, revision: Revision) -> list[Revision]:
        """People mistype names and hashes, so a commit comment comes first, then the majority."""
        near = {other for part in _parts(revision) for other in self._by_part.get(part, ())}
        alike = [other for other in near if revision.is_same(other) or _same_hash(revision, other)]
        if len(alike) < 2:
            return alike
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


def commits_of(revisions: Iterable[Revision]) -> dict[Revision, KnownCommit]:
    """The repository's commit for each revision, or else the notice posted on some bug.

    A notice shows all of its commit's spellings, so no other mail needs to be asked.
    """
    wanted = list(dict.fromkeys(revisions))
    exact, posted = CommitFinder[KnownCommit](), RevisionMap[KnownCommit]()
    for some in in_chunks(wanted):
        rows = fixed_sql.rows(KNOWN_COMMITS, *parts_of(some), *parts_of(some))
        for bug, name, hash_, svn, branch, date, *rest in sorted(rows, key=itemgetter(0)):
            when = date and fixed_sql.aware(date)
            commit = KnownCommit(Revision(name, hash_, svn), branch, when, *rest)
            if bug:
                posted.add(commit.revision, commit)
            else:
                exact.add(commit.revision, commit.branch, commit)
    found = {revision: commits[0] for revision in wanted if (commits := posted.get(revision))}
    return found | exact.values_of(wanted)


def _spellings(revisions: Sequence[Revision], before: datetime | None) -> list[tuple[Any, ...]]:
    parts, limit = parts_of(revisions), [database_time(before.astimezone(UTC))] if before else []
    sql = SPELLINGS.format(dated="AND date < ?" if before else "")
    return fixed_sql.rows(sql, *parts, *limit, *parts)


def _same_hash(first: Revision, second: Revision) -> bool:
    both_are_long = bool(hash_prefix(first) and hash_prefix(second))
    return both_are_long and Revision(hash=first.hash).is_same(Revision(hash=second.hash))


def _parts(revision: Revision) -> Iterator[str | int]:
    return (part for part in (revision.name, hash_prefix(revision), revision.svn) if part)
