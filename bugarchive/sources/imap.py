"""Follow an IMAP folder without changing it."""

import base64
import imaplib
import re
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

from bugarchive.errors import UserError

from .addresses import ImapAddress
from .content import MAX_MESSAGE_BYTES, TOO_LARGE, as_message
from .following import (
    TIMEOUT_SECONDS,
    Batch,
    Marks,
    Status,
    dump_position,
    load_position,
    printable,
)
from .items import Item, Unreadable

# Servers limit a command's length, and a batch is held in memory.
BATCH_MESSAGES = 500
_BATCH_BYTES = 16 * 1024 * 1024
_MAX_SLICES = 2**32 // 50_000

_UID = re.compile(rb"\bUID (\d{1,10})")
_SIZE = re.compile(rb"\bRFC822\.SIZE (\d{1,19})")
_SLICE = re.compile(r"(?P<parent>.+)\.(?P<number>0|[1-9][0-9]{0,4})")
_NOT_ASCII = re.compile(r"[^ -~]+")


class LoginRefusedError(UserError):
    """The server refused the name or password. Trying again would get the account locked."""


@dataclass(frozen=True, slots=True)
class _Listed:
    uid: int
    size: int


@dataclass(frozen=True, slots=True)
class ImapFolder:
    """An IMAP folder as a source for `sync`."""

    address: ImapAddress
    password: str = field(repr=False)
    timeout: float = TIMEOUT_SECONDS

    @property
    def url(self) -> str:
        return self.address.url

    def batches(self, position: str, since: datetime | None, on_status: Status) -> Iterator[Batch]:
        on_status(f"Asking {self.url}")
        host, port = self.address.host, self.address.port
        try:
            context = ssl.create_default_context()
            server = imaplib.IMAP4_SSL(host, port, ssl_context=context, timeout=self.timeout)
            try:
                self._log_in(server)
                yield from self._read(server, position, since, on_status)
                with suppress(OSError, imaplib.IMAP4.error):
                    server.logout()
            finally:
                with suppress(OSError):
                    server.shutdown()
        except ssl.SSLCertVerificationError as error:
            raise UserError(
                f"The certificate of {host} is not trusted ({error.verify_message}). "
                "For a private CA, set SSL_CERT_FILE."
            ) from None
        except (OSError, imaplib.IMAP4.error) as error:
            reason = str(getattr(error, "strerror", None) or error).replace(self.password, "...")
            raise UserError(f"Cannot read {self.url}: {printable(reason)}.") from None

    def _log_in(self, server: imaplib.IMAP4) -> None:
        user = self.address.user
        try:
            if _NOT_ASCII.search(user + self.password):  # LOGIN cannot carry these.
                secret = f"\0{user}\0{self.password}".encode(errors="surrogateescape")
                server.authenticate("PLAIN", lambda _: secret)
            else:
                server.login(_quoted(user), self.password)
        except imaplib.IMAP4.error as error:
            # The server's words stay out of these messages: they may repeat the password.
            if isinstance(error, imaplib.IMAP4.abort) or "[UNAVAILABLE]" in str(error):
                raise UserError(f"{self.address.host} is not taking logins now.") from None
            raise LoginRefusedError(
                f"{self.address.host} refused the login of {user}. Check the name and password."
            ) from None

    def _read(
        self, server: imaplib.IMAP4, position: str, since: datetime | None, on_status: Status
    ) -> Iterator[Batch]:
        parts = load_position(position)
        for folder in self._folders(server):
            count = _examine(server, folder)
            if count is None:
                raise UserError(f"{self.address.host} has no folder {folder} to read.")
            # UIDs mean nothing under another UIDVALIDITY, so the folder is then read afresh.
            validity = (server.response("UIDVALIDITY")[1][-1] or b"").decode("ascii", "replace")
            part = validity if folder == self.address.folder else f"{validity} {folder}"
            marks = parts.get(part, Marks())
            listed = _list(server, int(marks.start(since) or 0), since) if count else []
            done = 0
            for group in _groups(listed):
                on_status(f"{folder}: {done:,} of {len(listed):,} messages")
                parts[part] = marks.moved(str(group[-1].uid), since)
                yield Batch(iter(self._download(server, group)), dump_position(parts))
                done += len(group)

    def _folders(self, server: imaplib.IMAP4) -> list[str]:
        """The folder asked for or, on public-inbox, its slices from there on.

        public-inbox serves a list as an empty folder NAME with slices NAME.0, NAME.1 and so on,
        of 50,000 UIDs each. It makes a new slice only when a client opens one of these.
        """
        asked = self.address.folder
        starts = [(asked, 0)]
        if named := _SLICE.fullmatch(asked):
            starts.append((named["parent"], int(named["number"])))
        for parent, first in starts:
            if _examine(server, parent) == 0 and _examine(server, f"{parent}.0") is not None:
                names = (f"{parent}.{number}" for number in range(first, _MAX_SLICES))
                slices = takewhile(lambda name: _examine(server, name) is not None, names)
                return list(slices) or [asked]
        if b"public-inbox-imapd" in server.welcome and _examine(server, asked) == 0:
            raise UserError(f"{self.url} only holds other folders. Name a list, as in inbox.NAME.")
        return [asked]

    def _download(self, server: imaplib.IMAP4, group: list[_Listed]) -> list[Item]:
        items: list[Item] = [
            Unreadable(f"{self.url}, UID {listed.uid}", TOO_LARGE)
            for listed in group
            if listed.size > MAX_MESSAGE_BYTES
        ]
        uids = ",".join(str(listed.uid) for listed in group if listed.size <= MAX_MESSAGE_BYTES)
        for answer in _fetch(server, uids, "(UID BODY.PEEK[])") if uids else []:
            if isinstance(answer, tuple):
                uid = _UID.search(answer[0])
                origin = f"{self.url}, UID {int(uid[1])}" if uid else self.url
                items.append(as_message(answer[1], origin))
        return items


