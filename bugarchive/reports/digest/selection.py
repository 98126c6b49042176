"""Choose the digest that a name, or no name, asks for."""

from dataclasses import replace

from bugarchive.gcc.versions import Version
from bugarchive.reports.digest.undated import UNDATED, UndatedDigest, undated_digest
from bugarchive.reports.digest.weekly import Digest, periodic_digest
from bugarchive.reports.digest.yours import yours_in
from bugarchive.reports.known_values import check_query, check_version, doubts_about
from bugarchive.reports.past import mail_dates
from bugarchive.reports.weeks import CalendarPeriod, Week, period_named

AnyDigest = Digest | UndatedDigest


def digest_name(asked: str | None, tracker: str, kind: type[CalendarPeriod] = Week) -> str:
    """The name of the digest that was asked for: a week, a month or UNDATED.

    By default it is the last full one of that `kind`, if the tracker has any dated mail.
    """
    if not asked:
        return str(kind.last_full()) if mail_dates(tracker) else UNDATED
    return UNDATED if asked.strip().lower() == UNDATED else str(period_named(asked))


def digest_named(
    asked: str | None,
    tracker: str,
    query: str = "",
    version: Version | None = None,
    *,
    is_stored: bool = False,
) -> AnyDigest:
    """A mistyped value in the query is refused, or only pointed out if the query `is_stored`."""
    name = digest_name(asked, tracker)
    if not is_stored:
        check_query(query)
        check_version(version, tracker)
    if name == UNDATED:
        return replace(undated_digest(tracker, query), version=version)
    digest = periodic_digest(period_named(name), tracker, query, doubts_about(query))
    if not version:
        return digest
    return replace(digest, yours=yours_in(digest.period, version, digest.query, digest.touched))
