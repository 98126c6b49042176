"""The digest for one compiler, the watch list, and the feed of a bug's answer."""

import json
import re
from xml.etree import ElementTree

import pytest

from tests.reports.bugs import (
    EARLIER,
    FIXED,
    FRIDAY,
    LATER,
    MONDAY,
    TUESDAY,
    WEDNESDAY,
    bookends,
    regression,
    run,
    sha,
)
from tests.support.bugzilla import Thread
from tests.support.postbox import text_of

ATOM = "{http://www.w3.org/2005/Atom}"


def old_bug(number, filed=EARLIER, **fields):
    return regression(
        number, "14/15/16", filed, "Frobbing fails since r14-100", version="16.0", **fields
    )


def backported(number, to_trunk="2026-03-10 09:00", to_branch=TUESDAY):
    bug = old_bug(number)
    bug.commit(to_trunk, f"r16-{7000 + number}", sha(number))
    bug.update(to_trunk[:-1] + "5", "Fixed on trunk so far.")
    name = f"r14-{12000 + number}"
    bug.commit(to_branch, name, sha(-number), "releases/gcc-14", picked_from=sha(number))
    return bug


def yours(get, week="2026-W12", gcc="14.2", **more):
    return get(f"/api/digests/{week}", gcc=gcc, **more)["yours"]


def test_a_week_for_one_version(archive, get):
    plain = Thread(14, "Wrong code for a shift", "target", version="14.2.0", keywords="wrong-code")
    plain.file(WEDNESDAY, "It prints 3.")
    found_out = regression(15, version="16.0")
    found_out.update(FRIDAY, known_to_fail="14.2.0")
    twin, first = old_bug(17, MONDAY), old_bug(11, MONDAY, priority="P1")
    twin.mark_duplicate(TUESDAY, first)
    archive.add(
        *(
            old_bug(10),
            first,
            regression(12, filed=MONDAY, version="16.0"),
            backported(13),
            plain,
            found_out,
        ),
        *(backported(16, MONDAY, LATER), twin, bookends()),
    )
    week = yours(get)
    assert (week["affected"], week["fixed"]) == ([14, 11, 15], [13])
    assert week["bugs"][-1]["cherry_pick"] == ["r14-12013"]
    assert (yours(get, "2026-W13")["affected"], yours(get, "2026-W16")["fixed"]) == ([], [16])
    assert yours(get, gcc="13.1")["affected"] == yours(get, gcc="15.1")["fixed"] == []
    assert yours(get, q="component:target")["affected"] == [14]
    assert get("/api/digests/2026-W12")["yours"] is None
    assert json.loads(run("digest", "--week=2026-W12", "--gcc=14.2", "--json"))["yours"] == week
    for form in ("", ".txt", ".md"):
        page = get(f"/digests/2026-W12{form}", gcc="gcc (GCC) 14.2.0")
        assert re.search(
            r"(?s)3 bugs newly known.*a shift.*pick.*r14-12013.*Open regressions", page
        )
    assert get("/digests/2026-W12/your-affected", gcc="14.2").count("data-result") == 3
    assert "for GCC 14.2" in get("/digests/feed.atom", gcc="14.2")


def test_a_culprits_backport_is_news_though_its_bug_had_no_mail(archive, get):
    fallout = regression(
        20, filed="2026-03-11 09:00", title="Breaks since r16-7013", version="16.0"
    )
    archive.add(backported(13), fallout)
    assert yours(get, gcc="14.3.1 20260401")["affected"] == [20]
    assert yours(get)["bugs"][0]["fix_caused"] == [20]


def test_a_watch_is_mailed_only_when_an_answer_changes(archive, postbox, get):
    archive.add(backported(13), old_bug(10), old_bug(11, MONDAY), bookends())
    run("subscribe", "ada@example.org", "--gcc=14.2.0", "--query=id:10,13,99", "--skip-quiet")
    for week in range(9, 15):
        run("digest", "--send", f"--week=2026-W{week}")
    on_trunk, on_branch = (" ".join(text_of(mail).split()) for mail in postbox.mails)
    assert "2026-W11" in on_trunk and "no fix is known on its branch; pick r16-7013" in on_trunk
    assert "its branch is fixed; pick r14-12013" in on_branch
    assert "Watched, with no news (1)" in on_branch and "has id:99" in on_branch
    watch = yours(get, q="id:10,13")
    assert (watch["watched"], watch["changed"], watch["affected"]) == ([13, 10], [13], [])


def test_the_feed_of_an_answer_has_its_changes_and_no_comments(archive, get):
    def entries():
        feed = ElementTree.fromstring(get("/bugs/13/answer.atom", gcc="14.2"))
        return [
            (e.findtext(f"{ATOM}id"), e.findtext(f"{ATOM}title")) for e in feed.iter(f"{ATOM}entry")
        ]

    bug = backported(13)
    archive.add(*bug.mails[:-1])
    before = entries()
    bug.update(WEDNESDAY, "Thank you all.")
    bug.update(FRIDAY, "Fixed.", **FIXED)
    archive.add(bug)
    assert entries()[1:] == before
    assert [title.removeprefix("Bug 13: GCC 14.2 has the bug, and ") for _, title in entries()] == [
        *("its branch is fixed", "no fix is known on its branch", "no fix is known")
    ]
    page = get("/bugs/13", gcc="14.2")
    assert "/bugs/13/answer.atom?gcc=14.2" in page and "/subscribe?q=id:13&amp;gcc=14.2" in page
    assert "/bugs/13/answer.atom?gcc=14.2" in get("/subscribe", q="id:13", gcc="14.2")
    assert "needs your version" in get("/bugs/13/answer.atom", 400)


@pytest.mark.parametrize("gcc", ["soon", "41.2", "clang 17"])
def test_what_is_no_version_of_gcc_is_refused(archive, get, gcc):
    for path in ("/api/digests/2026-W12", "/digests/", "/subscribe"):
        assert "no version of GCC" in str(get(path, 400, gcc=gcc))
