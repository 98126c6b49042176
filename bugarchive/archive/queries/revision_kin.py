"""Which commits are backports or reverts of which, by the repository or else by mail."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q

from bugarchive.archive.models import Commit, Kinship, Mention, RepositoryCommit
from bugarchive.archive.queries.repository_commits import (
    descendants_of,
    in_chunks,
    reachable,
    sources_of,
)
from bugarchive.archive.queries.revision_identity import RevisionIdentities
from bugarchive.archive.storage import fixed_sql
from bugarchive.fold.claims import CommitRelation
from bugarchive.fold.ledger import comparable_title
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision


class Descent(NamedTuple):
    """That `commit` is a backport of `source`, or reverts it."""

    commit: Revision
    source: Revision
    is_revert: bool


@dataclass(frozen=True, slots=True)
class Kin:
    """One commit's relatives, each in its fullest spelling.

    A backport is often picked from another backport, so `originals` and `backports` follow chains.
    """

    picked_from: tuple[Revision, ...] = ()
    originals: tuple[Revision, ...] = ()
    backports: tuple[Revision, ...] = ()
    reverts: tuple[Revision, ...] = ()
    reverted_by: tuple[Revision, ...] = ()


def kin_of(
    revisions: Iterable[Revision], identities: RevisionIdentities, mentions: Iterable[Mention]
) -> dict[Revision, Kin]:
    """The relatives of those `revisions` that have any, by their fullest spelling.

    `mentions` are theirs. Mail is asked only about commits that the repository lacks.
    """
    keys = {identities.fullest(each): identities.key_of(each) for each in revisions}
    told_on = {m.bug_id for m in mentions if m.tie and not identities.key_of(m.revision)}
    descents = [*_in_repository([key for key in keys.values() if key]), *_in_mail(sorted(told_on))]
    edges: list[dict[Revision, list[Revision]]] = [defaultdict(list) for _ in range(4)]
    sources, copies, reverts, undoers = edges
    for commit, source, is_revert in dict.fromkeys(descents):
        if commit != source:
            (reverts if is_revert else sources)[commit].append(source)
            (undoers if is_revert else copies)[source].append(commit)
    return {
        each: Kin(
            picked_from=tuple(sources.get(each, ())),
            originals=_newest_first(reachable([each], sources) - {each}),
            backports=_newest_first(reachable([each], copies) - {each}),
            reverts=tuple(reverts.get(each, ())),
            reverted_by=tuple(undoers.get(each, ())),
        )
        for each in keys.keys() & {*sources, *copies, *reverts, *undoers}
    }


def _newest_first(revisions: set[Revision]) -> tuple[Revision, ...]:
    return tuple(sorted(revisions, key=lambda each: (each.age, each.label), reverse=True))


def _in_repository(keys: Sequence[int]) -> list[Descent]:
    if not keys:
        return []
    rows = [*sources_of(keys, with_reverts=False), *descendants_of(keys, with_reverts=False)]
    for some in in_chunks(keys):
        reverts = Kinship.objects.filter(Q(commit__in=some) | Q(source__in=some), is_revert=True)
        rows += reverts.order_by("commit", "source").values_list("commit", "source", "is_revert")
    spellings = RepositoryCommit.objects.values_list("key", "name", "hash", "svn")
    revisions = {
        key: Revision(name, hash_, svn)
        for some in in_chunks(list({key for row in rows for key in row[:2]}))
        for key, name, hash_, svn in spellings.filter(key__in=some)
    }
    return [
        Descent(revisions[commit], revisions[source], undoes) for commit, source, undoes in rows
    ]


def _in_mail(bugs: Sequence[int]) -> list[Descent]:
    """All that the commits posted on these bugs show. The hook posts backports on the same bug."""
    descents: list[Descent] = []
    telling = [CommitRelation.PICKED.value, CommitRelation.REVERTED.value]
    for some in in_chunks(bugs):
        commits = fixed_sql.instances(Commit, "bug_id IN ? ORDER BY date, id", list(some))
        mentions = fixed_sql.instances(
            Mention, "bug_id IN ? AND tie IN ? ORDER BY id", list(some), telling
        )
        posted = {(c.bug_id, c.anchor): c for c in commits if c.revision != Revision()}
        said = [
            Descent(commit.revision, mention.revision, mention.tie == CommitRelation.REVERTED)
            for mention in mentions
            if (commit := posted.get((mention.bug_id, mention.anchor)))
        ]
        have_trailers = {descent.commit for descent in said if not descent.is_revert}
        descents += said
        descents += (
            d for d in _repeated_subjects(posted.values()) if d.commit not in have_trailers
        )
    identities = RevisionIdentities(each for descent in descents for each in descent[:2])
    fullest = identities.fullest
    return [
        Descent(fullest(commit), fullest(source), undoes) for commit, source, undoes in descents
    ]


def _repeated_subjects(commits: Iterable[Commit]) -> Iterator[Descent]:
    """A backport with no trailer repeats the author and subject of an earlier commit to trunk."""
    on_trunk: dict[tuple[int, str, str], Commit] = {}
    for commit in commits:
        likeness = (commit.bug_id, commit.author_address, comparable_title(commit.subject))
        if commit.branch == TRUNK:
            on_trunk[likeness] = commit
        elif likeness[2] and commit.branch[:1].isdecimal() and likeness in on_trunk:
            yield Descent(commit.revision, on_trunk[likeness].revision, is_revert=False)
