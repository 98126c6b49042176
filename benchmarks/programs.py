"""The bugarchive that a benchmark runs: this checkout, or an earlier commit of it."""

import compileall
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Program:
    """A copy of the code, and the environment that gives it an archive of its own."""

    name: str
    code: Path
    env: dict[str, str]

    def command(self, *arguments: str | Path) -> list[str]:
        return [sys.executable, str(self.code / "manage.py"), *map(str, arguments)]

    def has_command(self, name: str) -> bool:
        return (self.code / "bugarchive/cli/management/commands" / f"{name}.py").exists()

    @contextmanager
    def running(self, *arguments: str | Path) -> Iterator["subprocess.Popen[str]"]:
        command = self.command(*arguments)
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                process.send_signal(signal.SIGINT)

    @contextmanager
    def served(self) -> Iterator[int]:
        """The port of a server that runs for the length of the block."""
        with self.running("serve", "--port", "0") as server:
            assert server.stdout
            yield int(server.stdout.readline().rpartition(":")[2].strip("/\n"))


def this_checkout(data: Path, **settings: str) -> Program:
    return _program("Now", CHECKOUT, data, settings)


def earlier_commit(commit: str, folder: Path) -> Program:
    """Runs on SQLite, with the packages that are installed for this checkout."""
    code = folder / "code"
    code.mkdir(parents=True)
    packed = subprocess.run(
        ["git", "-C", CHECKOUT, "archive", "--end-of-options", commit],
        check=True,
        stdout=subprocess.PIPE,
    )
    subprocess.run(["tar", "-x", "-C", code], input=packed.stdout, check=True)
    return _program(commit, code, folder / "data", {"DATABASE_URL": ""})


def _program(name: str, code: Path, data: Path, settings: dict[str, str]) -> Program:
    compileall.compile_dir(code / "bugarchive", quiet=1)  # As an installed package is.
    # The processes that it starts must use the same code, and not the current folder's.
    paths = {"PYTHONPATH": str(code), "PYTHONSAFEPATH": "1"}
    env = {**os.environ, "BUGARCHIVE_DATA": str(data), **paths, **settings}
    return Program(name, code, env)
