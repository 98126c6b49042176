"""Plans for `field:value` terms. What spans bugs is looked up now, so it is never stale."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from bugarchive.archive.keys import tracker_host
from bugarchive.archive.models import Mention
from bugarchive.archive.queries.authors import author_addresses, blames_on
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.ranges import bugs_of_range, find_range, is_range
from bugarchive.archive.queries.revision_links import (
    links_of_bugs,
    links_of_revisions,
    links_with_originals,
)
from bugarchive.bugmail.addresses import read_identity
from bugarchive.errors import UserError
from bugarchive.fold.claims import CommitRelation
from bugarchive.gcc.answer.exposure import Condition
from bugarchive.gcc.revisions import Revision, parse_revision
from bugarchive.gcc.versions import read_version
from bugarchive.search.engines.interface import AnyToken, Either, Every, Plan, Reader
from bugarchive.search.exposure_filters import condition_plan, require_exposures
from bugarchive.search.query import UNKNOWN, Filter, QueryError
from bugarchive.search.query.fields import FIELDS, FieldKind
from bugarchive.search.vocabulary import filter_token, name_token

_KINDS = {field.name: field.kind for field in FIELDS}
_WILDCARDS = re.compile(r"[*?]")


def filter_plan(term: Filter, reader: Reader) -> Plan:
    """The plan for one `field:value` term."""
    kind = _KINDS[term.field]
    if kind is FieldKind.REVISION:
        revisions = [_revision(term.field, v) for v in term.values if not is_range(v)]
        in_ranges = (key for v in term.values if is_range(v) for key in _range_keys(term.field, v))
        return keys_plan([*_revision_keys(term.field, revisions), *in_ranges])
    if term.field == "author":
        addresses = set().union(*map(author_addresses, term.values))
        return keys_plan(mention.bug_id for mention in blames_on(addresses))
    if term.field in ("affects", "fixed-in"):
        require_exposures()
    if term.field == "affects":
        versions = filter(None, map(read_version, term.values))
        return Either(tuple(condition_plan(each, Condition.AFFECTED, reader) for each in versions))
    if term.field == "has" and "fix" in term.values:
        return _possession_plan(term.values)
    tokens: set[str] = set()
    for value in term.values:
        if kind is FieldKind.PERSON and value != UNKNOWN:
            tokens.update(_person_tokens(term.field, value, reader))
        elif kind is FieldKind.TARGET and value != UNKNOWN:
            tokens.update(_target_tokens(value, reader))
        else:
            is_url = term.field == "tracker" and "://" in value
            tokens.add(filter_token(term.field, tracker_host(value) if is_url else value))
    return AnyToken("filters", tuple(sorted(tokens)))


def revision_plan(field: str, revisions: list[Revision]) -> Plan:
    """The plan for `rev:`, `caused-by:` or `fixed-by:`: the bugs that the revisions' pages list."""
    return keys_plan(_revision_keys(field, revisions))


def keys_plan(keys: Iterable[int]) -> Plan:
    """The plan that finds exactly these bugs."""
    return AnyToken("filters", tuple(filter_token("key", str(key)) for key in sorted(set(keys))))


def _revision_keys(field: str, revisions: list[Revision]) -> list[int]:
    links = links_with_originals(revisions)
    chosen = {"rev": links.all, "caused-by": links.caused, "fixed-by": links.fixed}[field]
    return [link.bug_key for link in chosen]


def _range_keys(field: str, value: str) -> list[int]:
    if field == "rev":
        raise QueryError(f"rev: takes no range. Write caused-by:{value} or fixed-by:{value}.")
    try:
        bugs = bugs_of_range(find_range(value))
    except UserError as error:
        raise QueryError(f"{field}:{value} cannot be searched: {error}.") from error
    return list(bugs.caused if field == "caused-by" else bugs.fixed)


def _revision(field: str, value: str) -> Revision:
    if revision := parse_revision(value) or parse_revision(f"r{value}"):
        return revision
    raise QueryError(
        f"{field}:{value} is not a revision. Write r13-3358, g:HASH, a hash or r256989; "
        "has:culprit and has:fix ask for any."
    )


def _possession_plan(values: tuple[str, ...]) -> Plan:
    """A fix can be reverted on another bug, which this one's document cannot know."""
    others = tuple(filter_token("has", value) for value in values if value != "fix")
    unfixed = Every((keys_plan(_bugs_with_only_reverted_fixes()),), (AnyToken("filters", others),))
    return Every((AnyToken("filters", (*others, filter_token("has", "fix"))),), (unfixed,))


@until_archive_changes
def _bugs_with_only_reverted_fixes() -> list[int]:
    reverted = {mention.revision for mention in Mention.objects.filter(tie=CommitRelation.REVERTED)}
    touched = {link.bug_key for link in links_of_revisions(reverted).all}
    return [key for key, links in links_of_bugs(touched).items() if not links.fixed]


def _person_tokens(field: str, value: str, reader: Reader) -> set[str]:
    """By address in any disguise, by the login before its @, or by one or all words of a name."""
    if address := read_identity(value).address:
        return {filter_token(field, address)}
    prefix = name_token(value)
    named = (token.removeprefix(prefix) for token in reader.tokens("filters", prefix))
    logins = reader.tokens("filters", filter_token(field, f"{value}@"))
    return {filter_token(field, value), *logins, *(f"{field}={address}" for address in named)}


def _target_tokens(value: str, reader: Reader) -> set[str]:
    """The field is free text, such as "x86_64-*-* i?86-*-*"."""
    prefix = filter_token("target", "")
    wanted = filter_token("target", value).removeprefix(prefix)
    held = {token.removeprefix(prefix) for token in reader.tokens("filters", prefix)} - {UNKNOWN}
    if _WILDCARDS.search(wanted):
        pattern = f"*{wanted.replace('[', '[[]')}*"
        return {prefix + target for target in held if fnmatchcase(target, pattern)}
    return {prefix + target for target in held if wanted in target}
