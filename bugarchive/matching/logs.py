"""Read build logs of any size into the little that a match needs. No archive is involved."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from bugarchive.errors import UserError
from bugarchive.gcc.crashes import Compiler, Crash
from bugarchive.gcc.crashes.compiler import CompilerReader, compiler_in
from bugarchive.gcc.crashes.excerpt import LINE_BREAK
from bugarchive.gcc.crashes.finder import CrashReader, find_crashes
from bugarchive.gcc.crashes.outside import deaths_outside
from bugarchive.gcc.crashes.pasted import LONGEST_FRAGMENT, crashes_in_paste, with_deaths
from bugarchive.gcc.failures import BuildFailure, FailureReader, failures_in_paste
from bugarchive.sources.unpacking import Member, UnpackError, Unreadable, peek

# After the first few, a log's errors mostly follow from those.
MOST_FAILURES = 5
BLOCK_CHARACTERS = 1024 * 1024
# Of each block, for the compiler's name and paths.
COMMANDS_KEPT = 40
HEAD_BYTES = 4096
# Bytes that no terminal output has. Of random bytes they are a tenth.
CONTROL_BYTES = bytes([*range(1, 7), *range(16, 27), *range(28, 32)])
LEAST_BINARY_BYTES = 40


@dataclass(frozen=True, slots=True)
class LogReading:
    """What one log shows. It `is_cut` if its crash was put together without an ICE line."""

    name: str
    crashes: tuple[Crash, ...] = ()
    failures: tuple[BuildFailure, ...] = ()
    compiler: Compiler = Compiler()  # noqa: RUF009
    is_cut: bool = False


@dataclass(frozen=True, slots=True)
class LogBatch:
    """The logs of one request. One that broke off is among both the read and the unreadable."""

    readings: tuple[LogReading, ...]
    unreadable: tuple[Unreadable, ...] = ()
    is_single: bool = False
    """Whether one log was given by itself, and not in a folder or an archive."""


class BatchTooLarge(UserError):
    """The logs of one request are more than a site takes."""


def read_logs(members: Iterable[Member | Unreadable], given: list[str]) -> LogBatch:
    """`given` names the paths or uploads that the members came from."""
    readings: list[LogReading] = []
    unreadable: list[Unreadable] = []
    for member in members:
        if isinstance(member, Unreadable):
            unreadable.append(Unreadable(_printable(member.origin), member.reason))
        elif reading := _read_member(member, unreadable):
            readings.append(reading)
    names = {each.name for each in readings} | {each.origin for each in unreadable}
    is_single = len(given) == 1 and names == {_printable(given[0])}
    if not readings:
        first = next(iter(unreadable), Unreadable(", ".join(given), "it holds no files"))
        raise UserError(f"{first.origin}: {first.reason}")
    return LogBatch(tuple(readings), tuple(unreadable), is_single)


def read_log(pieces: Iterable[str], name: str = "") -> LogReading:
    """The memory needed does not grow with the log, which may come in pieces of any size."""
    blocks = _blocks(pieces)
    first, second = next(blocks, ""), next(blocks, "")
    if not second and len(first) <= LONGEST_FRAGMENT:
        return _read_paste(first, name)
    crashes, failures, compiler = CrashReader(), FailureReader(), CompilerReader()
    deaths: dict[Crash, None] = {}
    for block in map(_less_commands, filter(None, chain((first, second), blocks))):
        for reader in (crashes, failures, compiler):
            reader.feed(block)
        deaths |= dict.fromkeys(deaths_outside(block))
    found = with_deaths(crashes.crashes(), list(deaths))
    return LogReading(name, tuple(found), _foremost(failures.failures()), compiler.compiler())


def _less_commands(block: str) -> str:
    """Most of a log is commands and progress, which every reader would search in vain."""
    kept, commands = [], 0
    for line in block.split("\n"):
        is_step = " -c " in line or " -o " in line or "] Building " in line
        # Every message has a colon, also when another job's output runs into it.
        if is_step and line.count(": ") <= 2 * ("libtool: " in line) and "：" not in line:
            commands += 1
            if commands > COMMANDS_KEPT:
                continue
        kept.append(line)
    return "\n".join(kept)


def _read_paste(text: str, name: str) -> LogReading:
    crashes = crashes_in_paste(text)
    # "ICE in tsubst_copy, at cp/pt.cc:17004" is the ICE line in other words.
    is_cut = any(not (each.line or each.cause) for each in crashes) and not find_crashes(text)
    failures = _foremost(failures_in_paste(text))
    return LogReading(name, tuple(crashes), failures, compiler_in(text), is_cut)


def _foremost(failures: list[BuildFailure]) -> tuple[BuildFailure, ...]:
    """Each file's first error comes before any file's second, which may only follow from it."""
    return tuple(dict.fromkeys((*first_of_each_file(failures), *failures)))[:MOST_FAILURES]


def first_of_each_file(failures: Iterable[BuildFailure]) -> list[BuildFailure]:
    """Of those that stopped the build."""
    firsts: dict[str | None, BuildFailure] = {}
    for failure in failures:
        if failure.is_fatal:
            firsts.setdefault(failure.file, failure)
    return list(firsts.values())


def _read_member(member: Member, unreadable: list[Unreadable]) -> LogReading | None:
    """All that comes before any damage. What goes wrong is added to `unreadable`."""
    name, faults = _printable(member.name), len(unreadable)

    def undamaged() -> Iterator[bytes]:
        try:
            yield from member.chunks()
        except UnpackError as error:
            unreadable.append(Unreadable(name, str(error)))

    head, chunks = peek(undamaged(), HEAD_BYTES)
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not is_wide and _is_binary(head[:HEAD_BYTES]):
        reason = "it is not text, nor packed with gzip, xz, bzip2, zstd, tar or zip"
        unreadable[faults:] = [Unreadable(name, reason)]
        return None
    if not head and len(unreadable) > faults:
        return None
    pieces = codecs.iterdecode(chunks, "utf-16" if is_wide else "utf-8-sig", errors="replace")
    return read_log(pieces, name)


def _is_binary(head: bytes) -> bool:
    return len(head) - len(head.translate(None, CONTROL_BYTES)) >= LEAST_BINARY_BYTES


def _printable(name: str) -> str:
    """A file's name may hold bytes of no encoding, or a line break."""
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def _blocks(pieces: Iterable[str]) -> Iterator[str]:
    """Whole lines, about a megabyte at a time. Only a line longer than that is cut."""
    held = ""
    for piece in pieces:
        for start in range(0, len(piece), BLOCK_CHARACTERS):
            # Without its NULs, UTF-16 that lost its mark reads as well as any other log.
            held += piece[start : start + BLOCK_CHARACTERS].replace("\0", "")
            if len(held) >= BLOCK_CHARACTERS:
                end = held.rfind("\n") + 1 or held.rfind("\r") + 1 or len(held)
                yield _with_newlines(held[:end])
                held = held[end:]
    if held:
        yield _with_newlines(held)


def _with_newlines(text: str) -> str:
    return LINE_BREAK.sub("\n", text) if "\r" in text else text
