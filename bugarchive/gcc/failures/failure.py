"""What a build failure is."""

from dataclasses import dataclass
from enum import StrEnum


class FailureKind(StrEnum):
    """Who complained. A warning that -Werror made fatal is still a warning."""

    WARNING = "warning"
    ERROR = "error"
    ASSEMBLER = "assembler"
    LINKER = "linker"


@dataclass(frozen=True, slots=True)
class BuildFailure:
    """One complaint of the compiler, assembler or linker that is no crash, with its repeats."""

    kind: FailureKind
    message: str
    """As it was printed, less its flag."""
    wording: str
    """The message with the user's names as * and numbers as N."""
    flag: str | None = None
    """ "-Wrestrict", also where the log has "-Werror=restrict"."""
    is_fatal: bool = True
    file: str | None = None
    line: int | None = None
    compiling: str | None = None
    """The innermost function of the user's own that GCC names."""
    chain: tuple[str, ...] = ()
    """The library's functions that GCC inlined or instantiated to get there, innermost first."""
    header: str | None = None
    """The library's header that it is reported in, without folders: "char_traits.h"."""
    contexts: tuple[str, ...] = ()
    """What GCC says it was in: "instantiation", "lambda", "constructor", "macro"."""
    notes: tuple[str, ...] = ()
    code: str | None = None
    """The line of source that GCC quotes."""
    language: str | None = None
    """ "c", "c++" or "fortran", where a file's name or the message tells."""
    count: int = 1

    @property
    def source(self) -> str | None:
        return f"{self.file}:{self.line}" if self.file and self.line else self.file

    @property
    def words(self) -> str:
        """The failure on one line, as in "warning: unused variable 'x' [-Wunused-variable]"."""
        return f"{self.kind}: {self.message}" + (f" [{self.flag}]" if self.flag else "")

    @property
    def signature(self) -> str:
        """One line that is equal for the same failure in any project, to group logs by."""
        flag = f" [{self.flag}]" if self.flag else ""
        place = self.chain[0] if self.chain else self.header
        return f"{self.wording}{flag}" + (f" in {place}" if place else "")
