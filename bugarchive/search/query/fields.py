"""The one table of query fields. The parser, completion and the help page all read it."""

from dataclasses import dataclass
from enum import Enum, auto

from bugarchive.gcc.priorities import PRIORITIES

STATUSES = (
    *("UNCONFIRMED", "NEW", "ASSIGNED", "SUSPENDED", "WAITING", "REOPENED"),
    *("RESOLVED", "VERIFIED", "CLOSED"),
)
RESOLUTIONS = ("FIXED", "INVALID", "WONTFIX", "DUPLICATE", "WORKSFORME", "MOVED")

FACETS = ("component", "status", "priority", "regression", "keyword")

SHORTEST_ABBREVIATION = 3


class FieldKind(Enum):
    """What a field's values are, which decides how they are read and completed."""

    CHOICE = auto()  # One of `choices`.
    VALUE = auto()  # Any value that the archive holds, matched whole.
    BRANCH = auto()
    VERSION = auto()
    NUMBER = auto()
    TARGET = auto()
    PERSON = auto()
    REVISION = auto()
    DATE = auto()
    TEXT = auto()


@dataclass(frozen=True, slots=True)
class QueryField:
    """A field that a query can name, with its meaning and example for the help page.

    `foreign` are choices of other Bugzillas: accepted, but not offered. `from_mail` says that mail
    can leave the field unknown or empty, so that it can be asked so.
    """

    name: str
    kind: FieldKind
    meaning: str
    example: str
    choices: tuple[str, ...] = ()
    foreign: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    from_mail: bool = True


FIELDS = (
    QueryField(
        "is",
        FieldKind.CHOICE,
        "Open or closed by its status, or marked as a regression",
        "is:open is:regression",
        choices=("open", "closed", "regression"),
        from_mail=False,
    ),
    QueryField(
        "has",
        FieldKind.CHOICE,
        "A crash or a workaround was read from it, a revision is blamed, or a fix was committed",
        "is:regression -has:culprit",
        choices=("crash", "culprit", "fix", "workaround"),
        from_mail=False,
    ),
    QueryField(
        "regression",
        FieldKind.BRANCH,
        "A branch that the summary's regression marker names",
        "regression:13,14",
        aliases=("branch",),
    ),
    QueryField(
        "affects",
        FieldKind.VERSION,
        "A version that is known to have it; quote a banner",
        "affects:14.2 keyword:wrong-code",
        from_mail=False,
    ),
    QueryField(
        "fixed-in",
        FieldKind.VERSION,
        "The first release of a series with its fix, or that series",
        "fixed-in:15.3",
        from_mail=False,
    ),
    QueryField(
        "known-to-fail",
        FieldKind.VERSION,
        "A version or a series in its Known to fail field",
        "known-to-fail:15",
        aliases=("cf_known_to_fail",),
    ),
    QueryField(
        "known-to-work",
        FieldKind.VERSION,
        "A version or a series in its Known to work field",
        "known-to-work:14",
        aliases=("cf_known_to_work",),
    ),
    QueryField("component", FieldKind.VALUE, "Its component", "component:c++"),
    QueryField(
        "status",
        FieldKind.CHOICE,
        "Its status",
        "status:NEW,ASSIGNED",
        choices=STATUSES,
        foreign=("CONFIRMED", "IN_PROGRESS", "NEEDINFO"),
        aliases=("bug_status",),
    ),
    QueryField(
        "resolution",
        FieldKind.CHOICE,
        "How it was closed",
        "resolution:FIXED",
        choices=RESOLUTIONS,
        foreign=("NOTABUG", "NOTOURBUG", "OBSOLETE", "LATER", "REMIND", "CODE_FIX"),
    ),
    QueryField(
        "priority",
        FieldKind.CHOICE,
        "Its priority, or a range of them",
        "priority:P1-3",
        choices=PRIORITIES,
        foreign=("highest", "high", "medium", "normal", "low", "lowest"),
    ),
    QueryField("severity", FieldKind.VALUE, "Its severity", "severity:enhancement"),
    QueryField(
        "keyword",
        FieldKind.VALUE,
        "One of its keywords",
        "keyword:wrong-code",
        aliases=("keywords", "kw"),
    ),
    QueryField("target", FieldKind.TARGET, "Part of its target; * is a wildcard", "target:aarch64"),
    QueryField(
        "milestone",
        FieldKind.VALUE,
        "Its target milestone",
        "milestone:14.5",
        aliases=("target_milestone",),
    ),
    QueryField("version", FieldKind.VALUE, "The version it was filed against", "version:15.2.0"),
    QueryField("product", FieldKind.VALUE, "Its product", "product:gcc"),
    QueryField("reporter", FieldKind.PERSON, "Who filed it", "reporter:kit@example.org"),
    QueryField(
        "assignee",
        FieldKind.PERSON,
        "Who it is assigned to",
        "assignee:none",
        aliases=("assigned_to", "owner"),
    ),
    QueryField("commenter", FieldKind.PERSON, "Someone who wrote on it", 'commenter:"Ada Quill"'),
    QueryField(
        "author",
        FieldKind.PERSON,
        "Who wrote the commit that it blames",
        "is:open author:ada@example.org",
        from_mail=False,
    ),
    QueryField(
        "opened",
        FieldKind.DATE,
        "When it was filed",
        "opened:>2025",
        aliases=("creation_ts", "created"),
    ),
    QueryField(
        "changed",
        FieldKind.DATE,
        "When its last mail was sent",
        "changed:2026-10..2026-11",
        aliases=("delta_ts", "updated"),
    ),
    QueryField(
        "summary", FieldKind.TEXT, "Words in its summary", "summary:lambda", aliases=("title",)
    ),
    QueryField(
        "code",
        FieldKind.TEXT,
        "Words in a test case, patch, dump or compiler output",
        "code:__builtin_memcpy",
    ),
    QueryField(
        "ice",
        FieldKind.TEXT,
        "Words in the message, function or file of a crash",
        "ice:tsubst_pack_expansion",
    ),
    QueryField(
        "frame", FieldKind.TEXT, "A function in a crash's backtrace", "frame:instantiate_decl"
    ),
    QueryField("pass", FieldKind.VALUE, "The pass that a crash happened in", "pass:vect"),
    QueryField(
        "rev",
        FieldKind.REVISION,
        "A revision that it names in any role, in any spelling",
        "rev:r13-3358",
        aliases=("revision",),
    ),
    QueryField(
        "caused-by",
        FieldKind.REVISION,
        "The revision that it blames, or a range",
        "caused-by:r13-3358",
    ),
    QueryField("fixed-by", FieldKind.REVISION, "A revision that fixed it", "fixed-by:r13-3358"),
    QueryField("id", FieldKind.NUMBER, "Its number", "id:107661,103378", aliases=("bug_id",)),
    QueryField(
        "tracker", FieldKind.VALUE, "The host of its Bugzilla, or unknown", "tracker:gcc.gnu.org"
    ),
)


def field_named(name: str) -> QueryField | None:
    """The field with this name or alias."""
    name = name.lower()
    for field in FIELDS:
        if name.replace("_", "-") == field.name or name in field.aliases:
            return field
    return None


def field_abbreviated(start: str) -> QueryField | None:
    """The only field whose name starts so."""
    start = start.lower()
    fitting = [field for field in FIELDS if field.name.startswith(start)]
    # "fix:" meant fixed-by before there was a fixed-in.
    fitting = [field for field in fitting if field.name != "fixed-in"] or fitting
    return fitting[0] if len(fitting) == 1 and len(start) >= SHORTEST_ABBREVIATION else None
