"""Where the index lies, and the note beside it that says what it holds.

index/lock                     held by the one process that writes
index/tantivy/position.json    names the current generation; replaced in one step
index/tantivy/GENERATION/      the engine's files, and `damaged` once they have failed
"""

import json
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from bugarchive.archive.models import Archive
from bugarchive.archive.storage.isolation import is_in_lineage
from bugarchive.search.engines import load_engine
from bugarchive.search.engines.interface import Engine, IndexDocument
from bugarchive.search.index.checksums import keeping_checksums

# Raise this when a change to tokens, documents or fields would alter what a bug is indexed as.
SCHEMA_VERSION = 5

_NOTE = "position.json"
_DAMAGED = "damaged"


def index_root() -> Path:
    return Path(settings.DATA_DIR) / "index"


def engine_root() -> Path:
    return _within(settings.DATA_DIR, "index", settings.SEARCH_ENGINE)


@lru_cache(maxsize=16)
def _within(folder: Path, *names: str) -> Path:
    """Each search asks for the same few paths, and pathlib is slow to join them."""
    return Path(folder, *names)


@dataclass(frozen=True, slots=True)
class Generation:
    """One build of the index. It holds every bug whose stamp is at most `position`.

    A retired one still answers searches, but is to be replaced and not extended.
    """

    name: str
    archive: str
    schema: int
    position: int
    is_retired: bool = False

    @classmethod
    def begin(cls, archive: Archive) -> "Generation":
        generation = cls(uuid.uuid4().hex, archive.uuid.hex, SCHEMA_VERSION, position=0)
        generation.folder.mkdir(parents=True)
        generation.engine().create()
        return generation

    @classmethod
    def published(cls) -> "Generation | None":
        try:
            return cls(**json.loads(_within(engine_root(), _NOTE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    @property
    def folder(self) -> Path:
        return _within(engine_root(), self.name)

    def engine(self) -> Engine:
        return load_engine(settings.SEARCH_ENGINE, self.folder)

    def write(self, removed: Iterable[int], added: Iterable[IndexDocument]) -> None:
        with keeping_checksums(self.folder):
            self.engine().write(removed, added)

    def publish(self) -> None:
        draft = engine_root() / f"{_NOTE}.new"
        draft.write_text(json.dumps(asdict(self)), encoding="utf-8")
        draft.replace(engine_root() / _NOTE)

    def mark_damaged(self) -> None:
        with suppress(OSError):  # A folder that is gone is damaged enough.
            (self.folder / _DAMAGED).touch()

    def fault(self, archive: Archive) -> str | None:
        """Why it cannot be used with this archive, if it cannot."""
        if self.schema != SCHEMA_VERSION:
            return "was written by another version of bugarchive"
        if self.archive != archive.uuid.hex:
            return "belongs to another archive"
        if not is_in_lineage(self.position, archive):
            return "holds mail that the database has lost, as when a backup is restored"
        if not self.folder.is_dir() or _within(self.folder, _DAMAGED).exists():
            return "is damaged"
        return None


def remove_folders(parent: Path, *, spared: Path | None) -> None:
    for folder in parent.glob("*/"):
        if folder != spared:
            shutil.rmtree(folder, ignore_errors=True)
