"""Read the stored commits' messages: the bugs they name, and what they backport or revert."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from django.db.models import Max, Min, Q, QuerySet

from bugarchive.archive.models import (
    Bug,
    Commit,
    DirtyBug,
    Kinship,
    NamedBug,
    Repository,
    RepositoryCommit,
)
from bugarchive.archive.queries.repository_commits import (
    bugs_concerned,
    find_commits,
    in_chunks,
)
from bugarchive.archive.storage.writing import insert, mark_dirty, writing
from bugarchive.fold.ledger import comparable_title
from bugarchive.fold.pushes import PUSH_ANCHOR
from bugarchive.gcc.commits import CommitNotice, commit_from_message
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.references import bug_numbers
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.topology import DAILY_BUMP, Topology
from bugarchive.sources.following import Status

BATCH_COMMITS = 5000
# Reading a message in full is slow, and few have a word like these.
KINSHIP_HINTS = ("cherry", "backport", "back-port", "revert")


def read_messages(on_status: Status) -> None:
    """Go on from the last commit read, and mark the bugs for which a commit is news."""
    commits = RepositoryCommit.objects.order_by("key")
    last = commits.aggregate(last=Max("key"))["last"] or 0
    while (repository := Repository.objects.first()) and repository.read_up_to < last:
        first, end = repository.read_up_to + 1, min(repository.read_up_to + BATCH_COMMITS, last)
        with writing() as stamp:
            _read_batch(first, end, repository.topology, stamp)
            Repository.objects.update(read_up_to=end)
        on_status(f"Reading messages: {end:,} of {last:,}")


def drop_commits(doomed: QuerySet[RepositoryCommit], stamp: int) -> int:
    """Delete commits and what was read from them, within the caller's write transaction."""
    keys = doomed.values("key")
    kinships = Kinship.objects.filter(Q(commit__in=keys) | Q(source__in=keys))
    named = NamedBug.objects.filter(commit__in=keys)
    _mark(
        {*named.values_list("commit", flat=True), *kinships.values_list("commit", flat=True)}, stamp
    )
    # Keys are given out again, and a backport that stays has to find its original anew.
    again = [doomed.aggregate(key=Min("key"))["key"], kinships.aggregate(key=Min("commit"))["key"]]
    kinships.delete()
    named.delete()
    if first := min(filter(None, again), default=None):
        Repository.objects.filter(read_up_to__gte=first).update(read_up_to=first - 1)
    return doomed.delete()[0]


def _read_batch(first: int, last: int, topology: Topology, stamp: int) -> None:
    NamedBug.objects.filter(commit__gte=first, commit__lte=last).delete()
    batch = RepositoryCommit.objects.filter(key__range=(first, last))
    named: list[tuple[int, int]] = []
    worth_a_look: set[int] = set()
    for key, branch, message in batch.values_list("key", "branch", "message"):
        named += [(key, number) for number in sorted(bug_numbers(message))]
        is_backport = branch != TRUNK and message != DAILY_BUMP
        if is_backport or _has_hint(message):
            worth_a_look.add(key)
    insert(NamedBug, named)
    worth_a_look.update(_earlier_backports(first, last))
    for keys in in_chunks(sorted(worth_a_look)):
        _find_kin(list(RepositoryCommit.objects.filter(key__in=keys).order_by("key")), topology)
    _mark({key for key, _ in named} | worth_a_look, stamp)


def _earlier_backports(first: int, last: int) -> list[int]:
    """Now and then a branch gets a fix before trunk does, and a run falls between the two."""
    new = NamedBug.objects.filter(commit__gte=first, commit__lte=last, commit__branch=TRUNK)
    earlier = NamedBug.objects.filter(number__in=new.values("number"), commit__lt=first)
    return list(earlier.exclude(commit__branch=TRUNK).values_list("commit", flat=True))


def _find_kin(commits: list[RepositoryCommit], topology: Topology) -> None:
    Kinship.objects.filter(commit__in=[commit.key for commit in commits]).delete()
    notices = {commit: _notice(commit) for commit in commits if _has_hint(commit.message)}
    found = find_commits(r for each in notices.values() for r in (*each.picked_from, *each.reverts))

    def named(commit: RepositoryCommit, revisions: Iterable[Revision]) -> list[RepositoryCommit]:
        return list(dict.fromkeys(found[r] for r in revisions if found.get(r, commit) != commit))

    picks = [(c, source) for c, each in notices.items() for source in named(c, each.picked_from)]
    have_trailers = {commit for commit, _ in picks}
    others = [c for c in commits if c.branch != TRUNK and c not in have_trailers]
    picks += _unmarked_backports(others, topology)
    insert(Kinship, [(commit.key, source.key, False) for commit, source in picks])
    reverts = {
        (commit.key, _as_its_branch_has_it(source, commit, topology), True)
        for commit, notice in notices.items()
        for source in named(commit, notice.reverts)
    }
    insert(Kinship, sorted(reverts))


