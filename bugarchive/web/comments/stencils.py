"""Stencils: a bug's own HTML, with blanks for all that can change while its mail does not.

A blank is written `<?7>`. No mail can forge one, since each `<` of its text is escaped.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from html import escape

from django.utils.safestring import SafeString
from msgspec import Struct

from bugarchive import links
from bugarchive.archive.keys import bug_key
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import LISTED_FIELDS, bugs_by_key
from bugarchive.archive.queries.revision_identity import commits_of
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.gcc.revisions import Revision
from bugarchive.web.absent_bugs import addresses_beside
from bugarchive.web.comments.link_spans import BugTarget, LinkSpan
from bugarchive.web.filters import link_to_number, when

# Keeps the one query within every database's limit on parameters.
MOST_BUGS_LOOKED_UP = 900
MOST_COMMITS_LOOKED_UP = 100

_BLANK = re.compile(r"<\?([0-9]+)>")


class BugBlank(Struct, frozen=True, tag=True, array_like=True):
    """A link to a bug, which tells its title and state. `html` is the link's text."""

    target: BugTarget
    html: str


class RevisionBlank(Struct, frozen=True, tag=True, array_like=True):
    """A link to a revision, which tells its subject."""

    target: Revision
    html: str


class DependencyBlank(Struct, frozen=True, tag=True, array_like=True):
    """A link to the bug of a dependency notice."""

    number: int
    summary: str | None


class AgeBlank(Struct, frozen=True, tag=True, array_like=True):
    """How long ago something happened."""

    moment: datetime


Blank = BugBlank | RevisionBlank | DependencyBlank | AgeBlank


class Stencil(Struct, frozen=True):
    """HTML with numbered blanks, and what belongs in each."""

    html: str
    blanks: list[Blank]

    def filled(self, bug: Bug) -> SafeString:
        return fill(self.html, fillings_of(self.blanks, bug))


class StencilCutter:
    """Writes the links and ages of one bug's page, and collects their blanks. It asks no database.

    `anchors` are those of the bug's comments.
    """

    def __init__(self, bug: Bug, anchors: Collection[str]) -> None:
        self._bug, self._anchors = bug, anchors
        self.blanks: list[Blank] = []

    def linked(self, text: str, spans: Iterable[LinkSpan]) -> str:
        """The text as HTML. Every piece of it is escaped here."""
        pieces, at = list[str](), 0
        for start, end, target in spans:
            pieces += (escape(text[at:start]), self._link(target, escape(text[start:end])))
            at = end
        return "".join(pieces) + escape(text[at:])

    def age(self, moment: datetime | None) -> SafeString:
        return self._blank(AgeBlank(moment)) if moment else SafeString("")

    def dependency(self, number: int, summary: str | None) -> SafeString:
        return self._blank(DependencyBlank(number, summary))

    def _link(self, target: BugTarget | Revision | str, html: str) -> str:
        if isinstance(target, str):
            return _link(target, html)
        if isinstance(target, Revision):
            return self._blank(RevisionBlank(target, html))
        if not (target.anchor and _key_of(target) == self._bug.key):
            return self._blank(BugBlank(target, html))
        if target.anchor in self._anchors:
            return _link(f"#{target.anchor}", html)
        return _link_to_tracker(target, html, self._bug)

    def _blank(self, blank: Blank) -> SafeString:
        self.blanks.append(blank)
        return SafeString(f"<?{len(self.blanks) - 1}>")


def fill(html: str, fillings: Sequence[str]) -> SafeString:
    pieces = _BLANK.split(html)
    pieces[1::2] = [fillings[int(number)] for number in pieces[1::2]]
    return SafeString("".join(pieces))


def fillings_of(blanks: Sequence[Blank], bug: Bug) -> list[str]:
    """The HTML of each blank as things stand now, with at most one query for each kind."""
    revisions = dict.fromkeys(each.target for each in blanks if type(each) is RevisionBlank)
    commits = commits_of([*revisions][:MOST_COMMITS_LOOKED_UP])
    keys = dict.fromkeys(_key_of(each.target) for each in blanks if type(each) is BugBlank)
    others = [key for key in keys if key != bug.key]
    known = {bug.key: bug} | bugs_by_key(others[:MOST_BUGS_LOOKED_UP], LISTED_FIELDS)
    not_looked_up = frozenset(others[MOST_BUGS_LOOKED_UP:])
    addresses = addresses_beside(bug, {b.number for b in blanks if type(b) is DependencyBlank})

    def filling(blank: Blank) -> str:
        if isinstance(blank, AgeBlank):
            return when(blank.moment)
        if isinstance(blank, DependencyBlank):
            return link_to_number(blank.number, addresses, blank.summary)
        if isinstance(blank, RevisionBlank):
            subject = commit.subject if (commit := commits.get(blank.target)) else ""
            return _link(links.revision_path(blank.target), blank.html, hide_addresses(subject))
        target, key = blank.target, _key_of(blank.target)
        path = links.bug_path(target.tracker, target.number, target.anchor)
        if named := known.get(key):
            return _link(path, blank.html, _description(named), is_closed=named.is_open is False)
        if key in not_looked_up:
            return _link(path, blank.html)
        return _link_to_tracker(target, blank.html, bug)

    return list(map(filling, blanks))


def _key_of(target: BugTarget) -> int:
    return bug_key(target.tracker, target.number)


def _link_to_tracker(target: BugTarget, html: str, beside: Bug) -> str:
    url = target.url
    if not url and (url := links.bugzilla_url(target.tracker, beside.tracker_url, target.number)):
        url += f"#{target.anchor}" if target.anchor else ""
    return _link(url, html, "Not in this archive") if url else html


def _link(address: str, html: str, title: str = "", *, is_closed: bool = False) -> str:
    attributes = "" if address.startswith(("/", "#")) else ' rel="nofollow noreferrer ugc"'
    attributes += ' class="closed"' if is_closed else ""
    attributes += f' title="{escape(title)}"' if title else ""
    return f'<a href="{escape(address)}"{attributes}>{html}</a>'


def _description(bug: Bug) -> str:
    state = " ".join(filter(None, (bug.status, bug.resolution)))
    title = hide_addresses(bug.title)
    return f"{state}: {title}" if state and not bug.status_is_from_filing else title
