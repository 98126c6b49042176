"""The pulse of whoever keeps the index: it tells an index that is busy from one that is stuck.

index/pulse      touched while a writer works, and whenever `serve` finds nothing to do
index/failing    there from a write that failed until one that succeeds
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bugarchive.search.index.folders import index_root

SECONDS_UNTIL_STUCK = 20
# A writer that used less processor time than this in a second is waiting for something.
_BUSY_SECONDS = 0.005


def beat() -> None:
    with suppress(OSError):  # The lack of a pulse then tells the truth.
        index_root().mkdir(exist_ok=True)
        (index_root() / "pulse").touch()


def has_pulse() -> bool:
    """Whether work that the index still needs can be expected to get done."""
    try:
        silence = time.time() - (index_root() / "pulse").stat().st_mtime
    except OSError:
        return False
    return silence < SECONDS_UNTIL_STUCK and not (index_root() / "failing").exists()


@contextmanager
def beating() -> Iterator[None]:
    """Around a write, which may spend minutes inside the engine."""
    failing, is_over = index_root() / "failing", threading.Event()
    threading.Thread(target=_beat_while_busy, args=[is_over], daemon=True).start()
    beat()
    try:
        yield
    except Exception:
        with suppress(OSError):
            failing.touch()
        raise
    finally:
        is_over.set()
    failing.unlink(missing_ok=True)


def _beat_while_busy(is_over: threading.Event) -> None:
    used = time.process_time()
    while not is_over.wait(1):
        before, used = used, time.process_time()
        if used - before > _BUSY_SECONDS:
            beat()
