"""Atom feeds of the digests, of a bug's answer, and of what one person has to attend to."""

from datetime import UTC, datetime

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html
from django.views.decorators.http import require_safe

from bugarchive.archive.models import Message
from bugarchive.archive.queries.answers import Assessor
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.lookup import find_bug
from bugarchive.bugmail.addresses import disguise, hide_addresses
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.errors import UserError
from bugarchive.gcc.versions import Version, users_version
from bugarchive.links import bug_path, person_path
from bugarchive.reports.digest.selection import digest_named
from bugarchive.reports.digest.undated import UNDATED, last_undated_ingest
from bugarchive.reports.digest.weekly import latest_period
from bugarchive.reports.known_values import check_query
from bugarchive.reports.outlooks import outlook_changes
from bugarchive.reports.past import mail_dates
from bugarchive.reports.past_filter import tidy_query
from bugarchive.reports.paths import Paths
from bugarchive.reports.weeks import CalendarPeriod, Month, Week, second_of
from bugarchive.reports.wording.html import as_html
from bugarchive.reports.wording.layout import document_of
from bugarchive.reports.wording.phrases import outlook_headline, remark_text
from bugarchive.web.filters import capfirst
from bugarchive.web.reports.listing import tracker_of
from bugarchive.web.reports.people import DUTY_TITLES, name_of, profile_for
from bugarchive.web.reports.triage import shown_items
from bugarchive.web.search.addresses import site_url

FEED_DIGESTS = 4
BUGS_A_DUTY = 50


class _Feed(Atom1Feed):
    def latest_post_date(self) -> datetime:
        """Django's default for an empty feed is now, which would change its ETag every second."""
        return super().latest_post_date() if self.items else datetime.fromtimestamp(0, UTC)

    def add_entry(self, title: str, link: str, identity: str, html: str, when: datetime) -> None:
        self.add_item(title, link, html, unique_id=identity, updateddate=when)

    def response(self) -> HttpResponse:
        return HttpResponse(self.writeString("utf-8"), content_type=self.content_type)


@require_safe
def digest_feed(request: HttpRequest) -> HttpResponse:
    tracker, site = tracker_of(request), site_url(request)
    check_query(query := tidy_query(request.GET.get("q", "")))
    version, is_monthly = users_version(request.GET.get("gcc")), request.GET.get("every") == "month"
    paths = Paths(tracker, q=query, gcc=version and version.label)
    title = "Regression digests" + (f" ({query})" if query else "")
    title += f" for GCC {version.label}" if version else ""
    link, own = site + paths("digests"), site + paths("digest-feed", every="month" * is_monthly)
    feed = _Feed(title, link, None, author_name="bugarchive", feed_url=own)
    for name, when in _editions(tracker, Month if is_monthly else Week):
        title, path, html = _rendered(name, tracker, query, version, site)
        # The undated digest is news again in each week that adds to it.
        identity = site + path + (f"#{Week.of(when)}" if name == UNDATED else "")
        feed.add_entry(title, site + path, identity, html, when)
    return feed.response()


def _editions(tracker: str, kind: type[CalendarPeriod]) -> list[tuple[str, datetime]]:
    if not (mail := mail_dates(tracker)):
        ingested = last_undated_ingest(tracker)
        return [(UNDATED, ingested)] if ingested else []
    periods = [latest_period(mail, kind)]
    while len(periods) < FEED_DIGESTS and periods[-1].start > mail.first:
        periods.append(periods[-1].previous)
    return [(str(period), min(period.end, mail.last)) for period in periods]


@until_archive_changes
def _rendered(
    name: str, tracker: str, query: str, version: Version | None, site: str
) -> tuple[str, str, str]:
    document = document_of(digest_named(name, tracker, query, version))
    return document.title, document.path, as_html(document, site, is_page=False)


@require_safe
def answer_feed(request: HttpRequest, number: int) -> HttpResponse:
    """One entry for each change of a bug's answer for one version, and none for mere comments."""
    if not (version := users_version(request.GET.get("gcc"))):
        raise UserError("this feed needs your version of GCC: add ?gcc=14.2")
    bug, site = find_bug(number, GCC_TRACKER), site_url(request)
    paths = Paths(None, gcc=version.label)
    link, own = site + paths("bug", number), site + paths("answer-feed", number)
    title = f"Bug {number} and GCC {version.label}: {hide_addresses(bug.title)}"
    feed = _Feed(title, link, None, author_name="bugarchive", feed_url=own)
    received = Message.objects.filter(bug_key=bug.key).aggregate(last=Max("received"))["last"]
    for when, outlook in reversed(outlook_changes(bug.key, Assessor(version))):
        answer = outlook.answer
        # Mail that comes late can change the answer of a past time, and that is news too.
        told = f"{outlook.standing}-{len(outlook.picks)}-{len(outlook.on_branch)}"
        feed.add_entry(
            f"Bug {number}: GCC {version.label} {outlook_headline(outlook)}",
            link,
            f"{link}#{second_of(when) if when else UNDATED}-{told}",
            format_html("<p>{}.</p><pre>{}</pre>", capfirst(answer.text), answer.command or ""),
            when or received,
        )
    return feed.response()


@require_safe
def person_feed(request: HttpRequest, address: str) -> HttpResponse:
    """A person's duties. A bug is an entry for each list that it is on, so joining one is news."""
    profile, site = profile_for(request, address), site_url(request)
    link = site + person_path(profile.person.address)
    paths = Paths(request.GET.get("tracker"))
    own = site + paths("person-feed", disguise(profile.person.address))
    feed = _Feed(f"Bugs for {name_of(profile)}", link, None, author_name="bugarchive", feed_url=own)
    for duty, findings in profile.duties.items():
        shown = shown_items(sorted(findings, key=lambda finding: -finding.key)[:BUGS_A_DUTY])
        # Atom requires a date. For undated mail, the time of its ingest is the only one there is.
        mail = Message.objects.filter(
            bug_key__in=[s.item.bug.key for s in shown if not s.item.bug.changed]
        )
        received = dict(mail.values_list("bug_key").annotate(Max("received")))
        for each in shown:
            bug = each.item.bug
            facts = (bug.component, bug.priority, remark_text(each.remark))
            told = hide_addresses(", ".join(filter(None, facts)))
            feed.add_entry(
                f"{bug.number}: {hide_addresses(bug.title)}",
                site + bug_path(bug.tracker, bug.number),
                f"{link}#{duty}-{bug.key}",
                format_html("<p>{}</p><p>{}</p>", DUTY_TITLES[duty], told),
                bug.changed or received[bug.key],
            )
    return feed.response()
