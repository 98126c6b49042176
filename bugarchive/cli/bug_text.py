"""A bug as plain text for the terminal."""

from collections.abc import Iterator

from bugarchive.archive.models import Bug, Crash, Workaround
from bugarchive.archive.queries.bug_report import BugReport
from bugarchive.cli.revision_text import commit_words
from bugarchive.fold.thread import BugThread, ThreadEntry


def bug_lines(report: BugReport) -> Iterator[str]:
    bug = report.bug
    yield f"Bug {bug.number} ({bug.tracker}): {bug.title}"
    yield ""
    yield from (f"{label + ':':<12}{value}" for label, value in _facts(report) if value)
    for entry in report.thread.entries:
        yield from _entry_lines(entry)


def _facts(report: BugReport) -> Iterator[tuple[str, str | None]]:
    bug, links = report.bug, report.links
    yield from _answer_facts(report)
    yield "Status", _status(bug)
    yield "Component", bug.component
    yield "Priority", bug.priority
    yield "Milestone", bug.milestone
    yield "Assignee", bug.assignee
    yield "Keywords", ", ".join(bug.keywords)
    yield "Target", bug.target
    yield "Regression", "/".join(bug.branches)
    for link, commit in report.culprits:
        yield "Caused by", commit_words(link.revision, commit)
    for label, some in ((report.fix_label, links.fixed), ("Mentions", links.mentioned)):
        yield label, ", ".join(link.revision.label for link in some)
    for row in report.branches:
        fixes = " ".join(revision.label for revision in row.revisions)
        versions = [f"works in {version}" for version in row.known_to_work]
        versions += [f"fails in {version}" for version in row.known_to_fail]
        yield f"GCC {row.branch}", ", ".join([f"{row.words} {fixes}".strip(), *versions])
    yield from (("Crash", _crash(crash)) for crash in report.crashes)
    yield from (("Workaround", workaround_words(row)) for row in report.workarounds)
    for related in report.related:
        yield "Related", f"{related.number}: {'; '.join(map(str, related.reasons))}"
    yield "Missing", _missing(report.thread)


def _answer_facts(report: BugReport) -> Iterator[tuple[str, str | None]]:
    answer = report.answer
    if report.version:
        yield "Your GCC", f"{report.version.label}: {answer.standing}; {answer.text}"
        for citation in answer.because:
            where = f"{citation.bug or ''}#{citation.anchor}" if citation.anchor else citation.bug
            yield "Because", f"{citation.text} ({where})" if where else citation.text
        yield "Pick", ", ".join(pick.label for pick in answer.cherry_pick)
        yield "Command", answer.command
        for each in answer.fix_caused:
            fixes = [fix.label for fix in each.fixes]
            yield "Warning", fallout_words(each.culprit.label, each.number, fixes)


def fallout_words(pick: str, bug: int, fixes: list[str]) -> str:
    mend = f"pick {', '.join(fixes)} too" if fixes else "no commit is known to fix that"
    return f"{pick} is blamed for bug {bug}; {mend}"


def _status(bug: Bug) -> str:
    if bug.duplicate_of and not bug.resolution:
        return f"duplicate of {bug.duplicate_of}"
    of_what = f"of {bug.duplicate_of}" if bug.duplicate_of else None
    return " ".join(filter(None, [bug.status_words or "unknown", bug.resolution, of_what]))


def _crash(crash: Crash) -> str:
    return f"{crash.message} (pass {crash.pass_name})" if crash.pass_name else crash.message


def workaround_words(row: Workaround) -> str:
    return f"{row.text} ({row.bug.number}#{row.comment})"


def _missing(thread: BugThread) -> str | None:
    gaps = [f"{a}-{b}" if a < b else str(a) for a, b in thread.missing_comments()]
    return f"comments {', '.join(gaps)}" if gaps else None


def _entry_lines(entry: ThreadEntry) -> Iterator[str]:
    number = next((c.number for c in entry.comments), None)
    heading = [
        "Filed" if entry.is_filing else "Change" if number is None else f"Comment {number}",
        f"by {entry.who.name or entry.who.address}" if entry.who else "",
        f"on {entry.date:%Y-%m-%d %H:%M} UTC" if entry.date else "",
    ]
    yield ""
    yield f"--- {' '.join(filter(None, heading))} ---"
    for change in entry.changes:
        yield f"{change.field}: {change.removed or '(none)'} -> {change.added or '(none)'}"
    for notice in entry.dependency_notices:
        yield f"Bug {notice.number}, which this bug depends on, changed state."
    for index, comment in enumerate(entry.comments):
        if index:
            yield f"\n--- Comment {comment.number} ---" if comment.number else "\n--- Comment ---"
        yield comment.text
