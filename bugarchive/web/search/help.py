"""What explains the search box, to people and to browsers."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.search.query import MAX_DEPTH, MAX_LENGTH, MAX_TERMS
from bugarchive.search.query.fields import FIELDS
from bugarchive.web.search.addresses import site_url
from bugarchive.web.search.exports import MAX_CSV_ROWS

# Title, then (example, meaning).
SECTIONS = (
    (
        "Words",
        (
            ("lambda constexpr", "Both words, in the summary or in any comments"),
            ('"wrong code"', "A phrase, also across a line break"),
            ("-fno-tree-vrp -O2", "Flags, matched whole. A hyphen does not negate a word"),
            ("std::vector<int>", "Compiler text is searched as it is written"),
            ("tsubst_copy", "That name first, then longer ones such as tsubst_copy_and_build"),
        ),
    ),
    (
        "Combining",
        (
            ("lambda ICE OR segfault", "OR binds tighter than the AND between words"),
            ("lambda NOT template", "Without a word"),
            ("lambda -component:c++", "Without a field's value"),
            ("(lambda capture) OR closure", "Parentheses group"),
            ("component:c,c++", "Any of a list"),
        ),
    ),
    (
        "Short forms",
        (
            ("P1-3 regression:16", "Priorities"),
            (":fortran", "A component"),
            ("@ada", "An assignee, by login, name or address"),
            ("NEW,ASSIGNED vectorizer", "Statuses or resolutions in capitals, as the first word"),
            ("OPEN vectorizer", "Open bugs only. ALL, which includes closed ones, is the default"),
            ("comp:c++ res:dup", "Three letters of a name or a choice, if only one fits"),
        ),
    ),
    (
        "Dates",
        (
            ("opened:2026-03", "In a year, a month, a day, or a week such as 2026-W12, in UTC"),
            ("changed:>-2w", "In the last two weeks; also h, d, m and y"),
            ("is:open changed:<-1y", "Silent for a year"),
            ("opened:2024..2025-06", "A range, both ends included"),
        ),
    ),
    (
        "Jumps",
        (
            ("PR c++/107661", "A bug's number, name or Bugzilla address goes to its page"),
            ("r13-3358", "A revision, in any spelling, goes to its page"),
            (
                "internal compiler error: in tsubst_copy, at cp/pt.cc:17004",
                "An ICE line is matched against known crashes",
            ),
            ('"107661"', "In quotes, any of these is searched as text"),
        ),
    ),
)


@require_safe
def help_page(request: HttpRequest) -> HttpResponse:
    limits = {"length": MAX_LENGTH, "terms": MAX_TERMS, "depth": MAX_DEPTH, "rows": MAX_CSV_ROWS}
    context = {"sections": SECTIONS, "fields": FIELDS, "limits": limits}
    return render(request, "search/help.html", context)


@require_safe
def opensearch(request: HttpRequest) -> HttpResponse:
    content_type = "application/opensearchdescription+xml; charset=utf-8"
    return render(request, "search/opensearch.xml", {"site": site_url(request)}, content_type)
