"""Compare the index with the database."""

from bugarchive.archive.keys import number_of
from bugarchive.archive.models import Archive, Bug, RemovedBug
from bugarchive.search.engines.interface import DamagedIndex, Every
from bugarchive.search.index.checksums import verify_files
from bugarchive.search.index.folders import Generation

_EXAMPLES = 5


def check_index() -> list[str]:
    """What is wrong, a line each. An index found wrong is marked, so that catch_up rebuilds it."""
    generation = Generation.published()
    if generation is None:
        return ["the search index is missing"]
    if fault := generation.fault(Archive.current()):
        return [f"the search index {fault}"]
    try:
        verify_files(generation.folder)
        with generation.engine().reading() as reader:
            indexed = reader.values(Every(), ["key", "stamp"])
    except DamagedIndex as error:
        generation.mark_damaged()
        return [f"the search index is damaged: {' '.join(str(error).split())}"]
    stored = dict(Bug.objects.values_list("key", "stamp"))
    removed = RemovedBug.objects.filter(stamp__gt=generation.position)
    pending = {key for key, stamp in stored.items() if stamp > generation.position}
    pending.update(removed.values_list("key", flat=True))
    problems = _differences(indexed, stored, pending)
    if problems:
        generation.mark_damaged()
    if pending:
        problems.append(_about("has yet to take in the latest mail on", pending))
    return problems


def _differences(
    indexed: list[tuple[int, ...]], stored: dict[int, int], pending: set[int]
) -> list[str]:
    held: dict[int, list[int]] = {}
    for key, stamp in indexed:
        held.setdefault(key, []).append(stamp)
    kinds = {
        "lacks": stored.keys() - held.keys(),
        "still holds the removed": held.keys() - stored.keys(),
        "has a wrong copy of": {k for k in stored.keys() & held.keys() if held[k] != [stored[k]]},
    }
    return [_about(what, keys - pending) for what, keys in kinds.items() if keys - pending]


def _about(what: str, keys: set[int]) -> str:
    numbers = ", ".join(str(number_of(key)) for key in sorted(keys)[:_EXAMPLES])
    more = f" and {len(keys) - _EXAMPLES:,} more" if len(keys) > _EXAMPLES else ""
    return f"the search index {what} bug{'s' * (len(keys) > 1)} {numbers}{more}"
