"""Ask a public-inbox server which epochs an inbox has."""

import io
import json
import re
import time
from dataclasses import dataclass
from http.client import HTTPException
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

from bugarchive.errors import UserError

from .chunks import DamagedFileError, read_chunks
from .following import printable

MAX_MANIFEST_BYTES = 4 * 1024 * 1024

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
            raise _refusal(error, inbox_url) from None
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
        for chunk in read_chunks(io.BytesIO(body), None):
            text += chunk
            if len(text) > MAX_MANIFEST_BYTES:
                limit = MAX_MANIFEST_BYTES >> 20
                raise UserError(f"The manifest of {inbox_url} is over the limit of {limit} MB.")
        manifest = json.loads(text)
    except (DamagedFileError, ValueError, RecursionError):
        manifest = None
    if isinstance(manifest, dict) and all(isinstance(entry, dict) for entry in manifest.values()):
        return manifest
    if _HTML.search(text):
        raise challenge_error(inbox_url)
    raise UserError(f"The manifest.js.gz of {inbox_url} is damaged or not public-inbox's.")
