"""What every page knows of the site."""

from django.http import HttpRequest

from bugarchive.archive.queries.coverage import is_demo


def site(request: HttpRequest) -> dict[str, object]:
    return {"is_demo": is_demo, "section": request.path.split("/")[1]}
