"""The four jobs, each from the home page in at most three steps, in Chromium on the demo."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.conftest import ROOT
from tests.support.installation import Installation

PAGES = [
    *("/", "/bugs/900009", "/bugs/900010", "/bugs/900013", "/search?q=lambda", "/help", "/match"),
    *("/crashes", "/revisions/", "/revisions/r17-4388", "/components/", "/components/c++"),
    *("/digests/2026-W51", "/digests/undated", "/releases/", "/releases/17", "/triage/"),
    *("/people/ada@example.org", "/messages/unread", "/api/"),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("demo")) as installation:
        installation.run("ingest", ROOT / "demo" / "demo.mbox")
        yield installation.serve()


@pytest.fixture
def visit(chromium, site):
    """Opens the home page. No page may log an error or ask another host for anything."""
    contexts, faults = [], []

    def open_home(**options):
        contexts.append(chromium.new_context(base_url=site, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(site) or faults.append(r.url))
        page.goto("/")
        return page

    yield open_home
    for context in contexts:
        context.close()
    assert faults == []


def under(page, heading):
    return page.locator("h2", has_text=heading).locator("xpath=following::ul[1]")


@pytest.mark.parametrize("script", [True, False], ids=["with script", "without"])
def test_a_packager_learns_that_their_release_lacks_the_fix(visit, script):
    page = visit(java_script_enabled=script)
    page.get_by_label("Paste its output").fill((ROOT / "demo" / "build.log").read_text())
    page.get_by_role("button", name="Find the bug").click()
    expect(page.locator("h1")).to_have_text("This is probably a known bug")
    expect(page.locator("main")).to_contain_text(re.compile("your 15.2 lacks it.*r15-11342", re.S))
    page.get_by_role("link", name="900009").first.click()
    expect(page.get_by_role("row", name="GCC 15")).to_contain_text("fixed for 15.4 r15-11342")
    expect(page.get_by_role("row", name="GCC 14")).to_contain_text("still affected")


def test_a_triager_finds_a_duplicate_and_what_nobody_has_looked_at(visit):
    page = visit()
    page.get_by_role("link", name="Compiler crash building an XML parser").click()
    expect(under(page, "Possible duplicates")).to_contain_text("900037")
    page.goto("/")
    page.get_by_role("link", name="Triage").click()
    page.get_by_role("link", name="Regressions still at P3").click()
    expect(page.locator("main")).to_contain_text("Finalizer runs twice")


def test_a_committer_sees_what_a_commit_broke_and_the_backports_they_owe(visit):
    page = visit()
    page.keyboard.press("/")
    page.keyboard.type("r17-5166\n")
    expect(under(page, "Caused 3 bugs").locator("li")).to_have_count(3)
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("r17-4388\n")
    page.get_by_role("link", name="Ada Quill").click()
    expect(under(page, "Backports owed")).to_contain_text("900009")


def test_a_release_manager_reads_the_week_and_counts_the_p1s(visit):
    page = visit()
    page.get_by_role("link", name="Weekly digest").click()
    expect(page.locator("h1")).to_contain_text("2026-W5")
    expect(under(page, "Open P1")).to_contain_text("900025")
    page.goto("/")
    page.get_by_role("link", name="GCC 17").click()
    page.get_by_role("row", name=re.compile("^P1 ")).get_by_role("link", name="5").click()
    expect(page.locator("[data-result]")).to_have_count(5)


def test_keys_move_through_any_list(visit):
    page = visit()
    page.goto("/components/c++")
    second = page.locator("[data-result] a").nth(2).get_attribute("href")
    for key in ("j", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(f"{second}$"))


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_every_page_fits_the_screen_and_is_accessible(visit, width, scheme):
    page = visit(viewport={"width": width, "height": 800}, color_scheme=scheme)
    faults = []
    for path in PAGES:
        assert page.goto(path).status == 200, path
        expect(page.locator(".demo-note")).to_contain_text("invented")
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((path, "wider than the screen"))
        violations = Axe().run(page).response["violations"]
        faults += [(path, v["id"]) for v in violations if v["impact"] in ("serious", "critical")]
    assert faults == []


def test_enter_asks_again_about_many_logs_and_downloads_nothing(visit):
    page, log = visit(), (ROOT / "demo" / "build.log").read_bytes()
    page.goto("/match")
    files = [{"name": name, "mimeType": "text/plain", "buffer": log} for name in ("a", "b")]
    page.set_input_files("input[type=file]", files)
    page.get_by_role("button", name="Find the bug").click()
    expect(page.locator("main")).to_contain_text("your 15.2 lacks it")
    page.locator("main input[name=gcc]").fill("14.2")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("your 14.2 lacks it")
