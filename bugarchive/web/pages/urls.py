from django.urls import path, re_path
from django.views.generic import RedirectView

from bugarchive.web import monitoring, my_gcc
from bugarchive.web.pages import bug, components, home, messages, revision, service

HOST = r"(?P<tracker>[\w.-]{1,253})"
NUMBER = r"(?P<number>[0-9]{1,20})"
CONTENT_HASH = r"(?P<content_hash>[0-9a-f]{64})"

urlpatterns = [
    path("", home.home, name="home"),
    re_path(rf"^bugs/(?:{HOST}/)?{NUMBER}/?$", bug.bug_page, name="bug"),
    re_path(rf"^(?:PR|pr){NUMBER}$", bug.short_link),
    re_path(r"^(?:bugzilla/|bugs/)?show_bug\.cgi$", bug.bugzilla_link),
    path("bugs/", RedirectView.as_view(pattern_name="search")),
    path("revisions/", revision.culprits_page, name="culprits"),
    path("revisions/<path:spelling>", revision.revision_page, name="revision"),
    path("ranges/<path:typed>", revision.range_page, name="range"),
    path("components/", components.components_page, name="components"),
    path("components/<path:component>", components.component_page, name="component"),
    path("messages/unread", messages.unread_page, name="unread-mail"),
    re_path(rf"^messages/{CONTENT_HASH}$", messages.message_page, name="message"),
    re_path(rf"^messages/{CONTENT_HASH}/html$", messages.html_part, name="message-html"),
    path("my-gcc", my_gcc.set_my_gcc, name="my-gcc"),
    path("api/", service.api_page, name="api-overview"),
    path("healthz", monitoring.health_page, name="health"),
    path("metrics", monitoring.metrics_page, name="metrics"),
    path("robots.txt", service.robots),
    path("favicon.ico", service.favicon),
]
