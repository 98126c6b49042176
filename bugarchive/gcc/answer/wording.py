"""The answer for one version, as every page, reply and command gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from bugarchive.gcc.answer.branches import BranchFix
from bugarchive.gcc.answer.exposure import Condition, Exposure, Ruling
from bugarchive.gcc.answer.reasons import Citation, cite, commit_words
from bugarchive.gcc.answer.record import Ground, Premise
from bugarchive.gcc.answer.testimony import Landing
from bugarchive.gcc.markers import TRUNK, branch_order
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions import Version
from bugarchive.gcc.versions.calendar import day_of
from bugarchive.gcc.versions.points import TIP_OF_TRUNK, Point
from bugarchive.gcc.versions.reading import Vendor

MOST_REASONS = 8
NO_RELEASE_KNOWN = "fixed, but the archive does not show in which release"
NO_STATE_KNOWN = "the archive does not show whether it was fixed"
UNCONFIRMED = "{yours} has a commit for it, but nobody has said that it did the job"
NOT_BEGUN = "the archive does not show whether the bug had begun in {yours}"
PLAIN_DOUBT = "the archive does not show whether {yours} has it"
DOUBTS = {
    Ground.UNCONFIRMED: UNCONFIRMED,
    Ground.UNFINISHED: UNCONFIRMED,
    Ground.DENIED: "{yours} has the commit, but somebody has seen the bug since",
    Ground.REVERTED: "a part of the fix may have been reverted in {yours}",
    Ground.NOT_MARKED: "its marker says nothing of GCC {branch}",
    Ground.SILENCE: NOT_BEGUN,
    Ground.CULPRIT: NOT_BEGUN,
}
VENDOR_NOTES = {
    Vendor.DEBIAN: "Debian and Ubuntu follow the branch while they print {version}.0, so yours may "
    "have any commit up to the next release.",
    Vendor.RED_HAT: "Red Hat adds backports to {version} without changing its number or date.",
}


class Standing(StrEnum):
    """The user's compiler against a bug and its fix."""

    LACKS_FIX = "lacks-fix"
    HAS_FIX = "has-fix"
    NOT_FIXED = "not-fixed"
    PREDATES_BUG = "predates-bug"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Fallout:
    """A bug that is blamed on a commit to pick, with what would fix it in the same compiler."""

    number: int
    title: str
    culprit: Revision
    fixes: tuple[Revision, ...]


@dataclass(frozen=True, slots=True)
class Answer:
    """Whether one version has a bug, why, and what to pick. `affected` is None where unknown."""

    standing: Standing
    text: str
    cherry_pick: tuple[Revision, ...] = ()
    affected: bool | None = None
    because: tuple[Citation, ...] = ()
    fix_caused: tuple[Fallout, ...] = ()

    @property
    def command(self) -> str | None:
        """What applies the picks in a clone of GCC, and then the fixes of what they broke.

        GCC's own git aliases turn a name into a hash.
        """
        picks = (*self.cherry_pick, *(fix for each in self.fix_caused for fix in each.fixes))
        names = [
            pick.hash or f"$(git gcc-undescr {pick.name})"
            if pick.hash or pick.name
            else f"$(git svn-rev {pick.svn} --format=%H)"
            for pick in dict.fromkeys(picks)
        ]
        return f"git cherry-pick -x {' '.join(names)}" if names else None


def rule_on(exposure: Exposure, version: Version, points: Sequence[Point]) -> Ruling:
    """One ruling for all the points that a version may be: they must agree."""
    rulings = [exposure.at(point) for point in points]
    conditions = {ruling.condition for ruling in rulings}
    premises = tuple(dict.fromkeys(p for ruling in rulings for p in ruling.premises))
    if conditions == {Condition.AFFECTED}:
        may_be_patched = version.vendor is Vendor.RED_HAT and exposure.has_fix_somewhere
        return Ruling(Condition.UNKNOWN if may_be_patched else Condition.AFFECTED, premises)
    if len(conditions) == 1:
        return Ruling(conditions.pop(), premises)
    return Ruling(Condition.UNKNOWN, premises)


