"""The table of many logs as JSON and as CSV, for the site and for `bugarchive match`."""

from ninja import Field, Schema

from bugarchive.matching import Hints, LogBatch, LogTable, match_logs, match_single
from bugarchive.web.matching.schemas import MatchedBugOut, MatchOut, match_out, matched_bug_out
from bugarchive.web.spreadsheets import csv_text

CSV_COLUMNS = (
    *("count", "kind", "signature", "verdict", "bug", "summary", "gcc", "standing", "answer"),
    *("cherry_pick", "workarounds", "candidates", "logs"),
)
CANDIDATES_NAMED = 3


class LogGroupOut(Schema):
    kind: str = Field(description="crash, warning, error, assembler or linker")
    signature: str
    verdict: str = Field(description="As for one crash, or one failure")
    explanation: str
    advice: list[str]
    gcc: str | None = Field(description="The version that the answers are for")
    logs: list[str]
    results: list[MatchedBugOut]

    @property
    def known_bug(self) -> MatchedBugOut | None:
        return self.results[0] if self.verdict == "matches" else None

    @property
    def candidates(self) -> str:
        """The first few bugs of a group that none of them is sure to explain."""
        unsure = [] if self.known_bug else self.results[:CANDIDATES_NAMED]
        return " ".join(str(bug.id) for bug in unsure)


class UnreadableOut(Schema):
    path: str
    reason: str


class TableOut(Schema):
    logs: int = Field(description="How many were read")
    groups: list[LogGroupOut] = Field(description="Most logs first")
    unexplained: list[str] = Field(description="Logs in which no failure was found")
    unreadable: list[UnreadableOut]


def batch_out(
    batch: LogBatch, hints: Hints, *, most_lookups: int | None = None
) -> MatchOut | TableOut:
    """The match of one log that was given by itself, and otherwise the table."""
    if batch.is_single:
        return match_out(match_single(batch, hints))
    return table_out(match_logs(batch, hints, most_lookups=most_lookups))


def table_out(table: LogTable) -> TableOut:
    groups = [
        LogGroupOut(
            kind=group.kind,
            signature=group.signature,
            verdict=group.match.verdict.value,
            explanation=group.match.headline,
            advice=list(group.match.advice),
            gcc=str(group.version) if group.version else None,
            logs=list(group.logs),
            results=[matched_bug_out(result) for result in group.match.results],
        )
        for group in table.groups
    ]
    return TableOut(
        logs=table.logs,
        groups=groups,
        unexplained=list(table.unexplained),
        unreadable=[
            UnreadableOut(path=each.origin, reason=each.reason) for each in table.unreadable
        ],
    )


def table_csv(table: TableOut) -> str:
    """A row for each group, then one for the unexplained logs and one for each unreadable."""
    rows = [_row(group) for group in table.groups]
    if table.unexplained:
        rows.append(_counted("unexplained", "no failure was found", table.unexplained))
    rows += [_counted("unreadable", each.reason, [each.path]) for each in table.unreadable]
    return csv_text([CSV_COLUMNS, *([row.get(name, "") for name in CSV_COLUMNS] for row in rows)])


def _row(group: LogGroupOut) -> dict[str, str]:
    row = _counted(group.kind, group.signature, group.logs)
    row |= {"verdict": group.verdict, "gcc": group.gcc or "", "candidates": group.candidates}
    if bug := group.known_bug:
        row |= {"bug": str(bug.id), "summary": bug.summary or ""}
        row |= {"standing": bug.answer.standing, "answer": bug.answer.text}
        row["cherry_pick"] = " ".join(bug.answer.cherry_pick)
        row["workarounds"] = " ".join(each.text for each in bug.workarounds)
    return row


def _counted(kind: str, signature: str, logs: list[str]) -> dict[str, str]:
    return {"count": str(len(logs)), "kind": kind, "signature": signature, "logs": "; ".join(logs)}
