"""Checksums of the index's files, since neither engine checks what it reads.

Both engines write a file once and later only delete it, so each file is summed once.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bugarchive.search.engines.interface import DamagedIndex

_LIST = ".checksums.json"
# Tantivy replaces it at each commit, and refuses to open an index in which it is damaged.
_REPLACED = "meta.json"
_CHUNK = 1 << 20


def verify_files(folder: Path) -> None:
    """Read every file, and raise DamagedIndex unless each is as it was written."""
    sums = _recorded(folder)
    with _opened(folder, sums) as files:
        for name, file in files.items():
            _verify(name, file, sums[name])


@contextmanager
def keeping_checksums(folder: Path) -> Iterator[None]:
    """Around a write: sum the files that it adds, and verify those that it merges away.

    A merge would otherwise carry their damage into a new file with a good sum.
    """
    sums = _recorded(folder)
    with _opened(folder, sums) as before:
        yield
        names = {path.name for path in folder.iterdir() if _is_summed(path)}
        for name in before.keys() - names:
            _verify(name, before[name], sums[name])
    with _opened(folder, names - sums.keys()) as added:
        sums |= {name: _sum(file) for name, file in added.items()}
    draft = folder / f"{_LIST}.new"
    draft.write_text(json.dumps({name: sums[name] for name in names}), encoding="utf-8")
    draft.replace(folder / _LIST)


def _is_summed(path: Path) -> bool:
    return path.is_file() and not path.name.startswith(".") and path.name != _REPLACED


def _recorded(folder: Path) -> dict[str, int]:
    try:
        return dict(json.loads((folder / _LIST).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError) as error:
        raise DamagedIndex(f"{_LIST} cannot be read") from error


@contextmanager
def _opened(folder: Path, names: Iterable[str]) -> Iterator[dict[str, BinaryIO]]:
    """Those that are there. The engine itself misses a file that it needs."""
    with ExitStack() as stack:
        files: dict[str, BinaryIO] = {}
        for name in names:
            with suppress(FileNotFoundError):
                files[name] = stack.enter_context((folder / name).open("rb"))
        yield files


def _verify(name: str, file: BinaryIO, expected: int) -> None:
    if _sum(file) != expected:
        raise DamagedIndex(f"{name} is not as it was written")


def _sum(file: BinaryIO) -> int:
    crc = 0
    while chunk := file.read(_CHUNK):
        crc = zlib.crc32(chunk, crc)
    return crc
