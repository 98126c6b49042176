"""What the archive holds, so that a count can say what it covers."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count

from bugarchive.archive.models import Bug, Message
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.freshness import newest_mail
from bugarchive.archive.storage import fixed_sql


@dataclass(frozen=True, slots=True)
class Coverage:
    """How much mail the archive has. `unread` counts the messages that gave no bug."""

    messages: int
    unread: int
    bugs: int
    open: int
    closed: int
    regressions: int
    undated: int
    first_mail: datetime | None

    @property
    def last_mail(self) -> datetime | None:
        """Never kept with the counts: mail that is dated ahead comes due without a write."""
        return newest_mail()

    @property
    def unknown_state(self) -> int:
        return self.bugs - self.open - self.closed

    @property
    def knows_most_states(self) -> bool:
        """Where it does not, a ranking by open bugs would be one of chance."""
        return self.unknown_state * 2 < self.bugs


@until_archive_changes
def coverage() -> Coverage:
    groups = list(
        Bug.objects.values_list("tracker", "is_open", "is_regression").annotate(bugs=Count("*"))
    )
    earliest = Bug.objects.filter(first_mail__isnull=False).order_by("first_mail")
    return Coverage(
        messages=Message.objects.count(),
        unread=Message.objects.filter(bug_key=None).count(),
        bugs=sum(count for *_, count in groups),
        open=sum(count for _, is_open, _, count in groups if is_open),
        closed=sum(count for _, is_open, _, count in groups if is_open is False),
        regressions=sum(count for _, _, is_regression, count in groups if is_regression),
        undated=Bug.objects.filter(changed=None).count(),
        first_mail=earliest.values_list("first_mail", flat=True).first(),
    )


def is_demo() -> bool:
    """One forged header must not label a real archive as invented, so every bug has to be."""
    has_real = fixed_sql.rows("SELECT 1 FROM archive_bug WHERE NOT is_invented LIMIT 1")
    return not has_real and Bug.objects.exists()
