"""The kind of failure that a bug reports, which ranks it among the bugs of its priority."""

from collections.abc import Collection

PRIORITIES = ("P1", "P2", "P3", "P4", "P5")
# Release managers count these when they judge a release; P1 alone blocks it.
SERIOUS_PRIORITIES = PRIORITIES[:3]

# In the order of their weight within one priority.
KINDS = {
    "wrong-code": "wrong-code",
    "ice-on-valid-code": "ICE",
    "rejects-valid": "rejects-valid",
    "ice-on-invalid-code": "ICE on invalid",
    "ice-checking": "checking ICE",
    "accepts-invalid": "accepts-invalid",
    "build": "build",
    "link-failure": "link-failure",
    "assemble-failure": "assemble-failure",
    "ABI": "ABI",
    "wrong-debug": "wrong-debug",
    "compile-time-hog": "compile-time-hog",
    "memory-hog": "memory-hog",
    "missed-optimization": "missed-optimization",
    "diagnostic": "diagnostic",
    "testsuite-fail": "testsuite-fail",
}
KIND_NAMES = (*KINDS.values(), None)
# Many reports have no keyword yet, but their summaries follow these habits.
KINDS_BY_SUMMARY = {
    "wrong code": "wrong-code",
    "wrong-code": "wrong-code",
    " miscompil": "wrong-code",
    " ice ": "ICE",
    " ice:": "ICE",
    "internal compiler error": "ICE",
}


def kind_rank(keywords: Collection[str], summary: str) -> int:
    """The place of the bug's gravest kind in KIND_NAMES, which is the last where none is known."""
    kind = next((kind for keyword, kind in KINDS.items() if keyword in keywords), None)
    if kind is None:
        words = f" {summary.lower()} "
        kind = next((kind for habit, kind in KINDS_BY_SUMMARY.items() if habit in words), None)
    return KIND_NAMES.index(kind)
