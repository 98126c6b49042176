"""The words for a bug's line, the same on a page, in text and in mail."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from textwrap import shorten

from bugarchive.archive.queries.revision_identity import KnownCommit
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.fold.news import News
from bugarchive.gcc.answer.wording import Standing
from bugarchive.gcc.markers import TRUNK, branch_order, find_marker
from bugarchive.gcc.revisions import Revision, find_revisions
from bugarchive.reports.backports import CommittedFix
from bugarchive.reports.digest.lines import Line
from bugarchive.reports.digest.selection import AnyDigest
from bugarchive.reports.digest.weekly import Part
from bugarchive.reports.open_regressions import ALL_BRANCHES, NO_BRANCH
from bugarchive.reports.outlooks import Outlook
from bugarchive.reports.past import BugState
from bugarchive.reports.triage import Item

Remark = tuple[str | Revision, ...]
"""Words and revisions, to be joined with nothing between them."""

MOST_NAMED = 3
LONGEST_SUBJECT = 60
SHORTEST_HASH_LABEL = len("g:") + 10
BLAMING_WORDS = (" since ", " by ", " after ", " with ")
# Only all of a bug's comments can tell that nobody has bisected it. Undated mail is a sample.
NO_CULPRIT_SEEN = "no culprit seen"
REGRESSION_PARTS = (Part.NEW, Part.FIXED, Part.PARTLY_FIXED, Part.CLOSED, Part.REOPENED)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def signed(change: int) -> str:
    return f"{change:+,}" if change else ""


def some_of(names: Sequence[str]) -> str:
    rest = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")


def branch_name(branch: str, tracker: str) -> str:
    special = {ALL_BRANCHES: "All", NO_BRANCH: "No branch", TRUNK: TRUNK}
    return special.get(branch) or (f"GCC {branch}" if tracker == GCC_TRACKER else branch)


def digest_title(digest: AnyDigest, edition: str) -> str:
    project = "GCC" if digest.tracker == GCC_TRACKER else digest.tracker
    return f"{project} regressions, {edition}" + (f" ({digest.query})" if digest.query else "")


def revision_name(revision: Revision) -> str:
    return revision.label[:SHORTEST_HASH_LABEL] if not revision.name else revision.name


def remark_text(remark: Remark) -> str:
    return "".join(piece if isinstance(piece, str) else revision_name(piece) for piece in remark)


def short_title(line: Line) -> str:
    """A bug's summary with its marker as bare branches.

    A closing "since r16-123" is left out where the remark tells that.
    """
    title = hide_addresses(line.bug.title)
    if (marker := find_marker(title)) and marker.branches:
        rest = f"{title[: marker.start]} {title[marker.end :]}"
        title = " ".join([f"[{'/'.join(marker.branches)}]", *rest.split()])
    return _without_blame(title) if line.culprits else title


@lru_cache(maxsize=2048)  # The same open P1s head every week's digest.
def _without_blame(title: str) -> str:
    if spellings := find_revisions(title):
        head, tail = title[: spellings[-1].start], title[spellings[-1].end :]
        if head.endswith(BLAMING_WORDS) and not tail.strip(". "):
            return head.rsplit(maxsplit=1)[0].rstrip(",")
    return title


def facts_of(bug: BugState) -> str:
    """A bug's component, kind and assignee, who is named by login as in GCC's own talk."""
    login = f"@{bug.assignee.partition('@')[0]}" if bug.assignee else None
    return ", ".join(filter(None, (bug.component, bug.kind, login)))


def remark_on(line: Line, part: Part | None) -> Remark:
    """What a line says after the summary. With no `part`, the line is of undated mail."""
    return joined(_outlook_clauses(line.outlook) if line.outlook else _clauses(line, part), "; ")


def outlook_headline(outlook: Outlook) -> str:
    """An answer in a few words."""
    if outlook.answer.affected is False:
        return "has the fix" if outlook.standing is Standing.HAS_FIX else "is older than the bug"
    state = "has the bug" if outlook.answer.affected else "may have the bug"
    is_unfixed = outlook.standing is Standing.NOT_FIXED
    if outlook.is_branch_fixed:
        return f"{state}, and its branch is fixed"
    if outlook.on_branch:
        return f"{state}, and its branch has a commit that is not yet known to be the whole fix"
    return f"{state}, and " + ("no fix is known" if is_unfixed else "no fix is known on its branch")


def remark_on_item(item: Item) -> Remark:
    """What the line of a triage list or of a person's duty says after the summary."""
    finding, clauses = item.finding, [blame(item.culprits, item.commits), fixes_phrase(item.fixes)]
    if item.unfixed:
        clauses.append((f"no commit on {', '.join(item.unfixed)}",))
    if finding.waiting_since:
        clauses.append((f"WAITING since {finding.waiting_since:%Y-%m-%d}",))
    if item.last_activity:
        clauses.append((f"last activity {item.last_activity:%Y-%m-%d}",))
    if finding.reason:
        clauses.append((finding.reason,))
    return joined(clauses, "; ")


