"""The stored forms of a testimony, of an exposure's extents and of the calendar: MessagePack."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import msgpack

from bugarchive.gcc.answer.extents import Extent
from bugarchive.gcc.answer.testimony import Testimony
from bugarchive.gcc.versions.calendar import Calendar, CalendarEntry

Packed = bytes | memoryview


class Reach(NamedTuple):
    """An exposure as the search index needs it. `fixed_in` are the branch table's releases."""

    extents: list[Extent]
    fixed_in: list[str]
    has_fix: bool


pack = msgpack.Encoder().encode
unpack_testimony = msgpack.Decoder(Testimony).decode
unpack_reach = msgpack.Decoder(Reach).decode


@lru_cache(maxsize=4)
def unpack_calendar(packed: bytes) -> Calendar:
    return Calendar(*msgpack.decode(packed, type=tuple[list[CalendarEntry], list[CalendarEntry]]))
