"""A digest as HTML that stands alone, for a mail or a feed."""

from django.template.loader import render_to_string

from bugarchive.reports.wording.document import Document
from bugarchive.reports.wording.text import TABLE_TITLE


def as_html(document: Document, site: str, unsubscribe: str = "", *, is_page: bool = True) -> str:
    """The digest with its styles inline. Without `is_page`, only what goes inside <body>."""
    context = {"document": document, "site": site, "table_title": TABLE_TITLE}
    template = "reports/mail/letter.html" if is_page else "reports/mail/body.html"
    return render_to_string(template, {**context, "unsubscribe": unsubscribe})