def _examine(server: imaplib.IMAP4, folder: str) -> int | None:
    """Open a folder read-only. Gives the number of its messages, or None if there is none such."""
    status, exists = server.select(_quoted(_utf7(folder)), readonly=True)
    return None if status != "OK" else int(exists[-1] or 0)


def _list(server: imaplib.IMAP4, after: int, since: datetime | None) -> list[_Listed]:
    # SEARCH would answer in one line, and imaplib refuses that line for a large folder.
    listed = []
    for line in _fetch(server, f"{after + 1}:*", "(UID RFC822.SIZE INTERNALDATE)"):
        if not isinstance(line, bytes):
            continue
        uid, size = _UID.search(line), _SIZE.search(line)
        # "N:*" includes the last message even when its UID is below N.
        if uid and size and int(uid[1]) > after and not _arrived_before(line, since):
            listed.append(_Listed(int(uid[1]), int(size[1])))
    return sorted(listed, key=lambda message: message.uid)


def _arrived_before(line: bytes, since: datetime | None) -> bool:
    if since is None:
        return False
    arrived = imaplib.Internaldate2tuple(line)
    return arrived is not None and time.mktime(arrived) < since.timestamp()


def _fetch(server: imaplib.IMAP4, uids: str, parts: str) -> list[object]:
    status, answers = server.uid("FETCH", uids, parts)
    if status != "OK":
        raise imaplib.IMAP4.error(f"the server would not hand over mail: {answers[-1]!r}")
    return list(answers)


def _groups(listed: list[_Listed]) -> Iterator[list[_Listed]]:
    group: list[_Listed] = []
    size = 0
    for message in listed:
        group.append(message)
        size += message.size
        if len(group) == BATCH_MESSAGES or size >= _BATCH_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))


def _utf7(folder: str) -> str:
    """IMAP's own variety of UTF-7 (RFC 3501, 5.1.3)."""

    def shifted(match: re.Match[str]) -> str:
        encoded = base64.b64encode(match[0].encode("utf-16-be"), altchars=b"+,")
        return f"&{encoded.decode().rstrip('=')}-"

    return _NOT_ASCII.sub(shifted, folder.replace("&", "&-"))
