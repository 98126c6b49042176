"""Put events in the order in which they happened, whatever order they came in."""

from collections.abc import Iterator
from itertools import groupby

from bugarchive.fold.copies import NO_DATE, MergedMail
from bugarchive.fold.state import SINGLE_FIELDS, State, state_after, state_before

# Following the removed/added chain is cubic, and real ties are between two or three mails.
MAX_CHAINED = 40


def in_order(events: list[MergedMail]) -> Iterator[tuple[MergedMail, State]]:
    """Each event with the state it leaves: by date, then by comment number and by chain."""
    state: State = {}
    for _, group in groupby(sorted(events, key=_position), lambda event: event.notification.date):
        pending = list(group)
        if sum(event.comment_number is None for event in pending) > MAX_CHAINED:
            ties = iter(pending)
        else:
            ties = _chained(pending, state)
        for event in ties:
            state = state_after(state, event.notification)
            yield event, state


def _position(event: MergedMail) -> tuple[object, ...]:
    notification = event.notification
    number = event.comment_number or -1
    return notification.date or NO_DATE, not notification.is_new, number, event.digests[0]


def _chained(pending: list[MergedMail], state: State) -> Iterator[MergedMail]:
    while len(pending) > 1 and any(event.comment_number is None for event in pending):
        event = pending.pop(_next_of(pending, state))
        state = state_after(state, event.notification)
        yield event
    yield from pending


def _next_of(pending: list[MergedMail], state: State) -> int:
    """Numbered events keep their order; the others go wherever the chain has room for them."""
    if pending[0].notification.is_new:
        return 0
    unnumbered = sum(event.comment_number is None for event in pending)
    for index, event in enumerate(pending[: unnumbered + 1]):
        # A later comment can hold up a bare change, but never an earlier comment.
        others = pending if event.comment_number is None else pending[:unnumbered]
        if not any(_waits_for(event, other, state) for other in others if other is not event):
            return index
    return 0


def _waits_for(event: MergedMail, other: MergedMail, state: State) -> bool:
    needs, other_needs = state_before(event.notification), state_before(other.notification)
    sets, other_sets = _sets(event), _sets(other)
    can_follow_it = all(needs.get(field, value) == value for field, value in other_sets.items())
    needs_its_result = can_follow_it and any(
        needs.get(field) == value != state.get(field) for field, value in other_sets.items()
    )
    would_spoil_it = any(
        field not in other_sets and other_needs.get(field) == needs[field] != value
        for field, value in sets.items()
    )
    return needs_its_result or would_spoil_it


def _sets(event: MergedMail) -> dict[str, str]:
    return {c.field: c.added for c in event.notification.changes if c.field in SINGLE_FIELDS}
