"""The places in GCC where most bugs crash."""

from dataclasses import dataclass

from django.db.models import Count, Max, Q, QuerySet

from bugarchive.archive.models import Bug, Crash
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.fold.crashes import FILE_SITE, OWNER_MARK, TEXT_SITE
from bugarchive.gcc.crashes import general_message


@dataclass(frozen=True, slots=True)
class CrashSite:
    """A function or a message of GCC, with how many bugs crash there."""

    key: str
    """Its bugs are at /crashes?site=KEY, and the open ones at /crashes?site=KEY&open=1."""
    label: str
    file: str | None
    open_bugs: int
    all_bugs: int


@until_archive_changes
def top_crash_sites(limit: int, offset: int = 0, *, by_open: bool = True) -> list[CrashSite]:
    """Most open bugs first, then most bugs; with `by_open` false, the other way round."""
    sites = Crash.objects.filter(site__isnull=False).values_list("site")
    # A join would read every crashing bug's row, where this reads one index.
    is_open = Q(bug__in=Bug.objects.filter(is_open=True))
    counted = sites.annotate(
        open_bugs=Count("bug", distinct=True, filter=is_open),
        all_bugs=Count("bug", distinct=True),
    )
    order = ("-open_bugs", "-all_bugs") if by_open else ("-all_bugs", "-open_bugs")
    page = list(counted.order_by(*order, "site")[offset : offset + limit])
    examples = _examples([key for key, _, _ in page])
    return [_site(examples[key], opened, total) for key, opened, total in page if key in examples]


@until_archive_changes
def count_crash_sites() -> int:
    return Crash.objects.filter(site__isnull=False).values("site").distinct().count()


def crash_site(key: str) -> CrashSite | None:
    example = _examples([key]).get(key)
    if example is None:
        return None
    return _site(example, bugs_at(key, only_open=True).count(), bugs_at(key).count())


def bugs_at(key: str, *, only_open: bool = False) -> QuerySet[Bug]:
    """Newest first."""
    bugs = Bug.objects.filter(key__in=Crash.objects.filter(site=key).values("bug"))
    return (bugs.filter(is_open=True) if only_open else bugs).order_by("-key")


def _examples(keys: list[str]) -> dict[str | None, Crash]:
    """One crash of each site, with a file if any has one."""
    rows = Crash.objects.filter(site__in=keys).values("site")
    newest = rows.annotate(filed=Max("pk", filter=Q(file__isnull=False)), any=Max("pk"))
    chosen = [filed or other for filed, other in newest.values_list("filed", "any")]
    return {row.site: row for row in Crash.objects.filter(pk__in=chosen)}


def _site(example: Crash, open_bugs: int, all_bugs: int) -> CrashSite:
    key = example.site or ""
    if key.startswith(TEXT_SITE):
        return CrashSite(key, general_message(example.message), None, open_bugs, all_bugs)
    if key.startswith(FILE_SITE):
        return CrashSite(key, example.file or key, None, open_bugs, all_bugs)
    function, _, owner = key.partition(OWNER_MARK)
    label = f"{function} ({owner})" if owner else function
    return CrashSite(key, label, example.file, open_bugs, all_bugs)
