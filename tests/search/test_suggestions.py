"""Completion."""

from bugarchive.search.completion import complete


def test_completions(sample):
    expected = {
        "com": ["component:", "commenter:"],
        "(-stat": ["(-status:"],
        "c": [],
        "is:": ["is:open", "is:closed", "is:regression"],
        "status:NEW,as": ["status:NEW,ASSIGNED"],
        "comp:opt": ["comp:tree-optimization"],
        ":user": [':"user interface"'],
        "regression:": ["regression:14", "regression:13"],
        "changed:to": ["changed:today"],
        "assignee:": [],
        "commenter:c": [],
        "name:": [],
        "std::ve": [],
    }
    assert {word: [one.word for one in complete(word)] for word in expected} == expected
