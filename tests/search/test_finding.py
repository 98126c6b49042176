"""What queries find, on both engines."""

import pytest

from bugarchive.archive.queries.revision_links import links_of_revisions
from bugarchive.gcc.revisions import Revision
from bugarchive.search.finding import Search, Sort, find, matching_keys
from bugarchive.search.query import QueryError, parse_query, write_term
from bugarchive.search.query.fields import FIELDS
from tests.search.sample import BACKTRACE, CULPRIT_HASH, FIX_HASH, ICE_LINE, name_of
from tests.support.bugzilla import Thread, as_extract

ALL = {101, 102, 103, 104, "other"}

WORDS = {
    "": ALL,
    "???": set(),
    "LAMBDA": {101, 103},
    '"lambda"': {101, 103},
    "NOT lambda": {102, 104, "other"},
    "NOT lambda OR slow": {102, 103, 104, "other"},
    "lambda slow OR coarrays": {103},
    "loop peeling": {102},
    '"loop is unrolled"': {102},
    '"twice started"': set(),
    '"unrolled loop': {102},
    "aardvark": {103},
    "c++": {101},
    "-O2": {101},
    "O2": {101, 103},
    "-std=c++17": {101},
    "-std=c++20": set(),
    "-fno-tree-vrp": {102},
    "vrp": {102, 103},
    "operator()": {101},
    "std::vector<int>": {101},
    "cgraph_node::verify_node": {101},
    "verify_node": {101},
    "tsubst_copy": {101, 103},
    "pt.cc:17004": {101},
    "pt.cc:170": set(),
}
FILTERS = {
    "is:open": {101, 103, "other"},
    "is:closed": {102},
    "is:regression": {101, 102, 104},
    "has:crash": {101},
    "has:culprit": {101, 102},
    "has:fix": {102},
    "has:fix,crash": {101, 102},
    "regression:13": {101, 104},
    "regression:14 -regression:13": {102},
    "component:c++,fortran": {101, 103, 104},
    'component:"user interface"': {"other"},
    "component:c": set(),
    "status:ASSIGNED": {101},
    "status:unknown": {104},
    "resolution:FIXED": {102},
    "P1-2": {101, 102},
    "priority:unknown": {104},
    "severity:enhancement": {103},
    "keyword:needs-reduction": {102},
    "target:x86": {101},
    "target:aarch64-*-*": {102},
    "target:x86*gnu": {101},
    "target:know": set(),
    "milestone:14.2": {102},
    "version:13.0 product:gcc": ALL - {104},
    "reporter:ada@example.org": {101},
    "reporter:bo at dev dot example.org": {102, "other"},
    'reporter:"BO at dev dot example dot org"': {102, "other"},
    "reporter:marsh": {103},
    "@ev": {101},
    '@"emile varga"': {101},
    "@e": set(),
    "assignee:none": ALL - {101},
    "commenter:cy": {102, 103, 104},
    "affects:13.1 is:regression": {101, 102},
    "fixed-in:14": {102},
    "known-to-fail:unknown": ALL,
    "known-to-work:13": set(),
    "author:nobody": set(),
    "opened:2026-01": {101, "other"},
    "opened:<2025-12": {103},
    "opened:unknown": {104},
    "changed:2026-01-01": {103},
    "changed:<2026": set(),
    "changed:>=2026-02": {101, 102},
    "summary:lambda": {101},
    "summary:-O3": {102},
    "summary:-O2": set(),
    "code:__builtin_ctz": {101},
    "code:lambda": set(),
    "ice:tsubst_copy": {101},
    "ice:pt.cc:17004": {101},
    "frame:verify_node": {101},
    "pass:vect": {101},
    "rev:r13-3358": {101, 102, 103},
    "r13-3358 is:closed": {102},
    f"caused-by:{CULPRIT_HASH[:9]}": {101, 102},
    f"fixed-by:g:{FIX_HASH}": {102},
    "fixed-by:r13-3358": set(),
    "id:101,104": {101, 104, "other"},
    "tracker:bugs.example.org": {"other"},
    "tracker:https://gcc.gnu.org/bugzilla/": ALL - {"other"},
}


def found(query, **options):
    return [name_of(hit.bug.tracker, hit.bug.number) for hit in find(Search(query, **options)).hits]


@pytest.mark.parametrize("expected", [WORDS, FILTERS], ids=["words", "filters"])
def test_what_each_query_finds(sample, expected):
    assert {query: set(found(query)) for query in expected} == expected


def test_every_field_is_tried_above():
    tried = " ".join(repr(parse_query(query)) for query in FILTERS)
    assert [field.name for field in FIELDS if f"'{field.name}'" not in tried] == []


