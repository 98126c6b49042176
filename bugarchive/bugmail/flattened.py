"""HTML bugmail that was copied as text. It names no site, address or date."""

import re

from bugarchive.bugmail.addresses import read_identity
from bugarchive.bugmail.comments import make_comment
from bugarchive.bugmail.fields import make_change
from bugarchive.bugmail.footers import cut_footers
from bugarchive.bugmail.notification import Body

OPENING = re.compile(
    r"\s*+(?:Comment # ?\d+ on \w+|(?P<who>.{1,200}) changed [Bb]ug)"
    r" (?P<bug>[0-9]++)(?: from | *+\n)"
)
COMMENT_LINE = re.compile(
    r"^ *+Comment # ?(?P<number>[0-9]{1,6}) on \w+ (?P<bug>[0-9]++) from (?P<who>.++)$", re.M
)


def read_flattened(text: str) -> tuple[str, Body] | None:
    """The bug's number and the body of HTML bugmail copied as text, or None for other text."""
    opening = OPENING.match(text)
    if not opening:
        return None
    text = cut_footers(text)
    headers: list[re.Match[str]] = []
    for header in COMMENT_LINE.finditer(text):
        # HTML mail has the newest comment first.
        follows = not headers or int(header["number"]) == int(headers[-1]["number"]) - 1
        if follows and header["bug"] == opening["bug"]:
            headers.append(header)
    starts = [header.start() for header in headers] + [len(text)]
    body = Body()
    for header, end in reversed(list(zip(headers, starts[1:], strict=True))):
        author = read_identity(header["who"])
        body.comments.append(make_comment(int(header["number"]), author, text[header.end() : end]))
    if opening["who"]:
        # A browser copies a table with tabs between its cells.
        who = read_identity(opening["who"])
        lines = text[opening.end() : starts[0]].split("\n")
        rows = ([cell.strip() for cell in line.split("\t")] for line in lines)
        body.changes = [
            make_change(row[0], row[1], row[2], who)
            for row in rows
            if len(row) == 3 and row[0] not in ("", "What")
        ]
    return None if body.is_empty else (opening["bug"], body)
