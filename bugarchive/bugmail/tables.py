"""The change table and the new-bug field block, with their wrapped cells rejoined."""

import re
from itertools import pairwise

from bugarchive.bugmail.fields import make_change, make_state
from bugarchive.bugmail.notification import Change, Person

CELL_WIDTH = 27
VALUE_WIDTH = 54
LABEL_WIDTH = 19

# A label that is known to go on in the next line.
UNFINISHED_LABEL = re.compile(r"(?:Attachment|Comment) #\d+(?: is| mime)?|OtherBugsDependingO")
# Lists widen an address after Bugzilla has laid it out.
WIDENED_ADDRESS = re.compile(r"(?<=\S) (?:at|dot) (?=\S)")


def rejoin(pieces: list[str], width: int, is_old: bool = False) -> str:
    """Undo wrapping: a break stands for a space, unless it cut a word that filled its line.

    Bugzilla up to 3.0 (`is_old`) fills one more column, and also breaks after a hyphen.
    """
    if len(pieces) == 1:
        return pieces[0].strip()
    pieces = [piece.rstrip() for piece in pieces if piece.strip()]
    parts = pieces[:1]
    for before, piece in pairwise(pieces):
        word = WIDENED_ADDRESS.sub(".", before) if len(before) > width + 1 else before
        is_cut = len(word) >= width + is_old and " " not in word and not word.endswith(",")
        after_hyphen = is_old and before.endswith("-") and not before.endswith(" -")
        parts.append(piece if is_cut or after_hyphen else " " + piece)
    return "".join(parts).strip()


def read_table(lines: str, who: Person | None, is_old: bool) -> list[Change]:
    """The changes in the rows under a table's rule. Every line has two `|`."""
    rows: list[tuple[list[str], list[str], list[str]]] = []
    for line in lines.rstrip("\n").split("\n"):
        label, removed, added = _split_row(line)
        if not rows or _starts_row(label, removed + added, rows[-1][0]):
            rows.append(([], [], []))
        for column, piece in zip(rows[-1], (label, removed, added), strict=True):
            if piece:
                column.append(piece)
    return [
        make_change(
            " ".join(label), rejoin(old, CELL_WIDTH, is_old), rejoin(new, CELL_WIDTH, is_old), who
        )
        for label, old, new in rows
        if label
    ]


def read_field_block(block: str, is_old: bool) -> dict[str, str]:
    """A new bug's fields, from lines of `Label: value`. A long label wraps, as a value does."""
    rows: list[tuple[str, list[str]]] = []
    label_is_open = False
    for line in block.split("\n"):
        colon = line.find(":", 0, LABEL_WIDTH + 1)
        if colon >= 0:
            label, value = line[:colon].strip(), line[colon + 2 :]
        else:
            label, value = line[:LABEL_WIDTH].strip(), line[LABEL_WIDTH + 1 :]
        if rows and (label_is_open or not label):
            start, pieces = rows[-1]
            pieces.append(value)
            rows[-1] = f"{start} {label}"[:100].strip(), pieces
        else:
            rows.append((label, [value]))
        label_is_open = bool(label) and colon < 0
    return make_state([(label, rejoin(pieces, VALUE_WIDTH, is_old)) for label, pieces in rows])


def _split_row(line: str) -> tuple[str, str, str]:
    # Values may hold `|`, and a widened address pushes the second one to the right.
    label, _, cells = line.partition("|")
    bar = cells.find("|", CELL_WIDTH + 1)
    if bar < 0:
        bar = cells.rfind("|")
    return label.strip(), cells[:bar].rstrip(), cells[bar + 1 :].rstrip()


def _starts_row(label: str, cells: str, label_above: list[str]) -> bool:
    if not label or not cells:
        return False
    return len(label_above) > 2 or not UNFINISHED_LABEL.fullmatch(" ".join(label_above))
