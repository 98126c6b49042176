"""Whether a commit means to fix a bug. It is posted on every bug that its message names."""

import re

from bugarchive.gcc.references import find_bug_references

# A ChangeLog's own line for a bug: "PR c++/4242".
BUG_LINE = re.compile(
    r"^[ \t]*(?:re )?(?:PR|Bug) ?[\w+/#-]{0,40}\d\b[^a-z\n]*(?:$|\bPR\b.*)", re.MULTILINE
)
FIX_CLAIM = re.compile(
    r"\b(?:fix(?:es|ed|ing)?|resolves|closes)\b(?! for| in| by)[^.;]{0,80}", re.IGNORECASE
)

REVERT_SUBJECT = re.compile(
    r"(?:[\w+/ -]{1,30}: )?(?:partially )?(?:revert|back out|undo)", re.IGNORECASE
)
REAPPLIED = re.compile(r'Revert "Revert "')
# The bugs of the commit that is taken back: in its quoted subject, after "the fix for", or in
# its ChangeLog entry, which is repeated under "Revert:".
REVERTED_PART = re.compile(
    r"""^Revert[ ]".*"
      | \b(?:revert\w*|back\sout)\s(?:\w+\s){0,3}(?:fix|patch|changes?)\sfor\s[^\n.]{0,40}
      | \brevert\w*\sPR\s?[\w+/-]+
      | ^[ \t]*Revert(?:ed)?(?:[ ]r\d+)?:?[ \t]*\n (?s:.*)""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)

ENTRY = re.compile(r"^[ \t]*\* ([^\s:]+)(.*(?:\n[ \t]*New\b.*)?)", re.MULTILINE)
TEST_FILE = re.compile(r"\.(?:dg|target|old-deja|test)\b|torture|c-c\+\+-common|testsuite/")
NEW_FILE = re.compile(r"\b(?:new|likewise|ditto|same)\b", re.IGNORECASE)
ADDS_TEST = re.compile(
    r"\b(?:add(?:s|ed|ing)?|new)\b(?: \S+){0,3} test(?:s|cases?)?\b", re.IGNORECASE
)
XFAILS = re.compile(r"(?<!remove )(?<!drop )(?<!un-)\bxfail", re.IGNORECASE)


def means_to_fix(subject: str, message: str, bug_number: int) -> bool:
    if only_tests(subject, message) and f"testsuite/{bug_number}" not in message:
        return False
    if not REAPPLIED.match(subject) and (reverted := REVERTED_PART.findall(message)):
        if bug_number in _bugs("\n".join(reverted)):
            return False
        message = REVERTED_PART.sub("", message)
    if REVERT_SUBJECT.match(subject) and bug_number in _bugs(message):
        return True
    declared = _bugs("\n".join([message.partition("\n")[0], *BUG_LINE.findall(message)]))
    if not declared:
        return not REVERT_SUBJECT.match(subject)
    return bug_number in declared | _bugs("\n".join(FIX_CLAIM.findall(message)))


def only_tests(subject: str, message: str) -> bool:
    """A commit that adds a test or expects a failure. One that mends a test is a fix."""
    entries = ENTRY.findall(message)
    if not all(TEST_FILE.search(path) for path, _ in entries):
        return False
    if ADDS_TEST.search(subject) or XFAILS.search(subject):
        return bool(entries) or not FIX_CLAIM.match(subject.rpartition(": ")[2])
    says_fix = FIX_CLAIM.search(subject)
    return (
        bool(entries)
        and not says_fix
        and all(NEW_FILE.search(note) or XFAILS.search(note) for _, note in entries)
    )


def _bugs(text: str) -> set[int]:
    return {reference.number for reference in find_bug_references(text)}
