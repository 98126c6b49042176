"""Comment bodies as HTML, built from strings: a template per block is too slow for a long bug."""

import re
from collections.abc import Iterator, Sequence

from django.utils.safestring import SafeString

from bugarchive import links
from bugarchive.archive.models import Bug
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.fold.thread import ThreadComment
from bugarchive.gcc.blocks import Kind, reflow
from bugarchive.web.comments.highlight import SyntaxHighlighter
from bugarchive.web.comments.link_spans import URL, find_link_spans
from bugarchive.web.comments.listing import WRITTEN_KINDS, Listing, listing_of
from bugarchive.web.comments.stencils import StencilCutter, fill, fillings_of

# comments.css shows fewer lines than this, so that unfolding always gives more than a few.
MOST_LINES_UNFOLDED = 24

_LINKED_KINDS = (*WRITTEN_KINDS, Kind.COMMIT, Kind.OUTPUT, Kind.BACKTRACE)
# Too long to leave room for the buttons beside it.
_WIDE_LINE = re.compile(r"^.{81}", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^ ?> ?", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*+\n)+")
_ATTACHMENT_ADDRESS = re.compile(r"(?: \[details\])?\n *-->\s\(?https?://\S+(\n)?")


def render_comments(comments: Sequence[ThreadComment], *, bug: Bug) -> list[SafeString]:
    """The body of each comment, with its links as things stand now."""
    cutter = StencilCutter(bug, {comment.anchor for comment in comments})
    bodies = comment_bodies(comments, bug, cutter)
    fillings = fillings_of(cutter.blanks, bug)
    return [fill(body, fillings) for body in bodies]


def comment_bodies(
    comments: Sequence[ThreadComment], bug: Bug, cutter: StencilCutter
) -> list[SafeString]:
    """The same with blanks for links. Give all of a page's at once: they share a budget."""
    highlighter = SyntaxHighlighter()
    bodies = ("".join(_blocks(comment, bug, cutter, highlighter)) for comment in comments)
    return [SafeString(f'<div class="comment-text">{body}</div>') for body in bodies]


def _blocks(
    comment: ThreadComment, bug: Bug, cutter: StencilCutter, highlighter: SyntaxHighlighter
) -> Iterator[str]:
    def linked(kind: Kind, text: str) -> str:
        return cutter.linked(
            text, find_link_spans(kind, text, bug) if kind in _LINKED_KINDS else ()
        )

    for place, (kind, wrapped) in enumerate(comment.block_texts(), start=1):
        if kind in WRITTEN_KINDS:
            text = _written_text(kind, wrapped, bug)
            yield _written_html(kind, text, linked(kind, text))
            continue
        listing = listing_of(bug, comment.anchor, place, kind, wrapped)
        text, language = listing.text, listing.language
        inner = highlighter.html(text, language) if language else linked(kind, text)
        yield _listing_html(listing, inner, bug)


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


def _written_html(kind: Kind, text: str, inner: str) -> str:
    if kind is Kind.QUOTE:
        return f'<blockquote><p class="clipped">{inner}</p>{_fold(text)}</blockquote>'
    return f'<p class="{kind}">{inner}</p>'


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
