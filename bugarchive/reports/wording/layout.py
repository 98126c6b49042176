"""Lay a digest out so that a full week is read in two minutes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bugarchive.fold.news import News
from bugarchive.fold.scripted_edits import ScriptedEditKind
from bugarchive.reports.activity import BURST, RENAMED_UNSEEN, MassEdit
from bugarchive.reports.digest.covering import Covered
from bugarchive.reports.digest.lines import Line
from bugarchive.reports.digest.selection import AnyDigest
from bugarchive.reports.digest.undated import NO_VALUE, UNDATED, Groups, UndatedDigest
from bugarchive.reports.digest.weekly import Digest, Part, latest_period
from bugarchive.reports.digest.yours import Yours
from bugarchive.reports.open_regressions import ALL_BRANCHES, BranchCount
from bugarchive.reports.paths import Paths
from bugarchive.reports.wording.document import (
    Count,
    Document,
    Tally,
    branch_table,
    has_other_priority,
    section_of,
)
from bugarchive.reports.wording.phrases import (
    NO_CULPRIT_SEEN,
    branch_name,
    counted,
    digest_title,
    signed,
    some_of,
)
from bugarchive.search.query import write_term

# Each part's title, and how many of its bugs get a line; all the others are named by number.
# GCC has some 15 open P1s at a time. A silent one has its line among them.
PARTS = {
    Part.OPEN_P1: ("Open P1", 40),
    Part.NEW: ("New regressions", 12),
    Part.FIXED: ("Fixed", 8),
    Part.PARTLY_FIXED: ("Fixed on some branches only", 4),
    Part.CLOSED: ("Closed otherwise", 3),
    Part.REOPENED: ("Reopened", 4),
    Part.BISECTED: ("Newly bisected", 3),
    Part.RAISED: ("Raised to P1", 4),
    Part.SILENT: ("P1 silent for two weeks", 0),
}
HEADLINE_PARTS = {
    Part.NEW: "new",
    Part.FIXED: "fixed",
    Part.CLOSED: "closed otherwise",
    Part.REOPENED: "reopened",
}
# What was done, and how its details follow.
MASS_EDITS = {
    ScriptedEditKind.RETARGETED.value: ("retargeted", " to {}"),
    ScriptedEditKind.BRANCH_OPENED.value: ("marked for the new branch", " {}"),
    ScriptedEditKind.BRANCH_CLOSED.value: ("edited for the closing of branch", " {}"),
    RENAMED_UNSEEN: ("found with a marker that was renamed with no mail", ""),
    BURST: ("edited alike in a burst", " ({})"),
}
MOST_OF_YOURS = 25
# GCC keeps trunk and three or four release branches open.
MOST_BRANCHES = 6
# A branch with less than this share of the largest one's bugs is a typo, or long closed.
SMALL_SHARE = 0.1


def document_of(digest: AnyDigest, *, is_whole: bool = False) -> Document:
    """A digest put into words. With `is_whole`, no section is cut short."""
    paths = Paths(digest.tracker, q=digest.query)
    if isinstance(digest, UndatedDigest):
        return undated_document(digest, paths, is_whole)
    document = _periodic(digest, paths, is_whole)
    return _opened_for(digest.yours, digest, document, is_whole) if digest.yours else document


def _opened_for(yours: Yours, digest: Digest, document: Document, is_whole: bool) -> Document:
    paths = Paths(digest.tracker, q=digest.query, gcc=yours.version.label)
    sections = [
        section_of(title, lines, None, paths("digest-list", digest.period, name), room)
        for name, (title, lines) in your_lists(yours).items()
        for room in [None if is_whole else MOST_OF_YOURS]
        if lines
    ]
    return replace(
        document,
        title=f"{document.title}, for GCC {yours.version.label}",
        path=paths("digest", digest.period),
        opening=_opening(yours, digest),
        opening_sections=sections,
    )


def your_lists(yours: Yours) -> dict[str, tuple[str, Sequence[Line]]]:
    """The title and the lines of each list for a version, by its name in an address."""
    told = {line.bug.key for line in (*yours.affected, *yours.fixed)}
    changed = [line for line in yours.changed if line.bug.key not in told]
    told.update(line.bug.key for line in changed)
    return {
        "your-affected": (f"Newly known to affect GCC {yours.version.label}", yours.affected),
        "your-fixed": (f"Fixes on the branch of GCC {yours.version.branch}", yours.fixed),
        "your-changed": ("Watched, with other news", changed),
        "your-watched": (
            "Watched, with no news",
            [e for e in yours.watched if e.bug.key not in told],
        ),
    }


def _opening(yours: Yours, digest: Digest) -> str:
    if digest.covering.covered is Covered.NOT_AT_ALL and not yours.has_news:
        return f"What this {digest.period.noun} meant for GCC {yours.version.label} is not known."
    return (
        f"For GCC {yours.version.label}: {counted(len(yours.affected), 'bug')} newly known to "
        f"affect it, and {len(yours.fixed):,} of its bugs with a new fix on its branch."
    )


def _periodic(digest: Digest, paths: Paths, is_whole: bool) -> Document:
    period, base = digest.period, ("digest-list", str(digest.period))
    branches = digest.counts[:-1]
    shown = branches if is_whole else _main_branches(branches)
    # With one branch, the total would only repeat it.
    counts = [*shown, digest.counts[-1]] if len(branches) > 1 else shown
    table = branch_table(counts, digest.tracker, (*base, "open"), paths, period.last_day)
    return Document(
        title=digest_title(digest, str(period)),
        period=f"{period.first_day:%A %Y-%m-%d} to {period.last_day:%A %Y-%m-%d}, UTC",
        path=paths("digest", period),
        headline=_headline(digest),
        notes=[*_coverage_notes(digest), *digest.doubts],
        table_title=f"Open regressions, with the change since the {period.noun} before",
        table=table if counts else None,
        footnotes=list(_footnotes(digest, len(branches) - len(shown))),
        sections=[
            section_of(title, lines, part, paths(*base, part.value), None if is_whole else room)
            for part, (title, room) in PARTS.items()
            if (lines := digest.parts[part])
        ],
        mass_edits=[
            Count(len(edit.keys), paths(*base, edit.kind), _mass_edit_phrase(edit))
            for edit in digest.mass_edits
        ],
    )


def _main_branches(branches: Sequence[BranchCount]) -> list[BranchCount]:
    """Those that changed, and then the newest that are not small."""
    small = SMALL_SHARE * max((count.total for count in branches), default=0)
    ranked = sorted(branches, key=lambda c: (not any(c.change.values()), c.total < small))
    return [count for count in branches if count in ranked[:MOST_BRANCHES]]


def _mass_edit_phrase(edit: MassEdit) -> str:
    done, form = MASS_EDITS[edit.kind]
    return done + (form.format(some_of(edit.details[::-1])) if edit.details else "")


def _headline(digest: Digest) -> str:
    noun, covered = digest.period.noun, digest.covering.covered
    total = next((count for count in digest.counts if count.branch == ALL_BRANCHES), None)
    if total:
        stand = f"{_changed(total.total, total.total_change)} open at the {noun}'s end"
        stand += f", {_changed(total.open['P1'], total.change['P1'])} of them P1."
    else:
        stand = "No regression is known to be open."
    if covered is Covered.NOT_AT_ALL:
        return f"What happened in this {noun} is not known here. By other mail: {stand}"
    if not digest.has_news:
        filed = f" {counted(digest.filed, 'bug')} filed, none with a regression marker."
        filed *= bool(digest.filed and not digest.query)
        is_sure = digest.is_quiet and covered is Covered.FULLY and not digest.doubts
        opening = f"A quiet {noun}: no" if is_sure else "As far as the archive can tell, no"
        return f"{opening} regression was filed, fixed or reopened. {stand}{filed}"
    news = [
        f"{len(digest.parts[part]):,} {words}{_with_their_branch(digest.parts[part], part)}"
        for part, words in HEADLINE_PARTS.items()
        if digest.parts[part] or part in (Part.NEW, Part.FIXED)
    ]
    return f"{', '.join(news)}. {stand}"


def _with_their_branch(lines: Sequence[Line], part: Part) -> str:
    """Closing a branch resolves its last bugs as FIXED by the hundred, which is nobody's work."""
    swept = sum(News.WITH_BRANCH in line.news for line in lines) if part is Part.FIXED else 0
    return f" ({swept:,} only by the closing of a branch)" if swept else ""


