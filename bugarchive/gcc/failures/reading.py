"""The one reader of failures, for build logs and for bugs' comments."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from bugarchive.gcc.crashes.excerpt import plain_lines
from bugarchive.gcc.failures import line_forms
from bugarchive.gcc.failures.failure import BuildFailure, FailureKind
from bugarchive.gcc.failures.line_forms import ChainStep, Complaint
from bugarchive.gcc.failures.log_lines import (
    MAIL_WIDTH,
    around_errors,
    failure_lines,
    has_failure_sign,
    unwrapped,
)
from bugarchive.gcc.failures.masking import function_name, masked_message

MOST_OF_EACH_SEVERITY = 40
# These bound the work on a log of nothing but diagnostics. Errors are read after any warnings.
MOST_WARNINGS_READ = MOST_ERRORS_READ = 5000
MOST_NOTES = 4
MOST_STEPS = 60
LONGEST_MESSAGE = 1000
LONGEST_FRAGMENT = 4000
# How many failures back a crash, a note or Clang's count of errors can speak of.
RECENT = 30

LIBRARY_FILE = re.compile(
    r"""/include/(?:c\+\+|g\+\+) | /usr/(?:local/)?include/ | /lib(?:64)?/gcc/ | /libstdc\+\+-v3/
      | /boost/ | ^/(?:opt|nix/store)/.*/include/ | (?:^|/)bits/""",
    re.VERBOSE,
)
LIBRARY_NAMESPACES = ("std::", "__gnu_cxx::", "boost::")
# Configure scripts compile these to see whether they fail.
PROBE_FILE = re.compile(r"(?:^|/)conftest\.|/CMake(?:Tmp|Scratch)/|/meson-private/")
# Lines that only pass on another program's failure, and those that tell of a crash.
NO_FAILURE = re.compile(
    r"""returned[ ]\d+[ ]exit[ ]status | signal[ ]terminated[ ]program | terminated[ ]with[ ]signal
      | lto-wrapper[ ]failed | being[ ]treated[ ]as[ ]errors | [Ii]nternal[ ](?:compiler[ ])?error
      | linker[ ]command[ ]failed""",
    re.VERBOSE,
)
CRASH_POSITION = re.compile(r":(\d{1,9})(?::\d+)?: internal compiler error")
LANGUAGES = {
    "c": "c",
    **dict.fromkeys(("cc", "cpp", "cxx", "c++", "C", "ii", "hpp", "hh", "hxx", "tcc"), "c++"),
    **dict.fromkeys(("f", "F", "for", "f90", "F90", "f95", "f03", "f08"), "fortran"),
}


@dataclass(slots=True)
class _Draft:
    """A complaint, while its notes may still follow."""

    complaint: Complaint
    steps: tuple[ChainStep, ...]
    code: str | None = None
    notes: list[str] = field(default_factory=list)
    sequel: "_Draft | None" = None

    def is_followed_by(self, later: Complaint) -> bool:
        """A second error on one line says more of what the first is about."""
        own = self.complaint
        return (own.kind, own.file, own.line) == (FailureKind.ERROR, later.file, later.line)

    def is_about(self, file: str | None) -> bool:
        return file == self.complaint.file or any(file == step.file for step in self.steps)


class FailureReader:
    """Reads a log of any size in pieces of whole lines, and keeps a bounded number of failures.

    With `is_lenient`, "error: ..." counts though no position shows that GCC printed it.
    """

    def __init__(self, *, is_lenient: bool = False) -> None:
        self._is_lenient = is_lenient
        self._kept: dict[bool, dict[str, BuildFailure]] = {True: {}, False: {}}
        self._counts: Counter[tuple[bool, str]] = Counter()
        self._read_so_far = {True: 0, False: 0}
        self._recent: list[_Draft] = []
        self._steps: list[ChainStep] = []
        self._steps_are_used = False
        self._fortran: tuple[str, int] | None = None
        self._awaiting_code: _Draft | None = None

    def feed(self, text: str) -> None:
        if self._read_so_far[True] >= MOST_ERRORS_READ:
            return
        if self._read_so_far[False] >= MOST_WARNINGS_READ:
            text = around_errors(text)
        if lines := failure_lines(text):
            for line in plain_lines("\n".join(lines)):
                self._read(line)

    def failures(self) -> list[BuildFailure]:
        """What stopped the build, in the log's order, and then the warnings that did not."""
        self._settle(0)
        fatal = self._kept[True]
        harmless = {key: each for key, each in self._kept[False].items() if key not in fatal}
        return [
            replace(each, count=self._counts[each.is_fatal, key])
            for key, each in (fatal | harmless).items()
        ]

    def _read(self, line: str) -> None:
        awaiting, self._awaiting_code = self._awaiting_code, None
        if " | " in line and (quoted := line_forms.QUOTED_SOURCE.search(line[:300])):
            if awaiting:
                awaiting.code = quoted[1].strip()
        elif "internal compiler error" in line:
            self._drop_crashs_errors(line)
        elif complaint := line_forms.complaint_in(line):
            self._take(complaint)
        elif step := line_forms.step_in(line):
            self._follow(step)
        elif position := line_forms.FORTRAN_POSITION.search(line[-300:]):
            self._fortran = (position[1], int(position[2]))
        elif line.endswith(" generated."):
            self._drop_clangs(line)
        elif complaint := line_forms.bare_complaint_in(line):
            self._take_bare(complaint)

    def _take_bare(self, complaint: Complaint) -> None:
        if self._fortran:
            self._take(complaint._replace(file=self._fortran[0], line=self._fortran[1]))
        elif complaint.flag or self._is_lenient:
            self._take(complaint)

    def _follow(self, step: ChainStep) -> None:
        if step.is_heading or self._steps_are_used:
            self._steps, self._steps_are_used = [], False
        if len(self._steps) < MOST_STEPS:
            self._steps.append(step)

    def _take(self, complaint: Complaint) -> None:
        steps = self._steps_to(complaint)
        self._fortran = None
        if complaint.kind is None:
            self._note(complaint)
        elif not (
            NO_FAILURE.search(complaint.message)
            or line_forms.CLANGS_FLAG.search(complaint.message)
            or PROBE_FILE.search(complaint.file or "")
        ):
            self._read_so_far[complaint.is_fatal] += 1
            self._awaiting_code = _Draft(complaint, steps)
            if self._recent and self._recent[-1].is_followed_by(complaint):
                self._recent[-1].sequel = self._awaiting_code
            self._recent.append(self._awaiting_code)
            self._settle(RECENT)

    def _steps_to(self, complaint: Complaint) -> tuple[ChainStep, ...]:
        """GCC names the function once for all its messages, but other jobs print in between."""
        if not self._steps or complaint.kind in (FailureKind.ASSEMBLER, FailureKind.LINKER):
            return ()
        first = self._steps[0]
        if first.is_heading and first.file is None:
            self._steps[0] = first = first._replace(file=complaint.file)
        is_fresh = not self._steps_are_used and len(self._steps) > 1
        if not is_fresh and first.file != complaint.file:
            return ()
        self._steps_are_used = True
        return tuple(self._steps)

    def _note(self, note: Complaint) -> None:
        about = (draft for draft in reversed(self._recent[-3:]) if draft.is_about(note.file))
        draft = next(about, self._recent[-1] if self._recent else None)
        if draft and len(draft.notes) < MOST_NOTES:
            draft.notes.append(note.message[:LONGEST_MESSAGE])

    def _drop_crashs_errors(self, line: str) -> None:
        """GCC's own checks print "error:" at the position of the crash that they then cause."""
        if found := CRASH_POSITION.search(line):
            place = (FailureKind.ERROR, line_forms.file_before(line, found.start()), int(found[1]))
            self._recent = [
                draft
                for draft in self._recent
                if (draft.complaint.kind, draft.complaint.file, draft.complaint.line) != place
            ]

    def _drop_clangs(self, line: str) -> None:
        """Clang's messages look like GCC's, until it ends with "2 errors generated."."""
        found = line_forms.CLANGS_TOTALS.search(line[-60:])
        left = sum(int(count or 0) for count in found.groups()) if found else 0
        file = self._recent[-1].complaint.file if self._recent else None
        while left and self._recent and self._recent[-1].complaint.file == file:
            self._recent.pop()
            left -= 1

    def _settle(self, keep: int) -> None:
        while len(self._recent) > keep:
            failure = _failure(self._recent.pop(0))
            kept, key = self._kept[failure.is_fatal], failure.signature
            if key in kept or len(kept) < MOST_OF_EACH_SEVERITY:
                kept.setdefault(key, failure)
                self._counts[failure.is_fatal, key] += 1


