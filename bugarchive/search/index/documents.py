"""One bug as one document, so that words from different comments match together."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from bugarchive.archive.storage.testimonies import unpack_reach
from bugarchive.archive.storage.threads import EMPTY_THREAD, unpack_thread
from bugarchive.bugmail.notification import Person
from bugarchive.fold.thread import BugThread
from bugarchive.gcc.blocks import Kind
from bugarchive.gcc.priorities import KIND_NAMES, PRIORITIES, kind_rank
from bugarchive.gcc.roles import Role
from bugarchive.search.engines.interface import IndexDocument
from bugarchive.search.exposure_filters import exposure_tokens, version_tokens
from bugarchive.search.index.bug_rows import SINGLE_VALUES, BugRows
from bugarchive.search.query.fields import FACETS
from bugarchive.search.query.tree import UNKNOWN
from bugarchive.search.tokens import BREAK, fold, indexed_parts, wholes
from bugarchive.search.vocabulary import (
    ANY_TARGET,
    ARCHITECTURE,
    DUPLICATE,
    TARGETED,
    UNDATED,
    date_rank,
    facet_token,
    filter_token,
    name_token,
    ranked,
    targets_of,
)

PASTED_KINDS = frozenset(
    {Kind.CODE, Kind.OUTPUT, Kind.BACKTRACE, Kind.DUMP, Kind.ASSEMBLY, Kind.DIFF}
)
_PRIORITY_RANKS = {priority: rank for rank, priority in enumerate(reversed(PRIORITIES), start=1)}


def make_documents(batch: list[BugRows]) -> list[IndexDocument]:
    return [_document(rows) for rows in batch]


def _document(rows: BugRows) -> IndexDocument:
    thread = unpack_thread(rows.packed_thread) if rows.packed_thread else EMPTY_THREAD
    return IndexDocument(
        columns=_columns(rows.bug),
        tokens={
            **_text_fields(rows.bug["title"], thread),
            **_crash_fields(rows.crashes),
            **_value_fields(rows, thread),
        },
    )


def _columns(bug: dict[str, Any]) -> dict[str, int]:
    number, priority = bug["number"], _PRIORITY_RANKS.get(bug["priority"], 0)
    kind = len(KIND_NAMES) - kind_rank(bug["keywords"], bug["title"])
    return {
        "key": bug["key"],
        "stamp": bug["stamp"],
        "number": number,
        "opened": ranked(date_rank(bug["opened"]), number),
        "changed": ranked(date_rank(bug["changed"]), number),
        "priority": ranked(priority, number),
        "gravity": ranked(kind * (len(PRIORITIES) + 1) + priority, number),
    }


def _text_fields(title: str, thread: BugThread) -> dict[str, str]:
    """Quotes have a field of their own, where they can be found without adding to the score."""
    own, quoted, pasted = [], [], []
    for comment in thread.comments:
        own.append(fold(comment.own_text()))
        for kind, text in comment.block_texts():
            if kind in PASTED_KINDS:
                pasted.append(fold(text))
            elif kind == Kind.QUOTE:
                quoted.append(fold(text))
    summary = fold(title)
    return {
        "summary": indexed_parts(summary),
        "summary_wholes": _wholes([summary]),
        "text": _apart(own),
        "quoted": _apart(quoted),
        "text_wholes": _wholes(own + quoted),
        "code": _apart(pasted),
        "code_wholes": _wholes(pasted),
    }


def _crash_fields(crashes: list[dict[str, Any]]) -> dict[str, str]:
    said = (text for crash in crashes for text in (crash["message"], crash["error"], _site(crash)))
    told = [fold(text) for text in dict.fromkeys(said) if text]
    called = (frame for crash in crashes for frame in crash["frames"])
    frames = [fold(frame) for frame in dict.fromkeys(called)]
    return {"ice": _apart(told), "frame": _apart(frames), "crash_wholes": _wholes(told + frames)}


def _site(crash: dict[str, Any]) -> str:
    """As an assertion's message has it, for crashes whose message does not."""
    function, file, line = crash["function"], crash["file"], crash["line"] or ""
    return f"{f'in {function}' if function else ''} {f'at {file}:{line}' if file else ''}".strip()


def _apart(folded: Iterable[str]) -> str:
    return f" {BREAK} ".join(map(indexed_parts, folded))


def _wholes(folded: list[str]) -> str:
    return " ".join(wholes(" . ".join(folded)))


def _value_fields(rows: BugRows, thread: BugThread) -> dict[str, str]:
    values = _values(rows, thread)
    filters = [f"key={rows.bug['key']}", f"id={rows.bug['number']}"]
    filters += [_filter(name, value) for name, held in values.items() for value in held]
    filters += exposure_tokens(unpack_reach(rows.packed_reach)) if rows.packed_reach else ()
    filters += version_tokens("known-to-fail", rows.bug["known_to_fail"])
    filters += version_tokens("known-to-work", rows.bug["known_to_work"])
    if rows.bug["duplicate_of"] or rows.bug["resolution"] == "DUPLICATE":
        filters.append(DUPLICATE)
    people = {entry.who for entry in thread.entries} | {one.author for one in thread.comments}
    filters += [_names(person) for person in people if person and (person.name or person.address)]
    is_targeted = values[ARCHITECTURE] != [ANY_TARGET]
    counted = (*FACETS, ARCHITECTURE) if is_targeted else FACETS
    facets = [facet_token(name, value) for name in counted for value in values[name]]
    facets += [TARGETED] * is_targeted + [UNDATED] * (not rows.bug["changed"])
    return {"filters": " ".join(filters), "facets": " ".join(dict.fromkeys(facets))}


def _values(rows: BugRows, thread: BugThread) -> dict[str, list[str]]:
    """What each query field finds in the bug."""
    bug = rows.bug
    authors = {comment.author for comment in thread.comments}
    held = {
        **{name: [bug[name]] if bug[name] else [] for name in SINGLE_VALUES},
        "keyword": bug["keywords"],
        ARCHITECTURE: targets_of(bug["target"]),
        "regression": bug["branches"],
        "pass": [crash["pass_name"] for crash in rows.crashes if crash["pass_name"]],
        "commenter": [author.address or author.name for author in authors if author],
    }
    values = {name: found or [UNKNOWN] for name, found in held.items()}
    if bug["status"] and bug["is_open"] is None:
        values["status"].append(UNKNOWN)  # It is known only as it was when filed.
    if not bug["is_regression"]:
        values["regression"] = []
    values |= {name: [UNKNOWN] for name in ("opened", "changed") if bug[name] is None}
    return values | {"is": list(_states(bug)), "has": list(_possessions(rows))}


def _states(bug: dict[str, Any]) -> Iterator[str]:
    if bug["is_open"] is not None:
        yield "open" if bug["is_open"] else "closed"
    if bug["is_regression"]:
        yield "regression"


def _possessions(rows: BugRows) -> Iterator[str]:
    if rows.crashes:
        yield "crash"
    if Role.CAUSED in rows.roles:
        yield "culprit"
    if Role.FIXED in rows.roles:
        yield "fix"
    if rows.has_workaround:
        yield "workaround"


_filter = lru_cache(maxsize=4096)(filter_token)


@lru_cache(maxsize=4096)
def _names(person: Person) -> str:
    """Only a comment's header has a name. These tokens let it find an assignee's address too."""
    names = {person.name, *person.name.split()}
    return " ".join(name_token(name, person.address or person.name) for name in names)