def test_each_facet_value_finds_as_many_as_it_counts(sample):
    facets = {facet.field: facet.values for facet in find(Search("")).facets}
    assert [(one.value, one.count) for one in facets["regression"]] == [("14", 2), ("13", 2)]
    assert [one.value for one in facets["priority"]] == ["P1", "P2", "P3", "medium", "unknown"]
    assert facets["component"][0].value == "c++"
    for field, values in facets.items():
        for one in values:
            assert len(found(write_term(field, one.value))) == one.count, one


def test_orders(sample):
    gcc = {"tracker": "gcc.gnu.org"}
    assert found("", **gcc) == [101, 102, 103, 104]
    assert found("", sort=Sort.OPENED, **gcc) == [102, 101, 103, 104]
    assert found("", sort=Sort.NUMBER, **gcc) == [104, 103, 102, 101]
    assert found("", sort=Sort.OLDEST, offset=1, limit=2, **gcc) == [102, 103]
    assert found("", sort=Sort.PRIORITY, **gcc) == [101, 102, 103, 104]


def test_undated_bugs_go_by_number_and_offer_no_order_by_date(each_engine, archive):
    filings = [
        Thread(number, "Hangs").file("2026-01-01 00:00", "It hangs.") for number in (7, 9, 8)
    ]
    archive.add(*map(as_extract, filings))
    assert found("") == [9, 8, 7]
    assert find(Search("")).sorts == (Sort.NUMBER, Sort.OLDEST, Sort.PRIORITY)
    assert found("status:UNCONFIRMED") == found("status:unknown") == [9, 8, 7]
    assert found("is:open") == []


def test_a_summary_outranks_comments_and_a_whole_name_a_longer_one(sample):
    assert found("lambda") == [101, 103]
    assert found("tsubst_copy") == [101, 103]
    assert found("tsubst_copy_and") == [103]


def test_the_very_function_ranks_first_among_crashes(sample):
    longer = Thread(105, "Crash")
    longer.file("2026-01-01 00:00", BACKTRACE.replace("tsubst_copy", "tsubst_copy_all") * 2)
    sample.add(longer)
    assert found("ice:tsubst_copy") == found("frame:tsubst_copy") == [101, 105]


def test_quoting_a_word_adds_nothing(each_engine, archive):
    quoted, said_twice = Thread(1, "First"), Thread(2, "Second")
    quoted.file("2026-01-01 00:00", "The wombat fails here.")
    for day in range(2, 7):
        quoted.update(f"2026-01-0{day} 00:00", "> The wombat fails here.\n\nYes.")
    said_twice.file("2026-01-01 00:00", "The wombat fails, as any wombat does here. Yes, yes.")
    archive.add(quoted, said_twice)
    assert found("wombat") == [2, 1]


def test_revision_filters_agree_with_the_revision_page(sample):
    links = links_of_revisions([Revision("r13-3358")])
    assert matching_keys(parse_query("rev:r13-3358")) == {link.bug_key for link in links.all}
    assert matching_keys(parse_query("caused-by:r13-3358")) == {101, 102}
    with pytest.raises(QueryError, match="not a revision"):
        found("rev:soon")


def test_a_fix_reverted_on_another_bug_is_no_fix(sample):
    other = Thread(105, "Bootstrap broken")
    other.file("2026-02-11 09:00", "It broke.")
    reverting = {"subject": 'Revert "Mend the frobber"', "body": f"This reverts commit {FIX_HASH}."}
    other.commit("2026-02-12 09:00", "r14-950", "ab12" * 10, **reverting)
    sample.add(other)
    assert 102 not in found("has:fix") + found("fixed-by:r14-900")
    assert 102 in found("has:fix,culprit")


def test_a_bug_that_is_named_comes_before_bugs_that_mention_it(sample):
    assert found("101") == [101, 103]
    assert found("PR c++/101") == found("https://gcc.gnu.org/PR101") == [101]
    assert found("101", tracker="bugs.example.org") == ["other"]


def test_an_ice_line_is_answered_by_the_matcher(sample):
    results = find(Search(ICE_LINE.replace("17004", "16990")))
    assert results.match.verdict in ("matches", "same-place")
    assert [hit.bug.number for hit in results.hits] == [101]
    assert "tsubst_copy" in results.hits[0].reasons[0]
    assert find(Search(f"{ICE_LINE} regression:13")).match is None
    assert find(Search(f'"{ICE_LINE}"')).match is None


def test_hints_name_the_likely_cause(sample):
    hints = {
        "component:tree-opt": "The choices are tree-optimization, c++",
        "componnt:c": "Did you mean component:?",
        "-lambda": "NOT lambda",
        "PR999": "no mail on that bug",
        "<=>": "Punctuation",
    }
    for query, hint in hints.items():
        assert hint in find(Search(query)).hints[0]
    assert find(Search("component:fortran lambda")).hints == ()


@pytest.mark.parametrize("options", [{"limit": 1001}, {"limit": -1}, {"offset": 50_001}])
def test_limits_on_paging(options):
    with pytest.raises(QueryError, match="must be from 0 to"):
        Search("", **options)
