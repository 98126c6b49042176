"""The API's root: it gathers the routes, and turns errors into JSON replies."""

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from bugarchive.errors import UserError
from bugarchive.web.api import bug_routes, revision_routes
from bugarchive.web.comparing import api as comparing
from bugarchive.web.matching import api as matching
from bugarchive.web.middleware import status_of
from bugarchive.web.reports import api as reports
from bugarchive.web.search import api as search
from bugarchive.web.search import similar

# Ninja's own docs page loads its script from another host, so /api/ is a page of ours.
api = NinjaAPI(title="bugarchive", version="1", docs_url=None, urls_namespace="api")
for module in (bug_routes, revision_routes, search, similar, matching, comparing, reports):
    api.add_router("", module.router)


def _refuse(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    reason, status = str(error), 400
    match error:
        case UserError():
            status = status_of(error)
        case Http404():
            status = 404
        case HttpError():
            status = error.status_code
        case ValidationError():
            reason = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors)
    return api.create_response(request, {"error": reason}, status=status)


for kind in (UserError, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, _refuse)
