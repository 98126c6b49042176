"""The default engine."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path

import tantivy
from tantivy import Occur, Query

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

_TOKENIZER = "blanks"
_WRITER_HEAP_BYTES = 96_000_000
_MAX_BUCKETS = 60_000  # Tantivy stops at ten unless told, and refuses more than 65,000.
# A set of terms is first compiled to an automaton, which takes longer than looking up this many.
_FEW_TOKENS = 40
# Tantivy lets go of Python's lock while it counts, so that can be done on another core.
_COUNTERS = ThreadPoolExecutor(4, "facets")
_BUGS_WORTH_A_THREAD = 20_000


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise DamagedIndex(str(error)) from error
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise DamagedIndex(str(error)) from error
        raise


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in PHRASE_FIELDS:
        builder.add_text_field(name, tokenizer_name=_TOKENIZER)
    for name in SET_FIELDS:
        is_counted = name == "facets"
        builder.add_text_field(
            name, fast=is_counted, tokenizer_name=_TOKENIZER, index_option="basic"
        )
    for name in COLUMNS:
        builder.add_integer_field(name, indexed=name == "key", fast=True)
    return builder.build()


class TantivyEngine:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def create(self) -> None:
        with _reporting_damage():
            tantivy.Index(_schema(), str(self._folder))

    def write(self, removed: Iterable[int], added: Iterable[IndexDocument]) -> None:
        with _reporting_damage():
            # One thread keeps up with the processes that make the documents.
            writer = _open(self._folder).writer(_WRITER_HEAP_BYTES, num_threads=1)
            try:
                for key in removed:
                    writer.delete_documents_by_term("key", key)
                for document in added:
                    writer.add_document(_convert(document))
                writer.commit()
            finally:
                writer.wait_merging_threads()  # Also lets go of Tantivy's own lock.

    @contextmanager
    def reading(self) -> Iterator["TantivyReader"]:
        with _reporting_damage():
            reader = _kept_reader(self._folder, _state_of_files(self._folder))
        yield reader


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    analyzer = builder.filter(tantivy.Filter.remove_long(MAX_TOKEN_LENGTH)).build()
    index.register_tokenizer(_TOKENIZER, analyzer)
    index.register_fast_field_tokenizer(_TOKENIZER, analyzer)
    return index


@lru_cache(maxsize=1)
def _kept_reader(folder: Path, state: Hashable) -> "TantivyReader":
    """Mapping the files again for each search would add a fifth to its time."""
    return TantivyReader(_open(folder))


def _state_of_files(folder: Path) -> Hashable:
    """Of all but the hidden locks, since reading a mapped file that was cut short is fatal."""
    with suppress(OSError), os.scandir(folder) as entries:
        stats = (entry.stat() for entry in entries if not entry.name.startswith("."))
        return frozenset((stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats)
    return object()  # Files are being removed, and no kept reader is known to be current.


def _convert(document: IndexDocument) -> tantivy.Document:
    converted = tantivy.Document()
    for name, value in document.columns.items():
        converted.add_integer(name, value)
    for name, tokens in document.tokens.items():
        converted.add_text(name, tokens)
    return converted


class TantivyReader:
    def __init__(self, index: tantivy.Index) -> None:
        self._schema = index.schema
        self._searcher = index.searcher()

    def size(self) -> int:
        return self._searcher.num_docs

    @_reporting_damage()
    def top(self, plan: Plan, order: Order | None, offset: int, limit: int) -> list[int]:
        return self._column("key", self._search(plan, order, offset, limit))

    @_reporting_damage()
    def values(self, plan: Plan, columns: Sequence[str]) -> list[tuple[int, ...]]:
        addresses = self._search(plan, Order("key"), 0, self.size())
        return list(zip(*(self._column(name, addresses) for name in columns), strict=True))

    @_reporting_damage()
    def facets(self, plan: Plan) -> dict[str, int]:
        terms = {"field": "facets", "size": _MAX_BUCKETS, "segment_size": _MAX_BUCKETS}
        counted = self._searcher.aggregate(self._query(plan), {"facets": {"terms": terms}})
        return {bucket["key"]: bucket["doc_count"] for bucket in counted["facets"]["buckets"]}

    def facets_soon(self, plan: Plan) -> Callable[[], dict[str, int]]:
        if self.size() < _BUGS_WORTH_A_THREAD:
            return partial(self.facets, plan)
        return _COUNTERS.submit(self.facets, plan).result

    @_reporting_damage()
    def tokens(self, field: str, prefix: str) -> dict[str, int]:
        return dict(self._searcher.terms_with_prefix(field, prefix))

    @_reporting_damage()
    def frequency(self, field: str, token: str) -> int:
        return self._searcher.doc_freq(field, token)

    def _search(
        self, plan: Plan, order: Order | None, offset: int, limit: int
    ) -> list[tantivy.DocAddress]:
        if limit == 0:  # Tantivy panics at that.
            return []
        found = self._searcher.search(
            self._query(plan),
            limit=limit,
            offset=offset,
            count=False,
            order_by_field=order.column if order else None,
            order=tantivy.Order.Asc if order and not order.descending else tantivy.Order.Desc,
        )
        return [address for _, address in found.hits]

    def _column(self, name: str, addresses: list[tantivy.DocAddress]) -> list[int]:
        return [int(value or 0) for value in self._searcher.fast_field_values(name, addresses)]

    def _query(self, plan: Plan) -> Query:
        match plan:
            case Phrase(field, (token,), weight):  # Tantivy panics at a phrase of one word.
                return Query.boost_query(
                    Query.term_query(self._schema, field, token, "freq"), weight
                )
            case Phrase(field, tokens, weight):
                return Query.boost_query(Query.phrase_query(self._schema, field, [*tokens]), weight)
            case AnyToken(field, (token,)):
                return _unscored(Query.term_query(self._schema, field, token, "basic"))
            case AnyToken(field, tokens) if len(tokens) <= _FEW_TOKENS:
                terms = (Query.term_query(self._schema, field, each, "basic") for each in tokens)
                return _unscored(Query.boolean_query([(Occur.Should, term) for term in terms]))
            case AnyToken(field, tokens):
                return _unscored(Query.term_set_query(self._schema, field, tokens))
            case Between(column, low, high):
                kind = tantivy.FieldType.Integer
                return _unscored(Query.range_query(self._schema, column, kind, low, high - 1))
            case Flat(inner, score):
                return Query.const_score_query(self._query(inner), score)
            case Either(plans):
                return Query.boolean_query([(Occur.Should, self._query(one)) for one in plans])
        return self._every(plan)

    def _every(self, plan: Every) -> Query:
        # NOT alone finds nothing, so it is given everything to take away from.
        required = [self._query(one) for one in plan.required] or [_unscored(Query.all_query())]
        return Query.boolean_query(
            [(Occur.Must, query) for query in required]
            + [(Occur.MustNot, self._query(one)) for one in plan.excluded]
            + [(Occur.Should, self._query(one)) for one in plan.preferred]
        )


def _unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0)
