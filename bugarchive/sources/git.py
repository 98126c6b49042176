"""Run git on a bare repository, and fetch into one."""

import io
import math
import os
import shutil
import subprocess
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

from bugarchive.errors import UserError

from .following import TIMEOUT_SECONDS, Status, printable

_WEB = ("http", "https")
# What git says when it is served a page in the place of its protocol.
_NOT_GIT = (
    "is this a git repository",
    "not valid: could not determine",
    "invalid server response",
    "couldn't find remote ref",
)


class GitError(UserError):
    """git failed. The message is its word on why."""


class NotGitError(GitError):
    """The address answered, but with a web page or with none of the branches asked for."""


class Pipes(NamedTuple):
    """The two ends of a running git."""

    stdin: IO[bytes]
    stdout: IO[bytes]


@contextmanager
def running(repository: Path, *arguments: str) -> Iterator[Pipes]:
    """Talk to git on a bare repository. Leaving early ends it; leaving in order checks it."""
    with _start(repository, arguments, subprocess.PIPE) as process:
        yield Pipes(cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout))
        errors = process.communicate()[1]
    if process.returncode:
        raise _failure(errors.decode(errors="replace").splitlines())


def run(repository: Path, *arguments: str) -> str:
    """What git prints on a bare repository. Raises GitError if it fails."""
    with _start(repository, arguments, subprocess.PIPE) as process:
        output, errors = (data.decode(errors="replace") for data in process.communicate())
    if process.returncode:
        raise _failure(errors.splitlines())
    return output.strip()


def succeeds(repository: Path, *arguments: str) -> bool:
    """Whether git ends with status 0."""
    try:
        run(repository, *arguments)
    except GitError:
        return False
    return True


def run_with_progress(
    repository: Path, *arguments: str, on_line: Status, protocols: Sequence[str] = _WEB
) -> None:
    """Run git, and pass on each line of its progress."""
    last_lines: deque[str] = deque(maxlen=20)
    with _start(repository, arguments, subprocess.STDOUT, protocols) as process:
        # Text mode also ends a line at the CR with which git redraws its progress.
        for line in io.TextIOWrapper(cast(IO[bytes], process.stdout), errors="replace"):
            last_lines.append(line)
            on_line(printable(line).strip())
        process.wait()
    if process.returncode:
        raise _failure(list(last_lines))


def fetch(
    repository: Path,
    url: str,
    refspecs: Sequence[str],
    *options: str,
    on_line: Status,
    timeout: float = TIMEOUT_SECONDS,
    protocols: Sequence[str] = _WEB,
) -> None:
    """Fetch into a bare repository, which is made if need be. The caller holds its lock.

    No ref is ever deleted: git takes a web page of one line for an empty repository, so pruning
    would empty the mirror. Such an answer raises NotGitError and changes nothing.
    """
    if not repository.exists():
        _create(repository)
    _remove_leftovers(repository)
    try:
        run_with_progress(
            repository,
            *("-c", "http.lowSpeedLimit=1", "-c", f"http.lowSpeedTime={math.ceil(timeout)}"),
            # Commits that a rewrite dropped stay until the caller has looked at them.
            *("-c", "gc.auto=0", "-c", "maintenance.auto=false"),
            *("fetch", "--progress", "--no-tags", "--no-recurse-submodules", *options),
            *("--no-prune", "--write-fetch-head", "--end-of-options", url, *refspecs),
            on_line=on_line,
            protocols=protocols,
        )
    except GitError as error:
        if not any(words in str(error) for words in _NOT_GIT):
            raise
    # FETCH_HEAD lists every ref that the server offered for the refspecs, changed or not.
    offered = repository / "FETCH_HEAD"
    if not offered.exists() or not offered.stat().st_size:
        raise NotGitError(f"{url} answered with a web page, or has none of the branches wanted")


def _create(repository: Path) -> None:
    unfinished = repository.with_suffix(".new")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(parents=True)
    run(unfinished, "init", "--bare", "--quiet", "--template=", "--initial-branch=master")
    unfinished.rename(repository)


def _remove_leftovers(repository: Path) -> None:
    """A killed git leaves locks that stop the next one, and half a pack."""
    for pattern in ("FETCH_HEAD", "*.lock", "gc.pid", "refs/**/*.lock", "objects/pack/tmp_*"):
        for path in repository.glob(pattern):
            path.unlink(missing_ok=True)


@contextmanager
def _start(
    repository: Path, arguments: tuple[str, ...], stderr: int, protocols: Sequence[str] = _WEB
) -> Iterator[subprocess.Popen[bytes]]:
    try:
        process = subprocess.Popen(
            ["git", f"--git-dir={repository}", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=_environment(protocols),
        )
    except FileNotFoundError:
        raise UserError("Reading a repository needs git, which is not installed.") from None
    with process:
        try:
            yield process
        finally:
            process.terminate()


def _environment(protocols: Sequence[str]) -> dict[str, str]:
    # A hook's GIT_DIR must not redirect us, but the user's proxy and certificates still apply.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(("GIT_SSL_", "GIT_CONFIG_"))
    }
    if certificates := os.environ.get("SSL_CERT_FILE"):
        environment.setdefault("GIT_SSL_CAINFO", certificates)
    return environment | {
        "GIT_ALLOW_PROTOCOL": ":".join(protocols),
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }


def _failure(lines: list[str]) -> GitError:
    causes = [line.partition(": ")[2] for line in lines if line.startswith(("fatal: ", "error: "))]
    return GitError(f"git: {printable((causes or lines[-1:] or ['stopped'])[0])}")
