"""The link by which a mail names its tracker and bug."""

import re
from functools import lru_cache

from msgspec import Struct

from bugarchive.bugmail.notification import MAX_BUG_NUMBER, BrokenMail, BugRef

MAX_DIGITS = len(str(MAX_BUG_NUMBER))
SITE = r"(?P<scheme>(?i:https?))://(?P<host>[A-Za-z0-9][A-Za-z0-9.-]{0,252}+)(?P<port>:[0-9]{1,5})?"
BASE_URL = re.compile(SITE + r"(?P<path>/(?:[^\s/?#<>\"]{1,60}+/){0,6})?")
BUG_URL = re.compile(BASE_URL.pattern + r"/?show_bug\.cgi\?id=(?P<number>[0-9]++)")
BUG_URL_LINE = re.compile(rf"^[ \t]*+<?{BUG_URL.pattern}>?[ \t]*+$", re.MULTILINE)


class BugLink(Struct, frozen=True):
    """The bug that a mail is about, and the address of its Bugzilla if the mail gives one."""

    bug: BugRef
    tracker_url: str | None


def make_link(site: re.Match[str] | None, digits: str) -> BugLink:
    """The link to bug `digits`. `site` is a match of a pattern that begins with BASE_URL."""
    number = bug_number(digits)
    if number is None:
        raise BrokenMail(f"Its bug number is not between 1 and {MAX_BUG_NUMBER:,}.")
    if site is None:
        return BugLink(BugRef(None, number), None)
    return _link(number, *site.group("scheme", "host", "port", "path"))


@lru_cache(maxsize=1024)
def _link(number: int, scheme: str, host: str, port: str | None, path: str | None) -> BugLink:
    host = host.lower().rstrip(".")
    return BugLink(BugRef(host, number), f"{scheme.lower()}://{host}{port or ''}{path or '/'}")


def bug_number(digits: str) -> int | None:
    """The number, if a bug or an attachment can have it."""
    number = int(digits) if len(digits) <= MAX_DIGITS else 0
    return number if 1 <= number <= MAX_BUG_NUMBER else None
