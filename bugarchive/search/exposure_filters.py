"""How exposures are written to the index, and the plans that ask for a version's bugs.

An extent is cut into aligned blocks of 1, 2, 4... positions, with a token for each. So a bug has
few tokens however long it lived, and a position is in one block of each size.
"""

from collections.abc import Iterator
from functools import lru_cache

from bugarchive.archive.models import Archive
from bugarchive.archive.queries.answers import Assessor
from bugarchive.archive.storage.testimonies import Reach
from bugarchive.errors import UserError
from bugarchive.gcc.answer.exposure import Condition
from bugarchive.gcc.answer.extents import END, KINDS, Extent, ExtentKind, position_of
from bugarchive.gcc.versions import Version, read_version
from bugarchive.gcc.versions.points import Point, whole_step
from bugarchive.gcc.versions.reading import Vendor
from bugarchive.search.engines.interface import AnyToken, Either, Every, Plan, Reader
from bugarchive.search.query import UNKNOWN
from bugarchive.search.vocabulary import filter_token

LARGEST_BLOCK = END.bit_length()
FIRST_WITH_EXPOSURES = 2
HAS_FIX_SOMEWHERE = "fixed-in=any"


def exposure_tokens(reach: Reach) -> Iterator[str]:
    """The filter tokens of one bug, some of them already joined by blanks."""
    yield from map(_extent_tokens, reach.extents)
    yield from version_tokens("fixed-in", reach.fixed_in)
    if reach.has_fix:
        yield HAS_FIX_SOMEWHERE


@lru_cache(maxsize=4096)  # Bugs begin and end at the same few releases.
def _extent_tokens(extent: Extent) -> str:
    kind, start, end = extent
    tokens, end = [], 1 << LARGEST_BLOCK if end == END else end
    while start < end:
        size = min((start & -start or end).bit_length(), (end - start).bit_length()) - 1
        tokens.append(_block_token(kind, size, start))
        start += 1 << size
    return " ".join(tokens)


def version_tokens(field: str, versions: list[str]) -> list[str]:
    """Each version is found by its own number and by that of its series."""
    read = filter(None, map(read_version, versions))
    names = dict.fromkeys(name for version in read for name in (str(version), version.branch))
    return [filter_token(field, name) for name in names or [UNKNOWN]]


def require_exposures() -> None:
    """An empty list would be a false all-clear where older mail has not been read for versions."""
    if Archive.current().derived_version < FIRST_WITH_EXPOSURES:
        raise UserError(
            "This archive's older mail was read by another version of bugarchive, so it cannot be "
            "listed by version until `bugarchive rebuild` has run."
        )


def condition_plan(version: Version, condition: Condition, reader: Reader) -> Plan:
    """The plan for exactly the bugs whose answer puts `version` in that condition."""
    assessor = Assessor(version)
    at_each = tuple(_at_point(point, condition, assessor, reader) for point in assessor.points)
    may_be_patched = version.vendor is Vendor.RED_HAT and condition is Condition.AFFECTED
    return Every(at_each, (AnyToken("filters", (HAS_FIX_SOMEWHERE,)),) if may_be_patched else ())


def _at_point(point: Point, condition: Condition, assessor: Assessor, reader: Reader) -> Plan:
    for_whole_step = _covering(KINDS[condition], point)
    if point == whole_step(point.series, point.low, assessor.calendar):
        return for_whole_step
    undecided = reader.values(_covering(ExtentKind.BY_DATE, point), ["key"])
    exposures = assessor.exposures(key for (key,) in undecided)
    keys = sorted(key for key, each in exposures.items() if each.at(point).condition is condition)
    by_key = AnyToken("filters", tuple(filter_token("key", str(key)) for key in keys))
    return Either((for_whole_step, by_key))


def _covering(kind: ExtentKind, point: Point) -> Plan:
    position = position_of(point.series, point.low)
    sizes = range(LARGEST_BLOCK + 1)
    return AnyToken("filters", tuple(_block_token(kind, size, position) for size in sizes))


def _block_token(kind: ExtentKind, size: int, position: int) -> str:
    return f"at={kind.value}.{size}.{position >> size}"
