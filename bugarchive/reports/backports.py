"""Bugs that have a fix committed and are not closed, with the branches that still lack it."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q, QuerySet

from bugarchive.archive.models import Bug, Commit, Span
from bugarchive.fold.history import FOREVER, unpack_branches
from bugarchive.reports.fixes import CommittedFix, standing_fixes, unfixed_branches


class Committed(NamedTuple):
    key: int
    fixes: list[CommittedFix]
    unfixed: tuple[str, ...]

    @property
    def owed_by(self) -> set[str]:
        """The authors of the fixes on trunk, while a marked branch has had none."""
        return {fix.author for fix in self.fixes if fix.is_on_trunk and self.unfixed}


def unclosed_bugs(tracker: str | None) -> QuerySet[Bug]:
    """Open, or of unknown state, as is most undated mail."""
    bugs = Bug.objects.filter(Q(is_open=True) | Q(is_open=None))
    return bugs.filter(tracker=tracker) if tracker else bugs


def committed_among(bugs: QuerySet[Bug]) -> Iterator[Committed]:
    """The newest bug first."""
    fixes = standing_fixes(Commit.objects.filter(bug__in=bugs.values("key")), None)
    present = Span.objects.filter(is_closed=False, until=FOREVER)
    marked = dict(present.values_list("bug", "branches")) if fixes else {}
    for key in sorted(fixes, reverse=True):
        made = fixes[key]
        yield Committed(key, made, unfixed_branches(unpack_branches(marked.get(key)), made))
