"""Comments: their headers, where one ends, and the notices that Bugzilla writes into them."""

import re
from dataclasses import replace
from datetime import datetime

from bugarchive.bugmail.addresses import read_identity
from bugarchive.bugmail.dates import comment_date
from bugarchive.bugmail.links import bug_number
from bugarchive.bugmail.notification import Attachment, Comment, Person

# --- Comment #3 from Ada Quill <ada@example.org> 2011-06-01 09:15:07 UTC ---
# ------- Additional Comments From ada@example.org  2003-06-01 09:15 -------
COMMENT_HEADER = re.compile(
    r"""
    (?P<dashes>-{3,7})\ (?:Comment\ \#(?P<number>[0-9]{1,6})\ from|Additional\ Comments?\ [Ff]rom)
    \s (?P<rest> .{1,400}? (?:\n.{0,100}?)?? ) -{3,7} [ \t]*+ (?:\n|\Z)
    """,
    re.VERBOSE,
)
LATER_HEADER = re.compile(r"\n\n(?=---)" + COMMENT_HEADER.pattern, re.VERBOSE)
TIME = re.compile(
    r"\s(?P<stamp>\d{4}-\d\d-\d\d\s\d\d:\d\d(?::\d\d)?)(?:\s(?P<zone>\S{1,30}))?\s*+$", re.ASCII
)
# Private and empty comments are not mailed.
MAX_NUMBER_STEP = 3

ATTACHMENT = re.compile(
    r"""
    (?: (?P<created>Created)\ (?:an\ )?attachment\ (?:\(id=)?   # Created an attachment (id=512)
      | Comment\ on\ attachment\                               # Comment on attachment 512
      | (?P<bare>\(From\ update\ of\ attachment\ ) )
    (?P<number>[0-9]++) \)? (?:\ \[\w+\])*+ \ *+ (?:\n|\Z)
    (?: \ *+ --> \s*+ \S++ \ *+ (?:\n|\Z) )?
    (?P<description> (?:.++\n?){0,4} )
    """,
    re.VERBOSE,
)
DUPLICATE_OF = re.compile(
    r"\*\*\* This \w+ has been marked as a duplicate of (?:[a-z]+ )?([0-9]+) \*\*\*"
)
HAS_DUPLICATE = re.compile(
    r"\*\*\* \w+ ([0-9]+) has been marked as a duplicate of this \w+\. \*\*\*"
)


def read_comments(text: str, actor: Person | None, has_table: bool) -> list[Comment]:
    """The comments in `text`, which begins with a comment header or else has none."""
    first = COMMENT_HEADER.match(text)
    if not first:
        return []
    headers = [first, *_later_headers(text, first)]
    # Bugzilla mails at once, so the actor's is the last comment, or else the actor made a change.
    # Headers that follow the actor's last comment were pasted into it.
    if len(headers) > 1 and actor and not has_table:
        own = [at for at, header in enumerate(headers) if _wrote(actor, header)]
        headers = headers[: own[-1] + 1] if own else headers
    return _cut(text, headers)


def read_description(text: str, reporter: Person | None) -> list[Comment]:
    """A new bug's description, which has no header, and what its reporter added while filing."""
    text = text.lstrip("\n")
    if (own_header := COMMENT_HEADER.match(text)) and own_header["number"] == "0":
        text = text[own_header.end() :]
    headers = [header for header in _later_headers(text, None) if _wrote(reporter, header)]
    description = text[: headers[0].start()] if headers else text
    first = [make_comment(0, reporter, description)] if description.strip() else []
    return first + _cut(text, headers)


def make_comment(
    number: int | None, author: Person | None, text: str, date: datetime | None = None
) -> Comment:
    """A Comment, with the attachment and duplicate notices in its text read."""
    blank = len(text) - len(text.lstrip())
    text = text[text.rfind("\n", 0, blank) + 1 :].rstrip()
    # Bugzilla puts a duplicate notice last and unquoted, and never in a description.
    if number == 0 or not text.endswith("***"):
        return Comment(number, author, text, date, _attachment(text))
    last_line = text[text.rfind("\n") + 1 :]
    return Comment(
        number,
        author,
        text,
        date,
        _attachment(text),
        _number_in(DUPLICATE_OF, last_line),
        _number_in(HAS_DUPLICATE, last_line),
    )


def with_duplicate_notice(comment: Comment) -> Comment:
    """The comment with its last duplicate notice read, even if a list's footer follows it."""
    numbers = (_number_in(DUPLICATE_OF, line) for line in reversed(comment.text.split("\n")))
    return replace(comment, duplicate_of=next(filter(None, numbers), None))


def _later_headers(text: str, first: re.Match[str] | None) -> list[re.Match[str]]:
    """Nothing in a comment is escaped, so a header counts only if it continues the sequence."""
    headers = []
    previous = first
    for header in LATER_HEADER.finditer(text, first.end() if first else 0):
        if _follows(header, previous):
            headers.append(previous := header)
    return headers


def _follows(header: re.Match[str], previous: re.Match[str] | None) -> bool:
    if previous is None:
        return header["number"] in (None, "1")
    if header["dashes"] != previous["dashes"] or bool(header["number"]) != bool(previous["number"]):
        return False
    if header["number"]:
        return 0 < int(header["number"]) - int(previous["number"]) <= MAX_NUMBER_STEP
    return _split_header(header)[1] >= _split_header(previous)[1]


def _split_header(header: re.Match[str]) -> tuple[str, str, str | None]:
    """Its identity, time and zone."""
    rest = header["rest"]
    time = TIME.search(rest) if ":" in rest else None
    return (rest[: time.start()], time["stamp"], time["zone"]) if time else (rest, "", None)


def _wrote(person: Person | None, header: re.Match[str]) -> bool:
    return person is not None and read_identity(_split_header(header)[0]).address == person.address


def _cut(text: str, headers: list[re.Match[str]]) -> list[Comment]:
    comments = []
    ends = [header.start() for header in headers[1:]] + [len(text)]
    for header, end in zip(headers, ends, strict=False):
        identity, stamp, zone = _split_header(header)
        number = int(header["number"]) if header["number"] else None
        body = text[header.end() : end]
        comments.append(
            make_comment(number, read_identity(identity), body, comment_date(stamp, zone))
        )
    return comments


def _attachment(text: str) -> Attachment | None:
    notice = ATTACHMENT.match(text)
    if not notice or not (number := bug_number(notice["number"])):
        return None
    description = "" if notice["bare"] else " ".join(notice["description"].split())
    return Attachment(number, description, is_new=bool(notice["created"]))


def _number_in(notice: re.Pattern[str], line: str) -> int | None:
    match = notice.fullmatch(line)
    return bug_number(match[1]) if match else None
