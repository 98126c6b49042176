"""GET /api/revisions/r13-3358 and /api/ranges/A..B, and the ranking of culprits."""

from datetime import datetime

from django.http import HttpRequest
from ninja import Router, Schema

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.culprits import top_culprits
from bugarchive.archive.queries.lookup import chosen_tracker, known_tracker
from bugarchive.archive.queries.ranges import bugs_of_range, find_range
from bugarchive.archive.queries.revision_identity import KnownCommit
from bugarchive.archive.queries.revision_links import RevisionLink
from bugarchive.archive.queries.revision_report import report_on_revision
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.gcc.revisions import Revision
from bugarchive.web.api.errors import ErrorOut

router = Router()


class CommitOut(Schema):
    """A revision's name, with its subject and author where those are known."""

    name: str
    subject: str | None
    author: str | None


class PostedCommitOut(Schema):
    branch: str
    author: str
    date: datetime | None
    subject: str
    message: str | None


class RevisionOut(Schema):
    """One revision. `caused`, `fixed` and `mentioned` hold the numbers of one tracker's bugs.

    `releases` are the first of each series that has it or its backport: null with mail alone.
    """

    name: str
    hash: str | None
    svn: int | None
    tracker: str
    caused: list[int]
    fixed: list[int]
    mentioned: list[int]
    backports_caused: list[int]
    releases: list[str] | None
    commit: PostedCommitOut | None
    picked_from: list[str]
    backports: list[str]
    reverted_backports: list[str]
    reverts: list[str]
    reverted_by: list[str]


class RangeOut(Schema):
    """The number of commits that `end` has and `start` has not, with one tracker's bugs."""

    start: str
    end: str
    commits: int
    tracker: str
    caused: list[int]
    fixed: list[int]


class CulpritOut(CommitOut):
    open_regressions: int
    bugs: int


@router.get("/revisions/", response=dict[str, list[CulpritOut]], summary="Top culprits")
def get_culprits(request: HttpRequest) -> dict[str, list[CulpritOut]]:
    """The thousand revisions that caused the most open regressions, over all trackers."""
    return {
        "culprits": [
            CulpritOut(
                name=c.revision.label,
                subject=hide_addresses(c.subject) or None,
                author=hide_addresses(c.author) or None,
                open_regressions=c.open_regressions,
                bugs=c.bugs,
            )
            for c in top_culprits()
        ]
    }


@router.get(
    "/revisions/{path:name}", response={200: RevisionOut, 404: ErrorOut}, summary="One revision"
)
def get_revision(request: HttpRequest, name: str, tracker: str | None = None) -> RevisionOut:
    """What it caused, fixed and is mentioned in. Any spelling of it will do."""
    return revision_out(name, chosen_tracker(tracker))


@router.get(
    "/ranges/{path:range}",
    response={200: RangeOut, 400: ErrorOut, 404: ErrorOut},
    summary="A range of commits",
)
def get_range(request: HttpRequest, range: str, tracker: str | None = None) -> RangeOut:
    """What the commits of `A..B` caused and fixed. A and B are revisions, releases or branches."""
    return range_out(range, known_tracker(tracker))


def commit_out(revision: Revision, commit: KnownCommit | None) -> CommitOut:
    subject, author = (commit.subject, commit.author_name) if commit else ("", "")
    return CommitOut(
        name=revision.label,
        subject=hide_addresses(subject) or None,
        author=hide_addresses(author) or None,
    )


def range_out(typed: str, host: str) -> RangeOut:
    commits = find_range(typed)
    found = bugs_of_range(commits)
    bugs = Bug.objects.filter(tracker=host).only("number").in_bulk({*found.caused, *found.fixed})
    return RangeOut(
        start=commits.start.label,
        end=commits.end.label,
        commits=commits.commits,
        tracker=host,
        caused=[bugs[key].number for key in found.caused if key in bugs],
        fixed=[bugs[key].number for key in found.fixed if key in bugs],
    )


def revision_out(name: str, host: str) -> RevisionOut:
    report = report_on_revision(name)

    def numbers(links: list[RevisionLink]) -> list[int]:
        bugs = (report.bugs[link.bug_key] for link in links)
        return list(dict.fromkeys(bug.number for bug in bugs if bug.tracker == host))

    commit = report.commit
    return RevisionOut(
        name=report.revision.label,
        hash=report.revision.hash,
        svn=report.revision.svn,
        tracker=host,
        caused=numbers(report.links.caused),
        fixed=numbers(report.links.fixed),
        mentioned=numbers(report.links.mentioned),
        backports_caused=numbers(report.backports_caused),
        releases=report.releases,
        commit=PostedCommitOut(
            branch=commit.branch,
            author=commit.author_name,
            date=commit.date,
            subject=commit.subject,
            message=report.message,
        )
        if commit
        else None,
        picked_from=[each.label for each in report.kin.picked_from],
        backports=[each.label for each in report.kin.backports],
        reverted_backports=[each.label for each in report.kin.backports if each in report.undone],
        reverts=[each.label for each in report.kin.reverts],
        reverted_by=[each.label for each in report.kin.reverted_by],
    )
