"""The filters and functions that every template has."""

import time
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from html import escape
from operator import attrgetter
from typing import Any

from django.utils.html import urlize
from django.utils.safestring import SafeString

from bugarchive import links
from bugarchive.archive.keys import UNKNOWN_TRACKER
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.answers import affected_among
from bugarchive.archive.queries.bug_report import BugReport
from bugarchive.bugmail.addresses import disguise, hide_addresses
from bugarchive.bugmail.notification import GCC_TRACKER, Person
from bugarchive.fold.pushes import PUSH_ANCHOR
from bugarchive.gcc.answer.reasons import Citation
from bugarchive.gcc.answer.testimony import Landing
from bugarchive.gcc.markers import find_marker
from bugarchive.gcc.revisions import Revision, parse_revision
from bugarchive.gcc.versions import Version
from bugarchive.reports.comparison import releases_of
from bugarchive.search.query import write_term

# The longest unit of which an age holds at least two.
AGE_UNITS = (("years", 31_557_600), ("months", 2_629_800), ("days", 86_400), ("hours", 3600))


def _html(form: str, *values: object) -> SafeString:
    """Django's `format_html`, in a third of the time: a page calls it hundreds of times."""
    return SafeString(form.format(*map(escape, map(str, values))))


def capfirst(text: object) -> str:
    """With a capital, unless it begins with a name such as r13-3358 or g:1a2b3c4."""
    words = str(text)
    is_revision = words.startswith(("r", "g:")) and parse_revision(words.split()[0].rstrip(","))
    return words if is_revision else words[:1].upper() + words[1:]


def sentence(message: object) -> str:
    """A refusal, with its capital and one full stop. A search term keeps its case."""
    text = str(message)
    text = text if ":" in text.partition(" ")[0] else text[:1].upper() + text[1:]
    return text if text.endswith((".", "?", ":")) else f"{text}."


def thousands(number: int) -> str:
    return f"{number:,}"


def when(moment: datetime | None) -> SafeString:
    """An age in words, with the exact time on hover."""
    if not moment:
        return SafeString("")
    exact = moment.isoformat()
    return SafeString(
        f'<time datetime="{exact}" title="{exact[:10]} {exact[11:16]} UTC">{_age(moment)}</time>'
    )


def _age(moment: datetime) -> str:
    seconds = int(time.time() - moment.timestamp())
    if seconds < -120:
        return moment.date().isoformat()
    for unit, length in (*AGE_UNITS, ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length} {unit} ago"
    return "just now"


def bug_path(bug: Bug, anchor: str = "") -> str:
    return links.bug_path(bug.tracker, bug.number, anchor)


def bug_link(bug: Bug) -> SafeString:
    """A link to a bug: its number, struck through when it is closed, with its title on hover."""
    closed = " closed" if bug.is_open is False else ""
    title = f' title="{escape(hide_addresses(bug.title))}"' if bug.title else ""
    path = links.bug_path(bug.tracker, bug.number)
    return SafeString(f'<a class="bug-number{closed}" href="{path}"{title}>{bug.number}</a>')


def bug_links(bugs: Iterable[Bug]) -> SafeString:
    """Several `bug_link`s in a row, many times as fast as a loop in the template."""
    return SafeString(" ".join(map(bug_link, bugs)))


def bug_title(title: str) -> SafeString:
    """A summary with its regression marker set off."""
    title = hide_addresses(title)
    if not (marker := find_marker(title)):
        return _html("{}", title)
    parts = (title[: marker.start], title[marker.start : marker.end], title[marker.end :])
    return _html('{}<span class="marker">{}</span>{}', *parts)


def foreign_tracker(bug: Bug) -> str:
    """The host of a bug's tracker, or nothing if that is GCC's."""
    return "" if bug.tracker == GCC_TRACKER else bug.tracker


def status_badge(bug: Bug) -> SafeString:
    closed = "fixed" if bug.resolution == "FIXED" else "closed"
    kind = "unknown" if bug.is_open is None else "open" if bug.is_open else closed
    return _badge(f"state {kind}", bug.state_words)


@lru_cache(maxsize=256)
def _badge(classes: str, words: str) -> SafeString:
    return _html('<span class="{}">{}</span>', classes, words)


def bug_heading(bug: Bug, anchor: str = "") -> SafeString:
    """How a bug's row in a list begins: its number and its title, both as links."""
    path = escape(bug_path(bug, anchor))
    return SafeString(f'{bug_link(bug)} <a class="title" href="{path}">{bug_title(bug.title)}</a>')


def bug_facts(bug: Bug, affects: Version | None = None, moment: str = "changed") -> SafeString:
    """How a bug's row in a list ends. `affects` is "my GCC", if that has the bug."""
    facts = [affects_badge(affects)] if affects else []
    if tracker := foreign_tracker(bug):
        facts.append(_html("<span>{}{}</span>", "tracker " * (tracker == UNKNOWN_TRACKER), tracker))
    facts += (_html("<span>{}</span>", bug.component or ""), priority_badge(bug.priority))
    facts += (status_badge(bug), when(getattr(bug, moment)))
    return SafeString(f'<span class="facts">{" ".join(facts)}</span>')


