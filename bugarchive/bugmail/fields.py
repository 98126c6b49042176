"""Bugzilla's labels and values in our terms."""

from bugarchive.bugmail.addresses import undisguise
from bugarchive.bugmail.notification import Change, Field, Person

# Labels in lower case without spaces, since old tables cut a long label anywhere.
LABELS = {field.value.replace("_", ""): field.value for field in Field} | {
    "targetmilestone": Field.MILESTONE.value,
    "assignedto": Field.ASSIGNEE.value,
    "reportedby": Field.REPORTER.value,
    "gcchosttriplet": Field.HOST.value,
    "gcctargettriplet": Field.TARGET.value,
    "gccbuildtriplet": Field.BUILD.value,
    "bugsthisdependson": Field.DEPENDS_ON.value,
    "otherbugsdependingonthis": Field.BLOCKS.value,
}
HEADERS = {
    "x-bugzilla-product": Field.PRODUCT.value,
    "x-bugzilla-component": Field.COMPONENT.value,
    "x-bugzilla-version": Field.VERSION.value,
    "x-bugzilla-keywords": Field.KEYWORDS.value,
    "x-bugzilla-severity": Field.SEVERITY.value,
    "x-bugzilla-status": Field.STATUS.value,
    "x-bugzilla-resolution": Field.RESOLUTION.value,
    "x-bugzilla-priority": Field.PRIORITY.value,
    "x-bugzilla-assigned-to": Field.ASSIGNEE.value,
    "x-bugzilla-target-milestone": Field.MILESTONE.value,
}
KNOWN_FIELDS = frozenset(LABELS.values())
PEOPLE = frozenset({Field.ASSIGNEE, Field.REPORTER, Field.CC, "QA Contact", "QAContact"})
WORD_LISTS = frozenset(
    {Field.KEYWORDS, Field.KNOWN_TO_WORK, Field.KNOWN_TO_FAIL, Field.DEPENDS_ON, Field.BLOCKS}
)
NOBODY = "unassigned@gcc.gnu.org"


def field_name(label: str) -> str:
    """A Field's value for any era's label, or else the label itself."""
    return LABELS.get(label.lower().replace(" ", ""), label)


def field_value(field: str, value: str) -> str:
    """A value in one spelling: "" for none, addresses undisguised, lists joined by ", "."""
    if not value or value == "---":
        return ""
    if field in PEOPLE:
        # A login has no spaces, so any that are left come from wrapping.
        people = (undisguise(item).replace(" ", "") for item in value.split(","))
        return ", ".join(person for person in people if person and person != NOBODY)
    if field in WORD_LISTS:
        return ", ".join(value.replace(",", " ").split())
    return value


def make_change(label: str, removed: str, added: str, who: Person | None) -> Change:
    """The Change for one row of a table."""
    field = field_name(label)
    return Change(field, field_value(field, removed), field_value(field, added), who)


def make_state(rows: list[tuple[str, str]]) -> dict[str, str]:
    """The known fields among a new bug's (label, value) rows."""
    state: dict[str, str] = {}
    for label, value in rows:
        field = field_name(label)
        if field in KNOWN_FIELDS and field not in state:
            state[field] = field_value(field, value)
    return state
