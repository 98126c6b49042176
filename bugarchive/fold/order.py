"""Put events in the order in which they happened, whatever order they came in."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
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
        if len(pending) == 1 or sum(each.comment_number is None for each in pending) > MAX_CHAINED:
            ties = iter(pending)
        else:
            ties = _chained(pending, state)
        for event in ties:
            state = state_after(state, event.notification)
            yield event, state


def with_dates_in_sequence(dated: list[MergedMail]) -> list[MergedMail]:
    """The events, with each date that contradicts the comment numbers moved until it does not.

    Bugzilla numbers comments as they come, while a date is only some machine's clock.
    """
    numbered = sorted(
        (e for e in dated if _place(e) is not None), key=lambda e: (_place(e), _date(e))
    )
    dates = [_date(event) for event in numbered]
    if dates == sorted(dates):
        return dated
    trusted = _longest_rise(dates)
    events = [event for event in dated if _place(event) is None]
    for index, event in enumerate(numbered):
        # The trusted one before it, or itself, and the trusted one after it.
        after = bisect_right(trusted, index)
        date = max(dates[index], dates[trusted[after - 1]]) if after else dates[index]
        date = min(date, dates[trusted[after]]) if after < len(trusted) else date
        events.append(event if date == dates[index] else _redated(event, date))
    return events


def _place(event: MergedMail) -> int | None:
    return -1 if event.notification.is_new else event.comment_number


def _date(event: MergedMail) -> datetime:
    return event.notification.date or NO_DATE


def _longest_rise(dates: list[datetime]) -> list[int]:
    """The indexes of the most dates that agree with each other. In a tie, the earlier dates win."""
    ends: list[int] = []
    previous = []
    for index, date in enumerate(dates):
        length = bisect_right(ends, date, key=dates.__getitem__)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [index]
    rise = [ends[-1]]
    while previous[rise[-1]] >= 0:
        rise.append(previous[rise[-1]])
    return rise[::-1]


def _redated(event: MergedMail, date: datetime) -> MergedMail:
    # A time in a comment's header came from the same clock.
    comments = tuple(replace(comment, date=None) for comment in event.notification.comments)
    return MergedMail(replace(event.notification, date=date, comments=comments), event.digests)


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
