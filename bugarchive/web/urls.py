from django.urls import include, path

from bugarchive.web.api.root import api

urlpatterns = [
    path("", include("bugarchive.web.pages.urls")),
    path("", include("bugarchive.web.comments.urls")),
    path("", include("bugarchive.web.search.urls")),
    path("", include("bugarchive.web.matching.urls")),
    path("", include("bugarchive.web.comparing.urls")),
    path("", include("bugarchive.web.reports.urls")),
    path("api/", api.urls),
]
