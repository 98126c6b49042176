"""Run git."""

import io
import os
import subprocess
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

from bugarchive.errors import UserError

from .following import Status, printable


class GitError(UserError):
    """git failed. The message is its word on why."""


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


def run_with_progress(repository: Path, *arguments: str, on_line: Status) -> None:
    """Run git, and pass on each line of its progress."""
    last_lines: deque[str] = deque(maxlen=20)
    with _start(repository, arguments, subprocess.STDOUT) as process:
        # Text mode also ends a line at the CR with which git redraws its progress.
        for line in io.TextIOWrapper(cast(IO[bytes], process.stdout), errors="replace"):
            last_lines.append(line)
            on_line(printable(line).strip())
        process.wait()
    if process.returncode:
        raise _failure(list(last_lines))


@contextmanager
def _start(
    repository: Path, arguments: tuple[str, ...], stderr: int
) -> Iterator[subprocess.Popen[bytes]]:
    try:
        process = subprocess.Popen(
            ["git", f"--git-dir={repository}", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=_environment(),
        )
    except FileNotFoundError:
        raise UserError("Reading a public-inbox needs git, which is not installed.") from None
    with process:
        try:
            yield process
        finally:
            process.terminate()


def _environment() -> dict[str, str]:
    # A hook's GIT_DIR must not redirect us, but the user's proxy and certificates still apply.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(("GIT_SSL_", "GIT_CONFIG_"))
    }
    if certificates := os.environ.get("SSL_CERT_FILE"):
        environment.setdefault("GIT_SSL_CAINFO", certificates)
    return environment | {
        "GIT_ALLOW_PROTOCOL": "http:https",
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }


def _failure(lines: list[str]) -> GitError:
    causes = [line.partition(": ")[2] for line in lines if line.startswith(("fatal: ", "error: "))]
    return GitError(f"git: {printable((causes or lines[-1:] or ['stopped'])[0])}")
