"""Look up the repository's commits: by any spelling, by bug, and by backport or revert."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Generic, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from bugarchive.archive.models import (
    Commit,
    Kinship,
    Mention,
    NamedBug,
    Repository,
    RepositoryCommit,
)
from bugarchive.fold.claims import HASH_PREFIX_LENGTH, hash_prefix
from bugarchive.fold.pushes import Push
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.topology import Seat, Topology

T = TypeVar("T")

CHUNK = 2000
SPELLED_LIKE = "name IN ? OR hash_prefix IN ? OR svn IN ?"
# The revert of a backport of a re-landing is four steps from the first commit.
MOST_STEPS = 6


def in_chunks(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Pieces that are short enough for one `IN (...)`."""
    return (values[start : start + CHUNK] for start in range(0, len(values), CHUNK))


def stored_topology() -> Topology | None:
    """None with mail alone."""
    repository = Repository.objects.first()
    return repository.topology if repository else None


def parts_of(revisions: Iterable[Revision]) -> tuple[list[str], list[str], list[int]]:
    """The names, hash prefixes and Subversion numbers of some revisions: SPELLED_LIKE's values."""
    revisions = list(revisions)
    return (
        list({each.name for each in revisions if each.name}),
        list({prefix for each in revisions if (prefix := hash_prefix(each))}),
        list({each.svn for each in revisions if each.svn}),
    )


def spelled_like(revisions: Iterable[Revision]) -> Q:
    """The rows, of mail or of the repository, that may name one of `revisions`."""
    names, prefixes, numbers = parts_of(revisions)
    return Q(name__in=names) | Q(hash_prefix__in=prefixes) | Q(svn__in=numbers)


def is_named_in(mentions: QuerySet[Mention]) -> Q:
    """The commits that one of `mentions` may name. Each part asks its own index."""
    parts = ("name", "hash_prefix", "svn")
    return Q(
        *(Exists(mentions.filter(**{part: OuterRef(part)})) for part in parts), _connector=Q.OR
    )


def revisions_in(
    rows: QuerySet[RepositoryCommit] | QuerySet[Mention] | QuerySet[Commit],
) -> set[Revision]:
    """The revisions as these rows spell them."""
    return {Revision(*names) for names in rows.order_by().values_list("name", "hash", "svn")}


def tip_of(branch: str, topology: Topology) -> Seat:
    """The last stored commit of trunk or of a series, which is its fork until it has one."""
    depth = stored_depth(branch)
    return Seat(branch, depth) if depth else Seat(TRUNK, topology.forks.get(branch, 0))


def stored_depth(branch: str) -> int:
    """The depth of the branch's last stored commit, or 0."""
    depths = RepositoryCommit.objects.filter(branch=branch).values_list("depth", flat=True)
    return depths.order_by("-depth").first() or 0


def seats_of(hashes: Sequence[str]) -> dict[str, Seat]:
    """Where the stored commits among these whole hashes sit."""
    wanted = set(hashes)
    prefixes = {each[:HASH_PREFIX_LENGTH] for each in hashes}
    rows = RepositoryCommit.objects.filter(hash_prefix__in=prefixes)
    return {
        hash_: Seat(branch, depth)
        for hash_, branch, depth in rows.values_list("hash", "branch", "depth")
        if hash_ in wanted
    }


class CommitFinder(Generic[T]):
    """Values filed under commits of the repository, and found by a spelling that fits just one."""

    def __init__(self) -> None:
        self.filed: dict[Revision, T] = {}
        self._by_part: dict[str | int | None, set[Revision]] = defaultdict(set)
        self._on_trunk: set[Revision] = set()

    def add(self, commit: Revision, branch: str, value: T) -> None:
        self.filed[commit] = value
        for part in (commit.name, hash_prefix(commit), commit.svn):
            if part:
                self._by_part[part].add(commit)
        if branch == TRUNK:
            self._on_trunk.add(commit)

    def commit_of(self, spelling: Revision) -> Revision | None:
        """The hash comes first: a clone without the release branch makes GCC's scripts miscount."""
        near = self._by_part[hash_prefix(spelling)]
        hashed = {commit for commit in near if str(commit.hash).startswith(str(spelling.hash))}
        numbered = self._by_part[spelling.svn]
        # One Subversion commit could change several branches.
        choices = (hashed, self._by_part[spelling.name], numbered, numbered & self._on_trunk)
        return next((next(iter(commits)) for commits in choices if len(commits) == 1), None)

    def is_ambiguous(self, spelling: Revision) -> bool:
        """Whether several commits fit, so that `commit_of` chose none."""
        near = self._by_part[hash_prefix(spelling)]
        hashed = [commit for commit in near if str(commit.hash).startswith(str(spelling.hash))]
        return max(len(hashed), len(self._by_part[spelling.svn])) > 1

    def values_of(self, spellings: Iterable[Revision]) -> dict[Revision, T]:
        return {each: self.filed[commit] for each in spellings if (commit := self.commit_of(each))}


