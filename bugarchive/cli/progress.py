"""Progress bars, shown on a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bugarchive.archive.workers import Progress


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
