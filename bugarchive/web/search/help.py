"""What explains the search box, to people and to browsers."""

import re
from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.archive.models import Crash
from bugarchive.archive.queries.revision_links import links_of_bug
from bugarchive.search.finding import Search, bugs_of, find_keys
from bugarchive.search.index import IndexUnavailable
from bugarchive.search.query import MAX_DEPTH, MAX_LENGTH, MAX_TERMS
from bugarchive.search.query.fields import FIELDS
from bugarchive.web.search.addresses import site_url
from bugarchive.web.search.exports import FEED_ENTRIES, MAX_CSV_ROWS

SAMPLE_CRASH = "in tsubst_copy, at cp/pt.cc:17004"
_SAMPLE = re.compile(rf"107661|(?:fixed-by:)?r13-3358|{re.escape(SAMPLE_CRASH)}")
# Title, then (example, meaning).
SECTIONS = (
    (
        "Words",
        (
            ("lambda crash", "Both words, in the summary or in any comments"),
            ('"wrong code"', "A phrase, also across a line break"),
            ("-flto -O2", "Flags, matched whole. A hyphen does not negate a word"),
            ("std::vector<bool>", "Compiler text is searched as it is written"),
            ("tsubst_pack", "That name first, then longer ones such as tsubst_pack_expansion"),
        ),
    ),
    (
        "Combining",
        (
            ("lambda ICE OR segfault", "OR binds tighter than the AND between words"),
            ("lambda NOT template", "Without a word"),
            ("ICE -component:c++", "Without a field's value"),
            ("(generic lambda) OR closure", "Parentheses group"),
            ("component:c,c++", "Any of a list"),
        ),
    ),
    (
        "Short forms",
        (
            ("P1-3 regression:16", "Priorities"),
            (":fortran", "A component"),
            ("@ada", "An assignee, by login, name or address"),
            ("NEW,ASSIGNED loop", "Statuses or resolutions in capitals, as the first word"),
            ("OPEN loop", "Open bugs only. ALL, which includes closed ones, is the default"),
            ("comp:c++ res:dup", "Three letters of a name or a choice, if only one fits"),
        ),
    ),
    (
        "Dates",
        (
            ("opened:2026-10", "In a year, a month, a day, or a week such as 2026-W12, in UTC"),
            ("changed:<-2w", "Over two weeks ago; with > it is since then. Also h, d, m and y"),
            ("is:open changed:<2026-11", "Before; also >, >= and <="),
            ("opened:2018..2019-06", "A range, both ends included"),
        ),
    ),
    (
        "Jumps",
        (
            ("PR 107661", "A bug's number, name or Bugzilla address goes to its page"),
            ("r13-3358", "A revision, in any spelling, goes to its page"),
            (f"internal compiler error: {SAMPLE_CRASH}", "An ICE line or a whole log is matched"),
            ('"r13-3358"', "In quotes, any of these is searched as text"),
        ),
    ),
)


@require_safe
def help_page(request: HttpRequest) -> HttpResponse:
    """The query language by examples, each a link that finds something."""
    ours = _samples_of_this_archive()

    def shown(example: str) -> str:
        return _SAMPLE.sub(lambda sample: ours.get(sample[0], sample[0]), example)

    limits = {"length": MAX_LENGTH, "terms": MAX_TERMS, "depth": MAX_DEPTH}
    context = {
        "sections": [(title, [(shown(e), says) for e, says in rows]) for title, rows in SECTIONS],
        "fields": [(shown(field.example), field) for field in FIELDS],
        "limits": limits | {"rows": MAX_CSV_ROWS, "entries": FEED_ENTRIES},
    }
    return render(request, "search/help.html", context)


def _samples_of_this_archive() -> dict[str, str]:
    """What to put for the bug, the revisions and the crash in examples: no archive has them all."""
    ours = {}
    with suppress(IndexUnavailable):
        for bug in bugs_of(find_keys(Search("has:culprit has:fix tracker:gcc.gnu.org"), 1)):
            links = links_of_bug(bug.key)
            ours["107661"] = str(bug.number)
            if links.caused and links.fixed:
                ours["r13-3358"] = links.caused[0].revision.label
                ours["fixed-by:r13-3358"] = f"fixed-by:{links.fixed[0].revision.label}"
    if crash := Crash.objects.filter(message__startswith="in ", line__isnull=False).last():
        ours[SAMPLE_CRASH] = crash.message
    return ours


@require_safe
def opensearch(request: HttpRequest) -> HttpResponse:
    content_type = "application/opensearchdescription+xml; charset=utf-8"
    return render(request, "search/opensearch.xml", {"site": site_url(request)}, content_type)
