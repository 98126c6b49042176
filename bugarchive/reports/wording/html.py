"""A digest as HTML that stands alone, for a mail or a feed."""

from collections.abc import Mapping

from django.template.loader import render_to_string

from bugarchive.reports.wording.document import Document


def as_html(document: Document, site: str, *, is_page: bool = True) -> str:
    """The digest with its styles inline. Without `is_page`, only what goes inside <body>."""
    body = render_to_string("reports/mail/body.html", {"document": document, "site": site})
    return as_html_page(document.title, body, {}) if is_page else body


def as_html_page(title: str, body: str, links: Mapping[str, str]) -> str:
    """A whole page around a `body` from `as_html`, with links at its foot by their words."""
    context = {"title": title, "body": body, "links": links}
    return render_to_string("reports/mail/letter.html", context)
