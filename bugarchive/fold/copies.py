"""Merge the copies of one event: another recipient's, Pipermail's, a text extract."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from bugarchive.bugmail.notification import Change, Field, Notification

# Before Bugzilla 4, Date is the time of sending, so two copies can differ by a little.
SENDING_SKEW = timedelta(minutes=2)
NO_DATE = datetime.min.replace(tzinfo=UTC)
# What archives rewrite: white space, the disguise of addresses, and anything outside ASCII.
# A plus stays, or a move from `c` to `c++` would be a copy of the move back.
REWRITTEN = re.compile(r" at | dot |[^A-Za-z0-9+]")


@dataclass(frozen=True, slots=True)
class ParsedMail:
    """One stored mail, parsed, and the hash of its content."""

    digest: str
    notification: Notification


class MergedMail(Struct, frozen=True):
    """One event's mail. `notification` is the best copy, and `digests` names it first."""

    notification: Notification
    digests: tuple[str, ...]

    @property
    def comment_number(self) -> int | None:
        highest = None
        for comment in self.notification.comments:
            if comment.number is not None and (highest is None or comment.number > highest):
                highest = comment.number
        return highest


def merge_copies(mails: Iterable[ParsedMail]) -> list[MergedMail]:
    """The distinct events, in no particular order."""
    once_only: dict[Hashable, list[ParsedMail]] = defaultdict(list)
    repeatable = []
    for mail in {mail.digest: mail for mail in mails}.values():
        notification = mail.notification
        numbers = tuple([c.number for c in notification.comments if c.number is not None])
        if notification.is_new or numbers:
            once_only["filing" if notification.is_new else numbers].append(mail)
        else:
            repeatable.append(mail)
    return [_event(copies) for copies in (*once_only.values(), *_group_repeatable(repeatable))]


def _group_repeatable(mails: list[ParsedMail]) -> list[list[ParsedMail]]:
    """The same change can really be made twice, so equal content alone does not make a copy."""
    if len(mails) == 1:
        return [mails]
    groups: list[list[ParsedMail]] = []
    latest: dict[Hashable, list[ParsedMail]] = {}
    last_to_change: dict[str, Hashable] = {}
    mails.sort(
        key=lambda m: (m.notification.date is None, m.notification.date or NO_DATE, m.digest)
    )
    for mail in mails:
        content = _content(mail.notification)
        fields = [change.field for change in mail.notification.changes]
        is_unbroken = all(last_to_change.get(field) == content for field in fields)
        earlier = latest.get(content)
        if earlier and _is_same_moment(earlier[0], mail, is_unbroken=is_unbroken):
            earlier.append(mail)
        else:
            latest[content] = [mail]
            groups.append(latest[content])
            last_to_change.update(dict.fromkeys(fields, content))
    return groups


def _is_same_moment(first: ParsedMail, second: ParsedMail, *, is_unbroken: bool) -> bool:
    start, end = first.notification.date, second.notification.date
    if start is None or end is None or start == end:
        return True
    return is_unbroken and end - start <= SENDING_SKEW


def _content(notification: Notification) -> Hashable:
    content = (
        _rows(notification.changes),
        tuple(_essence(comment.text) for comment in notification.comments),
        tuple((notice.number, _rows(notice.changes)) for notice in notification.dependency_notices),
    )
    return content if any(content) else _essence(notification.state.get(Field.SUMMARY, ""))


def _rows(changes: tuple[Change, ...]) -> Hashable:
    return tuple((c.field, _essence(c.removed), _essence(c.added)) for c in changes)


def _essence(text: str) -> str:
    return REWRITTEN.sub("", " ".join(text.split()))


def _event(copies: list[ParsedMail]) -> MergedMail:
    if len(copies) == 1:
        return MergedMail(copies[0].notification, (copies[0].digest,))
    copies = sorted(copies, key=_worth, reverse=True)
    return MergedMail(copies[0].notification, tuple(copy.digest for copy in copies))


def _worth(mail: ParsedMail) -> tuple[object, ...]:
    """A dated copy beats an extract, a whole one Pipermail's, and then the later one wins."""
    notification = mail.notification
    lost_characters = sum(comment.text.count("?") for comment in notification.comments)
    return (
        notification.date is not None,
        len(notification.state),
        notification.date or NO_DATE,
        len(notification.changes),
        -lost_characters,
        mail.digest,
    )
