"""The engine in pure Python: the same answers, far more slowly."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from heapq import nlargest, nsmallest
from pathlib import Path
from traceback import walk_tb
from typing import Any

from whoosh import analysis, columns, fields, formats, index, query

from bugarchive.search.engines.interface import (
    COLUMNS,
    MAX_TOKEN_LENGTH,
    PHRASE_FIELDS,
    SET_FIELDS,
    AnyToken,
    Between,
    DamagedIndex,
    Either,
    Every,
    Flat,
    IndexDocument,
    Order,
    Phrase,
    Plan,
)

_WRITER_MEMORY_MB = 64

Scores = dict[int, float]
"""The matching documents, by Whoosh's own numbers."""


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Whoosh meets a bad file with whatever pickle, struct or zlib make of it.
        if _raised_in_whoosh(error) and not isinstance(error, MemoryError):
            raise DamagedIndex(str(error) or type(error).__name__) from error
        raise


def _raised_in_whoosh(error: Exception) -> bool:
    modules = (frame.f_globals["__name__"] for frame, _ in walk_tb(error.__traceback__))
    return any(module.startswith("whoosh.") for module in modules)


def _schema() -> Any:
    tokens = analysis.RegexTokenizer(r"[^ ]+") | analysis.StopFilter(
        stoplist=(), minsize=1, maxsize=MAX_TOKEN_LENGTH - 1, renumber=False
    )
    return fields.Schema(
        identity=fields.ID(),
        counted=fields.COLUMN(),
        **{name: fields.TEXT(tokens) for name in PHRASE_FIELDS},
        **{
            name: fields.FieldType(formats.Existence(), tokens, scorable=True)
            for name in SET_FIELDS
        },
        **{name: fields.COLUMN(columns.NumericColumn("q")) for name in COLUMNS},
    )


class WhooshEngine:
    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)

    def create(self) -> None:
        with _reporting_damage():
            index.create_in(self._folder, _schema())

    def write(self, removed: Iterable[int], added: Iterable[IndexDocument]) -> None:
        with (
            _reporting_damage(),
            index.open_dir(self._folder).writer(limitmb=_WRITER_MEMORY_MB) as writer,
        ):
            with writer.searcher() as searcher:
                for key in removed:
                    writer.delete_by_term("identity", str(key), searcher)
            for document in added:
                writer.add_document(
                    identity=str(document.columns["key"]),
                    counted=document.tokens.get("facets", "").encode(),
                    **document.columns,
                    **document.tokens,
                )

    @contextmanager
    def reading(self) -> Iterator["WhooshReader"]:
        with _reporting_damage(), index.open_dir(self._folder).searcher() as searcher:
            yield WhooshReader(searcher)


class WhooshReader:
    """Whoosh finds and scores each token and phrase, and they are combined here.

    Its own AndNot lets the first document through if an earlier one was excluded as well.
    """

    def __init__(self, searcher: Any) -> None:
        self._searcher = searcher
        self._reader = searcher.reader()
        self._found: dict[Plan, Scores] = {}

    def size(self) -> int:
        return int(self._reader.doc_count())

    def top(self, plan: Plan, order: Order | None, offset: int, limit: int) -> list[int]:
        if not (scores := self._matches(plan)):
            return []
        rank = self._column(order.column) if order else scores
        first = nsmallest if order and not order.descending else nlargest
        keys = self._column("key")
        return [keys[one] for one in first(offset + limit, scores, key=rank.__getitem__)[offset:]]

    def values(self, plan: Plan, columns: Sequence[str]) -> list[tuple[int, ...]]:
        if not (scores := self._matches(plan)):
            return []
        readers = [self._column(name) for name in columns]
        return [tuple(reader[number] for reader in readers) for number in scores]

    def facets(self, plan: Plan) -> dict[str, int]:
        counts: Counter[str] = Counter()
        if scores := self._matches(plan):
            column = self._column("counted")
            for number in scores:
                counts.update(column[number].decode().split())
        return dict(counts)

    def facets_soon(self, plan: Plan) -> Callable[[], dict[str, int]]:
        return lambda: self.facets(plan)

    def tokens(self, field: str, prefix: str) -> dict[str, int]:
        found = (token.decode() for token in self._reader.expand_prefix(field, prefix))
        return {token: self.frequency(field, token) for token in found}

    def frequency(self, field: str, token: str) -> int:
        return int(self._reader.doc_frequency(field, token))

    def _column(self, name: str) -> Any:
        return self._reader.column_reader(name, translate=False)

    def _matches(self, plan: Plan) -> Scores:
        if plan not in self._found:
            self._found[plan] = self._evaluate(plan) if self.size() else {}
        return self._found[plan]

    def _evaluate(self, plan: Plan) -> Scores:
        match plan:
            case Phrase(field, (token,), weight):
                return self._scores(query.Term(field, token), weight)
            case Phrase(field, tokens, weight):
                return self._scores(query.Phrase(field, tokens), weight)
            case AnyToken(field, tokens):
                return _union(self._scores(query.Term(field, token), 0) for token in tokens)
            case Between(name, low, high):
                column = self._column(name)
                return {one: 0 for one in self._reader.all_doc_ids() if low <= column[one] < high}
            case Flat(inner, score):
                return dict.fromkeys(self._evaluate(inner), score)
            case Either(plans):
                return _union(map(self._evaluate, plans))
        return self._every(plan)

    def _every(self, plan: Every) -> Scores:
        required = map(self._evaluate, plan.required)
        scores = next(required) if plan.required else dict.fromkeys(self._reader.all_doc_ids(), 0.0)
        for more in required:
            if not (scores := {one: scores[one] + more[one] for one in scores if one in more}):
                return {}
        excluded = _union(map(self._evaluate, plan.excluded))
        bonus = _union(map(self._evaluate, plan.preferred))
        return {one: scores[one] + bonus.get(one, 0) for one in scores if one not in excluded}

    def _scores(self, leaf: Any, weight: float) -> Scores:
        scores = {}
        for segment, offset in self._searcher.leaf_searchers():
            matcher = leaf.matcher(segment, segment.context())
            while matcher.is_active():
                scores[offset + matcher.id()] = weight and weight * matcher.score()
                matcher.next()
        return scores


def _union(many: Iterable[Scores]) -> Scores:
    total: Scores = {}
    for scores in many:
        for number, score in scores.items():
            total[number] = total.get(number, 0) + score
    return total
