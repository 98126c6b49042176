"""The page that matches a log, and the pages of crash sites."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe

from bugarchive.archive.queries.coverage import coverage
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.errors import UserError
from bugarchive.gcc.versions import read_version
from bugarchive.matching import (
    MAX_LOG_BYTES,
    Hints,
    LogBatch,
    LogTable,
    LogTooLarge,
    bugs_at,
    count_crash_sites,
    crash_site,
    match_logs,
    match_single,
    top_crash_sites,
)
from bugarchive.matching.logs import BatchTooLarge
from bugarchive.web.matching.batches import batch_json
from bugarchive.web.matching.tables import table_csv, table_out
from bugarchive.web.matching.uploads import (
    MAX_FILES,
    MAX_LOOKUPS,
    MAX_UNPACKED_BYTES,
    form_logs,
    pasted_log,
)
from bugarchive.web.my_gcc import remember_gcc, remembered_gcc

LONGEST_FIELD = 100
# A longer log is not sent back in the form.
LONGEST_ECHO = 100_000
PAGE_SIZE = 100
LIMITS = {
    "megabytes": MAX_LOG_BYTES >> 20,
    "unpacked": MAX_UNPACKED_BYTES >> 20,
    "files": MAX_FILES,
}


@require_http_methods(["GET", "HEAD", "POST"])
def match_page(request: HttpRequest) -> HttpResponse:
    mine = remembered_gcc(request)
    remembered = mine.label if mine else ""
    # "My GCC" is not put in the version field, where it would overrule the log's own version.
    context: dict[str, object] = {**LIMITS}
    status, typed = 200, None
    try:
        is_post = request.method == "POST"
        batch = form_logs(request) if is_post else pasted_log(request.GET.get("log", ""))
        form = request.POST if is_post else request.GET
        gcc, target = (form.get(name, "").strip()[:LONGEST_FIELD] for name in ("gcc", "target"))
        # Only this page's form can ask to forget the version, by an emptied field.
        is_stated = bool(gcc) or ("target" in form and "was_empty" not in form)
        usual = "" if is_stated else remembered
        context |= {"gcc": gcc, "target": target, **_kept_in_form(request, form, batch)}
        if is_post or form.get("log", "").strip():
            hints = Hints.given(gcc, target, request.GET.get("tracker"), usual)
            if form.get("format") in ("csv", "json"):
                return _download(match_logs(batch, hints, most_lookups=MAX_LOOKUPS), form["format"])
            context |= _found(batch, hints)
            if is_stated:
                context["my_gcc"] = hints.version
                typed = hints.version.label if hints.version else ""
    except UserError as error:
        context["problem"] = str(error)
        status = 413 if isinstance(error, LogTooLarge | BatchTooLarge) else 400
    response = render(request, "matching/match.html", context, status=status)
    # Back shows a form's reply only from the browser's own cache. Nobody else may keep it.
    response["Cache-Control"] = "private, no-cache"
    if typed is not None and typed != remembered:
        remember_gcc(request, response, read_version(typed))
    return response


def _kept_in_form(request: HttpRequest, form: QueryDict, batch: LogBatch) -> dict[str, object]:
    """A short paste goes back as it came. Of anything else, the form carries what was read."""
    has_files = request.content_type == "multipart/form-data" and request.FILES
    pasted = form.get("log", "")
    if not has_files and len(pasted) <= LONGEST_ECHO and (pasted.strip() or "read" not in form):
        return {"log": pasted}
    return {"read": batch_json(batch).decode(), "batch": batch}


def _found(batch: LogBatch, hints: Hints) -> dict[str, object]:
    if batch.is_single:
        return {"match": match_single(batch, hints), "damage": batch.unreadable}
    return {"table": match_logs(batch, hints, most_lookups=MAX_LOOKUPS)}


def _download(table: LogTable, form: str) -> HttpResponse:
    out = table_out(table)
    return HttpResponse(
        table_csv(out) if form == "csv" else out.model_dump_json(),
        content_type="text/csv; charset=utf-8" if form == "csv" else "application/json",
        headers={
            "Content-Disposition": f'attachment; filename="failures.{form}"',
            "Cache-Control": "no-store",
        },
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
