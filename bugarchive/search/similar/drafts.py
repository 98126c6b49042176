"""A report that is not filed yet, as its author pastes or saves it."""

import codecs
import re

from django.utils import timezone

from bugarchive.archive.queries.lookup import known_tracker
from bugarchive.errors import UserError
from bugarchive.gcc.crashes import compiler_in, crash_in_summary, crashes_in_paste
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role, mentions_in_comment, mentions_in_summary
from bugarchive.gcc.years import year_of
from bugarchive.matching.related import same_crash_in_draft
from bugarchive.search.similar.nearest import MOST_SIMILAR, Inquiry, SimilarBug, nearest_bugs
from bugarchive.search.similar.traits import Traits

MAX_DRAFT_BYTES = 1024 * 1024
# Bugzilla's own limits for a summary and for a comment.
LONGEST_SUMMARY = 255
LONGEST_DESCRIPTION = 65_535
# "Component: c++", as on Bugzilla's form and in its mail.
FIELD_LINE = re.compile(
    r"[ \t]*(summary|subject|title|component|keywords|target|product|version|description)"
    r"[ \t]*:(.*)\n\s*",
    re.IGNORECASE,
)


class DraftTooLarge(UserError):
    def __init__(self) -> None:
        super().__init__(
            f"the draft is larger than {MAX_DRAFT_BYTES >> 20} MB: leave out its attachments, "
            "or match it as a build log"
        )


def draft_text(content: bytes) -> str:
    """A draft's file as text: UTF-8, or UTF-16 with the mark that Windows gives it."""
    if len(content) > MAX_DRAFT_BYTES:
        raise DraftTooLarge
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    if "\0" in text:
        raise UserError("the draft is not plain text: unpack it, or save it as UTF-8 text")
    return text


def similar_to_draft(
    text: str, tracker: str | None = None, limit: int = MOST_SIMILAR
) -> list[SimilarBug]:
    """The bugs that a draft resembles, on the default tracker unless one is named."""
    if not text.strip():
        raise UserError("the draft is empty: give its summary, and below that its description")
    return nearest_bugs(inquiry_of_draft(read_draft(text), known_tracker(tracker)), limit)


def read_draft(text: str) -> Traits:
    """Lines of fields may come first. Without a `Summary:`, the first other line is the summary."""
    text = "\n".join(text.strip()[:LONGEST_DESCRIPTION].splitlines()) + "\n"
    fields: dict[str, str] = {}
    while line := FIELD_LINE.match(text):
        name, value, text = line[1].lower(), line[2].strip(), text[line.end() :]
        if name == "description":
            text = f"{value}\n{text}"
            break
        fields[name] = value
    summary = fields.get("summary") or fields.get("subject") or fields.get("title") or ""
    return Traits(
        (summary or text.lstrip().partition("\n")[0])[:LONGEST_SUMMARY],
        text,
        fields.get("component", "").lower() or None,
        tuple(fields.get("keywords", "").lower().replace(",", " ").split()),
        fields.get("target") or compiler_in(text).target,
        year_of(timezone.now()),
    )


def inquiry_of_draft(draft: Traits, tracker: str) -> Inquiry:
    crashes = crashes_in_paste(draft.description) or filter(None, [crash_in_summary(draft.summary)])
    same_crash = same_crash_in_draft(list(crashes), draft.description, tracker)
    return Inquiry(draft, tracker, _culprits(draft), same_crash)


def _culprits(draft: Traits) -> list[Revision]:
    mentions = mentions_in_summary(draft.summary) + mentions_in_comment(draft.description)
    return [mention.revision for mention in mentions if mention.role is Role.CAUSED]
