"""The plain files in a path or a stream, however they are packed.

Folders, zip, tar, gzip, xz, bzip2 and zstd may nest in any order, and are told by their content.
Everything streams. Only a zip that cannot be read in place is copied to a temporary file.

    for member in Unpacker(max_bytes=2**30).read_path(path):
        if isinstance(member, Unreadable): ...
        else: member.file.read(...)    # may raise UnpackError; the next member still comes
"""

# os.path answers False where pathlib raises, so a refusal is reported once, on opening.
# ruff: noqa: PTH110, PTH112, PTH113

import bz2
import copy
import gzip
import io
import itertools
import lzma
import os
import re
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CHUNK_BYTES = 256 * 1024
MAX_LAYERS = 8
# A small file may expand as much as it likes, up to this.
FREE_EXPANSION_BYTES = 128 * 1024 * 1024

_MAGIC = re.compile(
    rb"""
      (?P<gzip> \x1f\x8b ) | (?P<xz> \xfd7zXZ\0 ) | (?P<bzip2> BZh[1-9](?:1AY&SY|\x17rE8P\x90) )
    | (?P<zstd> \x28\xb5\x2f\xfd | [\x50-\x5f]\x2a\x4d\x18 )      # pzstd opens with a skipped frame
    | (?P<zip> PK(?:\x03\x04|\x05\x06) ) | (?P<tar> .{257}ustar(?:\0|\ \ \0) )
    """,
    re.VERBOSE | re.DOTALL,
)
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gzip": gzip.open, "xz": lzma.open, "bzip2": bz2.open, "zstd": zstd.open,
}  # fmt: skip
_LITTER = re.compile(
    r"\.(?!\.$).+|thumbs\.db|desktop\.ini|__macosx|icon\r|.*(?:~|:zone\.identifier)"
)
_ZIP_ZSTANDARD = 93
_MAX_TAR_HEADER_BYTES = 1024 * 1024

Chunks = Iterator[bytes]
Progress = Callable[[int], None]


class UnpackError(Exception):
    """The rest of a file cannot be read. The message says why."""


class UnpackLimitError(UnpackError):
    """A file unpacks to more than is allowed. Nothing more of it is read."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A file, or the rest of one, that could not be read, and why. The reading goes on."""

    origin: str
    reason: str


@dataclass(frozen=True, slots=True)
class Member:
    """One plain file, named as in `logs.zip/x86/build.log.gz`. Read it before taking the next."""

    name: str
    file: io.BufferedReader

    def chunks(self) -> Chunks:
        """The content in pieces. Unlike `file.read`, this gives all that lies before any damage."""
        return _chunks_of(self.file)


def is_litter(path: PurePath) -> bool:
    """Whether a file or folder is hidden, a backup, or left by a file manager."""
    names = [path.name] if isinstance(path, Path) else path.parts
    return any(_LITTER.fullmatch(name.lower()) for name in names)


@dataclass(frozen=True, slots=True)
class Unpacker:
    """Reads paths and streams as Members. Each limit is for one file on disk, or one stream.

    `max_bytes` is what all its layers unpack to, and `max_expansion` that as a multiple of its
    size. `passes_over` gets a Path on disk, or the PurePosixPath of a member within its archive.
    `on_progress` is told of further bytes read from disk.
    """

    max_bytes: int | None = None
    max_members: int | None = None
    max_expansion: int | None = None
    passes_over: Callable[[PurePath], bool] = is_litter
    on_progress: Progress | None = None

    def read_path(self, path: Path) -> Iterator[Member | Unreadable]:
        """The members of a file, or of all the files under a folder, in name order."""
        for found in self.files_under(path):
            if isinstance(found, Unreadable):
                yield found
                continue
            try:
                with found.open("rb") as stream:
                    yield from self.read_stream(stream, str(found))
            except OSError as error:
                yield Unreadable(str(found), error.strerror or str(error))

    def read_stream(self, stream: IO[bytes], name: str) -> Iterator[Member | Unreadable]:
        """The members of an open file or a pipe. One that is not packed is its own only member."""
        try:
            yield from _PackedFile(self, stream).members(name)
        except UnpackError as error:
            yield Unreadable(name, str(error))

    def files_under(
        self, path: Path, is_whole: Callable[[Path], object] = lambda folder: False
    ) -> Iterator[Path | Unreadable]:
        """The files on disk, and the folders that `is_whole`. Links are followed, each once."""
        seen: set[tuple[int, int]] = set()
        waiting = [path]
        while waiting:
            here = waiting.pop()
            try:
                if not os.path.isdir(here):
                    # A pipe in a folder would block, but one that was asked for is read.
                    if here is path or os.path.isfile(here) or not os.path.exists(here):
                        yield here
                elif (identity := (here.stat().st_dev, here.stat().st_ino)) not in seen:
                    seen.add(identity)
                    if is_whole(here):
                        yield here
                    else:
                        inside = sorted(here.iterdir(), key=lambda each: each.name, reverse=True)
                        waiting += itertools.filterfalse(self.passes_over, inside)
            except OSError as error:
                yield Unreadable(str(here), error.strerror or str(error))


