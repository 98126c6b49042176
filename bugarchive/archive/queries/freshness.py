"""How recent the archive is: its newest mail, and when each source last answered."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.utils import timezone

from bugarchive.archive.models import FollowedSource, Repository
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.writing import database_time

# A sender's clock may be this far ahead of ours. A later date is a wrong one.
CLOCK_SKEW = timedelta(hours=1)
DAYS_UNTIL_BEHIND = 2


@dataclass(frozen=True, slots=True)
class SourceContact:
    """When a list ("mail") or GCC's repository ("git") last answered. `name` may be made public."""

    kind: str
    name: str
    answered: datetime | None


def newest_mail() -> datetime | None:
    """The date of the newest bugmail that is not dated in the future."""
    newest = "SELECT changed FROM archive_bug WHERE changed <= ? ORDER BY changed DESC LIMIT 1"
    changed = fixed_sql.value(newest, database_time(timezone.now() + CLOCK_SKEW))
    return fixed_sql.aware(changed) if changed else None


def source_contacts() -> list[SourceContact]:
    lists = FollowedSource.objects.order_by("pk").values_list("url", "reached")
    repositories = Repository.objects.values_list("address", "reached")
    return [
        SourceContact(kind, _public_name(address), reached)
        for kind, rows in (("mail", lists), ("git", repositories))
        for address, reached in rows
    ]


def behind_since() -> datetime | None:
    """When the archive last heard of its list, by `sync` or by mail, if that was days ago.

    An archive that follows no list has nothing to be behind.
    """
    long_ago = timezone.now() - timedelta(days=DAYS_UNTIL_BEHIND)
    times = fixed_sql.rows("SELECT reached FROM archive_followedsource WHERE reached IS NOT NULL")
    reached = max((fixed_sql.aware(time) for (time,) in times), default=None)
    if reached is None or reached > long_ago:
        return None
    heard = max(reached, newest_mail() or reached)
    return heard if heard <= long_ago else None


def _public_name(address: str) -> str:
    """An address without its login, and nothing at all of a path on this machine."""
    parts = urlsplit(address)
    if not parts.hostname:
        return "local"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
