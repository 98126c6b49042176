"""Progress bars, shown on a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bugarchive.archive.workers import Progress
from bugarchive.sources.following import Status


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Gives a function to call with (done, total); a total of 0 is unknown."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


@contextmanager
def status_line() -> Iterator[Status]:
    """Gives a function to call with a few words on what is going on."""
    if not sys.stderr.isatty():
        yield lambda text: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda text: status.update(Text(text))