class _PackedFile:
    """One file on its way through the layers, with the counts that the limits look at."""

    def __init__(self, unpacker: Unpacker, stream: IO[bytes]) -> None:
        self.unpacker, self.stream = unpacker, stream
        self.bytes_read = self.bytes_unpacked = self.member_count = 0

    def members(self, name: str) -> Iterator[Member | Unreadable]:
        head, chunks = peek(self._from_disk(), tarfile.BLOCKSIZE)
        if _format_of(head) == "zip" and self.stream.seekable():
            size = self.stream.seek(0, os.SEEK_END)
            for member in self._zip_members(self.stream, name, 1):
                yield member
                self._advance(min(self.stream.tell(), size) - self.bytes_read)
            self._advance(size - self.bytes_read)
        else:
            yield from self._open(chunks, name, 0)

    def _from_disk(self) -> Chunks:
        with _explained("file"):
            while chunk := self.stream.read(CHUNK_BYTES):
                self._advance(len(chunk))
                yield chunk

    def _advance(self, size: int) -> None:
        if size > 0:
            self.bytes_read += size
            if self.unpacker.on_progress:
                self.unpacker.on_progress(size)

    def _open(self, chunks: Chunks, name: str, layers: int) -> Iterator[Member | Unreadable]:
        head, chunks = peek(chunks, tarfile.BLOCKSIZE)
        packing = _format_of(head)
        if packing is None:
            yield Member(name, _as_file(chunks))
        elif layers >= MAX_LAYERS:
            raise UnpackError(f"it is packed deeper than the limit of {MAX_LAYERS} layers")
        elif packing == "tar":
            yield from self._tar_members(chunks, name, layers + 1)
        elif packing == "zip":
            # A zip's table of contents is at its end.
            with _explained("zip"), tempfile.TemporaryFile() as spool:
                spool.writelines(chunks)
                yield from self._zip_members(spool, name, layers + 1)
        else:
            yield from self._open(self._counted(_decompress(chunks, packing)), name, layers + 1)

    def _zip_members(
        self, file: IO[bytes], name: str, layers: int
    ) -> Iterator[Member | Unreadable]:
        with _explained("zip"), zipfile.ZipFile(file) as archive:
            entries = (
                (entry.filename.replace("\\", "/"), self._counted(_zip_content(archive, entry)))
                for entry in archive.infolist()
                if not entry.filename.endswith(("/", "\\"))
            )
            yield from self._each(entries, name, layers)

    def _tar_members(self, chunks: Chunks, name: str, layers: int) -> Iterator[Member | Unreadable]:
        def entries(archive: tarfile.TarFile) -> Iterator[tuple[str, Chunks]]:
            while entry := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # It would keep them all.
                if entry.isfile():
                    content = _tar_content(archive, entry)
                    yield entry.name, self._counted(content) if entry.issparse() else content

        raw = _ChunkReader(chunks)
        with _explained("tar"):
            with tarfile.open(fileobj=raw, mode="r|", tarinfo=_StrictTarInfo) as archive:
                yield from self._each(entries(archive), name, layers)
            while raw.read(CHUNK_BYTES):  # The checksum of a .tar.gz comes after the tar's end.
                pass

    def _each(
        self, entries: Iterator[tuple[str, Chunks]], archive_name: str, layers: int
    ) -> Iterator[Member | Unreadable]:
        is_empty = True
        for entry_name, content in entries:
            self.member_count += 1
            self._check_limits()
            path = PurePosixPath(entry_name.lstrip("/"))
            if self.unpacker.passes_over(path):
                continue
            is_empty = False
            name = f"{archive_name}/{''.join(filter(str.isprintable, str(path)))}"
            try:
                yield from self._open(content, name, layers)
            except UnpackLimitError:
                raise
            except UnpackError as error:
                yield Unreadable(name, str(error))
        if is_empty:
            raise UnpackError("the archive has no files")

    def _counted(self, chunks: Chunks) -> Chunks:
        for chunk in chunks:
            self.bytes_unpacked += len(chunk)
            self._check_limits()
            yield chunk

    def _check_limits(self) -> None:
        limits, size = self.unpacker, self.bytes_unpacked
        if limits.max_members is not None and self.member_count > limits.max_members:
            raise UnpackLimitError(f"it has more than the limit of {limits.max_members:,} files")
        if limits.max_bytes is not None and size > limits.max_bytes:
            limit = f"{limits.max_bytes / 2**20:,.6g} MB"
            raise UnpackLimitError(f"it unpacks to more than the limit of {limit}")
        if limits.max_expansion is not None and size > FREE_EXPANSION_BYTES:
            position = self.stream.tell() if self.stream.seekable() else 0
            if size > limits.max_expansion * max(self.bytes_read, position):
                limit = f"{limits.max_expansion} times"
                raise UnpackLimitError(f"it expands more than the limit of {limit}")


