"""GET /api/bugs/107661, which is also what `bugarchive show --json` prints."""

from datetime import datetime

from django.http import HttpRequest
from ninja import Field, Router, Schema

from bugarchive.archive.queries.bug_report import BugReport, report_on_bug
from bugarchive.archive.queries.lookup import find_bug
from bugarchive.archive.queries.revision_links import RevisionLink
from bugarchive.bugmail.addresses import disguise, hide_addresses
from bugarchive.bugmail.notification import Person
from bugarchive.fold.thread import ThreadComment
from bugarchive.gcc.answer.branches import BranchFix
from bugarchive.gcc.versions import users_version
from bugarchive.web.api.answers import AnswerOut, answer_out
from bugarchive.web.api.errors import ErrorOut
from bugarchive.web.api.revision_routes import CommitOut, commit_out
from bugarchive.web.api.workarounds import WorkaroundOut, workarounds_out

router = Router()

COPIED_FIELDS = (
    *("tracker", "summary", "title", "product", "component", "version", "status", "resolution"),
    *("status_is_from_filing", "is_open", "priority", "severity", "milestone", "host", "target"),
    *("build", "keywords", "known_to_work", "known_to_fail", "see_also", "duplicate_of"),
    *("is_regression", "opened", "changed"),
)


class BlockOut(Schema):
    kind: str
    text: str


class AttachmentOut(Schema):
    number: int
    description: str


class CommentOut(Schema):
    number: int | None
    author: str | None
    date: datetime | None
    text: str
    blocks: list[BlockOut]
    attachment: AttachmentOut | None


class BugChangeOut(Schema):
    date: datetime | None
    who: str | None
    field: str
    removed: str
    added: str


class BugCrashOut(Schema):
    message: str
    function: str | None
    file: str | None
    line: int | None
    pass_name: str | None = Field(serialization_alias="pass")
    frames: list[str]
    error: str | None


class RelatedOut(Schema):
    id: int
    tracker: str
    reason: str


class BugBranchOut(Schema):
    branch: str
    state: str
    release: str | None = Field(description="The first release that is known to have the fix")
    fixed_by: list[str]
    known_to_work: list[str]
    known_to_fail: list[str]


class MarkerOut(Schema):
    since: datetime | None
    branches: list[str] | None


class BugOut(Schema):
    """One bug, in which null is unknown. Addresses are disguised, except in a comment's text."""

    id: int
    tracker: str
    summary: str | None
    title: str
    product: str | None
    component: str | None
    version: str | None
    status: str | None
    status_is_from_filing: bool
    is_open: bool | None
    resolution: str | None
    priority: str | None
    severity: str | None
    milestone: str | None
    assignee: str | None
    reporter: str | None
    host: str | None
    target: str | None
    build: str | None
    keywords: list[str]
    known_to_work: list[str]
    known_to_fail: list[str]
    see_also: list[str]
    duplicate_of: int | None
    opened: datetime | None
    changed: datetime | None
    is_regression: bool
    regression: list[str]
    marker_history: list[MarkerOut]
    caused_by: list[str]
    culprits: list[CommitOut]
    fixed_by: list[str]
    mentions: list[str]
    gcc: str | None = Field(description="The version that was asked about, as it was read")
    answer: AnswerOut
    branches: list[BugBranchOut]
    crashes: list[BugCrashOut]
    workarounds: list[WorkaroundOut]
    related: list[RelatedOut]
    changes: list[BugChangeOut]
    missing_comments: list[tuple[int, int]]
    comments: list[CommentOut]


@router.get(
    "/bugs/{id}",
    response={200: BugOut, 400: ErrorOut, 404: ErrorOut},
    by_alias=True,
    summary="One bug",
)
def get_bug(request: HttpRequest, id: int, tracker: str | None = None, gcc: str = "") -> BugOut:
    """Its fields, revisions, branches, crashes, related bugs, changes and comments.

    `answer` says whether the version `gcc`, in any spelling, has this bug.
    """
    return bug_out(report_on_bug(find_bug(id, tracker), users_version(gcc)))


def bug_out(report: BugReport) -> BugOut:
    bug, thread = report.bug, report.thread
    return BugOut(
        **{name: getattr(bug, name) for name in COPIED_FIELDS},
        id=bug.number,
        assignee=bug.assignee and disguise(bug.assignee),
        reporter=bug.reporter and disguise(bug.reporter),
        regression=bug.branches,
        marker_history=[MarkerOut.from_orm(marker) for marker in thread.markers],
        caused_by=_labels(report.links.caused),
        culprits=[commit_out(link.revision, commit) for link, commit in report.culprits],
        fixed_by=_labels(report.links.fixed),
        mentions=_labels(report.links.mentioned),
        gcc=report.version.label if report.version else None,
        answer=answer_out(report.answer, bug),
        branches=[_branch(row) for row in report.branches],
        crashes=[BugCrashOut.from_orm(crash) for crash in report.crashes],
        workarounds=workarounds_out(report.workarounds),
        related=[
            RelatedOut(id=r.number, tracker=r.tracker, reason="; ".join(map(str, r.reasons)))
            for r in report.related
        ],
        changes=[
            BugChangeOut(
                date=entry.date,
                who=_identity(change.who or entry.who),
                field=change.field,
                removed=hide_addresses(change.removed),
                added=hide_addresses(change.added),
            )
            for entry in thread.entries
            for change in entry.changes
        ],
        missing_comments=thread.missing_comments(),
        comments=[_comment(comment) for comment in thread.comments],
    )


def _labels(links: list[RevisionLink]) -> list[str]:
    return [link.revision.label for link in links]


def _branch(row: BranchFix) -> BugBranchOut:
    return BugBranchOut(
        branch=row.branch,
        state=row.state,
        release=str(row.release) if row.release else None,
        fixed_by=[revision.label for revision in row.revisions],
        known_to_work=list(row.known_to_work),
        known_to_fail=list(row.known_to_fail),
    )


def _comment(comment: ThreadComment) -> CommentOut:
    return CommentOut(
        number=comment.number,
        author=_identity(comment.author),
        date=comment.date,
        text=comment.text,
        blocks=[BlockOut(kind=kind, text=text) for kind, text in comment.block_texts()],
        attachment=AttachmentOut.from_orm(comment.attachment) if comment.attachment else None,
    )


def _identity(person: Person | None) -> str | None:
    if not person:
        return None
    name, address = hide_addresses(person.name), disguise(person.address)
    return f"{name} <{address}>" if name and address else name or address or None
