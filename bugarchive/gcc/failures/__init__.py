"""Find warnings, errors, assembler and linker failures in build logs and in bugs' comments."""

from bugarchive.gcc.failures.failure import BuildFailure, FailureKind
from bugarchive.gcc.failures.log_lines import failure_lines
from bugarchive.gcc.failures.mistakes import plain_mistake
from bugarchive.gcc.failures.reading import (
    FailureReader,
    failures_in_comment,
    failures_in_paste,
    find_failures,
)

__all__ = [
    "BuildFailure",
    "FailureKind",
    "FailureReader",
    "failure_lines",
    "failures_in_comment",
    "failures_in_paste",
    "find_failures",
    "plain_mistake",
]
