"""The crash rows worth ranking for a question: a bounded number, found through indexes."""

import re
from datetime import datetime
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Q, QuerySet

from bugarchive.archive.models import Crash
from bugarchive.fold.crashes import FILE_SITE, OWNER_MARK, TEXT_SITE, CrashFact, function_at
from bugarchive.gcc.crashes import CrashKind, file_stem, unqualified
from bugarchive.gcc.years import bug_of_year
from bugarchive.matching.crash_query import CrashQuery

# A site with more rows than this is sampled, a slice for each kind of evidence.
WHOLE_SITE = 150
SLICE = 30
# GCC often splits a function into a wrapper and a worker with one of these endings.
WORKER_ENDING = re.compile(r"_(?:1|r|real|internal)$")


class Candidate(NamedTuple):
    """A crash with the fields of its bug."""

    key: int
    comment: str
    message: str
    file: str | None
    line: int | None
    pass_name: str | None
    frames: list[str]
    error: str | None
    kind: str
    site: str | None
    wording: str | None
    error_wording: str | None
    insn: str | None
    front_end: str | None
    source: str | None
    compiling: str | None
    follows_error: bool
    version: str | None
    tracker: str
    number: int
    title: str
    component: str | None
    bug_version: str | None
    is_open: bool | None
    resolution: str | None
    target: str | None
    keywords: list[str]
    branches: list[str]
    known_to_work: list[str]
    known_to_fail: list[str]
    opened: datetime | None
    changed: datetime | None


FIRST_BUG_FIELD = Candidate._fields.index("tracker")
COLUMNS = (
    "bug_id",
    *Candidate._fields[1:FIRST_BUG_FIELD],
    *("bug__" + name.removeprefix("bug_") for name in Candidate._fields[FIRST_BUG_FIELD:]),
)


def crashes_at(site: str | None) -> int:
    return Crash.objects.filter(site=site).count() if site else 0


def find_candidates(question: CrashQuery, at_site: int) -> list[Candidate]:
    crash = question.crash
    slices = _at_site(question, at_site) + _near_site(crash) if crash.site else _by_leads(crash)
    if not slices:
        return []
    rows = Crash.objects.filter(reduce(or_, (Q(pk__in=some.values("pk")) for some in slices)))
    if question.tracker:
        rows = rows.filter(bug__tracker=question.tracker)
    return [Candidate(*row) for row in rows.values_list(*COLUMNS)]


def renamed_sites(site: str) -> list[str]:
    stem = WORKER_ENDING.sub("", site)
    return [name for name in (stem, f"{stem}_1", f"{stem}_r", f"{stem}_real") if name != site]


def _at_site(question: CrashQuery, at_site: int) -> list[QuerySet[Crash]]:
    crash = question.crash
    here = Crash.objects.filter(site=crash.site)
    if at_site <= WHOLE_SITE:
        return [here]
    alike = {
        "fingerprint": crash.fingerprint,
        "caller": crash.caller,
        "error_wording": crash.error_wording,
        "pass_name": crash.pass_name,
        "source": crash.source,
        "compiling": crash.compiling,
        "insn": crash.insn,
        "wording": crash.wording if crash.kind == CrashKind.CHECK else None,
    }
    slices = _around_release(here, question, 2 * SLICE)
    for column, value in alike.items():
        if value:
            slices += _around_release(here.filter(**{column: value}), question, SLICE // 2)
    if crash.line:
        slices.append(here.filter(line__gte=crash.line).order_by("line")[:SLICE])
        slices.append(here.filter(line__lt=crash.line).order_by("-line")[: SLICE // 2])
    return slices


def _around_release(
    rows: QuerySet[Crash], question: CrashQuery, size: int
) -> list[QuerySet[Crash]]:
    """The newest bugs, and those filed soon after the user's compiler came out."""
    if question.version is None:
        return [rows.order_by("-bug_id")[: 2 * size]]
    since = bug_of_year(question.version.year - 0.3)
    return [
        rows.order_by("-bug_id")[: size // 2],
        rows.filter(bug__gte=since).order_by("bug_id")[:size],
    ]


def _near_site(crash: CrashFact) -> list[QuerySet[Crash]]:
    """Reports that name the place differently: by its caller, an older name, or its file."""
    site = function_at(crash.site)
    callers = [name for name in map(unqualified, crash.frames[:3]) if name != site]
    conditions = [Q(site__in=renamed_sites(site) + callers)]
    conditions += [Q(caller=name) for name in (site, *callers)]
    if site != crash.site:
        conditions.append(Q(site=site))
    elif "_" not in site and not site.startswith((FILE_SITE, TEXT_SITE)):
        conditions.append(Q(site__startswith=site + OWNER_MARK))
    if crash.line and crash.file:
        lines = (crash.line * 0.9, crash.line * 1.1)
        conditions.append(Q(site=f"{FILE_SITE}{file_stem(crash.file)}", line__range=lines))
    if crash.error_wording and not crash.insn:
        conditions.append(Q(error_wording=crash.error_wording, error__isnull=False))
    return [_newest(condition) for condition in conditions]


def _by_leads(crash: CrashFact) -> list[QuerySet[Crash]]:
    """For a crash with no site: the same signal in the same pass, or the same code or error."""
    leads = (
        (crash.pass_name, Q(pass_name=crash.pass_name, wording=crash.wording)),
        (crash.source, Q(source=crash.source)),
        (crash.compiling, Q(compiling=crash.compiling)),
        (crash.error_wording, Q(error_wording=crash.error_wording, kind=CrashKind.VERIFIER)),
    )
    return [_newest(condition) for known, condition in leads if known]


def _newest(condition: Q) -> QuerySet[Crash]:
    return Crash.objects.filter(condition).order_by("-bug_id")[:SLICE]
