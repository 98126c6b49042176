"""The addresses of reports."""

from urllib.parse import urlencode

from django.urls import reverse

from bugarchive.archive.queries.lookup import default_tracker


class Paths:
    """A maker of addresses that keep the tracker and whatever else a report was asked with."""

    def __init__(self, tracker: str | None, **kept: object) -> None:
        self.kept = {**kept, "tracker": None if tracker == default_tracker() else tracker}

    def __call__(self, route: str, *arguments: object, **parameters: object) -> str:
        path = reverse(route, args=[str(argument) for argument in arguments])
        given = {name: value for name, value in {**self.kept, **parameters}.items() if value}
        return f"{path}?{urlencode(given, safe=':')}" if given else path
