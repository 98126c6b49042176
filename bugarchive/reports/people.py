"""What one person has to attend to: regressions from their commits, backports and assigned bugs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum

from django.db.models import Q, QuerySet

from bugarchive.archive.models import Bug, Commit, Span
from bugarchive.archive.queries.authors import blames_on, commit_authors, count_commits
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.storage.threads import load_threads
from bugarchive.bugmail.addresses import disguise, undisguise
from bugarchive.bugmail.notification import Person
from bugarchive.fold.claims import SUMMARY_ANCHOR
from bugarchive.reports.backports import committed_bugs, unclosed_bugs
from bugarchive.reports.past import priority_group
from bugarchive.reports.triage import Finding
from bugarchive.search.completion import known_values
from bugarchive.search.engines.interface import Reader
from bugarchive.search.finding import Search, find, find_keys
from bugarchive.search.index import IndexUnavailable, consult
from bugarchive.search.query import write_term
from bugarchive.search.vocabulary import filter_token

LONGEST_ADDRESS = 254
# No table holds names, so they are read from the comments of this many of the person's bugs.
THREADS_READ = 3
MOST_LIKELY = 10
SHORTEST_PART = 2
LEAST_LIKENESS = 0.7
BUGZILLA_ROLES = ("reporter", "commenter", "assignee")
SEARCHED_ROLES = (*BUGZILLA_ROLES, "author")


class Duty(StrEnum):
    """A reason why a bug waits for a person."""

    BLAMED = "blamed"
    BLAMED_IN_COMMENTS = "blamed-in-comments"
    BACKPORTS = "backports"
    ASSIGNED = "assigned"


@dataclass(frozen=True, slots=True)
class Involvement:
    """How many bugs, closed ones too, a person has one role in, and the search that finds them.

    `bugs` is None while the index is being built.
    """

    role: str
    query: str
    bugs: int | None


@dataclass(frozen=True, slots=True)
class Profile:
    """One person, and the bugs that wait for them.

    `aliases` are the other addresses under the same full name. `commits` counts those of theirs
    that the repository holds or that were posted on bugs.
    """

    person: Person
    aliases: tuple[str, ...]
    commits: int
    duties: Mapping[Duty, Sequence[Finding]]
    involvements: tuple[Involvement, ...]


class UnknownPerson(NotFound):
    """Nobody in the archive has that address. `likely` are the people that it may mean."""

    def __init__(self, address: str, likely: list[Person]) -> None:
        names = ", ".join(disguise(person.address) for person in likely)
        meant = f": it may mean {names}" if likely else ""
        super().__init__(f"the address {disguise(address)[:80]} is not known here{meant}")
        self.address, self.likely = address, likely


def people_like(typed: str) -> list[Person]:
    """Those whose address or name holds the text, and then those whose address is like it."""
    wanted, people = typed.casefold(), _everyone()
    holding = [
        address
        for address, name in people.items()
        if len(wanted) >= SHORTEST_PART and (wanted in address or wanted in name.casefold())
    ]
    login = wanted.partition("@")[0]
    holding.sort(key=lambda address: (not address.startswith(wanted), address))
    same_login = [address for address in people if address.partition("@")[0] == login]
    # Half of all addresses share their host, so likeness is judged on the login.
    logins = {address.partition("@")[0]: address for address in people}
    alike = [logins[each] for each in get_close_matches(login, logins, MOST_LIKELY, LEAST_LIKENESS)]
    likely = list(dict.fromkeys([*same_login, *holding, *alike]))[:MOST_LIKELY]
    return [Person(address, people[address]) for address in likely]


def profile_of(typed: str, tracker: str | None = None) -> Profile:
    """The person with this address, in any disguise. With no `tracker`, all trackers count."""
    address = undisguise(typed)
    if not address or len(address) > LONGEST_ADDRESS or not address.isprintable():
        raise NotFound("that is nobody's address")
    if not _is_known(address):
        raise UnknownPerson(address, people_like(address))
    name, aliases = _identity(address)
    addresses = [address, *aliases]
    unclosed = unclosed_bugs(tracker)
    blamed = _blames_of(addresses, unclosed.filter(is_regression=True))
    by_summary = {(key, priority) for key, priority, anchor in blamed if anchor == SUMMARY_ANCHOR}
    fixed = committed_bugs(tracker)
    assigned = unclosed.filter(assignee__in=addresses).values_list("key", "priority")
    return Profile(
        person=Person(address, name),
        aliases=aliases,
        commits=count_commits(addresses),
        duties={
            Duty.BLAMED: _by_priority(by_summary),
            Duty.BLAMED_IN_COMMENTS: _by_priority({row[:2] for row in blamed} - by_summary),
            Duty.BACKPORTS: [Finding(bug.key) for bug in fixed if bug.owed_by & {*addresses}],
            Duty.ASSIGNED: _by_priority(assigned),
        },
        involvements=tuple(_involvement(role, addresses, tracker) for role in SEARCHED_ROLES),
    )


def _is_known(address: str) -> bool:
    if any(author.address == address for author in commit_authors()):
        return True
    try:
        has_role = "@" in address and consult(lambda reader: _has_role(address, reader))
        return has_role or address in _everyone() or Span.objects.filter(assignee=address).exists()
    except IndexUnavailable:
        # Nobody else can be told from a stranger until the index is built.
        if Bug.objects.filter(Q(assignee=address) | Q(reporter=address)).exists():
            return True
        raise


def _everyone() -> dict[str, str]:
    """Each address in the archive, with its owner's name where that is known."""

    def read(reader: Reader) -> dict[str, str]:
        people = {address: "" for role in BUGZILLA_ROLES for address in known_values(role, reader)}
        # Each word of a name has a token too. The longest, which comes last, is the whole name.
        named = (each.rpartition("=") for each in sorted(known_values("name", reader), key=len))
        return people | {address: name.title() for name, _, address in named}

    authors = {author.address: author.name for author in commit_authors()}
    return {address: name for address, name in (consult(read) | authors).items() if "@" in address}


