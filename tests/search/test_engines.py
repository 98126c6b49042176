"""One suite for both engines, and random plans checked against a plain evaluation in Python."""

import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bugarchive.search.engines import load_engine
from bugarchive.search.engines.interface import (
    COLUMNS,
    AnyToken,
    Between,
    DamagedIndex,
    Either,
    Every,
    Flat,
    IndexDocument,
    Order,
    Phrase,
)

ENGINES = ["tantivy", "whoosh"]
WORDS = ["a", "b", "c", "d", "c++", "é", "rare"]
COLOURS = [f"colour={number}" for number in range(15)]


def document(key, changed=0, **tokens):
    return IndexDocument(dict.fromkeys(COLUMNS, 0) | {"key": key, "changed": changed}, tokens)


def created(name, folder):
    engine = load_engine(name, folder)
    engine.create()
    return engine


def found(engine, plan):
    with engine.reading() as reader:
        return sorted(key for (key,) in reader.values(plan, ["key"]))


@pytest.fixture(params=ENGINES)
def engine(request, tmp_path):
    return created(request.param, tmp_path)


@pytest.fixture(scope="module", params=ENGINES)
def filled(request, tmp_path_factory):
    """An index with merged commits and replaced and removed documents, and what it holds."""
    engine = created(request.param, tmp_path_factory.mktemp(request.param))
    dice, held = random.Random(1), {}
    for _ in range(12):
        keys = dice.sample(range(1, 300), 110)
        added = [
            document(
                key,
                changed=dice.randrange(20) << 40 | key,
                text=" ".join(dice.choices(WORDS, [9, 9, 5, 3, 2, 2, 0.2], k=dice.randrange(9))),
                facets=" ".join(dice.sample(COLOURS, dice.randrange(4))),
            )
            for key in keys[10:]
        ]
        engine.write(keys, added)
        held = {key: one for key, one in held.items() if key not in keys}
        held |= {one.columns["key"]: one for one in added}
    return engine, held


def passes(plan, one):
    match plan:
        case Phrase(field, tokens):
            return f" {' '.join(tokens)} " in f" {one.tokens[field]} "
        case AnyToken(field, tokens):
            return bool(set(tokens) & set(one.tokens[field].split()))
        case Between(column, low, high):
            return low <= one.columns[column] < high
        case Flat(inner):
            return passes(inner, one)
        case Either(plans):
            return any(passes(part, one) for part in plans)
    return all(passes(part, one) for part in plan.required) and not any(
        passes(part, one) for part in plan.excluded
    )


def tuples_of(items, least=0):
    return st.lists(items, min_size=least, max_size=3).map(tuple)


instants = st.integers(0, 20).map(lambda number: number << 40)
plans = st.recursive(
    st.builds(
        Phrase,
        st.just("text"),
        tuples_of(st.sampled_from([*WORDS, "absent"]), least=1),
        st.sampled_from([1, 3]),
    )
    | st.builds(AnyToken, st.just("facets"), tuples_of(st.sampled_from(COLOURS)))
    | st.builds(Between, st.just("changed"), instants, instants),
    lambda inner: (
        st.builds(Either, tuples_of(inner))
        | st.builds(Flat, inner, st.sampled_from([0, 5]))
        | st.builds(Every, tuples_of(inner), tuples_of(inner), tuples_of(inner))
    ),
    max_leaves=8,
)


@given(plan=plans)
def test_any_plan_gives_the_right_set_order_and_facets(filled, plan):
    engine, held = filled
    expected = [one for one in held.values() if passes(plan, one)]
    latest_first = [
        one.columns["key"] for one in sorted(expected, key=lambda one: -one.columns["changed"])
    ]
    assert found(engine, plan) == sorted(latest_first)
    with engine.reading() as reader:
        assert sorted(reader.top(plan, None, 0, 500)) == sorted(latest_first)
        assert reader.top(plan, Order("changed"), 2, 5) == latest_first[2:7]
        assert reader.top(plan, Order("changed", descending=False), 0, 5) == latest_first[::-1][:5]
        assert reader.facets(plan) == Counter(
            facet for one in expected for facet in one.tokens["facets"].split()
        )


