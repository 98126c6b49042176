"""Workarounds as JSON, for a bug and for each result of a match."""

from collections.abc import Iterable

from ninja import Field, Schema

from bugarchive.archive.models import Workaround
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.links import bug_path


class WorkaroundOut(Schema):
    text: str = Field(description="A sentence of a comment, in its author's words")
    url: str = Field(description="That comment")


def workarounds_out(rows: Iterable[Workaround]) -> list[WorkaroundOut]:
    return [
        WorkaroundOut(
            text=hide_addresses(row.text),
            url=bug_path(row.bug.tracker, row.bug.number, row.comment),
        )
        for row in rows
    ]
