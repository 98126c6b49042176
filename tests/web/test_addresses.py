"""Addresses as people type them, and links to bugs that the archive lacks."""

import pytest
from bs4 import BeautifulSoup

from tests.support.bugzilla import Thread
from tests.support.lives import CRASH, regression

ADDRESSES = """
    /bugs/100 /PR100 /search /search.atom /help /match /crashes /revisions /revisions/r14-900
    /components /components/c++ /digests /digests/2026-W10 /releases /releases/14 /triage /triage/p3
    /people/ada@example.org /messages/unread /healthz /api /api/bugs/100 /api/search /api/revisions
    /api/revisions/r14-900 /api/releases /api/releases/14 /api/triage /api/people/ada@example.org
"""


def test_a_slash_at_the_end_changes_nothing(archive, client):
    archive.add(regression(), Thread(1, "Melts").file("2026-03-02", "Hot."))
    for address in ADDRESSES.split():
        statuses = {client.get(address + end).status_code for end in ("", "/")}
        assert statuses == {302 if address == "/PR100" else 200}, address
    assert client.post("/api/match/", CRASH, content_type="text/plain").json()["results"]
    assert client.get("/nowhere/").status_code == 404


@pytest.mark.parametrize("url", ["https://gcc.gnu.org/bugzilla/", "https://bugs.example.org/bz/"])
def test_a_bug_that_the_archive_lacks_is_linked_on_its_bugzilla(archive, client, url):
    copy, absent, held = (Thread(number, "Melts", url=url) for number in (7, 5, 6))
    copy.file("2026-03-02", "Hot.")
    held.file("2026-03-01", "Hot.")
    copy.mark_duplicate("2026-03-03", absent)
    for day, other in ((4, absent), (5, held)):
        copy.notify_dependency(f"2026-03-0{day}", other)
    archive.add(copy, held)
    page = BeautifulSoup(client.get("/bugs/7").content, "lxml")
    to_absent = [link["href"] for link in page.find_all("a", string="5")]
    assert to_absent == [f"{url}show_bug.cgi?id=5"] * 3
    assert client.get(page.select(".event")[-1].a["href"]).status_code == 200
    assert f"{url}show_bug.cgi?id=5" in client.get("/bugs/5").content.decode()
