"""Text with its mentions as links. Every piece of the text is escaped here."""

from collections.abc import Collection, Iterable
from html import escape

from bugarchive import links
from bugarchive.archive.keys import bug_key
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import bugs_by_key
from bugarchive.archive.queries.revision_identity import commits_of
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.gcc.revisions import Revision
from bugarchive.web.comments.link_spans import BugTarget, LinkSpan

# Keeps the one query within every database's limit on parameters.
MOST_BUGS_LOOKED_UP = 900
MOST_COMMITS_LOOKED_UP = 100


class Linker:
    """Writes the links of one bug's page, with one query for its bugs and one for its commits."""

    def __init__(self, bug: Bug, anchors: Collection[str], mentions: Iterable[LinkSpan]) -> None:
        self._bug = bug
        self._anchors = anchors
        named = [mention.target for mention in mentions]
        revisions = list(dict.fromkeys(each for each in named if isinstance(each, Revision)))
        self._commits = commits_of(revisions[:MOST_COMMITS_LOOKED_UP])
        targets = (each for each in named if isinstance(each, BugTarget))
        keys = list(dict.fromkeys(bug_key(target.tracker, target.number) for target in targets))
        others = [key for key in keys if key != bug.key]
        self._not_looked_up = frozenset(others[MOST_BUGS_LOOKED_UP:])
        self._known = {bug.key: bug} | bugs_by_key(others[:MOST_BUGS_LOOKED_UP])

    def html(self, text: str, mentions: Iterable[LinkSpan]) -> str:
        pieces, at = [], 0
        for start, end, target in mentions:
            if attributes := self._to(target):
                pieces += [escape(text[at:start]), f"<a {attributes}>{escape(text[start:end])}</a>"]
                at = end
        return "".join(pieces) + escape(text[at:])

    def _to(self, target: BugTarget | Revision | str) -> str | None:
        if isinstance(target, BugTarget):
            return self._to_bug(target)
        if isinstance(target, str):
            return _href(target)
        subject = commit.subject if (commit := self._commits.get(target)) else ""
        title = f' title="{escape(hide_addresses(subject))}"' if subject else ""
        return _href(links.revision_path(target)) + title

    def _to_bug(self, target: BugTarget) -> str | None:
        key = bug_key(target.tracker, target.number)
        if key == self._bug.key and target.anchor:
            is_here = target.anchor in self._anchors
            return _href(f"#{target.anchor}") if is_here else self._to_tracker(target)
        path = _href(links.bug_path(target.tracker, target.number, target.anchor))
        if not (bug := self._known.get(key)):
            return path if key in self._not_looked_up else self._to_tracker(target)
        closed = ' class="closed"' if bug.is_open is False else ""
        return f'{path}{closed} title="{escape(_description(bug))}"'

    def _to_tracker(self, target: BugTarget) -> str | None:
        url = target.url
        if not url and (
            url := links.bugzilla_url(target.tracker, self._bug.tracker_url, target.number)
        ):
            url += f"#{target.anchor}" if target.anchor else ""
        return f'{_href(url)} title="Not in this archive"' if url else None


def _href(address: str) -> str:
    is_ours = address.startswith(("/", "#"))
    return f'href="{escape(address)}"' + ("" if is_ours else ' rel="nofollow noreferrer ugc"')


def _description(bug: Bug) -> str:
    state = " ".join(filter(None, (bug.status, bug.resolution)))
    title = hide_addresses(bug.title)
    return f"{state}: {title}" if state and not bug.status_is_from_filing else title
