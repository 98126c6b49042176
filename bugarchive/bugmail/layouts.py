"""The layouts of text bugmail: the orders in which it has its link, fields and comments."""

import re
from datetime import UTC, datetime

from bugarchive.bugmail.addresses import read_identity
from bugarchive.bugmail.comments import (
    COMMENT_HEADER,
    read_comments,
    read_description,
    with_duplicate_notice,
)
from bugarchive.bugmail.envelope import Envelope
from bugarchive.bugmail.footers import cut_footers
from bugarchive.bugmail.links import BUG_URL_LINE, BugLink, bug_number, make_link
from bugarchive.bugmail.notification import Body, BrokenMail, DependencyNotice, Field, Person
from bugarchive.bugmail.tables import read_field_block, read_table

# Bugzilla 3.2 changed how cells are wrapped.
NEW_WRAPPING_SINCE = datetime(2008, 11, 30, tzinfo=UTC)
PREAMBLE_REACH = 1000

BLANK_LINES = re.compile(r"(?:[ \t]*+\n)*+")
# The order of the fields depends on the site, but the summary is always among them.
FIELD_BLOCK = re.compile(r" *+\w[\w #/-]{0,18}+: .*+(?:\n[ \t]*+\S.*+)++")
SUMMARY_ROW = re.compile(r"^ *+Summary: ", re.MULTILINE)
TABLE = r"""
    \ *+ What \ *+ \| (?:Removed|Old\ Value) \ *+ \| (?:Added|New\ Value) \ *+ \n
    \ *+ -{20,}+ \ *+ \n
    (?P<rows> (?: [^|\n]*+ \| [^|\n]*+ \| .*+ (?:\n|\Z) )*+ )
"""
CHANGES = re.compile(
    rf"(?: (?!---) (?P<who> .{{1,400}}? (?:\n.{{1,100}}?)?? ) \s changed: \s*+ )? {TABLE}",
    re.VERBOSE,
)
DEPENDENCY = re.compile(
    rf"""
    (?:\w+\ \d+|This\ bug)\ depends\ on\ \w+\ (?P<number>[0-9]+),\ which\ changed\ state[.:] \s*+
    (?: \w+\ \d+\ Summary:\ ? (?P<summary>.*+ (?:\n(?!http).++){{0,3}} ) \s*+ )?
    (?: http\S++ \s*+ )?
    (?: {TABLE} )?
    """,
    re.VERBOSE,
)


def read_text(text: str, envelope: Envelope, list_id: str) -> tuple[BugLink, Body] | None:
    """The bug and body of a text bugmail, or None if the text has no layout of Bugzilla's."""
    text = cut_footers(_undouble(text), list_id)
    link = opening_link(text, envelope)
    found = _read_stock(text, link, envelope) if link else None
    return found or _read_fields_last(text, envelope) or _read_after_preamble(text, envelope)


def opening_link(text: str, envelope: Envelope) -> re.Match[str] | None:
    """The first line, if it is a link to the bug in the subject."""
    link = BUG_URL_LINE.match(text, _skip_blank_lines(text, 0))
    return link if link and envelope.is_about(link["number"]) else None


def _undouble(text: str) -> str:
    """Some of GCC's mail of 2012-2013 has every line break twice."""
    start = text[:PREAMBLE_REACH]
    if "\n\n\n\n" in start and "\n" not in start.strip().replace("\n\n", ""):
        return text.replace("\n\n", "\n")
    return text


def _read_stock(text: str, link: re.Match[str], envelope: Envelope) -> tuple[BugLink, Body] | None:
    is_old = envelope.date is not None and envelope.date < NEW_WRAPPING_SINCE
    body, end = _read_sections(text, link.end(), is_old)
    rest = text[end:]
    _add_comments(body, rest, envelope)
    if body.is_empty and not envelope.is_event and (rest.strip() or not envelope.is_from_robot):
        return None
    if rest.strip() and body.fields is None and not body.comments:
        _add_stray_comments(body, rest, envelope)
    return make_link(link, link["number"]), body


def _read_fields_last(text: str, envelope: Envelope) -> tuple[BugLink, Body] | None:
    """GCC's layout of 2003-2010: the comment, `-- `, fields or a table, and the link."""
    text = "\n" + text.rstrip()
    link = BUG_URL_LINE.match(text, text.rfind("\n") + 1)
    dashes = max(text.rfind("\n-- \n"), text.rfind("\n--\n"))
    if not link or dashes < 0 or not envelope.is_about(link["number"]):
        return None
    body, end = _read_sections(text, text.index("\n", dashes + 1), is_old=True)
    if text[end : link.start()].strip():
        return None
    words = text[_skip_blank_lines(text, 0) : dashes]
    _add_comments(body, words, envelope)
    if body.is_empty and (words.strip() or not envelope.is_from_robot):
        return None
    return make_link(link, link["number"]), body


def _read_after_preamble(text: str, envelope: Envelope) -> tuple[BugLink, Body] | None:
    """Some sites begin with a plea not to reply.

    An extract, which has no date, may have lines of the archive's page there.
    """
    if not envelope.subject.digits or (envelope.date and not envelope.is_from_robot):
        return None
    link = BUG_URL_LINE.search(text, 0, text.rfind("\n", 0, PREAMBLE_REACH) + 1)
    if not link or COMMENT_HEADER.search(text, 0, link.start()):
        return None
    if not envelope.is_about(link["number"]):
        raise BrokenMail("Its subject and its link name different bugs.")
    return _read_stock(text, link, envelope)


def _add_comments(body: Body, text: str, envelope: Envelope) -> None:
    if body.fields is None:
        body.comments = read_comments(text, envelope.actor, has_table=bool(body.changes))
        if body.comments and any(change.added == "DUPLICATE" for change in body.changes):
            body.comments[-1] = with_duplicate_notice(body.comments[-1])
    else:
        reporter = body.fields.get(Field.REPORTER)
        body.comments = read_description(text, Person(reporter) if reporter else envelope.actor)


def _add_stray_comments(body: Body, text: str, envelope: Envelope) -> None:
    """Keep the comments that follow something which a site's own template has put in."""
    header = COMMENT_HEADER.search(text)
    if header and text.endswith("\n", 0, header.start()):
        _add_comments(body, text[header.start() :], envelope)


def _read_sections(text: str, position: int, is_old: bool) -> tuple[Body, int]:
    """Read Bugzilla's own field block, tables and notices, and say where they end."""
    body = Body()
    position = _skip_blank_lines(text, position)
    block = FIELD_BLOCK.match(text, position)
    if block and SUMMARY_ROW.search(block[0]):
        body.fields = read_field_block(block[0], is_old)
        return body, block.end()
    while not text.startswith("--- Comment #", position):
        if section := DEPENDENCY.match(text, position):
            changes = read_table(section["rows"] or "", None, is_old)
            if number := bug_number(section["number"]):
                summary = (section["summary"] or "").replace("\n", " ").strip()
                body.notices.append(DependencyNotice(number, summary or None, tuple(changes)))
        elif section := CHANGES.match(text, position):
            who = read_identity(section["who"]) if section["who"] else None
            body.changes += read_table(section["rows"], who, is_old)
        else:
            break
        position = _skip_blank_lines(text, section.end())
    return body, position


def _skip_blank_lines(text: str, position: int) -> int:
    blank = BLANK_LINES.match(text, position)
    return blank.end() if blank else position
