"""One bug's testimony: its statements, with its fixes and culprits gathered into patches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from bugarchive.fold.claims import Claim, NamedFix, PostedCommit, RevisionFacts
from bugarchive.fold.ledger import Reversal, comparable_title
from bugarchive.fold.statements import WORDS, fold_statements, orders_of
from bugarchive.fold.timeline import Timeline
from bugarchive.gcc.answer.exposure import Exposure
from bugarchive.gcc.answer.placing import placed
from bugarchive.gcc.answer.testimony import Landing, Medium, Patch, Said, Statement, Testimony
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision, RevisionMap
from bugarchive.gcc.roles import Role
from bugarchive.gcc.versions.calendar import BUILT_IN
from bugarchive.gcc.versions.series import ORDINALS

# A bug that a whole series of commits names is a project, and the last of them tell enough.
MOST_PATCHES = 40
MOST_CULPRITS = 8


def fold_testimony(timeline: Timeline, revisions: RevisionFacts, *, is_gcc: bool) -> Testimony:
    """With no commit placed yet: that needs the calendar and what other bugs tell."""
    orders = orders_of(timeline.steps)
    gatherer = _PatchGatherer(
        {
            comment.anchor: order
            for step, order in zip(timeline.steps, orders, strict=True)
            for comment in step.entry.comments
        }
    )
    for commit in revisions.commits:
        if commit.is_fix and (commit.branch in ("", TRUNK) or commit.branch in ORDINALS):
            gatherer.add_posted(commit)
    vouching = [gatherer.add_named(fix) for fix in revisions.named_fixes[-MOST_PATCHES:]]
    fixes = gatherer.patches()[-MOST_PATCHES:]
    reverts = [each.order for patch in fixes for each in patch.landings if each.is_revert]
    statements = [*fold_statements(timeline, orders, reverts), *vouching, *gatherer.denials]
    dates = [step.entry.date for step in timeline.dated_steps]
    return Testimony(
        statements=tuple(sorted(statements, key=lambda statement: statement.order)),
        fixes=tuple(fixes),
        culprits=tuple(gatherer.culprits(revisions.claims))[:MOST_CULPRITS],
        last_mail=_seconds(dates[-1]) if dates else None,
        is_gcc=is_gcc,
    )


def without_failed_fixes(claims: tuple[Claim, ...], testimony: Testimony) -> tuple[Claim, ...]:
    """A commit after which the bug was seen again is only mentioned, until another completes it."""
    if not testimony.fixes or not any(_may_deny(each, testimony) for each in testimony.statements):
        return claims
    failed = RevisionMap[None]()
    for landing in Exposure(placed(testimony, BUILT_IN), BUILT_IN).failed_landings():
        failed.add(landing.revision, None)
    return tuple(
        replace(claim, role=Role.MENTIONED)
        if claim.role is Role.FIXED and claim.revision in failed
        else claim
        for claim in claims
    )


def _may_deny(statement: Statement, testimony: Testimony) -> bool:
    is_later = statement.order > testimony.fixes[0].landings[0].order
    return is_later and statement.said in (Said.FAILS, Said.STILL_FAILS)


@dataclass(slots=True)
class _GrowingPatch:
    landings: list[Landing] = field(default_factory=list)
    is_partial: bool = False
    is_follow_up: bool = False


class _PatchGatherer:
    def __init__(self, orders: dict[str, float]) -> None:
        self.denials: list[Statement] = []
        self._orders = orders
        self._patches: list[_GrowingPatch] = []
        self._by_revision = RevisionMap[_GrowingPatch]()
        self._by_title: dict[str, _GrowingPatch] = {}

    def add_posted(self, commit: PostedCommit) -> None:
        when = self._when(commit.anchor, commit.date)
        landing = Landing(commit.revision, commit.branch, *when, True, commit.anchor)
        reversals = [*filter(None, [commit.undone]), *commit.undone_elsewhere]
        for patch in self._patches_of(commit, landing):
            patch.landings.append(landing._replace(author=commit.author_address))
            patch.landings += map(self._revert, reversals)
            self._by_revision.add(commit.revision, patch)
            self._by_title[comparable_title(commit.subject)] = patch

    def add_named(self, fix: NamedFix) -> Statement:
        """Whoever names a fix also says that it did the job: that is the statement returned."""
        order, time = self._when(fix.anchor, fix.date)
        if fix.revision not in self._by_revision:
            patch = self._new_patch(
                Landing(fix.revision, fix.branch, order, time, False, fix.anchor)
            )
            patch.landings += [self._revert(fix.undone)] if fix.undone else []
        return Statement(
            Said.FIXED, "", Medium.COMMENT, order + WORDS, time, fix.anchor, fix.evidence
        )

    def patches(self) -> list[Patch]:
        return [
            Patch(
                tuple(sorted(p.landings, key=lambda each: each.order)), p.is_partial, p.is_follow_up
            )
            for p in self._patches
        ]

    def culprits(self, claims: Iterable[Claim]) -> Iterator[Patch]:
        seen = RevisionMap[None]()
        for claim in claims:
            if claim.role is Role.CAUSED and claim.revision not in seen:
                seen.add(claim.revision, None)
                when = self._when(claim.anchor, claim.date)
                blame = Landing(claim.revision, "", *when, False, claim.anchor)
                yield Patch((blame,), only_exposed=claim.only_exposed, blamed_at=blame)

    def _patches_of(self, commit: PostedCommit, landing: Landing) -> list[_GrowingPatch]:
        """A backport joins its original's patch, and one that squashes several joins each."""
        twin = self._by_title.get(comparable_title(commit.subject))
        if twin and any(each.branch == commit.branch for each in twin.landings):
            twin = None
        known = [patch for each in commit.picked_from for patch in self._by_revision.get(each)[-1:]]
        if known or twin:
            return known or list(filter(None, [twin]))
        patch = self._new_patch(
            *(
                landing._replace(revision=original, branch="", is_dated=False)
                for original in commit.picked_from[:1]
                if commit.branch != TRUNK
            )
        )
        if commit.finishes_earlier and len(self._patches) > 1:
            where = (landing.order - WORDS, landing.time, commit.anchor, commit.subject)
            self.denials.append(Statement(Said.STILL_FAILS, "", Medium.COMMIT, *where))
        patch.is_partial, patch.is_follow_up = commit.is_partial, commit.is_follow_up
        return [patch]

    def _new_patch(self, *landings: Landing) -> _GrowingPatch:
        self._patches.append(patch := _GrowingPatch(list(landings)))
        for landing in landings:
            self._by_revision.add(landing.revision, patch)
        return patch

    def _revert(self, reversal: Reversal) -> Landing:
        when = self._when(reversal.anchor, reversal.date)
        return Landing(
            reversal.by or Revision(), reversal.branch, *when, True, reversal.anchor, True
        )

    def _when(self, anchor: str, date: datetime | None) -> tuple[float, int | None]:
        time = _seconds(date)
        return self._orders.get(anchor, time or 0), time


def _seconds(moment: datetime | None) -> int | None:
    return int(moment.timestamp()) if moment else None
