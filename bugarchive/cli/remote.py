"""Ask a running site about logs that were read here, for `match --server`."""

import json
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

from pydantic import ValidationError

from bugarchive.errors import UserError
from bugarchive.matching import LogBatch
from bugarchive.web.matching.batches import batch_json
from bugarchive.web.matching.schemas import MatchOut
from bugarchive.web.matching.tables import TableOut

TIMEOUT_SECONDS = 300
LONGEST_REFUSAL = 2000


def site_address(text: str) -> str:
    """The address as given, checked. No message repeats it, since it may hold a password."""
    try:
        parts = urlsplit(text.strip())
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or parts.username is not None or parts.query or parts.fragment:
        raise UserError("--server takes the address of a site, such as https://bugs.example.org")
    path = parts.path.rstrip("/").removesuffix("/match").removesuffix("/api")
    return f"{parts.scheme}://{parts.netloc}{path}"


def ask_site(site: str, batch: LogBatch, hints: dict[str, str | None]) -> MatchOut | TableOut:
    """Only the failures that were found are sent, with the logs' names."""
    query = urlencode({name: value for name, value in hints.items() if value})
    headers = {"Content-Type": "application/json", "User-Agent": "bugarchive"}
    request = Request(f"{site}/api/match/read?{query}", batch_json(batch), headers)
    try:
        with urlopen(request, timeout=TIMEOUT_SECONDS) as reply:
            body = reply.read()
    except HTTPError as error:
        with error:
            raise UserError(f"{site} answered: {_refusal(error)}") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise UserError(
            f"cannot reach {site}: {getattr(cause, 'strerror', None) or cause}"
        ) from None
    try:
        return (MatchOut if batch.is_single else TableOut).model_validate_json(body)
    except ValidationError:
        raise UserError(f"{site} did not answer as this version of bugarchive does") from None


def _refusal(error: HTTPError) -> str:
    if error.code == 404:
        return "HTTP 404; it is no bugarchive site, or an older one"
    if error.code == 405:  # A redirect turns a POST into a GET.
        return f"HTTP 405 at {error.url.partition('?')[0]}; give the site's final address"
    try:
        return str(json.loads(error.read(LONGEST_REFUSAL))["error"])
    except (ValueError, KeyError, TypeError, OSError):
        return f"HTTP {error.code} {error.reason}"
