"""Queries that name one thing: a bug, a revision or a crash."""

import re

from bugarchive.archive.keys import bug_key, tracker_host
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import bugs_by_tracker
from bugarchive.archive.queries.revision_links import links_of_revision
from bugarchive.bugmail.notification import GCC_TRACKER, MAX_BUG_NUMBER
from bugarchive.gcc.revisions import Revision, parse_revision
from bugarchive.matching import looks_like_crash
from bugarchive.search.query import MAX_LENGTH, QueryError, Text, leaves, parse_query

_BUG_NAME = re.compile(
    r"""(?: \[? (?:pr|bug) [ ]? (?:[\w+-]{1,40}/)? )? \#? (?P<number>[0-9]{1,10}) \]?
        # PR c++/107661, [Bug c++/107661], #107661""",
    re.VERBOSE | re.IGNORECASE,
)
_BUG_URL = re.compile(
    r"""(?:https?://)? (?P<host>[a-z0-9.-]{1,200}) (?::[0-9]{1,5})?
        / (?: (?:[\w.~-]{1,60}/){0,6} show_bug\.cgi\? (?:[^&\s]{1,60}&){0,6} id= | pr )
        (?P<number>[0-9]{1,10}) (?:[&\#]\S{0,200})?
        # https://gcc.gnu.org/bugzilla/show_bug.cgi?id=107661#c7, gcc.gnu.org/PR107661""",
    re.VERBOSE | re.IGNORECASE,
)


def names_a_bug(query: str) -> bool:
    """Whether the whole query is a bug's number, name or address, in the archive or not."""
    return _read_name(query) is not None


def named_bug(query: str, tracker: str | None = None) -> Bug | None:
    """The bug that the whole query names: GCC's, or else that of the largest tracker with one."""
    if (name := _read_name(query)) is None:
        return None
    host, number = name
    host = host or (tracker and tracker_host(tracker))
    bug = Bug.objects.filter(key=bug_key(host or GCC_TRACKER, number)).first()
    if bug or host:
        return bug
    keys = [bug_key(other, number) for other in bugs_by_tracker()]
    return min(Bug.objects.filter(key__in=keys), key=lambda one: keys.index(one.key), default=None)


def named_revision(query: str) -> Revision | None:
    """The revision that the whole query names, in its fullest spelling, if any bug names it."""
    revision = parse_revision(query) if len(query) <= MAX_LENGTH else None
    # "rev:r256989" spells a revision as well, but asks for a list.
    links = links_of_revision(revision).all if revision and _is_only_text(query) else []
    return links[0].revision if links else None


def is_crash_line(query: str) -> bool:
    """Whether the query is a pasted crash. Whoever adds a filter to its words wants a search."""
    return looks_like_crash(query) and ("\n" in query or _is_only_text(query))


def _is_only_text(query: str) -> bool:
    try:
        return all(isinstance(leaf, Text) for leaf in leaves(parse_query(query)))
    except QueryError:
        return True


def _read_name(query: str) -> tuple[str | None, int] | None:
    query = query.strip()
    found = _BUG_NAME.fullmatch(query) or _BUG_URL.fullmatch(query)
    if not found or not 0 < int(found["number"]) <= MAX_BUG_NUMBER:
        return None
    host = found.groupdict().get("host")
    return host and host.lower(), int(found["number"])
