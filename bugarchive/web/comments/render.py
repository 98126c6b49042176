"""Comment bodies as HTML, built from strings: a template per block is too slow for a long bug."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from bugarchive import links
from bugarchive.archive.models import Bug
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.fold.thread import ThreadComment
from bugarchive.gcc.blocks import Kind, reflow
from bugarchive.web.comments.highlight import SyntaxHighlighter
from bugarchive.web.comments.link_spans import URL, LinkSpan, find_link_spans
from bugarchive.web.comments.linking import Linker
from bugarchive.web.comments.listing import WRITTEN_KINDS, Listing, listing_of

# comments.css shows fewer lines than this, so that unfolding always gives more than a few.
MOST_LINES_UNFOLDED = 24

_LINKED_KINDS = (*WRITTEN_KINDS, Kind.COMMIT, Kind.OUTPUT, Kind.BACKTRACE)
# Too long to leave room for the buttons beside it.
_WIDE_LINE = re.compile(r"^.{81}", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^ ?> ?", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*+\n)+")
_ATTACHMENT_ADDRESS = re.compile(r"(?: \[details\])?\n *-->\s\(?https?://\S+(\n)?")


@dataclass(frozen=True, slots=True)
class _Part:
    kind: Kind
    text: str
    mentions: list[LinkSpan]
    listing: Listing | None


def render_comments(
    comments: Sequence[ThreadComment], *, bug: Bug, anchors: Collection[str] = ()
) -> list[SafeString]:
    """The body of each comment. Give all of a page's at once: they share a query and a budget.

    `anchors` are those of the thread's comments on other pages.
    """
    bodies = [list(_parts(comment, bug)) for comment in comments]
    mentions = (mention for body in bodies for part in body for mention in part.mentions)
    linker = Linker(bug, {*anchors, *(comment.anchor for comment in comments)}, mentions)
    highlighter = SyntaxHighlighter()
    rendered = []
    for body in bodies:
        html = "".join(_html(part, bug, linker, highlighter) for part in body)
        rendered.append(SafeString(f'<div class="comment-text">{html}</div>'))
    return rendered


def _parts(comment: ThreadComment, bug: Bug) -> Iterator[_Part]:
    for place, (kind, wrapped) in enumerate(comment.block_texts(), start=1):
        listing = None
        if kind not in WRITTEN_KINDS:
            listing = listing_of(bug, comment.anchor, place, kind, wrapped)
        text = listing.text if listing else _written_text(kind, wrapped, bug)
        yield _Part(
            kind, text, find_link_spans(kind, text, bug) if kind in _LINKED_KINDS else [], listing
        )


def _written_text(kind: Kind, text: str, bug: Bug) -> str:
    if kind is Kind.QUOTE:
        text = _QUOTE_MARK.sub("", text)
    else:
        if kind is Kind.NOTICE and links.tracker_base(bug.tracker, bug.tracker_url):
            text = _ATTACHMENT_ADDRESS.sub(lambda found: ": " if found[1] else "", text, count=1)
        text = _BLANK_LINES.sub("\n\n", reflow(text))
    if "@" in text:
        # A link into a list archive holds a Message-ID, which must survive the disguise.
        text = hide_addresses(URL.sub(lambda url: url[0].replace("@", "%40"), text))
    return text


def _html(part: _Part, bug: Bug, linker: Linker, highlighter: SyntaxHighlighter) -> str:
    if part.listing and part.listing.language:
        inner = highlighter.html(part.text, part.listing.language)
    else:
        inner = linker.html(part.text, part.mentions)
    if part.listing:
        return _listing_html(part.listing, inner, bug)
    if part.kind is Kind.QUOTE:
        return f'<blockquote><p class="clipped">{inner}</p>{_fold(part.text)}</blockquote>'
    return f'<p class="{part.kind}">{inner}</p>'


def _listing_html(listing: Listing, inner: str, bug: Bug) -> str:
    name = f"{listing.anchor}-block-{listing.place}"
    layout = "" if _WIDE_LINE.search(listing.text) else " tools-beside"
    return (
        f'<div class="listing {listing.kind}{layout}">'
        f'<div class="tools"><span>{listing.label}</span>'
        f'<button type="button" class="copy" hidden data-copy-from="#{name}">Copy</button>'
        f'<a href="{listing.path(bug)}" rel="nofollow" download>Raw</a></div>'
        f'<pre id="{name}" class="clipped" tabindex="0" role="group" aria-label="{listing.label}">'
        f"<code>{inner}</code></pre>{_fold(listing.text)}</div>"
    )


def _fold(text: str) -> str:
    """A switch for the style sheet. The text stays whole, for copying and the browser's search."""
    lines = text.count("\n") + 1
    if lines <= MOST_LINES_UNFOLDED:
        return ""
    return f'<details class="fold"><summary>All {lines:,} lines</summary></details>'
