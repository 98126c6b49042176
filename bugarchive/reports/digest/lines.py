"""What a digest says of each bug, beyond its state."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from bugarchive.archive.models import Mention
from bugarchive.archive.queries.revision_identity import KnownCommit, RevisionIdentities, commits_of
from bugarchive.archive.storage import fixed_sql
from bugarchive.fold.news import News
from bugarchive.gcc.revisions import Revision, parse_revision
from bugarchive.reports.backports import CommittedFix, FixProgress, fix_progress
from bugarchive.reports.outlooks import Outlook
from bugarchive.reports.past import BugState


class Line(Struct, frozen=True):
    """One bug in a digest: its state, with what the mail had told of its cause and its fixes.

    `suspected` is (last good, first bad), `dropped` the branches unmarked as fixed, and `unfixed`
    the marked ones that still wait. `siblings` are the numbers of the other bugs in the same list
    that have the same culprit. `commits` has those culprits whose author is known.
    """

    bug: BugState
    culprits: tuple[Revision, ...] = ()
    suspected: tuple[Revision, Revision] | None = None
    progress: FixProgress | None = None
    dropped: tuple[str, ...] = ()
    news: News = News(0)
    siblings: tuple[int, ...] = ()
    last_activity: datetime | None = None
    is_silent: bool = False
    outlook: Outlook | None = None
    commits: Mapping[Revision, KnownCommit] = {}

    @property
    def fixes(self) -> tuple[CommittedFix, ...]:
        return self.progress.fixes if self.progress else ()

    @property
    def unfixed(self) -> tuple[str, ...]:
        return self.progress.unfixed(self.bug.branches) if self.progress else ()


def plain_lines(bugs: Sequence[BugState], end: datetime | None = None) -> list[Line]:
    """Lines with culprits alone, each under its short name where mail before `end` tells one."""
    spelled = {label: _revision(label) for bug in bugs for label in bug.culprits}
    identities = RevisionIdentities(
        (revision for revision in spelled.values() if not revision.name), end
    )
    named = {
        label: revision if revision.name else _revision(identities.fullest(revision).label)
        for label, revision in spelled.items()
    }
    commits = commits_of(named.values())
    known = {r: c for r, c in commits.items() if not end or (c.date and c.date < end)}
    return [
        Line(bug, culprits, commits={each: known[each] for each in culprits if each in known})
        for bug in bugs
        for culprits in [tuple(dict.fromkeys(map(named.__getitem__, bug.culprits)))]
    ]


def full_lines(bugs: Sequence[BugState], end: datetime | None) -> list[Line]:
    """Lines with suspected ranges and fixes too, as far as mail before `end` told of them."""
    keys = [bug.key for bug in bugs]
    progress = fix_progress(keys, end)
    bounds = fixed_sql.instances(Mention, "bug_id IN ? AND bound IS NOT NULL ORDER BY id", keys)
    said: dict[int, list[Mention]] = defaultdict(list)
    for mention in sorted(bounds, key=lambda each: each.date.timestamp() if each.date else 0):
        if not end or (mention.date and mention.date < end):
            said[mention.bug_id].append(mention)
    return [
        replace(line, suspected=_suspected(said[line.bug.key]), progress=progress[line.bug.key])
        for line in plain_lines(bugs, end)
    ]


def most_urgent_first(lines: Iterable[Line]) -> tuple[Line, ...]:
    """The lines by priority and kind. Bugs that were only closed with their branch come last."""
    return tuple(sorted(lines, key=lambda line: (News.WITH_BRANCH in line.news, line.bug.urgency)))


def together_by_culprit(lines: Iterable[Line]) -> tuple[Line, ...]:
    """The lines in their order, except that the bugs of one commit follow the first of them."""
    groups: dict[object, list[Line]] = defaultdict(list)
    for line in lines:
        groups[line.culprits[:1] or line.bug.key].append(line)
    return tuple(
        replace(line, siblings=tuple(other.bug.number for other in group if other is not line))
        for group in groups.values()
        for line in group
    )


def _revision(label: str) -> Revision:
    if label.startswith("g:"):
        return Revision(hash=label.removeprefix("g:"))
    return Revision(label) if "-" in label else parse_revision(label) or Revision(label)


def _suspected(mentions: Sequence[Mention]) -> tuple[Revision, Revision] | None:
    """A bisection narrows its range, so the last word on each end stands."""
    ends = {mention.bound: mention.revision for mention in mentions}
    return (ends["good"], ends["bad"]) if "good" in ends and "bad" in ends else None
