"""GET /api/revisions/r13-3358, and the ranking of culprits."""

from datetime import datetime

from django.http import HttpRequest
from ninja import Router, Schema

from bugarchive.archive.queries.culprits import top_culprits
from bugarchive.archive.queries.lookup import chosen_tracker
from bugarchive.archive.queries.revision_links import RevisionLink
from bugarchive.archive.queries.revision_report import report_on_revision
from bugarchive.web.api.errors import ErrorOut

router = Router()


class PostedCommitOut(Schema):
    branch: str
    author: str
    date: datetime | None
    subject: str
    message: str | None


class RevisionOut(Schema):
    """One revision. `caused`, `fixed` and `mentioned` hold the numbers of one tracker's bugs."""

    name: str
    hash: str | None
    svn: int | None
    tracker: str
    caused: list[int]
    fixed: list[int]
    mentioned: list[int]
    commit: PostedCommitOut | None
    picked_from: list[str]
    backports: list[str]
    reverts: list[str]
    reverted_by: list[str]


class CulpritOut(Schema):
    name: str
    open_regressions: int
    bugs: int


@router.get("/revisions/", response=dict[str, list[CulpritOut]], summary="Top culprits")
def get_culprits(request: HttpRequest) -> dict[str, list[CulpritOut]]:
    """The thousand revisions that caused the most open regressions, over all trackers."""
    return {
        "culprits": [
            CulpritOut(name=c.revision.label, open_regressions=c.open_regressions, bugs=c.bugs)
            for c in top_culprits()
        ]
    }


@router.get("/revisions/{name}", response={200: RevisionOut, 404: ErrorOut}, summary="One revision")
def get_revision(request: HttpRequest, name: str, tracker: str | None = None) -> RevisionOut:
    """What it caused, fixed and is mentioned in. Any spelling of it will do."""
    host = chosen_tracker(tracker)
    report = report_on_revision(name)

    def numbers(links: list[RevisionLink]) -> list[int]:
        bugs = (report.bugs[link.bug_key] for link in links)
        return [bug.number for bug in bugs if bug.tracker == host]

    commit = report.commit
    return RevisionOut(
        name=report.revision.label,
        hash=report.revision.hash,
        svn=report.revision.svn,
        tracker=host,
        caused=numbers(report.links.caused),
        fixed=numbers(report.links.fixed),
        mentioned=numbers(report.links.mentioned),
        commit=PostedCommitOut(
            branch=commit.branch,
            author=commit.author_name,
            date=commit.date,
            subject=commit.subject,
            message=report.message,
        )
        if commit
        else None,
        picked_from=[revision.label for revision in report.picked_from],
        backports=[backport.revision.label for backport in report.backports],
        reverts=[revision.label for revision in report.reverts],
        reverted_by=[revert.revision.label for revert in report.reverted_by],
    )