def joined(clauses: Iterable[Remark], separator: str) -> Remark:
    pieces = [piece for clause in clauses if clause for piece in (separator, *clause)]
    return tuple(pieces[1:])


def blame(culprits: Sequence[Revision], commits: Mapping[Revision, KnownCommit]) -> Remark:
    """The culprits, each with its author and subject where those are known."""
    named = joined(
        ((each, *_commit_words(commits.get(each))) for each in culprits[:MOST_NAMED]), ", "
    )
    return ("caused by ", *named) if named else ()


def fixes_phrase(fixes: Sequence[CommittedFix]) -> Remark:
    """Each branch with its own commits, as in "fixed on 15 by r15-98, on 16 by r16-123"."""
    clauses: list[Remark] = []
    for verb, is_confirmed in (("fixed", True), ("committed", False)):
        some = [fix for fix in fixes if fix.is_confirmed == is_confirmed]
        branches = sorted({fix.branch or "" for fix in some}, key=branch_order)
        for branch in branches:
            made = dict.fromkeys(
                f.revision for f in some if f.revision and (f.branch or "") == branch
            )
            named = joined(((revision,) for revision in list(made)[-MOST_NAMED:]), " and ")
            words = (verb if branch == branches[0] else "", f"on {branch}" if branch else "")
            clauses.append((" ".join(filter(None, (*words, "by " if named else ""))), *named))
    return joined(clauses, ", ")


def _outlook_clauses(outlook: Outlook) -> Iterator[Remark]:
    yield (f"your GCC {outlook_headline(outlook)}",)
    landed = [each.revision for each in outlook.on_branch if each.revision != Revision()]
    if outlook.answer.affected is not False and (commits := outlook.picks or landed):
        named = joined(((each,) for each in commits), ", ")
        yield ("pick " if outlook.picks else "see ", *named)
    for fallout in outlook.answer.fix_caused:
        yield (fallout.culprit, f" is blamed for {fallout.number}")


def _commit_words(commit: KnownCommit | None) -> Remark:
    if not commit:
        return ()
    subject = shorten(commit.subject, LONGEST_SUBJECT, placeholder="...")
    told = ": ".join(filter(None, (commit.author_name, subject)))
    return (f" ({hide_addresses(told)})",) if told else ()


def _clauses(line: Line, part: Part | None) -> Iterator[Remark]:
    match part:
        case Part.FIXED:
            yield fixes_phrase(line.fixes) or ("no commit seen",)
        case Part.PARTLY_FIXED:
            yield from _partly_fixed(line)
        case Part.CLOSED:
            yield (line.bug.resolution or "resolution unknown",) if not line.bug.is_open else ()
        case Part.NEW | None:
            yield ("newly marked",) if News.MARKED in line.news else ()
            has_all = part and not line.bug.lacks_comments
            lacking = "not yet bisected" if has_all else NO_CULPRIT_SEEN
            yield _origin(line) or ((lacking,) if line.bug.is_open is not False else ())
            yield fixes_phrase(line.fixes) if part is None else ()
        case _:
            yield _origin(line) if line.culprits else ()
    if outcome := _outcome(line, part):
        yield (outcome,)
    if part in REGRESSION_PARTS and not line.bug.is_regression:
        yield ("marker removed since",)


def _partly_fixed(line: Line) -> Iterator[Remark]:
    yield fixes_phrase(line.fixes)
    committed = {fix.branch for fix in line.fixes}
    if unseen := [branch for branch in line.dropped if branch not in committed]:
        yield (f"{', '.join(unseen)} left the marker",)
    yield (f"open on {', '.join(line.unfixed)}",) if line.unfixed else ()


def _origin(line: Line) -> Remark:
    if line.culprits:
        others = some_of([str(number) for number in line.siblings])
        blamed = blame(line.culprits, line.commits)
        return (*blamed, f", like {others}") if others else blamed
    if line.suspected:
        return ("between ", line.suspected[0], " and ", line.suspected[1])
    return ()


def _outcome(line: Line, part: Part | None) -> str:
    """What the section's heading would lead a reader to get wrong."""
    bug = line.bug
    if line.is_silent:
        return f"silent since {line.last_activity:%Y-%m-%d}" if line.last_activity else "silent"
    if part in (Part.FIXED, Part.CLOSED):
        if bug.is_open:
            return "reopened since"
        if part is Part.FIXED and bug.resolution != "FIXED":
            return f"now {bug.resolution or bug.status}"
        return "closed with its branch" if News.WITH_BRANCH in line.news else ""
    return f"now {bug.resolution or bug.status}" if bug.is_open is False else ""