def _has_hint(message: str) -> bool:
    lower = message.lower()
    return any(hint in lower for hint in KINSHIP_HINTS)


def _notice(commit: RepositoryCommit) -> CommitNotice:
    return commit_from_message(commit.message, None, commit.branch)


def _as_its_branch_has_it(
    source: RepositoryCommit, revert: RepositoryCommit, shape: Topology
) -> int:
    """A revert that was picked from trunk still names trunk's commit, but undoes the backport."""
    if shape.contains(revert.seat, source.seat):
        return source.key
    picks = Kinship.objects.filter(source=source.key, is_revert=False).order_by("commit")
    here = picks.filter(commit__branch=revert.branch, commit__depth__lt=revert.depth)
    return here.values_list("commit", flat=True).last() or source.key


def _unmarked_backports(
    commits: list[RepositoryCommit], topology: Topology
) -> Iterator[tuple[RepositoryCommit, RepositoryCommit]]:
    """Each with the trunk commit of the same author and subject, which shares a bug with it.

    Where it names no bug, the two must have been authored in the same second.
    """
    trunk = RepositoryCommit.objects.filter(branch=TRUNK).defer("message")
    bugs = {commit: bug_numbers(commit.message) for commit in commits}
    twins: dict[object, list[RepositoryCommit]] = defaultdict(list)
    for numbers in in_chunks(sorted(set().union(*bugs.values()))):
        pairs = list(NamedBug.objects.filter(number__in=numbers).values_list("number", "commit"))
        on_trunk = trunk.in_bulk({key for _, key in pairs})
        for number, key in pairs:
            twins[number] += [on_trunk[key]] if key in on_trunk else []
    at_once = RepositoryCommit.objects.filter(authored__in={commit.authored for commit in commits})
    for twin in at_once.defer("message"):
        twins[twin.authored] += [twin] if twin.branch == TRUNK else []
    for commit in commits:
        alike = [
            twin
            for sign in (*bugs[commit], commit.authored)
            for twin in twins[sign]
            if _is_copy(commit, twin) and not topology.contains(commit.seat, twin.seat)
        ]
        if alike:
            yield commit, max(alike, key=partial(_likeness, commit))


def _is_copy(commit: RepositoryCommit, twin: RepositoryCommit) -> bool:
    is_same_author = commit.author_address == twin.author_address or (
        commit.author_name == twin.author_name != ""
    )
    return is_same_author and comparable_title(commit.subject) == comparable_title(twin.subject)


def _likeness(commit: RepositoryCommit, twin: RepositoryCommit) -> tuple[bool, bool, int]:
    """A fix that was reverted and made again has two candidates: take the last before the copy."""
    is_earlier = twin.date <= commit.date
    return twin.authored == commit.authored, is_earlier, twin.depth if is_earlier else -twin.depth


def _mark(keys: set[int], stamp: int) -> None:
    """Mark the bugs that these commits concern, unless they were posted there anyway."""
    for some in in_chunks(sorted(keys)):
        concerned = bugs_concerned(some)
        numbers = list(concerned)
        posted: dict[int, set[object]] = defaultdict(set)
        notices = Commit.objects.filter(bug__in=numbers).exclude(anchor__startswith=PUSH_ANCHOR)
        for number, *names in notices.values_list("bug", "hash", "svn"):
            posted[number].update(filter(None, names))
        hashes = RepositoryCommit.objects.filter(key__in=some).values_list("key", "hash", "svn")
        names_of = {key: {hash_, svn} for key, hash_, svn in hashes}
        held = Bug.objects.filter(key__in=numbers).values_list("key", flat=True)
        stale = [n for n in held if any(not names_of[key] & posted[n] for key in concerned[n])]
        # A fold that is under way has not seen these commits.
        stale += DirtyBug.objects.filter(key__in=numbers).values_list("key", flat=True)
        mark_dirty(stale, stamp)
