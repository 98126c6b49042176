"""Does this GCC have these bugs? Every page, reply, report and command asks here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache

from msgspec import Struct, msgpack

from bugarchive.archive.ingest.derive import testimony_from_mail
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.commit_records import CommitRecords, Neighbours
from bugarchive.archive.queries.lookup import bugs_by_key
from bugarchive.archive.queries.placement import place, stored_calendar
from bugarchive.archive.queries.repository_commits import in_chunks
from bugarchive.archive.queries.revision_identity import RevisionIdentities
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.precomputed import precomputed_parts
from bugarchive.archive.storage.testimonies import unpack_testimony
from bugarchive.gcc.answer.branches import BranchFix, branch_table
from bugarchive.gcc.answer.exposure import Condition, Exposure
from bugarchive.gcc.answer.placing import placed_alone
from bugarchive.gcc.answer.testimony import Testimony
from bugarchive.gcc.answer.wording import Answer, Fallout, answer_for, rule_on
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role
from bugarchive.gcc.versions import Version
from bugarchive.gcc.versions.calendar import Calendar
from bugarchive.gcc.versions.points import Point, points_of

EXPOSURES_REMEMBERED = 2000
TESTIMONIES = "SELECT bug_id, placed, told FROM archive_storedtestimony WHERE bug_id IN ?"


@dataclass(frozen=True, slots=True)
class Assessment:
    """One bug's exposure, its branch table, and the answer for the version that was asked about."""

    exposure: Exposure
    branches: tuple[BranchFix, ...]
    answer: Answer


class PrecomputedAssessment(Struct, frozen=True, array_like=True):
    """What an assessment for no version has worked out from the exposure."""

    branches: tuple[BranchFix, ...]
    answer: Answer
    has_fix_somewhere: bool


_PRECOMPUTED = msgpack.Decoder(PrecomputedAssessment)