def _has_role(address: str, reader: Reader) -> bool:
    return any(reader.frequency("filters", filter_token(role, address)) for role in BUGZILLA_ROLES)


def _blames_of(addresses: list[str], bugs: QuerySet[Bug]) -> list[tuple[int, str | None, str]]:
    """(key, priority, anchor) for each blame of their commits in one of `bugs`."""
    found = blames_on(addresses)
    priorities = dict(bugs.filter(key__in={m.bug_id for m in found}).values_list("key", "priority"))
    return [(m.bug_id, priorities[m.bug_id], m.anchor) for m in found if m.bug_id in priorities]


def _by_priority(rows: Iterable[tuple[int, str | None]]) -> list[Finding]:
    ranked = sorted(rows, key=lambda row: (priority_group(row[1]), -row[0]))
    return [Finding(key) for key, _ in ranked]


def _involvement(role: str, addresses: list[str], tracker: str | None) -> Involvement:
    terms = (write_term(role, disguise(address)).partition(":")[2] for address in addresses)
    query = f"{role}:{','.join(terms)}" + (f" {write_term('tracker', tracker)}" if tracker else "")
    try:
        return Involvement(role, query, find(Search(query, limit=0)).total)
    except IndexUnavailable:
        return Involvement(role, query, None)


def _identity(address: str) -> tuple[str, tuple[str, ...]]:
    """Most committers log in to Bugzilla at gcc.gnu.org, but commit under another address."""
    authors = commit_authors()
    commenters = _commenters_near(address)
    names = (each.name for each in (*commenters, *authors) if each.address == address)
    name = next(filter(None, names), "")
    if " " not in name:
        return name, ()
    namesakes = {each.address for each in (*commenters, *authors) if each.name == name}
    return name, tuple(sorted(namesakes - {address, ""}))


def _commenters_near(address: str) -> list[Person]:
    """Who wrote on the latest bugs that the address commented on or committed to."""
    committed = Commit.objects.filter(author_address=address).order_by("-pk")
    keys = list(committed.values_list("bug", flat=True)[:THREADS_READ])
    try:
        keys += find_keys(Search(write_term("commenter", address)), THREADS_READ)
    except IndexUnavailable:
        keys += unclosed_bugs(None).filter(assignee=address).values_list("key", flat=True)[:1]
    entries = (entry for thread in load_threads(keys).values() for entry in thread.entries)
    people = (p for entry in entries for p in (entry.who, *(c.author for c in entry.comments)))
    return list(dict.fromkeys(filter(None, people)))