def test_not_alone_and_a_phrase_of_one_word(engine):
    engine.write([], [document(1, text="a b"), document(2, text="b"), document(3)])
    assert found(engine, Phrase("text", ("a",))) == [1]
    assert found(engine, Every(excluded=(Phrase("text", ("a",)),))) == [2, 3]


def test_the_first_match_is_excluded_like_any_other(engine):
    engine.write([], [document(1, text="b"), document(2, text="a b"), document(3, text="a")])
    assert found(engine, Every((Phrase("text", ("a",)),), (Phrase("text", ("b",)),))) == [3]


def test_weights_decide_the_order(engine):
    engine.write([], [document(1, text="a", summary="b"), document(2, text="b", summary="a")])
    with engine.reading() as reader:
        for summary, text, order in [(3, 1, [2, 1]), (1, 3, [1, 2])]:
            plan = Either((Phrase("summary", ("a",), summary), Phrase("text", ("a",), text)))
            assert reader.top(plan, None, 0, 10) == order


def test_an_empty_index_and_an_empty_page(engine):
    with engine.reading() as reader:
        assert (reader.size(), reader.facets(Every()), reader.tokens("filters", "a")) == (0, {}, {})
        assert reader.top(Between("changed", 0, 9), Order("number"), 0, 10) == []
        assert reader.values(Every(), ["key"]) == []
    engine.write([], [document(1)])
    with engine.reading() as reader:
        assert reader.top(Every(), None, 0, 0) == reader.top(Every(), None, 5, 5) == []


def test_tokens_by_prefix(engine):
    engine.write([], [document(1, filters="k=a k=b l=a"), document(2, filters="k=a j=z")])
    with engine.reading() as reader:
        assert reader.tokens("filters", "k=") == {"k=a": 2, "k=b": 1}
        assert reader.frequency("filters", "k=a") == 2


def test_a_giant_token_is_left_out_but_still_parts_its_neighbours(engine):
    engine.write([], [document(1, text=f"a {'x' * 70_000} b")])
    assert found(engine, Phrase("text", ("b",))) == [1]
    assert found(engine, Phrase("text", ("a", "b"))) == []


def test_a_search_sees_each_write_at_once(engine):
    for key in range(1, 12):
        engine.write([key - 1], [document(key, text="a")])
        assert found(engine, Phrase("text", ("a",))) == [key]


def test_tantivy_is_opened_once_while_its_files_stand(tmp_path):
    created("tantivy", tmp_path).write([], [document(1, text="a")])
    one, other = load_engine("tantivy", tmp_path), load_engine("tantivy", tmp_path)
    with one.reading() as first, other.reading() as second:
        assert first is second


def test_a_write_that_fails_changes_nothing_and_blocks_nobody(engine):
    def failing():
        yield document(2, text="a")
        raise KeyError

    engine.write([], [document(1, text="a")])
    with pytest.raises(KeyError):
        engine.write([1], failing())
    engine.write([], [document(3, text="a")])
    assert found(engine, Every()) == [1, 3]


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"\x9c" * path.stat().st_size),
    ],
    ids=["deleted", "emptied", "overwritten"],
)
@pytest.mark.parametrize("was_read", [False, True])
def test_damage_is_named(engine, tmp_path, harm, was_read):
    engine.write([], [document(1, text="a")])
    if was_read:
        assert found(engine, Phrase("text", ("a",))) == [1]
    for path in tmp_path.iterdir():
        if path.is_file() and path.suffix not in (".json", ".toc"):
            harm(path)
    with pytest.raises(DamagedIndex):
        found(engine, Phrase("text", ("a",)))
