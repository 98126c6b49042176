"""A sender's own HTML, made fit to show. The only place where bleach is used.

bleach gets no more security fixes, so its output is also served inside a CSP sandbox.
"""

from collections.abc import Callable
from urllib.parse import urljoin

import bleach
from bs4 import BeautifulSoup

# Other sites refuse to be framed, so a link opens in a new tab. With no scripts, only a click can.
SANDBOX = "allow-popups allow-popups-to-escape-sandbox"
SANDBOX_POLICY = f"sandbox {SANDBOX}; default-src 'none'; frame-ancestors 'self'"
MAX_HTML_LENGTH = 300_000
TAGS = frozenset(
    {
        *("a", "b", "blockquote", "br", "code", "div", "em", "h1", "h2", "h3", "h4", "hr", "i"),
        *("li", "ol", "p", "pre", "span", "strong", "table", "tbody", "td", "th", "thead", "tr"),
        *("tt", "u", "ul"),
    }
)
ATTRIBUTES = {"a": ["href", "target", "rel"], "table": ["border", "cellpadding", "cellspacing"]}


def clean_html(html: str, rewrite_text: Callable[[str], str]) -> str:
    """The HTML with only harmless tags left, after `rewrite_text` has been through its source."""
    soup = BeautifulSoup(html[:MAX_HTML_LENGTH], "lxml")
    base = str(soup.base.get("href", "")) if soup.base else ""
    for link in soup("a"):
        link.attrs = _leading_out(base, str(link.get("href", "")))  # type: ignore[assignment]
    # bleach would drop these tags but keep what is inside them.
    for hidden in soup(["head", "script", "style"]):
        hidden.decompose()
    # Parsed first, since Bugzilla writes the @ of an address as an entity.
    return bleach.clean(rewrite_text(str(soup)), TAGS, ATTRIBUTES, {"http", "https"}, strip=True)


def _leading_out(base: str, href: str) -> dict[str, str]:
    """A link's attributes. Bugzilla's links are relative to its <base>, and never to our site."""
    try:
        address = urljoin(base, href.strip()) if href else ""
    except ValueError:
        return {}
    if not address.lower().startswith(("http://", "https://")):
        return {}
    return {"href": address, "target": "_blank", "rel": "nofollow noopener noreferrer"}