def answer_for(
    exposure: Exposure, table: Sequence[BranchFix], version: Version | None, points: Sequence[Point]
) -> Answer:
    """The answer for `version`, which is at `points`. With none, it says where the fix is."""
    if not exposure.is_answerable:
        closure = exposure.record.closure
        closed = (cite(Premise(Ground.STATUS, closure)),)
        return Answer(
            Standing.UNKNOWN, _why_unanswerable(exposure), because=tuple(filter(None, closed))
        )
    if version is None:
        is_unfixed = exposure.record.is_open and not exposure.standing_landings
        standing = (
            Standing.NOT_FIXED
            if is_unfixed and not exposure.has_fix_somewhere
            else Standing.UNKNOWN
        )
        return Answer(standing, _state_of_fix(exposure, table))
    ruling = rule_on(exposure, version, points)
    answer = _worded(exposure, table, version, points, ruling)
    because = [citation for premise in ruling.premises if (citation := cite(premise))]
    because = list(dict.fromkeys(because))[:MOST_REASONS]
    if answer.cherry_pick:
        repairs = (patch.landings[0] for patch in exposure.testimony.fixes if patch.is_follow_up)
        because += (
            Citation(f"{commit_words(each)} followed the fix up.", each.anchor, each.bug)
            for each in repairs
        )
    if version.vendor and answer.standing is not Standing.HAS_FIX:
        because.append(Citation(VENDOR_NOTES[version.vendor].format(version=version)))
    if original := exposure.testimony.original:
        because = [each if each.bug else replace(each, bug=original) for each in because]
        because.insert(
            0, Citation("It is a duplicate, and has its original's answer.", bug=original)
        )
    return replace(answer, because=tuple(because))


def _worded(
    exposure: Exposure,
    table: Sequence[BranchFix],
    version: Version,
    points: Sequence[Point],
    ruling: Ruling,
) -> Answer:
    own = next((row for row in table if row.branch == version.branch and row.is_fixed), None)
    if ruling.condition is Condition.FIXED:
        return Answer(Standing.HAS_FIX, _has_fix(table, own, version, ruling), affected=False)
    if ruling.condition is Condition.PREDATES:
        text = f"{_yours(version)} is older than this bug"
        return Answer(Standing.PREDATES_BUG, text, affected=False)
    state = f"fixed {_where([own])}" if own else _state_of_fix(exposure, table)
    if ruling.condition is Condition.UNKNOWN:
        is_whole_reason = (
            state in (NO_RELEASE_KNOWN, NO_STATE_KNOWN)
            or exposure.record.resolution == "WORKSFORME"
        )
        doubt = "" if is_whole_reason else f"; {_doubt(exposure, version, points, ruling)}"
        return Answer(Standing.UNKNOWN, state + doubt)
    if not (_is_said_to_be_fixed(exposure)):
        return Answer(Standing.NOT_FIXED, state, affected=True)
    picks = (each.revision for each in exposure.picks_for(points[0]))
    cherry_pick = tuple(revision for revision in picks if revision != Revision())
    lacks = f"{_yours(version)} lacks it"
    if any(premise.ground is Ground.REVERTED for premise in ruling.premises):
        lacks = f"the fix was reverted on GCC {version.branch}, so {lacks}"
    elif any(premise.ground is Ground.NO_BACKPORT for premise in ruling.premises) and not own:
        lacks = f"no backport to GCC {version.branch} was seen, so {lacks}"
    return Answer(Standing.LACKS_FIX, f"{state}; {lacks}", cherry_pick, affected=True)


def _yours(version: Version) -> str:
    if version.release is None and not version.revision:
        return f"every release of GCC {version}"
    if version.release is None and version.revision:
        return f"your {version.revision.label}"
    is_dated = version.day and (version.is_snapshot or version.is_unreleased)
    return f"your {version} of {version.day}" if is_dated else f"your {version}"


def _has_fix(
    table: Sequence[BranchFix], own: BranchFix | None, version: Version, ruling: Ruling
) -> str:
    yours = _yours(version)
    has_it = f"{yours} has it" if yours.startswith("every") else f"{yours} has the fix"
    inherited = [
        row
        for row in table
        if row.is_fixed and branch_order(row.branch) < branch_order(version.branch)
    ]
    on_trunk = [row for row in inherited if row.is_on_trunk]
    if own and (own.landings or not on_trunk):
        return f"fixed {_where([own])}, so {has_it}"
    if on_trunk:
        return f"fixed {_where(on_trunk[-1:])}, so {has_it}"
    if ruling.premises[0].ground is Ground.RUN:
        return f"{yours} is known to work"
    return f"fixed on trunk before {yours.removeprefix('every release of ')} was made, so {has_it}"


