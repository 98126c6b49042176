"""Chains of duplicates. Either bug's notice is enough to know of one link."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bugarchive.archive.keys import number_of
from bugarchive.archive.queries.lookup import bugs_by_key
from bugarchive.archive.storage import fixed_sql
from bugarchive.fold.links import LinkKind
from bugarchive.fold.state import rules_out_duplicate

MAX_CHAIN = 20
LINKS = """SELECT kind, bug_id, target_key FROM archive_link
    WHERE (kind = ? AND bug_id IN ?) OR (kind = ? AND target_key IN ?)"""


def chains_from(keys: Iterable[int]) -> dict[int, list[int]]:
    """For each bug, what it is a duplicate of, what that is one of, and so on up to any cycle."""
    chains: dict[int, list[int]] = {key: [] for key in keys}
    tips = {key: key for key in chains}
    for _ in range(MAX_CHAIN):
        originals = dict(_pairs(set(tips.values()), are_duplicates=True)) if tips else {}
        tips = {
            key: originals[tip]
            for key, tip in tips.items()
            if tip in originals and originals[tip] not in (key, *chains[key])
        }
        for key, tip in tips.items():
            chains[key].append(tip)
    return chains


@dataclass(frozen=True, slots=True)
class HeldOriginal:
    """The last bug that the archive holds of a chain of duplicates."""

    key: int
    missing: int | None
    """The number of the bug that it is a duplicate of in turn, on which there is no mail."""


def originals_of(keys: Sequence[int]) -> dict[int, HeldOriginal]:
    """For each of these bugs, which the archive holds, its original: itself if it is no copy."""
    chains = chains_from(keys)
    unseen = {key for chain in chains.values() for key in chain}.difference(chains)
    held = {*chains, *bugs_by_key(unseen)}
    originals = {}
    for key in keys:
        chain = [key, *chains[key]]
        last = next(each for each in reversed(chain) if each in held)
        originals[key] = HeldOriginal(last, None if last == chain[-1] else number_of(chain[-1]))
    return originals


def duplicates_of(key: int) -> dict[int, int]:
    """Every direct and indirect duplicate of a bug, each with the bug that its notice names."""
    found: dict[int, int] = {}
    level = {key}
    for _ in range(MAX_CHAIN):
        pairs = _pairs(level, are_duplicates=False) if level else []
        fresh = {copy: original for copy, original in pairs if copy != key and copy not in found}
        found |= fresh
        level = set(fresh)
    return found


def _pairs(keys: set[int], *, are_duplicates: bool) -> list[tuple[int, int]]:
    """(duplicate, original) for the links that have one of `keys` at that end."""
    own, told = LinkKind.DUPLICATE_OF, LinkKind.HAS_DUPLICATE
    from_them, to_them = (own, told) if are_duplicates else (told, own)
    rows = sorted(fixed_sql.rows(LINKS, from_them.value, keys, to_them.value, keys))
    stated = [(bug, target) for kind, bug, target in rows if kind == own]
    heard = {(target, bug) for kind, bug, target in rows if kind == told}.difference(stated)
    overruled = _no_longer_as_heard([copy for copy, _ in heard]) if heard else set()
    return stated + sorted(pair for pair in heard if pair[0] not in overruled)


def _no_longer_as_heard(keys: list[int]) -> set[int]:
    """The original's notice is never withdrawn, so the duplicate's own mail overrules it."""
    return {
        key
        for key, bug in bugs_by_key(keys).items()
        if bug.is_open or bug.duplicate_of or rules_out_duplicate(bug.resolution)
    }
