"""The person page."""

from itertools import chain

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.archive.queries.lookup import NotFound, known_tracker
from bugarchive.bugmail.addresses import disguise, hide_addresses
from bugarchive.links import search_path
from bugarchive.reports.paths import Paths
from bugarchive.reports.people import Duty, Profile, UnknownPerson, profile_of
from bugarchive.reports.wording.document import Count
from bugarchive.web.reports.listing import page_of
from bugarchive.web.reports.triage import ITEMS_A_PAGE, shown_items

ITEMS_A_DUTY = 15
DUTY_TITLES = {
    Duty.BLAMED: "Open regressions whose summary blames their commit",
    Duty.BLAMED_IN_COMMENTS: "Open regressions where a comment blames their commit",
    Duty.BACKPORTS: "Backports owed",
    Duty.ASSIGNED: "Assigned bugs",
}
ROLE_WORDS = {
    "reporter": "Reported",
    "commenter": "Commented on",
    "assignee": "Assigned",
    "author": "Blamed in",
}


def profile_for(request: HttpRequest, address: str) -> Profile:
    tracker = request.GET.get("tracker")
    return profile_of(address, known_tracker(tracker) if tracker else None)


def name_of(profile: Profile) -> str:
    return hide_addresses(profile.person.name) or disguise(profile.person.address)


@require_safe
def person_page(request: HttpRequest, address: str) -> HttpResponse:
    try:
        profile = profile_for(request, address)
    except UnknownPerson as unknown:
        return render(request, "reports/unknown_person.html", {"unknown": unknown}, status=404)
    paths, address = Paths(request.GET.get("tracker")), disguise(profile.person.address)
    if which := request.GET.get("list"):
        return _duty_page(request, profile, which, paths("person", address))
    firsts = {duty: findings[:ITEMS_A_DUTY] for duty, findings in profile.duties.items()}
    shown = {each.item.finding: each for each in shown_items(list(chain(*firsts.values())))}
    duties = [
        (
            Count(
                len(profile.duties[duty]), paths("person", address, list=duty), DUTY_TITLES[duty]
            ),
            [shown[finding] for finding in findings if finding in shown],
        )
        for duty, findings in firsts.items()
        if findings
    ]
    context = {
        "profile": profile,
        "name": name_of(profile),
        "duties": duties,
        "searches": [
            (ROLE_WORDS[each.role], each.bugs, search_path(each.query))
            for each in profile.involvements
        ],
        "feed": paths("person-feed", address),
        "json": paths("api:get_person", address),
    }
    return render(request, "reports/person.html", context)


def _duty_page(request: HttpRequest, profile: Profile, which: str, back: str) -> HttpResponse:
    if which not in DUTY_TITLES:
        raise NotFound(f"a person's lists are {', '.join(Duty)}")
    page = page_of(request, profile.duties[Duty(which)], ITEMS_A_PAGE)
    context = {
        "title": DUTY_TITLES[Duty(which)],
        "parent": name_of(profile),
        "parent_path": back,
        "page": page,
        "items": shown_items(list(page)),
    }
    return render(request, "reports/findings.html", context)
