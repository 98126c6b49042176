"""Everything derived from the mail, without the ids and stamps that depend on how it arrived."""

import json
import sys

from bugarchive.archive.models import Bug, ChartDay, Message, StoredStory
from bugarchive.archive.storage.rows import OWNED_TABLES
from bugarchive.archive.storage.threads import unpack_thread


def snapshot():
    tables = {}
    for model in (Bug, ChartDay, *OWNED_TABLES):
        names = [f.attname for f in model._meta.fields if f.name not in ("id", "stamp")]
        rows = model.objects.values_list(*names)
        if model is StoredStory:
            rows = [(key, unpack_thread(packed)) for key, packed in rows]
        # PostgreSQL gives bytes as a view, whose repr is its address.
        rows = [tuple(bytes(v) if isinstance(v, memoryview) else v for v in row) for row in rows]
        tables[model.__name__] = sorted(map(repr, rows))
    messages = Message.objects.values_list("digest", "bug_key", "outcome", "reason")
    tables["Message"] = sorted(repr((digest.hex(), *rest)) for digest, *rest in messages)
    return tables


def print_snapshot():
    json.dump(snapshot(), sys.stdout)


def snapshot_of(installation):
    code = "from tests.support.snapshot import print_snapshot; print_snapshot()"
    return json.loads(installation.run("shell", "--no-imports", "-c", code).stdout)