def peek(chunks: Chunks, size: int) -> tuple[bytes, Chunks]:
    """The first `size` bytes or more, and the whole content again with any damage still ahead."""

    def then_raise(error: Exception) -> Chunks:
        yield head
        raise error

    head = b""
    try:
        while len(head) < size and (chunk := next(chunks, None)) is not None:
            head += chunk
    except UnpackError as error:
        if not head:
            raise
        return head, then_raise(error)
    return head, itertools.chain([head], chunks)


def _format_of(head: bytes) -> str | None:
    magic = _MAGIC.match(head)
    return magic.lastgroup if magic else None


@contextmanager
def _explained(packing: str) -> Iterator[None]:
    """Turn the many errors of the libraries into one."""
    try:
        yield
    except EOFError:
        raise UnpackError(f"the {packing} data is truncated") from None
    except (
        *(OSError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zstd.ZstdError),
        *(zipfile.BadZipFile, tarfile.TarError),
    ) as error:
        cause = f"the {packing} data is truncated or corrupt ({error})"
        raise UnpackError(getattr(error, "strerror", None) or cause) from None


def _decompress(chunks: Chunks, packing: str) -> Chunks:
    packed = _as_file(chunks)
    with _explained(packing), _DECOMPRESSORS[packing](packed.raw) as file:  # type: ignore[arg-type]
        yield from _chunks_of(file)
        # bz2 and lzma take a damaged second stream for the end of the file.
        if any(chunk.strip(b"\0") for chunk in _chunks_of(packed)):
            raise ValueError("it goes on after its end")


def _zip_content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Chunks:
    if entry.flag_bits & 1:
        raise UnpackError("it is encrypted; unpack it first")
    if entry.compress_type in (zipfile.ZIP_BZIP2, _ZIP_ZSTANDARD):
        # zipfile would unpack these without any bound. Left packed, they are one more layer.
        entry = copy.copy(entry)
        entry.compress_type, entry.file_size = zipfile.ZIP_STORED, entry.compress_size
        del entry.CRC
    elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA):
        raise UnpackError(f"it is packed by zip's method {entry.compress_type}; unpack it first")
    with _explained("zip"), archive.open(entry) as file:
        # For LZMA the size is that of the packed piece, whatever it expands to.
        yield from _chunks_of(file, 4096 if entry.compress_type == zipfile.ZIP_LZMA else None)


def _tar_content(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> Chunks:
    with _explained("tar"):
        yield from _chunks_of(archive.extractfile(entry), 16 * 1024)


class _StrictTarInfo(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the end of the archive, and says nothing."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from None

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        if self.type in b"LKxgX" and self.size > _MAX_TAR_HEADER_BYTES:  # It is read whole.
            raise tarfile.ReadError("a header is too long")
        return super()._proc_member(archive)  # type: ignore[misc]


def _chunks_of(file: Any, size: int | None = None) -> Chunks:
    # read1 hands over what it has before it meets damage; read would lose that.
    while chunk := file.read1(size or CHUNK_BYTES):
        yield chunk


def _as_file(chunks: Chunks) -> io.BufferedReader:
    return io.BufferedReader(_ChunkReader(chunks))


class _ChunkReader(io.RawIOBase):
    """Pieces of bytes as a file. Once it has met damage, every read raises that again."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks, self._left = filter(None, chunks), memoryview(b"")
        self._damage: UnpackError | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = 0
        # gzip expects a full read, so one is short only at the end or before damage.
        while size < len(buffer) and (self._left or self._refill()):
            piece = self._left[: len(buffer) - size]
            buffer[size : size + len(piece)] = piece
            self._left, size = self._left[len(piece) :], size + len(piece)
        if self._damage and not size:
            raise self._damage
        return size

    def _refill(self) -> bool:
        try:
            self._left = memoryview(next(self._chunks, b""))
        except UnpackError as damage:
            self._damage = damage
        return bool(self._left)
