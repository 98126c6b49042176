"""One bug's events in order, each with the state before and after it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import accumulate, count

from msgspec import Struct

from bugarchive.bugmail.notification import Field, Notification
from bugarchive.fold.copies import MergedMail, ParsedMail, merge_copies
from bugarchive.fold.order import in_order, with_dates_in_sequence
from bugarchive.fold.state import State, state_after, state_before
from bugarchive.fold.thread import ThreadComment, ThreadEntry
from bugarchive.gcc.blocks import split_blocks


class Step(Struct, frozen=True):
    """One mail of a bug, with the bug's state before and after it.

    A dated step's states come from dated mail alone, an undated step's from undated mail.
    """

    entry: ThreadEntry
    notification: Notification
    before: State
    after: State


class Timeline(Struct, frozen=True):
    """A bug's steps, those of them that have a date, their comments, and the state at the end."""

    steps: tuple[Step, ...]
    dated_steps: tuple[Step, ...]
    comments: tuple[ThreadComment, ...]
    state: State
    status_is_from_filing: bool


def build_timeline(mails: Iterable[ParsedMail]) -> Timeline:
    events = merge_copies(mails)
    teller = _Teller()
    dated = list(teller.steps(with_dates_in_sequence([e for e in events if e.notification.date])))
    undated = list(teller.steps([event for event in events if not event.notification.date]))
    state = dated_state = dated[-1].after if dated else {}
    if undated:
        # Extracts override nothing dated, so the dated mail is played over what they tell.
        state = reduce(state_after, (step.notification for step in dated), undated[-1].after)
    steps = _interleave(dated, undated)
    return Timeline(
        steps=tuple(steps),
        dated_steps=tuple(dated),
        comments=tuple([comment for step in steps for comment in step.entry.comments]),
        state=state,
        status_is_from_filing=(
            bool(state.get(Field.STATUS))
            and Field.STATUS not in dated_state
            and not any(Field.STATUS in state_before(step.notification) for step in undated)
        ),
    )


class _Teller:
    """Makes steps of events, telling each comment once."""

    def __init__(self) -> None:
        self.told: set[int] = set()
        self.unnumbered = count(1)

    def steps(self, events: list[MergedMail]) -> Iterator[Step]:
        state: State = {}
        for event, after in in_order(events):
            notification = event.notification
            entry = ThreadEntry(
                date=notification.date,
                who=notification.who,
                is_filing=notification.is_new,
                changes=notification.changes,
                comments=tuple(self.comments(notification)),
                dependency_notices=notification.dependency_notices,
                messages=event.digests,
            )
            yield Step(entry, notification, {**state, **state_before(notification)}, after)
            state = after

    def comments(self, notification: Notification) -> Iterator[ThreadComment]:
        for comment in notification.comments:
            if comment.number is None:
                anchor = f"u{next(self.unnumbered)}"
            elif comment.number in self.told:
                continue
            else:
                anchor = f"c{comment.number}"
                self.told.add(comment.number)
            yield ThreadComment(
                number=comment.number,
                anchor=anchor,
                author=comment.author or notification.who,
                date=comment.date or notification.date,
                text=comment.text,
                blocks=split_blocks(comment.text),
                attachment=comment.attachment,
            )


def _interleave(dated: list[Step], undated: list[Step]) -> list[Step]:
    """An extract goes before the first dated comment with a higher number."""
    if not dated or not undated:
        return dated or undated
    reached = list(accumulate(map(_highest_number, dated), max))
    placed = [(index, True, step) for index, step in enumerate(dated)]
    for step in undated:
        number = _highest_number(step)
        if step.entry.is_filing:
            place = 0
        else:
            place = len(dated) if number < 0 else bisect_left(reached, number)
        placed.append((place, False, step))
    return [step for *_, step in sorted(placed, key=lambda item: item[:2])]


def _highest_number(step: Step) -> int:
    return max((c.number for c in step.entry.comments if c.number is not None), default=-1)