def _doubt(exposure: Exposure, version: Version, points: Sequence[Point], ruling: Ruling) -> str:
    """Why the answer is unknown."""
    grounds = {premise.ground: premise.source for premise in reversed(ruling.premises)}
    conditions = [exposure.at(point).condition for point in points]
    yours = _yours(version).removeprefix("every release of ")
    if version.vendor is Vendor.RED_HAT and Condition.UNKNOWN not in conditions:
        return f"{yours} lacks it unless Red Hat has backported it"
    if version.release is None and not version.revision and len(set(conditions)) > 1:
        is_mended = conditions[0] is Condition.AFFECTED and conditions[-1] is Condition.FIXED
        return "earlier releases lack it" if is_mended else f"the releases of GCC {version} differ"
    commit = grounds.get(Ground.LATER_FIX)
    if isinstance(commit, Landing) and commit.point and commit.point.earliest:
        day = day_of(commit.point.latest)
        if points[0].is_release and points[0].low > exposure.calendar.last_release(
            points[0].series
        ):
            return f"the archive does not know whether {yours} was made before or after {day}"
        if version.day or (len(points) == 1 and points[0].is_release):
            return f"{yours} is of the same day as the fix, or too near it to tell"
        return f"{yours} has it only if its sources are newer than {day}"
    doubt = next((words for ground, words in DOUBTS.items() if ground in grounds), PLAIN_DOUBT)
    return doubt.format(yours=yours, branch=version.branch)


def _why_unanswerable(exposure: Exposure) -> str:
    testimony = exposure.testimony
    if testimony.missing_original:
        return f"a duplicate of bug {testimony.missing_original}, on which the archive has no mail"
    if not testimony.is_gcc:
        return "not on GCC's tracker, so nothing is known of GCC's versions"
    if exposure.record.resolution == "DUPLICATE":
        return "a duplicate, but the archive does not show of which bug"
    return f"closed as {exposure.record.resolution}, with no fix"


def _state_of_fix(exposure: Exposure, table: Sequence[BranchFix]) -> str:
    record = exposure.record
    if done := [row for row in table if row.is_fixed]:
        return f"fixed {_where(done)}"
    if _is_said_to_be_fixed(exposure):
        return NO_RELEASE_KNOWN
    if commits := [revision.label for row in table for revision in row.revisions]:
        state = "is still open" if record.is_open else "is not known to be fixed"
        return (
            f"{_listed(commits)} {'were' if commits[1:] else 'was'} committed, but the bug {state}"
        )
    if record.is_open:
        # The archive may have stopped hearing of the bug long before it was fixed.
        last = exposure.testimony.last_mail
        return f"no fix seen; open at its last mail{f' ({day_of(last)})' if last else ''}"
    if record.resolution == "FIXED":
        return "closed as FIXED, but its fix was reverted or failed"
    if record.resolution:
        return f"closed as {record.resolution}, with no fix"
    return NO_STATE_KNOWN


def _is_said_to_be_fixed(exposure: Exposure) -> bool:
    closure = exposure.record.closure
    if exposure.has_fix_somewhere or closure is None or closure.version != "FIXED":
        return exposure.has_fix_somewhere
    revert = exposure.commits.revert_in(TIP_OF_TRUNK)
    return revert is None or revert.order < closure.order


def _where(rows: Sequence[BranchFix]) -> str:
    """As in "in 12.4 and 13.3 and on the GCC 14 branch, for 14.5"."""
    rows = [
        row
        for row in reversed(rows)
        # Every series after trunk's own fix has it, and need not be named.
        if row.landings or not any(o.is_on_trunk and _is_older(o, row) for o in rows)
    ]
    named = [row for row in rows if row.release and (row.is_released or not row.landings)]
    releases = [str(row.release) for row in named]
    branches = [_branch_words(row) for row in rows if row not in named]
    parts = (
        f"{word} {_listed(names)}" for word, names in (("in", releases), ("on", branches)) if names
    )
    return " and ".join(parts)


def _is_older(one: BranchFix, other: BranchFix) -> bool:
    return branch_order(one.branch) < branch_order(other.branch)


def _branch_words(row: BranchFix) -> str:
    if row.is_on_trunk and row.release:
        return f"trunk for GCC {row.branch}"
    return TRUNK if row.branch == TRUNK else f"the GCC {row.branch} branch"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
