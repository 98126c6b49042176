"""Keep removed mail out of the archive."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import sha256
from typing import TypeVar

from django.db.models import F, QuerySet

from bugarchive import bugmail
from bugarchive.archive.ingest.faults import EXHAUSTION
from bugarchive.archive.keys import NUMBER_BITS, number_of
from bugarchive.archive.models import Message, Tombstone
from bugarchive.archive.storage.writing import insert, mark_dirty, writing
from bugarchive.bugmail.notification import Notification

BATCH = 500

Value = TypeVar("Value")


def buried(mails: Iterable[tuple[bytes, int | None]]) -> set[bytes]:
    """Which contents, each given with its bug's key, are kept out. Call it inside `writing()`."""
    fingerprints = set(Tombstone.objects.values_list("fingerprint", flat=True))
    if not fingerprints:
        return set()
    scopes = _scopes(fingerprints)
    return {
        content
        for content, key in mails
        if fingerprint_of(content) in fingerprints
        or (scope_of(key) in scopes and borne_by(content, scope_of(key)) & fingerprints)
    }


def bury(fingerprints: Collection[str]) -> int:
    """Remove the mail that has any of these fingerprints, for good. Returns how much that was."""
    if not fingerprints:
        return 0
    # Tombstones first: no copy can then arrive unseen while we look for the stored ones.
    with writing():
        _erect(fingerprints)
    digests = {bytes.fromhex(exact[1]) for exact in map(EXACT.fullmatch, fingerprints) if exact}
    digests.update(_stored_copies(set(fingerprints)))
    removed = 0
    for some in _batches(sorted(digests)):
        with writing() as stamp:
            _erect(map(digest_fingerprint, some))
            messages = Message.objects.filter(digest__in=some)
            mark_dirty(messages.values_list("bug_key", flat=True), stamp)
            removed += messages.delete()[0]
    return removed


def _erect(fingerprints: Iterable[str]) -> None:
    insert(Tombstone, [(each,) for each in fingerprints], on_conflict="ON CONFLICT DO NOTHING")


def _scopes(fingerprints: Iterable[str]) -> set[int]:
    return {int(copy[1]) for copy in map(COPY.fullmatch, fingerprints) if copy}


def _stored_copies(fingerprints: set[str]) -> Iterator[bytes]:
    for candidates in _mail_in(_scopes(fingerprints)):
        for some in _batches(list(candidates.values_list("pk", flat=True))):
            for message in Message.objects.filter(pk__in=some):
                if borne_by(message.content, scope_of(message.bug_key)) & fingerprints:
                    yield bytes(message.digest)


def _mail_in(scopes: set[int]) -> Iterator[QuerySet[Message]]:
    """A number counts on every tracker, since an extract may have named none."""
    if NO_BUG in scopes:
        yield Message.objects.filter(bug_key=None)
    numbered = Message.objects.alias(number=F("bug_key").bitand((1 << NUMBER_BITS) - 1))
    for numbers in _batches(sorted(scopes - {NO_BUG})):
        yield numbered.filter(number__in=numbers)


def _batches(values: Sequence[Value]) -> Iterator[Sequence[Value]]:
    return (values[start : start + BATCH] for start in range(0, len(values), BATCH))


NO_BUG = 0
# An extract may be cut short, so only the opening of a text counts.
OPENING_LENGTH = 60

EXACT = re.compile(r"sha256:([0-9a-f]{64})")
COPY = re.compile(r"copy:([0-9]{1,10}):[0-9a-f]{32}")
# What archives rewrite: white space, the disguise of addresses, and anything outside ASCII.
_REWRITTEN = re.compile(r" at | dot |[^A-Za-z0-9]")

Trait = tuple[object, ...]


def fingerprint_of(content: bytes) -> str:
    return digest_fingerprint(sha256(content).digest())


def digest_fingerprint(digest: bytes) -> str:
    return f"sha256:{digest.hex()}"


def id_fingerprint(message_id: str, number: int) -> str:
    return _fingerprint(number, ("id", message_id))


def scope_of(bug_key: int | None) -> int:
    return NO_BUG if bug_key is None else number_of(bug_key)


def against_copies(content: bytes, number: int) -> set[str]:
    """The tombstones that keep out every copy of this mail."""
    return {_fingerprint(number, trait) for trait in _traits(content, number, to_bury=True)}


def borne_by(content: bytes, number: int) -> set[str]:
    """The tombstones for copies, any one of which keeps this mail out."""
    ids = bugmail.read_headers(content).message_ids
    return {
        *(id_fingerprint(message_id, number) for message_id in ids),
        *(_fingerprint(number, trait) for trait in _traits(content, number, to_bury=False)),
    }


def _traits(content: bytes, number: int, *, to_bury: bool) -> Iterator[Trait]:
    if number == NO_BUG:
        # The Message-ID alone would not do: spam reuses those of other mail.
        first_line = bugmail.read_original(content).text.strip().partition("\n")[0]
        for message_id in bugmail.read_headers(content).message_ids:
            yield "mail", message_id, _essence(first_line)[:OPENING_LENGTH]
        return
    try:
        notification = bugmail.parse(content)
    except EXHAUSTION:
        raise
    except Exception:  # Unreadable mail is known by its bytes and its Message-ID only.
        return
    yield from _event_traits(notification, to_bury=to_bury)


def _event_traits(notification: Notification, *, to_bury: bool) -> Iterator[Trait]:
    # A comment's number alone would not do: forged mail can claim that of a real comment.
    repeatable: list[object] = []
    for comment in notification.comments:
        if comment.number is None:
            repeatable.append(_essence(comment.text))
        else:
            yield "comment", comment.number, _essence(comment.text)[:OPENING_LENGTH]
    if notification.comments and not repeatable:
        return
    for notice in notification.dependency_notices:
        repeatable += [notice.number, *(_essence(change.added) for change in notice.changes)]
    for change in notification.changes:
        repeatable += [change.field, _essence(change.removed), _essence(change.added)]
    event = repeatable or [_essence(notification.state.get("summary", ""))]
    for moment in _moments(notification, to_bury=to_bury):
        yield "event", moment, *event


def _moments(notification: Notification, *, to_bury: bool) -> list[str]:
    """The same change can be made twice, so its time counts; but an extract has none."""
    if notification.date is None:
        return ["any"] if to_bury else ["any", "undated"]
    return [str(int(notification.date.timestamp())), "undated" if to_bury else "any"]


def _essence(text: str) -> str:
    return _REWRITTEN.sub("", " ".join(text.split()))


def _fingerprint(number: int, trait: Trait) -> str:
    spelled = "\n".join(map(str, trait)).encode(errors="replace")
    return f"copy:{number}:{sha256(spelled).hexdigest()[:32]}"
