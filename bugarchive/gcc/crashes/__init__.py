"""Find internal compiler errors (ICEs) in build logs, comments and summaries."""

from bugarchive.gcc.crashes.compiler import Compiler, architectures_in, compiler_in
from bugarchive.gcc.crashes.crash import Cause, Crash, CrashKind
from bugarchive.gcc.crashes.finder import add_crash, find_crashes
from bugarchive.gcc.crashes.pasted import crashes_in_paste
from bugarchive.gcc.crashes.signature import (
    file_stem,
    general_message,
    is_checkpoint,
    is_compilers_wording,
    masked,
    owner_of,
    place_of,
    unqualified,
    wording_of,
)
from bugarchive.gcc.crashes.summary import crash_in_summary

__all__ = [
    "Cause",
    "Compiler",
    "Crash",
    "CrashKind",
    "add_crash",
    "architectures_in",
    "compiler_in",
    "crash_in_summary",
    "crashes_in_paste",
    "file_stem",
    "find_crashes",
    "general_message",
    "is_checkpoint",
    "is_compilers_wording",
    "masked",
    "owner_of",
    "place_of",
    "unqualified",
    "wording_of",
]
