"""What every page knows of the site."""

from django.http import HttpRequest

from bugarchive.archive.queries.coverage import is_demo
from bugarchive.archive.queries.freshness import behind_since
from bugarchive.web.my_gcc import remembered_gcc, way_back


def site(request: HttpRequest) -> dict[str, object]:
    """The context that every template gets: the notes above each page, and the site's section."""
    return {
        "my_gcc": remembered_gcc(request),
        "way_back": way_back(request),
        "is_demo": is_demo,
        "behind_since": behind_since,
        "section": request.path.split("/")[1],
    }
