"""What every page knows of the site."""

from django.http import HttpRequest

from bugarchive.archive.queries.coverage import is_demo


def site(request: HttpRequest) -> dict[str, object]:
    """The context that every template gets: whether this is the demo, and the site's section."""
    return {"is_demo": is_demo, "section": request.path.split("/")[1]}
