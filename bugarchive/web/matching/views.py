"""The page that matches a log, and the pages of crash sites."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe

from bugarchive.archive.queries.coverage import coverage
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.errors import UserError
from bugarchive.matching import (
    MAX_LOG_BYTES,
    LogTooLarge,
    bugs_at,
    count_crash_sites,
    crash_site,
    match_log,
    top_crash_sites,
)
from bugarchive.web.matching.uploads import form_log

VERSION_COOKIE = "gcc"
COOKIE_SECONDS = 365 * 24 * 3600
LONGEST_FIELD = 100
# A longer log is not sent back in the form.
LONGEST_ECHO = 100_000
PAGE_SIZE = 100


@require_http_methods(["GET", "HEAD", "POST"])
def match_page(request: HttpRequest) -> HttpResponse:
    remembered = request.COOKIES.get(VERSION_COOKIE, "")[:LONGEST_FIELD]
    context: dict[str, object] = {"gcc": remembered, "megabytes": MAX_LOG_BYTES >> 20}
    status, typed = 200, None
    try:
        log = form_log(request) if request.method == "POST" else request.GET.get("log", "")
        form = request.POST if request.method == "POST" else request.GET
        gcc, target = (form.get(name, "").strip()[:LONGEST_FIELD] for name in ("gcc", "target"))
        # Only this page's form can ask to forget the version, by an emptied field.
        is_stated = bool(gcc) or "target" in form
        usual = "" if is_stated else remembered
        echo = log if len(log) <= LONGEST_ECHO else ""
        context |= {"gcc": gcc or usual, "target": target, "log": echo}
        if log.strip() or request.method == "POST":
            tracker = request.GET.get("tracker")
            match = match_log(log, gcc=gcc, target=target, tracker=tracker, usual_gcc=usual)
            context["match"] = match
            if is_stated:
                typed = str(match.version) if gcc else ""
    except UserError as error:
        context["problem"], status = str(error), 413 if isinstance(error, LogTooLarge) else 400
    response = render(request, "matching/match.html", context, status=status)
    response["Cache-Control"] = "no-store"
    if typed is not None and typed != remembered:
        _remember(response, typed, is_secure=request.is_secure())
    return response


def _remember(response: HttpResponse, gcc: str, *, is_secure: bool) -> None:
    seconds = COOKIE_SECONDS if gcc else 0
    response.set_cookie(
        VERSION_COOKIE, gcc, seconds, secure=is_secure, httponly=True, samesite="Lax"
    )


@require_safe
def crash_sites_page(request: HttpRequest) -> HttpResponse:
    if "site" in request.GET:
        return _site_page(request, request.GET["site"])
    by_open = request.GET.get("sort", "open" if coverage().knows_most_states else "all") != "all"
    page = Paginator(range(count_crash_sites()), PAGE_SIZE).get_page(request.GET.get("page"))
    sites = top_crash_sites(PAGE_SIZE, (page.number - 1) * PAGE_SIZE, by_open=by_open)
    context = {"sites": sites, "page": page, "by_open": by_open}
    return render(request, "matching/sites.html", context)


def _site_page(request: HttpRequest, key: str) -> HttpResponse:
    site = crash_site(key)
    if site is None:
        raise NotFound("no bug in the archive crashes there")
    only_open = request.GET.get("open") == "1"
    page = Paginator(bugs_at(key, only_open=only_open), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"site": site, "page": page, "bugs": list(page), "only_open": only_open}
    return render(request, "matching/site.html", context)
