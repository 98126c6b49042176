"""What a block is."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """What a block holds. docs/blocks.md describes each kind."""

    PROSE = "prose"
    QUOTE = "quote"
    CODE = "code"
    OUTPUT = "output"
    BACKTRACE = "backtrace"
    DUMP = "dump"
    ASSEMBLY = "assembly"
    DIFF = "diff"
    COMMIT = "commit"
    NOTICE = "notice"


class Block(NamedTuple):
    """A run of a comment's lines that are of one kind: `text.split("\\n")[start:end]`.

    Its first and last lines are not blank.
    """

    kind: Kind
    start: int
    end: int