def find_commits(revisions: Iterable[Revision]) -> dict[Revision, RepositoryCommit]:
    """The commit of each revision that spells exactly one. A message is loaded when asked for."""
    wanted = list(dict.fromkeys(revisions))
    finder = CommitFinder[RepositoryCommit]()
    for some in in_chunks(wanted):
        for commit in RepositoryCommit.objects.filter(spelled_like(some)).defer("message"):
            finder.add(commit.revision, commit.branch, commit)
    return finder.values_of(wanted)


def descendants_of(keys: Iterable[int], *, with_reverts: bool) -> list[tuple[int, int, bool]]:
    """(commit, source, is_revert) for the backports of these commits, theirs, and so on."""
    return _follow("source", set(keys), with_reverts)


def sources_of(keys: Iterable[int], *, with_reverts: bool) -> list[tuple[int, int, bool]]:
    """(commit, source, is_revert) for what these commits were picked from, and so on back."""
    return _follow("commit", set(keys), with_reverts)


def _follow(side: str, keys: set[int], with_reverts: bool) -> list[tuple[int, int, bool]]:
    kinships = Kinship.objects.all() if with_reverts else Kinship.objects.filter(is_revert=False)
    rows = kinships.values_list("commit", "source", "is_revert")
    found: list[tuple[int, int, bool]] = []
    seen = set(keys)
    for _ in range(MOST_STEPS):
        step = [
            row for some in in_chunks(list(keys)) for row in rows.filter(**{f"{side}__in": some})
        ]
        found += sorted(step)
        keys = {key for commit, source, _ in step for key in (commit, source)} - seen
        seen |= keys
    return found


def reachable(starts: Iterable[T], edges: dict[T, list[T]]) -> set[T]:
    """The keys that `edges` lead to from `starts`, and those themselves."""
    found, waiting = set(starts), list(starts)
    while waiting:
        fresh = set(edges.get(waiting.pop(), ())) - found
        found |= fresh
        waiting += fresh
    return found


def bugs_concerned(keys: Sequence[int]) -> dict[int, list[int]]:
    """By bug, those of the commits that name it, or that backport or revert one that does."""
    sources: dict[int, list[int]] = defaultdict(list)
    for commit, source, _ in sources_of(keys, with_reverts=True):
        sources[commit].append(source)
    named: dict[int, list[int]] = defaultdict(list)
    for some in in_chunks(list(reachable(keys, sources))):
        for key, number in NamedBug.objects.filter(commit__in=some).values_list("commit", "number"):
            named[key].append(number)
    concerned: dict[int, list[int]] = defaultdict(list)
    for key in keys:
        for number in {number for kin in reachable([key], sources) for number in named[kin]}:
            concerned[number].append(key)
    return concerned


def pushes_for(numbers: Sequence[int]) -> dict[int, list[Push]]:
    """For each of GCC's bugs, the commits that name it, with their backports and reverts."""
    naming: dict[int, set[int]] = defaultdict(set)
    for number, key in NamedBug.objects.filter(number__in=numbers).values_list("number", "commit"):
        naming[number].add(key)
    named = set().union(*naming.values())
    descendants: dict[int, list[int]] = defaultdict(list)
    for commit, source, _ in descendants_of(named, with_reverts=True):
        descendants[source].append(commit)
    keys = reachable(named, descendants)
    originals: dict[int, list[int]] = defaultdict(list)
    for commit, source, _ in sources_of(keys, with_reverts=False):
        originals[commit].append(source)
    commits = RepositoryCommit.objects.in_bulk(reachable(keys, originals))
    return {
        number: [
            _push(commit, [commits[key] for key in originals[commit.key]], own)
            for commit in sorted((commits[k] for k in reachable(own, descendants)), key=in_time)
        ]
        for number, own in naming.items()
    }


def in_time(commit: RepositoryCommit) -> tuple[datetime, bool, str, int]:
    """A sort key: by the time of commit, and trunk first within a second."""
    return commit.date, commit.branch != TRUNK, commit.branch, commit.depth


def _push(commit: RepositoryCommit, originals: list[RepositoryCommit], naming: set[int]) -> Push:
    telling = next((each for each in (commit, *originals) if each.key in naming), commit)
    return Push(
        revision=commit.revision,
        branch=commit.branch,
        date=commit.date,
        author_name=commit.author_name,
        author_address=commit.author_address,
        subject=commit.subject,
        message=telling.message,
        picked_from=tuple(each.revision for each in sorted(originals, key=in_time)),
    )
