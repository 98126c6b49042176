import gzip
import re
from hashlib import sha256
from urllib.parse import quote
from urllib.robotparser import RobotFileParser

import pytest
from bs4 import BeautifulSoup
from jinja2 import DictLoader

from bugarchive.archive.models import Message
from bugarchive.web.jinja import environment
from tests.bugmail.mails import multipart
from tests.support.bugzilla import ADA, Person, Thread, as_extract
from tests.support.lives import CRASH, crowd, family, regression

MARKUP = '<script>alert(1)</script><img src=x onerror="alert(1)">'
PAGES = ["/", "/revisions/", "/components/", "/messages/unread", "/api/"]


def page(client, path, status=200):
    response = client.get(path)
    assert response.status_code == status
    return BeautifulSoup(response.content, "lxml")


def words(element):
    return " ".join(element.get_text(" ").split())


def test_an_empty_archive_says_what_to_do(archive, client):
    for path in PAGES:
        page(client, path)
    assert "bugarchive ingest PATH" in words(page(client, "/"))


def test_a_bugs_page_answers_first(archive, client):
    archive.add(*family())
    bug = page(client, "/bugs/100")
    assert "Caused by r12-500 says comment 1" in words(bug.select_one(".verdicts"))
    assert [words(row) for row in bug.select(".branches tbody tr")] == [
        "GCC 14 fixed in 14.1 r14-900 on trunk, comment 2",
        "GCC 13 fixed in 13.5 r13-8000 comment 3",
        "GCC 12 still affected fails 12.1.0",
        "GCC 11 known to work works 11.4.0",
    ]
    assert "frob_range" in words(bug.select_one(".crash"))
    assert [comment["id"] for comment in bug.select("article")] == [f"c{n}" for n in range(6)]


def test_an_answer_that_begins_with_a_revision_keeps_its_spelling(archive, client):
    bug = Thread(1, "Melts", status="NEW")
    archive.add(bug.file("2026-03-02", "Hot."), bug.commit("2026-03-03", "r16-900", "ab" * 20))
    assert words(page(client, "/bugs/1?gcc=16.1").select_one(".your-gcc p")).startswith(
        "r16-900 was"
    )


def test_a_bugs_page_says_which_comments_it_lacks(archive, client):
    archive.add(as_extract(regression().mails[4]))
    note = words(page(client, "/bugs/100").select_one(".thread .note"))
    assert "lacks the description and comments 1–2, and there may be later ones" in note


def test_a_reporter_is_named_once_any_comment_gives_the_name(archive, client):
    bug = Thread(1, "Melts")
    archive.add(bug.file("2026-03-02", "Hot.", who=ADA), bug.update("2026-03-03", "Very.", who=ADA))
    assert [link.text for link in page(client, "/bugs/1").select(".person")] == ["Ada Quill"] * 3


def test_a_revision_in_a_comment_has_its_commits_subject(archive, client):
    archive.add(regression(), Thread(1, "Melts").file("2026-04-01", "Try r14-900 or r14-901."))
    links = page(client, "/bugs/1").select("#c0 a[href^='/revisions/']")
    assert [link.get("title") for link in links] == ["vrp: Clamp shifts [PR100]", None]


def test_mass_edits_fold_into_one_line(archive, client):
    bug = Thread(1, "[12 Regression] Melts", milestone="12.2")
    for minor in (2, 3):
        notice = f"GCC 12.{minor} is being released, retargeting bugs to GCC 12.{minor + 1}."
        bug.update(f"2026-0{minor}-01", notice, milestone=f"12.{minor + 1}")
    archive.add(bug)
    thread = page(client, "/bugs/1").select_one(".thread")
    assert words(thread.summary).startswith("2 mass edits")
    assert thread.select_one("#c2") and not thread.select("article")


