"""Bring the stored commits in step with GCC's repository.

Like ingest, it has two resumable passes: store the commits, then read their messages. Ancestors
are stored first and already under their final names, so whatever a killed run leaves is true.
"""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from django.conf import settings
from django.db.models import Max, Q
from django.utils import timezone
from filelock import FileLock

from bugarchive.archive.ingest.git_survey import Survey, survey_clone
from bugarchive.archive.ingest.kinship import drop_commits, read_messages
from bugarchive.archive.ingest.sync import mirrors_folder
from bugarchive.archive.models import Repository, RepositoryCommit
from bugarchive.archive.storage.writing import Row, database_time, insert, writing
from bugarchive.errors import UserError
from bugarchive.fold.claims import HASH_PREFIX_LENGTH
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.topology import Seat, Topology
from bugarchive.sources.clone import Clone, CommitObject, mirror_of, opened, repository_address
from bugarchive.sources.following import Status

BATCH_COMMITS = 5000
LONGEST_SUBJECT = 300
# Four bytes to a character still fit into an entry of PostgreSQL's index.
LONGEST_AUTHOR = 200
FROM_SVN = re.compile(r"From-SVN: r?(\d{1,7})$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class GitCounts:
    """What one run did, and the totals after it. `dropped` commits were rewritten or renamed."""

    new: int
    dropped: int
    commits: int
    branches: int
    releases: int
    warnings: tuple[str, ...]


def followed_repository() -> str | None:
    """The path or URL that `sync-git` last read without refusing it."""
    return Repository.objects.values_list("address", flat=True).first()


def sync_repository(typed: str | None, on_status: Status = lambda text: None) -> GitCounts:
    """Import what is new. The bugs that this concerns are left marked for `fold_dirty_bugs`."""
    address = followed_repository() if typed is None else repository_address(typed)
    if address is None:
        raise UserError("no repository is followed yet: give sync-git a clone of GCC, or its URL")
    with _only_importer(on_status), opened(address, mirrors_folder(), on_status) as clone:
        on_status("Comparing branches")
        survey, dropped = survey_clone(clone, _stored().topology), 0
        while survey.outdated:
            dropped += _drop_deeper_than(survey.outdated)
            survey = survey_clone(clone, _stored().topology)
        _import(address, clone, survey, on_status)
    return GitCounts(
        new=len(survey.new),
        dropped=dropped,
        commits=RepositoryCommit.objects.count(),
        branches=len(survey.topology.forks),
        releases=len(survey.topology.tags),
        warnings=tuple(survey.warnings),
    )


def forget_repository() -> int:
    """Go back to mail alone, and delete our mirror. Returns the number of commits dropped."""
    with _only_importer(lambda text: None):
        address = followed_repository()
        dropped = _drop_deeper_than([Seat(TRUNK, 0)])
        with writing():
            Repository.objects.all().delete()
        if address:
            shutil.rmtree(mirror_of(address, mirrors_folder()), ignore_errors=True)
    return dropped


def read_repository_again() -> None:
    """For `rebuild`: read every stored message anew. The repository itself is not needed."""
    with _only_importer(lambda text: None):
        with writing():
            Repository.objects.update(read_up_to=0)
        read_messages(lambda text: None)


def _stored() -> Repository:
    return Repository.objects.first() or Repository()


def _import(address: str, clone: Clone, survey: Survey, on_status: Status) -> None:
    stored, topology = _stored(), survey.topology
    is_changed = bool(survey.new) or topology != stored.topology or not stored.is_whole
    if is_changed:
        with writing():
            # A release is announced only once all its commits and backports are known.
            _save(replace(topology, tags=stored.topology.tags), address=address, is_whole=False)
        _store_commits(clone, survey, on_status)
    read_messages(on_status)
    if is_changed:
        with writing():
            _save(topology, is_whole=True)
    Repository.objects.update(address=address, reached=timezone.now())


def _save(topology: Topology, **fields: object) -> None:
    shape = {"basepoints": topology.basepoints, "forks": topology.forks, "tags": topology.tags}
    Repository.objects.update_or_create(pk=1, defaults=shape | fields)


def _store_commits(clone: Clone, survey: Survey, on_status: Status) -> None:
    commits, done = clone.commits(survey.new), 0
    while batch := list(islice(commits, BATCH_COMMITS)):
        rows = [_row(commit, survey.new[commit.hash], survey.topology) for commit in batch]
        with writing():
            last = RepositoryCommit.objects.aggregate(last=Max("key"))["last"] or 0
            keyed = [(key, *row) for key, row in enumerate(rows, last + 1)]
            # Another host that shares the database may be importing the same commits.
            insert(RepositoryCommit, keyed, on_conflict="ON CONFLICT DO NOTHING")
        done += len(batch)
        on_status(f"Storing commits: {done:,} of {len(survey.new):,}")


def _row(commit: CommitObject, seat: Seat, topology: Topology) -> Row:
    message = commit.message
    from_svn = FROM_SVN.match(message, message.rfind("\nFrom-SVN: ") + 1)
    return (
        *seat,
        topology.name_of(seat),
        commit.hash,
        commit.hash[:HASH_PREFIX_LENGTH],
        int(from_svn[1]) if from_svn else None,
        database_time(datetime.fromtimestamp(commit.committed, UTC)),
        database_time(datetime.fromtimestamp(commit.authored, UTC)),
        commit.author_name[:LONGEST_AUTHOR],
        commit.author_address[:LONGEST_AUTHOR],
        message[:LONGEST_SUBJECT].partition("\n")[0].strip(),
        message,
    )


def _drop_deeper_than(seats: list[Seat]) -> int:
    """Delete those commits with all that descend from them, and the refs that pointed at them."""
    stored = _stored().topology
    on_trunk = min((seat.depth for seat in seats if seat.branch == TRUNK), default=None)

    def survives(depth: int) -> bool:
        return on_trunk is None or depth <= on_trunk

    cuts = {*seats, *(Seat(name, 0) for name, fork in stored.forks.items() if not survives(fork))}
    kept = Topology(
        {major: depth for major, depth in stored.basepoints.items() if survives(depth)},
        {series: fork for series, fork in stored.forks.items() if Seat(series, 0) not in cuts},
    )
    tags = tuple(
        tag
        for tag in stored.tags
        if tag.series in kept.forks
        and not any(tag.seat.branch == branch and tag.seat.depth > depth for branch, depth in cuts)
    )
    deeper = Q(*(Q(branch=branch, depth__gt=depth) for branch, depth in cuts), _connector=Q.OR)
    with writing() as stamp:
        dropped = drop_commits(RepositoryCommit.objects.filter(deeper), stamp)
        _save(replace(kept, tags=tags), is_whole=False)
    return dropped


@contextmanager
def _only_importer(on_status: Status) -> Iterator[None]:
    on_status("Waiting for another sync-git")
    with FileLock(Path(settings.DATA_DIR, "sync-git.lock")):
        yield
