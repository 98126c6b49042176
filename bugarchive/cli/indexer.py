"""The helper process of `serve`, which keeps the search index and precomputed bugs up to date."""

import logging
import os
import sys
import threading
import time

import django
from django.db import connection

from bugarchive.archive.workers import NICENESS

POLL_SECONDS = 1
SECONDS_AFTER_FAULT = 10

log = logging.getLogger("bugarchive.indexer")


def keep_index_current(server_pid: int) -> None:
    django.setup()
    from bugarchive.search.index import catch_up
    from bugarchive.search.index.pulse import beat
    from bugarchive.web.precomputing import Precomputer

    os.nice(NICENESS)
    precomputer = Precomputer()
    threading.Thread(target=_end_with, args=[server_pid], daemon=True).start()
    while True:
        try:
            catch_up()
            beat()
        except Exception as error:  # A full disk or a restarting database passes; so must this.
            log.error("The search index could not be updated, and will be retried: %s", error)
            connection.close()
            time.sleep(SECONDS_AFTER_FAULT)
        try:
            if precomputer.step():
                continue
        except Exception as error:
            log.warning("Some bugs were not precomputed, so their pages are slower: %s", error)
            connection.close()
            time.sleep(SECONDS_AFTER_FAULT)
        time.sleep(POLL_SECONDS)


def _end_with(server_pid: int) -> None:
    while os.getppid() == server_pid:
        time.sleep(POLL_SECONDS / 4)
    os._exit(0)


if __name__ == "__main__":
    keep_index_current(int(sys.argv[1]))
