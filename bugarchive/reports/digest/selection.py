"""Choose the digest that a name, or no name, asks for."""

from bugarchive.reports.digest.undated import UNDATED, UndatedDigest, undated_digest
from bugarchive.reports.digest.weekly import Digest, weekly_digest
from bugarchive.reports.past import mail_dates
from bugarchive.reports.weeks import Week

AnyDigest = Digest | UndatedDigest


def digest_name(asked: str | None, tracker: str) -> str:
    """The name of the digest that was asked for: a week or UNDATED.

    By default it is the last full week, if the tracker has any dated mail.
    """
    if not asked:
        return str(Week.last_full()) if mail_dates(tracker) else UNDATED
    return UNDATED if asked.strip().lower() == UNDATED else str(Week.named(asked))


def digest_named(asked: str | None, tracker: str, query: str = "") -> AnyDigest:
    name = digest_name(asked, tracker)
    if name == UNDATED:
        return undated_digest(tracker, query)
    return weekly_digest(Week.named(name), tracker, query)
