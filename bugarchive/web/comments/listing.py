"""A pasted block as it is shown, copied and downloaded."""

import re
from dataclasses import dataclass

from bugarchive import links
from bugarchive.archive.models import Bug
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.gcc.blocks import Kind, guess_language, rejoin

WRITTEN_KINDS = (Kind.PROSE, Kind.QUOTE, Kind.NOTICE)

_LABEL_AND_SUFFIX = {
    "c": ("C", "c"),
    "c++": ("C++", "cc"),
    "fortran": ("Fortran", "f90"),
    "ada": ("Ada", "adb"),
    "d": ("D", "d"),
    "go": ("Go", "go"),
    "rust": ("Rust", "rs"),
    "assembly": ("assembly", "s"),
    "diff": ("diff", "diff"),
}
# A comment mark in column 1 or a continuation mark in column 6; gfortran goes by the suffix.
_FIXED_FORM = re.compile(r"^(?:[cC*](?: +[^=\s]|$)| {5}[$*+.1-9])", re.MULTILINE)
_COMMENT_OR_STRING = re.compile(
    r"""//.* | /\*(?s:.*?)(?:\*/|\Z)
      | (?P<string> R"\((?s:.*?)(?:\)"|\Z) | "(?:\\.|[^"\\\n])*+" | (?<!\w)'[^'\n]*+' )""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Listing:
    """One code block of a comment, ready to show.

    `place` counts all the blocks of the comment at `anchor`, from 1.
    """

    anchor: str
    place: int
    kind: Kind
    text: str
    language: str | None

    @property
    def label(self) -> str:
        return _LABEL_AND_SUFFIX[self.language][0] if self.language else self.kind.value

    def path(self, bug: Bug) -> str:
        return f"{links.bug_path(bug.tracker, bug.number)}/{self.anchor}/blocks/{self.place}"

    def file_name(self, bug: Bug) -> str:
        suffix = _LABEL_AND_SUFFIX[self.language][1] if self.language else "txt"
        if self.language == "fortran" and _FIXED_FORM.search(self.text):
            suffix = "f"
        prefix = "pr" if bug.tracker == GCC_TRACKER else "bug"
        return f"{prefix}{bug.number}-{self.anchor}-{self.place}.{suffix}"


def listing_of(bug: Bug, anchor: str, place: int, kind: Kind, wrapped: str) -> Listing:
    text = _disguised(kind, rejoin(kind, wrapped)).strip("\n")
    return Listing(anchor, place, kind, text, guess_language(kind, wrapped, bug.component))


def _disguised(kind: Kind, text: str) -> str:
    """Addresses are hidden, but not in a program's strings, whose length and bytes may matter."""
    if kind not in (Kind.CODE, Kind.ASSEMBLY) or "@" not in text:
        return hide_addresses(text)
    pieces: list[str] = []
    done = 0
    for found in _COMMENT_OR_STRING.finditer(text):
        if found["string"]:
            pieces += (hide_addresses(text[done : found.start()]), found["string"])
            done = found.end()
    return "".join([*pieces, hide_addresses(text[done:])])