def test_lookalikes_go_by_crash_or_else_by_text(archive, client):
    archive.add(
        regression(),
        Thread(1, "Shift kills the compiler").file("2026-03-09", CRASH),
        Thread(2, "Coarray teams leak handles").file("2026-03-09", "Coarray teams leak handles."),
        Thread(3, "Coarray teams leak their handles").file("2026-03-09", "Handles of teams leak."),
        *crowd(10)[1:5],
    )
    for number, heading, other in ((1, "Possible duplicates", 100), (2, "similar text", 3)):
        found = page(client, f"/bugs/{number}").find("h2", string=re.compile(heading))
        assert found.find_next("a")["href"] == f"/bugs/{other}"


@pytest.mark.parametrize("form", [bytes, as_extract])
@pytest.mark.parametrize("path", ["/", "/revisions/", "/components/", "/components/c++"])
def test_every_count_leads_to_exactly_its_bugs(archive, client, path, form):
    archive.add(*(form(mail) for bug in family() for mail in bug.mails))
    counts = [a for a in page(client, path).select('a[href^="/search?"]') if a.text.isdigit()]
    assert counts
    for link in counts:
        assert client.get("/api" + link["href"]).json()["total"] == int(link.text), link


def test_undated_extracts_alone_make_a_useful_home(archive, client):
    archive.add(*(as_extract(mail) for mail in crowd(20)[:40]))
    home = words(page(client, "/"))
    assert "20 bugs from 40 messages without dates" in home
    assert all(text in home for text in ("GCC 14", "r14-20", "frob_range", "Widget 19 melts"))


def test_mail_text_stays_text_and_addresses_are_hidden(archive, client):
    who = Person(f"Eve {MARKUP}".replace("<", "(").replace(">", ")"), "eve@example.org")
    bug = Thread(1, f"{MARKUP} eve@example.org since r14-1", see_also="javascript:alert(1)")
    bug.file("2026-03-02", f"{MARKUP}\n\nWrite to eve@example.org. javascript:alert(1)", who=who)
    bug.update("2026-03-03", assignee=who, target=MARKUP)
    bug.commit("2026-03-04", "r14-1", "a1" * 20, subject=f"{MARKUP} [PR1]", author=who)
    archive.add(bug, f"From: eve@example.org\nSubject: {MARKUP}\n\n{MARKUP}\n".encode())
    messages = [f"/messages/{message.content_hash}" for message in Message.objects.all()]
    for path in [*PAGES, "/bugs/1", "/revisions/r14-1", "/components/c++", *messages]:
        response = client.get(path)
        shown = BeautifulSoup(response.content, "lxml").main
        assert not shown.select("script, img, a[href^=javascript]"), path
        assert b"eve@example.org" not in response.content, path
        assert response["Content-Security-Policy"].startswith("default-src 'none'")


def test_a_senders_html_is_cleaned_and_sandboxed(archive, client):
    html = f'<b>Bold</b>{MARKUP}<a href="mailto:eve&#64;example.org">eve&#64;example.org</a>'
    mail = f"From: eve@example.org\nSubject: Hi\nContent-Type: text/html\n\n{html}\n".encode()
    archive.add(mail)
    frame = page(client, f"/messages/{sha256(mail).hexdigest()}").iframe
    response = client.get(frame["src"])
    allowed = ["allow-popups", "allow-popups-to-escape-sandbox"]
    assert frame["sandbox"] == allowed
    assert response["Content-Security-Policy"].startswith(f"sandbox {' '.join(allowed)};")
    assert "<b>Bold</b><a>eve at example dot org</a>" in response.text
    assert "alert" not in response.text


def test_an_original_names_its_attachments_and_its_links_leave_the_frame(archive, client):
    html = (
        '<base href="https://bugs.example.org/"><a href="attachment.cgi?id=5" target=_self>It</a>'
    )
    mail = multipart(
        ("text/html", html),
        ('text/plain; name="=?utf-8?q?<Zo=C3=AB>.ii?="', "int i;"),
        ("application/pgp-signature", "signed"),
    )
    archive.add(mail)
    original = page(client, f"/messages/{sha256(mail).hexdigest()}")
    assert "<Zoë>.ii (text/plain), no name (application/pgp-signature)" in words(original.dl)
    link = page(client, original.iframe["src"]).a
    assert link["href"] == "https://bugs.example.org/attachment.cgi?id=5"
    assert link["target"] == "_blank" and "noopener" in link["rel"]


