"""Compare a clone with the stored commits: what is new, what is outdated, and what is wrong.

Nothing is written here, so a repository that is refused leaves the archive as it was.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import cast

from bugarchive.archive.queries.repository_commits import seats_of, stored_depth
from bugarchive.errors import UserError
from bugarchive.gcc.markers import FIRST_ONE_PART_BRANCH, TRUNK, branch_of_version, branch_order
from bugarchive.gcc.topology import ReleaseTag, Seat, Topology
from bugarchive.sources.clone import Clone, Refs

HASHES_A_LOOK_UP = 1000
FETCH_BRANCHES = "git fetch --tags origin '+refs/heads/releases/*:refs/remotes/origin/releases/*'"
START_AFRESH = "run `bugarchive sync-git --forget` first"


@dataclass(slots=True)
class Survey:
    """What an import has to do. `new` is in the order of import: trunk first, and oldest first.

    Stored commits that are deeper than one of the `outdated` seats have to go before that.
    """

    topology: Topology = field(default_factory=Topology)
    new: dict[str, Seat] = field(default_factory=dict)
    outdated: list[Seat] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def survey_clone(clone: Clone, stored: Topology) -> Survey:
    """Raises UserError unless every commit of the clone can be given its right name."""
    refs = clone.refs()
    _check_refs(refs, stored)
    return _Surveyor(clone, refs, stored).survey()


def _check_refs(refs: Refs, stored: Topology) -> None:
    if not (refs.basepoints or refs.branches):
        raise UserError(
            "this is not GCC's repository, or its tags were not fetched: "
            "it has no tag basepoints/gcc-N and no branch releases/gcc-N"
        )
    if refs.master is None:
        raise UserError("the repository has no branch master: fetch it")
    tagged = {branch_of_version(release) or "" for release in refs.releases}
    # GCC's basepoint tags are complete only from GCC 5 on.
    released = {int(series) for series in {*refs.branches, *tagged} if series.isdecimal()}
    majors = {n for n in (*refs.basepoints, *released) if n >= FIRST_ONE_PART_BRANCH}
    expected = set(range(min(majors), max(majors) + 1)) if majors else set()
    if lacking := {*expected, *stored.basepoints} - {*refs.basepoints}:
        raise UserError(
            f"the tag basepoints/gcc-{max(lacking)} is missing, and rN-M names count from it: "
            "run `git fetch --tags`"
        )
    branched = {str(major) for major in released | (expected - {max(expected, default=0)})}
    if absent := {*branched, *stored.forks} - {*refs.branches}:
        raise UserError(
            f"the branch releases/gcc-{max(absent, key=branch_order)} is missing, and rN-M names "
            f"would be wrong without it: run `{FETCH_BRANCHES}`"
        )


class _Surveyor:
    def __init__(self, clone: Clone, refs: Refs, stored: Topology) -> None:
        self._clone = clone
        self._refs = refs
        self._stored = stored
        self._found = Survey()
        self._forks: dict[str, int] = {}

    def survey(self) -> Survey:
        found = self._found
        self._follow(TRUNK, cast(str, self._refs.master))
        for series in sorted(self._refs.branches, key=branch_order, reverse=True):
            self._follow(series, self._refs.branches[series])
        found.topology = Topology(self._basepoints(), self._forks, tuple(self._tags()))
        renamed = self._stored.first_renamed(found.topology)
        if renamed is not None and renamed <= stored_depth(TRUNK):
            found.outdated.append(Seat(TRUNK, renamed - 1))
        self._warn_of_missing_tags()
        return found

    def _follow(self, branch: str, tip: str) -> None:
        base, walked = self._walk_back(branch, tip)
        held = stored_depth(branch)
        if base is None and branch == TRUNK and held:
            raise UserError(f"the archive holds another repository's commits: {START_AFRESH}")
        if branch != TRUNK and (base is None or base.branch not in (TRUNK, branch)):
            self._refuse_stray_branch(branch)
            return
        base = base or Seat(TRUNK, 0)
        kept = base.depth if base.branch == branch else 0
        is_behind = kept < held and not walked
        if is_behind:
            self._found.warnings.append(f"{_ref(branch)} is older there than in the archive")
        elif kept < held:
            self._found.outdated.append(Seat(branch, kept))
        if branch != TRUNK:
            self._forks[branch] = self._stored.forks[branch] if kept or is_behind else base.depth
        depth = base.depth
        for commit, merged_into in reversed(walked):
            # `git describe` also counts the commits that a merge brings in.
            depth += self._clone.count(merged_into, commit) if merged_into else 1
            self._found.new[commit] = Seat(branch, depth)

    def _walk_back(self, branch: str, tip: str) -> tuple[Seat | None, list[tuple[str, str | None]]]:
        """The first known commit, and those before it was met, a merge with its first parent."""
        walked: list[tuple[str, str | None]] = []
        if (seat := self._seats([tip]).get(tip)) and seat.branch == branch:
            return seat, walked
        with closing(self._clone.first_parents(tip)) as ancestry:
            while some := list(islice(ancestry, HASHES_A_LOOK_UP)):
                seats = self._seats([commit for commit, *_ in some])
                for commit, *parents in some:
                    seat = seats.get(commit)
                    if seat and branch == TRUNK != seat.branch:
                        # It was first met on a branch, in a clone whose master lagged.
                        self._found.outdated.append(Seat(seat.branch, 0))
                    elif seat:
                        return seat, walked
                    walked.append((commit, parents[0] if len(parents) > 1 else None))
        return None, walked

    def _refuse_stray_branch(self, series: str) -> None:
        fault = f"{_ref(series)} does not fork from master"
        if series.isdecimal() or series in self._stored.forks:
            raise UserError(f"{fault}, so its commits cannot be named")
        self._found.warnings.append(f"{fault}, and is left out")

    def _seats(self, hashes: list[str]) -> dict[str, Seat]:
        new = self._found.new
        return seats_of(hashes) | {each: new[each] for each in hashes if each in new}

    def _basepoints(self) -> dict[int, int]:
        seats = self._seats(list(self._refs.basepoints.values()))
        depths = {}
        for major, commit in sorted(self._refs.basepoints.items()):
            if commit not in seats or seats[commit].branch != TRUNK:
                raise UserError(f"the tag basepoints/gcc-{major} is not on master: fetch master")
            depths[major] = seats[commit].depth
        return depths

    def _tags(self) -> Iterator[ReleaseTag]:
        tags = {tag.release: tag for tag in self._stored.tags}
        seats = self._seats(list(self._refs.releases.values()))
        for version, commit in self._refs.releases.items():
            series = branch_of_version(version) or ""
            release = _release_name(version, series)
            if release is None or series not in self._forks:
                continue
            seat = seats.get(commit) or self._under_tag(series, commit)
            if seat and seat.branch in (TRUNK, series):
                tags[release] = ReleaseTag(release, series, seat)
            else:
                self._found.warnings.append(f"the tag of {version} is not on {_ref(series)}")
        return (tags[release] for release in sorted(tags, key=branch_order))

    def _under_tag(self, series: str, commit: str) -> Seat | None:
        """In Subversion, making a tag was a commit, which git keeps beside the branch."""
        if self._clone.count(self._refs.branches[series], commit) != 1:
            return None
        with closing(self._clone.first_parents(commit)) as ancestry:
            parents = next(ancestry)[1:2]
        return next(iter(self._seats(parents).values()), None)

    def _warn_of_missing_tags(self) -> None:
        topology = self._found.topology
        newest = max(topology.basepoints, default=0)
        if str(newest) in topology.forks:
            self._found.warnings.append(
                f"the tag basepoints/gcc-{newest + 1} is missing, so commits to master since "
                f"GCC {newest} branched have no name yet: run `git fetch --tags`"
            )
        tagged = {tag.series for tag in topology.tags}
        older = sorted(topology.forks, key=branch_order)[:-1]
        if untagged := [series for series in older if series not in tagged]:
            self._found.warnings.append(
                f"no release of GCC {', '.join(untagged)} is tagged: run `git fetch --tags`"
            )


def _release_name(version: str, series: str) -> str | None:
    """From GCC 5 on, the tag 13.2.0 is the release 13.2."""
    major, minor, patch, *_ = *version.split("."), "0"
    if series.isdecimal():
        return f"{major}.{minor}" if patch == "0" and minor != "0" else None
    return f"{major}.{minor}.{patch}"


def _ref(branch: str) -> str:
    return "master" if branch == TRUNK else f"releases/gcc-{branch}"
