""" "My GCC": the version that a visitor has set once, kept in a cookie."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.encoding import escape_uri_path
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.views.decorators.http import require_POST

from bugarchive.errors import UserError
from bugarchive.gcc.versions import Version, read_version, users_version

VERSION_COOKIE = "gcc"
COOKIE_SECONDS = 365 * 24 * 3600
MAX_FORM_BYTES = 1024 * 1024


def remembered_gcc(request: HttpRequest) -> Version | None:
    return read_version(request.COOKIES.get(VERSION_COOKIE))


def asked_gcc(request: HttpRequest) -> Version | None:
    """The version in the page's address, by which an answer is shared, or else "my GCC"."""
    return users_version(request.GET.get("gcc")) or remembered_gcc(request)


def remember_gcc(request: HttpRequest, response: HttpResponse, version: Version | None) -> None:
    """With no version, it is forgotten."""
    value, seconds = (version.label, COOKIE_SECONDS) if version else ("", 0)
    secure = request.is_secure()
    response.set_cookie(
        VERSION_COOKIE, value, seconds, secure=secure, httponly=True, samesite="Lax"
    )


def way_back(request: HttpRequest) -> str:
    """This page's address, less a version that would overrule the one being set."""
    kept = urlencode([pair for pair in request.GET.lists() if pair[0] != "gcc"], doseq=True)
    return f"{escape_uri_path(request.path)}{'?' * bool(kept)}{kept}"


@require_POST
def set_my_gcc(request: HttpRequest) -> HttpResponse:
    """Takes the header's form, and goes back to the page that it was on."""
    if request.headers.get("Sec-Fetch-Site") == "cross-site":
        raise UserError("another site cannot set your GCC")
    if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_FORM_BYTES:
        raise UserError("the form is far longer than a version and an address")
    version, back = users_version(request.POST.get("gcc")), request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    response = HttpResponseRedirect(back if is_ours else reverse("home"), status=303)
    remember_gcc(request, response, version)
    return response
