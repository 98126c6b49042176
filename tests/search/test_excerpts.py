import random

import pytest

from bugarchive.search.excerpts import MAX_PACKED_THREAD, Highlighter
from bugarchive.search.query import parse_query
from tests.support.bugzilla import Thread


def shown(segments):
    return "".join(f"«{one.text}»" if one.is_match else one.text for one in segments)


def excerpt_of(archive, query, description, *comments):
    bug = Thread(1, "A bug")
    bug.file("2026-01-01 00:00", description)
    for hour, comment in enumerate(comments, start=1):
        bug.update(f"2026-01-01 {hour:02}:00", comment)
    archive.add(bug)
    return Highlighter(parse_query(query)).excerpts([1]).get(1)


@pytest.mark.parametrize(
    ("query", "title", "expected"),
    [
        ("ice", "ICE in a slice of ice_cream", "«ICE» in a slice of «ice»_cream"),
        ("-O2", "O2 and -O2, not -O22", "O2 and «-O2», not -O22"),
        ("c++", "c, c++17 and libstdc++", "c, «c++»17 and libstdc++"),
        ("c++17", "with C++17", "with «C++17»"),
        ("c", "c++ and c", "c++ and «c»"),
        ("cp/pt.cc", "at ‘gcc/cp/pt.cc’", "at ‘gcc/«cp/pt.cc»’"),
        ("emile", "İ Émile", "İ «Émile»"),
        ('"a b" "b c"', "a b c", "«a b»« c»"),
        ("a NOT b", "a b", "«a» b"),
        ("ask", "ask ada@example.org", "«ask» ada at example dot org"),
    ],
)
def test_marks(query, title, expected):
    assert shown(Highlighter(parse_query(query)).title(title)) == expected


def test_the_comment_with_most_of_the_words_is_shown(archive):
    excerpt = excerpt_of(archive, 'loop "not unrolled"', "A loop.", "The loop is not\nunrolled.")
    assert (excerpt.anchor, shown(excerpt.segments)) == ("c1", "The «loop» is «not unrolled».")


def test_a_quote_is_shown_only_when_nobody_said_it_here(archive):
    assert excerpt_of(archive, "wombat", "> wombat\n\nNo.", "A wombat.").anchor == "c1"
    assert Highlighter(parse_query("wombat no")).excerpts([1])[1].anchor == "c0"


def test_a_long_comment_is_cut_between_words_and_shows_no_address(archive):
    people = " ".join(f"person{number}@example.org" for number in range(30))
    excerpt = excerpt_of(archive, "wombat", f"{people} wombat {people}")
    assert excerpt.text.startswith("…person") and excerpt.text.endswith("dot org…")
    assert "@" not in excerpt.text and len(excerpt.text) < 400


def test_filters_and_summary_words_need_no_excerpt(archive):
    assert excerpt_of(archive, "is:open summary:bug", "A bug is open.") is None


def test_a_giant_story_is_not_unpacked(archive):
    noise = random.Random(1).randbytes(MAX_PACKED_THREAD).hex("\n", 30)
    assert excerpt_of(archive, "wombat", f"wombat\n{noise}") is None
