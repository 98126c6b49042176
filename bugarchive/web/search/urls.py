from django.urls import path

from bugarchive.web.search import exports, help, page, similar

urlpatterns = [
    path("search", page.search_page, name="search"),
    path("search.atom", exports.feed, name="search-feed"),
    path("search.csv", exports.spreadsheet, name="search-csv"),
    path("similar", similar.draft_page, name="similar"),
    path("help", help.help_page, name="search-help"),
    path("opensearch.xml", help.opensearch, name="opensearch"),
]
