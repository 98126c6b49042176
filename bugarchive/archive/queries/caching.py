"""Remember answers that read the whole archive, until the archive changes."""

import time
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import ParamSpec, TypeVar

from django.core.cache import cache

from bugarchive.archive.models import Archive, DirtyBug

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

# A running ingest moves the counter every second, and its half-way totals are worth little.
SECONDS_STALE_DURING_INGEST = 30


def until_archive_changes(compute: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Arguments must have a faithful `repr`, and the answer must pickle."""

    @wraps(compute)
    def remembered(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        archive = Archive.current()
        question = repr((archive.uuid, compute.__module__, compute.__qualname__, args, kwargs))
        key = sha256(question.encode()).hexdigest()
        answer: Answer
        if known := cache.get(key):
            counter, asked_at, answer = known
            is_recent = time.monotonic() - asked_at < SECONDS_STALE_DURING_INGEST
            if counter == archive.counter or (is_recent and DirtyBug.objects.exists()):
                return answer
        answer = compute(*args, **kwargs)
        cache.set(key, (archive.counter, time.monotonic(), answer), timeout=None)
        return answer

    return remembered