def affected_keys(mine: Version | None, rows: Iterable[Any], bug: str = "") -> set[int]:
    """The keys of the listed bugs that "my GCC" has. `bug` is the path from a row to its bug."""
    key_of = attrgetter(f"{bug}.key" if bug else "key")
    return affected_among(map(key_of, rows), mine or None)


def affects_badge(version: Version) -> SafeString:
    return _html('<span class="state urgent">in your {}</span>', version)


def landing_path(landing: Landing, report: BugReport) -> str:
    citation = Citation("", landing.anchor, landing.bug or report.original or 0)
    return links.citation_path(citation, report.bug)


def priority_badge(priority: str | None) -> SafeString:
    return _badge("priority urgent" if priority == "P1" else "priority", priority or "")


@lru_cache(maxsize=2048)
def revision_link(revision: Revision) -> SafeString:
    label = revision.label
    shown = label[:16] if label.startswith("g:") else label
    return _html('<a class="revision" href="{}">{}</a>', links.revision_path(revision), shown)


@lru_cache(maxsize=2048)
def person_link(person: Person | str | None) -> SafeString:
    """A link to a person's page, under their name. It takes a Person or a bare address."""
    if isinstance(person, str):
        person = Person(person)
    if not person or not (person.name or person.address):
        return SafeString("someone")
    name = hide_addresses(person.name) or disguise(person.address)
    if not person.address:
        return _html('<span class="person">{}</span>', name)
    path, address = links.person_path(person.address), disguise(person.address)
    return _html('<a class="person" href="{}" title="{}">{}</a>', path, address, name)


@lru_cache(maxsize=1024)
def search_path(*terms: str, **fields: str | None) -> str:
    """The address of a search, in which a field given as None asks for unknown.

    {{ search_path("is:open", component=bug.component) }}
    """
    named = [write_term(k.replace("_", "-"), v or "unknown") for k, v in fields.items()]
    return links.search_path(*terms, *named)


def count_link(count: int, *terms: str, **fields: str | None) -> SafeString:
    """A count that leads to its bugs; the arguments are those of `search_path`."""
    if not count:
        return SafeString('<span class="zero">0</span>')
    path = search_path(*terms, **fields)
    return _html('<a rel="nofollow" href="{}">{}</a>', path, thousands(count))


def anchor_name(anchor: str) -> str:
    """Where a piece of evidence stands, in words."""
    if anchor in ("", "c0"):
        return "the description" if anchor else "the summary"
    if anchor.startswith(PUSH_ANCHOR):
        return "the repository"
    return f"comment {anchor[1:]}" if anchor.startswith("c") else "a comment"


def anchor_path(anchor: str) -> str:
    """Where a piece of evidence stands, as a link from its bug's own page."""
    is_elsewhere = anchor.startswith(PUSH_ANCHOR)
    return links.bug_path(GCC_TRACKER, 0, anchor) if is_elsewhere else f"#{anchor}"


def link_to_number(
    number: int, addresses: Mapping[int, str | None], summary: str | None = None
) -> SafeString:
    """A link to a bug that the archive may lack. `addresses` are from `addresses_beside`."""
    if not (address := addresses.get(number)):
        return _html("{}", number)
    title = hide_addresses(summary or "")
    if address.startswith("/"):
        return _html('<a href="{}" title="{}">{}</a>', address, title, number)
    title = f"{title} (not in this archive)" if title else "Not in this archive"
    return _html('<a rel="nofollow" href="{}" title="{}">{}</a>', address, title, number)


def bugzilla_link(tracker: str, number: int, beside: Bug) -> str:
    """A bug's page on Bugzilla, whose folder `beside` tells if it is of the same tracker."""
    folder = beside.tracker_url if beside.tracker == tracker else None
    return links.bugzilla_url(tracker, folder, number) or ""


@lru_cache(maxsize=256)
def with_links(advice: str) -> SafeString:
    """Django's `urlize`, remembered: it is slow, and there are few pieces of advice."""
    return SafeString(urlize(advice, nofollow=True, autoescape=True))


def _by_name(*functions: Callable[..., object]) -> dict[str, Callable[..., object]]:
    return {function.__name__: function for function in functions}


FILTERS = _by_name(
    *(hide_addresses, disguise, releases_of),
    *(
        links.revision_path,
        links.component_path,
        links.message_path,
        links.git_url,
        links.citation_path,
    ),
    *(capfirst, sentence, thousands, when, bug_path, bug_link, bug_links),
    *(bug_heading, bug_facts, with_links),
    *(bug_title, foreign_tracker, status_badge, affects_badge, priority_badge),
    *(revision_link, person_link, anchor_name, anchor_path),
)
FUNCTIONS = _by_name(
    affected_keys, landing_path, search_path, count_link, link_to_number, bugzilla_link
)
