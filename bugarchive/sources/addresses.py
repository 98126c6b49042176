"""Read the address of a list. No message here repeats it: it may hold a password."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, quote, unquote, urlsplit

from bugarchive.errors import UserError

PASSWORD_VARIABLE = "BUGARCHIVE_IMAP_PASSWORD"

_IMAPS_PORT = 993
_HOST = re.compile(r"\w[\w-]{0,62}(?:\.[\w-]{1,63})*\.?|[0-9a-f:.]*:[0-9a-f:.]*", re.ASCII)
# What public-inbox shows beside an inbox's own address: an epoch to clone, or one of its pages.
_WITHIN_INBOX = re.compile(
    r"""(?<=[^/])/(?: (?:git/)?[0-9]{1,2} | (?:git/)?[0-9]{1,4}\.git
                    | manifest\.js\.gz | new\.(?:html|atom) | _/text/\w+ )$""",
    re.VERBOSE,
)
_MAX_LENGTH = 500
_FORMS = "https://HOST/LIST/ for a public-inbox, or imaps://USER@HOST/FOLDER"


@dataclass(frozen=True, slots=True)
class InboxAddress:
    """The address of a public-inbox, in its one spelling."""

    url: str


@dataclass(frozen=True, slots=True)
class ImapAddress:
    """The address of an IMAP folder, and its parts."""

    url: str
    user: str
    host: str
    port: int
    folder: str


def parse_address(text: str) -> InboxAddress | ImapAddress:
    """The source that a typed address names. Raises UserError for any other text."""
    text = text.strip()
    try:
        parts = urlsplit(text)
        _refuse_password(parts)
        port = parts.port
    except ValueError:
        raise UserError(f"The address has no valid host and port. Give {_FORMS}.") from None
    if parts.scheme == "imap":
        raise UserError("IMAP without TLS would expose the password. Use imaps://USER@HOST/FOLDER.")
    if parts.scheme not in ("http", "https", "imaps"):
        raise UserError(f"The address must be {_FORMS}. To read local files, use ingest.")
    host = parts.hostname or ""
    if len(text) > _MAX_LENGTH or not unquote(text).isprintable() or not _HOST.fullmatch(host):
        raise UserError(f"The address is malformed. Give {_FORMS}.")
    server = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    if parts.scheme == "imaps":
        return _imap_address(parts, host, server)
    if parts.username is not None or parts.query:
        raise UserError("A public-inbox address has no user name and no query.")
    path = _WITHIN_INBOX.sub("", quote(unquote(parts.path)).rstrip("/"))
    return InboxAddress(f"{parts.scheme}://{server}{path}/")


def _refuse_password(parts: SplitResult) -> None:
    # A password with / ? or # in it ends the host early, and its @ lands further on.
    spilled = ":" in parts.netloc and "@" in parts.path + parts.query + parts.fragment
    if parts.password is not None or spilled:
        raise UserError(
            "The address must not hold a password, which would be remembered. "
            f"Set {PASSWORD_VARIABLE} or type it at the prompt."
        )


def _imap_address(parts: SplitResult, host: str, server: str) -> ImapAddress:
    if not parts.username:
        raise UserError("The address names no user. Give imaps://USER@HOST/FOLDER.")
    if parts.query or parts.fragment:
        raise UserError("In a folder's name, write ? as %3F and # as %23.")
    user = unquote(parts.username)
    folder = unquote(parts.path).strip("/") or "INBOX"
    url = f"imaps://{quote(user, safe='')}@{server}/{quote(folder)}"
    return ImapAddress(url, user, host, parts.port or _IMAPS_PORT, folder)
