"""Fields that are typed with blanks in them."""

import pytest

from bugarchive.search.query import Text, leaves, parse_query


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("component: c++", "component:c++"),
        ("lambda Component : c++ is: open", "lambda component:c++ is:open"),
        ("-status: NEW, ASSIGNED loop", "-status:NEW,ASSIGNED loop"),
        ("Keywords: wrong-code, ice-on-valid-code", "keyword:wrong-code,ice-on-valid-code"),
        ("component:c, lambda", "component:c lambda"),
        ("component:c, is:open", "component:c is:open"),
        ("Target Milestone: 14.3", "milestone:14.3"),
        ("caused by: g:0123456789abc", "caused-by:g:0123456789abc"),
        ("opened > 2025 priority: <= P2", "opened:>2025 priority:P1,P2"),
        ('summary: "wrong code, again"', 'summary:"wrong code, again"'),
        ("(component: c OR code: memcpy)", "(component:c OR code:memcpy)"),
        ("component: (c OR c++)", "component:c,c++"),
        ("reporter: ada at example dot org", 'reporter:"ada at example dot org"'),
        ("is:open pass: vect", "is:open pass:vect"),
    ],
)
def test_blanks_in_a_field_change_nothing(typed, meant):
    assert parse_query(typed) == parse_query(meant)


@pytest.mark.parametrize(
    "text",
    [
        "exit status: 1",
        "candidate is: void f",
        "ICE: verify_gimple failed",
        "wrong code: loop runs twice",
        "error: expected type",
        "id = 3",
        "version > limit",
        "target :: hook",
    ],
)
def test_a_message_stays_words(text):
    assert all(isinstance(leaf, Text) and not leaf.field for leaf in leaves(parse_query(text)))
