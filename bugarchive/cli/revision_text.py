"""A revision, or a range of them, as plain text for the terminal."""

from collections.abc import Iterable, Iterator

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.ranges import CommitRange, bugs_of_range
from bugarchive.archive.queries.revision_identity import KnownCommit
from bugarchive.archive.queries.revision_report import Relative, RevisionReport
from bugarchive.gcc.revisions import Revision


def commit_words(revision: Revision, commit: KnownCommit | None) -> str:
    """Its name, with its subject and author where those are known."""
    if not commit:
        return revision.label
    subject = f' "{commit.subject}"' if commit.subject else ""
    author = commit.author_name or commit.author_address
    return f"{revision.label}{subject}{f' by {author}' if author else ''}"


def revision_lines(report: RevisionReport, tracker: str) -> Iterator[str]:
    yield commit_words(report.revision, report.commit)
    yield ""
    yield from (f"{label + ':':<13}{value}" for label, value in _facts(report) if value)
    for heading, links in (
        ("Caused", report.links.caused),
        ("Its backports caused", report.backports_caused),
        ("Fixed", report.links.fixed),
        ("Mentioned in", report.links.mentioned),
    ):
        bugs = (report.bugs[link.bug_key] for link in links)
        yield from _section(heading, [(bug, "") for bug in bugs if bug.tracker == tracker])
    if report.message:
        yield ""
        yield from (f"    {line}".rstrip() for line in report.message.splitlines())


def range_lines(commits: CommitRange, tracker: str) -> Iterator[str]:
    found = bugs_of_range(commits)
    bugs = Bug.objects.filter(tracker=tracker).in_bulk({*found.caused, *found.fixed})
    yield f"{commits.label}: {commits.commits:,} commit{'s' * (commits.commits != 1)}"
    for heading, by_bug in (("Caused", found.caused), ("Fixed", found.fixed)):
        rows = [(bugs[key], f" ({_labels(by_bug[key])})") for key in by_bug if key in bugs]
        yield from _section(heading, rows)
    if not bugs:
        yield "No bug in this archive is known to have been caused or fixed by them."


def _facts(report: RevisionReport) -> Iterator[tuple[str, str | None]]:
    revision, commit = report.revision, report.commit
    yield "Hash", revision.hash
    yield "Subversion", f"r{revision.svn}" if revision.svn else None
    yield "Branch", commit.branch if commit else None
    yield "Date", f"{commit.date:%Y-%m-%d %H:%M} UTC" if commit and commit.date else None
    if report.releases is not None:
        yield "First in", ", ".join(report.releases) or "no release yet"
    for words, relatives in report.relatives.items():
        yield words, ", ".join(map(_relative, relatives))
    yield "Also names", ", ".join(f"PR{number}" for number in report.absent_bugs)


def _relative(relative: Relative) -> str:
    return relative.revision.label + " (reverted)" * relative.is_undone


def _labels(revisions: Iterable[Revision]) -> str:
    return ", ".join(revision.label for revision in revisions)


def _section(heading: str, rows: list[tuple[Bug, str]]) -> Iterator[str]:
    if rows:
        yield f"\n{heading} ({len(rows):,}):"
    for bug, remark in rows:
        yield f"{bug.number:>8}  {bug.state_words:<12} {bug.title}{remark}"
