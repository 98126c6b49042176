"""Read the index. Readers never write it: they only leave a mark when they find it damaged."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from bugarchive.archive.models import Archive, Bug, RemovedBug
from bugarchive.errors import UserError
from bugarchive.search.engines.interface import DamagedIndex, Reader
from bugarchive.search.index.folders import Generation
from bugarchive.search.index.pulse import has_pulse

Answer = TypeVar("Answer")


class IndexUnavailable(UserError):
    """There is no index that can be trusted, until `catch_up` has built one."""

    def __init__(self) -> None:
        super().__init__("The search index is being built. Try again in a moment.")


@dataclass(frozen=True, slots=True)
class IndexStatus:
    """How far the index is behind the database.

    `lag` is how many bugs it lacks or holds in an older state. It `is_stuck` if it lags and
    nobody is working on that.
    """

    is_ready: bool
    lag: int
    is_stuck: bool = False

    @property
    def state(self) -> str:
        return "ready" if self.is_ready else "building"


def index_status() -> IndexStatus:
    generation, archive = Generation.published(), Archive.current()
    if generation is None or generation.fault(archive):
        is_ready, lag = False, Bug.objects.count()
    else:
        is_ready, lag = True, _lag(generation, archive)
    return IndexStatus(is_ready, lag, is_stuck=lag > 0 and not has_pulse())


def _lag(generation: Generation, archive: Archive) -> int:
    if generation.position == archive.counter:
        return 0
    later = {"stamp__gt": generation.position}
    return Bug.objects.filter(**later).count() + RemovedBug.objects.filter(**later).count()


def consult(ask: Callable[[Reader], Answer]) -> Answer:
    """Put a question to the index as it is now, or raise IndexUnavailable."""
    tried = None
    # A rebuild can swap the generation away under a reader, which then tries the new one.
    while (generation := Generation.published()) and generation.name != tried:
        tried = generation.name
        if generation.fault(Archive.current()):
            continue
        try:
            with generation.engine().reading() as reader:
                return ask(reader)
        except DamagedIndex:
            generation.mark_damaged()
    raise IndexUnavailable
