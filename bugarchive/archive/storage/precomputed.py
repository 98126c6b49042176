"""Precomputed bugs: the costly parts of a page that rest on one bug's rows, made ahead of time.

They only save time. Folding or placing a bug deletes its own. Where one is missing or was made
by other code, its reader does the same work on the spot.
"""

import os
from collections.abc import Collection, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from django.conf import settings
from django.db import transaction
from msgspec import msgpack

import bugarchive
from bugarchive.archive.models import PrecomputedBug
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.compression import FRAME_OPTIONS, open_frame, zstd
from bugarchive.archive.storage.writing import hold_counter_at, insert

Part = TypeVar("Part")

SOURCE_SUFFIXES = (".py", ".txt", ".toml", ".html")
IS_CURRENT = 'bug_id = "key" AND archive_precomputedbug.stamp = archive_bug.stamp AND edition = ?'
PARTS = f"""SELECT bug_id, {{}} FROM archive_precomputedbug JOIN archive_bug ON {IS_CURRENT}
    WHERE bug_id IN ? AND EXISTS (SELECT 1 FROM archive_storedtestimony AS testimony
        WHERE testimony.bug_id = "key" AND placed IS NOT NULL)"""
LACKING = f"""SELECT "key" FROM archive_bug
    WHERE NOT EXISTS (SELECT 1 FROM archive_precomputedbug WHERE {IS_CURRENT})"""


class PackedParts(NamedTuple):
    """A PrecomputedBug that is yet to be stored."""

    key: int
    stamp: int
    assessment: bytes
    traits: bytes
    history: bytes


@cache
def edition() -> int:
    """A hash of all our code and templates, so that nobody has to remember to raise a version."""
    digest = sha256()
    for folder in (Path(bugarchive.__file__).parent, settings.TEMPLATE_DIR):
        for parent, _, names in sorted(os.walk(folder)):
            for name in sorted(name for name in names if name.endswith(SOURCE_SUFFIXES)):
                digest.update(Path(parent, name).read_bytes())
    return int.from_bytes(digest.digest()[:7])


def precomputed_parts(
    column: Literal["assessment", "traits", "history"],
    keys: Sequence[int],
    decoder: "msgpack.Decoder[Part]",
) -> dict[int, Part]:
    """By key, for those of the bugs that are precomputed and not waiting to be placed."""
    found = fixed_sql.rows(PARTS.format(column), edition(), list(keys))
    return {key: decoder.decode(open_frame(packed)) for key, packed in found}


def pack_part(part: object) -> bytes:
    return zstd.compress(msgpack.encode(part), options=FRAME_OPTIONS)


def keys_to_precompute() -> list[int]:
    """The newest bugs first, since those are read most."""
    return sorted((key for (key,) in fixed_sql.rows(LACKING, edition())), reverse=True)


def store_parts(made: Collection[PackedParts], read_at: int) -> bool:
    """False, with nothing stored, if the counter has moved from `read_at`: mail may be gone.

    The counter is left as it is, since no answer changes.
    """
    with transaction.atomic():
        if not hold_counter_at(read_at):
            return False
        PrecomputedBug.objects.filter(bug__in=[each.key for each in made]).delete()
        insert(PrecomputedBug, [(key, stamp, edition(), *parts) for key, stamp, *parts in made])
    return True