class Assessor:
    """Answers for one version, or for none. With `before`, by what dated mail had told by then."""

    def __init__(self, version: Version | None, before: datetime | None = None) -> None:
        self.version = version
        self._before = before

    @cached_property
    def calendar(self) -> Calendar:
        return stored_calendar()

    @cached_property
    def points(self) -> list[Point]:
        """Where the version may be in GCC's history."""
        if self.version is None:
            return []
        built = self.version.revision
        record = CommitRecords([built]).records[built] if built else None
        built_from = placed_alone(record, self.calendar) if record else None
        return points_of(self.version, self.calendar, built_from)

    def exposures(self, keys: Iterable[int]) -> dict[int, Exposure]:
        """For each of these bugs that the archive holds, in a fixed number of queries."""
        keys = list(dict.fromkeys(keys))
        found: dict[int, Exposure] = {}
        stale: dict[int, Testimony] = {}
        for some in in_chunks(keys):
            for key, packed, told in fixed_sql.rows(TESTIMONIES, list(some)):
                if packed is None:
                    stale[key] = unpack_testimony(told)
                else:
                    found[key] = _exposure(bytes(packed), self.calendar)
        # An archive that an earlier release wrote has no testimony until it is rebuilt.
        stale |= testimony_from_mail([key for key in keys if key not in found and key not in stale])
        for key, each in (
            place(stale, self.calendar, testimony_from_mail, Neighbours()) if stale else {}
        ).items():
            found[key] = Exposure(each.testimony, self.calendar)
        if self._before is None:
            return found
        return {key: each.before(int(self._before.timestamp())) for key, each in found.items()}

    def condition_of(self, exposure: Exposure) -> Condition:
        """The bare ruling behind the answer, for filters and marks."""
        if self.version is None:
            return Condition.UNKNOWN
        return rule_on(exposure, self.version, self.points).condition

    def assess(self, keys: Iterable[int]) -> dict[int, Assessment]:
        exposures = self.exposures(keys)
        precomputed: dict[int, PrecomputedAssessment] = {}
        for some in () if self._before else in_chunks(list(exposures)):
            precomputed |= precomputed_parts("assessment", some, _PRECOMPUTED)
        assessed = {
            key: self._assess(each, precomputed.get(key)) for key, each in exposures.items()
        }
        picking = {key: each for key, each in assessed.items() if each.answer.cherry_pick}
        for key, fallout in self._fallout(picking).items():
            answer = replace(assessed[key].answer, fix_caused=fallout)
            assessed[key] = replace(assessed[key], answer=answer)
        return assessed

    def _assess(self, exposure: Exposure, precomputed: PrecomputedAssessment | None) -> Assessment:
        table = precomputed.branches if precomputed else branch_table(exposure)
        if precomputed:
            exposure.has_fix_somewhere = precomputed.has_fix_somewhere
            if self.version is None:
                return Assessment(exposure, table, precomputed.answer)
        return Assessment(exposure, table, answer_for(exposure, table, self.version, self.points))

    def _fallout(self, picking: dict[int, Assessment]) -> dict[int, tuple[Fallout, ...]]:
        """The bugs that blame a commit to pick, its original or a backport of it."""
        kin = {key: _kin_of_picks(each) for key, each in picking.items()}
        revisions = [revision for some in kin.values() for revision in some]
        if not revisions:
            return {}
        identities = RevisionIdentities(revisions)
        blames = identities.mentions_of(revisions, Role.CAUSED)
        if not blames:
            return {}
        bugs = bugs_by_key({blame.bug_id for blame in blames})
        exposures = self.exposures(bugs)
        fallout = {}
        for key, some in kin.items():
            picks = {identities.fullest(each).label: pick for each, pick in some.items()}
            own = (key, picking[key].exposure.testimony.original)
            blamed = {
                blame.bug_id: pick
                for blame in blames
                if (pick := picks.get(identities.fullest(blame.revision).label))
                if blame.bug_id in exposures and blame.bug_id not in own
            }
            fallout[key] = tuple(
                Fallout(bugs[k].number, bugs[k].title, pick, self._fixes_of(exposures[k]))
                for k, pick in blamed.items()
            )
        return fallout

    def _fixes_of(self, exposure: Exposure) -> tuple[Revision, ...]:
        picks = exposure.picks_for(self.points[0])
        return tuple(each.revision for each in picks if each.revision != Revision())


def assess_bug(bug: Bug, version: Version | None) -> Assessment:
    """A bug that is removed while it is read is assessed as one of which nothing is known."""
    assessor = Assessor(version)
    if assessed := assessor.assess([bug.key]).get(bug.key):
        return assessed
    exposure = Exposure(Testimony(), assessor.calendar)
    return Assessment(exposure, (), answer_for(exposure, (), version, assessor.points))


def precomputed_assessment(exposure: Exposure) -> PrecomputedAssessment:
    table = branch_table(exposure)
    answer = answer_for(exposure, table, None, [])
    return PrecomputedAssessment(table, answer, exposure.has_fix_somewhere)


def affected_among(keys: Iterable[int], version: Version | None) -> set[int]:
    """Those of these bugs that `version` is known to have."""
    assessor = Assessor(version)
    exposures = assessor.exposures(keys) if version else {}
    return {key for key, e in exposures.items() if assessor.condition_of(e) is Condition.AFFECTED}


@lru_cache(maxsize=EXPOSURES_REMEMBERED)
def _exposure(packed: bytes, calendar: Calendar) -> Exposure:
    return Exposure(unpack_testimony(packed), calendar)


def _kin_of_picks(assessed: Assessment) -> dict[Revision, Revision]:
    """Each commit of the patches to pick, with the commit that is picked for it."""
    return {
        landing.revision: pick
        for pick in assessed.answer.cherry_pick
        for patch in assessed.exposure.commits.patches
        if any(each.revision == pick for each in patch.landings)
        for landing in patch.landings
        if not landing.is_revert and landing.revision != Revision()
    }
