"""The addresses of reports."""

from functools import lru_cache
from urllib.parse import urlencode

from bugarchive.archive.queries.lookup import default_tracker
from bugarchive.links import route_path


class Paths:
    """A maker of addresses that keep the tracker and whatever else a report was asked with."""

    def __init__(self, tracker: str | None, **kept: object) -> None:
        self.kept = {**kept, "tracker": None if tracker == default_tracker() else tracker}

    def __call__(self, route: str, *arguments: object, **parameters: object) -> str:
        path = route_path(route, *map(str, arguments))
        given = (
            _pair(name, str(value)) for name, value in (self.kept | parameters).items() if value
        )
        return f"{path}?{query}" if (query := "&".join(given)) else path


@lru_cache(maxsize=1024)
def _pair(name: str, value: str) -> str:
    return urlencode({name: value}, safe=":")
