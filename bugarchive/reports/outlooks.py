"""How a bug's answer for one version has changed with time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from bugarchive.archive.queries.answers import Assessor
from bugarchive.gcc.answer.branches import branch_table
from bugarchive.gcc.answer.exposure import Exposure
from bugarchive.gcc.answer.testimony import Landing, Testimony
from bugarchive.gcc.answer.wording import Answer, Standing, answer_for
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions.points import tip_of
from bugarchive.reports.weeks import moment_of

# Each takes a ruling of its own, and only a meta-bug has more.
MOST_MOMENTS = 200


@dataclass(frozen=True, slots=True)
class Outlook:
    """What the user of one version knows of a bug at one time. Two are equal if nothing is new.

    `on_branch` are the commits of the fix that stand on the version's own branch.
    """

    standing: Standing
    picks: tuple[Revision, ...]
    on_branch: tuple[Landing, ...]
    is_branch_fixed: bool
    answer: Answer = field(compare=False)


def outlook_at(exposure: Exposure, assessor: Assessor, second: int | None) -> Outlook:
    """By what dated mail had told before that second, or with None by all that is known."""
    if second is not None:
        exposure = Exposure(exposure.testimony.before(second), exposure.calendar)
    answer = answer_for(exposure, branch_table(exposure), assessor.version, assessor.points)
    series, standing = assessor.points[-1].series, exposure.standing_landings
    held = (each.landing for each in exposure.commits.on_line(series))
    return Outlook(
        standing=answer.standing,
        picks=answer.cherry_pick,
        on_branch=tuple(each for each in held if each in standing and exposure.is_answerable),
        is_branch_fixed=exposure.is_answerable and bool(exposure.ending.at(tip_of(series)).holds),
        answer=answer,
    )


def outlook_changes(key: int, assessor: Assessor) -> list[tuple[datetime | None, Outlook]]:
    """The first outlook and each later one, with its time. Undated mail gives one with none."""
    changes: list[tuple[datetime | None, Outlook]] = []
    for exposure in assessor.exposures([key]).values():
        seconds = sorted(set(moments_in(exposure.testimony)))[-MOST_MOMENTS:]
        for second in (*seconds, None):
            outlook = outlook_at(exposure, assessor, second and second + 1)
            if not changes or outlook != changes[-1][1]:
                changes.append((moment_of(second) if second else None, outlook))
    return changes


def moments_in(testimony: Testimony) -> Iterator[int]:
    """The seconds at which something was said, taken back or committed."""
    patches = (*testimony.fixes, *testimony.culprits)
    times = (
        *(each.time for each in testimony.statements),
        *(each.withdrawn for each in testimony.statements if each.time),
        *(each.time for patch in patches for each in (*patch.landings, patch.blamed_at) if each),
    )
    return (int(time) for time in times if time)
