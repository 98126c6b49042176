"""The `bugarchive` command with small batches, so that a little mail takes many transactions.

MISHAP="kill commit 3" kills it just before its third commit, and "fill write 1" fills the data
folder's disk before it first writes the index. "publish" is the noting of the index's position.
"""

import os
import signal
from contextlib import suppress
from itertools import count

import django
from django.conf import settings

BATCH_MESSAGES, BATCH_BUGS = 80, 20


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill():
    with suppress(OSError), (settings.DATA_DIR / "filler").open("wb", buffering=0) as filler:
        for _ in range(1000):
            filler.write(bytes(100_000))


def before(owner, name, number, mishap):
    real, calls = getattr(owner, name), count(1)

    def unlucky(*arguments):
        if next(calls) == number:
            mishap()
        return real(*arguments)

    setattr(owner, name, unlucky)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "bugarchive.settings"
    django.setup()
    from django.db import connection

    from bugarchive.archive.ingest import derive, store
    from bugarchive.archive.storage.setup import prepare_archive
    from bugarchive.cli.main import main
    from bugarchive.search.index import folders, updating

    store.BATCH_MESSAGES = BATCH_MESSAGES
    derive.BATCH_BUGS = updating.BATCH_BUGS = BATCH_BUGS
    if planned := os.getenv("MISHAP"):
        prepare_archive()  # Its commits do not count.
        what, moment, number = planned.split()
        owner = connection if moment == "commit" else folders.Generation
        before(owner, moment, int(number), {"kill": kill, "fill": fill}[what])
    main()
