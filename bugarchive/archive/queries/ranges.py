"""A range of commits, as git's A..B, with the bugs that they caused and fixed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from bugarchive.archive.models import Kinship, Mention, RepositoryCommit
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.queries.repository_commits import (
    find_commits,
    is_named_in,
    revisions_in,
    stored_topology,
    tip_of,
)
from bugarchive.archive.queries.revision_identity import RevisionIdentities
from bugarchive.archive.queries.revision_links import RevisionLink, links_with_originals
from bugarchive.archive.queries.revision_report import find_revision
from bugarchive.errors import UserError
from bugarchive.fold.claims import CommitRelation
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision, parse_revision
from bugarchive.gcc.roles import Role
from bugarchive.gcc.topology import Seat, Stretch, Topology

# About five years of trunk.
MOST_COMMITS = 50_000
LONGEST_RANGE = 300
_RANGE = re.compile(
    r"""(?P<start> \S+? ) \s? \.{2,3} \s? (?P<end> [^\s.] \S* )
      | between \s (?P<after> \S+ ) \s and \s (?P<until> \S+ )
      # r14-100..r14-140, 13.2...13.3, between r14-100 and r14-140""",
    re.VERBOSE | re.IGNORECASE,
)
_REF = re.compile(
    r"""(?: origin/ )?
        (?: (?P<trunk> master | trunk )
          | (?: releases/ )? gcc- (?P<series> [2-4]\.\d\d? | [5-9] | [1-9]\d )
          | (?: (?: releases/ )? gcc- )?
            (?: (?P<old> [2-4]\.\d\d?\.\d\d? ) | (?P<new> (?:[5-9]|[1-9]\d) \.\d ) (?: \.0 )? ) )
        # master, origin/releases/gcc-14, releases/gcc-13.2.0, 13.2, 4.9.4""",
    re.VERBOSE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class RangeEnd:
    """One end of a range: its name, and its revision unless it is a release or a branch."""

    label: str
    revision: Revision | None = None


@dataclass(frozen=True, slots=True)
class CommitRange:
    """The commits that `end` has and `start` has not.

    `stretches` is None with mail alone, when the two rN-M names give the number of `commits`.
    """

    start: RangeEnd
    end: RangeEnd
    commits: int
    stretches: tuple[Stretch, ...] | None

    @property
    def label(self) -> str:
        return f"{self.start.label}..{self.end.label}"

    @property
    def turned(self) -> str:
        return f"{self.end.label}..{self.start.label}"

    def stored_commits(self) -> QuerySet[RepositoryCommit]:
        """The newest first. With mail alone there are none."""
        within = [Q(branch=b, depth__gt=a, depth__lte=z) for b, a, z in self.stretches or ()]
        commits = RepositoryCommit.objects.order_by("-depth")
        return commits.filter(Q(*within, _connector=Q.OR)) if within else commits.none()


@dataclass(frozen=True, slots=True)
class RangeBugs:
    """By bug's key, the commits of a range that caused it and those that fixed it."""

    caused: dict[int, list[Revision]]
    fixed: dict[int, list[Revision]]


def is_range(text: str) -> bool:
    """Whether the text is a range of revisions, releases or branches, known here or not."""
    ends = _typed_ends(text)
    return bool(ends) and all(_REF.fullmatch(end) or parse_revision(end) for end in ends)


def find_range(text: str) -> CommitRange:
    """Raises NotFound if an end cannot be placed, and UserError if the range is too long."""
    if not (typed := _typed_ends(text)):
        raise NotFound(f"{text[:80]!r} is no range: write r14-100..r14-140 or 13.2..13.3")
    if not (topology := stored_topology()):
        return _counted_by_names(*typed)
    (start, first), (end, last) = (_placed(each, topology) for each in typed)
    if "..." in text and not topology.contains(last, first):
        raise UserError("A...B is taken only where B contains A: write two dots")
    stretches = tuple(topology.between(first, last))
    # A depth also counts what merges brought in, as `git rev-list --count` does.
    return _checked(CommitRange(start, end, sum(s.last - s.after for s in stretches), stretches))


def range_between(good: Revision, bad: Revision) -> CommitRange | None:
    """The range that a report suspects, if it can be listed and holds any commit."""
    try:
        between = find_range(f"{good.label}..{bad.label}")
    except UserError:
        return None
    return between if between.commits else None


@until_archive_changes
def bugs_of_range(commits: CommitRange) -> RangeBugs:
    """A backport in the range counts for the bugs that its original caused or fixed."""
    links = links_with_originals(_worth_asking_about(commits))
    return RangeBugs(_by_bug(links.caused), _by_bug(links.fixed))


def _typed_ends(text: str) -> list[str]:
    found = _RANGE.fullmatch(text.strip()) if len(text) <= LONGEST_RANGE else None
    return [end.lower() for end in found.groups() if end] if found else []


def _by_bug(links: Sequence[RevisionLink]) -> dict[int, list[Revision]]:
    by_bug: dict[int, list[Revision]] = {}
    for link in links:
        by_bug.setdefault(link.bug_key, []).append(link.backport or link.revision)
    return by_bug


def _worth_asking_about(commits: CommitRange) -> set[Revision]:
    """Most commits have nothing to do with any bug."""
    telling = Q(role__in=(Role.CAUSED, Role.FIXED))
    if commits.stretches is not None:
        stored = commits.stored_commits()
        picks = Kinship.objects.filter(commit=OuterRef("key"), is_revert=False)
        is_told_of = is_named_in(Mention.objects.filter(telling))
        return revisions_in(stored.filter(is_told_of | Exists(picks)))
    series, after = Revision(commits.start.label).age
    named = Mention.objects.filter(
        telling | Q(tie=CommitRelation.POSTED), name__startswith=f"r{series}-"
    )
    # Where mail blames a hash, another mail may have told its name.
    nameless = revisions_in(Mention.objects.filter(telling, name=None, svn=None))
    known = {*revisions_in(named), *map(RevisionIdentities(nameless).fullest, nameless)}
    first, last = (series, after), (series, after + commits.commits)
    return {each for each in known if each.name and first < each.age <= last}


def _checked(commits: CommitRange) -> CommitRange:
    if commits.commits > MOST_COMMITS:
        raise UserError(
            f"{commits.label} has {commits.commits:,} commits, and at most {MOST_COMMITS:,} "
            "are listed: choose a shorter range"
        )
    return commits


def _placed(typed: str, topology: Topology) -> tuple[RangeEnd, Seat]:
    ref = _REF.fullmatch(typed)
    if ref and (release := ref["old"] or ref["new"]):
        if not (tag := topology.tag_of(release)):
            raise NotFound(f"the repository has no tag for the release {release}")
        return RangeEnd(release), tag.seat
    if ref:
        series = ref["series"]
        if series and series not in topology.forks:
            raise NotFound(f"the repository has no branch releases/gcc-{series}")
        return RangeEnd(f"gcc-{series}" if series else "master"), tip_of(series or TRUNK, topology)
    revision = _revision(typed)
    if not (commit := find_commits([revision]).get(revision)):
        raise NotFound(f"the repository has no commit {revision.label}: run sync-git if it is new")
    return RangeEnd(commit.revision.label, commit.revision), commit.seat


def _revision(typed: str) -> Revision:
    if not parse_revision(typed):
        raise NotFound(f"{typed[:80]!r} is neither a revision nor a release, as r14-100 or 13.2")
    return find_revision(typed)


def _counted_by_names(*typed: str) -> CommitRange:
    """The names of one series are consecutive, so mail alone can tell what lies between two."""
    spelled = [parse_revision(each) or Revision() for each in typed]
    start, end = map(RevisionIdentities(spelled).fullest, spelled)
    if not (start.name and end.name and start.age[0] == end.age[0]):
        raise NotFound(
            "with mail alone, a range needs two rN-M names of one series, as in r14-100..r14-140: "
            "`bugarchive sync-git` reads GCC's repository, which places all others"
        )
    ends = RangeEnd(start.label, start), RangeEnd(end.label, end)
    return _checked(CommitRange(*ends, max(0, end.age[1] - start.age[1]), None))
