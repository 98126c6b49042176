"""The mail at a path: a file, an archive, a Maildir, a public-inbox, or a folder of these."""

# os.path answers False where pathlib raises, so a refusal is reported once, on opening.
# ruff: noqa: PTH112

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from bugarchive.errors import UserError

from . import epoch
from .items import Item, Unreadable
from .stream import MAIL_UNPACKER, is_bookkeeping, read_members
from .unpacking import Progress, is_litter

_MAILDIR_BOOKKEEPING = re.compile(r"tmp|subscriptions|(?:dovecot|courier|maildir).*")


def read_path(path: Path, on_progress: Progress | None = None) -> Iterator[Item]:
    """Read a file, folder or inbox. `on_progress` is told of further bytes read from disk."""
    unpacker = replace(MAIL_UNPACKER, on_progress=on_progress)
    is_empty = True
    for found in _find(path):
        is_empty = False
        if isinstance(found, Unreadable):
            yield found
        elif os.path.isdir(found):
            yield from _read_epoch(found, on_progress)
        else:
            in_maildir = found.parent.name in ("cur", "new") and _is_maildir(found.parent.parent)
            yield from read_members(unpacker.read_path(found), in_maildir=in_maildir)
    if is_empty:
        yield Unreadable(str(path), "holds no mail: the folder has no files")


def size_on_disk(path: Path) -> int:
    """The total that `read_path` reports as its progress."""
    return sum(_size(found) for found in _find(path) if isinstance(found, Path))


def _find(path: Path) -> Iterator[Path | Unreadable]:
    """The files, and the folders that are public-inbox epochs, in name order."""
    for found in replace(MAIL_UNPACKER, passes_over=_holds_no_mail).files_under(
        path, is_whole=epoch.epochs_in
    ):
        if isinstance(found, Path) and os.path.isdir(found):
            yield from epoch.epochs_in(found)
        else:
            yield found


def _is_maildir(folder: Path) -> bool:
    return sum(os.path.isdir(folder / name) for name in ("cur", "new", "tmp")) >= 2


def _holds_no_mail(entry: PurePath) -> bool:
    path = Path(entry)
    # Maildir++ hides its sub-folders.
    if is_litter(path) or (_MAILDIR_BOOKKEEPING.fullmatch(path.name) and _is_maildir(path.parent)):
        return not _is_maildir(path)
    return is_bookkeeping(path)


def _size(found: Path) -> int:
    with suppress(OSError):
        if not found.is_dir():
            return found.stat().st_size
        return sum(file.stat().st_size for file in (found / "objects").rglob("*") if file.is_file())
    return 0


def _read_epoch(repository: Path, on_progress: Progress | None) -> Iterator[Item]:
    try:
        last = epoch.tip(repository)
        changes = epoch.changes(repository, last) if last else []
        if not changes:
            raise UserError("holds no mail: no public-inbox messages are in it")
        left = _size(repository)
        share = left // len(changes)
        for item in epoch.read_changes(repository, changes):
            if on_progress:
                on_progress(share)
                left -= share
            yield item
        if on_progress:
            on_progress(left)
    except OSError as error:
        yield Unreadable(str(repository), error.strerror or str(error))
    except UserError as error:
        yield Unreadable(str(repository), str(error))
