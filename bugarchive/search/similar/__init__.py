"""The bugs that resemble a report, filed or not, with the reasons."""

from bugarchive.search.similar.drafts import (
    MAX_DRAFT_BYTES,
    DraftTooLarge,
    draft_text,
    similar_to_draft,
)
from bugarchive.search.similar.nearest import MOST_SIMILAR, SimilarBug, lookalikes_of, similar_bugs

__all__ = [
    "MAX_DRAFT_BYTES",
    "MOST_SIMILAR",
    "DraftTooLarge",
    "SimilarBug",
    "draft_text",
    "lookalikes_of",
    "similar_bugs",
    "similar_to_draft",
]
