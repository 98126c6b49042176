"""Keep a local copy of a remote epoch. The caller holds the mirror's lock."""

import hashlib
import re
import shutil
from datetime import datetime
from pathlib import Path

from bugarchive.errors import UserError

from . import git
from .epoch import BRANCH, tip
from .following import Status
from .manifest import RemoteEpoch, challenge_error, raise_if_busy

# How much of an epoch's end is looked at before the epoch is taken for too old.
SAMPLE_COMMITS = 5000

_BUSY = re.compile(r"returned error: (?:429|503)")


def is_tip_of(commit: str | None, remote: RemoteEpoch) -> bool:
    """Whether the epoch ends at `commit`. Its fingerprint is the SHA-1 of `git show-ref`."""
    refs = f"{commit} {BRANCH}\n".encode()
    return hashlib.sha1(refs, usedforsecurity=False).hexdigest() == remote.fingerprint


def is_current(repository: Path, remote: RemoteEpoch) -> bool:
    """Whether the mirror has all that the manifest lists for the epoch."""
    return repository.exists() and is_tip_of(tip(repository), remote)


def fetch(
    repository: Path, remote: RemoteEpoch, timeout: float, on_status: Status, *options: str
) -> None:
    """Bring the mirror up to date. public-inbox lists no empty epoch, so that is a failure."""
    try:
        git.fetch(
            repository,
            remote.url,
            [f"+{BRANCH}:{BRANCH}"],
            *options,
            on_line=lambda line: on_status(f"Epoch {remote.number}: {line}"),
            timeout=timeout,
        )
    except git.NotGitError:
        raise challenge_error(remote.url) from None
    except git.GitError as error:
        if _BUSY.search(str(error)):
            raise_if_busy(remote.url, timeout)
        raise UserError(f"Cannot fetch {remote.url}: {error}") from None


def tip_if_older(
    repository: Path, remote: RemoteEpoch, since: datetime, timeout: float, on_status: Status
) -> str | None:
    """The last commit of an epoch that ended before `since`, or None if it has newer mail.

    The manifest's `modified` is the time of the last commit alone, which public-inbox takes from
    that mail's own headers. One late or misdated mail would hide the epoch, so its end is fetched.
    """
    sample = repository.with_suffix(".sample")
    try:
        fetch(sample, remote, timeout, on_status, f"--depth={SAMPLE_COMMITS}")
        times = git.run(sample, "log", "--format=%ct", BRANCH).split()
        return tip(sample) if max(map(int, times), default=0) < since.timestamp() else None
    except UserError as error:
        if "does not support shallow" in str(error):  # A plain web server has only whole epochs.
            return None
        raise
    finally:
        shutil.rmtree(sample, ignore_errors=True)


def tidy(repository: Path, *, drop_old_history: bool) -> None:
    """Repack if it is due. `drop_old_history` also erases what a purge has dropped."""
    how = "--prune=now" if drop_old_history else "--auto"
    git.run(repository, "-c", "gc.autoDetach=false", "gc", "--quiet", how)


def has_commit(repository: Path, commit: str) -> bool:
    """Whether the mirror holds the commit, on its branch or not."""
    return git.succeeds(repository, "cat-file", "-e", f"{commit}^{{commit}}")


def common_ancestor(repository: Path, one: str, other: str) -> str | None:
    """The last commit that two histories share, if any."""
    try:
        return git.run(repository, "merge-base", one, other)
    except git.GitError:
        return None
