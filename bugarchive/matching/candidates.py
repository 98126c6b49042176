"""The crash rows worth ranking for a question: a bounded number, found through indexes."""

import re
from datetime import datetime
from typing import Any, NamedTuple

from bugarchive.archive.models import Bug, Crash
from bugarchive.archive.storage import fixed_sql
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


class Slice(NamedTuple):
    """Some rows of the table of crashes: an SQL condition with its order and limit."""

    sql: str
    values: tuple[object, ...]


FIRST_BUG_FIELD = Candidate._fields.index("tracker")
CRASH_FIELDS, BUG_FIELDS = ({f.name: f for f in model._meta.fields} for model in (Crash, Bug))
FIELDS = [
    *(CRASH_FIELDS[name] for name in ("bug", *Candidate._fields[1:FIRST_BUG_FIELD])),
    *(BUG_FIELDS[name.removeprefix("bug_")] for name in Candidate._fields[FIRST_BUG_FIELD:]),
]
SELECTED = list(map(fixed_sql.column_of, FIELDS))
COLUMNS = ", ".join(column for column, _ in SELECTED)
CONVERSIONS = [(at, convert) for at, (_, convert) in enumerate(SELECTED) if convert]
CANDIDATES = f"""SELECT {COLUMNS} FROM archive_crash JOIN archive_bug ON archive_bug."key" = bug_id
    WHERE archive_crash.id IN ({{}}) ORDER BY archive_crash.id"""


def crashes_at(site: str | None) -> int:
    return int(fixed_sql.value("SELECT COUNT(*) FROM archive_crash WHERE site = ?", site))


def find_candidates(question: CrashQuery, at_site: int) -> list[Candidate]:
    crash = question.crash
    slices = _at_site(question, at_site) + _near_site(crash) if crash.site else _by_leads(crash)
    if not slices:
        return []
    ids = " UNION ALL ".join(
        f"SELECT id FROM (SELECT id FROM archive_crash WHERE {some.sql}) AS slice"
        for some in slices
    )
    rows = fixed_sql.rows(CANDIDATES.format(ids), *(v for some in slices for v in some.values))
    candidates = (_candidate(list(row)) for row in rows)
    return [each for each in candidates if question.tracker in (None, each.tracker)]


def _candidate(row: list[Any]) -> Candidate:
    for at, convert in CONVERSIONS:
        if row[at] is not None:
            row[at] = convert(row[at])
    return Candidate(*row)


def renamed_sites(site: str) -> list[str]:
    stem = WORKER_ENDING.sub("", site)
    return [name for name in (stem, f"{stem}_1", f"{stem}_r", f"{stem}_real") if name != site]


def _at_site(question: CrashQuery, at_site: int) -> list[Slice]:
    crash = question.crash
    here = Slice("site = ?", (crash.site,))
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
            same = Slice(f"site = ? AND {column} = ?", (crash.site, value))
            slices += _around_release(same, question, SLICE // 2)
    if crash.line:
        below, above = "line >= ? ORDER BY line", "line < ? ORDER BY line DESC"
        for near, size in ((below, SLICE), (above, SLICE // 2)):
            slices.append(Slice(f"site = ? AND {near} LIMIT ?", (crash.site, crash.line, size)))
    return slices


def _around_release(rows: Slice, question: CrashQuery, size: int) -> list[Slice]:
    """The newest bugs, and those filed soon after the user's compiler came out."""
    if question.version is None:
        return [_newest(rows.sql, *rows.values, size=2 * size)]
    since = bug_of_year(question.version.year - 0.3)
    return [
        _newest(rows.sql, *rows.values, size=size // 2),
        Slice(f"{rows.sql} AND bug_id >= ? ORDER BY bug_id LIMIT ?", (*rows.values, since, size)),
    ]


def _near_site(crash: CrashFact) -> list[Slice]:
    """Reports that name the place differently: by its caller, an older name, or its file."""
    site = function_at(crash.site)
    callers = [name for name in map(unqualified, crash.frames[:3]) if name != site]
    slices = [_newest("site IN ?", renamed_sites(site) + callers)]
    slices += [_newest("caller = ?", name) for name in (site, *callers)]
    if site != crash.site:
        slices.append(_newest("site = ?", site))
    elif "_" not in site and not site.startswith((FILE_SITE, TEXT_SITE)):
        slices.append(_newest("site LIKE ?", f"{site}{OWNER_MARK}%"))
    if crash.line and crash.file:
        in_file, lines = f"{FILE_SITE}{file_stem(crash.file)}", (crash.line * 0.9, crash.line * 1.1)
        slices.append(_newest("site = ? AND line BETWEEN ? AND ?", in_file, *map(int, lines)))
    if crash.error_wording and not crash.insn:
        slices.append(_newest("error_wording = ? AND error IS NOT NULL", crash.error_wording))
    return slices


def _by_leads(crash: CrashFact) -> list[Slice]:
    """For a crash with no site: the same signal in the same pass, or the same code or error."""
    leads = (
        _newest("pass_name = ? AND wording = ?", crash.pass_name, crash.wording),
        _newest("source = ?", crash.source),
        _newest("compiling = ?", crash.compiling),
        _newest("error_wording = ? AND kind = ?", crash.error_wording, CrashKind.VERIFIER.value),
    )
    return [lead for lead in leads if lead.values[0]]


def _newest(condition: str, *values: object, size: int = SLICE) -> Slice:
    return Slice(f"{condition} ORDER BY bug_id DESC LIMIT ?", (*values, size))
