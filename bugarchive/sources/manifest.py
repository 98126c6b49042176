"""Ask a public-inbox server which epochs an inbox has."""

import io
import json
import math
import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

from bugarchive.errors import UserError

from .following import ServerBusyError, printable
from .unpacking import Member, Unpacker, UnpackError, UnpackLimitError

MAX_MANIFEST_BYTES = 4 * 1024 * 1024
MAX_RETRY_AFTER_SECONDS = 24 * 3600

_EPOCH_PATH = re.compile(r"(?P<inbox>.*)/git/(?P<number>0|[1-9][0-9]{0,3})\.git")
_HTML = re.compile(rb"<(?:!doctype html|html|head|body|script)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class RemoteEpoch:
    """One git repository of an inbox on its server.

    Only the number comes from the manifest's paths, so a server cannot send us elsewhere.
    """

    number: int
    url: str
    fingerprint: str | None
    modified: float | None


def remote_epochs(inbox_url: str, timeout: float) -> list[RemoteEpoch]:
    """The epochs of an inbox, oldest first. A v1 inbox is one repository: epoch 0."""
    manifest = _parse(_download(inbox_url, timeout), inbox_url)
    matches = {path: _EPOCH_PATH.fullmatch(path) for path in manifest}
    inboxes = {match["inbox"] if match else path for path, match in matches.items()}
    # An inbox without mail lists nothing, and so does the front page of many a site.
    if len(inboxes) > 1 or (not inboxes and urlsplit(inbox_url).path == "/"):
        raise UserError(f"{inbox_url} lists {len(inboxes)} inboxes. Give the address of one.")
    epochs = []
    for path, match in matches.items():
        fingerprint, modified = (manifest[path].get(key) for key in ("fingerprint", "modified"))
        epochs.append(
            RemoteEpoch(
                number=int(match["number"]) if match else 0,
                url=f"{inbox_url}git/{match['number']}.git" if match else inbox_url,
                fingerprint=fingerprint if isinstance(fingerprint, str) else None,
                modified=modified if isinstance(modified, int | float) else None,
            )
        )
    return sorted(epochs, key=lambda epoch: epoch.number)


def challenge_error(url: str) -> UserError:
    return UserError(
        f"{url} answered with an HTML page instead of data, probably a challenge for browsers. "
        "Check the address, ask the site to admit git clients, or follow the list by IMAP."
    )


def raise_if_busy(epoch_url: str, timeout: float) -> None:
    """Ask as git did, to see the Retry-After header that git keeps to itself."""
    try:
        _opener().open(f"{epoch_url}/info/refs?service=git-upload-pack", timeout=timeout).close()
    except HTTPError as error:
        with error:
            if busy := _busy_error(error, epoch_url):
                raise busy from None
    except (OSError, HTTPException, ValueError):
        pass  # The caller has git's own word on the failure.


def _busy_error(error: HTTPError, url: str) -> ServerBusyError | None:
    """Retry-After is a number of seconds or a date."""
    value = error.headers.get("Retry-After", "").strip()
    try:
        if value.isdecimal():
            seconds = float(value)
        else:
            until = parsedate_to_datetime(value)
            seconds = (
                until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)
            ).total_seconds()
    except (ValueError, OverflowError):
        return None
    wait = math.ceil(min(max(seconds, 0), MAX_RETRY_AFTER_SECONDS))
    message = f"{url} is busy (HTTP {error.code}), and asks to be tried again in {wait:,} s."
    return ServerBusyError(message, wait)


def _download(inbox_url: str, timeout: float) -> bytes:
    deadline = time.monotonic() + timeout
    body = b""
    try:
        with _opener().open(f"{inbox_url}manifest.js.gz", timeout=timeout) as response:
            while len(body) <= MAX_MANIFEST_BYTES and (chunk := response.read1(1 << 16)):
                body += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
    except HTTPError as error:
        with error:
            raise _busy_error(error, inbox_url) or _refusal(error, inbox_url) from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        reason = printable(getattr(cause, "strerror", None) or cause)
        raise UserError(f"Cannot reach {inbox_url}: {reason}.") from None
    return body


def _opener() -> request.OpenerDirector:
    """Unlike urlopen, this cannot be redirected to FTP."""
    opener = request.OpenerDirector()
    opener.addheaders = [("User-Agent", "bugarchive")]
    for handler in (
        request.ProxyHandler,
        request.UnknownHandler,
        request.HTTPHandler,
        request.HTTPSHandler,
        request.HTTPDefaultErrorHandler,
        request.HTTPRedirectHandler,
        request.HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    return opener


def _refusal(error: HTTPError, inbox_url: str) -> UserError:
    if error.code == 404:
        return UserError(f"{inbox_url} is not a public-inbox: it has no manifest.js.gz (HTTP 404).")
    if error.code in (401, 403, 429, 503) and error.headers.get_content_type() == "text/html":
        return challenge_error(f"{inbox_url} (HTTP {error.code})")
    return UserError(f"{inbox_url} answered HTTP {error.code} {printable(error.reason)}.")


def _parse(body: bytes, inbox_url: str) -> dict[str, dict[str, object]]:
    text = b""
    try:
        if len(body) > MAX_MANIFEST_BYTES:
            raise UnpackLimitError
        for member in Unpacker(max_bytes=MAX_MANIFEST_BYTES).read_stream(io.BytesIO(body), ""):
            text = member.file.read() if isinstance(member, Member) else b""
        manifest = json.loads(text)
    except UnpackLimitError:
        limit = MAX_MANIFEST_BYTES >> 20
        raise UserError(f"The manifest of {inbox_url} is over the limit of {limit} MB.") from None
    except (UnpackError, ValueError, RecursionError):
        manifest = None
    if isinstance(manifest, dict) and all(isinstance(entry, dict) for entry in manifest.values()):
        return manifest
    if _HTML.search(text):
        raise challenge_error(inbox_url)
    raise UserError(f"The manifest.js.gz of {inbox_url} is damaged or not public-inbox's.")
