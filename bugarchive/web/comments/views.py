"""One block of a comment as a file."""

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from bugarchive.archive.queries.lookup import NotFound, find_bug
from bugarchive.archive.storage.threads import load_thread
from bugarchive.web.comments.listing import listing_of


@require_safe
def download_block(
    request: HttpRequest, number: int, anchor: str, place: int, tracker: str | None = None
) -> HttpResponse:
    bug = find_bug(number, tracker)
    comment = load_thread(bug.key).comment_at(anchor)
    blocks = list(comment.block_texts()) if comment else []
    if not 1 <= place <= len(blocks):
        raise NotFound(f"bug {number} has no block {place} in a comment {anchor}")
    listing = listing_of(bug, anchor, place, *blocks[place - 1])
    headers = {
        "Content-Disposition": content_disposition_header(True, listing.file_name(bug)),
        "X-Content-Type-Options": "nosniff",
    }
    return HttpResponse(f"{listing.text}\n", "text/plain; charset=utf-8", headers=headers)
