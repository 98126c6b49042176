"""The Jinja2 environment of all templates, with the parts of Django's own that they use."""

import re
from functools import cache
from typing import Any

from django.http import HttpRequest
from django.template import defaultfilters
from django.templatetags.static import static
from django.utils import timezone
from jinja2 import ChainableUndefined, Environment, select_autoescape
from jinja2.ext import Extension

from bugarchive.links import route_path
from bugarchive.web.filters import FILTERS, FUNCTIONS

DJANGOS_FILTERS = (*("date", "pluralize", "slugify", "truncatechars", "urlencode", "yesno"),)
_INCLUDE = re.compile(r'{% include "([^"]+)" %}')


class InlinedIncludes(Extension):
    """Puts an included template's text in its place: an include costs as much as a list's row.

    Its `with` keeps what it sets from the template around it, as an include does.
    """

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        def included(include: re.Match[str]) -> str:
            assert self.environment.loader
            text, *_ = self.environment.loader.get_source(self.environment, include[1])
            return f"{{% with %}}{self.preprocess(text, include[1])}{{% endwith %}}"

        return _INCLUDE.sub(included, source)


def environment(**options: Any) -> Environment:
    """A name that a page's context lacks is empty, and so are its attributes."""
    options |= {"undefined": ChainableUndefined, "autoescape": select_autoescape(["html", "xml"])}
    made = Environment(keep_trailing_newline=True, extensions=[InlinedIncludes], **options)
    made.filters |= {name: getattr(defaultfilters, name) for name in DJANGOS_FILTERS} | FILTERS
    ours = {
        "url": route_path,
        "static": cache(static),
        "querystring": querystring,
        "now": timezone.now,
    }
    made.globals = ours | FUNCTIONS
    return made


def querystring(request: HttpRequest, **changes: object) -> str:
    """The page's own query with some values set, or with None removed."""
    query = request.GET.copy()
    for name, value in changes.items():
        query.setlist(name, [] if value is None else [str(value)])
    return f"?{query.urlencode()}"
