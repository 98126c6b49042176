"""The bugs that crash as a given bug or draft does."""

from dataclasses import dataclass, fields

from bugarchive.archive.models import Bug, Crash
from bugarchive.archive.queries.duplicates import chains_from, duplicates_of
from bugarchive.archive.storage import fixed_sql
from bugarchive.fold.crashes import CrashFact, crash_fact, function_at
from bugarchive.gcc import crashes as logs
from bugarchive.gcc.versions import Version, read_version, trunk_in
from bugarchive.gcc.years import year_filed
from bugarchive.matching.crash_query import CrashQuery
from bugarchive.matching.present import archives_year
from bugarchive.matching.ranking import Ranked, rank

CRASHES_ASKED = 2
PLACED_CRASHES = "bug_id = ? AND site IS NOT NULL ORDER BY id LIMIT ?"
# Below this the other bug is years away, or its crash differs in what both reports show.
LEAST_SCORE = -2.0


@dataclass(frozen=True, slots=True)
class SameCrash:
    """Another bug with a like crash, and what the two share."""

    bug: Bug
    reason: str


def same_crash_bugs(bug: Bug, limit: int = 5) -> list[SameCrash]:
    """Possible duplicates, likeliest first, less those already marked as such."""
    rows = fixed_sql.instances(Crash, PLACED_CRASHES, bug.key, CRASHES_ASKED)
    if not rows:
        return []
    original = [bug.key, *chains_from([bug.key])[bug.key]][-1]
    family = frozenset({bug.key, original, *duplicates_of(original)})
    questions = [_question_of(row, bug) for row in {r.site: r for r in reversed(rows)}.values()]
    return _crashing_as(questions, limit, family)


def same_crash_in_draft(
    crashes: list[logs.Crash], text: str, tracker: str, limit: int = 5
) -> list[SameCrash]:
    """The same for the crashes of a report that is not filed yet."""
    compiler = logs.compiler_in(text)
    version, targets = read_version(compiler.banner), logs.architectures_in(compiler.target)
    questions = [
        CrashQuery(fact, logs.is_checkpoint(crash), version, targets, tracker, archives_year())
        for crash in crashes[:CRASHES_ASKED]
        if (fact := crash_fact(crash)).site
    ]
    return _crashing_as(questions, limit, frozenset())


def _crashing_as(
    questions: list[CrashQuery], limit: int, family: frozenset[int]
) -> list[SameCrash]:
    found: dict[int, Ranked] = {}
    for question in questions:
        for each in rank(question, limit, without=family):
            # Sharing a verifier or a file, and nothing else, is no reason to open the other bug.
            is_telling = not question.is_checkpoint or _shares_detail(each, question.crash)
            if (
                is_telling
                and any(e.reason for e in each.best.likeness)
                and each.best.score >= LEAST_SCORE
            ):
                found[each.bug.key] = each
    best = sorted(found.values(), key=lambda each: -each.best.score)[:limit]
    return [SameCrash(each.bug, "; ".join(each.crash_reasons)) for each in best]


def _question_of(row: Crash, bug: Bug) -> CrashQuery:
    fact = CrashFact(**{each.name: getattr(row, each.name) for each in fields(CrashFact)})
    crash = logs.Crash(row.message, row.function or function_at(row.site), row.file)
    targets = logs.architectures_in(bug.target)
    return CrashQuery(fact, logs.is_checkpoint(crash), _version_of(row, bug), targets)


def _version_of(row: Crash, bug: Bug) -> Version | None:
    return read_version(row.version or bug.version) or trunk_in(year_filed(bug.opened, bug.number))


def _shares_detail(ranked: Ranked, crash: CrashFact) -> bool:
    same_error = (
        crash.error_wording
        and not crash.insn
        and ranked.best.row.error_wording == crash.error_wording
    )
    return bool(same_error) or ranked.shares_detail
