"""Similar bugs as JSON, and the page that takes a draft."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods
from ninja import Field, Router, Schema
from ninja.errors import HttpError

from bugarchive.archive.queries.lookup import find_bug
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.errors import UserError
from bugarchive.links import bug_path
from bugarchive.search.similar import (
    MAX_DRAFT_BYTES,
    DraftTooLarge,
    SimilarBug,
    draft_text,
    similar_bugs,
    similar_to_draft,
)
from bugarchive.web.api.errors import ErrorOut
from bugarchive.web.matching.api import LOG_AS_BODY
from bugarchive.web.middleware import status_of

router = Router(tags=["search"])


class SimilarBugOut(Schema):
    id: int
    tracker: str
    url: str
    summary: str | None
    component: str | None
    status: str | None
    resolution: str | None
    reasons: list[str] = Field(description="What the two share, the most telling first")


class SimilarOut(Schema):
    results: list[SimilarBugOut] = Field(description="The most alike first")


@router.get("/bugs/{id}/similar", response={200: SimilarOut, 404: ErrorOut, 503: ErrorOut})
def similar(request: HttpRequest, id: int, tracker: str | None = None) -> SimilarOut:
    """The bugs that this one resembles."""
    return similar_out(similar_bugs(find_bug(id, tracker)))


@router.post(
    "/similar",
    response={200: SimilarOut, 400: ErrorOut, 413: ErrorOut, 503: ErrorOut},
    openapi_extra={"requestBody": LOG_AS_BODY},
)
def draft(request: HttpRequest, response: HttpResponse, tracker: str | None = None) -> SimilarOut:
    """The bugs that a draft report resembles. The body is the draft, and is not kept."""
    response["Cache-Control"] = "no-store"
    try:
        return similar_out(similar_to_draft(_sent_draft(request), tracker))
    except DraftTooLarge as error:
        raise HttpError(413, str(error)) from None


@require_http_methods(["GET", "HEAD", "POST"])
def draft_page(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {}
    status = 200
    if request.method == "POST":
        try:
            context["draft"] = text = _sent_draft(request)
            context |= {
                "similar": similar_to_draft(text, request.GET.get("tracker")),
                "asked": True,
            }
        except UserError as error:
            context["problem"] = str(error).removesuffix(".")
            status = 413 if isinstance(error, DraftTooLarge) else status_of(error)
    response = render(request, "search/draft.html", context, status=status)
    response["Cache-Control"] = "private, no-cache"
    return response


def similar_out(found: list[SimilarBug]) -> SimilarOut:
    return SimilarOut(
        results=[
            SimilarBugOut(
                id=(bug := each.bug).number,
                tracker=bug.tracker,
                url=bug_path(bug.tracker, bug.number),
                summary=bug.summary and hide_addresses(bug.summary),
                component=bug.component,
                status=bug.status,
                resolution=bug.resolution,
                reasons=list(map(hide_addresses, each.reasons)),
            )
            for each in found
        ]
    )


def _sent_draft(request: HttpRequest) -> str:
    """The body itself, whatever type curl gave it, or the field or file of a multipart form."""
    length = request.META.get("CONTENT_LENGTH") or ""
    if length.isdecimal() and (len(length) >= 20 or int(length) > MAX_DRAFT_BYTES):
        raise DraftTooLarge
    if request.content_type != "multipart/form-data":
        return draft_text(request.read(MAX_DRAFT_BYTES + 1))
    if upload := request.FILES.get("draft"):
        return draft_text(upload.read())
    return draft_text(request.POST.get("draft", "").encode(errors="replace"))
