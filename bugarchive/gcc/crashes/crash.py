"""One compiler crash, as a log, a comment or a summary tells it."""

from dataclasses import dataclass
from enum import StrEnum


class CrashKind(StrEnum):
    """How the compiler died."""

    ASSERTION = "assertion"  # in FUNC, at FILE:LINE
    CHECK = "check"  # tree check: expected ..., have ... in FUNC, at FILE:LINE
    VERIFIER = "verifier"  # verify_gimple failed
    SIGNAL = "signal"  # Segmentation fault
    OTHER = "other"  # Any other text.
    HIDDEN = "hidden"  # confused by earlier errors, bailing out
    ENVIRONMENT = "environment"  # Killed, out of memory, or the crash of another program.


class Cause(StrEnum):
    """A sign in the log that the fault lies outside GCC."""

    KILLED = "killed"
    OUT_OF_MEMORY = "out-of-memory"
    RESOURCE_LIMIT = "resource-limit"
    NOT_REPRODUCIBLE = "not-reproducible"
    WRONG_CPU = "wrong-cpu"
    LTO_MISMATCH = "lto-mismatch"
    OTHER_PROGRAM = "other-program"
    OTHER_COMPILER = "other-compiler"
    PLUGIN = "plugin"


@dataclass(frozen=True, slots=True)
class Crash:
    """One internal compiler error, or another death of a build."""

    message: str
    """What follows "internal compiler error:", in English where GCC's wording is known."""
    function: str | None = None
    file: str | None = None
    """Relative to GCC's own source folder: "cp/pt.cc"."""
    line: int | None = None
    pass_name: str | None = None
    frames: tuple[str, ...] = ()
    """The backtrace's function names, innermost first, less the frames that only report."""
    error: str | None = None
    """The error before a verifier's or a bad instruction's ICE, which identifies the bug."""
    kind: CrashKind = CrashKind.OTHER
    insn: str | None = None
    """A bad instruction's pattern name, or else its operator and mode: "vec_select:V4SI"."""
    earlier_error: str | None = None
    """An ordinary error in the same source file, from which the compiler failed to recover."""
    front_end: str | None = None
    """Named as its Bugzilla component is: "c", "c++", "fortran", "ada", "lto"."""
    source: str | None = None
    """The position in the code being compiled: "src/mesh.cpp:824"."""
    compiling: str | None = None
    """The function being compiled."""
    cause: Cause | None = None
