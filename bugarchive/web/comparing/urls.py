from django.urls import path

from bugarchive.web.comparing import api, views  # noqa: F401 (api registers the converter)

urlpatterns = [
    path("compare", views.compare_page, name="compare"),
    path("compare.csv", views.compare_csv, name="compare-csv"),
    path("releases/<release:name>", views.release_page, name="release-changes"),
]