def find_failures(text: str, *, is_lenient: bool = False) -> list[BuildFailure]:
    """The failures of a log, or of its `failure_lines`: what stopped the build first."""
    reader = FailureReader(is_lenient=is_lenient)
    reader.feed(text)
    return reader.failures()


def failures_in_comment(text: str) -> list[BuildFailure]:
    """As `find_failures`, for text that Bugzilla wrapped and its author cut down."""
    return find_failures(unwrapped(text), is_lenient=True) if has_failure_sign(text) else []


def failures_in_paste(text: str) -> list[BuildFailure]:
    """As `find_failures`, but a message alone will do, and so will one copied from a mail."""
    if len(text) > LONGEST_FRAGMENT:
        return find_failures(text)
    lines = plain_lines(text.strip())
    if all(len(line) <= MAIL_WIDTH + 1 or " " not in line.strip() for line in lines):
        text = unwrapped("\n".join(lines))
    return find_failures(text, is_lenient=len(lines) <= 2)


def _failure(draft: _Draft) -> BuildFailure:
    kind, message, is_fatal, flag, file, line = draft.complaint
    named = [(function_name(step.function), step.file) for step in draft.steps if step.function]
    chain = dict.fromkeys(name for name, where in named if name and _is_library(name, where))
    steps = draft.steps + (draft.sequel.steps if draft.sequel else ())
    contexts = [step.context for step in steps if step.context]
    contexts += ["macro" for note in draft.notes if note.startswith("in expansion of macro")]
    return BuildFailure(
        kind=kind or FailureKind.ERROR,
        message=message[:LONGEST_MESSAGE],
        wording=masked_message(message, has_symbols=kind is FailureKind.LINKER),
        flag=flag,
        is_fatal=is_fatal,
        file=file,
        line=line,
        compiling=next((name for name, _ in named if name and name not in chain), None),
        chain=tuple(chain),
        header=re.split(r"[/\\]", file)[-1] if file and _is_library("", file) else None,
        contexts=tuple(dict.fromkeys(contexts)),
        notes=tuple(draft.notes),
        code=draft.code,
        language=_language(draft),
    )


def _is_library(function: str, file: str | None) -> bool:
    if function.startswith(LIBRARY_NAMESPACES):
        return True
    return LIBRARY_FILE.search((file or "").replace("\\", "/")) is not None


def _language(draft: _Draft) -> str | None:
    if draft.complaint.kind in (FailureKind.ASSEMBLER, FailureKind.LINKER):
        return None
    for file in (draft.complaint.file, *(step.file for step in draft.steps)):
        if language := LANGUAGES.get((file or "").rpartition(".")[2]):
            return language
    # For C, GCC names a function without its parameters.
    names = [step.function for step in draft.steps if step.function]
    if "::" in draft.complaint.message or any("(" in name for name in names):
        return "c++"
    return "c" if names and not draft.steps[0].context else None
