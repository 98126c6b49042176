"""Addresses of our own pages and of GCC's."""

from functools import cache, lru_cache
from urllib.parse import quote, urlencode

from django.urls import reverse

from bugarchive.archive.keys import UNKNOWN_TRACKER, number_of
from bugarchive.archive.models import Bug
from bugarchive.bugmail.addresses import disguise
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.fold.pushes import PUSH_ANCHOR
from bugarchive.gcc.answer.reasons import Citation
from bugarchive.gcc.revisions import Revision

GCC_BUGZILLA = "https://gcc.gnu.org/bugzilla/"
LIST_ARCHIVE = "https://inbox.sourceware.org/gcc-bugs/"


@lru_cache(maxsize=4096)
def route_path(route: str, *arguments: object) -> str:
    """Django's `reverse`, remembered: a page has hundreds of links."""
    return reverse(route, args=arguments)


@cache
def _folder_of(route: str, sample: str = "0") -> str:
    """A route's path up to its one argument. A page may need thousands, and reverse() is slow."""
    return reverse(route, args=[sample]).removesuffix(sample)


def bug_path(tracker: str, number: int, anchor: str = "") -> str:
    """A bug's page, or the evidence at `anchor`. A commit that was not posted has its own page."""
    if anchor.startswith(PUSH_ANCHOR):
        return revision_path(Revision(hash=anchor.removeprefix(PUSH_ANCHOR)))
    host = "" if tracker == GCC_TRACKER else f"{quote(tracker)}/"
    path = f"{_folder_of('bug')}{host}{number}"
    return f"{path}#{anchor}" if anchor else path


def bug_json_path(tracker: str, number: int) -> str:
    query = "" if tracker == GCC_TRACKER else f"?tracker={quote(tracker)}"
    return f"{_folder_of('api:get_bug')}{number}{query}"


def citation_path(citation: Citation, bug: Bug) -> str:
    """Where one of the reasons for a bug's answer is shown."""
    return bug_path(bug.tracker, number_of(citation.bug or bug.key), citation.anchor)


def revision_path(revision: Revision) -> str:
    return _folder_of("revision") + quote(revision.label, safe=":")


def message_path(content_hash: str) -> str:
    return _folder_of("message", "0" * 64) + content_hash


def range_path(typed: str) -> str:
    return _folder_of("range") + quote(typed, safe=":")


def search_path(*terms: str) -> str:
    path, query = route_path("search"), " ".join(filter(None, terms))
    return f"{path}?{urlencode({'q': query}, safe=':')}" if query else path


def component_path(component: str) -> str:
    return _folder_of("component") + quote(component, safe="+")


def person_path(address: str) -> str:
    return _folder_of("person") + quote(disguise(address), safe="")


def tracker_base(tracker: str, tracker_url: str | None) -> str | None:
    """Where a tracker's show_bug.cgi and attachment.cgi are."""
    if tracker == GCC_TRACKER:
        return GCC_BUGZILLA
    if tracker_url and tracker_url.startswith(("http://", "https://")):
        return tracker_url
    return None if tracker == UNKNOWN_TRACKER else f"https://{tracker}/"


def bugzilla_url(tracker: str, tracker_url: str | None, number: int) -> str | None:
    base = tracker_base(tracker, tracker_url)
    return f"{base}show_bug.cgi?id={number}" if base else None


def git_url(revision: Revision) -> str:
    """gcc.gnu.org redirects each of these spellings to the commit."""
    is_whole_hash = revision.hash and not revision.name
    return f"https://gcc.gnu.org/{f'g:{revision.hash}' if is_whole_hash else revision.label}"


def list_archive_url(message_id: str) -> str:
    return f"{LIST_ARCHIVE}{quote(message_id.strip('<>'), safe='@')}/"
