"""Queries that name one thing: a bug, a revision, a range or a crash."""

import re
from dataclasses import dataclass

from bugarchive.archive.keys import bug_key, tracker_host
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import NotFound, bugs_by_tracker
from bugarchive.archive.queries.ranges import is_range
from bugarchive.archive.queries.revision_report import find_revision
from bugarchive.bugmail.notification import GCC_TRACKER, MAX_BUG_NUMBER
from bugarchive.gcc.revisions import Revision, parse_revision
from bugarchive.matching import looks_like_crash
from bugarchive.search.query import MAX_LENGTH, QueryError, Text, leaves, parse_query

# What a name drags along when it is copied out of a sentence. Double quotes ask for a search.
_AROUND_A_NAME = " \t\r\n\u00a0\u200b.,;:!?*'`‘’()[]<>"
_COMMENT = r"(?: ,? \s? (?: \#c | c\# | comment \s? \#? \s? ) (?P<comment> [0-9]{1,5} ) )?"
_BUG_NAME = re.compile(
    r"""(?: (?: gcc \s? )? (?: pr | bug | bz | bugzilla ) (?: \s id )? [:/-]? \s* )?
        (?: (?P<component> [a-z][\w+-]{0,39} ) / )? \#? \s? (?P<number> [0-9]{1,10} )
        # PR c++/107661, c++/107661, GCC bug #107661, comment 7
    """
    + _COMMENT,
    re.VERBOSE | re.IGNORECASE,
)
_BUG_URL = re.compile(
    r"""(?:https?://)? (?P<host>[a-z0-9.-]{1,200}) (?::[0-9]{1,5})?
        / (?: (?:[\w.~-]{1,60}/){0,6} show_bug\.cgi\? (?:[^&\s]{1,60}&){0,6} id= | pr | bugzilla/ )
        (?P<number>[0-9]{1,10}) /? (?: &[^\s\#]{0,200} )?
        (?: \#c (?P<comment> [0-9]{1,5} ) | \#\S{0,200} )?
        # https://gcc.gnu.org/bugzilla/show_bug.cgi?id=107661#c7, gcc.gnu.org/PR107661""",
    re.VERBOSE | re.IGNORECASE,
)
_BUG_HEADING = re.compile(
    r"""(?: (?: re | fwd? ) : \s* ){0,3}
        (?: \[ bug \s (?: [\w+-]{1,40} / )? (?= [0-9]+ \] ) | (?: bug \s )? (?= [0-9]+ \s[-–]\s ) )
        (?P<number> [0-9]{3,10} ) \]? \s .*
        # Re: [Bug c++/107661] SUMMARY, as a mail's subject; Bug 107661 - SUMMARY, as a page's""",
    re.VERBOSE | re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(r"(?:\s*[,;]\s*|\s+)(?:(?:and|or)\s+)?(?=pr\b|pr[0-9]|bug\b)", re.I)


@dataclass(frozen=True, slots=True)
class BugName:
    """A bug as somebody typed it. `host` is its tracker's, where that was a Bugzilla address."""

    number: int
    host: str | None = None
    anchor: str = ""


def read_bug_name(text: str) -> BugName | None:
    """The bug that the whole text names, whether or not the archive has it."""
    if len(text) > MAX_LENGTH:
        return None
    bare = text.strip(_AROUND_A_NAME)
    found = _BUG_NAME.fullmatch(bare) or _BUG_URL.fullmatch(bare)
    found = found or _BUG_HEADING.fullmatch(text.strip())
    if not found or not 0 < int(found["number"]) <= MAX_BUG_NUMBER:
        return None
    named = found.groupdict()
    # x/2 is a division. With "PR" before it, any word is a component.
    if bare.startswith(f"{named.get('component')}/") and not _is_component(named["component"]):
        return None
    host, comment = named.get("host"), named.get("comment")
    return BugName(
        int(found["number"]), host and host.lower(), f"c{int(comment)}" if comment else ""
    )


def read_bug_names(query: str) -> list[BugName]:
    """The bugs of a query that is one name or a list of them, as in "PR 123, PR c/456"."""
    if name := read_bug_name(query):
        return [name]
    pieces = _BETWEEN_NAMES.split(query.strip(_AROUND_A_NAME)) if len(query) <= MAX_LENGTH else []
    names = [name for piece in pieces if (name := read_bug_name(piece))]
    return names if len(names) == len(pieces) else []


def named_bug(name: BugName, tracker: str | None = None) -> Bug | None:
    """The bug of that name: GCC's, or else that of the largest tracker with one."""
    host = name.host or (tracker and tracker_host(tracker))
    bug = Bug.objects.filter(key=bug_key(host or GCC_TRACKER, name.number)).first()
    if bug or host:
        return bug
    keys = [bug_key(other, name.number) for other in bugs_by_tracker()]
    return min(Bug.objects.filter(key__in=keys), key=lambda one: keys.index(one.key), default=None)


def named_revision(query: str) -> Revision | None:
    """The revision that the whole query names, in its fullest spelling, if it is known here."""
    spelling = query.strip(_AROUND_A_NAME)
    # "rev:r256989" spells a revision as well, but asks for a list.
    if len(query) > MAX_LENGTH or not (parse_revision(spelling) and _is_only_text(query)):
        return None
    try:
        return find_revision(spelling)
    except NotFound:
        return None


def named_range(query: str) -> str | None:
    """The range that the whole query is. If it cannot be listed, its page says why."""
    bare = query.strip(_AROUND_A_NAME)
    return bare if is_range(bare) and _is_only_text(query) else None


def is_crash_line(query: str) -> bool:
    """Whether the query is a pasted crash. Whoever adds a filter to its words wants a search."""
    if not looks_like_crash(query):
        return False
    # A log that lost its line breaks has "Target: x86_64" and "pass: vect", which are no filters.
    return "\n" in query or len(query) > MAX_LENGTH or _is_only_text(query.replace(": ", " "))


def _is_only_text(query: str) -> bool:
    try:
        return all(isinstance(leaf, Text) for leaf in leaves(parse_query(query)))
    except QueryError:
        return True


def _is_component(word: str) -> bool:
    return Bug.objects.filter(component__in=(word, word.lower())).exists()
