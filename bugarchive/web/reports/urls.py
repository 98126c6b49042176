from django.urls import path, re_path

from bugarchive.web.reports import digests, feeds, people, releases, subscribing, triage

urlpatterns = [
    path("digests/", digests.digest_page, name="digests"),
    path("digests/feed.atom", feeds.digest_feed, name="digest-feed"),
    re_path(
        r"^digests/(?P<name>[^/]+)\.(?P<form>txt|md)$", digests.digest_text, name="digest-text"
    ),
    path("digests/<name>", digests.digest_page, name="digest"),
    path("digests/undated/bugs", digests.undated_list, name="undated-list"),
    path("digests/<name>/<which>", digests.week_list, name="digest-list"),
    path("releases/", releases.release_index, name="releases"),
    path("releases/open", releases.index_list, name="releases-list"),
    path("releases/<branch>", releases.release_page, name="release"),
    path("releases/<branch>/bugs", releases.release_list, name="release-list"),
    path("triage/", triage.triage_index, name="triage"),
    path("triage/<slug>", triage.triage_page, name="triage-list"),
    path("people/<path:address>/feed.atom", feeds.person_feed, name="person-feed"),
    path("people/<path:address>", people.person_page, name="person"),
    path("bugs/<int:number>/answer.atom", feeds.answer_feed, name="answer-feed"),
    path("subscribe", subscribing.subscribe_page, name="subscribe"),
    path("subscribe/<token>", subscribing.confirm_page, name="confirm"),
    path("manage/<token>", subscribing.manage_page, name="manage"),
    path("unsubscribe/<token>", subscribing.unsubscribe_page, name="unsubscribe"),
]