def _changed(number: int, change: int) -> str:
    return f"{number:,} ({signed(change)})" if change else f"{number:,}"


def _coverage_notes(digest: Digest) -> Iterator[str]:
    lack = digest.covering.lack
    if not digest.mail:
        yield f"{lack} See the digest named {UNDATED}."
    elif digest.covering.covered is Covered.NOT_AT_ALL:
        latest = latest_period(digest.mail, type(digest.period))
        yield lack if latest == digest.period else f"{lack} Its latest digest is {latest}."
    elif lack:
        yield lack


def _footnotes(digest: Digest, left_out: int) -> Iterator[str]:
    if left_out:
        yield f"The last row counts each bug once, and covers {left_out} more of the branches."
    if has_other_priority(digest.counts):
        yield "Other is a priority that is unknown, or not one of P1 to P5."
    if digest.first_seen:
        yield (
            f"This {digest.period.noun} brought the archive's first mail on "
            f"{counted(digest.first_seen, 'older regression')}. "
            f"The change counts such bugs as open when the {digest.period.noun} began."
        )


MOST_GROUPS = 12
MOST_UNDATED_LINES = 40
# Unlike a week's, these lists may hold every regression that there ever was.
MOST_NAMED = 200
MOST_INGEST_WEEKS = 6


def undated_document(digest: UndatedDigest, paths: Paths, is_whole: bool) -> Document:
    listing = ("undated-list",)

    def tally(field: str, groups: Groups, lacking: str) -> Tally:
        counts = [
            Count(len(lines), paths(*listing, **{field: value}), label(field, value, lacking))
            for value, lines in groups.items()
        ]
        shown = counts if is_whole else counts[:MOST_GROUPS]
        return Tally(f"By {field}", shown, len(counts) - len(shown))

    def label(field: str, value: str, lacking: str) -> str:
        if value == NO_VALUE:
            return lacking
        return branch_name(value, digest.tracker) if field == "branch" else value

    lists = [("Regressions", digest.regressions, MOST_UNDATED_LINES, paths(*listing))]
    for ingest in digest.ingests[: None if is_whole else MOST_INGEST_WEEKS]:
        week = ingest.week
        lists.append((f"Added by ingests in {week}", ingest.added, 0, paths(*listing, added=week)))
        lists.append((f"More mail ingested in {week}", ingest.more, 0, paths(*listing, more=week)))
    tallies = [
        tally("branch", digest.by_branch, "no branch named"),
        tally("component", digest.by_component, "component unknown"),
        tally("culprit", digest.by_culprit, NO_CULPRIT_SEEN),
    ]
    return Document(
        title=digest_title(digest, "undated mail"),
        period="Weeks here are those of ingest, not of the events",
        path=paths("digest", UNDATED),
        headline=(
            f"{counted(len(digest.regressions), 'regression')} among the "
            f"{counted(digest.bugs, 'bug')} known only from mail with no date."
        ),
        notes=list(_notes(digest)),
        tallies=tallies if digest.regressions else [],
        sections=[
            section_of(
                title, lines, None, path, *((None, None) if is_whole else (room, MOST_NAMED))
            )
            for title, lines, room, path in lists
            if lines
        ],
    )


def _notes(digest: UndatedDigest) -> Iterator[str]:
    if digest.version:
        search = write_term("affects", digest.version.label)
        yield f"Mail with no date cannot tell what is new for your GCC. Search for {search}."
    if digest.is_all_there_is and digest.bugs:
        yield (
            "None of the archive's mail has a date, so there are no weekly digests. This one lists "
            "all its regressions; most such mail does not tell whether a bug is still open. "
            "For weekly digests, ingest mail with its headers, such as an mbox of the list."
        )
    elif digest.is_all_there_is:
        yield "The archive has no mail of this tracker yet. Add some with: bugarchive ingest PATH"
    elif not digest.bugs:
        yield "Every bug has dated mail, so the weekly digests cover them all."
