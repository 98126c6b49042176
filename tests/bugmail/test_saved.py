"""Mail that gateways, lists and mail programs have been at gives what the clean mail gives."""

import base64
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import pytest
from django.core.management import call_command

from bugarchive.archive.ingest.run import ingest
from bugarchive.bugmail import identify, parse, read_original
from bugarchive.bugmail.dates import read_date
from bugarchive.bugmail.gateways import restore_links
from bugarchive.bugmail.list_digests import mails_in_digest
from bugarchive.sources import read_path

from .mails import ADA_SAYS, LINK, comment_mail, mail, multipart

SAVED = Path(__file__).parent / "saved"
DIGEST = {"From": "bugs-request@lists.example.org", "Subject": "Bugs Digest, Vol 5, Issue 7"}
MAILMAN_FOOTER = f"{'_' * 47}\nBugs mailing list\nbugs@lists.example.org\n"


@pytest.mark.parametrize("path", sorted(SAVED.iterdir()), ids=lambda path: path.name)
def test_every_way_of_saving_gives_the_same_comment(archive, client, path):
    assert ingest(read_path(path)).stored == 1
    (comment,) = client.get("/api/bugs/700101").json()["comments"]
    assert (comment["number"], comment["text"]) == (3, "Started with r15-2101.")
    assert comment["date"] == (None if path.suffix == ".txt" else "2024-09-02T10:15:00Z")


def safe_link(url):
    scanner = "https://nam12.safelinks.protection.outlook.com/"
    return f"{scanner}?url={quote(url, '')}&data=05%7Cme%40example.org%7C&sdata=a%2Fb%3D&reserved=0"


def proofpoint_1(url):
    return f"https://urldefense.proofpoint.com/v1/url?u={quote(url, ':/')}&k=a%3D%0A&r=b&s=c"


def proofpoint_2(url):
    dashed = quote(url).replace("-", "%2D").replace("_", "%5F").replace("%", "-").replace("/", "_")
    return f"https://urldefense.proofpoint.com/v2/url?u={dashed}&d=DwIF&r=a-b_c&e="


def proofpoint_3(url):
    taken = base64.urlsafe_b64encode("".join(c for c in url if c in "#+").encode()).decode()
    starred = url.replace("++", "**A").replace("#", "*")
    return f"https://urldefense.com/v3/__{starred}__;{taken.rstrip('=')}!!Ab_C!d-E$"


@pytest.mark.parametrize(
    "rewrite",
    [
        *(safe_link, proofpoint_1, proofpoint_2, proofpoint_3),
        lambda url: safe_link(proofpoint_3(url)),
        lambda url: proofpoint_2(safe_link(url)),
        lambda url: f"{url}<{safe_link(url)}>",
        lambda url: f"{proofpoint_3(url)} [gcc[.]gnu[.]org]",
        lambda url: f"https://linkprotect.cudasvc.com/url?a={quote(url, '')}&c=E,1,ab,,&typo=1",
    ],
)
def test_rewritten_links_are_restored(rewrite):
    other = "https://gcc.gnu.org/libstdc++/a-b_c?x=1&y=2#top"
    text = "{}\n\n" + ADA_SAYS + "\nSee {}. Or ({}), then.\n"
    clean = mail(text.format(LINK, other, other), X_Bugzilla_Type="changed")
    scanned = mail(text.format(*map(rewrite, (LINK, other, other))), X_Bugzilla_Type="changed")
    assert parse(scanned) == parse(clean)
    assert identify(scanned) == identify(clean)
    assert read_original(scanned).text == read_original(clean).text


def test_a_restored_link_adds_no_markup_and_no_lines():
    link = safe_link("https://example.org/?a=1&b=2").replace("&", "&amp;")
    restored = restore_links(f'<a href="{link}">', is_html=True)
    assert restored == '<a href="https://example.org/?a=1&amp;b=2">'
    for target in ('https://example.org/"><b>', f"https://example.org/\n\n{ADA_SAYS}"):
        assert restore_links(safe_link(target)) == safe_link(target)


@pytest.mark.parametrize(
    "footer",
    [MAILMAN_FOOTER, "\n-- \nTo leave, write to Zoë\n", "\nUnsubscribe\n", "Sent by a list"],
)
def test_a_footer_after_base64_is_dropped(footer):
    for length in range(1, 60):  # The last line has every length, and every padding.
        text = f"{LINK}\n\n{ADA_SAYS}\n{'x' * length}"
        body = base64.encodebytes(text.encode()).decode() + footer
        assert (
            parse(mail(body, Content_Transfer_Encoding="base64")).comments[0].text == "x" * length
        )


def test_a_stray_character_in_base64_cuts_nothing_off():
    body = base64.encodebytes(f"{LINK}\n\n{ADA_SAYS}\n{'x' * 400}".encode()).decode()
    damaged = mail(f"{body[:200]}!{body[200:]}", Content_Transfer_Encoding="base64")
    assert parse(damaged).comments[0].text == "x" * 400


