"""Logs that were read already, as JSON: `match --server` sends it, and the form carries it."""

from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from bugarchive.errors import UserError
from bugarchive.matching import LogBatch

# No log is read as more than this, and the matcher counts on it.
LONGEST_TEXT = 8000
LONGEST_LIST = 64
LARGEST_NUMBER = 10**10
BATCH = TypeAdapter(LogBatch)


def batch_json(batch: LogBatch) -> bytes:
    return BATCH.dump_json(batch, exclude_defaults=True)


def batch_from_json(content: bytes | str) -> LogBatch:
    try:
        batch = BATCH.validate_json(content, strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))[:100] or "the body"
        raise UserError(f"these are not read logs: {place}: {fault['msg']}") from None
    sent = from_json(content)
    if not all(map(_is_bounded, [*sent["readings"], *sent.get("unreadable", [])])):
        raise UserError("these are not read logs: a value is too large, or holds a NUL")
    if not batch.readings or (batch.is_single and len(batch.readings) > 1):
        raise UserError("these are not read logs: their number is wrong")
    return batch


def _is_bounded(value: Any) -> bool:
    match value:
        case str():
            return len(value) <= LONGEST_TEXT and "\0" not in value
        case list():
            return len(value) <= LONGEST_LIST and all(map(_is_bounded, value))
        case dict():
            return all(map(_is_bounded, value.values()))
    return value is None or 0 <= value <= LARGEST_NUMBER
