"""The shape of GCC's repository: one trunk, release branches that fork from it, and tags.

Nothing is merged between those lines, so a commit's line and depth say all about its ancestry.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bugarchive.gcc.markers import TRUNK, branch_order

# The whole message of the nightly commit that sets the date in a snapshot's version string.
DAILY_BUMP = "Daily bump."


class Seat(NamedTuple):
    """Where a commit sits. `depth` is what `git rev-list --count` says of it.

    `branch` is "trunk" for every commit of master, also those that a release branch inherits.
    """

    branch: str
    depth: int


class Stretch(NamedTuple):
    """The commits of one branch that are deeper than `after`, up to the depth `last`."""

    branch: str
    after: int
    last: int


class ReleaseTag(NamedTuple):
    """A release, such as "13.2" or "4.9.4", with its series and the commit it was made from."""

    release: str
    series: str
    seat: Seat


@dataclass(frozen=True, slots=True)
class Topology:
    """The depths on trunk of each basepoint tag and of each series' fork, and the releases."""

    basepoints: Mapping[int, int] = field(default_factory=dict)
    forks: Mapping[str, int] = field(default_factory=dict)
    tags: tuple[ReleaseTag, ...] = ()

    def name_of(self, seat: Seat) -> str | None:
        """The rN-M that contrib/git-descr.sh prints, or None where it prints nothing.

        The count goes on along the release branch. So trunk's commits between a fork and the next
        basepoint have no name, and neither have those of a branch older than GCC 5.
        """
        on_trunk = self._trunk_depth(seat)
        reached = [(depth, major) for major, depth in self.basepoints.items() if depth <= on_trunk]
        if not reached:
            return None
        start, major = max(reached)
        if seat.branch == TRUNK:
            is_named = seat.depth <= self.forks.get(str(major), seat.depth)
        else:
            is_named = seat.branch == str(major)
        return f"r{major}-{seat.depth - start}" if is_named else None

    def contains(self, later: Seat, earlier: Seat) -> bool:
        """Whether `earlier` is `later` or an ancestor of it."""
        if earlier.branch == TRUNK:
            return earlier.depth <= self._trunk_depth(later)
        return earlier.branch == later.branch and earlier.depth <= later.depth

    def between(self, start: Seat, end: Seat) -> list[Stretch]:
        """The commits of git's `start..end`, the oldest first."""
        stretches = [Stretch(TRUNK, self._trunk_depth(start), self._trunk_depth(end))]
        if end.branch != TRUNK:
            after = start.depth if start.branch == end.branch else self.forks[end.branch]
            stretches.append(Stretch(end.branch, after, end.depth))
        return [stretch for stretch in stretches if stretch.after < stretch.last]

    def first_releases(self, seats: Iterable[Seat]) -> list[ReleaseTag]:
        """The first release of each series that has any of these commits, the oldest first."""
        seats = list(seats)
        first: dict[str, ReleaseTag] = {}
        for tag in sorted(self.tags, key=lambda tag: branch_order(tag.release)):
            if any(self.contains(tag.seat, seat) for seat in seats):
                first.setdefault(tag.series, tag)
        return list(first.values())

    def tag_of(self, release: str) -> ReleaseTag | None:
        return next((tag for tag in self.tags if tag.release == release), None)

    def first_renamed(self, other: "Topology") -> int | None:
        """The least depth on trunk whose name differs between the two, if any does."""
        turns = {
            depth
            for each in (self, other)
            for depth in (*each.basepoints.values(), *(fork + 1 for fork in each.forks.values()))
        }
        seats = (Seat(TRUNK, depth) for depth in sorted(turns))
        return next((s.depth for s in seats if self.name_of(s) != other.name_of(s)), None)

    def _trunk_depth(self, seat: Seat) -> int:
        return seat.depth if seat.branch == TRUNK else self.forks[seat.branch]
