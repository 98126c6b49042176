"""Let every address work with a slash at its end and without one."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path


class SlashMiddleware:
    """Serves an address as its route spells it, and notes that route for later middleware.

    It does not redirect: curl would not follow, and other clients would drop a POST's body.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        typed = request.path_info
        bare = typed.rstrip("/")
        # The bare form is tried first, or /components/c++/ would name the component "c++/".
        routed = typed
        for spelling in (bare, f"{bare}/") if bare else (typed,):
            if route := is_valid_path(spelling):
                routed, request.resolver_match = spelling, route
                break
        request.path = request.path.removesuffix(typed) + routed
        request.path_info = routed
        return self.get_response(request)