@pytest.mark.parametrize(
    "written",
    [
        *("2024-09-23T14:15:00Z", "2024-09-23T16:15:00.250+02:00", "2024-09-23 10:15 EDT"),
        *("20240923T141500Z", "2024/09/23 14:15:00", "23.09.2024 16:15 +0200", "1727100900"),
        *("9/23/2024 2:15 PM", "23/09/2024, 14:15", "23-Sep-2024 14:15:00 +0000"),
        *("Mon, 23 Sep 2024 16:15:00 +02:00", "Mon, 23 Sep 2024 16:15:00 CEST"),
        *("Mon, 23 Sep 2024 19:45:00 GMT+0530", "Mon Sep 23 10:15:00 EDT 2024"),
        *("Monday, September 23, 2024 2:15 PM", "September 23rd, 2024 at 7:15:00 a.m. GMT-7"),
        *("Montag, 23. September 2024 um 14:15", "lun. 23 sept. 2024 14:15", "23 Sep 24 14:15 GMT"),
        *("Mon Sep 23 16:15:00 2024 +0200", "Mon, 23 Sep 2024 09:15:00 CDT"),
    ],
)
def test_dates_outside_the_standard(written):
    assert read_date(written) == datetime(2024, 9, 23, 14, 15, tzinfo=UTC)


@pytest.mark.parametrize("written", ["2/9/2024 14:15", "yesterday 14:15", "2024-13-45 14:15"])
def test_a_date_is_never_guessed(written):
    assert read_date(written) is None


def test_no_mail_is_sent_years_after_its_delivery():
    delivery = "by mx.example.org; Mon, 16 Mar 2026 09:00:05 +0000"
    for sent, told in ((2036, 2026), (2016, 2016)):
        dated = comment_mail("Hot.", Date=f"16 Mar {sent} 09:00 +0000", Received=delivery)
        assert parse(dated).date.year == told


PASTED = f"Zoë got this:\n\n{'-' * 30}\n\nMessage: 7\nFrom: a@example.org\nSubject: Hi\n\nText."
TEXTS = [PASTED, "Second.", f"Last.\n{'-' * 30}\nStill the last."]


def plain_digest(ending):
    kept = {"Content_Type": 'multipart/alternative;\n\tboundary="gone"'}
    messages = (f"Message: {n}\n{comment_mail(t, **kept).decode()}" for n, t in enumerate(TEXTS, 1))
    body = f"\n{'-' * 30}\n\n".join([*messages, ending])
    return f"Send mail to\n\tbugs@example.org\n\nToday's Topics:\n\n   1. A\n\n{'-' * 70}\n\n{body}"


def mime_digest(kind):
    parts = "".join(f"--in\n{kind}\n{comment_mail(text).decode()}\n" for text in TEXTS)
    return 'multipart/digest; boundary="in"', f"{parts}--in--\n"


@pytest.mark.parametrize(
    "digest",
    [
        mail(plain_digest(f"Subject: Digest Footer\n\n{MAILMAN_FOOTER}"), **DIGEST),
        mail(plain_digest(MAILMAN_FOOTER), "latin-1", **DIGEST),
        mail(
            base64.encodebytes(plain_digest("End of Bugs Digest, Vol 5\n****").encode()).decode(),
            Content_Transfer_Encoding="base64",
            **DIGEST,
        ),
        plain_digest("End of Bugs Digest, Vol 5\n****").encode(),
        multipart(
            ("text/plain", "Topics"), mime_digest("Content-Type: message/rfc822\n"), **DIGEST
        ),
        mail(mime_digest("")[1], Content_Type=mime_digest("")[0], Subject="This week"),
        multipart(*(("message/rfc822", comment_mail(text).decode()) for text in TEXTS), **DIGEST),
    ],
    ids=["plain", "latin-1", "base64", "no headers", "mime", "ezmlm", "flat"],
)
def test_a_list_digest_gives_its_mails(digest):
    assert [*map(parse, mails_in_digest(digest))] == [parse(comment_mail(text)) for text in TEXTS]


def test_a_digest_in_a_comment_or_a_reply_stays_text():
    text = plain_digest("End of Bugs Digest")
    assert not mails_in_digest(comment_mail(text))
    assert not mails_in_digest(f"{LINK}\n\n{ADA_SAYS}\n{text}".encode())
    assert not mails_in_digest(mail(text, Subject=f"Re: {DIGEST['Subject']}"))


def test_ingest_says_why_a_lookalike_gave_no_bug(archive, tmp_path, capsys):
    folder = tmp_path / "mail"
    folder.mkdir()
    (folder / "good.eml").write_bytes(comment_mail("Fine."))
    (folder / "reply.eml").write_bytes(mail("Thanks.", Subject="Re: [Bug c++/4242] Widget melts"))
    (folder / "scanned.eml").write_bytes(mail(f"https://scan.example.org/s/x1\n\n{ADA_SAYS}\nHm."))
    call_command("ingest", folder)
    (line,) = capsys.readouterr().err.splitlines()
    assert "scanned.eml gave no bug" in line and "lacks Bugzilla's link" in line
