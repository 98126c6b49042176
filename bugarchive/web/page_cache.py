"""Pages that many ask for at once are built once, and kept while nothing that they show changes."""

import time
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Concatenate, ParamSpec

from django.core.cache import caches
from django.http import HttpRequest, HttpResponse

from bugarchive.archive.models import Archive
from bugarchive.archive.queries.freshness import behind_since
from bugarchive.search.index.folders import Generation
from bugarchive.web.my_gcc import VERSION_COOKIE

Arguments = ParamSpec("Arguments")
View = Callable[Concatenate[HttpRequest, Arguments], HttpResponse]

LARGEST_KEPT = 300_000


def kept_while_current(view: View[Arguments]) -> View[Arguments]:
    """For a view whose reply rests on its address, "my GCC", the archive and the index alone.

    Pages give ages in minutes, so none is kept beyond its minute. A forced reload builds it again.
    """

    @wraps(view)
    def keeping(
        request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponse:
        if request.method != "GET" or "no-cache" in request.META.get("HTTP_CACHE_CONTROL", ""):
            return view(request, *args, **kwargs)
        pages, key = caches["pages"], _key(request)
        response: HttpResponse | None = pages.get(key)
        if response is None:
            response = view(request, *args, **kwargs)
            if response.status_code == 200 and len(response.content) <= LARGEST_KEPT:
                pages.set(key, response)
        return response

    return keeping


def _key(request: HttpRequest) -> str:
    archive, index = Archive.current(), Generation.published()
    asked = (request.path, request.META.get("QUERY_STRING"), request.COOKIES.get(VERSION_COOKIE))
    held = (archive.uuid.int, archive.counter, index and (index, index.fault(archive)))
    return sha256(repr((asked, held, behind_since(), time.time() // 60)).encode()).hexdigest()
