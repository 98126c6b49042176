"""What a bug's comments say helps against it."""

from collections.abc import Iterator
from dataclasses import dataclass

from bugarchive.fold.thread import ThreadComment
from bugarchive.fold.timeline import Timeline
from bugarchive.gcc.blocks import Kind
from bugarchive.gcc.workarounds import may_have_workaround, workarounds_in

MOST_WORKAROUNDS = 5
# Code that a sentence ends by announcing becomes part of it, up to this length.
LONGEST_EXAMPLE = 160


@dataclass(frozen=True, slots=True)
class WorkaroundFact:
    """One row of the Workaround table."""

    comment: str
    text: str


def fold_workarounds(timeline: Timeline) -> tuple[WorkaroundFact, ...]:
    """Those that call themselves a workaround first, then those that name an option."""
    said: dict[str, WorkaroundFact] = {}
    for comment in timeline.comments:
        if may_have_workaround(comment.text):
            for text in _said_in(comment):
                said.setdefault(text.lower().rstrip("."), WorkaroundFact(comment.anchor, text))
    best = sorted(said, key=lambda text: ("around" not in text, " -" not in f" {text}"))
    return tuple(said[text] for text in best[:MOST_WORKAROUNDS])


def _said_in(comment: ThreadComment) -> Iterator[str]:
    """Quotations, commit messages and pasted code are not the commenter's advice."""
    blocks = list(comment.block_texts())
    for (kind, text), (next_kind, following) in zip(
        blocks, [*blocks[1:], (Kind.PROSE, "")], strict=False
    ):
        if kind != Kind.PROSE:
            continue
        if text.endswith(":") and next_kind in (Kind.CODE, Kind.OUTPUT):
            example = " ".join(following.replace("```", "").split())
            text = f"{text} {example if len(example) <= LONGEST_EXAMPLE else '…'}"
        if not (text.endswith(":") and next_kind == Kind.DIFF):
            yield from workarounds_in(text)
