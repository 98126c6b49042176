"""Bugzilla's HTML mail, read into what its text twin says."""

import re
import warnings

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning

from bugarchive.bugmail.addresses import read_identity, undisguise
from bugarchive.bugmail.comments import make_comment
from bugarchive.bugmail.decoding import printable
from bugarchive.bugmail.envelope import Envelope
from bugarchive.bugmail.fields import make_change, make_state
from bugarchive.bugmail.links import BASE_URL, BUG_URL, BugLink, bug_number, make_link
from bugarchive.bugmail.notification import (
    Body,
    BrokenMail,
    Change,
    Comment,
    DependencyNotice,
    Field,
    Person,
)

MAX_HTML_LENGTH = 2_000_000
MAX_HTML_TAGS = 20_000

BUG_HREF = re.compile(r"show_bug\.cgi\?id=([0-9]+)")
COMMENT_TITLE = re.compile(r"Comment\s*+#\s*+([0-9]{1,6})\b")
ATTACHMENT_LINKS = ("[details]", "[diff]", "[review]")
ATTACHMENT_NOTICE = re.compile(r"\A(Created|Comment on) attachment ([0-9]+)$", re.MULTILINE)
# The template shows the value 0 as it does an empty one.
YES_OR_NO = re.compile(r"Ever [Cc]onfirmed| is (?:obsolete|patch|private)$| accessible$")


def read_html(html: str, envelope: Envelope, fallback_url: str) -> tuple[BugLink, Body] | None:
    """The bug and body of HTML bugmail, or None. `fallback_url` is for a page with no site."""
    page = _parse(html)
    blocks = _blocks(page)
    links = (link for block in blocks for link in _bug_links(block))
    own_link = next((link for link in links if envelope.is_about(_digits(link))), None)
    if own_link is None:
        return None
    href = printable(str(own_link["href"]))
    base = printable(str(page.base.get("href", ""))) if page.base else ""
    site = BUG_URL.match(href) or BASE_URL.match(base) or BASE_URL.match(fallback_url)
    link = make_link(site, _digits(own_link))
    body = _read_blocks(blocks, link)
    return None if body.is_empty else (link, body)


def _parse(html: str) -> BeautifulSoup:
    if len(html) > MAX_HTML_LENGTH or html.count("<") > MAX_HTML_TAGS:
        raise BrokenMail(
            f"Its HTML has more than {MAX_HTML_LENGTH:,} characters or {MAX_HTML_TAGS:,} tags."
        )
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        try:
            return BeautifulSoup(html, "lxml")
        except ParserRejectedMarkup as error:
            raise BrokenMail("Its HTML cannot be read.") from error


def _blocks(page: Tag) -> list[Tag]:
    """The elements that carry meaning, in order, without any that lie inside another."""
    blocks = []
    waiting = [page]
    while waiting:
        tag = waiting.pop()
        if tag.name in ("table", "b", "pre", "a") or "vcard" in tag.get_attribute_list("class"):
            blocks.append(tag)
        elif tag.name != "blockquote" and tag.get("id") != "referenced":
            waiting += [child for child in reversed(tag.contents) if isinstance(child, Tag)]
    return blocks


def _read_blocks(blocks: list[Tag], link: BugLink) -> Body:
    body = Body()
    changer = dependency = title = None
    for block in blocks:
        if block.name == "a":
            after = block.next_sibling
            if isinstance(after, str) and "which changed state" in after and _bug_links(block):
                dependency = block
        elif block.name == "table":
            _read_table(block, body, changer, dependency)
            dependency = None
        elif block.name == "b":
            title = block
        elif block.name == "pre":
            body.comments += _read_comment(block, title, body, link)
            title = None
        else:
            changer = _person(block)
    body.comments.sort(key=lambda comment: comment.number or 0)
    return body


def _read_table(table: Tag, body: Body, changer: Person | None, dependency: Tag | None) -> None:
    rows = [
        [_cell_text(cell) for cell in row.find_all(("th", "td"), recursive=False)]
        for row in (table.tbody or table).find_all("tr", recursive=False)
    ]
    if rows[:1] != [["What", "Removed", "Added"]]:
        fields = make_state([(row[0], row[1]) for row in rows if len(row) == 2])
        if Field.SUMMARY in fields and body.is_empty:
            body.fields = fields
    elif dependency is None:
        body.changes += _changes(rows[1:], changer)
    elif number := bug_number(_digits(dependency)):
        # A bug's link has the title `RESOLVED FIXED - summary`.
        summary = printable(str(dependency.get("title", ""))).partition(" - ")[2] or None
        body.notices.append(DependencyNotice(number, summary, tuple(_changes(rows[1:], None))))


def _changes(rows: list[list[str]], who: Person | None) -> list[Change]:
    changes = []
    for label, removed, added in (row for row in rows if len(row) == 3):
        empty = "0" if YES_OR_NO.search(label) else ""
        changes.append(make_change(label, removed or empty, added or empty, who))
    return changes


def _read_comment(pre: Tag, title: Tag | None, body: Body, link: BugLink) -> list[Comment]:
    text = _comment_text(pre, link.tracker_url or "")
    if title and (number := COMMENT_TITLE.search(title.get_text())):
        card = title.find(class_="vcard")
        return [make_comment(int(number[1]), _person(card) if card else None, text)]
    if body.fields is None or not text.strip():
        return []
    reporter = body.fields.get(Field.REPORTER)
    return [make_comment(0, Person(reporter) if reporter else None, text)]


def _comment_text(pre: Tag, site: str) -> str:
    pieces: list[str] = []
    for piece in pre.strings:
        if piece in ATTACHMENT_LINKS and _was_generated(piece.parent):
            pieces[-1:] = [before.removesuffix(" ") for before in pieces[-1:]]
        else:
            pieces.append(piece)

    def with_link(notice: re.Match[str]) -> str:
        action = "&action=edit" if notice[1] == "Created" else ""
        return f"{notice[0]}\n  --> {site}attachment.cgi?id={notice[2]}{action}"

    return ATTACHMENT_NOTICE.sub(with_link, printable("".join(pieces)))


def _was_generated(link: Tag | None) -> bool:
    """A quotation is copied from the bug's page, so its `[details]` is in text mail too."""
    around = link.parent.parent if link and link.name == "a" and link.parent else None
    return around is not None and "quote" not in around.get_attribute_list("class")


def _person(card: Tag) -> Person:
    """The link's title is the identity that text mail shows."""
    link = card.a or card
    person = read_identity(printable(str(link.get("title") or card.get_text())))
    mailto = printable(str(link.get("href", ""))).partition("mailto:")[2]
    return person if person.address else Person(undisguise(mailto), person.name)


def _bug_links(block: Tag) -> list[Tag]:
    """Links in Bugzilla's own words. Those in a comment may lead to any bug of any site."""
    if block.name == "a":
        return [block] if BUG_HREF.search(str(block.get("href", ""))) else []
    return [] if block.name == "pre" else list(block.find_all("a", href=BUG_HREF))


def _digits(link: Tag) -> str:
    return str(BUG_HREF.findall(str(link["href"]))[0])


def _cell_text(cell: Tag) -> str:
    return " ".join(line.strip() for line in printable(cell.get_text()).strip().split("\n"))