def test_a_subscribers_own_details_stay_private(archive, client):
    mail = (
        b"Received: from laptop.example.org\nFrom: robot@example.org\n"
        b"To: Secret Reader <s@example.org>\n"
        b"Subject: Password\n\nhttps://bugs.example.org/token.cgi?t=s3cret&a=cfmpw\n"
    )
    archive.add(mail)
    shown = words(page(client, f"/messages/{sha256(mail).hexdigest()}"))
    assert not any(secret in shown for secret in ("laptop", "Secret Reader", "s3cret"))


def test_mail_that_gave_no_bug_is_listed_with_its_reason(archive, client):
    archive.add(b"From: ada@example.org\nSubject: Lunch?\n\nNoon.\n")
    assert words(page(client, "/messages/unread").tbody).startswith(
        f"Lunch? {Message.objects.get().reason}"
    )
    assert "No message failed" in words(page(client, "/messages/unread?only=failed"))


@pytest.mark.parametrize(
    "path", ["/PR100", "/show_bug.cgi?id=100", "/bugzilla/show_bug.cgi?id=100"]
)
def test_bugzillas_addresses_redirect(archive, client, path):
    assert client.get(path)["Location"] == "/bugs/100"


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/bugs/5", 404),
        ("/bugs/" + "9" * 20, 404),
        ("/bugs/b.example.org/100", 404),
        ("/revisions/r99-1", 404),
        ("/revisions/nonsense", 404),
        ("/components/none", 404),
        ("/messages/" + "0" * 64, 404),
        ("/nowhere", 404),
        ("/show_bug.cgi?id=x", 400),
        ("/bugs/100?tracker=a+b", 400),
    ],
)
def test_mistakes_get_a_real_page(archive, client, path, status):
    archive.add(regression())
    assert page(client, path, status).select_one("main h1")


def test_a_fault_of_ours_gets_a_real_page(archive, client, monkeypatch):
    monkeypatch.setattr("bugarchive.web.pages.home.overview", lambda: 1 / 0)
    client.raise_request_exception = False
    shown = words(page(client, "/", 500))
    assert "went wrong on our side" in shown and "ZeroDivisionError" not in shown


def test_a_nul_in_the_address_is_refused(archive, client):
    assert client.get("/components/a%00b").status_code == 400


def test_pages_are_compressed_and_revalidated(archive, client):
    archive.add(regression())
    first = client.get("/bugs/100", headers={"accept-encoding": "gzip"})
    plain = client.get("/bugs/100")
    assert first["Content-Encoding"] == "gzip" and "Content-Encoding" not in plain
    assert gzip.decompress(first.content) == plain.content
    assert int(first["Content-Length"]) == len(first.content)
    assert all("Accept-Encoding" in each["Vary"] for each in (first, plain))
    assert first["ETag"] == f"W/{plain['ETag']}"
    assert client.get("/bugs/100", headers={"if-none-match": first["ETag"]}).status_code == 304


@pytest.mark.parametrize(
    ("path", "queries"),
    [
        ("/", 11),  # With no stored overview.
        ("/bugs/1000", 25),
        ("/revisions/r14-1", 7),
        ("/revisions/", 4),
        ("/components/c++", 6),
        ("/crashes", 5),
        (f"/match?gcc=13.2&log={quote(CRASH)}", 12),
    ],
)
def test_queries_do_not_grow_with_the_archive(
    archive, client, django_assert_max_num_queries, path, queries
):
    archive.add(*crowd(120))
    client.get(path)
    with django_assert_max_num_queries(queries):
        page(client, path)


def test_robots_keep_off_searches_but_not_bugs(client):
    rules = RobotFileParser()
    rules.parse(client.get("/robots.txt").text.splitlines())
    assert rules.can_fetch("*", "/bugs/100") and not rules.can_fetch("*", "/search?q=is:open")


def test_what_an_included_template_sets_stays_its_own():
    templates = {
        "page": '{% set n = 1 %}{% include "part" %}{{ n }}',
        "part": "{% set n = 2 %}{{ n }}",
    }
    assert environment(loader=DictLoader(templates)).get_template("page").render() == "21"
